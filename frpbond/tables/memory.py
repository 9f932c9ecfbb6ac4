"""A mapping or a data frame of columns as a sheet, so that it is read as a file would be."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from frpbond.errors import InputError
from frpbond.tables.cells import BLOCK_ROWS, Block, Cell, Dialect, Row, is_empty, pack, within_limit


class MemorySheet:
    """Its header is row 1. A single value stands for a whole column."""

    name = "the table"
    dialect: Dialect | None = None
    hides_percentages = False

    def __init__(self, columns: Mapping[str, Any]) -> None:
        try:
            self._titles = [str(title) for title in columns]
            arrays = [np.array(values, dtype=object, ndmin=1) for _, values in columns.items()]
            self._columns = np.broadcast_arrays(*arrays)
        except (AttributeError, TypeError, ValueError):
            self._columns = ()
        if not self._columns or self._columns[0].ndim != 1:
            raise InputError("give a file's path, or a mapping from names to columns of equal length")

    def head(self, count: int) -> list[Row]:
        return [within_limit(row, self.name) for row in [(1, self._titles), *self._rows(0, count - 1)]]

    def blocks(self, after: int) -> Iterator[Block]:
        for start in range(max(after - 1, 0), len(self._columns[0]), BLOCK_ROWS):
            yield from pack(self._rows(start, start + BLOCK_ROWS), self.name)

    def _rows(self, start: int, stop: int) -> list[Row]:
        cells = zip(*(map(_cell, column[start:stop]) for column in self._columns), strict=True)
        return [row for row in enumerate(cells, start + 2) if not is_empty(row[1])]


def _cell(value: Any) -> Cell:
    value = value.item() if isinstance(value, np.generic) else value
    # pandas' NA compares as NA, so its name is what tells it.
    return "" if value is None or type(value).__name__ == "NAType" or value != value else value
