"""Write a table as an .xlsx workbook, in which text is always stored as text."""

import datetime
import io
import math
import re
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.errors import InputError
from frpbond.files import replacing
from frpbond.tables.cells import Cell, Labelled, Percent, as_text, quoted
from frpbond.tables.workbook import excel_module

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767

TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def write_workbook(
    path: Path, titles: Sequence[str], parts: Iterable[Sequence[Any]], count: int, untyped: int, decimal: str
) -> None:
    """`parts` hold `count` rows in all, by column.

    The first `untyped` columns come from a text file: there, text that is a number with the mark `decimal`
    is stored as a number.
    """
    if count >= SHEET_ROWS:
        raise InputError(f"{count:,} rows and a header do not fit on a sheet of {path}: write CSV")
    xlsxwriter, content = excel_module("xlsxwriter"), io.BytesIO()
    with replacing(path) as temporary, tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": scratch})
        sheet = _SheetWriter(book, untyped, decimal)
        try:
            sheet.write_header(titles)
            for part in parts:
                sheet.write_rows(part)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            sheet.release()
        temporary.write_bytes(content.getbuffer())


class _SheetWriter:
    def __init__(self, book: Any, untyped: int, decimal: str) -> None:
        self._sheet = book.add_worksheet("results")
        self._bold = book.add_format({"bold": True})
        self._format = cache(lambda code: book.add_format({"num_format": code}))
        self._untyped = untyped
        self._row = 0
        # Only what surely is a number: 007, 1E5 and twenty digits may be names.
        self._number = re.compile(
            rf" *-?(?:0|[1-9][0-9]{{0,14}})(?:[{decimal}]([0-9]+))?([eE][+-][0-9][0-9]?)? *"
        ).fullmatch

    def write_header(self, titles: Sequence[str]) -> None:
        self._sheet.freeze_panes(1, 0)
        for column, title in enumerate(titles):
            self._sheet.set_column(column, column, min(max(len(title) + 2, 11), 40))
            self._write_text(column, title, self._bold)

    def write_rows(self, part: Sequence[Any]) -> None:
        for cells in zip(*(c.tolist() if isinstance(c, np.ndarray) else c for c in part), strict=True):
            self._row += 1
            for column, cell in enumerate(cells):
                self._write(column, cell)

    def release(self) -> None:
        """Close the scratch file of rows, which stays open after a failure."""
        with suppress(OSError):
            self._sheet.row_data_fh.close()

    def _write(self, column: int, cell: Cell) -> None:
        if column < self._untyped and (number := self._number(cell)):
            decimals = number[1] or ""
            zeros = decimals.endswith("0") and not number[2] and len(decimals) < 16
            shown = self._format("0." + "0" * len(decimals)) if zeros else None
            self._sheet.write_number(self._row, column, float(cell.replace(",", ".")), shown)
        elif isinstance(cell, bool):
            self._sheet.write_boolean(self._row, column, cell)
        elif isinstance(cell, int | float) and math.isfinite(cell):
            shown = self._format("0.0###%") if isinstance(cell, Percent) else None
            if isinstance(cell, Labelled):
                shown = self._format(f'General" {cell.unit}"')
            self._sheet.write_number(self._row, column, cell, shown)
        elif type(cell) in TIME_FORMATS:
            self._sheet.write_datetime(self._row, column, cell, self._format(TIME_FORMATS[type(cell)]))
        else:
            self._write_text(column, as_text(cell))

    def _write_text(self, column: int, text: str, *style: Any) -> None:
        if len(text) > CELL_CHARACTERS:
            raise InputError(f"the text {quoted(text)} is too long for a workbook's cell: write CSV")
        if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
            self._sheet.write_rich_string(self._row, column, "<", "r", text[2:], *style)
        elif text:
            self._sheet.write_string(self._row, column, text, *style)
