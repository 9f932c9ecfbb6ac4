import numpy as np
import pytest
import scipy.special
from hypothesis import example, given, settings
from hypothesis import strategies as st

from frpbond.learn import ELM, PSOELM
from frpbond.learn.network import Network
from frpbond.learn.pso_elm import Fitness


def table(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 4))
    return X, np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.05 * rng.normal(size=rows)


@pytest.mark.parametrize("rows", [60, 4500])  # one block; several of rows and of particles
@pytest.mark.parametrize("ridge", [0.0, 0.3])
def test_the_fitness_is_the_error_left_by_least_squares(rows, ridge):
    X, y = table(rows)
    positions = np.random.default_rng(1).uniform(-2, 2, (7, 5, 10))
    expected = []
    for W in positions:
        A = np.column_stack([scipy.special.expit(X @ W[:-1] + W[-1]), np.ones(rows)])
        tall = np.vstack([A, np.sqrt(ridge) * np.eye(10, 11)])
        expected.append(np.sqrt(np.linalg.lstsq(tall, np.append(y, np.zeros(10)))[1][0] / rows))
    assert Fitness(Network(4, 10, "logistic"), X, y, ridge)(positions.reshape(7, 50)) == pytest.approx(
        expected, rel=1e-5
    )


@settings(max_examples=20)
@example(0, "logistic", 1.0)  # not definite in single precision
@given(st.integers(0, 10**6), st.sampled_from(["logistic", "tanh"]), st.sampled_from([0.01, 1.0, 100.0]))
def test_single_precision_holds_at_its_least_ridge_on_repeated_rows(seed, activation, reach):
    rng = np.random.default_rng(seed)
    X, y = (np.repeat(part, 100, axis=0) for part in table(3, seed))
    network, positions = Network(4, 20, activation), rng.uniform(-reach, reach, (5, 100))
    ridge = 1.001 * np.finfo(np.float32).eps * 300 * 20 / (4 if activation == "logistic" else 1)
    single, double = (Fitness(network, X, y, float(r))(positions) for r in (ridge, 0.998 * ridge))
    assert single == pytest.approx(double, rel=0.01, abs=0.003)


def test_the_best_fitness_is_the_fitted_models_error():
    X, y = table(150)
    model = PSOELM(12, ridge=0, iterations=20, random_state=0).fit(X, y)
    rmse = np.sqrt(np.mean((model.predict(X) - y) ** 2))
    assert model.history_["loss"][-1] * model.y_scaler_.spread == pytest.approx(rmse, rel=1e-4)
    assert (model.stop_reason_, len(model.history_["loss"])) == ("iterations", 20)


def test_the_swarm_beats_random_layers_on_new_rows():
    def error(model):
        return 1 - model.fit(*table(200)).score(*table(500, seed=1))

    assert error(PSOELM(random_state=0)) < 0.5 * np.median([error(ELM(35, random_state=s)) for s in range(9)])


@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
def test_more_units_than_distinct_rows(activation):
    X, y = table(10)
    X = np.column_stack([X, 2 * X[:, 0], 230_000 + X[:, 1]])
    model = PSOELM(35, activation=activation, ridge=0, iterations=5, random_state=0)
    assert model.fit(np.tile(X, (2, 1)), np.append(y - 1, y + 1)).predict(X) == pytest.approx(y, abs=1e-6)


def test_the_weights_stay_in_their_box_and_a_callback_ends_the_search():
    model = PSOELM(weight_range=0.3, callback=lambda k, _: k == 5, random_state=0).fit(*table(50))
    assert max(np.abs(part).max() for part in model.layers_[0]) == pytest.approx(0.3)
    assert (model.stop_reason_, len(model.history_["loss"])) == ("callback", 5)
