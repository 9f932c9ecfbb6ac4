import numpy as np
import pytest
import scipy.optimize
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn.levenberg_marquardt import Objective, least_squares, minimise


def valley(p):
    """Rosenbrock's function as two residuals."""
    return np.array([10 * (p[1] - p[0] ** 2), 1 - p[0]])


def valley_jacobian(p):
    return np.array([[-20 * p[0], 10.0], [-1.0, 0.0]])


class Line(Objective):
    """The one residual 2θ − 6, whose system is taken as indefinite below some damping."""

    def __init__(self, least_damping=0.0):
        self.least_damping = least_damping

    def value(self, theta):
        return float(2 * theta[0] - 6) ** 2

    def move_to(self, theta):
        self.theta, self.record = theta, {"loss": self.value(theta)}
        return self.record["loss"]

    def trial(self, mu):
        if mu < self.least_damping:
            raise np.linalg.LinAlgError
        return self.theta - 2 * (2 * self.theta - 6) / (4 + mu)

    def stop_reason(self):
        return None


def test_two_steps_worked_by_hand():
    # From 0 with μ = 4: δ = 12 / 8. Then r = −3 and μ = 0.4: δ = 6 / 4.4.
    result = minimise(Line(), np.zeros(1), iterations=2, damping=4.0)
    assert result.point == pytest.approx([1.5 + 6 / 4.4])
    assert result.history["loss"] == pytest.approx([9, (3 / 11) ** 2])
    assert result.history["damping"] == pytest.approx([4, 0.4])
    assert (result.evaluations, result.stop_reason) == (3, "iterations")


def test_an_indefinite_system_raises_the_damping_without_an_evaluation():
    result = minimise(Line(least_damping=0.5), np.zeros(1), iterations=1)
    assert result.history["damping"] == pytest.approx([1.0])
    assert result.evaluations == 2


def test_at_the_minimum_no_step_helps_and_the_loop_ends():
    result = minimise(Line(), np.array([3.0]), iterations=100)
    assert (result.point[0], result.stop_reason, len(result.history["loss"])) == (3, "damping", 0)


def test_the_valley_is_followed_downhill_to_its_end():
    result = least_squares(valley, valley_jacobian, [-1.2, 1.0])
    assert result.point == pytest.approx([1, 1], abs=1e-10)
    assert np.all(np.diff(result.history["loss"]) < 0)
    assert result.evaluations > len(result.history["loss"]) + 1  # some trials failed


@given(st.integers(0, 10_000), st.booleans())
def test_the_optimum_is_scipys(seed, bounded):
    rng = np.random.default_rng(seed)
    x = np.linspace(0, 4, 30)
    y = 2.5 * np.exp(-1.3 * x) + 0.5 + 0.05 * rng.normal(size=30)
    bounds = ([0, 0.1, rng.uniform(0.3, 0.7)], [rng.uniform(2, 3), rng.uniform(1, 2), np.inf])
    bounds, tried = bounds if bounded else (-np.inf, np.inf), []

    def residuals(p):
        tried.append(p.copy())
        return p[0] * np.exp(-p[1] * x) + p[2] - y

    def jacobian(p):
        return np.column_stack([np.exp(-p[1] * x), -p[0] * x * np.exp(-p[1] * x), np.ones(30)])

    ours = least_squares(residuals, jacobian, [1, 0.5, 1], bounds)
    assert ours.evaluations == len(tried)
    assert np.all((np.array(tried) >= bounds[0]) & (np.array(tried) <= bounds[1]))
    theirs = scipy.optimize.least_squares(residuals, [1, 0.5, 1], jacobian, bounds, ftol=1e-14, gtol=1e-14)
    assert ours.stop_reason == "converged"
    assert ours.value == pytest.approx(2 * theirs.cost, rel=1e-6)
    assert ours.point == pytest.approx(theirs.x, abs=1e-4)


@given(st.integers(0, 10_000))
def test_correlated_parameters_reach_the_bounded_optimum(seed):
    rng = np.random.default_rng(seed)
    A, b = rng.normal(size=(25, 1)) + 0.1 * rng.normal(size=(25, 8)), rng.normal(size=25)
    ours = least_squares(lambda p: A @ p - b, lambda p: A, np.zeros(8), (-0.5, 0.5))
    assert ours.value == pytest.approx(2 * scipy.optimize.lsq_linear(A, b, (-0.5, 0.5), "bvls").cost)


def test_the_steps_do_not_depend_on_units():
    unit = np.array([1e6, 1e-5])
    plain = least_squares(valley, valley_jacobian, [-1.2, 1.0], iterations=8)
    scaled = least_squares(
        lambda p: valley(p / unit), lambda p: valley_jacobian(p / unit) / unit, unit * [-1.2, 1], iterations=8
    )
    assert scaled.point / unit == pytest.approx(plain.point)


def test_a_trial_that_is_not_finite_is_a_failed_step():
    result = least_squares(np.log, lambda p: np.diag(1 / p), [20.0])  # the full step is to −40
    assert result.point == pytest.approx([1])


def test_pinned_and_idle_parameters_stay_and_an_outside_start_is_moved_in():
    J, bounds = np.array([[1.0, 1.0, 0.0]]), ([2, -9, -9], [2, 9, 9])
    result = least_squares(lambda p: J @ p - 5, lambda p: J, [0, 50, 7], bounds)
    assert result.point == pytest.approx([2, 3, 7])


def test_a_callback_sees_each_iteration_and_can_end_the_search():
    seen = []
    result = least_squares(
        valley, valley_jacobian, [-1.2, 1.0], callback=lambda *step: seen.append(step) or len(seen) == 3
    )
    assert result.stop_reason == "callback"
    assert seen == list(enumerate(result.history["loss"], 1))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": [np.nan, 1]}, "start must be"),
        ({"bounds": (1, 0)}, "bounds must be"),
        ({"iterations": -1}, "iterations must be"),
        ({"residuals": lambda p: np.array([np.inf, 0])}, "not finite at the start"),
        ({"jacobian": lambda p: np.ones((3, 2))}, "Jacobian must be 2 by 2"),
    ],
)
def test_bad_arguments_are_named(changes, message):
    with pytest.raises(ValueError, match=message):
        least_squares(**{"residuals": valley, "jacobian": valley_jacobian, "start": [0, 0]} | changes)
