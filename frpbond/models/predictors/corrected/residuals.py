"""A base's errors on some tests, made ready for a learner. Any number of learners can share the work."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask, take
from frpbond.evaluate.splits import series_folds
from frpbond.models.predictors.corrected.screening import screen
from frpbond.models.predictors.features import Feature, features_of, matrix
from frpbond.models.predictors.protocol import Predictor
from frpbond.models.random_effects import Designs, Whitening, measure_deviations, usual_scale
from frpbond.problems.problem import Problem

INNER_FOLDS = 3
MAX_INNER_ROWS = 1500
MIN_INNER_DESIGNS = 6  # to fit to
TAIL = 0.02  # the share of the specimens at each end of an input, over which a correction is flat


class Signal(NamedTuple):
    """What a learner may learn."""

    shown: Mask  # the features on which the errors depend
    errors: Array  # of the distinct specimens, less their series' levels


class Probe(NamedTuple):
    """How a quick learner did best, where it showed that the base is far out."""

    whole: bool = False  # whether it learned the whole target
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Residuals:
    problem: Problem
    base: Predictor
    log: bool  # whether positive inputs enter by their logarithms
    columns: Columns
    series: Indices
    errors: Array
    probe: Probe | None = None  # with one, a learner sees all of every input

    @classmethod
    def of(
        cls, problem: Problem, base: Predictor, log: bool, columns: Columns, series: Indices, max_rows: int
    ) -> Self:
        """Of a random sample, if there are more than `max_rows` tests."""
        some = _sample(len(series), max_rows)
        columns = take(columns, some)
        errors = base.errors(columns[problem.target.name], base.median(columns))
        return cls(problem, base, log, columns, series[some], errors)

    def part(self, rows: Indices) -> Self:
        columns = take(self.columns, rows)
        return replace(self, columns=columns, series=self.series[rows], errors=self.errors[rows])

    @cached_property
    def designs(self) -> Designs:
        names = [quantity.name for quantity in self.problem.inputs if not quantity.setting]
        return Designs.of_any({name: self.columns[name] for name in names}, self.series)

    @cached_property
    def specimens(self) -> Columns:
        """The distinct ones, which are those of `designs`."""
        return take(self.columns, self.designs.first_tests)

    @cached_property
    def means(self) -> Array:
        return self.designs.means(self.errors)

    @cached_property
    def whiten(self) -> Whitening:
        scale = usual_scale(self.errors) if self.problem.from_table else 1.0
        return Whitening(self.designs, measure_deviations(self.designs, self.errors, scale), [])

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        problem, columns, own = self.problem, self.specimens, self.problem.from_table
        return tuple(
            feature.held(columns, 0.0 if self.probe else TAIL)
            for q in problem.usable_inputs(columns) or problem.inputs[:1]
            for feature in features_of(
                q, columns[q.name], self.log and (own or q.extra or q.plausible[0] > 0)
            )
        )

    @cached_property
    def signal(self) -> Signal:
        everything = np.full(len(self.features), self.probe is not None)
        if everything.all() and len(self.designs.starts) == 1:
            return Signal(everything, self.means)
        rows = matrix(self.features, self.specimens)
        matters, trend = screen(rows, self.means, self.whiten, self.whiten.deviations.design)
        return Signal(matters | everything, self.means - self.whiten.levels(self.means - trend))

    @cached_property
    def checked(self) -> "Residuals":
        """The tests of the inner folds."""
        return self.part(_sample(len(self.series), MAX_INNER_ROWS))

    @cached_property
    def inner_folds(self) -> "list[tuple[Residuals, Indices]]":
        """The tests of each inner fit, and the specimens of `checked` that it does not see. None if they are few."""
        designs, count = self.checked.designs, len(self.checked.means)
        by_series = count - designs.series_sizes.max() >= max(MIN_INNER_DESIGNS, count / 10)
        if not by_series and count - count / INNER_FOLDS < MIN_INNER_DESIGNS:
            return []
        folds = series_folds(designs.series if by_series else np.arange(count), INNER_FOLDS)
        return [
            (self.checked.part(np.flatnonzero(np.isin(designs.of_test, seen))), rest) for seen, rest in folds
        ]


def _sample(count: int, size: int) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(count)[:size])
