"""Read a table's rows. Stop and ask where something unused could change the result."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from frpbond.arrays import Array, Indices, Mask
from frpbond.errors import InputError, option
from frpbond.tables.cells import Block, is_empty, tidy
from frpbond.tables.columns import SERIES, find_series, locate, place
from frpbond.tables.faults import counted, row_runs
from frpbond.tables.headers import Matcher
from frpbond.tables.inputs import find_inputs
from frpbond.tables.labels import UNNAMED, Labels, unwanted_rows
from frpbond.tables.layout import Layout
from frpbond.tables.limits import MAX_CELLS, too_many_cells
from frpbond.tables.numbers import Notation, find_notation
from frpbond.tables.options import ReadOptions, column_flag, flag
from frpbond.tables.rows import RowReader
from frpbond.tables.stray_text import other_header, remarks_in_rows, stray_measures, stray_units
from frpbond.tables.unused import UnusedColumns
from frpbond.tables.values import ColumnReader


class Table:
    """A table that has been read. `left_out` has the reasons, if known already, why columns are not used."""

    def __init__(
        self,
        layout: Layout,
        matcher: Matcher,
        options: ReadOptions,
        given: Mapping[str, Any],
        left_out: Mapping[int, str] | None = None,
    ) -> None:
        self.layout, self.matcher, self.options = layout, matcher, options
        self.inputs = find_inputs(layout, matcher, given)
        self.notation = cache(self._find_notation)
        self.notes: list[str] = []
        taken = [column.position for column in self.inputs.columns]
        series = (
            find_series(layout, matcher.chosen, [*taken, *layout.beside]) if matcher.with_target else None
        )
        by = None if options.by is None else locate(layout, options.by, option(f"--by {options.by}"))
        unwanted, filters = unwanted_rows(layout, options.where, series)
        self.label_columns = {
            name: index for name, index in ((SERIES, series), ("by", by)) if index is not None
        }
        self.filter_columns = sorted(filters)
        # Why rows are not used, and which.
        self.dropped: dict[str, Indices] = {f"not chosen by {option('--where', 'where')}": unwanted}
        if options.hidden_rows == "skip":
            self.dropped["hidden"] = np.array(layout.sheet.hidden_rows, dtype=np.intp)
        self._labels = {index: Labels(index == series) for index in self.label_columns.values()}
        self._readers = [ColumnReader(layout, column, self.notation) for column in self.inputs.columns]
        self._row_reader = RowReader(layout, self.inputs, self._readers, options.keep_rows)
        self._unused = UnusedColumns(layout, matcher, self.inputs, {*taken, *self._labels, *filters})
        self.rows, self._values = self._read_blocks()
        self.kept: Mask = ~np.isin(self.rows, np.concatenate(list(self.dropped.values())))
        self.unused_columns, doubts = self._unused.judge(left_out or {})
        self._ask(doubts)
        self._drop_bad_rows()

    def columns(self) -> dict[str, Array]:
        problem, count = self.inputs.problem, int(self.kept.sum())
        values = {name: np.broadcast_to(value, count) for name, value in self.inputs.constants.items()}
        values |= (
            self._values if self.kept.all() else {name: x[self.kept] for name, x in self._values.items()}
        )
        wanted = [*problem.inputs, *[problem.target] * self.matcher.with_target]
        return problem.without_missing_parts({quantity.name: values[quantity.name] for quantity in wanted})

    def series(self) -> Indices | None:
        labels = self._labels.get(self.label_columns.get(SERIES, -1))
        return labels.ranks()[self.kept] if labels and labels.names else None

    def groups(self) -> np.ndarray | None:
        labels = self._labels.get(self.label_columns.get("by", -1))
        return labels.words()[self.kept].astype(str) if labels else None

    def gaps(self, name: str) -> int:
        """In how many of the rows that are kept an optional input's column is empty."""
        rows = self._row_reader.gaps.get(name)
        return int(np.isin(np.concatenate(rows), self.rows[self.kept]).sum()) if rows else 0

    def titles(self) -> dict[int, str]:
        """Of the columns that have a title or hold anything, with the units that were stated elsewhere."""
        filled = {*self._unused.filled, *self._labels, *self.filter_columns}
        titles = {i: title for i, title in enumerate(self.layout.titles) if tidy(title) or i in filled}
        titles |= {column.position: column.title for column in self.inputs.columns}
        return {index: titles[index] for index in sorted(titles)}

    def _find_notation(self) -> Notation:
        if self.options.decimal:
            return Notation(self.options.decimal, certain=True, stated=True)
        numeric = [column.position for column in self.inputs.columns if not column.quantity.choices]
        dialect = self.layout.sheet.dialect
        return find_notation(self.layout.blocks(), numeric, dialect.separator if dialect else None)

    def _read_blocks(self) -> tuple[Indices, dict[str, Array]]:
        """Every row's number, and its values for what is not the same in all rows."""
        layout, constants = self.layout, self.inputs.constants
        unwanted = np.unique(np.concatenate(list(self.dropped.values())))
        parts: dict[str, list[Array]] = {}
        rows, aside, cells = [], [], 0
        for block in layout.blocks():
            if (cells := cells + len(block.rows) * max(len(block.columns), len(layout.titles))) > MAX_CELLS:
                raise too_many_cells(layout.sheet.name)
            rows.append(block.rows)
            aside.append(block.rows[only_beside := self._only_beside(block)])
            near = unwanted[slice(*np.searchsorted(unwanted, [block.rows[0], block.rows[-1] + 1]))]
            values = self._row_reader.read(block, np.isin(block.rows, near) | only_beside)
            for name in values.keys() - constants.keys():
                parts.setdefault(name, []).append(values[name])
            for index, labels in self._labels.items():
                labels.add(block.column(index))
            self._unused.add(block, values)
        if not rows:
            raise InputError(f"{layout.sheet.name} has no rows that can be read: check its quotation marks")
        self.dropped["another table"] = np.concatenate(aside)
        return np.concatenate(rows), {name: np.concatenate(parts.pop(name)) for name in list(parts)}

    def _only_beside(self, block: Block) -> Mask:
        """The rows in which only a table beside this one has cells."""
        if not self.layout.beside:
            return np.zeros(len(block.rows), dtype=bool)
        own = (cells for index, cells in enumerate(block.columns) if index not in self.layout.beside)
        return np.array(list(map(is_empty, zip(*own, strict=True))))

    def _ask(self, doubts: list[str]) -> None:
        """All the questions in one message, so that no flag answers one unseen."""
        layout, text_rows = self.layout, self._row_reader.text_rows
        if message := other_header(layout, self.matcher, self.inputs.columns, text_rows):
            raise InputError(message)
        if not self.inputs.problem.from_table:
            remarks = [*remarks_in_rows(layout, text_rows), *self._unused.remarks]
            doubts = [*doubts, *stray_units(layout, self._readers, remarks)]
            doubts += stray_measures(layout, self.matcher, self.inputs.columns, remarks)
        doubts = [] if self.options.ignore_unused else doubts
        if lines := [*self._obstacles(), *doubts]:
            ending = [f"If nothing that is unused matters, add {flag('--ignore-unused')}."] * bool(doubts)
            if len(lines) == 1 and not ending:
                raise InputError(f"{layout.sheet.name}, {lines[0]}")
            raise InputError("\n".join([f"{layout.sheet.name}:", *(f"  {line}" for line in lines), *ending]))

    def _obstacles(self) -> Iterator[str]:
        """What no flag but its own can settle."""
        for reader in self._readers:
            if fault := reader.whole_fault(reader.column.quantity is self.inputs.problem.target):
                yield fault
        for name, reason in self._row_reader.needed.items():
            yield f"{reason}. It has no column: add {option(f'--{name} VALUE')} or {column_flag(name, 'COLUMN')}"
        hidden = self.rows[self.kept & np.isin(self.rows, self.layout.sheet.hidden_rows)]
        if len(hidden) and self.matcher.with_target and self.options.hidden_rows is None:
            yield (
                f"{'row' if len(hidden) == 1 else 'rows'} {row_runs(hidden)}: hidden among the tests. Add "
                f"{flag('--hidden-rows', 'skip')} to leave such rows out, or {flag('--hidden-rows', 'keep')}"
            )

    def _drop_bad_rows(self) -> None:
        name, faults = self.layout.sheet.name, self._row_reader.faults
        if (series := self.series()) is not None:
            index = self.label_columns[SERIES]
            where = place(index, self.layout.titles[index])
            unnamed = np.setdiff1d(self.rows[self.kept][series == UNNAMED], faults.rows)
            faults.add(
                unnamed, where, repeat(f"{SERIES} is empty: name the test programme, as in the other rows")
            )
            if self._labels[index].ran_down:
                self.notes.append(f"{name}, {where}: each series runs down to the next name")
        if faults:
            self.dropped["bad"], count = faults.rows, counted(len(faults.rows), "bad row")
            self.kept &= ~np.isin(self.rows, faults.rows)
            if not (self.options.skip_bad_rows and self.kept.any()):
                skip = f"Correct the file, or add {flag('--skip-bad-rows')} to leave such rows out."
                raise InputError(
                    f"{name} has {count}:\n{faults.listing()}\n{skip if self.kept.any() else 'No row is left.'}"
                )
            self.notes.append(f"{name}: left out {count} ({row_runs(faults.rows)})\n{faults.listing()}")
        if not self.kept.any():
            raise InputError(
                f"no row of {name} is left: {' or '.join(k for k, r in self.dropped.items() if len(r))}"
            )
