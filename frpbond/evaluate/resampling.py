"""The bootstrap over whole series. Tests of one series share their errors, so resampling rows is too sure."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Indices
from frpbond.errors import InputError

# The mean and CoV (%) of test over predicted, the share over-predicted (%), MAPE (%), RMSE and R².
SCORES = ("mean_ratio", "cov", "overpredicted", "mape", "rmse", "r2")
MAX_POOLS = 2000


def bootstrap_interval(
    statistic: Callable[[Indices], float],
    series: ArrayLike,
    *,
    level: float = 0.9,
    draws: int = 1000,
    seed: int = 0,
) -> tuple[float, float]:
    """The central percentile interval of `statistic(rows)`, with series drawn with replacement.

    Draws in which the statistic is undefined (NaN) are left out. One series says nothing about the scatter
    between series, so its interval is (NaN, NaN). The same seed draws the same rows for every statistic.
    """
    if not 0 < level < 1 or draws < 1:
        raise InputError(f"level {level} must lie between 0 and 1, and draws {draws} must be at least 1.")
    _, labels, sizes = np.unique(np.ravel(series), return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return np.nan, np.nan
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
    generator = np.random.default_rng(seed)
    values = np.empty(draws)
    for draw in range(draws):
        chosen = generator.integers(len(members), size=len(members))
        values[draw] = statistic(np.concatenate([members[label] for label in chosen]))
    if np.isnan(values).all():
        return np.nan, np.nan
    lower, upper = np.nanquantile(values, [(1 - level) / 2, (1 + level) / 2])
    return float(lower), float(upper)


class Resampler:
    """One set of bootstrap draws of whole series, on which any number of methods can be scored.

    Each of SCORES follows from a few sums, so a draw only adds up the sums of the series drawn.
    """

    def __init__(self, test: Array, series: Indices, *, draws: int = 1000, seed: int = 0) -> None:
        self.test = test
        # A pool of independent series is independent too, and pooling bounds the work.
        self.pools = np.unique(series, return_inverse=True)[1] % MAX_POOLS
        count = self.pools.max() + 1
        drawn = np.random.default_rng(seed).integers(count, size=(draws, count))
        times = [np.bincount(pools, minlength=count) for pools in drawn]
        self.times = np.array([np.ones(count), *times])  # the first row is the table as it is

    @np.errstate(all="ignore")  # an undefined score is NaN
    def scores(self, predicted: Array) -> dict[str, tuple[float, float, float]]:
        """Each of SCORES with its 90% interval, over the tests that have a prediction."""
        known = np.isfinite(predicted)
        t, p, pools = self.test[known], predicted[known], self.pools[known]
        ratio, shifted = t / p, t - t[0]
        terms = (None, ratio, ratio**2, p > t, np.abs((p - t) / t), (p - t) ** 2, shifted, shifted**2)
        sums = np.column_stack([np.bincount(pools, term, self.times.shape[1]) for term in terms])
        totals = self.times @ sums
        _, mean, mean_square, over, relative, squared, centre, spread = (totals / totals[:, :1]).T
        deviation = np.sqrt(np.maximum(mean_square - mean**2, 0))
        r2 = 1 - squared / (spread - centre**2)
        values = (mean, 100 * deviation / np.abs(mean), 100 * over, 100 * relative, np.sqrt(squared), r2)
        several = np.count_nonzero(sums[:, 0]) > 1
        return {
            name: _with_interval(v[0], v[1:] if several else v[:0])
            for name, v in zip(SCORES, values, strict=True)
        }


def _with_interval(value: float, draws: Array) -> tuple[float, float, float]:
    defined = draws[np.isfinite(draws)]
    low, high = np.quantile(defined, (0.05, 0.95)) if len(defined) else (np.nan, np.nan)
    return float(value) if np.isfinite(value) else np.nan, float(low), float(high)
