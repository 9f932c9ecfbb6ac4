"""Write a table as CSV or as a workbook, alone or beside the columns of the file that it came from."""

import codecs
import csv
import io
import os
import re
import stat
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from frpbond.errors import InputError
from frpbond.files import replacing
from frpbond.tables.cells import BLOCK_ROWS, Dialect, as_text, tidy
from frpbond.tables.source import WORKBOOK_SUFFIXES

if TYPE_CHECKING:
    from frpbond.tables.specimens import Origin, Specimens

Part = list[Any]  # some rows of the output, by column: arrays, or sequences of cells

# A spreadsheet runs these as formulas, unless they are only a number or a dash.
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_HARMLESS = re.compile(r" *(?:[+-][.,]?[0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?%?|-+) *")
_MAY_HOLD_FORMULA = re.compile(r"\x00[\s=+\-@]")  # at the start of any of a column's cells


def write_table(
    destination: str | Path | None, columns: Mapping[str, Any], beside: "Specimens | None" = None
) -> None:
    """Write columns of numbers, truth values or text. None, as a column or in one, and NaN are left empty.

    `destination` is a workbook if it ends in .xlsx, standard output if it is "-", and otherwise CSV. With
    `beside`, the columns of the specimens' file come first, and CSV is saved the way that file was.
    """
    origin = beside.origin if beside else None
    count = (
        len(beside.rows) if beside else max((len(c) for c in columns.values() if c is not None), default=0)
    )
    added = [[None] * count if values is None else values for values in columns.values()]
    if any(len(values) != count for values in added):
        raise ValueError(f"every column needs {count} values")
    titles = [*_kept_apart(list(origin.titles.values()) if origin else [], list(columns)), *columns]
    parts = _parts(origin.cells(beside.rows) if beside and origin else None, added, count)

    path = Path(destination or "-")
    if path.suffix.lower() == ".xlsx":
        from frpbond.tables.xlsx import write_workbook

        untyped = len(origin.titles) if origin and origin.sheet.dialect else 0
        write_workbook(path, titles, parts, count, untyped, origin.decimal if origin else ".")
    elif path.suffix.lower() in (*WORKBOOK_SUFFIXES, ".json", ".html", ".tex", ".md", ".pdf", ".png", ".svg"):
        raise InputError(f"cannot write {path}: end its name in .xlsx or .csv")
    else:
        _write_csv(path, chain([[[title] for title in titles]], parts), origin)


def _write_csv(path: Path, parts: Iterator[Part], origin: "Origin | None") -> None:
    dialect, decimal = Dialect(), "."
    if origin and origin.sheet.dialect:
        dialect, decimal = origin.sheet.dialect, origin.decimal
    if path.suffix.lower() == ".tsv":
        dialect = dialect._replace(separator="\t", separator_line=False)
    text: Iterator[str] = (_lines(part, dialect, decimal) for part in parts)
    if dialect.separator_line:
        text = chain([f"sep={dialect.separator}{dialect.line_end}"], text)
    if origin and origin.sheet.dialect is None:
        # Excel reads CSV as UTF-8 only after a byte-order mark, which plain ASCII can do without.
        text = iter(pieces := list(text))
        dialect = dialect._replace(byte_order_mark=not all(map(str.isascii, pieces)))
    _send(path, text, dialect)


def _kept_apart(titles: list[str], added: list[str]) -> list[str]:
    """Rename the file's columns that have the name of an added one, as those of an earlier run do."""
    new = {name.casefold() for name in added}
    taken = new | {tidy(title).casefold() for title in titles}
    for index, title in enumerate(titles):
        if (name := tidy(title).casefold()) in new:
            tags = chain([" (earlier)"], (f" (earlier {n})" for n in range(2, len(taken) + 2)))
            tag = next(tag for tag in tags if name + tag not in taken)
            titles[index] = title.strip() + tag
            taken.add(name + tag)
    return titles


def _parts(original: Iterator[Part] | None, added: Part, count: int) -> Iterator[Part]:
    start = 0
    while start < count:
        part = next(original) if original else []
        stop = start + (len(part[0]) if part else BLOCK_ROWS)
        yield part + [values[start:stop] for values in added]
        start = stop


def _lines(part: Part, dialect: Dialect, decimal: str) -> str:
    columns, text = [_fields(values, decimal) for values in part], io.StringIO()
    # A spreadsheet may split at a semicolon or a tab too, whatever the file's separator.
    cells = "".join(map("".join, columns))
    splits = any(mark in cells for mark in ";\t\r\n")
    if len(columns) > 1 and not (splits or '"' in cells or dialect.separator in cells):
        # Nothing needs quoting. Joining takes a fifth off the time to predict a large file.
        return (
            dialect.line_end.join(map(dialect.separator.join, zip(*columns, strict=True))) + dialect.line_end
        )
    quoting: Any = csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL
    writer = csv.writer(text, delimiter=dialect.separator, lineterminator=dialect.line_end, quoting=quoting)
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def _fields(values: Any, decimal: str) -> Sequence[str]:
    """One column as text. It is searched as a whole, and only a column that needs it goes cell by cell."""
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "fiub":
            text = "\n".join(map(repr, values.tolist())).lower()
            return text.replace("nan", "").replace(".", decimal).split("\n")
        values = values.tolist()
    if set(map(type, values)) != {str}:
        values = [as_text(cell, decimal) for cell in values]
    return list(map(_as_inert, values)) if _MAY_HOLD_FORMULA.search("\0" + "\0".join(values)) else values


def _as_inert(text: str) -> str:
    return "'" + text if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def _send(path: Path, text: Iterator[str], dialect: Dialect) -> None:
    if str(path) != "-":
        with replacing(path) as temporary, temporary.open("wb") as file:
            file.writelines(_encoded(text, dialect))
    elif hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        # A terminal, or the next program in a pipe, expects plain UTF-8.
        sys.stdout.buffer.writelines(_encoded(text, dialect if _output_is_file() else Dialect()))
        sys.stdout.buffer.flush()
    else:
        sys.stdout.writelines(text)


def _encoded(text: Iterator[str], dialect: Dialect) -> Iterator[bytes]:
    try:
        yield from codecs.iterencode(chain(["\ufeff" * dialect.byte_order_mark], text), dialect.encoding)
    except UnicodeError:
        raise InputError(
            f"the output has text that {dialect.encoding} cannot hold: write it as .xlsx"
        ) from None


def _output_is_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False
