"""Notice a column that may be meant as an optional input, although its title is none of that input's names."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from frpbond.errors import InputError
from frpbond.problems.quantity import Quantity
from frpbond.problems.text import name_key
from frpbond.tables.cells import Cell, tidy
from frpbond.tables.titles import split_title

MIN_SIMILARITY = 0.83  # one wrong letter in six
COMMON_WORDS = {"type", "method", "condition"}


def near_miss(title: str, examples: Sequence[Cell], quantity: Quantity) -> bool:
    """A misspelt name; a name with more words, over numbers; or a related name over the input's choices."""
    words = _words(split_title(title).name)
    names = [_words(name) for name in (quantity.name, *quantity.aliases)]
    if not examples:
        return False
    if any(_misspelt("".join(words), "".join(name)) for name in names):
        return True
    if quantity.choices:
        related = set(words) & {word for name in names for word in name} - COMMON_WORDS
        return bool(related) and any(_is_choice(cell, quantity) for cell in examples)
    numeric = any(re.match(r"[+-]?[.,]?[0-9]", tidy(cell)) for cell in examples)
    return numeric and any(_extends(words, name) or [*words, "ratio"] == name for name in names)


def _words(name: str) -> list[str]:
    return [key for word in re.findall(r"[^\W\d_]+|\d+", name) if (key := name_key(word))]


def _misspelt(key: str, name: str) -> bool:
    if len(name) < 4:
        return key[:-1] == name
    swapped = sorted(key) == sorted(name) and sum(a != b for a, b in zip(key, name, strict=True)) == 2
    return swapped or SequenceMatcher(None, key, name).ratio() >= MIN_SIMILARITY


def _extends(words: list[str], name: list[str]) -> bool:
    """A short symbol counts only at the start of a title, since `ft` may end one as a unit."""
    key = "".join(name)
    starts = range(len(words)) if len(key) > 3 else range(1)
    return any("".join(words[start:stop]) == key for start in starts for stop in range(len(words) + 1))


def _is_choice(cell: Cell, quantity: Quantity) -> bool:
    try:
        quantity.parse(tidy(cell))
    except InputError:
        return False
    return True
