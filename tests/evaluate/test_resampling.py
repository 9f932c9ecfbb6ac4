import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.evaluate.resampling import bootstrap_interval


def test_the_width_follows_the_number_of_series_not_of_rows():
    means = np.random.default_rng(0).normal(size=60)
    series = np.tile(np.arange(60), 25)
    lower, upper = bootstrap_interval(lambda rows: means[series[rows]].mean(), series)
    assert lower < means.mean() < upper
    assert upper - lower == pytest.approx(2 * 1.645 * means.std() / np.sqrt(60), rel=0.1)


def test_series_are_drawn_whole_and_repeatably():
    series, draws = np.array([5, 9, 5, 9, 9, 2]), []

    def record(rows):
        draws.append(np.bincount(rows, minlength=6).tolist())
        return 0.0

    for _ in range(2):
        bootstrap_interval(record, series, draws=20, seed=3)
    assert draws[:20] == draws[20:]
    assert all(a == c and b == d == e and a + b + f == 3 for a, b, c, d, e, f in draws)


def test_no_interval_from_one_series_or_an_undefined_statistic():
    assert np.isnan(bootstrap_interval(len, [1, 1, 1])).all()
    assert np.isnan(bootstrap_interval(lambda rows: np.nan, [1, 2], draws=5)).all()


def test_a_level_in_percent_is_refused():
    with pytest.raises(InputError, match="level 90"):
        bootstrap_interval(len, [1, 2], level=90)
