"""What the commands print: tables, JSON, notes and progress."""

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
    styles = [f"{side}{width}" for side, width in zip(sides, widths, strict=True)]
    return "\n".join("  ".join(map(format, line, styles)).rstrip() for line in lines)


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
    """In pieces, so that only one long array is text at a time. `margin` is a newline and the present indent."""
    if isinstance(value, dict) and value:
        entries = [(f"{json.dumps(key)}: ", item) for key, item in value.items()]
        yield from _json_block("{", entries, "}", margin)
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        yield from _json_block("[", [("", item) for item in value], "]", margin)
    elif hasattr(value, "tolist") or isinstance(value, float):
        numbers = json.dumps(value if isinstance(value, float) else value.tolist())
        yield re.sub("NaN|-?Infinity", "null", numbers)
    else:
        yield json.dumps(value, allow_nan=False)


def _json_block(opening: str, entries: list[tuple[str, Any]], closing: str, margin: str) -> Iterator[str]:
    """An entry a line, each after its label."""
    yield opening
    inner, separator = margin + "  ", ""
    for label, item in entries:
        yield separator + inner + label
        yield from _json_pieces(item, inner)
        separator = ","
    yield margin + closing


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
