"""What a paper's whole procedure finds: tables whose cells know their spread, and the predictions behind them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from frpbond.results import COLUMN_WIDTH, Tabular
from frpbond.tables.account import Reading
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Trial

LEARNER, DEFAULT, EQUATION = "the paper's learners", "frpbond's defaults", "the equations"


class Quartiles(NamedTuple):
    median: float
    lower_quartile: float
    upper_quartile: float


class Moments(NamedTuple):
    mean: float
    sd: float


# A Decimal is a published value, with its printed digits.
Cell = str | int | float | Decimal | Quartiles | Moments | None


def quartiles(runs: ArrayLike) -> Cell:
    """The centre and spread of the runs that have a value.

    >>> quartiles([1, 2, 3, 4, 500, np.nan]), quartiles([2.5])
    (Quartiles(median=3.0, lower_quartile=2.0, upper_quartile=4.0), 2.5)
    """
    known = _known(runs)
    return Quartiles(*np.quantile(known, [0.5, 0.25, 0.75]).tolist()) if len(set(known)) > 1 else _only(known)


def moments(runs: ArrayLike) -> Cell:
    """As `quartiles`, for a paper that reports means."""
    known = _known(runs)
    return (
        Moments(float(np.mean(known)), float(np.std(known, ddof=1))) if len(set(known)) > 1 else _only(known)
    )


def _known(runs: ArrayLike) -> list[float]:
    values = np.ravel(np.asarray(runs, dtype=float))
    return values[np.isfinite(values)].tolist()


def _only(values: list[float]) -> float | None:
    return values[0] if values else None


def centre(cell: Cell) -> Any:
    """A cell without its spread."""
    return cell[0] if isinstance(cell, tuple) else cell


@dataclass(frozen=True, repr=False)
class ResultTable(Tabular):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    footnote: str = ""
    data: str = ""  # which tests it is of

    def summary(self) -> str:
        return f"{self.title}, on {self.data}"

    def table(self) -> dict[str, list[Any]]:
        """Plain columns of numbers or text. A spread follows its centre, and the last column names the data."""
        columns: dict[str, list[Any]] = {}
        for index, title in enumerate(self.header):
            cells = [row[index] for row in self.rows]
            columns[title] = [float(c) if isinstance(c, Decimal) else centre(c) for c in cells]
            for part in dict.fromkeys(part for c in cells if isinstance(c, tuple) for part in c._fields[1:]):
                columns[f"{title}, {part.replace('_', ' ')}"] = [getattr(c, part, None) for c in cells]
        return columns | {"Data": [self.data] * len(self.rows)}


@dataclass(frozen=True)
class Findings:
    """One paper's part of a result. `tables` begins with "scores", the summary."""

    quantity: str  # what the trials predict, with its unit
    trials: Mapping[str, Mapping[str, Trial]]  # by kind of method, then by name
    tables: Mapping[str, ResultTable]
    protocol: str
    notes: Sequence[str] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # what only this paper's figures need
    formulas: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, repr=False)
class PaperResult(Tabular):
    """`to_frame()` gives the scores, and `tables` holds every table of the page by name."""

    name: str
    title: str
    citation: str
    tests: tuple[PaperTests, ...]  # the last are the ones that are scored
    size: str
    seed: int
    findings: Findings
    page: Path | None = None  # where it was written

    @property
    def tables(self) -> Mapping[str, ResultTable]:
        return {name: replace(table, data=self.data) for name, table in self.findings.tables.items()}

    @property
    def reading(self) -> Reading | None:
        """How the scored tests were read, if they are the user's."""
        return self.tests[-1].reading

    @property
    def data(self) -> str:
        """Which tests these are. It goes with every table and figure."""
        return " and ".join(dict.fromkeys(tests.label for tests in self.tests))

    @property
    def notes(self) -> list[str]:
        cautions = [note for tests in self.tests for note in tests.notes]
        if self.size == "quick":
            cautions.insert(0, "This is a quick run, of few and shortened fits. Quote none of its scores.")
        return list(dict.fromkeys([*cautions, *self.findings.notes]))

    def table(self) -> dict[str, list[Any]]:
        return self.tables["scores"].table()

    def summary(self) -> str:
        return f"the {self.name} paper on {len(self.tests[-1]):,} rows of {self.data}"

    def plot(
        self, path: str | Path | None = None, *, figure: str = "scores", width: float = COLUMN_WIDTH
    ) -> Any:
        """One of the page's figures, laid out for print `width` mm wide. A wrong name gets the list of names."""
        from frpbond.report.papers.figures import find_figure

        return find_figure(self, figure).draw_for_print(path, width)
