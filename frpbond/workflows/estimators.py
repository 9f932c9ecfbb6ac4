"""Set up one of the estimators of `frpbond.learn` for a problem, and fit it to named columns."""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError
from frpbond.learn.base import Regressor
from frpbond.models.learned import ESTIMATORS, Feature, LearnedPredictor, estimator_class
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

if TYPE_CHECKING:
    from frpbond.workflows.recipes import Recipe

MOST_WEIGHTS = 100_000


@cache
def setting_names(model: str) -> list[str]:
    if model not in ESTIMATORS:
        return []
    return ["log", *(name for name in estimator_class(model)().get_params() if name != "callback")]


def usable_inputs(problem: Problem, columns: Columns) -> list[Quantity]:
    """The inputs that describe a specimen, and that at least one of these tests has."""
    return [q for q in problem.inputs if not q.setting and not np.isnan(columns[q.name]).all()]


def fit_estimator(recipe: "Recipe", problem: Problem, columns: Columns, series: Indices) -> LearnedPredictor:
    """`recipe` names one of ESTIMATORS. The estimator's own complaints become InputError."""
    settings = dict(recipe.settings)
    log = settings.pop("log", problem.name != "custom")
    measured = columns[problem.target.name]
    if not isinstance(log, bool):
        raise InputError(f"log must be true or false, not {log!r}")
    if log and measured.min() <= 0:
        raise InputError(f"log=true needs a positive {problem.target.name}, but one is {measured.min():g}")
    features = tuple(_feature(q, columns[q.name], log) for q in usable_inputs(problem, columns))
    try:
        estimator = seeded(estimator_class(recipe.name)(), recipe.seed).set_params(**settings)
        _check_size(len(features), settings.get("hidden", []))
        predictor = LearnedPredictor(recipe.name, estimator, features, log)
        tasks = {"groups": series} if recipe.name == "maml" and _can_be_tasks(series) else {}
        estimator.fit(predictor.rows(columns), predictor.targets(measured), **tasks)
    except (ValueError, TypeError) as error:
        raise InputError(f"{recipe}: {error}") from error
    return _with_absence_variances(predictor, columns)


def seeded(estimator: Regressor, seed: int) -> Regressor:
    """An unfitted copy, which draws from `seed` if it draws at all."""
    settings = estimator.get_params()
    return type(estimator)(**settings | ({"random_state": seed} if "random_state" in settings else {}))


def _check_size(inputs: int, hidden: Any) -> None:
    """Widths that are not whole numbers are left for the estimator to refuse."""
    widths = [inputs, *np.ravel(hidden).tolist(), 1]
    if all(isinstance(width, int) for width in widths):
        weights = sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(widths))
        if weights > MOST_WEIGHTS:
            raise ValueError(f"{weights:,} weights exceed the limit of {MOST_WEIGHTS:,}; use fewer units")


def _feature(quantity: Quantity, values: Array, log: bool) -> Feature:
    may_be_absent = not quantity.required and quantity.default is None
    typical = float(np.nanquantile(values, 0.5, method="lower")) if may_be_absent else None
    return Feature(quantity.name, log and quantity.plausible[0] > 0 and not quantity.choices, typical)


def _with_absence_variances(predictor: LearnedPredictor, columns: Columns) -> LearnedPredictor:
    """Measure how far each optional input moves the predictions of the tests that have it."""
    features = []
    for feature in predictor.features:
        if feature.typical is not None:
            known = take(columns, ~np.isnan(columns[feature.name]))
            blanked = known | {feature.name: np.full(row_count(known), np.nan)}
            shift = np.log(np.abs(predictor.median(blanked) / predictor.median(known)))
            feature = replace(feature, absence_variance=float(np.mean(shift**2)))
        features.append(feature)
    return replace(predictor, features=tuple(features))


def _can_be_tasks(series: Indices) -> bool:
    """Whether MAML can take the series as tasks: several of them, most with enough rows to split."""
    sizes = np.unique(series, return_counts=True)[1]
    return len(sizes) >= 3 and sizes[sizes >= 5].sum() >= len(series) / 2
