"""Read the rows under a header, a block at a time, and note each one that cannot be used."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from frpbond.arrays import Array, Mask, take
from frpbond.problems.problem import Problem
from frpbond.tables.cells import Block, as_text, is_empty, quoted, tidy
from frpbond.tables.faults import Faults
from frpbond.tables.headers import Column, place
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import Notation, NumberReader, is_number

TOTALS = "totals?|sub-?total|grand total|sum|summe"
# Among tests these sum others up. Among specimens to predict, they may well name cases.
STATISTICS = r"mean|average|avg|median|min(imum)?|max(imum)?|std|st\.? ?dev|sd|standard deviation|c\.?o\.?v"


class RowReader:
    """`constants` are the values, for all rows, of the inputs that have no column."""

    def __init__(
        self,
        layout: Layout,
        problem: Problem,
        columns: Sequence[Column],
        constants: Mapping[str, float],
        notation: Notation,
    ) -> None:
        self.faults = Faults()
        self._layout = layout
        self._problem = problem
        self._constants = constants
        self._readers = [(c, NumberReader(c.quantity, c.unit, notation)) for c in columns]
        others = [i for i in range(len(layout.titles)) if i not in {c.position for c in columns}]
        self._label = next((index for index in others if layout.examples(index)), None)
        self._numeric_others = [i for i in others if any(map(is_number, layout.examples(i)))]
        tests = any(column.quantity.name == problem.target.name for column in columns)
        labels = [] if self._label is None else layout.examples(self._label)
        if problem.from_table and len(set(labels)) < len(labels):
            tests = False  # categories, such as good, average and poor
        self._summary = re.compile(rf"\n *({TOTALS}{f'|{STATISTICS}' if tests else ''})[.:]? *(?=\n)", re.I)

    def read(self, block: Block) -> dict[str, Array]:
        """The values of every row, bad ones too."""
        readings = [reader.read(block.column(column.position)) for column, reader in self._readers]
        values = {c.quantity.name: found for (c, _), (found, _) in zip(self._readers, readings, strict=True)}
        whole = self._misshapen(block) | self._summaries(block)
        whole |= self._notes(block, values, whole)
        bad = whole.copy()
        for (column, reader), (found, reasons) in zip(self._readers, readings, strict=True):
            bad |= self._bad_cells(block, column, reader, found, reasons, whole)
            if column.quantity.default is not None:
                found[np.isnan(found)] = column.quantity.default
        self._check_rules(block, values, bad)
        return values

    def _misshapen(self, block: Block) -> Mask:
        """Rows whose cells may have slipped sideways. Text and optional inputs may be left off the end."""
        width, bad = len(self._layout.titles), np.zeros(len(block.rows), dtype=bool)
        if self._layout.sheet.dialect is None:
            return bad
        for position in _positions(block.lengths > width):
            bad[position] = not is_empty([cells[position] for cells in block.columns[width:]])
        bad |= block.lengths <= max(self._numeric_others, default=0)
        bad &= block.lengths > 1  # a note
        reasons = (
            f"it has {length} cells but the header has {width}: "
            + ("put quotes round a cell that holds the separator" if length > width else "add the empty ones")
            for length in block.lengths[bad]
        )
        self.faults.add(block.rows[bad], "", reasons)
        return bad

    def _summaries(self, block: Block) -> Mask:
        bad = np.zeros(len(block.rows), dtype=bool)
        if self._label is None:
            return bad
        cells = block.column(self._label)
        labels = cells if self._layout.sheet.dialect else list(map(as_text, cells))
        if self._summary.search("\n".join(["", *labels, ""])):
            bad[:] = [bool(self._summary.match(f"\n{tidy(label)}\n")) for label in labels]
            reasons = (
                f"{quoted(labels[position])} seems to sum up other rows: delete it, or rename it if it is a specimen"
                for position in _positions(bad)
            )
            self.faults.add(block.rows[bad], place(self._label, self._layout.titles[self._label]), reasons)
        return bad

    def _notes(self, block: Block, values: Mapping[str, Array], reported: Mask) -> Mask:
        """Rows without a single value get one line each, not one for every column."""
        bad = ~reported
        for found in values.values():
            bad &= np.isnan(found)
        if sum(column.quantity.required for column, _ in self._readers) < 2:
            bad[:] = False
        firsts = (next(cells[p] for cells in block.columns if tidy(cells[p])) for p in _positions(bad))
        reasons = (
            f"it has no values, only text such as {quoted(cell)}: delete it if it is a note"
            for cell in firsts
        )
        self.faults.add(block.rows[bad], "", reasons)
        return bad

    def _bad_cells(
        self,
        block: Block,
        column: Column,
        reader: NumberReader,
        values: Array,
        reasons: dict[int, str],
        skip: Mask,
    ) -> Mask:
        cells, quantity = block.column(column.position), column.quantity
        if self._layout.sheet.hides_percentages and reader.unit == "%":
            for position in _positions((values != 0) & ~np.isnan(values) & ~quantity.faults(100 * values)):
                if not isinstance(cell := cells[position], str):
                    reasons[position] = (
                        f"{quantity.name} is {cell:g}% or, if formatted as a percentage, {100 * cell:g}%: "
                        "save the workbook as .xlsx, which tells"
                    )
        bad = quantity.faults(values)
        bad[list(reasons)] = True
        positions = _positions(bad & ~skip)
        worded = (reasons.get(p) or reader.explain(cells[p], values[p]) for p in positions)
        self.faults.add(block.rows[positions], place(column.position, column.title), worded)
        return bad

    def _check_rules(self, block: Block, values: Mapping[str, Array], reported: Mask) -> None:
        constants = {name: np.broadcast_to(value, len(block.rows)) for name, value in self._constants.items()}
        columns = {**constants, **values}
        places = {c.quantity.name: place(c.position, c.title) for c, _ in self._readers}
        for rule in self._problem.rules:
            broken = rule.broken(*(columns[name] for name in rule.names)) & ~reported
            involved = take({name: columns[name] for name in rule.names}, broken)
            where = " and ".join(places[name] for name in rule.names if name in places)
            self.faults.add(block.rows[broken], where, (f.message for f in self._problem.faults(involved)))


def _positions(mask: Mask) -> list[int]:
    return np.flatnonzero(mask).tolist()
