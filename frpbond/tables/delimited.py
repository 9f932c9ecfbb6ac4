"""Read a text file of separated cells.

The file is held as bytes and decoded as it is read, so memory is its size plus one block of rows.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, tee
from typing import Any

from frpbond.errors import InputError
from frpbond.tables.cells import Block, Dialect, Sheet
from frpbond.tables.limits import MAX_CELLS, MAX_LINE_BYTES, MAX_ROWS, too_many_cells
from frpbond.tables.options import flag

SEPARATORS = ",;\t"


def text_sheets(content: bytes, name: str, encoding: str) -> list["TextSheet"]:
    """The file under each separator that it may have. The header tells which is right."""
    _check_limits(content, name)
    text = _decoded(content, name, encoding)
    first = io.TextIOWrapper(io.BytesIO(content), encoding, newline="").readline()
    stated = re.fullmatch(r'\ufeff?"?sep=([^\w"\r\n])"?[,;\t]*\s*', first, re.IGNORECASE)
    line_end = "\r\n" if first.endswith("\r\n") else "\n"
    dialect = Dialect(",", line_end, encoding, first[:1] == "\ufeff", bool(stated))
    return [
        TextSheet(content, name, dialect._replace(separator=separator), spaced=f'{separator} "' in text)
        for separator in (stated[1] if stated else SEPARATORS)
    ]


class TextSheet(Sheet):
    """`spaced` tells that a space may stand between a separator and a quotation mark."""

    dialect: Dialect

    def __init__(self, content: bytes, name: str, dialect: Dialect, spaced: bool) -> None:
        self.name = name
        self.dialect = dialect
        self._content = content
        self._style: dict[str, Any] = {"delimiter": dialect.separator, "skipinitialspace": spaced}
        self._checked = False

    def all_rows(self) -> Iterator[list[str]]:
        # Under the wrong separator, quotation marks seem to be misplaced. The right one is checked in `blocks`.
        with suppress(csv.Error):
            yield from csv.reader(self._lines(), **self._style)

    def blocks(self, after: int) -> Iterator[Block]:
        if not self._checked:
            self._check_quotes()
            self._checked = True
        return super().blocks(after)

    def _lines(self) -> Iterator[str]:
        file = io.TextIOWrapper(io.BytesIO(self._content), self.dialect.encoding, newline="")
        file.read(self.dialect.byte_order_mark)
        return chain([""] * self.dialect.separator_line, islice(file, self.dialect.separator_line, None))

    def _check_quotes(self) -> None:
        if b'"' not in self._content and max(map(len, self._lines())) < csv.field_size_limit():
            return
        lines, copy = tee(self._lines())
        reader, number, done = csv.reader(lines, **self._style), 1, 0
        try:
            for cells in reader:
                if len(own := list(islice(copy, reader.line_num - done))) > 1:
                    self._check_line_breaks(own, len(cells))
                number, done = number + 1, reader.line_num
        except csv.Error:
            raise InputError(
                f'{self.name}, row {number}: a cell opens with a quotation mark (") that is not '
                "closed, or is too long to read: remove the mark, or close it"
            ) from None

    def _check_line_breaks(self, lines: list[str], width: int) -> None:
        """A stray quotation mark would swallow the rows below it."""
        list(csv.reader(lines, strict=True, **self._style))
        if width >= 5 and all(line.count(self.dialect.separator) == width - 1 for line in lines):
            raise csv.Error  # each line is a whole row: these are ditto marks


def _check_limits(content: bytes, name: str) -> None:
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_ROWS:
        raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} lines: split it")
    if max(map(content.count, SEPARATORS.encode())) > MAX_CELLS:
        raise too_many_cells(name)
    for stop in range(MAX_LINE_BYTES, len(content) + 1, MAX_LINE_BYTES):
        if not re.search(b"[\r\n]", content[stop - MAX_LINE_BYTES : stop]):
            raise InputError(
                f"{name} has a line longer than the limit of {MAX_LINE_BYTES:,} characters: "
                "give a table with one specimen on each line"
            )


def _decoded(content: bytes, name: str, encoding: str) -> str:
    try:
        text = content.decode(encoding)
        if "\0" not in text[:4]:  # UTF-16 is valid as UTF-8, but no title starts so
            return text
        line = 1
    except UnicodeError as error:
        line = len(content[: getattr(error, "start", 0) + 1].splitlines())
    except (LookupError, ValueError):
        raise InputError(f"the encoding {encoding!r} is not known: try cp1252, utf-16 or gb18030") from None
    raise InputError(
        f"{name} is not {encoding.upper()} text (line {line}): save it as CSV UTF-8, or name its encoding, "
        f"as in {flag('--encoding', 'cp1252')} (Western Windows) or utf-16 (Excel's Unicode text)"
    )
