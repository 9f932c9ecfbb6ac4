"""Turn a column of test programmes' names into integer labels."""

import math
from collections.abc import Sequence

import numpy as np

from frpbond.arrays import Indices
from frpbond.tables.cells import Cell, tidy

UNNAMED = -1
DITTO = ('"', "''", "〃", "ditto", "idem")


class SeriesReader:
    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._parts: list[Indices] = []
        self.filled_down = False

    def add(self, cells: Sequence[Cell]) -> None:
        codes = {cell: self._code(cell) for cell in set(cells)}
        self._parts.append(np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells)))

    def labels(self) -> Indices | None:
        """Labels in the order of the names, whatever the order of the rows. None if no row has a name.

        Where no name is written twice running, each stands for the rows below it too. Otherwise a row without
        a name is UNNAMED.
        """
        if not self._codes:
            return None
        codes = np.concatenate(self._parts)
        named = codes != UNNAMED
        if not named.all() and not (named[1:] & (codes[1:] == codes[:-1])).any():
            codes = codes[np.maximum.accumulate(np.where(named, np.arange(len(codes)), 0))]
            self.filled_down = True
        ranks = np.argsort([self._codes[name] for name in sorted(self._codes, key=_numbers_first)])
        return np.append(ranks, UNNAMED)[codes]

    def _code(self, cell: Cell) -> int:
        name = tidy(cell).casefold()
        return self._codes.setdefault(name, len(self._codes)) if name and name not in DITTO else UNNAMED


def _numbers_first(name: str) -> tuple[float, str]:
    return float(name) if name.isdecimal() else math.inf, name
