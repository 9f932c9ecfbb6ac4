"""Decide which column holds which quantity, and in what unit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial
from typing import NamedTuple

from frpbond.errors import InputError, option
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.recorded import Derivation, started
from frpbond.problems.text import name_key
from frpbond.problems.units import factor, find_unit
from frpbond.tables.cells import quoted, tidy
from frpbond.tables.columns import (
    SERIES,
    describe,
    find_letter,
    find_title,
    locate,
    means_none,
    only_one,
    place,
    reference,
)
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import is_number
from frpbond.tables.options import column_flag
from frpbond.tables.titles import (
    PLAIN_WORDS,
    WHOLE_WORDS,
    Names,
    Naming,
    converts,
    of_another_part,
    split_title,
    vocabulary,
    words,
)


class Column(NamedTuple):
    position: int
    title: str  # with a unit that was stated elsewhere
    quantity: Quantity
    unit: str | None  # as stated

    @property
    def place(self) -> str:
        return place(self.position, self.title)

    @property
    def unit_read(self) -> str:
        return self.quantity.unit if self.unit is None else self.unit


class Matcher:
    """Matches titles to the quantities wanted. `chosen` is --column; `given` are those that have a value."""

    def __init__(
        self, problem: Problem, with_target: bool, chosen: Mapping[str, str], given: Collection[str]
    ) -> None:
        self.problem = problem
        self.with_target = with_target
        self.chosen = {self._our_name(ours): theirs for ours, theirs in chosen.items()}
        self.given = given
        self.wanted = [*problem.inputs, *problem.recorded, *[problem.target] * with_target]
        supplied = {*given, *(derivation.gives for derivation in started(problem, given))}
        self.required = {q.name for q in self.wanted if q.required and q not in problem.recorded} - supplied
        self.naming = cache(self._naming)
        self._names = Names(problem)
        # A custom problem's names are whole titles, units and all, so nothing there is converted.
        own = [q for q in self.wanted if problem.from_table or q.extra]
        self._by_title = {tidy(q.name).casefold(): q for q in own} | {q.name: q for q in own}

    def recognise(self, titles: Sequence[str]) -> set[str]:
        """The names, of those wanted, for which a row of titles has a column."""
        found = {naming.quantity.name for title in titles if (naming := self.naming(title))}
        for ours, theirs in self.chosen.items():
            wanted = self._split(theirs, titles)[0]
            letter = find_letter(wanted, titles)
            if find_title(wanted, titles) or (letter is not None and not is_number(titles[letter])):
                found.add(ours)
        found |= {derivation.gives for derivation in started(self.problem, found)}
        return found & {quantity.name for quantity in self.wanted}

    def positions(self, layout: Layout) -> dict[str, int]:
        """Each quantity's column: the one that the user chose, or else the one whose title names it best."""
        positions = self._chosen_positions(layout)
        passed_over = {*positions.values(), *layout.beside, *self._of_other_parts(layout)}
        namings = {
            index: naming
            for index, title in enumerate(layout.titles)
            if index not in passed_over
            and (naming := self.naming(title))
            and not _numbers_the_tests(layout, index, naming.quantity)
        }
        for quantity in (q for q in self.wanted if q.name not in self.chosen):
            ranks = {index: naming.rank for index, naming in namings.items() if naming.quantity is quantity}
            best = [index for index, rank in ranks.items() if rank == min(ranks.values())]
            # A recorded value that is not needed may well have two columns.
            needless = any(d.gives in positions for d in started(self.problem, [quantity.name]))
            if (found := only_one(layout, quantity.name, best[:1] if needless else best)) is not None:
                positions[quantity.name] = found
        for name in positions.keys() & set(self.given):
            where = place(positions[name], layout.titles[positions[name]])
            raise InputError(
                f"{name} is given both as a value and by {where} of {layout.sheet.name}: "
                f"leave the value out, or add {column_flag(name)}"
            )
        return positions

    def column(self, layout: Layout, name: str, index: int) -> Column:
        quantity, title = self.problem.quantity(name), layout.titles[index]
        if self.problem.from_table:  # "12%" under "w (%)" is 12
            percent = "%" in split_title(title).brackets and not quantity.choices
            return Column(index, title, replace(quantity, unit="%") if percent else quantity, None)
        if quantity.extra and tidy(title).casefold() == name.casefold():
            return Column(index, title, quantity, None)
        self._refuse_another_measure(layout, quantity, index)
        try:
            if unit := self._split(self.chosen.get(name, ""), layout.titles)[1]:
                factor(unit, quantity.unit)
                return Column(index, f"{split_title(title).name or name} ({unit})", quantity, find_unit(unit))
            title = title if quantity.choices else layout.title_with_unit(index)
            stated = self._names.stated_unit(title, quantity)
        except InputError as error:
            theirs = f"{reference(index, layout.titles)} ({'UNIT' if quantity.unit else '-'})"
            others = [q for d in self.problem.derivations if d.gives == name for q in lookalikes(d, quantity)]
            instead = "".join(f". If it is the {q.meaning}, put {q.name} for {name}" for q in others)
            escape = "" if quantity.required else f", or ignore it with {column_flag(name)}"
            raise InputError(
                f"{layout.sheet.name}, row {layout.row}, {place(index, title)}: {error}. "
                f"Correct the header, or state its unit as in {column_flag(name, theirs)}{escape}{instead}"
            ) from None
        group = split_title(layout.groups[index])
        above = [
            part for part in (group.name, *group.brackets) if find_unit(part) and converts(part, quantity)
        ]
        if stated is None and len(above) == 1 and not quantity.choices:
            return Column(index, f"{title.rstrip()} ({above[0]})", quantity, find_unit(above[0]))
        return Column(index, title, quantity, stated)

    def missing(self, layout: Layout, missing: Sequence[Quantity], taken: Collection[int]) -> str:
        """The message for required quantities that have no column."""
        names = "; ".join(f"{q.name} ({', '.join(filter(None, (q.meaning, q.unit)))})" for q in missing[:10])
        first = missing[0]
        others = {i: q for i, q in self._of_other_parts(layout).items() if q in missing and i not in taken}
        reasons = "".join(
            f" The title {quoted(layout.groups[i])} stands above {place(i, layout.titles[i])}, so that is not {q.name}."
            for i, q in others.items()
        )
        free = (title for index, title in enumerate(layout.titles) if index not in {*taken, *others})
        titles = {name_key(split_title(title).name): tidy(title) for title in free}
        near = [
            key
            for a in (first.name, *first.aliases)
            for key in get_close_matches(name_key(a), titles, 1, 0.75)
        ]
        value = f", or give one value for all rows with {option(f'--{first.name} VALUE')}"
        return (
            f"{layout.sheet.name} has no column for {names}.{reasons} {describe(layout)}. Name a column by "
            f"its title or letter, as in {column_flag(first.name, titles[near[0]] if near else 'COLUMN')}"
            + value
            * (first is not self.problem.target)
        )

    def _of_other_parts(self, layout: Layout) -> dict[int, Quantity]:
        """The columns that would pass for a quantity, but for the group title above them."""
        if len(set(layout.groups)) < 2:  # one title over all columns is the table's
            return {}
        return {
            index: naming.quantity
            for index, (title, group) in enumerate(zip(layout.titles, layout.groups, strict=True))
            if (naming := self.naming(title)) and of_another_part(title, group, naming.quantity)
        }

    def _our_name(self, ours: str) -> str:
        if quantity := self.problem.match(ours):
            return quantity.name
        return SERIES if ours.casefold() == SERIES else self.problem.quantity(ours).name

    def _naming(self, title: str) -> Naming | None:
        if exact := self._by_title.get(tidy(title)):
            return Naming(exact, 0)
        naming = None if self.problem.from_table or is_number(title) else self._names.naming(title)
        own = self._by_title.get(tidy(title).casefold())
        return naming or (Naming(own, 1) if own else None)

    def _split(self, theirs: str, titles: Sequence[str]) -> tuple[str, str]:
        """`--column 'Ef=E (MPa)'` may state a unit, which then stands for whatever the title has in brackets."""
        name, brackets = split_title(theirs)
        if len(brackets) == 1 and not self.problem.from_table and not find_title(theirs, titles):
            return name, brackets[0]
        return theirs, ""

    def _chosen_positions(self, layout: Layout) -> dict[str, int]:
        positions: dict[str, int] = {}
        for ours, theirs in self.chosen.items():
            if not means_none(theirs, layout.titles):
                wanted = self._split(theirs, layout.titles)[0]
                index = locate(layout, wanted, column_flag(ours, theirs), partial(self._names_it, ours))
                if index in positions.values():
                    raise InputError(f"{quoted(theirs)} is named twice: a column holds one quantity")
                positions[ours] = index
        return positions

    def _names_it(self, name: str, title: str) -> bool:
        return bool((naming := self.naming(title)) and naming.quantity.name == name)

    def _refuse_another_measure(self, layout: Layout, quantity: Quantity, index: int) -> None:
        """A cube strength is never `fc`, and one ply's thickness is not all: no range could tell them apart."""
        title, letter = layout.titles[index], reference(index, layout.titles)
        (name, brackets), said = split_title(title), split_title(title).wording
        where, chosen = f"{layout.sheet.name}, {place(index, title)}", quantity.name in self.chosen
        for derivation in self.problem.derivations:
            whole = self.problem.quantity(derivation.gives)
            for other in lookalikes(derivation, whole):
                flag = f"{column_flag(other.name, letter)}, for {whole.name} = {derivation.rule}"
                question = f"{where}: if it is the {other.meaning}, add {flag}"
                if quantity is other and whole in map(self.problem.match, brackets) and not chosen:
                    raise InputError(question)
                if quantity is not whole or words(said) & WHOLE_WORDS:
                    continue
                if other in map(self._names.by_words, (name, said)):
                    raise InputError(f"{where} is not {whole.name}, but the {other.meaning}: add {flag}")
                if words(said) & telling_words(other, whole) and not chosen:
                    raise InputError(f"{question}; if not, add {column_flag(whole.name, letter)}")


def lookalikes(derivation: Derivation, whole: Quantity) -> list[Quantity]:
    """The recorded values that have the unit of the input that they give."""
    return [quantity for quantity in derivation.recorded if quantity.unit == whole.unit != ""]


def telling_words(other: Quantity, whole: Quantity) -> frozenset[str]:
    """Those, such as "cube", by which a recorded value differs from an input."""
    return vocabulary(other).difference(PLAIN_WORDS, *map(words, (whole.name, *whole.aliases)))


def _numbers_the_tests(layout: Layout, index: int, quantity: Quantity) -> bool:
    """A column `Test` of T1, T2, ... does not tell the kind of test."""
    if not quantity.choices or quantity.extra or name_key(layout.titles[index]) != "test":
        return False
    return all(any(map(str.isdigit, tidy(cell))) for cell in layout.examples(index))
