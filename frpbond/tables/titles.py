"""Take a column's title apart: the quantity that it names, and the unit that it states."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from frpbond.errors import InputError
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.text import name_key
from frpbond.problems.units import factor, find_unit, same_kind
from frpbond.tables.cells import Cell, tidy

# Words that change the meaning of no title, and those that change no target's.
PLAIN_WORDS = frozenset(("mean", "average", "avg", "measured"))
WHOLE_WORDS = frozenset(("total", "all"))  # these tell an input from its part, such as one ply
TEST_WORDS = frozenset(("exp", "experimental", "test"))
# What else may stand in brackets, beside a unit.
REMARKS = (
    PLAIN_WORDS
    | WHOLE_WORDS
    | TEST_WORDS
    | {"cyl", "optional", "ratio", "dimensionless", "unitless", "none", "na"}
)

# The words for each part of a specimen, and for the properties that any of them may have.
PARTS = (
    frozenset(("adhesive", "epoxy", "resin", "glue", "primer", "mortar")),
    frozenset(("concrete", "masonry", "brick", "block", "prism", "substrate")),
    frozenset(("frp", "cfrp", "gfrp", "bfrp", "afrp", "sheet", "plate", "strip", "laminate", "bar")),
    frozenset(("steel",)),
    frozenset(("stirrup",)),
)
PROPERTY_WORDS = PLAIN_WORDS.union(
    (
        "e",
        "l",
        "thickness",
        "length",
        "diameter",
        "modulus",
        "elastic",
        "elasticity",
        "compressive",
        "strength",
    )
)

MAX_TITLE = 200  # characters; anything longer is a sentence
_BRACKETS = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]|([%‰\"])$")


class Title(NamedTuple):
    name: str
    brackets: tuple[str, ...]  # what stood in brackets, split at commas

    @property
    def wording(self) -> str:
        """The name, and whatever in its brackets is no unit."""
        return " ".join((self.name, *(part for part in self.brackets if find_unit(part) is None)))

    @property
    def unit(self) -> str | None:
        return next(filter(None, (find_unit(part.removeprefix("in ")) for part in self.brackets)), None)


def split_title(cell: Cell) -> Title:
    """
    >>> split_title("Bond length (Lf, mm)")
    Title(name='Bond length', brackets=('Lf', 'mm'))
    """
    text = re.sub(r"\\(?:mathrm|text|rm|prime)", "", tidy(cell)[:MAX_TITLE])
    inside = [part.strip() for match in _BRACKETS.findall(text) for part in re.split("[,;]", "".join(match))]
    return Title(" ".join(_BRACKETS.sub(" ", text).split()), tuple(filter(None, inside)))


def bare_unit(cell: Cell) -> str | None:
    """The unit that is all of a cell, in brackets or not."""
    return find_unit(tidy(cell).strip("()[]"))


def words(name: str) -> frozenset[str]:
    """The words of a name in the singular, without their order, except that a divisor's start with a slash.

    >>> sorted(words("Widths of the FRP")), sorted(words("span-to-depth ratio"))
    (['frp', 'width'], ['/depth', 'ratio', 'span'])
    """
    found, slash = set(), ""
    for token in re.findall(r"[^\W_]+(?:[_'][^\W_]*)*|[/*×+^]", name.replace("'s ", " ")):
        # An underscore joins words, but in a symbol it starts the subscript.
        for part in token.split("_") if min(map(len, token.split("_"))) > 2 else [token]:
            word = re.sub(r"(?<=...)(?<![su])s$", "", re.sub("ies$", "y", name_key(part))) or part
            if word in ("/", "to", "over"):
                slash = "/"
            elif word not in ("of", "the", "per"):
                found.add(word if word == "ratio" else slash + word)
    return frozenset(found)


def phrases(quantity: Quantity) -> list[frozenset[str]]:
    """The words of each way to name a quantity: its symbol, its aliases and its meaning."""
    meaning = [] if quantity.extra else [quantity.meaning.partition(",")[0]]
    return [phrase for name in (quantity.name, *quantity.aliases, *meaning) if (phrase := words(name))]


def vocabulary(quantity: Quantity) -> frozenset[str]:
    return PLAIN_WORDS.union(*phrases(quantity))


def of_another_part(title: str, group: str, quantity: Quantity) -> bool:
    """Whether a title that names no part, such as `Thickness`, stands under one such as `Adhesive`."""
    above = words(split_title(group).name)
    named, own = ({part for part in PARTS if part & said} for said in (above, vocabulary(quantity)))
    return bool(named and own and not named & own) and words(split_title(title).wording) <= PROPERTY_WORDS


def converts(unit: str, quantity: Quantity) -> bool:
    return find_unit(unit) in same_kind(quantity.unit)


class Naming(NamedTuple):
    quantity: Quantity
    rank: int  # 0 by a name, 1 by its words, 2 by its symbol in brackets after any words


class Names:
    """Tells which of a problem's quantities a title stands for."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        more = dict.fromkeys(problem.inputs, WHOLE_WORDS) | {problem.target: WHOLE_WORDS | TEST_WORDS}
        self._known = [
            (q, phrases(q), vocabulary(q) | more.get(q, set()))
            for q in (*problem.inputs, *problem.recorded, problem.target)
        ]

    def naming(self, title: str) -> Naming | None:
        """For titles such as `f'c`, `fc_MPa`, `Length of the bond (mm)` or `Width of the prism (bc, mm)`."""
        name, brackets = parts = split_title(title)
        found = [Naming(q, 0) for q in _matches(name, self._problem.match)]
        found += [Naming(q, 1) for text in (name, parts.wording) for q in _matches(text, self.by_words)]
        if found:  # the unit tells `ld (mm)` from `l/d`
            return next((n for n in found if parts.unit and converts(parts.unit, n.quantity)), found[0])
        symbols = {name_key(part) for part in brackets if find_unit(part) is None and part not in REMARKS}
        named = [q for q, _, _ in self._known if name_key(q.name) in symbols and len(q.name) > 1]
        return Naming(named[0], 2) if named and len(name) > 5 else None  # but not `ln (fc)`

    def by_words(self, name: str) -> Quantity | None:
        """The one quantity of which a name has all the words of a phrase, and no foreign word.

        Of several, it is the one whose phrase is the whole name.
        """
        own = words(name)
        found = [
            (q, named) for q, named, known in self._known if own <= known and any(p <= own for p in named)
        ]
        found = found if len(found) == 1 else [(q, named) for q, named in found if own - PLAIN_WORDS in named]
        return found[0][0] if len(found) == 1 else None

    def stated_unit(self, title: str, quantity: Quantity) -> str | None:
        """The unit in a title, or None. Anything in brackets that is not understood is refused."""
        name, brackets = split_title(title)
        if quantity.choices:
            return None
        stated = [part.removeprefix("in ") for part in brackets if not self._is_remark(part, quantity)]
        if not (self._problem.match(name) or self.by_words(name)):
            # The ends of `cover_min` and `f_c` are no units, unless they are of the right kind.
            ends = [unit for _, unit in _unit_suffixes(name)]
            stated += [u for u in ends if converts(u, quantity) or (len(u) > 1 and u.casefold() != "min")][:1]
        # A dash means no unit, which is a fraction only for a ratio.
        stated = [unit for unit in stated if find_unit(unit) != "" or converts(unit, quantity)]
        if len({factor(unit, quantity.unit) for unit in stated}) > 1:
            raise InputError(f"it states both {' and '.join(stated)}")
        return find_unit(stated[0]) if stated else None

    def _is_remark(self, part: str, quantity: Quantity) -> bool:
        if converts(part, quantity):
            return False
        gives = [self._problem.quantity(d.gives) for d in self._problem.derivations if quantity in d.recorded]
        return (
            name_key(part) in REMARKS
            or self._problem.match(part) in (quantity, *gives)
            or (find_unit(part) is None and frozenset() < words(part) <= vocabulary(quantity))
        )


def _matches(name: str, match: Callable[[str], Quantity | None]) -> Iterator[Quantity]:
    """What a name stands for, whole or before a unit."""
    if quantity := match(name):
        yield quantity
    for start, unit in _unit_suffixes(name):
        if (quantity := match(start)) and converts(unit, quantity):
            yield quantity


def _unit_suffixes(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read a name's end as a unit, the longest unit first."""
    for gap in re.finditer(r",? in |[ ,_/:]+", name):
        if gap.start() and find_unit(unit := name[gap.end() :]):
            yield name[: gap.start()], unit
