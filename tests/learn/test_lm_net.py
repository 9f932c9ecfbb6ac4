import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import scipy.optimize
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn import LMNet, lm_net
from frpbond.learn.network import Network, Pass
from frpbond.learn.network_regressor import hold_out


def table(rows, noise=0.1, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 2))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + noise * rng.normal(size=rows)


@given(
    st.lists(st.integers(1, 5), min_size=1, max_size=3),
    st.sampled_from(["tanh", "logistic"]),
    st.integers(2, 600),
    st.sampled_from([0.0, 0.5]),
)
def test_a_trial_is_the_textbook_step_on_a_numerical_jacobian(hidden, activation, rows, decay):
    network, (X, y) = Network(2, hidden, activation), table(rows)
    theta = network.start(np.random.default_rng(rows))
    J = network.output(theta + 1e-20j * np.eye(network.size), X).imag.T / 1e-20
    g = J.T @ (network.output(theta, X) - y) + decay * theta
    expected = theta - np.linalg.solve(J.T @ J + (decay + 0.1) * np.eye(network.size), g)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lm_net, "BLOCK_ENTRIES", 0)  # the smallest blocks
        objective = lm_net.NetworkSquares(network, X, y)
    objective.decay = decay
    objective.value(theta)
    objective.move_to(theta)
    objective.value(theta + 1)  # a failed trial must leave the linear model alone
    assert objective.trial(0.1) == pytest.approx(expected, abs=1e-8)
    assert len(objective.space.matrix) == min(rows, network.size)


def test_the_jacobian_product_takes_a_batch():
    network, rng = Network(2, (3, 2)), np.random.default_rng(0)
    thetas, u = rng.normal(size=(2, 4, network.size))
    run = Pass(network, thetas, table(7)[0])
    run.forward()
    assert run.jacobian_product(u) == pytest.approx(np.einsum("bip,bp->bi", run.jacobian(), u))


def test_scipy_cannot_improve_on_the_optimum():
    X, noise = table(80)[0], np.random.default_rng(1).normal(0, 0.05, 80)
    y = np.tanh(3 * X[:, 0] - 1) + np.tanh(X[:, 0] + 2 * X[:, 1]) + noise
    net = LMNet(2, validation_fraction=0, random_state=0).fit(X, y)
    network, theta = net._kept()
    rows, target = net.x_scaler_.apply(X), net.y_scaler_.apply(y)
    best = scipy.optimize.least_squares(lambda t: network.output(t, rows) - target, theta + 1e-3, method="lm")
    assert net.history_["loss"][-1] == pytest.approx(2 * best.cost / 80, rel=1e-7)


@pytest.mark.parametrize(("rows", "hidden"), [(40, 10), (300, (6, 4)), (5000, 10)])
def test_the_defaults_fit_small_and_large_tables(rows, hidden):
    net = LMNet(hidden, random_state=0).fit(*table(rows))
    assert net.score(*table(500, noise=0, seed=1)) > 0.95


def test_validation_stopping_returns_the_weights_of_the_best_epoch():
    X, y = table(60, noise=0.4)
    network, rng = Network(2, 10), np.random.default_rng
    net = LMNet(validation_fraction=0.3, patience=4)
    theta = net.train(network, network.start(rng(0)), X, y, rng(1))
    _, held = hold_out(60, 0.3, rng(1))
    losses = net.history_["validation_loss"]
    assert net.stop_reason_ == "validation"
    assert losses.argmin() == len(losses) - 5
    assert np.mean((network.output(theta, X[held]) - y[held]) ** 2) == pytest.approx(losses.min())


@pytest.mark.parametrize("hidden", [2, 30])  # weight space and row space
@pytest.mark.parametrize(("tolerance", "reason"), [(1e-7, "gradient"), (0, "damping")])
def test_repeated_inputs_with_different_targets_end_at_their_means(hidden, tolerance, reason):
    X, y = np.repeat([[0.0], [1.0], [2.0]], 4, axis=0), np.arange(12.0) ** 2
    net = LMNet(hidden, goal=0, validation_fraction=0, tolerance=tolerance, random_state=0).fit(X, y)
    assert net.stop_reason_ == reason
    assert net.predict(X[::4]) == pytest.approx(y.reshape(3, 4).mean(axis=1), abs=1e-3)


def test_the_goal_the_epochs_and_the_callback_each_end_a_fit():
    def fit(**settings):
        return LMNet(validation_fraction=0, random_state=0, **settings).fit(*table(50))

    net = fit(goal=0.01)
    assert net.stop_reason_ == "goal"
    assert net.history_["loss"][-1] <= 0.01 < net.history_["loss"][-2]
    for net, reason in (fit(epochs=3), "epochs"), (fit(callback=lambda epoch, _: epoch == 3), "callback"):
        assert net.stop_reason_ == reason
        assert {name: len(values) for name, values in net.history_.items()} == {"loss": 3, "damping": 3}


def test_two_rows_with_early_stopping_are_refused():
    with pytest.raises(ValueError, match="at least 3 rows"):
        LMNet().fit(*table(2))


@pytest.mark.parametrize(("hidden", "rows"), [(1000, 5000), ((400, 400), 10)])
def test_too_many_weights_are_refused(hidden, rows):
    with pytest.raises(ValueError, match="too many for Levenberg-Marquardt"):
        LMNet(hidden).fit(*table(rows))


def test_the_whole_jacobian_never_exists():
    X, y = np.random.default_rng(0).random((20_000, 20)), np.arange(20_000.0)
    LMNet(epochs=1).fit(X[:300], y[:300])  # imports
    tracemalloc.start()
    LMNet(epochs=1, validation_fraction=0).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.6 * 8 * len(y) * Network(20, 10).size


@pytest.mark.parametrize(
    "setting", [{"epochs": -1}, {"damping": 0}, {"patience": 0}, {"goal": -1}, {"tolerance": "low"}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        LMNet(**setting).fit(*table(20))


def test_loading_and_predicting_import_no_scipy():
    state = LMNet(2, epochs=2).fit(*table(20)).to_state()
    code = f"""
import sys
from frpbond.learn import ELM, GABP, PSOELM, BayesianNet, LMNet
LMNet.from_state({state!r}).predict([[0, 0]])
assert "scipy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
