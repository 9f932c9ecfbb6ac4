"""Fit a model to tests, with its error, interval and domain measured on the way."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count
from frpbond.errors import InputError, option
from frpbond.evaluate import metrics
from frpbond.evaluate.splits import series_folds
from frpbond.models.card import Card, Score
from frpbond.models.domain import Domain
from frpbond.models.fingerprints import data_checksum, fingerprints
from frpbond.models.interval import MIN_ERRORS, Interval
from frpbond.models.model import Model
from frpbond.models.predictors.protocol import RECOMMENDED, Predictor
from frpbond.models.predictors.retention import retention_notes
from frpbond.problems.problem import Problem
from frpbond.workflows.holdout import groups_to_hold_out, specimen_labels
from frpbond.workflows.recipes import Folded, Progress, Recipe

FOLDS = 10
MIN_SPECIMENS = 10  # for an interval: replicates of a few specimens say little about the next one
NO_FRACTILES = (
    f"Fractiles need at least {MIN_ERRORS} tests of {MIN_SPECIMENS} distinct specimens, so there are none."
)
MAX_ERROR_RATIO = 2.0  # of a learner's held-out error to its base's
SMALL_ERROR = 0.01  # a share of the target, or of its deviation, that is never refused


def train(
    problem: Problem,
    columns: Columns,
    series: Indices | None = None,
    recipe: Recipe = Recipe(),  # noqa: B008 (frozen)
    *,
    folds: int = FOLDS,
    force: bool = False,
    data: str = "",
    credit: str = "",
    notes: Sequence[str] = (),
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Model:
    """`columns` hold the inputs and the target. `data`, `credit` and `notes` go on the model's card.

    Without `force`, a learner whose held-out error is over twice that of the problem's base is refused.
    """
    recipe.check(problem)
    recipe.require_rows(problem, columns)
    grouping = groups_to_hold_out(problem, columns, series)
    folded = Folded(problem, columns, grouping.labels, series_folds(grouping.labels, folds))
    predictor, unseen = folded.with_final(recipe, executor, progress)
    interval = held_out_interval(problem, columns, predictor, unseen, str(recipe))

    measured, accuracy = columns[problem.target.name], _accuracy(problem, recipe.name, columns, unseen)
    if recipe.learns(problem):
        log = None if recipe.alone else recipe.settings.get("log")
        bases = folded.predictions([training.base(log) for training in folded.trainings])
        accuracy += (score("the base alone", measured, bases),)
        if not force:
            _refuse_worse(recipe, accuracy[0], accuracy[-1], predictor.relative, float(measured.std()))
    remarks = [*notes, *retention_notes(problem, columns, series, predictor)]
    remarks += [grouping.describe()] * (not grouping.by_series) + [NO_FRACTILES] * (interval is None)
    chosen = recipe.name == RECOMMENDED and recipe.learns(problem)
    card = Card(
        recipe=predictor.method + ". The learner was chosen in inner folds" * chosen,
        data=data,
        data_checksum=data_checksum(columns),
        credit=credit,
        rows=row_count(columns),
        series=grouping.count if grouping.by_series else 1,
        seed=recipe.seed,
        protocol=f"unseen {grouping.unit}, {len(folded.folds)}-fold",
        accuracy=accuracy,
        notes=tuple(remarks),
    )
    seen = None if credit else fingerprints(problem, columns)
    return Model(
        problem, recipe.name, predictor, interval, _domain(problem, columns, predictor), card, seen=seen
    )


def _refuse_worse(recipe: Recipe, own: Score, base: Score, relative: bool, deviation: float) -> None:
    if relative and own.mape is not None and base.mape is not None:
        error, limit = own.mape, max(MAX_ERROR_RATIO * base.mape, 100 * SMALL_ERROR)
        figures = f"MAPE {own.mape:,.1f}% against {base.mape:.1f}%"
    else:
        error, limit = own.rmse, max(MAX_ERROR_RATIO * base.rmse, SMALL_ERROR * deviation)
        figures = f"RMSE {own.rmse:.3g} against {base.rmse:.3g}"
    if error > limit:
        remedy = "leave out base=none" if recipe.alone else "choose another model or other settings"
        raise InputError(
            f"{recipe} errs over twice as much as the base alone on held-out tests ({figures}), so no model was "
            f"made: {remedy}, or give {option('--force')} to keep it"
        )


def _domain(problem: Problem, columns: Columns, predictor: Predictor) -> Domain:
    """A power law of whichever factors a table has needs those that all its tests have."""
    names = problem.exponents([]) if problem.exponents else {}
    inputs = tuple(
        replace(q, required=True) if q.name in names and not np.isnan(columns[q.name]).any() else q
        for q in problem.inputs
    )
    return Domain.of_tests(replace(problem, inputs=inputs), predictor.as_tested(columns), predictor.inputs)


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
    if specimen_labels(problem, columns).max() + 1 < MIN_SPECIMENS:
        return None
    positive = bool(columns[problem.target.name].min() > 0)
    return Interval.from_errors(errors, predictor.estimate(columns).variance, predictor.relative, positive)


def _accuracy(problem: Problem, name: str, columns: Columns, unseen: Array) -> tuple[Score, ...]:
    """The model's score, then that of the problem's reference equation on the tests to which it applies."""
    measured = columns[problem.target.name]
    scores = [score(name, measured, unseen)]
    if reference := problem.reference:
        published = problem.evaluate(problem.equation(reference), columns).value
        if (applies := ~np.isnan(published)).any():
            scores.append(score(f"{reference}, as published", measured[applies], published[applies]))
    return tuple(scores)
