"""Read one column's values, and tell the faults of its cells from a fault of the whole column."""

import math
from collections.abc import Sequence

import numpy as np

from frpbond.arrays import Array, Mask
from frpbond.errors import option
from frpbond.problems.units import factor, same_kind
from frpbond.tables.cells import Block
from frpbond.tables.columns import reference
from frpbond.tables.faults import Faults
from frpbond.tables.headers import Column
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import Notations, NumberReader
from frpbond.tables.options import column_flag


class ColumnReader:
    def __init__(self, layout: Layout, column: Column, notation: Notations) -> None:
        self.column = column
        self._layout = layout
        self._numbers = NumberReader(column.quantity, column.unit, notation)
        self._good = self._bad = self._unreadable = 0  # of the cells that are neither absent nor 0
        self._first_fault = ""
        self._range = (math.inf, -math.inf)  # of their values

    def read(self, block: Block) -> tuple[Array, dict[int, str]]:
        """Values, NaN where there is none; and, by position, why a cell cannot be read."""
        cells, quantity = block.column(self.column.position), self.column.quantity
        values, reasons = self._numbers.read(cells)
        if self._layout.sheet.hides_percentages and self.column.unit_read == "%":
            for position in np.flatnonzero(
                (values != 0) & ~np.isnan(values) & ~quantity.faults(100 * values)
            ).tolist():
                if not isinstance(cell := cells[position], str):
                    reasons[position] = (
                        f"{quantity.name} is {cell:g}% or, if formatted as a percentage, {100 * cell:g}%: "
                        "save the workbook as .xlsx, which tells"
                    )
        return values, reasons

    def check(self, block: Block, values: Array, reasons: dict[int, str], skip: Mask, faults: Faults) -> Mask:
        """Note the bad cells outside `skip`, and return their rows."""
        cells, bad = block.column(self.column.position), self.column.quantity.faults(values)
        bad[list(reasons)] = True
        bad &= ~skip

        def reason(position: int) -> str:
            return reasons.get(position) or self._numbers.explain(cells[position], values[position])

        positions = np.flatnonzero(bad).tolist()
        faults.add(block.rows[bad], self.column.place, map(reason, positions))
        if positions and not self._first_fault:
            self._first_fault = f"In row {block.rows[positions[0]]}, {reason(positions[0])}"
        filled = ~skip & ~np.isnan(values) & ((values != 0) | bool(self.column.quantity.choices))
        self._good += int((filled & ~bad).sum())
        self._bad += len(positions)
        self._unreadable += sum(position in reasons for position in positions)
        if filled.any():
            self._range = min(self._range[0], values[filled].min()), max(self._range[1], values[filled].max())
        return bad

    def fitting_units(self) -> Sequence[str]:
        """The other units in which all the numbers, as they are written, would be plausible."""
        quantity, unit = self.column.quantity, self.column.unit_read
        if quantity.choices or (not quantity.unit and quantity.plausible[1] > 1):
            return []
        written = np.array(self._range) / factor(unit, quantity.unit)
        others = (other for other in same_kind(quantity.unit) if other != unit)
        return [other for other in others if quantity.accepts(written * factor(other, quantity.unit)).all()]

    def whole_fault(self, is_target: bool) -> str:
        """One line, if the column itself is at fault. Leaving out its rows would then be no remedy."""
        quantity, place = self.column.quantity, self.column.place
        if self._bad < 2 or self._good >= self._bad:
            return ""
        if self._unreadable < self._bad / 2 and (units := self.fitting_units()):
            theirs = f"{reference(self.column.position, self._layout.titles)} ({units[0] or '-'})"
            return (
                f"{place}: {self._bad:,} of its values are implausible in {self.column.unit_read or 'fractions'}, "
                f"as {quantity.name} is {quantity.expected}. If it is in {units[0] or 'fractions'}, "
                f"add {column_flag(quantity.name, theirs)}"
            )
        if self._good:
            return ""
        remedy = f"name another with {column_flag(quantity.name, 'COLUMN')}"
        if not is_target:
            value = f" and {option(f'--{quantity.name} VALUE')}" * quantity.required
            remedy = f"go without it by {column_flag(quantity.name)}{value}"
        return f"{place}: none of its {self._bad:,} values can be used. {self._first_fault}. Mend it, or {remedy}"
