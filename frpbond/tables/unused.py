"""Say why each column is not used, and ask about those that could change the result."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from frpbond.arrays import Array
from frpbond.errors import option
from frpbond.problems.quantity import Quantity
from frpbond.problems.recorded import Derivation
from frpbond.tables.cells import Block, Cell, quoted, tidy
from frpbond.tables.columns import reference
from frpbond.tables.headers import Matcher
from frpbond.tables.inputs import Inputs
from frpbond.tables.kinds import counts_rows, purpose
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import as_number, is_absent
from frpbond.tables.options import column_flag
from frpbond.tables.relations import is_calculated
from frpbond.tables.spare import Spare
from frpbond.tables.titles import vocabulary, words

SAMPLE_CELLS = 200
MAX_LISTED = 8


class UnusedColumns:
    """It looks at each column's first values, however far down they start."""

    def __init__(self, layout: Layout, matcher: Matcher, inputs: Inputs, used: Collection[int]) -> None:
        self._layout = layout
        self._matcher = matcher
        self._inputs = inputs
        self._problem = inputs.problem
        self._cells: dict[int, list[Cell]] = {i: [] for i in range(len(layout.titles)) if i not in used}
        # Elsewhere a setting is the least likely thing for a column to be, and needs its unit as a sign.
        self._only_settings_are_optional = all(
            q.required or q.setting or q.extra for q in self._problem.inputs
        )
        self._first: tuple[Block, Mapping[str, Array]] | None = None
        self.remarks: list[tuple[str, str]] = []  # words in the doubtful columns, each as a message cites it
        self.filled: set[int] = set()  # those that hold anything, if only a dash

    def add(self, block: Block, values: Mapping[str, Array]) -> None:
        self._first = self._first or (block, values)
        for index, seen in self._cells.items():
            if len(seen) < SAMPLE_CELLS and any(map(tidy, distinct := set(block.column(index)))):
                self.filled.add(index)
                absent = set(filter(is_absent, distinct))
                seen += [cell for cell in block.column(index) if cell not in absent][:SAMPLE_CELLS]

    def judge(self, settled: Mapping[int, str]) -> tuple[dict[int, str], list[str]]:
        """Why each is not used, and the questions. `settled` has the reasons that are known already."""
        reasons, doubtful = {}, []
        for index, cells in self._cells.items():
            if cells or tidy(self._layout.titles[index]):
                spare = Spare(index, self._layout.titles, cells)
                if not (reason := settled.get(index) or self._harmless(spare)):
                    doubtful.append(spare)
                reasons[index] = reason or ("numbers" if spare.numeric else "text")
        for spare in doubtful:
            wordy = dict.fromkeys(text for text in map(tidy, spare.cells) if not any(map(str.isdigit, text)))
            self.remarks += [(text, f"{spare.place} says {quoted(text)}") for text in wordy]
        return reasons, list(self._questions(doubtful))

    def _harmless(self, spare: Spare) -> str:
        """Why a column cannot change the result, or ""."""
        matcher, problem = self._matcher, self._problem
        if spare.position in self._layout.beside:
            return "another table"
        if not spare.cells:
            return "empty"
        if (naming := matcher.naming(spare.title)) and (reason := self._not_needed(naming.quantity)):
            return reason
        if reason := purpose(spare.title, spare.cells, self._layout.titles, problem):
            return reason
        declined = [problem.quantity(name) for name in self._inputs.absent if name in matcher.chosen]
        if any(spare.resembles(way) for quantity in declined for way in self._ways_to(quantity)):
            return "as asked"
        if len(spare.numbers) == len(spare.cells) and counts_rows(spare.numbers, first=spare.position == 0):
            return "labels the rows"
        return "calculated from other columns" if self._is_calculated(spare) else ""

    def _not_needed(self, quantity: Quantity) -> str:
        """Why a column whose title is understood is not read, or "" if it may be missed."""
        if quantity is self._problem.target and not self._matcher.with_target:
            return "the measured result"
        derivation = next((d for d in self._problem.derivations if quantity in d.recorded), None)
        name = derivation.gives if derivation else quantity.name
        if quantity.name in self._matcher.chosen or (
            name in self._matcher.chosen and name in self._inputs.absent
        ):
            return "as asked"
        doubted = derivation in self._doubted() and derivation and quantity.name != derivation.mistaken_for
        return "" if name in self._inputs.absent or doubted else f"{name} comes from elsewhere"

    def _is_calculated(self, spare: Spare) -> bool:
        if not (self._first and self._matcher.with_target and spare.numeric):
            return False
        block, values = self._first
        numbers = np.array(list(map(as_number, block.column(spare.position)[:SAMPLE_CELLS])))
        return is_calculated(numbers, {name: column[:SAMPLE_CELLS] for name, column in values.items()})

    def _questions(self, doubtful: Sequence[Spare]) -> Iterator[str]:
        problem = self._problem
        absent = [problem.quantity(name) for name in self._inputs.absent if name not in self._matcher.chosen]
        present = {column.quantity.name for column in self._inputs.columns}
        for name in (quantity.name for quantity in absent):
            if parts := [
                part for part, owner in problem.part_of.items() if owner == name and part in present
            ]:
                yield (
                    f"there is a column for {parts[0]} but none for {name}: name it with "
                    f"{column_flag(name, 'COLUMN')}, or go without by {column_flag(name)}"
                )
        # A rule asks for what describes a part, wherever that matters.
        absent = [quantity for quantity in absent if quantity.name not in problem.part_of]
        unexplained = {}
        for spare in doubtful:
            if question := self._is_it(spare, absent) or self._counts_plies(spare):
                yield question
            elif self._matcher.with_target and (fits := [q for q in absent if self._could_be(spare, q)]):
                unexplained[spare] = fits
        if unexplained:
            yield self._beside_absent_inputs(unexplained)

    def _is_it(self, spare: Spare, absent: Sequence[Quantity]) -> str:
        """A question about a column that looks like an absent input, which would silently take its default."""
        naming = self._matcher.naming(spare.title)
        for quantity in absent:
            remedy, ways = column_flag(quantity.name), self._ways_to(quantity)
            for derivation in (d for d in self._problem.derivations if d.gives == quantity.name):
                if naming and naming.quantity in derivation.recorded:
                    return f"{spare.place} is {naming.quantity.name}, and {derivation.need}; or go without by {remedy}"
            if not naming and any(map(spare.resembles, ways)):
                likely = next(
                    (way for way in ways if spare.resembles(way) and spare.is_plausible(way)), quantity
                )
                return (
                    f"{spare.place}: is this {likely.name}, the {likely.meaning}? "
                    f"If so, add {column_flag(likely.name, spare.reference)}; if not, add {remedy}"
                )
        return ""

    def _counts_plies(self, spare: Spare) -> str:
        for derivation in self._doubted():
            gives, single = derivation.gives, derivation.mistaken_for
            count = next(quantity for quantity in derivation.recorded if quantity.name != single)
            index = next((c.position for c in self._inputs.columns if c.quantity.name == gives), None)
            beside = index is not None and abs(index - spare.position) == 1
            if spare.may_count(count, self._matcher.with_target or beside or self._tells_more(spare, gives)):
                flags = [column_flag(count.name, spare.reference)] * (not self._matcher.naming(spare.title))
                if index is None:
                    flags.append(f"{option(f'--{single} VALUE')} in its place")
                else:
                    flags.append(column_flag(single, reference(index, self._layout.titles)))
                return (
                    f"{spare.place} may count the plies. If {gives} is the thickness of one, add "
                    f"{' '.join(flags)}; if it is that of all, add {column_flag(count.name)}"
                )
        return ""

    def _tells_more(self, spare: Spare, name: str) -> bool:
        """Whether the column varies although an input does not, or is all that tells some specimens apart."""
        if self._first is None:
            return False
        block, values = self._first
        if len(set(spare.numbers)) > 1 and not np.ptp(values.get(name, 0.0)):
            return True
        specimens = [row.tobytes() for row in np.column_stack(list(values.values()))]
        return len(set(zip(specimens, block.column(spare.position), strict=True))) > len(set(specimens))

    def _doubted(self) -> list[Derivation]:
        """The derivations whose input was taken as it stands, though it may be one ply's."""
        named = {
            naming.quantity.name for title in self._layout.titles if (naming := self._matcher.naming(title))
        }
        return [
            derivation
            for derivation in self._problem.derivations
            if derivation.mistaken_for
            and derivation not in self._inputs.derivations
            and derivation.gives not in self._inputs.absent
            and not (named.issuperset(derivation.names) or set(derivation.names) & set(self._matcher.chosen))
        ]

    def _could_be(self, spare: Spare, quantity: Quantity) -> bool:
        """By its cells. Text such as "8 at 100" counts by its shape, or by a word that only this input has."""
        ways = self._ways_to(quantity)
        if quantity.setting and not (quantity.choices or spare.unit or self._only_settings_are_optional):
            return False
        if quantity.choices or quantity.setting or spare.numeric:
            return any(map(spare.could_hold, ways))
        if quantity.name in self._problem.part_of.values() and spare.holds_pairs:
            return True
        present = [c.quantity for c in self._inputs.columns]
        own = set().union(*map(vocabulary, ways)).difference(*map(vocabulary, present))
        return any(len(word) > 4 for word in own & words(spare.name))

    def _ways_to(self, quantity: Quantity) -> list[Quantity]:
        """An input, and what may be recorded in its place."""
        derivations = [d for d in self._problem.derivations if d.gives == quantity.name]
        return [quantity, *(recorded for derivation in derivations for recorded in derivation.recorded)]

    def _beside_absent_inputs(self, unexplained: Mapping[Spare, Sequence[Quantity]]) -> str:
        names = list(dict.fromkeys(quantity.name for fits in unexplained.values() for quantity in fits))
        (spare, fits), *others = unexplained.items()
        likely = next(filter(spare.could_hold, self._ways_to(fits[0])), fits[0])
        example = column_flag("NAME", "COLUMN") if others else column_flag(likely.name, spare.reference)
        return (
            f"nothing reads {_listed([spare.place for spare in unexplained])}, and there is no column for "
            f"{_listed(names)}. If a column is such an input, say so, as in {example}"
        )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MAX_LISTED]) + f" and {len(names) - MAX_LISTED} more" * (len(names) > MAX_LISTED)
