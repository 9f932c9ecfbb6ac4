"""Fit a model to tests, with its error, interval and domain measured on the way."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count
from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.evaluate.splits import series_folds
from frpbond.models.card import Card, Score
from frpbond.models.domain import Domain
from frpbond.models.interval import MIN_ERRORS, Interval
from frpbond.models.model import Model
from frpbond.models.predictors.protocol import RECOMMENDED, Predictor
from frpbond.problems.problem import Problem
from frpbond.workflows.holdout import design_labels, groups_to_hold_out
from frpbond.workflows.recipes import Progress, Recipe, held_out

FOLDS = 10
MIN_DESIGNS = 10  # for an interval: replicates of a few designs say little about the next design
NO_FRACTILES = f"Fractiles need at least {MIN_ERRORS} tests of {MIN_DESIGNS} designs, so there are none."


def train(
    problem: Problem,
    columns: Columns,
    series: Indices | None = None,
    recipe: Recipe = Recipe(),  # noqa: B008 (frozen)
    *,
    folds: int = FOLDS,
    data: str = "",
    credit: str = "",
    notes: Sequence[str] = (),
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Model:
    """`columns` hold the inputs and the target. `data`, `credit` and `notes` go on the model's card."""
    recipe.check(problem)
    recipe.require_rows(problem, columns)
    grouping = groups_to_hold_out(problem, columns, series)
    splits = series_folds(grouping.labels, folds)

    predictor = recipe.fit(problem, columns, grouping.labels)
    unseen = held_out(recipe, problem, columns, grouping.labels, splits, progress, executor)
    interval = held_out_interval(problem, columns, predictor, unseen, str(recipe))

    remarks = [*notes] if grouping.by_series else [*notes, grouping.describe()]
    if interval is None:
        remarks.append(NO_FRACTILES)
    card = Card(
        recipe=predictor.method
        + ", chosen in inner folds" * (recipe.name == RECOMMENDED and not problem.form),
        data=data,
        data_checksum=data_checksum(columns),
        credit=credit,
        rows=row_count(columns),
        series=grouping.count if grouping.by_series else 1,
        seed=recipe.seed,
        protocol=f"unseen {grouping.unit}, {len(splits)}-fold",
        accuracy=_accuracy(problem, recipe.name, columns, unseen),
        notes=tuple(remarks),
    )
    return Model(
        problem, recipe.name, predictor, interval, Domain.of_tests(problem, columns, predictor.inputs), card
    )


def score(name: str, measured: Array, predicted: Array) -> Score:
    """Ratios are left out where a test or a prediction is not positive."""

    def finite(value: float) -> float | None:
        return value if np.isfinite(value) else None

    positive = measured.min() > 0
    return Score(
        name,
        len(measured),
        metrics.mape(measured, predicted) if positive else None,
        metrics.rmse(measured, predicted),
        finite(metrics.r2(measured, predicted)),
        finite(metrics.geometric_mean_test_over_predicted(measured, predicted)) if positive else None,
    )


def data_checksum(columns: Columns) -> str:
    """SHA-256 of the numbers, so that one table has one checksum in any file format."""
    digest = hashlib.sha256()
    for name in sorted(columns):
        if not np.isnan(columns[name]).all():
            digest.update(name.encode() + np.nan_to_num(columns[name], nan=-1.0).astype("<f8").tobytes())
    return digest.hexdigest()


def held_out_interval(
    problem: Problem, columns: Columns, predictor: Predictor, unseen: Array, name: str
) -> Interval | None:
    """From each test's prediction by a fit that did not see it. None where the tests are too few."""
    with np.errstate(all="ignore"):
        errors = predictor.errors(columns[problem.target.name], unseen)
        sound = np.isfinite(errors) & np.isfinite(unseen**2)
    if not sound.all():
        raise InputError(
            f"{name} gives no usable {problem.target.name} for {np.sum(~sound)} held-out tests, so it cannot be "
            "trusted on new ones: choose another model or other settings"
        )
    if design_labels(problem, columns).max() + 1 < MIN_DESIGNS:
        return None
    return Interval.from_errors(errors, predictor.estimate(columns).variance, predictor.relative)


def _accuracy(problem: Problem, name: str, columns: Columns, unseen: Array) -> tuple[Score, ...]:
    """The model's score, then that of the problem's reference equation on the tests to which it applies."""
    measured = columns[problem.target.name]
    scores = [score(name, measured, unseen)]
    if reference := problem.reference:
        published = problem.evaluate(problem.equation(reference), columns).value
        if (applies := ~np.isnan(published)).any():
            scores.append(score(f"{reference}, as published", measured[applies], published[applies]))
    return tuple(scores)
