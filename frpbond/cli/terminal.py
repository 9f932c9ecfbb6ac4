"""What the commands print: tables, JSON, notes and progress."""

import json
import math
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

import numpy as np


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


def paragraph(text: str, indent: str = "") -> str:
    """Text wrapped for a terminal, with later lines indented."""
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)


def records(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A table's columns as rows."""
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def print_json(document: Any, file: TextIO | None = None, indent: int | None = 2) -> None:
    """With null for NaN and infinity. Without `indent`, long arrays are written several times as fast."""
    print(json.dumps(_finite(document), indent=indent, default=_listed, allow_nan=False), file=file)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _listed(array: Any) -> Any:
    if array.dtype.kind == "f":
        array = np.where(np.isfinite(array), array, np.array(None))
    return array.tolist()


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
