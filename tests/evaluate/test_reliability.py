import math
from statistics import NormalDist

import numpy as np
import pytest

from frpbond.evaluate.reliability import ModelError, fractile_factor, input_cov, resistance_factor

PREDICTED, TEST = [10, 12, 15, 18, 20, 25], [11.2, 12.5, 17.4, 18.9, 23.6, 26]


@pytest.mark.parametrize(
    ("tests", "k"), [(4, 11.40), (5, 7.85), (6, 6.36), (8, 5.07), (10, 4.51), (20, 3.64), (30, 3.44)]
)
def test_k_is_that_of_table_d2(tests, k):
    assert fractile_factor(tests) == pytest.approx(k, abs=0.03)


def test_a_worked_example():
    error = ModelError.from_tests(TEST, PREDICTED)
    assert error.bias == pytest.approx(1.09197, rel=1e-5)
    assert math.sqrt(math.expm1(error.deviation**2)) == pytest.approx(0.0571634, rel=1e-5)
    assert resistance_factor(TEST, PREDICTED) == pytest.approx(0.758122, rel=5e-4)
    assert resistance_factor(TEST, PREDICTED, input_cov=0.05) == pytest.approx(0.749327, rel=5e-4)


def test_too_few_or_negative_values_have_no_factor():
    assert math.isnan(resistance_factor(TEST[:3], PREDICTED[:3]))
    assert math.isnan(resistance_factor(TEST, [-1, *PREDICTED[1:]]))


def law(columns):
    return columns["b"] * np.sqrt(columns["fc"])


def scattered(rng, mean, cov, count):
    variance = math.log1p(cov**2)
    return mean * rng.lognormal(-variance / 2, math.sqrt(variance), count)


@pytest.mark.parametrize("beta", [2.5, 3.8])
def test_simulated_members_reach_the_index(beta):
    rng, covs, member = np.random.default_rng(0), {"b": 0.1, "fc": 0.2}, {"b": 100.0, "fc": 30.0}
    predicted = rng.uniform(5, 50, 20_000)
    tests = predicted * scattered(rng, 1.1, 0.2, len(predicted))
    cov = input_cov(law, {name: np.array([value]) for name, value in member.items()}, covs)[0]
    assert cov == pytest.approx(math.hypot(0.1, 0.5 * 0.2))

    count = 1_000_000
    built = law({name: scattered(rng, member[name], covs[name], count) for name in member})
    built *= scattered(rng, 1.1, 0.2, count)
    below = np.mean(built < resistance_factor(tests, predicted, beta, cov) * law(member))
    assert -NormalDist().inv_cdf(below) / 0.8 == pytest.approx(beta, abs=0.1)


def test_few_tests_still_reach_the_index_on_average():
    rng, truth = np.random.default_rng(1), NormalDist(0, 0.15)
    factors = [resistance_factor(rng.lognormal(0, 0.15, 8), np.ones(8), 2.5) for _ in range(3000)]
    below = np.mean([truth.cdf(math.log(factor)) for factor in factors])
    assert 0.6 < below / NormalDist().cdf(-0.8 * 2.5) < 1.05


def test_a_few_large_strong_tests_do_not_raise_the_factor():
    predicted = np.array([1.0] * 200 + [100.0] * 5)
    tests = predicted * np.random.default_rng(2).lognormal(0, 0.1, 205) * np.where(predicted > 1, 1.5, 1)
    assert np.mean(tests < resistance_factor(tests, predicted) * predicted) < 0.01
