"""Open a file, or standard input, as the sheets that may hold its table."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from frpbond.errors import InputError
from frpbond.tables.cells import Sheet
from frpbond.tables.delimited import text_sheets
from frpbond.tables.limits import MAX_BYTES
from frpbond.tables.options import flag
from frpbond.tables.workbook import Workbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Source = str | Path | Mapping[str, Any]  # a path, "-", or columns in memory


def open_sheets(source: Source, sheet: str | None, encoding: str | None) -> Iterator[Sheet]:
    """A workbook's visible sheets or the one asked for; for text, one sheet for each possible separator."""
    if not isinstance(source, str | os.PathLike):
        from frpbond.tables.memory import MemorySheet

        return iter([MemorySheet(source)])
    name = "standard input" if str(source) == "-" else str(source)
    content = _content(source, name)
    if not content:
        raise InputError(f"{name} is empty: give a table with a header row and one row for each specimen")
    if content.startswith(WORKBOOK_SIGNATURES) or Path(source).suffix.lower() in WORKBOOK_SUFFIXES:
        book = Workbook(content, name)
        return map(book.sheet, book.visible if sheet is None else [str(sheet)])
    if sheet is not None:
        raise InputError(f"{name} is a text file, which has no sheets: leave out {flag('--sheet', sheet)}")
    return iter(text_sheets(content, name, encoding or "utf-8"))


def table_name(source: object) -> str:
    """What a result calls the table. It keeps no folder names."""
    if not isinstance(source, str | os.PathLike):
        return "a table in memory"
    return "standard input" if str(source) == "-" else Path(source).name


def _content(source: str | Path, name: str) -> bytes:
    try:
        size = 0 if str(source) == "-" else Path(source).stat().st_size  # 0 for a pipe too
        with nullcontext(sys.stdin.buffer) if str(source) == "-" else Path(source).open("rb") as file:
            content = file.read(size or MAX_BYTES + 1) if size <= MAX_BYTES else b""
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    if max(size, len(content)) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB: split it")
    return content
