import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.workflows.papers.published import FOLDER

# Worked by hand for tests (10, 20, 40) and predictions (12, 15, 40).
BY_HAND = {
    metrics.mae: 7 / 3,
    metrics.mse: 29 / 3,
    metrics.rmse: 3.109126,
    metrics.mape: 15.0,
    metrics.iae: 10.0,
    metrics.r2: 1 - 29 / (1400 / 3),
    metrics.correlation: 1370 / math.sqrt(1400 * 1418),
    metrics.squared_correlation: 1370**2 / (1400 * 1418),
    metrics.mean_predicted_over_test: 2.95 / 3,
    metrics.cov_predicted_over_test: 18.72095,
    metrics.mean_test_over_predicted: 19 / 18,
    metrics.geometric_mean_test_over_predicted: (10 / 9) ** (1 / 3),
    metrics.cov_test_over_predicted: 19.69293,
    metrics.share_overpredicted: 100 / 3,
}


@pytest.mark.parametrize(("metric", "expected"), BY_HAND.items())
def test_hand_values_for_flat_and_column_targets(metric, expected):
    assert metric([10, 20, 40], [12, 15, 40]) == pytest.approx(expected, rel=1e-5)
    assert metric([[10], [20], [40]], [12, 15, 40]) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("elm", (1.549043, 1.244606, 0.882955, 15.590392, 0.925476, 0.909772)),
        ("pso_elm", (1.170820, 1.082045, 0.777045, 13.953959, 0.945104, 0.931803)),
    ],
)
def test_the_bar_papers_test_rows(model, expected):
    table = np.genfromtxt(FOLDER / "bar/table2.csv", delimiter=",", names=True)
    scores = (metrics.mse, metrics.rmse, metrics.mae, metrics.mape, metrics.squared_correlation, metrics.r2)
    assert [score(table["tau"], table[model]) for score in scores] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("metric", BY_HAND)
@pytest.mark.parametrize(
    ("test", "predicted", "message"),
    [
        (np.ones((3, 2)), np.ones((3, 2)), "one column"),
        ([], [], "at least one"),
        ([1, 2, 3], [1], "3 tests but 1"),
        ([1, 2], [1, np.nan], "NaN"),
    ],
)
def test_bad_input_is_refused(metric, test, predicted, message):
    with pytest.raises(InputError, match=message):
        metric(test, predicted)


def test_undefined_scores_are_nan():
    assert math.isnan(metrics.mape([0, 1], [1, 1]))
    assert math.isnan(metrics.r2([0.1, 0.1, 0.1], [1, 2, 3]))
    assert math.isnan(metrics.squared_correlation([1, 2, 3], [0.1, 0.1, 0.1]))
    assert math.isnan(metrics.geometric_mean_test_over_predicted([1, 2], [1, -2]))


@given(st.integers(0, 10_000), st.floats(1e-3, 1e3))
def test_relative_scores_ignore_the_unit_and_r2_is_the_stricter(seed, unit):
    test, predicted = np.random.default_rng(seed).uniform(1, 50, (2, 12))
    for metric in set(BY_HAND) - {metrics.mae, metrics.mse, metrics.rmse}:
        assert metric(unit * test, unit * predicted) == pytest.approx(metric(test, predicted))
    assert metrics.r2(test, predicted) <= metrics.squared_correlation(test, predicted)
