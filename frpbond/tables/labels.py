"""Columns that label rows: the series, the groups of --by, and those that --where chooses from."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from frpbond.arrays import Indices, Mask
from frpbond.errors import InputError, option
from frpbond.problems.text import level_key
from frpbond.tables.cells import Cell, quoted, tidy
from frpbond.tables.columns import locate
from frpbond.tables.layout import Layout

UNNAMED = -1
DITTO = ('"', "''", "〃", "ditto", "idem")


class Labels:
    """The names in one column. In the series' column, a name may stand for the rows below it too."""

    def __init__(self, may_run_down: bool) -> None:
        self._may_run_down = may_run_down
        self._codes: dict[str, int] = {}
        self._parts: list[Indices] = []
        self.names: list[str] = []  # as first written
        self.ran_down = False

    def add(self, cells: Sequence[Cell]) -> None:
        codes = {cell: self._code(cell) for cell in dict.fromkeys(cells)}
        self._parts.append(np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells)))

    def codes(self) -> Indices:
        """Each row's index in `names`, or UNNAMED. Names run down if none is written twice running."""
        codes = np.concatenate(self._parts)
        named = codes != UNNAMED
        if self._may_run_down and not named.all() and not (named[1:] & (codes[1:] == codes[:-1])).any():
            self.ran_down = True
            return codes[np.maximum.accumulate(np.where(named, np.arange(len(codes)), 0))]
        return codes

    def ranks(self) -> Indices:
        """Codes in the order of the names, whatever the order of the rows."""
        ranks = np.argsort([self._codes[name] for name in sorted(self._codes, key=numbers_first)])
        return np.append(ranks, UNNAMED)[self.codes()]

    def words(self) -> np.ndarray:
        return np.array([*self.names, ""], dtype=object)[self.codes()]

    def _code(self, cell: Cell) -> int:
        key = level_key(tidy(cell))
        if not key or key in DITTO:
            return UNNAMED
        if key not in self._codes:
            self._codes[key] = len(self.names)
            self.names.append(tidy(cell))
        return self._codes[key]


def numbers_first(name: str) -> tuple[float, str]:
    return float(name) if name.isdecimal() else math.inf, name.casefold()


def unwanted_rows(layout: Layout, where: Mapping[str, Any], series: int | None) -> tuple[Indices, set[int]]:
    """The rows that --where leaves out, and the columns that it looks at."""
    if not where:
        return np.zeros(0, np.intp), set()
    indices = {key: locate(layout, key.removesuffix("!").strip(), option(f"--where {key}")) for key in where}
    labels, rows = {index: Labels(index == series) for index in indices.values()}, []
    for block in layout.blocks():
        rows.append(block.rows)
        for index, column in labels.items():
            column.add(block.column(index))
    kept = [_holds(labels[indices[key]], key, values) != key.endswith("!") for key, values in where.items()]
    return np.concatenate(rows)[~np.logical_and.reduce(kept)], set(labels)


def _holds(labels: Labels, column: str, values: Any) -> Mask:
    """Which rows have any of the values. One that no row has is taken for a slip."""
    known = [*map(_comparable, labels.names), ""]
    found = np.zeros(len(known), dtype=bool)
    for value in values if isinstance(values, list | tuple | set) else [values]:
        if not (same := [each == _comparable(tidy(value)) for each in known]).count(True):
            shown = ", ".join(map(quoted, labels.names[:12])) + " and more" * (len(labels.names) > 12)
            raise InputError(
                f"no row has {quoted(value)} under {column.removesuffix('!')!r}, which holds {shown}"
            )
        found |= same
    return found[labels.codes()]


def _comparable(text: str) -> float | str:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return level_key(text)
    return number if number == number else "nan"
