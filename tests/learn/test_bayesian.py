import numpy as np
import pytest
import scipy.stats

from frpbond.learn import BayesianNet, bayesian
from frpbond.learn.network import Pass


def table(rows, noise=0.1, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 2))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + noise * rng.normal(size=rows)


def test_effective_parameters_by_hand():
    assert bayesian.effective_parameters(np.diag([0.0, 1.0, 3.0]), 1.0) == pytest.approx(0 + 1 / 2 + 3 / 4)


@pytest.mark.parametrize(("rows", "hidden"), [(100, 4), (30, 10), (40, (6, 5))])
def test_the_fit_maximises_the_evidence_of_the_linearised_network(rows, hidden):
    X, y = table(rows)
    net = BayesianNet(hidden, tolerance=1e-11, epochs=3000, random_state=0).fit(X, y)
    network, theta = net._kept()
    run = Pass(network, theta, net.x_scaler_.apply(X))
    r, J = run.forward() - net.y_scaler_.apply(y), run.jacobian()

    def log_evidence(alpha, beta):
        """Linearised, the targets are Jθ − r, and a Gaussian prior on θ makes them Gaussian."""
        return scipy.stats.multivariate_normal.logpdf(
            J @ theta - r, cov=J @ J.T / alpha + np.eye(rows) / beta
        )

    best = log_evidence(net.alpha_, net.beta_)
    assert net.log_evidence_ == pytest.approx(best, abs=1e-3)
    for a, b in (1.02, 1), (0.98, 1), (1, 1.02), (1, 0.98):
        assert log_evidence(a * net.alpha_, b * net.beta_) < best
    hessian = net.beta_ * J.T @ J + net.alpha_ * np.eye(network.size)
    gamma = network.size - net.alpha_ * np.trace(np.linalg.inv(hessian))
    assert net.effective_parameters_ == pytest.approx(gamma, rel=1e-4)


def test_beta_recovers_the_noise():
    net = BayesianNet(random_state=0).fit(*table(2000, noise=0.2))
    assert net.y_scaler_.spread / np.sqrt(net.beta_) == pytest.approx(0.2, rel=0.05)


def test_more_units_add_neither_effective_parameters_nor_error():
    small, large = (BayesianNet(hidden, random_state=0).fit(*table(60)) for hidden in (5, 40))
    assert large.effective_parameters_ < 1.3 * small.effective_parameters_
    assert min(net.score(*table(500, noise=0, seed=1)) for net in (small, large)) > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_the_convergence_test_saves_epochs_and_keeps_the_predictions(seed):
    X, y = table(60, seed=seed)
    early, full = (BayesianNet(6, tolerance=t, random_state=seed).fit(X, y) for t in (1e-5, 0))
    assert early.stop_reason_ == "converged" != full.stop_reason_
    assert len(early.history_["loss"]) < 0.8 * len(full.history_["loss"])
    assert early.predict(X) == pytest.approx(full.predict(X), abs=0.01)  # a tenth of the noise


@pytest.mark.parametrize("rows", [1, 2, 8, 100])  # 41 weights
@pytest.mark.parametrize("slope", [0.0, 3.0])
def test_an_exact_line_leaves_both_precisions_finite_and_positive(rows, slope):
    X = table(rows)[0]
    y = 5 + slope * X[:, 0]
    net = BayesianNet(epochs=300, random_state=0).fit(X, y)
    for values in net.history_["alpha"], net.history_["beta"], [net.alpha_, net.beta_]:
        assert np.all(np.isfinite(values) & np.greater(values, 0))
    assert np.all(net.history_["effective_parameters"] < min(rows, 41))
    assert net.predict(X) == pytest.approx(y, abs=0.02)


def test_pure_noise_gets_a_flat_fit():
    X, y = table(200)[0], np.random.default_rng(5).normal(size=200)
    assert BayesianNet(random_state=0).fit(X, y).predict(X).std() < 0.25


def test_a_fit_that_has_collapsed_to_a_constant_says_so():
    X, y = np.repeat(table(20)[0], 2, axis=0), np.tile([-1.0, 1.0], 20)  # the inputs explain nothing
    net = BayesianNet(random_state=0).fit(X, y)
    assert net.stop_reason_ == "collapsed"
    assert np.ptp(net.predict(X)) < 0.01
    assert BayesianNet(random_state=0).fit(X, y + 2 * X[:, 0]).stop_reason_ == "converged"
    assert BayesianNet(random_state=0).fit(X, 0 * y).stop_reason_ != "collapsed"  # a constant is right here


def test_a_second_start_rescues_fits_that_went_flat(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (60, 1))
    y = np.sin(7 * X[:, 0]) + 0.1 * rng.normal(size=60)

    def worst():
        return min(BayesianNet(start="glorot", random_state=seed).fit(X, y).score(X, y) for seed in range(4))

    assert worst() > 0.95
    monkeypatch.setattr(bayesian, "MAX_UNEXPLAINED", np.inf)
    assert worst() < 0.3


def test_the_history_ends_with_what_is_reported():
    seen = []
    net = BayesianNet(callback=lambda *step: seen.append(step) or len(seen) == 7).fit(*table(40))
    assert net.stop_reason_ == "callback"
    assert seen == list(enumerate(net.history_["loss"], 1))
    for name in "alpha", "beta", "effective_parameters":
        assert net.history_[name][-1] == getattr(net, f"{name}_")


def test_the_second_start_rescues_most_fits_that_memorise_a_small_table():
    useless = {True: 0, False: 0}
    for seed in range(24):
        rng = np.random.default_rng(seed)
        X = rng.uniform(size=(530, 5))
        y = X[:, 0] + 0.3 * rng.normal(size=530)
        for second_start in useless:
            net = BayesianNet(second_start=second_start, random_state=seed).fit(X[:30], y[:30])
            useless[second_start] += net.score(X[30:], y[30:]) < 0
    assert useless[True] < useless[False] / 2
