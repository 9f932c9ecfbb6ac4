"""The result of a comparison: each method's predictions and scores, on all the tests and on each group of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.arrays import Array, Mask
from frpbond.equations.equation import BASES
from frpbond.evaluate.resampling import SCORES
from frpbond.evaluate.splits import Fold
from frpbond.problems.problem import Problem
from frpbond.results import COLUMN_WIDTH, FLATTERED, UNCONFIRMED, Table, Tabular
from frpbond.tables.account import Reading
from frpbond.tables.faults import counted
from frpbond.tables.specimens import Specimens
from frpbond.workflows.holdout import Grouping

OWN_MODEL, SHIPPED_MODEL, REFITTED = "your model", "shipped model", "refitted"
MODELS = (OWN_MODEL, SHIPPED_MODEL, REFITTED)
ALL_GROUPS = "(all)"
FIGURES = ("parity", "ranking")


def equation_kind(basis: str) -> str:
    return f"{basis} equation"


KINDS = (*MODELS, *map(equation_kind, BASES))  # in the order shown


def ranking_metric(problem: Problem) -> str:
    """A custom target may be 0 or negative, and then has no percentage error."""
    return "rmse" if problem.from_table else "mape"


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """One method on the tests to which it applies."""

    name: str
    kind: str
    predicted: Array  # NaN where it does not apply
    unconfirmed: str = ""  # the parts of its equation that rest on no source that was opened
    seen: Mask | None = None  # the tests that it was fitted to, where that is known
    scores: Mapping[str, tuple[float, float, float]] = field(default_factory=dict)  # with a 90% interval
    resistance_factor: float = np.nan

    @property
    def tests(self) -> int:
        return int(np.isfinite(self.predicted).sum())

    @property
    def fitted_to(self) -> int:
        """How many of the tests it is known to have learned from."""
        return 0 if self.seen is None else int(self.seen.sum())

    @property
    def marks(self) -> str:
        return FLATTERED * bool(self.fitted_to) + UNCONFIRMED * bool(self.unconfirmed)

    @property
    def title(self) -> str:
        """The name, told apart from a shipped model's or an equation's."""
        return f"{self.name} ({self.kind})" if self.kind in (OWN_MODEL, REFITTED) else self.name

    def __repr__(self) -> str:
        return f"<Entry {self.title!r} on {self.tests:,} tests>"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabular):
    """What `frpbond.compare` gives. Read `notes` before quoting a score."""

    tests: Specimens
    grouping: Grouping
    folds: Sequence[Fold]
    entries: list[Entry]  # by kind, then from the least error
    members: Mapping[str, Mask]  # each group's tests, if they were grouped with `by`
    groups: Mapping[str, list[Entry]]  # the entries on each group's tests
    notes: list[str]
    beta: float | None = None
    chosen: bool = False  # whether the user named the methods

    @property
    def problem(self) -> Problem:
        return self.tests.problem

    @property
    def measured(self) -> Array:
        return self.tests.columns[self.problem.target.name]

    @property
    def reading(self) -> Reading | None:
        return self.tests.reading

    @property
    def predictions(self) -> Table:
        """A row for each test, with every method's prediction. A refitted model's is from the fit without its fold."""
        columns: dict[str, Any] = {"row": self.tests.rows, "measured": self.measured}
        if self.groups:
            columns["group"] = self.tests.groups
        if any(entry.kind == REFITTED for entry in self.entries):
            columns["fold"] = np.zeros(len(self.measured), dtype=int)
            for number, (_, held_out) in enumerate(self.folds, 1):
                columns["fold"][held_out] = number
        columns |= {entry.title: entry.predicted for entry in self.entries}
        return Table(f"{len(self.entries)} methods' predictions of {len(self.measured):,} tests", columns)

    def table(self) -> dict[str, Any]:
        """A row for each method, and then for each method in each group."""
        if not self.groups:
            return self.scores(self.entries)
        rows = [(label, entry) for label, entries in self.groups.items() for entry in entries]
        labels, entries = zip(*[(ALL_GROUPS, entry) for entry in self.entries], *rows, strict=True)
        return {"group": list(labels)} | self.scores(entries)

    def scores(self, entries: Sequence[Entry]) -> dict[str, Any]:
        table: dict[str, Any] = {
            "method": [entry.name for entry in entries],
            "kind": [entry.kind for entry in entries],
            "tests": np.array([entry.tests for entry in entries]),
        }
        for score in SCORES:
            values = np.array([entry.scores[score] for entry in entries]).reshape(-1, 3)
            table |= dict(zip((score, f"{score}_low", f"{score}_high"), values.T, strict=True))
        if self.beta is not None:
            table["resistance_factor"] = np.array([entry.resistance_factor for entry in entries])
        table["fitted_to"] = np.array([entry.fitted_to for entry in entries])
        return table | {"unconfirmed": [entry.unconfirmed for entry in entries]}

    def best(self, entries: Sequence[Entry]) -> Entry:
        """The least error, preferring methods that predict every test, and that learned from none of them."""
        metric = ranking_metric(self.problem)
        return min(entries, key=lambda entry: (entry.fitted_to, -entry.tests, entry.scores[metric][0]))

    def error(self, entry: Entry) -> str:
        metric = ranking_metric(self.problem)
        value = entry.scores[metric][0]
        return f"MAPE {value:.1f}%" if metric == "mape" else f"RMSE {value:.3g}"

    def summary(self) -> str:
        best = self.best(self.entries)
        size = f"{counted(len(self.entries), 'method')} on {counted(len(self.measured), 'test')}"
        return f"{size}, the best being {best.title} with {self.error(best)}"

    def remarks(self) -> Sequence[str]:
        return self.notes

    def to_latex(self) -> str:
        """The table for a paper. It needs the booktabs package."""
        from frpbond.report.comparison_table import typeset

        return typeset(self, ".tex")

    def to_markdown(self) -> str:
        from frpbond.report.comparison_table import typeset

        return typeset(self, ".md")

    def save(self, path: str | Path) -> None:
        """Write the table as its name says: .csv, .xlsx, .tex or .md."""
        from frpbond.report.comparison_table import write_comparison

        write_comparison(path, self)

    def plot(
        self, path: str | Path | None = None, *, figure: str | None = None, width: float = COLUMN_WIDTH
    ) -> Any:
        """A matplotlib figure, `width` mm wide, saved if there is a path (.png, .svg or .pdf).

        `figure` is "parity", for a panel for each method, or "ranking". By default many methods are ranked.
        """
        from frpbond.report.comparison_figure import draw_comparison

        return draw_comparison(path, self, figure, width)
