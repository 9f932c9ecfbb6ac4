"""A mapping or a data frame of columns as a sheet, so that it is read as a file would be."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from frpbond.errors import InputError
from frpbond.tables.cells import Cell, Sheet


class MemorySheet(Sheet):
    """Its header is row 1. A single value stands for a whole column."""

    name = "the table"

    def __init__(self, columns: Mapping[str, Any]) -> None:
        if hasattr(columns, "reset_index"):  # a data frame, whose index may hold a column such as the series
            frame: Any = columns
            self.index = frame.index
            named = [name for name in frame.index.names if name is not None and name not in frame]
            columns = frame.reset_index(named) if named else frame
        try:
            self._titles = [str(title) for title in columns]
            arrays = [np.array(values, dtype=object, ndmin=1) for _, values in columns.items()]
            types = (str(getattr(values, "dtype", "")) for _, values in columns.items())
            self.categories = [index for index, kind in enumerate(types) if kind == "category"]
            self._columns = np.broadcast_arrays(*arrays)
        except (AttributeError, TypeError, ValueError):
            self._columns = ()
        if not self._columns or self._columns[0].ndim != 1:
            raise InputError("give a file's path, or a mapping from names to columns of equal length")

    def all_rows(self) -> Iterator[Sequence[Cell]]:
        return chain([self._titles], zip(*map(_cells, self._columns), strict=True))


def _cells(column: np.ndarray) -> Iterable[Cell]:
    """Plain numbers and text, which nearly all columns are, need no look at each cell."""
    kinds = set(map(type, values := column.tolist()))
    return (
        values
        if kinds <= {int, str} or (kinds == {float} and (column == column).all())
        else map(_cell, values)
    )


def _cell(value: Any) -> Cell:
    value = value.item() if isinstance(value, np.generic) else value
    # pandas' NA compares as NA, so its name is what tells it.
    return "" if value is None or type(value).__name__ == "NAType" or value != value else value
