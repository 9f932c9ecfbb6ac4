"""Tables, notes and progress for a person at a terminal."""

import json
import math
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO


def number(value: float | None, digits: int = 4) -> str:
    """A number to a few significant digits, with a dash for none."""
    if value is None or math.isnan(value):
        return "-"
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:#.{digits}g}"


def format_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> str:
    """Aligned columns. `align` holds "<" or ">" for each; by default all but the first go right."""
    lines = [header, *rows]
    sides = (align or "<").ljust(len(header), ">")
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(line, sides, widths, strict=True)
        ).rstrip()
        for line in lines
    )


def printable(text: str) -> str:
    """A user's text on one line, without the control characters that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def paragraph(text: str, indent: str = "") -> str:
    """Text wrapped for a terminal, with later lines indented."""
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)


def records(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A table's columns as rows."""
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def print_json(document: Any, file: TextIO | None = None) -> None:
    """Indented, with an array on one line, and NaN or infinity as null."""
    (file or sys.stdout).writelines(_json_pieces(document, "\n"))
    print(file=file)


def _json_pieces(value: Any, margin: str) -> Iterator[str]:
    """In pieces, so that only one long array is text at a time."""
    keyed = isinstance(value, dict)
    if (keyed and value) or (isinstance(value, list | tuple) and value and isinstance(value[0], dict)):
        yield "[{"[keyed]
        for index, entry in enumerate(value):
            yield f"{',' * bool(index)}{margin}  {json.dumps(entry) + ': ' if keyed else ''}"
            yield from _json_pieces(value[entry] if keyed else entry, margin + "  ")
        yield margin + "]}"[keyed]
    elif hasattr(value, "tolist") or isinstance(value, float):
        numbers = json.dumps(value if isinstance(value, float) else value.tolist())
        yield re.sub("NaN|-?Infinity", "null", numbers)
    else:
        yield json.dumps(value, allow_nan=False)


def note(*messages: str) -> None:
    """Tell the user something, apart from the result."""
    for message in messages:
        print(f"note: {message}", file=sys.stderr)


class Progress:
    """Call with (done, total) to show a bar on standard error, if that is a terminal."""

    WIDTH = 30

    def __init__(self, label: str) -> None:
        self.label = label

    def __call__(self, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            return
        bar = ("#" * (self.WIDTH * done // total)).ljust(self.WIDTH, ".")
        line = f"{self.label} [{bar}] {done}/{total}"
        # The finished bar is wiped, so that the result starts on a clean line.
        print("\r" + (line if done < total else " " * len(line) + "\r"), end="", file=sys.stderr, flush=True)
