"""Say why each column is not used, and ask about those that could change the result."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array
from frpbond.problems.quantity import Quantity
from frpbond.problems.recorded import Derivation
from frpbond.problems.text import name_key
from frpbond.problems.units import factor
from frpbond.tables.cells import Block, Cell, tidy
from frpbond.tables.columns import place, reference
from frpbond.tables.headers import Matcher
from frpbond.tables.inputs import Inputs
from frpbond.tables.kinds import counts_rows, purpose
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import as_number, is_absent
from frpbond.tables.options import column_flag
from frpbond.tables.relations import is_calculated
from frpbond.tables.titles import converts, phrases, split_title, vocabulary, words

SAMPLE_CELLS = 200
MIN_SIMILARITY = 0.83  # one wrong letter in six
COMMON_WORDS = {"type", "method", "condition"}
MAX_CODE = 12  # larger whole numbers are neither counts of plies nor codes for choices


class Spare(NamedTuple):
    """A column that nothing reads."""

    position: int
    title: str
    cells: Sequence[Cell]  # its first values
    numbers: Array  # those of them that are numbers

    @property
    def place(self) -> str:
        return place(self.position, self.title)

    @property
    def holds_codes(self) -> bool:
        whole = (self.numbers % 1 == 0) & (self.numbers >= 0) & (self.numbers <= MAX_CODE)
        return bool(self.numbers.size and whole.all()) and split_title(self.title).unit is None


class UnusedColumns:
    """It looks at each column's first values, however far down they start."""

    def __init__(self, layout: Layout, matcher: Matcher, inputs: Inputs, used: Collection[int]) -> None:
        self._layout = layout
        self._matcher = matcher
        self._inputs = inputs
        self._problem = inputs.problem
        self._cells: dict[int, list[Cell]] = {i: [] for i in range(len(layout.titles)) if i not in used}
        self._first: tuple[Block, Mapping[str, Array]] | None = None
        self.filled: set[int] = set()  # those that hold anything, if only a dash

    def add(self, block: Block, values: Mapping[str, Array]) -> None:
        self._first = self._first or (block, values)
        for index, seen in self._cells.items():
            if len(seen) < SAMPLE_CELLS and (distinct := set(cells := block.column(index)) - {""}):
                self.filled |= {index} if any(map(tidy, distinct)) else set()
                absent = {""} | set(filter(is_absent, distinct))
                seen += [cell for cell in cells if cell not in absent][:SAMPLE_CELLS]

    def judge(self, settled: Mapping[int, str]) -> tuple[dict[int, str], list[str]]:
        """Why each is not used, and the questions. `settled` has the reasons that are known already."""
        reasons, doubtful = {}, []
        for index, cells in self._cells.items():
            title = self._layout.titles[index]
            if cells or tidy(title):
                numbers = np.array([x for x in map(as_number, cells) if x == x])
                spare = Spare(index, title, cells, numbers)
                if not (reason := settled.get(index) or self._harmless(spare)):
                    doubtful.append(spare)
                reasons[index] = reason or ("numbers" if 2 * len(numbers) >= len(cells) else "text")
        return reasons, [] if self._problem.from_table else list(self._questions(doubtful))

    def _harmless(self, spare: Spare) -> str:
        """Why a column cannot change the result, or ""."""
        matcher, problem = self._matcher, self._problem
        if spare.position in self._layout.beside:
            return "another table"
        if not spare.cells:
            return "empty"
        naming = matcher.naming(spare.title)
        if naming and naming.quantity is problem.target:
            return (
                "the measured result"
                if not matcher.with_target
                else f"{problem.target.name} has another column"
            )
        if naming and naming.quantity.name in matcher.chosen:
            return "as asked"
        if naming and (gives := self._supplied_otherwise(naming.quantity)):
            return f"{gives} is taken from elsewhere"
        if reason := purpose(spare.title, spare.cells, self._layout.titles, problem):
            return reason
        declined = (problem.quantity(name) for name in self._inputs.absent if name in matcher.chosen)
        if any(self._resembles(spare, quantity) for quantity in declined):
            return "as asked"
        if len(spare.numbers) == len(spare.cells) and counts_rows(spare.numbers):
            return "labels the rows"
        return "calculated from other columns" if self._is_calculated(spare) else ""

    def _supplied_otherwise(self, quantity: Quantity) -> str:
        """The input that a recognised column would have supplied, if that has another source."""
        derivation = next((d for d in self._problem.derivations if quantity in d.recorded), None)
        if derivation is None:
            return "" if quantity.name in self._inputs.absent else quantity.name
        doubted = derivation in self._doubted() and quantity.name != derivation.mistaken_for
        return "" if derivation.gives in self._inputs.absent or doubted else derivation.gives

    def _is_calculated(self, spare: Spare) -> bool:
        if not (self._first and self._matcher.with_target and spare.numbers.size):
            return False
        block, values = self._first
        numbers = np.array(list(map(as_number, block.column(spare.position)[:SAMPLE_CELLS])))
        return is_calculated(numbers, {name: column[:SAMPLE_CELLS] for name, column in values.items()})

    def _questions(self, doubtful: list[Spare]) -> Iterator[str]:
        problem, chosen = self._problem, self._matcher.chosen
        absent = [problem.quantity(name) for name in self._inputs.absent if name not in chosen]
        present = {column.quantity.name for column in self._inputs.columns}
        for quantity in absent:
            if parts := [
                part for part, owner in problem.part_of.items() if owner == quantity.name and part in present
            ]:
                yield (
                    f"there is a column for {parts[0]} but none for {quantity.name}, the {quantity.meaning}: name it "
                    f"with {column_flag(quantity.name, 'COLUMN')}, or go without by {column_flag(quantity.name)}"
                )
        others = []
        for spare in doubtful:
            if question := self._counts_plies(spare) or self._is_it(spare, absent):
                yield question
            elif self._matcher.with_target and (fits := [q for q in absent if self._could_be(spare, q)]):
                others.append((spare, fits))
        if others:
            names = list(dict.fromkeys(quantity.name for _, fits in others for quantity in fits))
            example = column_flag(others[0][1][0].name, reference(others[0][0].position, self._layout.titles))
            yield (
                f"nothing reads {', '.join(spare.place for spare, _ in others[:12])}{' and more' * (len(others) > 12)}"
                f", and there is no column for {', '.join(names)}. If one is such an input, name it as in {example}"
            )

    def _doubted(self) -> list[Derivation]:
        """The derivations whose input was taken as it stands, though it may be one ply's."""
        taken = [d for d in self._problem.derivations if d.mistaken_for and d not in self._inputs.derivations]
        named = {
            naming.quantity.name for title in self._layout.titles if (naming := self._matcher.naming(title))
        }
        return [
            d
            for d in taken
            if d.gives not in self._inputs.absent
            and not set(d.names) & set(self._matcher.chosen)
            and not named.issuperset(d.names)
        ]

    def _counts_plies(self, spare: Spare) -> str:
        """Among tests any small whole numbers may be a count. Otherwise the title must hint at it."""
        for derivation in self._doubted():
            count = next(q for q in derivation.recorded if q.name != derivation.mistaken_for)
            own = words(split_title(spare.title).name)
            hinted = own and (own <= vocabulary(count) or any(phrase <= own for phrase in phrases(count)))
            by_numbers = self._matcher.with_target and spare.holds_codes and spare.numbers.min() > 0
            if (by_numbers or (hinted and split_title(spare.title).unit is None)) and (
                spare.numbers != 1
            ).any():
                titles, gives = self._layout.titles, derivation.gives
                index = next((c.position for c in self._inputs.columns if c.quantity.name == gives), None)
                flags = (
                    []
                    if self._matcher.naming(spare.title)
                    else [column_flag(count.name, reference(spare.position, titles))]
                )
                flags += [
                    f"{derivation.mistaken_for} in its place"
                    if index is None
                    else column_flag(derivation.mistaken_for, reference(index, titles))
                ]
                return (
                    f"{spare.place} may be the {count.meaning}. If {gives} is that of one ply, give "
                    f"{' '.join(flags)}; if it is that of all, add {column_flag(count.name)}"
                )
        return ""

    def _is_it(self, spare: Spare, absent: Sequence[Quantity]) -> str:
        """A question about a column that looks like an absent input, which would silently take its default."""
        naming = self._matcher.naming(spare.title)
        for quantity in absent:
            name, remedy = quantity.name, column_flag(quantity.name)
            for derivation in self._derivations_of(quantity):
                if naming and naming.quantity in derivation.recorded:
                    return f"{spare.place} is {naming.quantity.name}, and {derivation.need}; or go without by {remedy}"
            # A rule asks for what describes a part, wherever that matters.
            if not naming and name not in self._problem.part_of and self._resembles(spare, quantity):
                flags = [
                    f"{column_flag(q.name, reference(spare.position, self._layout.titles))}"
                    for q in (quantity, *(q for d in self._derivations_of(quantity) for q in d.recorded))
                ]
                others = f" (or, as the case may be, {' or '.join(flags[1:])})" * (len(flags) > 1)
                return (
                    f"{spare.place}: is this {name}, the {quantity.meaning}? "
                    f"If so, add {flags[0]}{others}; if not, add {remedy}"
                )
        return ""

    def _derivations_of(self, quantity: Quantity) -> list[Derivation]:
        return [d for d in self._problem.derivations if d.gives == quantity.name]

    def _resembles(self, spare: Spare, quantity: Quantity) -> bool:
        return any(_near_miss(spare, q) for q in self._ways_to(quantity))

    def _ways_to(self, quantity: Quantity) -> list[Quantity]:
        return [quantity, *(q for derivation in self._derivations_of(quantity) for q in derivation.recorded)]

    def _could_be(self, spare: Spare, quantity: Quantity) -> bool:
        """By its cells and its unit alone. A setting must also be plausible, and one with a default is no datum."""
        if quantity.choices:
            worded = all(quantity.code(tidy(cell)) is not None for cell in spare.cells)
            return worded or (spare.holds_codes and not quantity.setting)
        unit = split_title(spare.title).unit
        if 2 * len(spare.numbers) < len(spare.cells) or (quantity.setting and quantity.default is not None):
            return False
        if unit and not any(converts(unit, way) for way in self._ways_to(quantity)):
            return False
        scale = factor(unit, quantity.unit) if unit and converts(unit, quantity) else 1
        return not quantity.setting or bool(quantity.accepts(scale * spare.numbers).mean() > 0.5)


def _near_miss(spare: Spare, quantity: Quantity) -> bool:
    """A misspelt name; a name with more words, over numbers; or a related name over the input's choices."""
    own = _keys(split_title(spare.title).name)
    names = [_keys(name) for name in (quantity.name, *quantity.aliases)]
    if any(_misspelt("".join(own), "".join(name)) for name in names):
        return True
    if quantity.choices:
        related = set(own) & {word for name in names for word in name} - COMMON_WORDS
        return bool(related) and any(quantity.code(tidy(cell)) is not None for cell in spare.cells)
    return bool(spare.numbers.size) and any(_extends(own, name) or [*own, "ratio"] == name for name in names)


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
