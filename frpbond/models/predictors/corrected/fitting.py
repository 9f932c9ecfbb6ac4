"""Fit a learner to the errors of a base, so that a laboratory's level is not taken for an effect of the inputs.

1. Take the base's errors, and average those of replicates.
2. Find the inputs on which they depend (screening.py), and with that trend allowed for, each series' level.
3. Fit the learner to the errors less their levels, from those inputs. It holds each input within the tested range,
   and its output within the range of what it was fitted to.
4. Repeat 2 and 3 in inner folds of unseen series. The correction's weight, from 0 to 1, is the slope of the
   held-out errors on the corrections that were predicted for them. So what does not carry over is turned down.

Tests of a known problem are few and noisy, and its base has the main effects. A user's own table may be exact, and
its base far out, so there the learner has its usual size and sees every input.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask, take
from frpbond.errors import InputError
from frpbond.evaluate.splits import series_folds
from frpbond.learn.base import Job
from frpbond.models.predictors.corrected import CorrectedPredictor
from frpbond.models.predictors.corrected.screening import screen
from frpbond.models.predictors.features import Feature, features_of, matrix, positive_floor
from frpbond.models.predictors.learned import LearnedPredictor, fit_jobs, job_for, new_estimator
from frpbond.models.predictors.protocol import Predictor
from frpbond.models.random_effects import Designs, Whitening, measure_deviations, usual_scale
from frpbond.problems.problem import Problem

# What differs from each estimator's own defaults, which suit a whole problem and would smooth a correction away.
SETTINGS: dict[str, dict[str, Any]] = {
    "backprop": {"hidden": 8, "epochs": 250, "learning_rate": 0.06, "weight_decay": 1.0},
    "lm": {"hidden": 6},
    "bayes": {"hidden": 4, "epochs": 40},
    "ga-bp": {"hidden": 6, "population": 30, "generations": 15},
    "elm": {"hidden": 60, "weight_range": 4.0, "ridge": 0.1},
    "pso-elm": {"hidden": 12, "weight_range": 4.0, "ridge": 0.1, "particles": 10, "iterations": 15},
    "maml": {
        "hidden": 12,
        "epochs": 200,
        "tasks": 8,
        "task_size": 20,
        "inner_steps": 1,
        "learning_rate": 0.05,
        "support_fraction": 0.3,
    },
}
MAX_ROWS, MAX_ROWS_OF_A_TABLE = 3000, 10_000  # a random sample of more tests is used
MAX_INNER_ROWS = 1500
MAX_CANDIDATE_WEIGHTS = 170  # keeps the choice of a learner to seconds
INNER_FOLDS = 3
MIN_INNER_DESIGNS = 6  # to fit to; without inner folds a correction gets no weight
MIN_JOB_ROWS = 4  # what any estimator can be fitted to
TAIL = 0.02  # the share of the specimens at each end of an input, beyond which the correction is flat
MAX_SHIFT = 1.0  # in logarithms, so that a strength stays within a factor of 2.72 of its base's
MARGIN = 0.25  # of the errors' range, by which a table's correction may exceed it
FULL_FIT_GAIN = 1.2  # the final fit has half as many tests again as an inner one, and earns more weight
WEIGHTS = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Residuals:
    """A base's errors on some tests. Any number of learners can share what is worked out from them."""

    problem: Problem
    base: Predictor
    log: bool  # whether positive inputs enter by their logarithms
    columns: Columns
    series: Indices
    errors: Array

    @classmethod
    def of(
        cls, problem: Problem, base: Predictor, log: bool, columns: Columns, series: Indices, rows: int
    ) -> "Residuals":
        some = _sample(len(series), rows)
        columns = take(columns, some)
        errors = base.errors(columns[problem.target.name], base.median(columns))
        return cls(problem, base, log, columns, series[some], errors)

    def part(self, rows: Indices) -> "Residuals":
        columns = take(self.columns, rows)
        return replace(self, columns=columns, series=self.series[rows], errors=self.errors[rows])

    @cached_property
    def designs(self) -> Designs:
        names = [quantity.name for quantity in self.problem.inputs if not quantity.setting]
        return Designs.of_any({name: self.columns[name] for name in names}, self.series)

    @cached_property
    def means(self) -> Array:
        return self.designs.means(self.errors)

    @cached_property
    def whiten(self) -> Whitening:
        scale = usual_scale(self.errors) if self.problem.from_table else 1.0
        return Whitening(self.designs, measure_deviations(self.designs, self.errors, scale), [])

    @cached_property
    def lesson(self) -> "Lesson":
        """Steps 1 to 3, as far as no learner is needed."""
        problem, columns, exact = self.problem, self.designs.columns, self.problem.from_table
        features = tuple(
            feature.held(columns, 0.0 if exact else TAIL)
            for q in problem.usable_inputs(self.columns) or problem.inputs[:1]
            for feature in features_of(
                q, columns[q.name], self.log and (exact or q.plausible[0] > 0 or q.extra)
            )
        )
        rows = matrix(features, columns)
        if exact and len(self.designs.starts) == 1:
            return Lesson(features, np.ones(len(features), dtype=bool), rows, self.means, self)
        matters, trend = screen(rows, self.means, self.whiten, self.whiten.deviations.design)
        targets = self.means - self.whiten.levels(self.means - trend)
        return Lesson(features, matters | exact, rows, targets, self)

    @cached_property
    def checked(self) -> "Residuals":
        """The tests of the inner folds."""
        return (
            self
            if len(self.series) <= MAX_INNER_ROWS
            else self.part(_sample(len(self.series), MAX_INNER_ROWS))
        )

    @cached_property
    def inner_folds(self) -> "list[tuple[Lesson, Indices]]":
        """What each inner fit learns from, and the distinct specimens of `checked` that it does not see."""
        designs = self.checked.designs
        count = len(designs.replicates)
        by_series = count - designs.series_sizes.max() >= max(MIN_INNER_DESIGNS, count / 10)
        labels = designs.series if by_series else np.arange(count)
        if not by_series and count < MIN_INNER_DESIGNS * INNER_FOLDS / (INNER_FOLDS - 1):
            return []
        return [
            (self.checked.part(np.flatnonzero(np.isin(designs.of_test, seen))).lesson, unseen)
            for seen, unseen in series_folds(labels, INNER_FOLDS)
        ]

    def judge(self, learners: Sequence[LearnedPredictor]) -> tuple[float, float]:
        """Step 4, from the inner folds' learners: the weight, and the squared error that is left with it."""
        checked, predicted = self.checked, np.zeros_like(self.checked.means)
        for learner, (lesson, unseen) in zip(learners, self.inner_folds, strict=True):
            predicted[unseen] = np.clip(learner.median(take(checked.designs.columns, unseen)), *lesson.limits)
        x, z = checked.whiten(predicted), checked.whiten(checked.means)
        if not (x.any() and z.any()):
            return 0.0, float(z @ z)
        slope = x @ z / (x @ x)
        variance = np.mean((z - slope * x) ** 2) / (x @ x)  # of the slope
        squares = (WEIGHTS - FULL_FIT_GAIN * slope) ** 2
        likelihood = np.exp((squares.min() - squares) / max(2 * variance, 1e-12))
        weight = float(WEIGHTS @ likelihood / likelihood.sum())  # its posterior mean
        return weight, float(np.sum((z - weight * x) ** 2))


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a learner is fitted to."""

    features: tuple[Feature, ...]
    shown: Mask
    rows: Array
    targets: Array
    source: Residuals

    @cached_property
    def limits(self) -> tuple[float, float]:
        low, high = min(float(self.targets.min()), 0.0), max(float(self.targets.max()), 0.0)
        if self.source.problem.from_table:
            return low - MARGIN * (high - low), high + MARGIN * (high - low)
        return max(low, -MAX_SHIFT), min(high, MAX_SHIFT)

    def learner(self, algorithm: str, settings: Mapping[str, Any], seed: int) -> tuple[LearnedPredictor, Job]:
        """An unfitted learner, and the job that fits it.

        A feature that is not shown stays as a constant column, so a network can still be fine-tuned on it.
        """
        usual = {} if self.source.problem.from_table else SETTINGS.get(algorithm, {})
        estimator = new_estimator(algorithm, usual | dict(settings), seed, len(self.features))
        designs = self.source.designs
        series = designs.series
        rows = np.where(self.shown, self.rows, np.median(self.rows, axis=0))
        enough = np.resize(np.arange(len(rows)), max(len(rows), MIN_JOB_ROWS))
        job = job_for(estimator, rows[enough], self.targets[enough], series[enough])
        return LearnedPredictor(algorithm, estimator, self.features, False, False), job


Learner = tuple[str, Mapping[str, Any]]  # an algorithm, and its estimator's settings


def fit_corrected(
    tables: Sequence[Residuals],
    candidates: Sequence[Learner],
    seeds: Sequence[int],
    settings: Mapping[str, Any],
) -> list[CorrectedPredictor]:
    """For each table, the candidate that does best in its inner folds. The fits go as two stacks."""
    jobs: list[Job] = []

    def unfitted(lesson: Lesson, candidate: Learner, seed: int) -> LearnedPredictor:
        learner, job = lesson.learner(*candidate, seed)
        jobs.append(job)
        return learner

    inner = [
        [[unfitted(lesson, candidate, seed) for lesson, _ in table.inner_folds] for candidate in candidates]
        for table, seed in zip(tables, seeds, strict=True)
    ]
    fit_jobs(jobs)
    jobs.clear()
    predictors = []
    for table, tried, seed in zip(tables, inner, seeds, strict=True):
        weights, errors = zip(*map(table.judge, tried), strict=True)
        best = int(np.argmin(errors))
        predictors.append(
            _predictor(table, unfitted(table.lesson, candidates[best], seed), weights[best], settings)
        )
    fit_jobs(jobs)
    return predictors


def _predictor(
    table: Residuals, learner: LearnedPredictor, weight: float, settings: Mapping[str, Any]
) -> CorrectedPredictor:
    lesson, problem = table.lesson, table.problem
    read = tuple(
        dict.fromkeys(f.name for f, shown in zip(lesson.features, lesson.shown, strict=True) if shown)
    )
    floor = None if table.base.relative else positive_floor(table.columns[problem.target.name])
    return CorrectedPredictor(
        problem, table.base, learner, lesson.limits, weight, read, dict(settings), floor
    )


def candidates(problem: Problem) -> list[Learner]:
    """What `recommended` chooses from, where a problem has no form."""
    if not problem.from_table:
        return [(algorithm, {}) for algorithm in ("bayes", "elm", "mars", "m5")]
    widths = {min(width, MAX_CANDIDATE_WEIGHTS // (len(problem.inputs) + 2)) for width in (2, 8)} - {0}
    networks: list[Learner] = [("bayes", {"hidden": width}) for width in sorted(widths)]
    splines: list[Learner] = [("mars", {"max_degree": degree}) for degree in (1, 2)]
    return [*networks, ("elm", {"ridge": 0.1}), *splines, ("m5", {})]


def row_limit(problem: Problem, given: Any) -> int:
    """The setting `max_rows`, checked."""
    if given is None:
        return MAX_ROWS_OF_A_TABLE if problem.from_table else MAX_ROWS
    if not isinstance(given, int | np.integer) or given < 10:
        raise InputError(f"max_rows must be a whole number of at least 10, not {given!r}")
    return int(given)


def _sample(count: int, size: int) -> Indices:
    return np.arange(count) if count <= size else np.sort(np.random.default_rng(0).permutation(count)[:size])
