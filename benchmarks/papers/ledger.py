"""Published values beside ours. A verdict follows from the two values, or from the data that gave ours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array
from frpbond.cli.terminal import number
from frpbond.report.papers.text import shown
from frpbond.workflows.papers.result import Quartiles, quartiles

MATCHED = "matched"
CONTRADICTED = "contradicted"
SUBSTITUTE = "run on substitute data"
GENERATED = "run on generated data"
NOT_REPRODUCIBLE = "not reproducible"
REMARK = "remark"


@dataclass(frozen=True)
class Entry:
    table: str
    item: str
    published: str
    ours: str  # by the paper's protocol
    unseen: str  # with whole series held out
    verdict: str


@dataclass
class Ledger:
    entries: list[Entry] = field(default_factory=list)

    def compare(
        self,
        table: str,
        item: str,
        published: str,
        ours: float,
        tolerance: float | None = None,
        *,
        otherwise: str = CONTRADICTED,
    ) -> None:
        """Matched within `tolerance`: by default one in the last printed digit, as the papers also truncate."""
        allowed = 10.0 ** -_decimals(published) if tolerance is None else tolerance
        agree = abs(ours - float(published)) <= allowed * (1 + 1e-9)
        self._judge(table, item, published, _beside(published, ours), agree, otherwise)

    def remark(self, table: str, item: str, published: str, ours: float) -> None:
        """A value that helps to read a published one, and tests no claim of the paper."""
        self.entries.append(Entry(table, item, published, _beside(published, ours), "", REMARK))

    def same(self, table: str, item: str, published: object, ours: object) -> None:
        """Matched if a count, a word or an order is exactly the published one."""
        self._judge(table, item, str(published), str(ours), str(published) == str(ours))

    def within(self, table: str, item: str, low: float, high: float, ours: ArrayLike) -> None:
        """Matched if all our values lie in the range that the paper states or implies."""
        least, most = np.min(ours), np.max(ours)
        ours_range = " to ".join(dict.fromkeys([number(least), number(most)]))
        stated = f"at least {low:g}" if np.isinf(high) else f"{low:g} to {high:g}"
        self._judge(table, item, stated, ours_range, bool(low <= least and most <= high))

    def rerun(
        self,
        table: str,
        item: str,
        published: str,
        ours: ArrayLike,
        unseen: ArrayLike | None = None,
        *,
        generated: bool = False,
    ) -> None:
        """Our value on other tests, which can neither match nor contradict. Runs show as `spread` does."""
        scores = ("" if values is None else spread(values) for values in (ours, unseen))
        self.entries.append(Entry(table, item, published, *scores, GENERATED if generated else SUBSTITUTE))

    def missing(self, table: str, item: str, reason: str) -> None:
        self.entries.append(Entry(table, f"{item}: {reason}", "", "", "", NOT_REPRODUCIBLE))

    def in_order(self) -> list[Entry]:
        """Tables first, then equations, figures and the text."""
        return sorted(self.entries, key=lambda entry: _place(entry.table))

    def summary(self) -> dict[str, Counter[str]]:
        """For each table, how many entries got each verdict."""
        counts: dict[str, Counter[str]] = {}
        for entry in self.in_order():
            counts.setdefault(entry.table, Counter())[entry.verdict] += 1
        return counts

    def _judge(
        self, table: str, item: str, published: str, ours: str, agree: bool, otherwise: str = CONTRADICTED
    ) -> None:
        self.entries.append(Entry(table, item, published, ours, "", MATCHED if agree else otherwise))


def spread(runs: ArrayLike) -> str:
    """Several runs as "median (lower quartile to upper quartile)"."""
    cell = quartiles(runs)
    return "{} ({} to {})".format(*map(shown, cell)) if isinstance(cell, Quartiles) else shown(cell)


def listed(values: Sequence[object] | Array) -> str:
    return " ".join(map(str, values))


def _decimals(published: str) -> int:
    return -int(Decimal(published or "0").as_tuple().exponent)


def _beside(published: str, ours: float) -> str:
    """With three more decimals than were printed, unless it is a count."""
    return str(ours) if isinstance(ours, int | np.integer) else f"{ours:.{_decimals(published) + 3}f}"


def _place(table: str) -> tuple[bool, str, int]:
    kind, _, numbers = table.partition(" ")
    return not kind.startswith("Table"), kind.rstrip("s"), int(numbers.split("-")[0] or 0)
