"""What a text file and a workbook's sheet both come down to: blocks of cells."""

import datetime
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np

from frpbond.arrays import Indices
from frpbond.errors import InputError
from frpbond.tables.limits import MAX_COLUMNS

# Text ("" when empty) or, from a workbook, also a number, a truth value, a date or a time.
Cell = Any
Row = tuple[int, Sequence[Cell]]  # with its number as a spreadsheet shows it

BLOCK_ROWS = 1024

# Unicode's own NFKC form would also turn 10³ into 103.
_LOOKALIKES = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}  # full-width forms
    | dict.fromkeys("−‐‑‒–—", "-")
    | dict.fromkeys("’′", "'")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff\0", "")
)


class Percent(float):
    """A workbook's number that is shown as a percentage: 0.012 for 1.2%."""


class Labelled(float):
    """A workbook's number whose format shows a unit after it: 40 for 40 cm."""

    unit: str

    def __new__(cls, value: float, unit: str) -> "Labelled":
        number = super().__new__(cls, value)
        number.unit = unit
        return number


@dataclass(frozen=True)
class Unreadable:
    """A workbook's cell that would pass for a number, or for an empty one."""

    text: str
    reason: str

    def __str__(self) -> str:
        return self.text


class Dialect(NamedTuple):
    """How a text file was saved, and so how to save one that its spreadsheet will open."""

    separator: str = ","
    line_end: str = "\n"
    encoding: str = "utf-8"
    byte_order_mark: bool = False
    separator_line: bool = False  # Excel's first line, "sep=;"


class Block(NamedTuple):
    """Some rows, held by column. Only one block at a time exists as Python objects."""

    rows: Indices
    columns: Sequence[Sequence[Cell]]
    lengths: Indices  # cells in each row as it was written

    def column(self, index: int) -> Sequence[Cell]:
        return self.columns[index] if index < len(self.columns) else [""] * len(self.rows)


class Sheet(ABC):
    """One way to see a file as a grid: a workbook's sheet, or a text split at one separator."""

    name: str  # for messages
    dialect: Dialect | None = None  # None unless the file is text
    title = ""  # of a workbook's sheet
    other_sheets: Sequence[tuple[str, bool]] = ()  # each title, and whether that sheet is hidden
    hidden_rows: Sequence[int] = ()
    categories: Sequence[int] = ()  # the columns that a data frame declares to be such
    index: Any = None  # of a data frame
    hides_percentages = False  # whether a cell shown as 1.2% looks like any other 0.012

    @abstractmethod
    def all_rows(self) -> Iterator[Sequence[Cell]]:
        """Each row from the first, empty ones too."""

    def head(self, count: int) -> list[Row]:
        """The first rows that are not empty."""
        filled = (row for row in enumerate(self.all_rows(), 1) if not is_empty(row[1]))
        return [(number, self._within_limit(number, cells)) for number, cells in islice(filled, count)]

    def blocks(self, after: int) -> Iterator[Block]:
        """The rows below row `after` that are not empty."""
        rows = islice(self.all_rows(), after, None)
        while some := list(islice(rows, BLOCK_ROWS)):
            numbers, after = np.arange(len(some)) + after + 1, after + len(some)
            lengths = np.fromiter(map(len, some), np.intp)
            if lengths.max() > MAX_COLUMNS:
                some = list(map(self._within_limit, numbers.tolist(), some))
            columns: Sequence[Sequence[Cell]] = list(zip_longest(*some, fillvalue=""))
            if not any(map(_is_full, columns)):
                filled = [not is_empty(cells) for cells in some]
                numbers, lengths = numbers[filled], lengths[filled]
                columns = [list(compress(cells, filled)) for cells in columns]
            if len(numbers):
                yield Block(numbers, columns, lengths)

    def _within_limit(self, number: int, cells: Sequence[Cell]) -> Sequence[Cell]:
        """A row without the empty cells that a spreadsheet may save up to its last column."""
        if not is_empty(cells[MAX_COLUMNS:]):
            raise InputError(
                f"{self.name}, row {number}: more than the limit of {MAX_COLUMNS:,} columns: remove those not needed"
            )
        return cells[:MAX_COLUMNS]


def _is_full(column: Sequence[Cell]) -> bool:
    """Whether a column surely has no empty cell, so that its rows need no look."""
    try:
        text = "".join(column)
    except TypeError:
        return str not in set(map(type, column))
    return text.isascii() and text.isprintable() and all(map(str.strip, column))


def is_empty(cells: Sequence[Cell]) -> bool:
    return cells.count("") == len(cells) or not any(cell != "" and tidy(cell) for cell in cells)


def as_text(cell: Cell, decimal: str = ".") -> str:
    """A cell as a text file holds it. A number keeps every digit."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, np.generic):
        cell = cell.item()
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, Percent):
        return f"{cell * 100:.15g}%".replace(".", decimal)
    if isinstance(cell, Labelled):
        return f"{as_text(float(cell), decimal)} {cell.unit}"
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    return str(cell)


def tidy(cell: Cell) -> str:
    """A cell's text for comparing: single plain spaces, and plain forms of digits, dashes and brackets."""
    text = as_text(cell)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_LOOKALIKES))
    return " ".join(text.split())


def quoted(cell: Cell) -> str:
    """A cell in a message: short, and safe to print."""
    text = " ".join(as_text(cell).split())
    return repr(text if len(text) <= 50 else text[:47] + "...")


def column_letter(index: int) -> str:
    """A column's name in a spreadsheet.

    >>> column_letter(0), column_letter(27)
    ('A', 'AB')
    """
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@cache
def column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1])) - 1
