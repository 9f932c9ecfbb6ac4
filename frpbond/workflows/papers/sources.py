"""The tests that a paper's procedure runs on: the user's, or what stands in for the paper's own database."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count
from frpbond.equations.substrate import masonry_compressive_strength
from frpbond.problems import get_problem
from frpbond.problems.generated import LABEL, durability_tables
from frpbond.problems.problem import Problem
from frpbond.tables.account import Reading
from frpbond.tables.databases import PublishedTests, literature, sources
from frpbond.tables.source import table_name
from frpbond.tables.specimens import Specimens
from frpbond.workflows.holdout import Grouping, groups_to_hold_out
from frpbond.workflows.papers.published import Printed

MASONRY_FROM_SHEET = {"bm": "bc", "bp": "bf", "Ep": "Ef", "tp": "tf", "lb": "Lf", "Pmax": "Pu"}
NOT_THE_PAPERS = (
    "The paper's own tests are not available, so scores on these can neither confirm nor refute its scores."
)
DEVELOPED_HERE = (
    "Series are inferred where a database names none. frpbond's bases were developed on these databases, though "
    "their constants are fitted anew in every fold."
)


@dataclass(frozen=True, eq=False, repr=False)
class PaperTests:
    problem: Problem
    columns: Columns  # the inputs and the target
    series: Indices | None
    label: str  # names the data wherever a result appears
    notes: tuple[str, ...] = ()
    credit: str = ""
    file: str | Path | None = None  # the user's
    rows: Indices | None = None  # in that file
    types: Mapping[str, Any] = field(default_factory=dict)  # by title, a word for each test
    reading: Reading | None = None

    @classmethod
    def of_user(cls, tests: Specimens, source: object) -> "PaperTests":
        """`source` is what the tests were read from."""
        file = source if isinstance(source, str | Path) else None
        types = {} if tests.groups is None else {"Your groups": tests.groups}
        given = (tests.problem, tests.columns, tests.series, table_name(source))
        return cls(*given, file=file, rows=tests.rows, types=types, reading=tests.reading)

    def __len__(self) -> int:
        return row_count(self.columns)

    @property
    def measured(self) -> Array:
        return self.columns[self.problem.target.name]

    @property
    def numbers(self) -> Indices:
        """Each test's row in the user's file, or else its place among the tests."""
        return np.arange(1, len(self) + 1) if self.rows is None else self.rows

    @cached_property
    def grouping(self) -> Grouping:
        return groups_to_hold_out(self.problem, self.columns, self.series)

    @property
    def unseen(self) -> str:
        """What the scores that are not the paper's are on."""
        return "unseen series" if self.grouping.by_series else "unseen specimens"

    def has(self, name: str) -> bool:
        """Whether every test gives an input."""
        return not np.isnan(self.columns[name]).any()


def sheet() -> tuple[PaperTests]:
    """The published lap-shear tests that lie within the paper's Table 1."""
    tests = literature("sheet")
    inside = [
        (float(row["min"]) <= tests.columns[name]) & (tests.columns[name] <= float(row["max"]))
        for name, row in Printed("sheet/table1").by("quantity").items()
    ]
    return (_substitute("sheet", tests.only(np.all(inside, axis=0)), "published lap-shear tests"),)


def masonry() -> tuple[PaperTests]:
    """The lap-shear tests on concrete, with the tensile strength of the paper's equation 1."""
    tests, problem = literature("sheet"), get_problem("masonry")
    given = {name: tests.columns[source] for name, source in MASONRY_FROM_SHEET.items()}
    given["fut"] = np.sqrt(tests.columns["fc"] / masonry_compressive_strength(ft=1.0)["fc"])
    concrete = _substitute("sheet", tests, "lap-shear tests on concrete, not masonry")
    note = "No tests on masonry are at hand. These scores show the procedure, and say nothing about masonry."
    return (
        replace(concrete, problem=problem, columns=_prepared(problem, given), notes=(note, DEVELOPED_HERE)),
    )


def bar() -> tuple[PaperTests]:
    """The published beam tests whose bar surface is known."""
    tests, beam = literature("bar"), get_problem("bar").quantity("test").choices.index("beam")
    tests = tests.only((tests.columns["test"] == beam) & ~np.isnan(tests.columns["surface"]))
    return (_substitute("bar", tests, "published beam bond tests"),)


def shear() -> tuple[PaperTests]:
    tests = literature("shear")
    tests = tests.only(tests.columns["rho_v"] > 0)
    types = {"Flexural bars": tests.labels["bar_fibre"], "Stirrups": tests.labels["stirrup_fibre"]}
    return (replace(_substitute("shear", tests, "published beams with FRP stirrups"), types=types),)


def durability() -> tuple[PaperTests, ...]:
    """The prior tests, and the target tests."""
    note = (
        "No real tests have the paper's 19 factors. These are invented, and say nothing about real specimens."
    )
    problem = get_problem("durability")
    return tuple(
        PaperTests(problem, _prepared(problem, made.columns), made.series, LABEL, (note,))
        for made in durability_tables()
    )


def _prepared(problem: Problem, columns: Columns) -> Columns:
    """With every input of the problem, as the reader gives them."""
    inputs = dict(columns)
    measured = inputs.pop(problem.target.name)
    return problem.prepare(inputs) | {problem.target.name: measured}


def _substitute(problem: str, tests: PublishedTests, what: str) -> PaperTests:
    credit = "; ".join(database.credit for database in sources(problem))
    notes = (NOT_THE_PAPERS, DEVELOPED_HERE)
    return PaperTests(
        get_problem(problem), tests.columns, tests.series, f"substitute data: {what}", notes, credit
    )
