"""Read the rows under a header, a block at a time, and note each one that cannot be used."""

import re
from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np

from frpbond.arrays import Array, Indices, Mask, take
from frpbond.problems.recorded import Derivation
from frpbond.problems.units import factor
from frpbond.tables.cells import Block, Row, Unreadable, as_text, is_empty, quoted, tidy
from frpbond.tables.faults import Faults
from frpbond.tables.inputs import Inputs
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import is_number
from frpbond.tables.options import flag
from frpbond.tables.summaries import find_summaries
from frpbond.tables.values import ColumnReader

# A row so named is refused even where its numbers do not add up, as after a test was deleted.
TOTALS = "totals?|sub-?total|grand total|sum|summe"
STATISTICS = r"mean|average|avg|median|min(imum)?|max(imum)?|std|st\.? ?dev|sd|standard deviation|c\.?o\.?v"
MAX_TEXT_ROWS = 10_000  # that are kept, to be searched for units and headers
MAX_LABELS = 3  # columns in which a row's name is sought


class RowReader:
    """`vouched` are the rows that the user says are no summaries."""

    def __init__(
        self, layout: Layout, inputs: Inputs, readers: Sequence[ColumnReader], vouched: Sequence[int]
    ) -> None:
        self.faults = Faults()
        self.text_rows: list[Row] = []  # those without a number: notes, and headers of further tables
        self.needed: dict[str, str] = {}  # absent inputs that some row cannot do without, and why
        self.gaps: dict[str, list[Indices]] = {}  # the rows in which an optional input is absent
        self._layout = layout
        self._inputs = inputs
        self._problem = inputs.problem
        self._readers = readers
        self._vouched = vouched
        numeric = (column for column in inputs.columns if not column.quantity.choices)
        self._numeric = {c.quantity.name: factor(c.unit_read, c.quantity.unit) for c in numeric}  # the scale
        self._places = {column.quantity.name: column.place for column in inputs.columns}
        taken = {column.position for column in inputs.columns} | layout.beside
        others = [i for i in range(len(layout.titles)) if i not in taken and layout.examples(i)]
        self._numeric_others = [i for i in others if any(map(is_number, layout.examples(i)))]
        self._labels = [i for i in others if _may_name_rows(layout.examples(i))][:MAX_LABELS]
        self._tests = self._problem.target.name in self._places
        names = layout.examples(self._labels[0]) if self._labels else []
        grades = self._problem.from_table and len(set(names)) < len(names)  # such as good, average and poor
        words = f"{TOTALS}|{STATISTICS}" if self._tests and not grades else TOTALS
        self._summary_name = re.compile(rf"\n *({words})[.:]? *(?=\n)", re.IGNORECASE)

    def read(self, block: Block, unwanted: Mask) -> dict[str, Array]:
        """The values of every row, bad ones too. No fault is noted in the `unwanted` rows."""
        readings = {reader.column.quantity.name: reader.read(block) for reader in self._readers}
        values = {name: found for name, (found, _) in readings.items()}
        whole = unwanted | self._misshapen(block, unwanted)
        whole |= self._text_only(block, values, whole)
        whole |= self._summaries(block, values, whole)
        bad = whole.copy()
        for reader, (found, reasons) in zip(self._readers, readings.values(), strict=True):
            bad |= reader.check(block, found, reasons, whole, self.faults)
        values |= {name: np.broadcast_to(x, len(block.rows)) for name, x in self._inputs.constants.items()}
        for derivation in self._inputs.derivations:
            values[derivation.gives] = derivation.value(values)
            bad |= self._check_derived(block.rows, derivation, values, bad)
        for quantity in self._problem.inputs:
            if not quantity.required and quantity.name not in self._inputs.constants:
                absent = np.isnan(values[quantity.name])
                self.gaps.setdefault(quantity.name, []).append(block.rows[absent])
                if quantity.default is not None:
                    values[quantity.name] = np.where(absent, quantity.default, values[quantity.name])
        self._check_rules(block.rows, values, bad)
        return values

    def _misshapen(self, block: Block, skip: Mask) -> Mask:
        """Rows whose cells may have slipped sideways. Text and optional inputs may be left off the end."""
        width, bad = len(self._layout.titles), np.zeros(len(block.rows), dtype=bool)
        if self._layout.sheet.dialect is None:
            return bad
        for position in _positions(block.lengths > width):
            bad[position] = not is_empty([cells[position] for cells in block.columns[width:]])
        bad |= block.lengths <= max(self._numeric_others, default=0)
        bad &= (block.lengths > 1) & ~skip  # one cell is a note
        reasons = (
            f"it has {length} cells but the header has {width}: "
            + ("put quotes round a cell that holds the separator" if length > width else "add the empty ones")
            for length in block.lengths[bad]
        )
        self.faults.add(block.rows[bad], "", reasons)
        return bad

    def _text_only(self, block: Block, values: Mapping[str, Array], skip: Mask) -> Mask:
        """Rows without a single number get one line each, not one for every column."""
        bad = np.ones(len(block.rows), dtype=bool)
        for name in self._numeric:
            bad &= np.isnan(values[name])
        for position in _positions(bad):  # such a cell has a better reason of its own
            bad[position] = not any(isinstance(cells[position], Unreadable) for cells in block.columns)
        rows = [(int(block.rows[p]), [cells[p] for cells in block.columns]) for p in _positions(bad)]
        if self._numeric and len(self.text_rows) < MAX_TEXT_ROWS:
            self.text_rows += rows
        if sum(reader.column.quantity.required for reader in self._readers) < 2:
            return np.zeros_like(bad)
        firsts = (
            next(filter(tidy, cells)) for (_, cells), done in zip(rows, skip[bad], strict=True) if not done
        )
        reasons = (
            f"it has no values, only text such as {quoted(c)}: delete it if it is a note" for c in firsts
        )
        self.faults.add(block.rows[bad & ~skip], "", reasons)
        return bad

    def _summaries(self, block: Block, values: Mapping[str, Array], skip: Mask) -> Mask:
        labels, found = [block.column(index) for index in self._labels], {}
        names = () if not labels else labels[0] if self._layout.sheet.dialect else map(as_text, labels[0])
        if self._summary_name.search("\n".join(["", *names, ""])):
            named = (p for p, name in enumerate(labels[0]) if self._summary_name.match(f"\n{tidy(name)}\n"))
            found = {p: f"{quoted(labels[0][p])} seems to sum up other rows" for p in named}
        if len(self._numeric) > 1:
            numbers = np.column_stack([values[name] / scale for name, scale in self._numeric.items()])
            gaps = np.diff(block.rows, prepend=block.rows[0]) > 1
            for p, (statistic, count) in find_summaries(numbers, labels, skip, gaps, self._tests).items():
                found[p] = (
                    f"it seems to sum up other rows, as it holds the {statistic} of {count} rows above it"
                )
        positions = [p for p in sorted(found) if not skip[p] and block.rows[p] not in self._vouched]
        reasons = (
            f"{found[p]}: delete it or, if it is a specimen, add {flag('--keep-rows', [int(block.rows[p])])}"
            for p in positions
        )
        self.faults.add(block.rows[positions], "", reasons)
        return np.isin(np.arange(len(block.rows)), positions)

    def _check_derived(
        self, rows: Indices, derivation: Derivation, values: Mapping[str, Array], skip: Mask
    ) -> Mask:
        quantity, derived = self._problem.quantity(derivation.gives), values[derivation.gives]
        where = self._where((*derivation.names, *derivation.uses))
        incomplete = derivation.incomplete(values) & ~skip
        self.faults.add(rows[incomplete], where, repeat(derivation.need))
        faulty = quantity.faults(derived) & ~skip & ~incomplete
        reasons = (
            f"as {derivation.rule}, {quantity.explain(x, suggest_unit=False)}" for x in derived[faulty]
        )
        self.faults.add(rows[faulty], where, reasons)
        return incomplete | faulty

    def _check_rules(self, rows: Indices, values: Mapping[str, Array], skip: Mask) -> None:
        for rule in self._problem.rules:
            broken = rule.broken(*(values[name] for name in rule.names)) & ~skip
            involved = take({name: values[name] for name in rule.names}, broken)
            reasons = (fault.message for fault in self._problem.faults(involved))
            # Where a whole input is missing, leaving the rows out would be no remedy.
            if broken.any() and (absent := [name for name in rule.names[1:] if name in self._inputs.absent]):
                self.needed.setdefault(absent[0], f"row {rows[broken][0]}: {next(reasons)}")
            else:
                self.faults.add(rows[broken], self._where(rule.names), reasons)

    def _where(self, names: Sequence[str]) -> str:
        return " and ".join(self._places[name] for name in names if name in self._places)


def _may_name_rows(examples: Sequence[object]) -> bool:
    """Text or whole numbers, as opposed to a further measurement."""
    return all(tidy(cell).isdecimal() or not is_number(cell) for cell in examples)


def _positions(mask: Mask) -> list[int]:
    return np.flatnonzero(mask).tolist()
