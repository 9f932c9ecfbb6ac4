import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.models.random_effects import USUAL, Designs, Whitening, measure_deviations
from frpbond.problems.forms.form import Deviations


@given(seed=st.integers(0, 2**32 - 1), trend_count=st.integers(0, 2))
def test_whitening_inverts_the_full_covariance(seed, trend_count):
    rng = np.random.default_rng(seed)
    series, x = rng.choice([-3, 2, 9, 10], 40), rng.integers(1, 6, 40).astype(float)
    designs, deviations = Designs({"x": x}, series), Deviations(*rng.uniform(0.05, 0.5, 3))
    trends = [np.log, lambda x: (x > 4) * 0.3][:trend_count]

    same_series = series[:, None] == series
    covariance = same_series * (deviations.series**2 + sum(np.outer(trend(x), trend(x)) for trend in trends))
    covariance += (same_series & (x[:, None] == x)) * deviations.design**2 + np.eye(
        40
    ) * deviations.replicate**2
    averaging = np.array([designs.means(test) for test in np.eye(40)]).T

    whiten = Whitening(designs, deviations, [trend(designs.columns["x"]) for trend in trends])
    W = whiten(np.eye(len(averaging))).T
    np.testing.assert_allclose(W @ averaging @ covariance @ averaging.T @ W.T, np.eye(len(W)), atol=1e-9)


def test_a_lone_series_has_no_effect_of_its_own():
    designs = Designs({"x": np.array([1.0, 2.0, 2.0])}, np.zeros(3, dtype=int))
    whitened = Whitening(designs, Deviations(1.0, 0.3, 0.4), [])(np.ones(2))
    np.testing.assert_allclose(whitened, [1 / 0.5, 1 / np.sqrt(0.17)])


def test_deviations_are_recovered_from_an_unbalanced_table():
    rng = np.random.default_rng(0)
    series, design = rng.integers(2000, size=20_000), rng.integers(5, size=20_000)
    errors = rng.normal(0, 0.1, 2000)[series] + rng.normal(0, 0.25, (2000, 5))[series, design]
    errors += rng.normal(0, 0.3, 20_000)
    deviations = measure_deviations(Designs({"x": design.astype(float)}, series), errors)
    assert deviations == pytest.approx((0.1, 0.25, 0.3), abs=0.012)
    assert deviations.noise == pytest.approx(np.hypot(0.25, 0.3), abs=0.01)


def test_deviations_that_a_table_cannot_show_stay_at_the_usual_ones():
    designs = Designs({"x": np.arange(5.0)}, np.arange(5))
    assert measure_deviations(designs, np.linspace(-1, 1, 5)) == pytest.approx(USUAL)
