"""Draw up the account of a table that has been read."""

import re
from collections.abc import Iterator

import numpy as np

from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.tables.account import Reading, Supplied, UnusedColumn, UnusedRows, UnusedSheet, UsedColumn
from frpbond.tables.cells import column_letter, tidy
from frpbond.tables.faults import counted, row_runs
from frpbond.tables.table import Table


def account(table: Table, problem: Problem, file_name: str) -> Reading:
    """`problem` has the user's own categories as they were settled."""
    layout, inputs = table.layout, table.inputs
    levels = {q.name: q.choices for q in problem.inputs if q.extra or problem.from_table}
    titles, sheet = [tidy(title) for title in layout.titles], layout.sheet
    used = [(c.quantity.name, c.position, c.unit_read) for c in inputs.columns]
    used += [(name, index, "") for name, index in table.label_columns.items()]
    used += [("where", index, "") for index in table.filter_columns]
    return Reading(
        source=f"{file_name}, sheet {sheet.title!r}" if sheet.other_sheets else file_name,
        header_row=layout.row,
        rows=int(table.kept.sum()),
        columns=tuple(
            UsedColumn(name, column_letter(i), titles[i], unit, levels.get(name, ()))
            for name, i, unit in used
        ),
        derived=tuple(Supplied(derivation.gives, derivation.rule) for derivation in inputs.derivations),
        given=tuple(
            Supplied(name, inputs.problem.quantity(name).show(x, 6)) for name, x in inputs.given.items()
        ),
        assumed=tuple(_assumed(table)),
        unused_columns=tuple(
            UnusedColumn(column_letter(i), titles[i], why) for i, why in table.unused_columns.items()
        ),
        unused_rows=tuple(_unused_rows(table)),
        unused_sheets=tuple(_unused_sheets(table)),
    )


def lookalike_sheets(table: Table) -> list[str]:
    """A warning for each sheet that was passed over, although it has most of the required columns."""
    layout, required = table.layout, table.matcher.required
    return [
        f"{layout.sheet.name} was read, but not sheet {title!r}, which has no column for {', '.join(sorted(names))}"
        for title, names in layout.lacking.items()
        if title != layout.sheet.title and 0 < len(names) <= len(required) / 2
    ]


def _assumed(table: Table) -> Iterator[Supplied]:
    """For each optional input that is absent, from all rows or from some."""
    problem = table.inputs.problem
    for quantity in problem.inputs:
        if quantity.name in table.inputs.absent:
            yield Supplied(quantity.name, _stand_in(quantity))
        elif count := table.gaps(quantity.name):
            yield Supplied(quantity.name, f"{_stand_in(quantity)} in {counted(count, 'row')}")


def _stand_in(quantity: Quantity) -> str:
    if quantity.default is not None:
        return quantity.show(quantity.default)
    # A meaning may say what is done, as in "tensile strength, estimated from fc if absent".
    clause = re.split("[,;] ", quantity.meaning)[-1]
    return clause.removesuffix(" if absent") if clause.endswith(" if absent") else "unknown"


def _unused_rows(table: Table) -> Iterator[UnusedRows]:
    if table.layout.above:
        yield UnusedRows(row_runs(np.array([number for number, _ in table.layout.above])), "above the header")
    for reason, rows in table.dropped.items():
        if len(rows := rows[np.isin(rows, table.rows)]):
            yield UnusedRows(row_runs(rows), reason)


def _unused_sheets(table: Table) -> Iterator[UnusedSheet]:
    for title, hidden in table.layout.sheet.other_sheets:
        if table.options.sheet is not None or hidden:
            yield UnusedSheet(title, "hidden" if hidden else "not chosen")
        elif names := table.layout.lacking.get(title):
            yield UnusedSheet(title, f"no column for {', '.join(sorted(names))}")
        else:
            yield UnusedSheet(title, "no rows")
