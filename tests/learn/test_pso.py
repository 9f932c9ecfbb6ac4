import numpy as np
import pytest

from frpbond.learn.pso import particle_swarm


def flown(objective, bounds, **settings):
    """The result, and the swarm's positions at every evaluation."""
    swarms = []
    result = particle_swarm(lambda x: swarms.append(x) or objective(x), bounds, batched=True, **settings)
    return result, np.array(swarms)


def test_the_flight_is_that_of_a_loop_over_single_numbers():
    def objective(x):
        return (x[..., 0] - 9) ** 2

    _, swarms = flown(objective, (0, 10), particles=4, iterations=10, cognitive=1.2, social=2, random_state=0)
    rng = np.random.default_rng(0)
    x, v = rng.uniform(0, 10, 4), rng.uniform(-2, 2, 4)
    p = x.copy()
    for k in range(1, 11):
        g, r1, r2 = min(p, key=lambda at: abs(at - 9)), rng.random(4), rng.random(4)
        for i in range(4):
            v[i] = (0.9 - 0.05 * k) * v[i] + 1.2 * r1[i] * (p[i] - x[i]) + 2 * r2[i] * (g - x[i])
            v[i] = max(-2, min(2, v[i]))
            x[i] += v[i]
            if not 0 <= x[i] <= 10:
                x[i], v[i] = max(0, min(10, x[i])), 0
            if abs(x[i] - 9) < abs(p[i] - 9):
                p[i] = x[i]
        assert swarms[k, :, 0] == pytest.approx(x)
    assert swarms.max() == 10  # a wall was hit


def test_the_global_minimum_of_rastrigins_function_is_found():
    def rastrigin(x):
        return np.sum(x**2 + 10 - 10 * np.cos(2 * np.pi * x), axis=1)

    values = [flown(rastrigin, ([-5, -4], 5), random_state=seed)[0].value for seed in range(5)]
    assert np.median(values) < 1e-6


def test_a_corner_optimum_and_inertia_above_one_stay_within_the_limits():
    result, swarms = flown(lambda x: x.sum(axis=1), ([1, -3], [2, 7]), inertia=1.5, random_state=0)
    assert np.all((swarms >= [1, -3]) & (swarms <= [2, 7]))
    assert np.all(np.abs(np.diff(swarms, axis=0)) <= np.array([0.2, 2]) + 1e-12)
    assert result.point.tolist() == [1, -3]


def test_the_swarm_slows_as_the_inertia_falls():
    result, _ = flown(lambda x: np.sum(x**2, axis=1), (-np.ones(5), 1), iterations=50, random_state=0)
    assert result.history["inertia"] == pytest.approx(np.linspace(0.89, 0.4, 50))
    assert result.history["speed"][-1] < 0.05 * result.history["speed"][0]
    assert (result.stop_reason, result.evaluations) == ("iterations", 30 * 51)


def test_the_goal_ends_the_search():
    result = particle_swarm(lambda x: x @ x, ([-1, -1], 1), goal=1e-6, random_state=0)
    assert result.stop_reason == "goal"
    assert result.value <= 1e-6 < result.history["loss"][-2]


@pytest.mark.parametrize(
    "setting",
    [{"particles": 0}, {"inertia": (1, 2, 3)}, {"inertia": "high"}, {"social": np.nan}, {"max_speed": 2}],
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        particle_swarm(np.sum, (0, 1), **setting)
