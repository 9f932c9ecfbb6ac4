"""The bootstrap over whole series. Tests of one series share their errors, so resampling rows is too sure."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Indices
from frpbond.errors import InputError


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
