"""Ways to hold tests out: whole series (the default score), or rows at random (the papers' protocol)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Columns, Indices, row_count
from frpbond.errors import InputError

Fold = tuple[Indices, Indices]  # training rows, test rows


def series_folds(series: ArrayLike, k: int = 10) -> list[Fold]:
    """Folds that keep each series whole: largest first, each into the lightest fold.

    Equal sizes go in the order of their labels. With fewer than `k` series, each is a fold.

    >>> [test.tolist() for _, test in series_folds([7, 7, 7, 8, 8, 9], k=2)]
    [[0, 1, 2], [3, 4, 5]]
    """
    _check_fold_count(k)
    _, labels, sizes = np.unique(np.ravel(series), return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise InputError(f"Holding out a series needs at least 2, not {len(sizes)}: add tests of another.")
    loads = np.zeros(min(k, len(sizes)), dtype=np.intp)
    fold_of_series = np.empty(len(sizes), dtype=np.intp)
    for label in np.argsort(-sizes, kind="stable"):
        fold_of_series[label] = lightest = loads.argmin()
        loads[lightest] += sizes[label]
    return _folds(fold_of_series[labels], len(loads))


def random_folds(n: int, k: int, seed: int) -> list[Fold]:
    """`k` folds of `n` shuffled rows. Replicates fall on both sides, so scores flatter."""
    _check_fold_count(k)
    if n < k:
        raise InputError(f"{k} folds need at least {k} tests, not {n}: use fewer folds.")
    return _folds(np.random.default_rng(seed).permutation(n) % k, k)


def random_split(n: int, fractions: Sequence[float], seed: int) -> tuple[Indices, ...]:
    """`n` shuffled rows cut into one sorted part per fraction. Cuts round down, as in the papers.

    >>> [len(part) for part in random_split(125, (0.7, 0.3), seed=0)]
    [87, 38]
    """
    if not (all(fraction > 0 for fraction in fractions) and math.isclose(sum(fractions), 1)):
        raise InputError(f"The fractions {tuple(fractions)} must be positive and sum to 1.")
    cuts = (np.cumsum(fractions[:-1]) * n + 1e-9).astype(np.intp)  # 0.7 * 90 falls just short of 63
    parts = np.split(np.random.default_rng(seed).permutation(n), cuts)
    if min(map(len, parts)) == 0:
        raise InputError(f"{n} tests are too few to split by {tuple(fractions)}: add tests.")
    return tuple(np.sort(part) for part in parts)


def replicate_groups(columns: Columns) -> Indices:
    """A label from 0 for each row, shared by rows that are equal in every column. Absent equals absent.

    >>> replicate_groups({"a": np.array([1.0, 2.0, 1.0]), "b": np.full(3, np.nan)}).tolist()
    [0, 1, 0]
    """
    labels = np.zeros(row_count(columns), dtype=np.intp)
    for values in columns.values():
        levels, codes = np.unique(values, return_inverse=True)
        if len(levels) > 1:
            labels = np.unique(labels * len(levels) + codes, return_inverse=True)[1]
    return labels


def _check_fold_count(k: int) -> None:
    if k < 2:
        raise InputError(f"The number of folds is {k}: use at least 2.")


def _folds(fold_of_row: Indices, k: int) -> list[Fold]:
    return [(np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in range(k)]
