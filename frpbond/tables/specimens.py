"""The one reader: from a user's file to checked columns of a problem's quantities.

source.py opens the file, layout.py finds its table, inputs.py settles where each input comes from, and table.py
reads the rows and accounts for all that it leaves unused.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from frpbond.arrays import Array, Indices
from frpbond.problems.problem import Problem
from frpbond.tables.account import Reading
from frpbond.tables.accounting import account, lookalike_sheets
from frpbond.tables.cells import Cell, Sheet
from frpbond.tables.columns import find_letter, find_title
from frpbond.tables.custom import check_leak, choose_columns
from frpbond.tables.headers import Matcher
from frpbond.tables.layout import find_layout
from frpbond.tables.numbers import is_number
from frpbond.tables.options import ReadOptions
from frpbond.tables.own_columns import extra_inputs, settle
from frpbond.tables.source import Source, open_sheets, table_name
from frpbond.tables.table import Table

__all__ = ["Origin", "ReadOptions", "Specimens", "read_custom", "read_specimens"]


@dataclass(frozen=True, repr=False)
class Origin:
    """The file's own columns, which the writer copies."""

    sheet: Sheet
    header_end: int
    titles: dict[int, str]  # by position, without the empty columns
    decimal: str

    def cells(self, rows: Indices) -> Iterator[list[Sequence[Cell]]]:
        """The given rows, a block at a time, by column."""
        for block in self.sheet.blocks(self.header_end):
            start, stop = np.searchsorted(rows, [block.rows[0], block.rows[-1] + 1])
            columns = [block.column(index) for index in self.titles]
            if stop - start == len(block.rows):
                yield columns
            elif stop > start:
                kept = np.searchsorted(block.rows, rows[start:stop]).tolist()
                yield [[cells[position] for position in kept] for cells in columns]
            if stop == len(rows):  # the rest of the file holds none of them
                return


@dataclass(frozen=True, eq=False, repr=False)
class Specimens:
    problem: Problem  # with the further inputs that were asked for
    columns: dict[str, Array]  # every input as `Problem.prepare` gives it, and the target if it was asked for
    series: Indices | None  # rows of one test programme share a label
    groups: np.ndarray | None  # each row's text in the column of `by`
    rows: Indices  # as a spreadsheet numbers them
    reading: Reading
    notes: tuple[str, ...]  # what deserves a warning, beyond the account
    origin: Origin

    @property
    def index(self) -> Any:
        """These rows' labels, if they came from a data frame."""
        index = self.origin.sheet.index
        return None if index is None else index[self.rows - 2]

    def __repr__(self) -> str:
        return f"<Specimens: {len(self.rows):,} for {self.problem.name}, from {self.reading.source}>"


def read_specimens(
    source: Source,
    problem: Problem,
    with_target: bool = False,
    options: ReadOptions = ReadOptions(),  # noqa: B008  (it is frozen)
    given: Mapping[str, Any] | None = None,
) -> Specimens:
    """Read a file, or standard input for "-". `given` holds the value, for all rows, of inputs with no column."""
    given = {name: value for name, value in (given or {}).items() if value is not None}
    matcher = Matcher(problem, with_target, options.columns, given)
    sheets = open_sheets(source, options.sheet, options.encoding)
    lettered = any(re.match(r"[A-Z]{1,3}\b", theirs) for theirs in options.columns.values())
    layout = find_layout(sheets, matcher.recognise, matcher.required, may_lack_header=lettered)
    extras, chosen = extra_inputs(layout, problem, options)
    if chosen:
        matcher = Matcher(problem.with_extras(extras), with_target, {**options.columns, **chosen}, given)
    return _specimens(source, Table(layout, matcher, options, given), [quantity.name for quantity in extras])


def read_custom(
    source: Source,
    target: str,
    options: ReadOptions = ReadOptions(),  # noqa: B008
) -> tuple[Problem, Specimens]:
    """Any table as a problem: its other numbers and categories are the inputs."""
    wanted = options.columns.get(target, target)

    def recognise(titles: Sequence[str]) -> set[str]:
        letter = find_letter(wanted, titles)
        found = find_title(wanted, titles) or (letter is not None and not is_number(titles[letter]))
        return {target} if found else set()

    layout = find_layout(open_sheets(source, options.sheet, options.encoding), recognise, {target})
    choice = choose_columns(layout, target, options)
    table = Table(layout, Matcher(choice.problem, True, choice.columns, ()), options, {}, choice.left_out)
    tests = _specimens(source, table, [quantity.name for quantity in choice.problem.inputs])
    check_leak(layout.sheet.name, choice, tests.columns)
    return tests.problem, tests


def _specimens(source: Source, table: Table, own: Sequence[str]) -> Specimens:
    """`own` names the inputs that were made from this table."""
    layout = table.layout
    problem, columns = settle(table.inputs.problem, own, table.columns())
    # A workbook's numbers have no decimal mark.
    origin = Origin(
        layout.sheet, layout.end, table.titles(), table.notation().decimal if layout.sheet.dialect else "."
    )
    reading, notes = account(table, problem, table_name(source)), (*table.notes, *lookalike_sheets(table))
    return Specimens(
        problem, columns, table.series(), table.groups(), table.rows[table.kept], reading, notes, origin
    )
