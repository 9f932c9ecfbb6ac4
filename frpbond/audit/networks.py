"""Whole fits of the seven network estimators against the textbook forms of `frpbond.learn.reference`.

Both sides draw the same random numbers from one seed: first weights, held-out rows and tasks. They are
compared by their predictions for new rows. The swarm and the genetic algorithm are plain already, so the
textbook side runs them too, on its own objective.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from frpbond.audit.check import Check, relative_deviation
from frpbond.learn import ELM, GABP, MAML, PSOELM, BackpropNet, BayesianNet, LMNet
from frpbond.learn.base import Array, Regressor
from frpbond.learn.elm import RIDGES
from frpbond.learn.ga import genetic_algorithm
from frpbond.learn.network import Network
from frpbond.learn.network_regressor import hold_out
from frpbond.learn.pso import particle_swarm
from frpbond.learn.reference import backprop, elm, levenberg_marquardt, maml
from frpbond.learn.reference.network import Perceptron
from frpbond.learn.tasks import draw_tasks

TOLERANCE = 1e-6
SEED, INPUTS, ROWS = 1, 2, 30

Comparison = tuple[str, Regressor, Array]  # a name, an estimator, and the textbook's predictions


def checks() -> Iterator[Check]:
    """The generated rows span [−1, 1] and the targets are scaled, so the estimators' scalers do nothing."""
    rng = np.random.default_rng(0)
    X, X_new = _to_range(rng.random((ROWS, INPUTS))), rng.uniform(-1, 1, (20, INPUTS))
    y = np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + rng.normal(0, 0.1, ROWS)
    standard, in_range = (y - y.mean()) / y.std(), _to_range(y)
    for comparisons, target in (_backprop, standard), (_maml, standard), (_lm, in_range), (_elm, in_range):
        for name, estimator, expected in comparisons(X, target, X_new):
            predicted = estimator.set_params(random_state=SEED).fit(X, target).predict(X_new)
            yield Check(name, relative_deviation(predicted, expected), TOLERANCE)


def _to_range(values: Array) -> Array:
    return 2 * (values - values.min(axis=0)) / np.ptp(values, axis=0) - 1


def _start(hidden: tuple[int, ...]) -> tuple[Perceptron, Array, np.random.Generator]:
    rng = np.random.default_rng(SEED)
    return Perceptron((INPUTS, *hidden, 1)), Network(INPUTS, hidden).start(rng), rng


def _backprop(X: Array, y: Array, X_new: Array) -> Iterator[Comparison]:
    for rule in "gd", "momentum", "adam":
        net, start, _ = _start((5, 3))
        theta = backprop.train(net, start, X, y, backprop.Rule(rule, 0.02, 100), weight_decay=6.0)
        estimator = BackpropNet((5, 3), epochs=100, optimizer=rule, precision="double")
        yield f"backpropagation with {rule}", estimator, net.output(theta, X_new)


def _maml(X: Array, y: Array, X_new: Array) -> Iterator[Comparison]:
    for order in "first", "second":
        net, start, rng = _start((9, 4))
        drawn = islice(draw_tasks(X, y, None, 3, 10, 0.8, rng), 1, 16)  # the first only tests for divergence
        batches = [list(map(maml.Task, support.X, support.y, query.X, query.y)) for support, query in drawn]
        theta = maml.train(net, start, batches, backprop.Rule("adam", 0.01, 15), 0.01, 2, order == "second")
        estimator = MAML(
            (9, 4), epochs=15, tasks=3, inner_steps=2, second_order=order == "second", precision="double"
        )
        yield f"MAML, {order} order", estimator, net.output(maml.centre(net, theta, X, y), X_new)


def _lm(X: Array, y: Array, X_new: Array) -> Iterator[Comparison]:
    for hidden, space in ((3,), "weight"), ((5, 4), "row"):
        net, start, rng = _start(hidden)
        train, held = hold_out(ROWS, 0.15, rng)
        theta = levenberg_marquardt.train(net, start, (X[train], y[train]), (X[held], y[held]), epochs=30)
        yield f"Levenberg-Marquardt in {space} space", LMNet(hidden, epochs=30), net.output(theta, X_new)
        theta = levenberg_marquardt.train_bayesian(net, start, X, y, tolerance=1e-3)
        bayesian = BayesianNet(hidden, tolerance=1e-3, second_start=False)
        yield f"Bayesian regularisation in {space} space", bayesian, net.output(theta, X_new)

    net, rng, limit = Perceptron((INPUTS, 3, 1)), np.random.default_rng(SEED), np.full(13, 0.5)
    train, held = hold_out(ROWS, 0.15, rng)
    search = genetic_algorithm(
        lambda theta: net.loss(theta, X[train], y[train]), (-limit, limit), generations=4, random_state=rng
    )
    theta = levenberg_marquardt.train(net, search.point, (X[train], y[train]), (X[held], y[held]), epochs=10)
    yield "GA-BP", GABP(3, generations=4, epochs=10), net.output(theta, X_new)


def _elm(X: Array, y: Array, X_new: Array) -> Iterator[Comparison]:
    def H(hidden: Array, rows: Array = X) -> Array:
        return elm.hidden_outputs(hidden.reshape(INPUTS + 1, -1), rows)

    def predict(hidden: Array, ridge: float) -> Array:
        beta, b = elm.output_layer(H(hidden), y, ridge)
        return H(hidden, X_new) @ beta + b

    rng, limit = np.random.default_rng(SEED), np.full((INPUTS + 1) * 6, 3.0)
    drawn = rng.uniform(-limit, limit)
    ridge = elm.best_ridge(H(drawn), y, RIDGES)
    yield "ELM by the pseudoinverse", ELM(6, weight_range=3, ridge=0), predict(drawn, 0)
    yield "ELM with the ridge of greatest evidence", ELM(6, weight_range=3), predict(drawn, ridge)
    best = particle_swarm(
        lambda hidden: elm.penalised_error(H(hidden), y, ridge),
        (-limit, limit),
        iterations=4,
        random_state=rng,
    ).point
    yield (
        "PSO-ELM",
        PSOELM(6, weight_range=3, iterations=4),
        predict(best, elm.best_ridge(H(best), y, RIDGES)),
    )
