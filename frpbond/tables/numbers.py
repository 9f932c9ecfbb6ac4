"""From a column of cells to a quantity's values.

A number with one mark and three digits after it, such as 1,200, reads two ways. Its mark is taken as the
decimal one if the file's other numbers show that it is, and as a thousands separator only if the user has
named the other mark. Otherwise it is refused.
"""

import datetime
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array
from frpbond.errors import InputError
from frpbond.problems.quantity import LARGEST, Quantity
from frpbond.problems.text import split_number
from frpbond.problems.units import factor, find_unit
from frpbond.tables.cells import Block, Cell, Labelled, Percent, Unreadable, as_text, quoted, tidy
from frpbond.tables.options import flag

OTHER_MARK = {".": ",", ",": "."}
ABSENT = frozenset(("", "-", "--", "/", "na", "n/a", "n.a.", "nan", "none", "null"))

_DIGITS = re.compile(r"[+-]?[.,]?[0-9](?:[0-9.,]|[ '](?=[0-9]))*")
_TWO_WAYS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_MONTHS = "jan|feb|mar|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(
    rf"\d\d?[-. ]+({_MONTHS}).*|({_MONTHS})[-. ]+\d+|\d+([-/.])\d\d?\3\d+( .*)?", re.IGNORECASE
)
_WAS_A_NUMBER = "it is a date or a time; if the spreadsheet made one of a number such as 1.5, type it again"


class Notation(NamedTuple):
    """How a file writes its numbers."""

    decimal: str  # the mark to write
    certain: bool  # whether that mark is also the decimal one in a number that reads two ways
    stated: bool = False  # by the user


Notations = Callable[[], Notation]  # finding it may take a pass over the file, which only text needs


def find_notation(blocks: Iterable[Block], columns: Sequence[int], separator: str | None) -> Notation:
    """From the first rows in which a number shows its decimal mark."""
    marks: Counter[str] = Counter()
    for block in blocks:
        for index in columns:
            marks.update(filter(None, map(_shown_mark, set(block.column(index)))))
        if marks:
            break
    # Semicolons separate cells where the comma is taken, and there a point may group thousands.
    if not marks:
        return Notation(",", False) if separator == ";" else Notation(".", True)
    decimal = max(".,", key=marks.__getitem__)
    return Notation(decimal, len(marks) == 1 or (decimal == "." and separator != ";"))


def is_absent(cell: Cell) -> bool:
    return tidy(cell).casefold() in ABSENT


def is_number(cell: Cell) -> bool:
    """Whether a cell holds a number, in any notation, and no more than a per cent sign beside it."""
    text = _number_text(float(cell) if isinstance(cell, Labelled) else cell)
    digits = _DIGITS.match(text)
    if not digits or _DATE.fullmatch(text):
        return False
    return bool(re.fullmatch(r"([eE][+-]?[0-9]+)? ?%?", text[digits.end() :]))


def is_date(cell: Cell) -> bool:
    return isinstance(cell, datetime.date | datetime.time) or bool(_DATE.fullmatch(tidy(cell)))


def as_number(cell: Cell) -> float:
    """A cell's number, whatever its unit and whichever its decimal mark, or NaN. It serves to judge a column."""
    text = _number_text(cell)
    with suppress(InputError):
        number, unit = split_number(text.replace(",", ".") if _TWO_WAYS.fullmatch(text) else text)
        if find_unit(unit) is not None or not unit:
            return number
    return math.nan


class NumberReader:
    """Reads one column. `unit` is the one that its header states, if any; a cell's own unit comes first."""

    def __init__(self, quantity: Quantity, unit: str | None, notation: Notations) -> None:
        self.quantity = quantity
        self.unit = quantity.unit if unit is None else unit
        self._scale = factor(self.unit, quantity.unit)
        self._notation = notation
        self._read_text = lru_cache(maxsize=4096)(self._value_or_reason)

    def read(self, cells: Sequence[Cell]) -> tuple[Array, dict[int, str]]:
        """Values in the quantity's unit, NaN where there is none; and, by position, why a cell is bad."""
        values, reasons = self._read_plain(cells), {}
        for position in np.flatnonzero(~np.isfinite(values)).tolist():
            cell = cells[position]
            found = self._read_text(cell) if isinstance(cell, str) else self._read_typed(cell)
            if isinstance(found, str):
                reasons[position], found = found, math.nan
            values[position] = found
        return values, reasons

    def explain(self, cell: Cell, value: float) -> str:
        """Why a value is implausible, and the unit in which it would not be."""
        quantity = self.quantity
        if not is_number(cell) or "%" in tidy(cell) or isinstance(cell, Labelled):
            return quantity.explain(value, suggest_unit=False)
        if self._scale == 1:
            return quantity.explain(value)
        written = value / self._scale
        likely = quantity.likely_units(written) if quantity.faults(np.array(written)) else [quantity.unit]
        advice = f". If it is in {likely[0] or 'fractions'}, correct the header" if likely else ""
        return f"{quoted(cell)} in {self.unit or 'fractions'} means that {quantity.explain(value, False)}{advice}"

    @np.errstate(over="ignore")
    def _read_plain(self, cells: Sequence[Cell]) -> Array:
        """The quick way, for a column of bare numbers and gaps. NaN leaves a cell to the careful way."""
        unread = np.full(len(cells), np.nan)
        if self.quantity.choices or not any(map(as_text, cells)):
            return unread
        try:
            text = "\n".join(cells)
        except TypeError:
            plain = (
                cells
                if set(map(type, cells)) <= {float, int}
                else [cell if type(cell) in (float, int) else math.nan for cell in cells]
            )
            return self._scale * np.array(plain, dtype=float)
        decimal, certain, _ = self._notation()
        if (
            "_" in text
            or OTHER_MARK[decimal] in text
            or not text.isascii()
            or (decimal in text and not certain)
        ):
            return unread
        if decimal == ",":
            cells = [cell.replace(",", ".") for cell in cells]
        if not all(cells):
            cells = [cell or "nan" for cell in cells]
        with suppress(ValueError):
            return self._scale * np.fromiter(map(float, cells), float, len(cells))
        return unread

    def _read_typed(self, cell: Cell) -> float | str:
        """A workbook's cell that is neither text nor a bare number."""
        if isinstance(cell, Unreadable):
            return f"{self.quantity.name} is {quoted(cell)}: {cell.reason}"
        if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
            return f"{self.quantity.name} is {quoted(cell)}: {_WAS_A_NUMBER}"
        try:
            if isinstance(cell, Percent) and not self.quantity.choices:
                return self.quantity.parse(f"{cell * 100:.15e}%")
            if isinstance(cell, Labelled) and not self.quantity.choices:
                # A custom table's columns have no unit to convert to.
                as_it_is = self.quantity.plausible[1] == LARGEST
                return float(cell) if as_it_is else cell * factor(cell.unit, self.quantity.unit)
            return self.quantity.parse(tidy(cell))
        except InputError as error:
            return str(error)

    def _value_or_reason(self, cell: str) -> float | str:
        text = _number_text(cell)
        if self.quantity.choices and (code := self.quantity.code(tidy(cell))) is not None:
            return code  # "none" may be a level
        if text.casefold() in ABSENT:
            if not self.quantity.required:
                return math.nan
            return f"{self.quantity.name} is {quoted(cell) if text else 'empty'}: give the {self.quantity.meaning}"
        try:
            if self.quantity.choices:
                return self.quantity.parse(text)
            return self._number(text)
        except InputError as error:
            return str(error) if self.quantity.choices else f"{self.quantity.name} is {quoted(cell)}: {error}"

    def _number(self, text: str) -> float:
        if text.startswith(("#", "Err:")) and not text[1:2].isdigit():  # "#4" is a bar
            raise InputError("it is a spreadsheet's error; mend the formula")
        if _DATE.fullmatch(text):
            raise InputError(_WAS_A_NUMBER)
        if digits := _DIGITS.match(text):
            text = self._settled(digits[0].replace("'", " ")) + text[digits.end() :]
        number, unit = split_number(text)
        return number * (factor(unit, self.quantity.unit) if unit else self._scale)

    def _settled(self, digits: str) -> str:
        """The digits in a form that reads one way."""
        decimal, certain, stated = self._notation()
        if two_ways := _TWO_WAYS.fullmatch(digits):
            mark = two_ways[1]
            if mark == decimal and certain:
                return digits.replace(",", ".")
            if stated:
                return digits.replace(mark, "")
            raise InputError(
                f"it reads two ways; give {flag('--decimal', OTHER_MARK[mark])} if it is {digits.replace(mark, '')}, "
                f"or {flag('--decimal', mark)} if it is {float(digits.replace(',', '.')):g}"
            )
        if stated and _shown_mark(digits) == OTHER_MARK[decimal]:
            raise InputError(f"its decimal mark is not that of {flag('--decimal', decimal)}")
        return digits


def _number_text(cell: Cell) -> str:
    """Without the apostrophe by which a spreadsheet keeps a cell as text."""
    return tidy(cell).removeprefix("'")


def _shown_mark(cell: Cell) -> str:
    """The mark that must be the decimal one in a text, or ""."""
    if not isinstance(cell, str) or cell.isdigit():
        return ""
    digits = _DIGITS.match(_number_text(cell))
    marks = re.findall("[.,]", digits[0]) if digits and not _TWO_WAYS.fullmatch(digits[0]) else []
    return marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
