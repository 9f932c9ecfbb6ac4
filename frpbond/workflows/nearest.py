"""Real tests from the literature databases that resemble a specimen, or repeat a user's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from frpbond.arrays import Columns, Mask, row_count, take
from frpbond.errors import InputError
from frpbond.models.catalogue import find_model
from frpbond.problems.problem import Problem
from frpbond.results import Tabular
from frpbond.tables.databases import literature

SAME = 0.005  # values whose logarithms are this close count as equal


@dataclass(frozen=True, eq=False, repr=False)
class NearestTests(Tabular):
    """Nearest first."""

    columns: Columns  # the inputs that set the distance, then the measured target
    distance: np.ndarray  # in standard deviations of the database's logarithms
    credit: str

    def table(self) -> dict[str, Any]:
        return {**self.columns, "distance": self.distance}

    def summary(self) -> str:
        return f"the {len(self.distance)} nearest published tests"

    def remarks(self) -> list[str]:
        return [f"Data: {self.credit}."]


def nearest_tests(problem: Problem, columns: Columns, row: int = 0, count: int = 5) -> NearestTests:
    """Raises InputError where the problem has no database, or it is absent."""
    if not problem.database:
        raise InputError(f"there is no literature database for {problem.name}, so no nearest tests")
    if not (0 <= row < row_count(columns) and count > 0):
        raise InputError(f"give a row from 0 to {row_count(columns) - 1}, and a count of 1 or more")
    tests, model = literature(problem.database).columns, find_model(problem.name)
    clusters = model.domain.clusters
    assert clusters is not None
    specimen = clusters.standardise(take(columns, slice(row, row + 1)))
    distance = np.linalg.norm(clusters.standardise(tests) - specimen, axis=1)
    # A beam with stirrups is no guide to one without, however near it lies otherwise.
    like = np.ones(len(distance), dtype=bool)
    for part in problem.form.parts if problem.form else ():
        like &= (tests[part] > 0) == (columns[part][row] > 0)
    nearest = np.flatnonzero(like)[np.argsort(distance[like], kind="stable")[:count]]
    shown = {name: tests[name][nearest] for name in [*clusters.offsets, problem.target.name]}
    return NearestTests(shown, distance[nearest], model.card.credit)


def in_literature(problem: Problem, columns: Columns) -> Mask:
    """Which tests repeat a database row: the required inputs and the result all agree within 0.5%."""
    names = [problem.target.name, *(q.name for q in problem.inputs if q.required)]
    published, own = (
        np.log(np.column_stack([tests[name] for name in names]))
        for tests in (literature(problem.database).columns, columns)
    )
    repeats = np.zeros(len(own), dtype=bool)
    by_result = np.argsort(own[:, 0])
    starts, ends = np.searchsorted(own[by_result, 0], [published[:, 0] - SAME, published[:, 0] + SAME])
    for test, start, end in zip(published, starts, ends, strict=True):
        rows = by_result[start:end]
        repeats[rows] |= np.all(np.abs(own[rows] - test) <= SAME, axis=1)
    return repeats
