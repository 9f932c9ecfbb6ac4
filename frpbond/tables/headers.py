"""Decide which column holds which quantity, in what unit, and refuse a header that leaves doubt."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from shlex import quote
from typing import NamedTuple

from frpbond.errors import InputError
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.text import name_key
from frpbond.problems.units import find_unit
from frpbond.tables.cells import column_letter, quoted, tidy
from frpbond.tables.layout import Layout
from frpbond.tables.near_miss import near_miss
from frpbond.tables.numbers import is_number
from frpbond.tables.titles import converts, described_quantity, named_quantity, split_title, stated_unit

SERIES = "series"
NO_COLUMN = "none"  # as in --column ft=none
SERIES_TITLE = re.compile(r"(test)?(series?|study|program(me)?)(id|no|name|number|label)?")


class Column(NamedTuple):
    position: int
    title: str
    quantity: Quantity
    unit: str | None  # as stated


def place(index: int, title: str) -> str:
    return f"column {column_letter(index)} {quoted(title)}"


def find_title(wanted: str, titles: Sequence[str]) -> list[int]:
    """The columns that a name from the user points at: as typed, else in any case, else without brackets."""
    key = tidy(wanted).casefold()
    return (
        [index for index, title in enumerate(titles) if tidy(title) == tidy(wanted)]
        or [index for index, title in enumerate(titles) if tidy(title).casefold() == key]
        or [index for index, title in enumerate(titles) if split_title(title).name.casefold() == key]
    )


def find_series(layout: Layout, chosen: Mapping[str, str], taken: Collection[int]) -> int | None:
    """The column that names each row's test programme."""
    if SERIES in chosen:
        return chosen_column(layout, SERIES, chosen[SERIES])
    keys = {i: name_key(split_title(title).name) for i, title in enumerate(layout.titles) if i not in taken}
    found = [index for index, key in keys.items() if key == SERIES]
    return only_one(
        layout, SERIES, found or [index for index, key in keys.items() if SERIES_TITLE.fullmatch(key)]
    )


def chosen_column(layout: Layout, ours: str, theirs: str) -> int | None:
    """The column of `--column ours=theirs`, or None if the user says that there is none."""
    if found := find_title(theirs, layout.titles):
        return only_one(layout, ours, found)
    if theirs.casefold() in (NO_COLUMN, ""):
        return None
    raise InputError(f"--column {ours}={theirs}: {layout.sheet.name} has no such column. {describe(layout)}")


def only_one(layout: Layout, name: str, found: Sequence[int]) -> int | None:
    if len(found) > 1:
        places = " and ".join(place(index, layout.titles[index]) for index in found[:5])
        distinct = len({tidy(layout.titles[index]) for index in found}) > 1
        remedy = f"choose with --column {name}=TITLE" if distinct else "rename or delete all but one"
        raise InputError(f"{layout.sheet.name}, row {layout.row}: {name} is repeated, in {places}: {remedy}")
    return found[0] if found else None


def describe(layout: Layout) -> str:
    """What was taken for the header, for a message about a column that is not in it."""
    titles = [title for title in layout.titles if tidy(title)]
    text = f"Row {layout.row}, taken as the header, has {', '.join(map(quoted, titles[:30]))}"
    if layout.sheet.dialect and len(titles) == 1:
        return f"{text}. Cells must be separated by commas, semicolons or tabs"
    return text + " and more" * (len(titles) > 30)


class Matcher:
    """Matches titles to the quantities wanted. `chosen` is --column; `given` are those that have a value."""

    def __init__(
        self, problem: Problem, with_target: bool, chosen: Mapping[str, str], given: Collection[str]
    ) -> None:
        self.problem = problem
        self.chosen = {self._our_name(ours): theirs for ours, theirs in chosen.items()}
        self.wanted = [*problem.inputs, *[problem.target] * with_target]
        self.required = {q.name for q in self.wanted if q.required and q.name not in given}
        self._given = given
        # A custom problem's names are whole titles, units and all, so nothing there is converted.
        self._literal = problem.from_table
        self._by_title = {tidy(q.name).casefold(): q for q in self.wanted} | {q.name: q for q in self.wanted}
        self._named = cache(self._quantity_of)

    def recognise(self, titles: Sequence[str]) -> set[str]:
        found = {quantity.name for title in titles for quantity in self._named(title) if quantity}
        found |= {
            ours for ours, theirs in self.chosen.items() if find_title(self._split(theirs, titles)[0], titles)
        }
        return found & {quantity.name for quantity in self.wanted}

    def match(self, layout: Layout) -> list[Column]:
        indices = self._indices(layout)
        free = {
            i: title for i, title in enumerate(layout.titles) if i not in indices.values() and tidy(title)
        }
        if missing := [q for q in self.wanted if q.name in self.required and q.name not in indices]:
            raise InputError(self._missing(layout, missing, free))
        for quantity in self.wanted:
            if quantity.name in indices and quantity.name in self._given:
                index = indices[quantity.name]
                raise InputError(
                    f"{quantity.name} is given both as a value and by {place(index, layout.titles[index])} of "
                    f"{layout.sheet.name}: leave the value out, or add --column {quantity.name}={NO_COLUMN}"
                )
        absent = [q for q in self.wanted if q.name not in (*indices, *self._given, *self.chosen)]
        if doubts := [doubt for q in absent for doubt in self._doubts(layout, q, free, indices)]:
            raise InputError("\n  ".join([f"{layout.sheet.name}, row {layout.row}:", *doubts]))
        return [self._column(layout, indices[q.name], q) for q in self.wanted if q.name in indices]

    def _our_name(self, ours: str) -> str:
        if quantity := self.problem.match(ours):
            return quantity.name
        return SERIES if ours.casefold() == SERIES else self.problem.quantity(ours).name

    def _quantity_of(self, title: str) -> tuple[Quantity | None, Quantity | None]:
        """The quantity that a title names, and the one that it only describes."""
        if self._literal:
            return self._by_title.get(tidy(title)) or self._by_title.get(tidy(title).casefold()), None
        if is_number(title):
            return None, None
        named = named_quantity(title, self.problem)
        return named, None if named else described_quantity(title, self.problem)

    def _split(self, theirs: str, titles: Sequence[str]) -> tuple[str, str]:
        """`--column 'Ef=E (MPa)'` may add a unit that the title lacks."""
        name, brackets = split_title(theirs)
        if len(brackets) == 1 and not self._literal and not find_title(theirs, titles):
            return name, f" ({brackets[0]})"
        return theirs, ""

    def _indices(self, layout: Layout) -> dict[str, int]:
        indices: dict[str, int] = {}
        for ours, theirs in self.chosen.items():
            index = chosen_column(layout, ours, self._split(theirs, layout.titles)[0])
            if index in indices.values():
                raise InputError(f"--column names {quoted(theirs)} twice: a column holds one quantity")
            if index is not None:
                indices[ours] = index
        taken = set(indices.values())
        found = {i: self._named(title) for i, title in enumerate(layout.titles) if i not in taken}
        for quantity in (q for q in self.wanted if q.name not in self.chosen):
            named, described = ([i for i, pair in found.items() if pair[kind] is quantity] for kind in (0, 1))
            candidates = [i for i in named or described if not _numbers_the_tests(layout, i, quantity)]
            if (index := only_one(layout, quantity.name, candidates)) is not None:
                indices[quantity.name] = index
        return indices

    def _column(self, layout: Layout, index: int, quantity: Quantity) -> Column:
        title = layout.titles[index]
        if self._literal:  # "12%" under "w (%)" is 12
            percent = "%" in split_title(title).brackets
            return Column(index, title, replace(quantity, unit="%") if percent else quantity, None)
        title += self._split(self.chosen.get(quantity.name, ""), layout.titles)[1]
        try:
            unit = stated_unit(title, quantity, self.problem)
        except InputError as error:
            escape = "" if quantity.required else f", or ignore it with --column {quantity.name}={NO_COLUMN}"
            where = f"{layout.sheet.name}, row {layout.row}, {place(index, title)}"
            raise InputError(f"{where}: {error}. Correct the header{escape}") from None
        group = split_title(layout.groups[index])
        above = [
            part for part in (group.name, *group.brackets) if find_unit(part) and converts(part, quantity)
        ]
        if unit is None and len(above) == 1 and not quantity.choices:
            return Column(index, f"{title.rstrip()} ({above[0]})", quantity, find_unit(above[0]))
        return Column(index, title, quantity, unit)

    def _missing(self, layout: Layout, missing: list[Quantity], free: Mapping[int, str]) -> str:
        names = "; ".join(f"{q.name} ({', '.join(filter(None, (q.meaning, q.unit)))})" for q in missing[:10])
        first = missing[0]
        titles = {name_key(split_title(title).name): tidy(title) for title in free.values()}
        near = [
            key
            for a in (first.name, *first.aliases)
            for key in get_close_matches(name_key(a), titles, 1, 0.75)
        ]
        example = quote(f"{first.name}={titles[near[0]]}") if near else f"{first.name}=TITLE"
        return (
            f"{layout.sheet.name} has no column for {names}. {describe(layout)}. "
            f"If a column has another name, say so, as in --column {example}"
        )

    def _doubts(
        self, layout: Layout, quantity: Quantity, free: Mapping[int, str], indices: Mapping[str, int]
    ) -> Iterator[str]:
        """Signs that an optional input, which would silently take its default, is there under another name."""
        name, remedy = quantity.name, f"--column {quantity.name}={NO_COLUMN}"
        for first, *others in (rule.names for rule in self.problem.rules):
            if name in others:
                return  # the rule asks for it wherever it matters
            if name == first and (present := [other for other in others if other in indices]):
                yield (
                    f"there is a column for {present[0]} but none for {name}, the {quantity.meaning}: "
                    f"name it with --column {name}=TITLE, or go without by {remedy}"
                )
                return
        for index, title in free.items():
            if not self._named(title)[0] and near_miss(title, layout.examples(index), quantity):
                yield (
                    f"{place(index, title)}: is this {name}, the {quantity.meaning}? "
                    f"If so, add --column {quote(f'{name}={tidy(title)}')}; if not, add {remedy}"
                )


def _numbers_the_tests(layout: Layout, index: int, quantity: Quantity) -> bool:
    """A column `Test` of T1, T2, ... does not tell the kind of test."""
    if quantity.name != "test" or not quantity.choices or name_key(layout.titles[index]) != "test":
        return False
    return all(re.search("[0-9]", tidy(cell)) for cell in layout.examples(index))
