"""Take a column's title apart: the quantity that it names, and the unit that it states."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from frpbond.errors import InputError
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.text import name_key
from frpbond.problems.units import factor, find_unit, same_kind
from frpbond.tables.cells import Cell, tidy

# What may stand in brackets, beside a unit, without changing the meaning of a column.
REMARKS = frozenset(
    (
        *("mean", "average", "avg", "measured", "exp", "experimental", "test", "total", "cyl", "cylinder"),
        *("optional", "ratio", "dimensionless", "unitless", "none", "na"),
    )
)

_BRACKETS = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]|([%‰\"])$")
_MAX_TITLE = 200  # characters; anything longer is a sentence


class Title(NamedTuple):
    name: str
    brackets: tuple[str, ...]  # what stood in brackets, split at commas


def split_title(cell: Cell) -> Title:
    """
    >>> split_title("Bond length (Lf, mm)")
    Title(name='Bond length', brackets=('Lf', 'mm'))
    """
    text = re.sub(r"\\(?:mathrm|text|rm|prime)", "", tidy(cell)[:_MAX_TITLE])
    inside = [part.strip() for match in _BRACKETS.findall(text) for part in re.split("[,;]", "".join(match))]
    return Title(" ".join(_BRACKETS.sub(" ", text).split()), tuple(filter(None, inside)))


def named_quantity(cell: Cell, problem: Problem) -> Quantity | None:
    """For titles such as `f'c`, `E_f [GPa]`, `fc_MPa` or `Bond length Lf (mm)`."""
    name = split_title(cell).name
    if quantity := _match(name, problem):
        return quantity
    for start, unit in _unit_suffixes(name):
        if (quantity := _match(start, problem)) and converts(unit, quantity):
            return quantity
    return None


def described_quantity(cell: Cell, problem: Problem) -> Quantity | None:
    """For free words with our symbol in brackets, such as `Width of the prism (bc, mm)`, but not `ln (fc)`."""
    name, brackets = split_title(cell)
    symbols = {name_key(part) for part in brackets if find_unit(part) is None and part not in REMARKS}
    named = [q for q in (*problem.inputs, problem.target) if name_key(q.name) in symbols and len(q.name) > 1]
    return named[0] if named and len(name) > 5 else None


def stated_unit(cell: Cell, quantity: Quantity, problem: Problem) -> str | None:
    """The unit in a title, or None. Anything in brackets that is not understood is refused."""
    name, brackets = split_title(cell)
    if quantity.choices:
        return None
    stated = [
        part.removeprefix("in ")
        for part in brackets
        if name_key(part) not in REMARKS and (converts(part, quantity) or problem.match(part) is not quantity)
    ]
    if not _match(name, problem):
        # The ends of `cover_min` and `f_c` are no units, unless they are of the right kind.
        ends = [unit for _, unit in _unit_suffixes(name)]
        stated += [u for u in ends if converts(u, quantity) or (len(u) > 1 and u.casefold() != "min")][:1]
    # A dash means no unit, which is a fraction only for a ratio.
    stated = [unit for unit in stated if find_unit(unit) != "" or converts(unit, quantity)]
    if len({factor(unit, quantity.unit) for unit in stated}) > 1:
        raise InputError(f"it states both {' and '.join(stated)}: keep the right one")
    return find_unit(stated[0]) if stated else None


def converts(unit: str, quantity: Quantity) -> bool:
    return find_unit(unit) in same_kind(quantity.unit)


def _match(name: str, problem: Problem) -> Quantity | None:
    """A name alone, or words and a symbol that agree."""
    if quantity := problem.match(name):
        return quantity
    for first, second in (name.rpartition(" ")[::2], name.partition(" ")[::2]):
        if (quantity := problem.match(first)) and problem.match(second) is quantity:
            return quantity
    return None


def _unit_suffixes(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read a name's end as a unit, the longest unit first."""
    for gap in re.finditer(r",? in |[ ,_/:]+", name):
        if gap.start() and find_unit(unit := name[gap.end() :]):
            yield name[: gap.start()], unit
