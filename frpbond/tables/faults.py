"""Collect what is wrong in a file's rows, so that one message lists it all."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from frpbond.arrays import Indices

SHOWN_PER_PLACE = 8  # a wrong unit spoils a whole column, and must not hide the other columns' faults
MAX_SHOWN = 50
MAX_RUNS = 1000


class Faults:
    def __init__(self) -> None:
        self._rows: list[Indices] = []
        self._shown: list[tuple[int, str]] = []
        self._counts: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self._rows)

    def add(self, rows: Indices, place: str, reasons: Iterable[str]) -> None:
        """Rows that are bad at one place, such as a column. Only the reasons that are shown get worded."""
        if len(rows):
            room = max(SHOWN_PER_PLACE - self._counts[place], 0)
            for row, reason in zip(rows[:room].tolist(), reasons, strict=False):
                self._shown.append((row, f"row {row}{', ' if place else ''}{place}: {reason}"))
            self._counts[place] += len(rows)
            self._rows.append(rows)

    @property
    def rows(self) -> Indices:
        return np.unique(np.concatenate([np.zeros(0, np.intp), *self._rows]))

    def listing(self) -> str:
        lines = [line for _, line in sorted(self._shown, key=lambda fault: fault[0])[:MAX_SHOWN]]
        if (more := self._counts.total() - len(lines)) > 0:
            places = [
                place for place, count in self._counts.most_common(5) if place and count > SHOWN_PER_PLACE
            ]
            lines.append(f"and {more:,} more" + (f", mostly in {' and '.join(places)}" if places else ""))
        return "\n".join(f"  {line}" for line in lines)


def row_runs(rows: Indices) -> str:
    """Sorted row numbers in short.

    >>> row_runs(np.array([2, 3, 4, 9]))
    '2-4, 9'
    """
    breaks = np.flatnonzero(np.diff(rows) > 1)
    firsts, lasts = rows[np.r_[0, breaks + 1]], rows[np.r_[breaks, -1]]
    runs = zip(firsts[:MAX_RUNS].tolist(), lasts[:MAX_RUNS].tolist(), strict=True)
    text = ", ".join(f"{first}-{last}" if last > first else str(first) for first, last in runs)
    return text + f" and others up to {rows[-1]}" * (len(firsts) > MAX_RUNS)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
