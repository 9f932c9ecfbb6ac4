"""Find the rows that sum up the rows above them: totals, means and the like.

Such a row holds a statistic of the rows above as its measured result, and that statistic or the mean in every
other column. A true test can do so by chance, as 12.5 does after 12 and 13. So the row's name must also break
the pattern of the names above it, unless its numbers leave no doubt.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Indices, Mask
from frpbond.tables.cells import BLOCK_ROWS, Cell, tidy

WINDOW = 20  # every row is held against so many rows above it, and a likely one against any number
MAX_RUN = 6  # of summary rows, one under another
MIN_CERTAIN_COLUMNS = 5  # in a narrower table, small whole numbers add up by chance

_WORD = re.compile(r"[^\W\d_]+")


class Summary(NamedTuple):
    statistic: str
    rows: int  # how many it covers


def find_summaries(
    values: Array, labels: Sequence[Sequence[Cell]], unusable: Mask, gaps: Mask, tests: bool
) -> dict[int, Summary]:
    """The summary rows, by position.

    `values` are as they were written, with the measured result in the last column if these are `tests`. Among
    specimens to predict only totals count, since a mean may well be a case. `labels` are the columns that may
    name the rows, and `gaps` marks the rows that follow an empty one.
    """
    usable = np.flatnonzero(~unusable & np.isfinite(values[:, -1]))
    values, gaps = np.nan_to_num(values[usable]), gaps[usable]
    likely = _sums_and_means(values) | gaps | np.roll(gaps, -1)
    likely[-MAX_RUN:] |= len(unusable) < BLOCK_ROWS  # the table's last rows
    found: dict[int, Summary] = {}
    ordinary = np.ones(len(values), dtype=bool)
    pending = np.flatnonzero(likely)[::-1].tolist()
    while pending:
        row = pending.pop()
        if len(above := np.flatnonzero(ordinary[:row])) < 2:
            continue
        odd = _breaks_pattern(labels, *usable[[row, above[-1], above[-2]]])
        if (odd or _is_striking(values[row], values[above[-1]])) and (
            summary := _summary(values[row], values[above[::-1]], odd, tests)
        ):
            found[int(usable[row])], ordinary[row] = summary, False
            # The next row may be another summary, and so may the one that ends the next group.
            later = {row + 1, *(row + 1 + np.flatnonzero(_sums_and_means(values[row + 1 :], 0))).tolist()}
            pending = sorted({*pending, *later} - {len(values)}, reverse=True)
    return found


def _sums_and_means(values: Array, window: int = WINDOW) -> Mask:
    """The rows whose every value is near the sum or the mean of some rows just above, or of all above."""
    totals = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    rows, sizes = _spans(len(values), window)
    for column, total, rounding in zip(
        values.T[::-1], totals.T[::-1], _rounding(values).T[::-1], strict=True
    ):
        value, sums = column[rows], total[rows] - total[rows - sizes]
        fits = (np.minimum(abs(value - sums), abs(value - sums / sizes)) <= rounding[rows]) | (value == 0)
        rows, sizes = rows[fits], sizes[fits]
    return np.bincount(rows, minlength=len(values)) > 0


@lru_cache(maxsize=4)
def _spans(count: int, window: int) -> tuple[Indices, Indices]:
    """Each row with each number of rows above it that it may cover."""
    rows, sizes = np.nonzero(np.arange(count)[:, None] >= np.arange(2, window + 1))
    return np.r_[rows, 2:count], np.r_[sizes + 2, 2:count]


def _summary(row: Array, above: Array, odd: bool, tests: bool) -> Summary | None:
    """`above` runs upward. Each statistic has a row for every number of rows, from two, that it may cover."""
    sizes = np.arange(1, len(above) + 1)[:, None]
    sums = above.cumsum(axis=0)
    means = sums / sizes
    statistics = {"sum": sums, "mean": means} if tests else {"sum": sums}
    if odd and tests:
        squares = np.maximum((above**2).cumsum(axis=0) - sums * means, 0)
        statistics |= {
            "standard deviation": np.sqrt(squares / np.maximum(sizes - 1, 1)),
            "scatter": np.sqrt(squares / sizes),
            "least": np.minimum.accumulate(above),
            "greatest": np.maximum.accumulate(above),
        }
    repeated = (_near(row, means) | (row == 0)) & tests
    for name, statistic in statistics.items():
        result = (
            _near(row[-1], statistic[:, -1])
            if odd
            else abs(row[-1] - statistic[:, -1]) <= 1e-6 * abs(row[-1])
        )
        fits = result & (_near(row, statistic) | repeated).all(axis=1)
        if name != "sum":  # of equal results, any row holds the mean
            fits &= np.logical_or.accumulate(above[:, -1] != above[0, -1])
        if not odd and name == "mean":
            unrounded = _is_unrounded(row[-1]) & ~np.logical_or.accumulate(_is_unrounded(above[:, -1]))
            varied = np.logical_or.accumulate(above != above[0]).sum(axis=1) >= MIN_CERTAIN_COLUMNS
            fits &= unrounded | varied
        if fits[1:].any() and row[-1] != 0:
            return Summary(name, int(fits[1:].argmax()) + 2)
    return None


def _is_striking(row: Array, previous: Array) -> bool:
    """Whether a row that has no telling name could still be a summary beyond doubt."""
    if len(row) < MIN_CERTAIN_COLUMNS:
        return bool(_is_unrounded(row[-1]) & ~_is_unrounded(previous[-1]))
    unlike = np.sum(row != previous) > MIN_CERTAIN_COLUMNS / 2
    return bool(
        unlike or row[-1] > 1.3 * previous[-1] or _is_unrounded(row[-1]) & ~_is_unrounded(previous[-1])
    )


def _is_unrounded(values: Array) -> Mask:
    return np.abs(values - np.round(values, 3)) > 1e-12 * np.abs(values)


def _near(written: Array, exact: Array) -> Mask:
    return np.abs(written - exact) <= _rounding(written)


def _rounding(written: Array) -> Array:
    """Half of each number's last digit, but at most 5%. A whole number may have lost a decimal 0."""
    size = np.abs(written)
    half = np.full(size.shape, 5e-7)
    for decimals in range(5, 0, -1):
        half[np.abs(size - np.round(size, decimals)) < 1e-9] = 0.501 * 10.0**-decimals
    whole = np.abs(size - np.round(size)) < 1e-9
    return np.minimum(np.where(whole, np.maximum(half, np.minimum(0.005 * size, 0.501)), half), 0.05 * size)


def _breaks_pattern(labels: Sequence[Sequence[Cell]], *rows: int) -> bool:
    """Whether the first row's name is unlike both of the others'. Only the first column may repeat a name."""
    for index, cells in enumerate(labels):
        own, *others = (tidy(cells[row]) for row in rows)
        if all(others) and (index == 0 or others[0] != others[1]):
            words, first, second = (set(_WORD.findall(name)) for name in (own, *others))
            new = words - first - second
            if _shape(own) not in map(_shape, others) and (new or not any(map(str.isdigit, own))):
                return True
            if first & second and any(len(word) > 3 for word in new):  # as "Mean 1" after "Beam 2"
                return True
    return False


def _shape(name: str) -> str:
    """
    >>> _shape("B12-a"), _shape("Mean 1"), _shape("SD")
    ('a9-a', 'W 9', 'w')
    """
    letters = _WORD.sub(lambda word: "awwW"[min(len(word[0]), 4) - 1], name)
    return re.sub(r"\d+", "9", letters)
