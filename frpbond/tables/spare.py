"""A column that nothing reads, and the signs that it may be an input all the same."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property

import numpy as np

from frpbond.arrays import Array
from frpbond.problems.quantity import Quantity
from frpbond.problems.text import name_key
from frpbond.problems.units import factor
from frpbond.tables.cells import Cell, tidy
from frpbond.tables.columns import place, reference
from frpbond.tables.numbers import as_number
from frpbond.tables.titles import converts, phrases, split_title, vocabulary, words

MIN_SIMILARITY = 0.83  # one wrong letter in six
COMMON_WORDS = {"type", "method", "condition"}
MAX_CODE = 12  # larger whole numbers are neither counts of plies nor codes for choices


class Spare:
    """`cells` are the column's first values."""

    def __init__(self, position: int, titles: Sequence[str], cells: Sequence[Cell]) -> None:
        self.position, self.title, self.cells = position, titles[position], cells
        self.place = place(position, self.title)
        self.name, self.unit = split_title(self.title).name, split_title(self.title).unit
        self._titles = titles

    @cached_property
    def numbers(self) -> Array:
        return np.array([number for number in map(as_number, self.cells) if number == number])

    @property
    def numeric(self) -> bool:
        return 2 * len(self.numbers) >= len(self.cells)

    @property
    def reference(self) -> str:
        return reference(self.position, self._titles)

    def resembles(self, quantity: Quantity) -> bool:
        """A misspelt name; a name with more words, over numbers; or the input's choices in its cells."""
        own, names = _keys(self.name), [_keys(name) for name in (quantity.name, *quantity.aliases)]
        if any(_misspelt("".join(own), "".join(name)) for name in names):
            return True
        if quantity.choices:
            related = set(own) & {word for name in names for word in name} - COMMON_WORDS
            worded = [quantity.code(tidy(cell)) is not None for cell in self.cells]
            return any(worded) if related else all(worded) and not self.numeric and len(set(self.cells)) > 1
        extended = any(_extends(own, name) or [*own, "ratio"] == name for name in names)
        return extended and bool(self.numbers.size)

    def could_hold(self, quantity: Quantity) -> bool:
        """By its cells and its unit alone. A setting must also be plausible, and one with a default is no datum."""
        if quantity.choices:
            worded = all(quantity.code(tidy(cell)) is not None for cell in self.cells)
            return worded or (self._holds_codes and not quantity.setting)
        if not self.numeric or (self.unit and not converts(self.unit, quantity)):
            return False
        return not quantity.setting or (quantity.default is None and self.is_plausible(quantity))

    def is_plausible(self, quantity: Quantity) -> bool:
        if not self.numbers.size or (self.unit and not converts(self.unit, quantity)):
            return False
        return bool(
            quantity.accepts(factor(self.unit or quantity.unit, quantity.unit) * self.numbers).mean() > 0.5
        )

    def may_count(self, count: Quantity, by_numbers: bool) -> bool:
        """Whether it may be a count other than 1: by its title or, if `by_numbers`, as any small whole numbers."""
        own = words(self.name)
        if self.unit or all(as_number(cell) == 1 for cell in self.cells):
            return False
        if any(phrase == own for phrase in phrases(count)):
            return True
        hinted = bool(own) and (own <= vocabulary(count) or any(phrase <= own for phrase in phrases(count)))
        hinted |= any(words(tidy(cell)) & vocabulary(count) for cell in self.cells)
        if hinted and all(tidy(cell)[:1].isdecimal() for cell in self.cells):
            return True
        return by_numbers and self._holds_codes and bool(self.numbers.min() > 0)

    @property
    def holds_pairs(self) -> bool:
        """Whether most cells are two numbers with something between, as a bar at a spacing is. Names come first."""
        pairs = [len(re.findall(r"\d+(?:[.,]\d+)?", tidy(cell))) == 2 for cell in self.cells]
        return self.position > 1 and 2 * sum(pairs) > len(pairs)

    @property
    def _holds_codes(self) -> bool:
        whole = (self.numbers % 1 == 0) & (self.numbers >= 0) & (self.numbers <= MAX_CODE)
        return self.numeric and bool(whole.all()) and self.unit is None


def _keys(name: str) -> list[str]:
    return [key for word in re.findall(r"[^\W\d_]+|\d+", name) if (key := name_key(word))]


def _misspelt(key: str, name: str) -> bool:
    if len(name) < 4:
        return len(name) > 1 and key[:-1] == name
    swapped = sorted(key) == sorted(name) and sum(a != b for a, b in zip(key, name, strict=True)) == 2
    return swapped or SequenceMatcher(None, key, name).ratio() >= MIN_SIMILARITY


def _extends(own: list[str], name: list[str]) -> bool:
    """A short symbol counts only at the start of a title, since `ft` may end one as a unit."""
    key = "".join(name)
    starts = range(len(own)) if len(key) > 3 else range(len(key) > 1)
    return any("".join(own[start:stop]) == key for start in starts for stop in range(len(own) + 1))
