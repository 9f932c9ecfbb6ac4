"""Read a text file of separated cells, a block at a time.

The file is held as bytes and decoded as it is read, so memory is its size plus one block.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, repeat
from typing import TextIO

import numpy as np

from frpbond.errors import InputError
from frpbond.tables.cells import Block, Dialect, Row, is_empty, pack, within_limit
from frpbond.tables.limits import LONGEST_ROW, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, too_many_cells

SEPARATORS = ",;\t"
BLOCK_CHARACTERS = 1 << 17


def text_sheets(content: bytes, name: str, encoding: str) -> list["TextSheet"]:
    """The file under each separator that it may have. The header tells which is right."""
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_ROWS:
        raise InputError(f"{name} has more than the limit of {MOST_ROWS:,} lines: split it")
    if max(map(content.count, SEPARATORS.encode())) > MOST_CELLS:
        raise too_many_cells(name)
    with _decoded(content, name, encoding) as file:
        first = file.readline(LONGEST_ROW)
        if "\0" in first:
            raise UnicodeError  # NUL is valid in UTF-8, but no title holds one
    stated = re.fullmatch(r'\ufeff?"?sep=([^\w"\r\n])"?[,;\t]*\s*', first, re.IGNORECASE)
    line_end = "\r\n" if first.endswith("\r\n") else "\n"
    return [
        TextSheet(content, name, Dialect(separator, line_end, encoding, first[:1] == "\ufeff", bool(stated)))
        for separator in (stated[1] if stated else SEPARATORS)
    ]


class TextSheet:
    hides_percentages = False

    def __init__(self, content: bytes, name: str, dialect: Dialect) -> None:
        self.name = name
        self.dialect = dialect
        self._content = content

    def head(self, count: int) -> list[Row]:
        with _decoded(self._content, self.name, self.dialect.encoding) as file:
            rows = _Reader(file, self.name, self.dialect).unchecked_rows()
            return [within_limit(row, self.name) for row in islice(rows, count)]

    def blocks(self, after: int) -> Iterator[Block]:
        with _decoded(self._content, self.name, self.dialect.encoding) as file:
            yield from _Reader(file, self.name, self.dialect).blocks(after)


class _Reader:
    """One pass over a file."""

    def __init__(self, file: TextIO, name: str, dialect: Dialect) -> None:
        self._file = file
        self._name = name
        self._separator = dialect.separator
        self._row = int(dialect.separator_line)  # the last one read
        file.read(dialect.byte_order_mark)
        if dialect.separator_line:
            file.readline()

    def unchecked_rows(self) -> Iterator[Row]:
        """For trying a separator: under the wrong one, quotation marks seem to be misplaced."""
        for text in self._pieces():
            yield from self._split(text, check=False)

    def blocks(self, after: int) -> Iterator[Block]:
        for text in self._pieces():
            if self._row >= after and (block := self._split_plain(text)):
                yield block
            else:
                yield from pack([row for row in self._split(text) if row[0] > after], self._name)

    def _pieces(self) -> Iterator[str]:
        """The text in runs of whole lines."""
        while text := self._file.read(BLOCK_CHARACTERS):
            rest = self._file.readline(LONGEST_ROW)
            if len(rest) == LONGEST_ROW:
                raise InputError(
                    f"{self._name} has a line longer than the limit of {LONGEST_ROW:,} characters: "
                    "give a table with one specimen on each line"
                )
            yield text + rest

    def _split_plain(self, text: str) -> Block | None:
        """The quick way, for text with no quotes, no empty rows and the same number of cells on each line."""
        if '"' in text:
            return None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.removesuffix("\n").split("\n")
        counts = set(map(str.count, lines, repeat(self._separator)))
        width = counts.pop() + 1
        if counts or width > MOST_COLUMNS:
            return None
        cells = self._separator.join(lines).split(self._separator)
        columns = [cells[index::width] for index in range(width)]
        if not any(map(_surely_full, columns)):
            return None
        first, self._row = self._row + 1, self._row + len(lines)
        return Block(np.arange(first, self._row + 1), columns, np.full(len(lines), width))

    def _split(self, text: str, check: bool = True) -> Iterator[Row]:
        """The rows that begin in `text`. A quoted cell may run on past its end."""
        lines = io.StringIO(text, newline="").readlines()
        count, start = len(lines), 0
        spaced = f'{self._separator} "' in text
        source = chain(lines[:], _run_on(self._file, lines))
        reader = csv.reader(source, delimiter=self._separator, skipinitialspace=spaced)
        try:
            for cells in reader:
                end = reader.line_num
                if check and end > start + 1:
                    self._check_line_breaks(lines[start:end], len(cells), spaced)
                self._row += 1
                if cells and (cells[0][:1].isalnum() or not is_empty(cells)):
                    yield self._row, cells
                if (start := end) >= count:
                    return
        except csv.Error:
            if check:
                raise InputError(
                    f'{self._name}, row {self._row + 1}: a cell opens with a quotation mark (") that is not '
                    "closed, or is too long to read: remove the mark, or close it"
                ) from None

    def _check_line_breaks(self, lines: list[str], width: int, spaced: bool) -> None:
        """A stray quotation mark would swallow the rows below it."""
        list(csv.reader(lines, delimiter=self._separator, skipinitialspace=spaced, strict=True))
        if width >= 5 and all(line.count(self._separator) == width - 1 for line in lines):
            raise csv.Error  # each line is a whole row: these are ditto marks


def _surely_full(column: list[str]) -> bool:
    joined = "".join(column)
    return joined.isascii() and "\0" not in joined and all(map(str.strip, column))


def _run_on(file: TextIO, lines: list[str]) -> Iterator[str]:
    """Further lines for a row that is not finished, which are also added to `lines`."""
    room = LONGEST_ROW
    while line := file.readline(room):
        if not (room := room - len(line)):
            raise csv.Error
        lines.append(line)
        yield line


@contextmanager
def _decoded(content: bytes, name: str, encoding: str) -> Iterator[TextIO]:
    stream = io.BytesIO(content)
    try:
        file = io.TextIOWrapper(stream, encoding, newline="")
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding!r} is not known: try cp1252, utf-16 or gb18030") from None
    try:
        yield file
    except UnicodeError as error:
        place = ""
        if isinstance(error, UnicodeDecodeError):
            offset = stream.tell() - len(error.object) + error.start
            line = max(content.count(b"\n", 0, offset), content.count(b"\r", 0, offset)) + 1
            place = f" (line {line})"
        raise InputError(
            f"{name} is not {encoding.upper()} text{place}: save it as CSV UTF-8, or name its encoding, "
            "such as --encoding cp1252 (Western Windows) or --encoding utf-16 (Excel's Unicode text)"
        ) from None
