"""Which tests must stay together when some are held out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from frpbond.arrays import Columns, Indices
from frpbond.errors import InputError, option
from frpbond.evaluate.splits import replicate_groups
from frpbond.problems.problem import Problem

MIN_REST, MIN_REST_SHARE = 3, 0.1  # of the tests, outside the largest series


@dataclass(frozen=True)
class Grouping:
    """A label for each test. Tests with one label are never split between training and scoring."""

    labels: Indices
    by_series: bool

    @cached_property
    def count(self) -> int:
        return len(np.unique(self.labels))

    @property
    def unit(self) -> str:
        return "series" if self.by_series else "specimens"

    def describe(self) -> str:
        if self.by_series:
            return f"The {len(self.labels):,} tests are grouped by their `series` column, into {self.count} series."
        return (
            f"For want of several series, the {len(self.labels):,} tests are grouped by equal inputs into "
            f"{self.count:,} distinct specimens, which keeps replicates together. Errors on another laboratory's "
            "tests will be larger; a `series` column lets them be measured."
        )


def specimen_labels(problem: Problem, columns: Columns) -> Indices:
    """A label shared by replicates."""
    return replicate_groups({q.name: columns[q.name] for q in problem.inputs if not q.setting})


def group_tests(problem: Problem, columns: Columns, series: Indices | None) -> Grouping:
    """By series where there are enough tests left to train on without the largest, else by distinct specimen."""
    if series is not None:
        rest = len(series) - np.unique_counts(series).counts.max()
        if rest >= max(MIN_REST, MIN_REST_SHARE * len(series)):
            return Grouping(series, by_series=True)
    return Grouping(specimen_labels(problem, columns), by_series=False)


def groups_to_hold_out(problem: Problem, columns: Columns, series: Indices | None) -> Grouping:
    """`group_tests`, refusing tests of which none can be held out."""
    grouping = group_tests(problem, columns, series)
    if grouping.count < 2:
        raise InputError(
            "every test has the same inputs, so nothing can be held out: add other specimens, "
            f"or adapt a model to these with `{option('frpbond calibrate', 'frpbond.calibrate')}`"
        )
    return grouping
