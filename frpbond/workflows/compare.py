"""Score every equation and model on a user's tests."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError
from frpbond.evaluate.resampling import SCORES, Resampler
from frpbond.evaluate.splits import series_folds
from frpbond.models.catalogue import find_model
from frpbond.models.model import Model
from frpbond.models.predictors.learned import ESTIMATORS
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.problem import Problem
from frpbond.workflows.holdout import Grouping, group_tests
from frpbond.workflows.nearest import in_literature
from frpbond.workflows.recipes import Progress, Recipe, held_out
from frpbond.workflows.train import data_checksum

FOLDS = 5
REFIT = (RECOMMENDED, *ESTIMATORS)
FEW_GROUPS = 5  # resampling fewer understates the uncertainty

# The kinds of method, in the order shown.
SHIPPED_MODEL, OWN_MODEL, REFITTED = "shipped model", "your model", "refitted"
MEAN_EQUATION, DESIGN_EQUATION = "mean equation", "design equation"
KINDS = (OWN_MODEL, SHIPPED_MODEL, REFITTED, MEAN_EQUATION, DESIGN_EQUATION)

Predictions = dict[tuple[str, str], Array]  # by name and kind


@dataclass(frozen=True, eq=False)
class Entry:
    """One method on the tests to which it applies."""

    name: str
    kind: str
    predicted: Array  # NaN where it does not apply
    scores: dict[str, tuple[float, float, float]]  # each of SCORES: its value, and a 90% interval

    @property
    def tests(self) -> int:
        return int(np.isfinite(self.predicted).sum())


@dataclass(frozen=True, eq=False)
class Comparison:
    problem: Problem
    measured: Array
    grouping: Grouping
    entries: list[Entry]  # by kind, then from the least error
    notes: list[str]

    def table(self) -> dict[str, Any]:
        """A row for each method."""
        table: dict[str, Any] = {
            "method": [entry.name for entry in self.entries],
            "kind": [entry.kind for entry in self.entries],
            "tests": np.array([entry.tests for entry in self.entries]),
        }
        for score in SCORES:
            values = np.array([entry.scores[score] for entry in self.entries])
            table |= dict(zip((score, f"{score}_low", f"{score}_high"), values.T, strict=True))
        return table


def compare(
    problem: Problem,
    columns: Columns,
    series: Indices | None = None,
    *,
    models: Mapping[str, Model] | None = None,
    refit: Sequence[str] = REFIT,
    seed: int = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """Equations, shipped models and `models` predict as they are. Those in `refit` learn from these tests in folds."""
    measured, grouping = columns[problem.target.name], group_tests(problem, columns, series)
    notes = [grouping.describe(), *_caution(grouping), *_overlap(problem, columns)]
    predictions = _published(problem, columns, notes) | _fitted(problem, columns, models or {}, notes)
    recipes = [Recipe(name, seed=seed) for name in refit]
    predictions |= _refitted(problem, columns, grouping, recipes, notes, progress, executor)
    resampler = Resampler(measured, grouping.labels, seed=seed)
    entries = [
        Entry(name, kind, predicted, resampler.scores(predicted))
        for (name, kind), predicted in predictions.items()
        if np.isfinite(predicted).any()
    ]
    if not entries:
        raise InputError(f"there is nothing to compare. {' '.join(notes[1:])}")
    error = ranking_metric(problem)
    entries.sort(key=lambda entry: (KINDS.index(entry.kind), entry.scores[error][0]))
    return Comparison(problem, measured, grouping, entries, notes)


def ranking_metric(problem: Problem) -> str:
    """A custom target may be 0 or negative, and then has no percentage error."""
    return "rmse" if problem.from_table else "mape"


def _published(problem: Problem, columns: Columns, notes: list[str]) -> Predictions:
    predictions = {}
    for equation in problem.equations:
        outcome = problem.evaluate(equation, columns)
        kind = DESIGN_EQUATION if equation.basis == "design" else MEAN_EQUATION
        predictions[equation.name, kind] = outcome.value
        if np.isnan(outcome.value).all():
            notes.append(f"{equation.name} is left out: {outcome.reason(0)}.")
    return predictions


def _fitted(problem: Problem, columns: Columns, own: Mapping[str, Model], notes: list[str]) -> Predictions:
    models = {(name, SHIPPED_MODEL): find_model(problem.name, name) for name in problem.shipped}
    models |= {(name, OWN_MODEL): model for name, model in own.items()}
    predictions, checksum = {}, data_checksum(columns)
    for (name, kind), model in models.items():
        if missing := [input_name for input_name in model.inputs if input_name not in columns]:
            raise InputError(f"{name} needs the columns {', '.join(missing)}: add them to the tests")
        with np.errstate(all="ignore"):
            results = model.formula(columns)
        predictions[name, kind] = np.where(np.isfinite(results["predicted"]), results["predicted"], np.nan)
        if checksum in model.card.data_checksum:
            notes.append(f"{name} was fitted to these very tests, so its scores flatter it.")
        elif kind == OWN_MODEL and model.card.rows:
            notes.append(f"The scores of {name} hold only if it was fitted to none of these tests.")
        if name == RECOMMENDED and (outside := np.sum(~results["in_domain"])):
            notes.append(f"{outside:,} of the tests lie outside the domain of the shipped models.")
    return predictions


def _refitted(
    problem: Problem,
    columns: Columns,
    grouping: Grouping,
    recipes: list[Recipe],
    notes: list[str],
    progress: Progress | None,
    executor: Executor | None,
) -> Predictions:
    for recipe in recipes:
        recipe.check(problem)
    if grouping.count < 2:
        notes.append("The tests are too few to refit any model: they all have the same inputs.")
        return {}
    folds = series_folds(grouping.labels, FOLDS)
    smallest = take(columns, min((training for training, _ in folds), key=len))
    predictions: Predictions = {}
    too_few: dict[int, list[str]] = {}  # the models that need each number of tests
    for done, recipe in enumerate(recipes, 1):
        if row_count(smallest) < (needed := recipe.least_rows(problem, smallest)):
            too_few.setdefault(needed, []).append(recipe.name)
        else:
            try:
                predictions[recipe.name, REFITTED] = held_out(
                    recipe, problem, columns, grouping.labels, folds, executor=executor
                )
            except InputError as error:
                notes.append(f"{recipe.name} could not be refitted: {error}")
        if progress:
            progress(done, len(recipes))
    for needed, names in too_few.items():
        notes.append(
            f"The tests are too few to refit {', '.join(names)}: a fit needs {needed}, and a fold leaves "
            f"{row_count(smallest)}."
        )
    if predictions:
        notes.append(
            f"Refitted models learn from your tests alone, in {len(folds)} folds of unseen {grouping.unit}."
        )
    return predictions


def _caution(grouping: Grouping) -> list[str]:
    if grouping.count >= FEW_GROUPS:
        return []
    return [f"With only {grouping.count} {grouping.unit} to resample, the uncertainty is larger than shown."]


def _overlap(problem: Problem, columns: Columns) -> list[str]:
    if not problem.database:
        return []
    try:
        repeats = int(in_literature(problem, columns).sum())
    except InputError:
        return [
            "Without the literature database (`frpbond data fetch`) it is unknown whether the shipped models "
            "were fitted to any of these tests."
        ]
    if not repeats:
        return ["None of these tests stands in the literature database."]
    return [
        f"{repeats:,} of these tests already stand in the literature database. The shipped models were fitted to "
        "them, so their scores flatter."
    ]
