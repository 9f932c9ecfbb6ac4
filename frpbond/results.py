"""What every result that is a table can do: print briefly, show in a notebook, and become a data frame."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COLUMN_WIDTH = 85  # mm: of a figure in one column of a journal
MAX_ROWS_SHOWN = 60

# Marks on a method's name, in tables and figures.
FLATTERED, UNCONFIRMED = "*", "†"
MARKS = {FLATTERED: "fitted to some of these tests", UNCONFIRMED: "rests on an unconfirmed part"}


class Tabular(ABC):
    """A dataclass that inherits from this needs `repr=False`."""

    @abstractmethod
    def table(self) -> dict[str, Any]:
        """Columns of equal length, by title."""

    @abstractmethod
    def summary(self) -> str:
        """One line that says what this is, with its main figure."""

    def remarks(self) -> Sequence[str]:
        """What a reader of the table must know. A notebook shows these under it."""
        return ()

    def to_frame(self) -> Any:
        """The table as a pandas data frame.

        >>> Table("two tests", {"Pu": [12.5, 14.0]}).to_frame().shape
        (2, 1)
        """
        import pandas

        return pandas.DataFrame(self.table())

    def save(self, path: str | Path) -> None:
        """Write the table, as a workbook if the name ends in .xlsx, and otherwise as CSV."""
        from frpbond.tables.writer import write_table

        write_table(path, self.table())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary()}>"

    def _repr_html_(self) -> str:
        table = self.table()
        rows = zip(*(column[:MAX_ROWS_SHOWN] for column in table.values()), strict=True)
        hidden = max(map(len, table.values()), default=0) - MAX_ROWS_SHOWN
        body = "".join(
            f"<tr>{cells}</tr>" for cells in (_tags("th", table), *(_tags("td", row) for row in rows))
        )
        below = [*[f"and {hidden:,} more rows"] * (hidden > 0), *self.remarks()]
        # Those classes keep a notebook from reading a $ in a user's text as mathematics.
        content = f"{_tags('p', [self.summary()])}<table>{body}</table>{_tags('p', below)}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


@dataclass(frozen=True, eq=False, repr=False)
class Table(Tabular):
    """A result that is nothing but its columns. `table["name"]` gives one."""

    title: str
    columns: dict[str, Any]

    def table(self) -> dict[str, Any]:
        return self.columns

    def summary(self) -> str:
        return self.title

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]


def _tags(tag: str, cells: Any) -> str:
    from html import escape

    return "".join(f"<{tag}>{escape(_text(cell))}</{tag}>" for cell in cells)


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.0f}" if 1e4 <= abs(cell) < 1e9 else f"{cell:.4g}"
    return "" if cell is None else str(cell)
