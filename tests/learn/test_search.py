"""What the swarm and the genetic algorithm both promise."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn.ga import genetic_algorithm
from frpbond.learn.pso import particle_swarm

SEARCHES = [partial(particle_swarm, particles=12, iterations=25), partial(genetic_algorithm, population=20)]
BOX = ([-2.0, 0.1], [3.0, 0.7])

pytestmark = pytest.mark.parametrize("search", SEARCHES, ids=["swarm", "genetic"])


def bumpy(x):
    return np.sum(x**2 - np.cos(9 * x), axis=-1)


@given(seed=st.integers(0, 10_000))
def test_the_reported_best_is_the_best_ever_evaluated(search, seed):
    points = []
    result = search(lambda x: points.append(x) or bumpy(x), BOX, random_state=seed)
    assert result.value == bumpy(result.point) == min(map(bumpy, points)) == result.history["loss"][-1]
    assert result.evaluations == len(points)
    assert np.all((np.array(points) >= BOX[0]) & (np.array(points) <= BOX[1]))
    assert np.all(np.diff(result.history["loss"]) <= 0)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_values_that_are_not_finite_rank_last(search, bad):
    result = search(lambda x: bad if x[0] < 0.5 else x[0], BOX, random_state=0)
    assert 0.5 <= result.value == result.point[0] < 0.55
    assert np.isfinite(result.history["mean"]).all()
    with pytest.raises(ValueError, match="not finite at any"):
        search(lambda x: bad, BOX, random_state=0)


def test_a_batched_objective_gives_the_same_search(search):
    single, batched = (search(bumpy, BOX, batched=batched, random_state=3) for batched in (False, True))
    assert np.array_equal(single.point, batched.point)
    with pytest.raises(ValueError, match="not one each"):
        search(np.sum, BOX, batched=True)


def test_an_objective_that_changes_its_argument_does_no_harm(search):
    def careless(x):
        value = bumpy(x)
        x[:] = 99
        return value

    assert search(careless, BOX, random_state=0).value == search(bumpy, BOX, random_state=0).value


def test_a_coordinate_can_be_pinned(search):
    assert search(bumpy, ([-1, 0.3], [1, 0.3]), random_state=0).point[1] == 0.3


def test_a_callback_sees_each_iteration_and_can_end_the_search(search):
    seen = []
    result = search(bumpy, BOX, callback=lambda *step: seen.append(step) or len(seen) == 4)
    assert result.stop_reason == "callback"
    assert seen == list(enumerate(result.history["loss"], 1))
    assert {len(values) for values in result.history.values()} == {4}


@pytest.mark.parametrize("bounds", [(1, 0), (0, np.inf), ([], []), (np.nan, 1), (np.zeros((2, 2)), 1)])
def test_bad_bounds_are_refused(search, bounds):
    with pytest.raises(ValueError, match="bounds must be"):
        search(bumpy, bounds)


def test_a_huge_population_is_refused(search):
    size = "particles" if search.func is particle_swarm else "population"
    with pytest.raises(ValueError, match="exceed the limit"):
        search(bumpy, BOX, **{size: 10**9})
