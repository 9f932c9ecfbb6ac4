"""The one reader: from a user's file to checked columns of a problem's quantities.

source.py opens the file, layout.py finds its table, headers.py matches the columns, and rows.py reads them.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from frpbond.arrays import Array, Indices, take
from frpbond.errors import InputError
from frpbond.problems.custom import custom_problem
from frpbond.problems.problem import Problem
from frpbond.tables.cells import Cell, Sheet, is_empty, tidy
from frpbond.tables.custom import choose_columns
from frpbond.tables.faults import Faults, counted, row_runs
from frpbond.tables.headers import SERIES, Column, Matcher, find_series, find_title, place
from frpbond.tables.layout import Layout, find_layout
from frpbond.tables.limits import MAX_CELLS, too_many_cells
from frpbond.tables.numbers import OTHER_MARK, Notation, find_notation
from frpbond.tables.rows import RowReader
from frpbond.tables.series import UNNAMED, SeriesReader
from frpbond.tables.source import Source, open_sheets


@dataclass(frozen=True)
class ReadOptions:
    sheet: str | None = None
    encoding: str | None = None  # UTF-8 unless named
    columns: Mapping[str, str] = field(default_factory=dict)  # our name -> their title, or "none"
    decimal: str | None = None
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        if self.decimal is not None and self.decimal not in OTHER_MARK:
            raise InputError(f"--decimal is {self.decimal!r}: give '.' or ','")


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


@dataclass(frozen=True, eq=False)
class Specimens:
    columns: dict[str, Array]  # every input as `Problem.prepare` gives it, and the target if it was asked for
    series: Indices | None  # rows of one test programme share a label
    rows: Indices  # as a spreadsheet numbers them
    notes: tuple[str, ...] = ()  # what the user should know of how the file was read
    origin: Origin | None = None


def read_specimens(
    source: Source,
    problem: Problem,
    with_target: bool = False,
    options: ReadOptions = ReadOptions(),
    given: Mapping[str, Any] | None = None,
) -> Specimens:
    """Read a file, or standard input for "-". `given` holds the value, for all rows, of inputs with no column."""
    given = {name: value for name, value in (given or {}).items() if value is not None}
    matcher = Matcher(problem, with_target, options.columns, given)
    sheets = open_sheets(source, options.sheet, options.encoding)
    layout = find_layout(sheets, matcher.recognise, matcher.required)
    return _read(layout, matcher, options, given)


def read_custom(
    source: Source,
    target: str,
    options: ReadOptions = ReadOptions(),
) -> tuple[Problem, Specimens]:
    """Any table as a problem: its other numeric columns are the inputs, and the notes say which they are."""
    sheets = open_sheets(source, options.sheet, options.encoding)
    title = options.columns.get(target, target)
    layout = find_layout(sheets, lambda titles: {target} if find_title(title, titles) else set(), {target})
    inputs, target_name, chosen, notes = choose_columns(layout, target, options.columns)
    problem = custom_problem(inputs, target_name)
    layout = layout._replace(notes=[*layout.notes, *notes])
    return problem, _read(layout, Matcher(problem, True, chosen, ()), options, {})


def _read(layout: Layout, matcher: Matcher, options: ReadOptions, given: Mapping[str, Any]) -> Specimens:
    problem, columns = matcher.problem, matcher.match(layout)
    notation = _notation(layout, columns, options)
    constants = _constants(problem, columns, given)
    reader = RowReader(layout, problem, columns, constants, notation)
    tests = problem.target in matcher.wanted
    series_index = find_series(layout, matcher.chosen, [c.position for c in columns]) if tests else None

    values, rows, series, titles = _read_blocks(layout, reader, series_index)
    notes = [*layout.notes]
    labels = (
        None if series_index is None else _labels(layout, series_index, series, rows, reader.faults, notes)
    )
    if reader.faults:
        good = ~np.isin(rows, reader.faults.rows)
        notes.append(_skip_or_refuse(layout, reader.faults, options.skip_bad_rows, bool(good.any())))
        values, rows, labels = take(values, good), rows[good], None if labels is None else labels[good]
    values |= {name: np.broadcast_to(value, len(rows)) for name, value in constants.items()}
    titles |= {column.position: column.title for column in columns}
    origin = Origin(layout.sheet, layout.end, dict(sorted(titles.items())), notation.decimal)
    wanted = problem.without_missing_parts({q.name: values[q.name] for q in matcher.wanted})
    return Specimens(wanted, labels, rows, tuple(notes), origin)


def _notation(layout: Layout, columns: Sequence[Column], options: ReadOptions) -> Notation:
    if options.decimal:
        return Notation(options.decimal, certain=True, stated=True)
    numeric = [column.position for column in columns if not column.quantity.choices]
    dialect = layout.sheet.dialect
    return find_notation(layout.blocks(), numeric, dialect.separator if dialect else None)


def _constants(problem: Problem, columns: Sequence[Column], given: Mapping[str, Any]) -> dict[str, float]:
    """The value of each input that has no column: the one given, or else its default."""
    in_file = {column.quantity.name for column in columns}
    absent = [quantity for quantity in problem.inputs if quantity.name not in in_file]
    constants = {q.name: math.nan if q.default is None else q.default for q in absent}
    for name, value in given.items():
        quantity = problem.quantity(name)
        if name not in constants or (values := quantity.read(value)).size != 1:
            raise InputError(f"{name} cannot be given beside a file, except as one value of an input")
        if quantity.faults(values).any():
            raise InputError(quantity.explain(values.item()))
        if not math.isnan(values.item()):
            constants[name] = values.item()
    return constants


def _read_blocks(
    layout: Layout, reader: RowReader, series_index: int | None
) -> tuple[dict[str, Array], Indices, SeriesReader, dict[int, str]]:
    """Every row's values and number, the series' names, and the titles of the columns that hold anything."""
    parts: dict[str, list[Array]] = {}
    rows, series, cells = [], SeriesReader(), 0
    titles = {index: title for index, title in enumerate(layout.titles) if tidy(title)}
    for block in layout.blocks():
        if (cells := cells + len(block.rows) * max(len(block.columns), len(layout.titles))) > MAX_CELLS:
            raise too_many_cells(layout.sheet.name)
        rows.append(block.rows)
        for name, values in reader.read(block).items():
            parts.setdefault(name, []).append(values)
        if series_index is not None:
            series.add(block.column(series_index))
        for index, column in enumerate(block.columns[: len(layout.titles)]):
            if index not in titles and not is_empty(column):
                titles[index] = ""
    if not rows:
        raise InputError(f"{layout.sheet.name} has no rows that can be read: check its quotation marks")
    return (
        {name: np.concatenate(parts.pop(name)) for name in list(parts)},
        np.concatenate(rows),
        series,
        titles,
    )


def _labels(
    layout: Layout, index: int, series: SeriesReader, rows: Indices, faults: Faults, notes: list[str]
) -> Indices | None:
    where = place(index, layout.titles[index])
    if (labels := series.labels()) is None:
        return None
    if series.filled_down:
        notes.append(f"{layout.sheet.name}, {where}: each series runs down to the next name")
    unnamed = rows[labels == UNNAMED]
    if faults:
        unnamed = np.setdiff1d(unnamed, faults.rows)
    faults.add(unnamed, where, repeat(f"{SERIES} is empty: name the test programme, as in the other rows"))
    return labels


def _skip_or_refuse(layout: Layout, faults: Faults, skip: bool, any_good: bool) -> str:
    name, count = layout.sheet.name, counted(len(faults.rows), "bad row")
    if skip and any_good:
        return f"{name}: left out {count} ({row_runs(faults.rows)})\n{faults.listing()}"
    remedy = (
        "Correct the file, or add --skip-bad-rows to leave such rows out." if any_good else "No row is left."
    )
    raise InputError(f"{name} has {count}:\n{faults.listing()}\n{remedy}")
