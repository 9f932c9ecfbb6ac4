"""Ten tasks of 7 + 2 rows a step, five inner steps. All start from the same weights and see the same tasks."""

from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np
from timing import Measurement, measure

from contenders.data import Table
from contenders.frameworks import jax_adam, measure_jax, output
from frpbond.learn import MAML, fit_many
from frpbond.learn.base import Array
from frpbond.learn.maml import MetaLoss
from frpbond.learn.network import Layers, Network
from frpbond.learn.scaling import Scaler
from frpbond.learn.tasks import draw_tasks

ROWS, INPUTS, HIDDEN = 436, 19, (40, 40)
TASKS, TASK_SIZE, SUPPORT, INNER_STEPS, INNER_RATE, RATE = 10, 9, 7 / 9, 5, 0.01, 0.001
NETWORK = Network(INPUTS, HIDDEN, "relu")
TABLE = Table(ROWS, INPUTS, Scaler.standard)


def _error(theta: Array) -> float:
    """On the query rows of 500 tasks from the test rows."""
    X, y = TABLE.x_scaler.apply(TABLE.X_test), TABLE.y_scaler.apply(TABLE.y_test)
    batches = draw_tasks(X, y, None, TASKS, TASK_SIZE, SUPPORT, np.random.default_rng(0))
    settings = {"inner_rate": INNER_RATE, "inner_steps": INNER_STEPS, "second_order": False}
    loss = MetaLoss(NETWORK, theta, *next(batches), **settings)
    return float(
        np.sqrt(np.mean([loss(theta, *batch)[0] for batch in islice(batches, 50)])) * TABLE.y_scaler.spread
    )


def _drawn(seed: list[int], steps: int) -> tuple[Layers, tuple[()], list[Array]]:
    """What our fit draws from this seed: the first weights, and all steps' support X, y and query X, y."""
    rng = np.random.default_rng(seed)
    layers = NETWORK.layers(NETWORK.start(rng, "glorot"))
    batches = draw_tasks(TABLE.rows, TABLE.target, None, TASKS, TASK_SIZE, SUPPORT, rng)
    parts = [(support.X, support.y, query.X, query.y) for support, query in islice(batches, 1, steps + 1)]
    return layers, (), [np.stack(part) for part in zip(*parts, strict=True)]


def _mean_error(thetas: list[Array]) -> float:
    return fmean(_error(theta.astype(float)) for theta in thetas)


def ours(steps: int, fits: int, second_order: bool) -> Measurement:
    model = partial(MAML, HIDDEN, activation="relu", epochs=steps, learning_rate=RATE, schedule="constant")
    model = partial(model, tasks=TASKS, task_size=TASK_SIZE, support_fraction=SUPPORT)
    model = partial(model, inner_steps=INNER_STEPS, inner_rate=INNER_RATE, second_order=second_order)

    def work(seed: int) -> list[Array]:
        fitted = fit_many((model(random_state=[seed, k]), TABLE.X, TABLE.y) for k in range(fits))
        return [Network.flatten(each.layers_) for each in fitted]

    return measure(work, _mean_error)


def _jax(steps: int, fits: int, second_order: bool, warm: bool) -> Measurement:
    import jax

    def loss(layers: Any, X: Any, y: Any) -> Any:
        return ((output(layers, X, jax.nn.relu) - y) ** 2).mean()

    def task_loss(layers: Any, X: Any, y: Any, X_query: Any, y_query: Any) -> Any:
        for _ in range(INNER_STEPS):
            gradients = jax.grad(loss)(layers if second_order else jax.lax.stop_gradient(layers), X, y)
            layers = jax.tree.map(lambda part, gradient: part - INNER_RATE * gradient, layers, gradients)
        return loss(layers, X_query, y_query)

    losses = jax.vmap(task_loss, (None, 0, 0, 0, 0))
    descend = jax_adam(lambda layers, *batch: losses(layers, *batch).mean(), RATE, steps)
    return measure_jax(
        descend, lambda seed: [_drawn([seed, k], steps) for k in range(fits)], _mean_error, warm
    )


jax_cold, jax_warm = partial(_jax, warm=False), partial(_jax, warm=True)
