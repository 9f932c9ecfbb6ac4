"""One of the estimators of `frpbond.learn`, fed with a problem's named inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from frpbond import learn
from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError
from frpbond.models.predictors.features import (
    Feature,
    absence_variance,
    features_of,
    floored,
    input_names,
    matrix,
    positive_floor,
)
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

if TYPE_CHECKING:
    from frpbond.learn.base import Job, Regressor

ESTIMATORS = {
    "backprop": "BackpropNet",
    "lm": "LMNet",
    "bayes": "BayesianNet",
    "ga-bp": "GABP",
    "elm": "ELM",
    "pso-elm": "PSOELM",
    "mars": "MARS",
    "m5": "M5Tree",
    "maml": "MAML",
}
MAX_WEIGHTS = 100_000
RECIPE_SETTINGS = ("base", "log", "max_rows")  # those that are not the estimator's own


def estimator_class(name: str) -> "type[Regressor]":
    return getattr(learn, ESTIMATORS[name])


@cache
def setting_names(model: str) -> list[str]:
    if model not in ESTIMATORS:
        return []
    return [*RECIPE_SETTINGS, *(name for name in estimator_class(model)().get_params() if name != "callback")]


@dataclass(frozen=True)
class LearnedPredictor(Predictor):
    """With `log_target` the estimator learns the logarithm of the target, which keeps strengths positive."""

    kind: ClassVar[str] = "learned"

    algorithm: str
    estimator: "Regressor" = field()
    features: tuple[Feature, ...]
    log_target: bool
    positive: bool  # whether the target is a strength, and so errs by ratios even without `log_target`
    floor: float | None = None  # keeps any other positive target positive

    @classmethod
    def fit_each(
        cls,
        problem: Problem,
        tables: Sequence[tuple[Columns, Indices]],
        algorithm: str,
        settings: Mapping[str, Any],
        seeds: Sequence[int],
        log: bool,
    ) -> "list[LearnedPredictor]":
        """One for each table of tests and their series, fitted as one stack. `settings` are the estimator's."""
        predictors, jobs = [], []
        for (columns, series), seed in zip(tables, seeds, strict=True):
            measured, usable = columns[problem.target.name], problem.usable_inputs(columns)
            features = tuple(f for q in usable for f in _features(problem, q, columns[q.name], log))
            estimator = new_estimator(algorithm, settings, seed, len(features))
            floor = positive_floor(measured) if problem.from_table and not log else None
            predictors.append(new := cls(algorithm, estimator, features, log, not problem.from_table, floor))
            jobs.append(job_for(estimator, matrix(features, columns), new.targets(measured), series))
        fit_jobs(jobs)
        return [
            _with_absence_variances(p, columns) for p, (columns, _) in zip(predictors, tables, strict=True)
        ]

    @property
    def relative(self) -> bool:
        return self.positive or self.log_target

    @property
    def method(self) -> str:
        return f"{self.estimator!r}{' on logarithms' * self.log_target}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return input_names(self.features)

    @property
    def estimator_inputs(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    def targets(self, measured: Array) -> Array:
        """The estimator's y."""
        return np.log(measured) if self.log_target else measured

    def estimate(self, columns: Columns) -> Estimate:
        rows = matrix(self.features, columns)
        # `predict` may take a faster way through real rows than the tracer can follow.
        traced = not isinstance(rows, np.ndarray)
        output = self.estimator.formula(rows) if traced else self.estimator.predict(rows)
        median = np.exp(output) if self.log_target else floored(output, self.floor)
        return Estimate(median, absence_variance(self.features, columns))

    def fine_tuned(self, columns: Columns, measured: Array, **settings: Any) -> Self:
        network: Any = self.estimator
        adapted = network.adapt(matrix(self.features, columns), self.targets(measured), **settings)
        return replace(self, estimator=adapted)

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return self.algorithm, {"base": "none", "log": self.log_target} | own_settings(self.estimator)

    def rules(self) -> str:
        """The estimator's formula for its output y, if it has one in print."""
        describe = getattr(self.estimator, "describe", None)
        return describe([feature.label for feature in self.features], digits=6) if describe else ""

    def describe(self) -> str:
        meaning = "y is the logarithm of the target:" if self.log_target else "y is the target:"
        return f"{meaning}\n{rules}" if (rules := self.rules()) else ""

    def to_state(self) -> dict[str, Any]:
        return {
            "algorithm": self.algorithm,
            "features": [feature.to_state() for feature in self.features],
            "log_target": self.log_target,
            "floor": self.floor,
            "estimator": self.estimator.to_state(),
        }

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        estimator = estimator_class(state["algorithm"]).from_state(state["estimator"])
        features = tuple(Feature(*feature) for feature in state["features"])
        positive = not problem.from_table
        return cls(state["algorithm"], estimator, features, state["log_target"], positive, state.get("floor"))


def own_settings(estimator: "Regressor") -> dict[str, Any]:
    return {name: value for name, value in estimator.get_params().items() if name != "callback"}


def new_estimator(algorithm: str, settings: Mapping[str, Any], seed: int, inputs: int) -> "Regressor":
    """Widths that are not whole numbers are left for the estimator to refuse."""
    widths = [inputs, *np.ravel(settings.get("hidden", [])).tolist(), 1]
    if all(isinstance(width, int) for width in widths):
        weights = sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(widths))
        if weights > MAX_WEIGHTS:
            raise InputError(f"{weights:,} weights exceed the limit of {MAX_WEIGHTS:,}; use fewer units")
    return seeded(estimator_class(algorithm)(), seed).set_params(**settings)


def job_for(estimator: "Regressor", rows: Array, targets: Array, series: Indices) -> "Job":
    """MAML takes the series as its tasks, if there are several and most have enough rows to split."""
    from frpbond.learn.base import Job

    sizes = np.unique_counts(series).counts
    as_tasks = len(sizes) >= 3 and sizes[sizes >= 5].sum() >= len(series) / 2
    return Job(estimator, rows, targets, series if as_tasks else None)


def fit_jobs(jobs: "Sequence[Job]") -> None:
    """The estimators' own complaints become InputError."""
    try:
        learn.fit_many(jobs)
    except (ValueError, TypeError) as error:
        names = (
            name for name, kind in ESTIMATORS.items() if kind in {type(j.estimator).__name__ for j in jobs}
        )
        raise InputError(f"{' or '.join(names)}: {error}") from error


def seeded(estimator: "Regressor", seed: int) -> "Regressor":
    """An unfitted copy, which draws from `seed` if it draws at all."""
    settings = estimator.get_params()
    return type(estimator)(**settings | ({"random_state": seed} if "random_state" in settings else {}))


def _features(problem: Problem, quantity: Quantity, values: Array, log: bool) -> list[Feature]:
    """A problem's own choices enter by their numbers, as in the papers."""
    if problem.from_table or quantity.extra:
        return features_of(quantity, values, log=False)
    return features_of(replace(quantity, choices=()), values, log and quantity.plausible[0] > 0)[:1]


def _with_absence_variances(predictor: LearnedPredictor, columns: Columns) -> LearnedPredictor:
    """Measure how far each optional input moves the predictions of the tests that have it."""
    features = list(predictor.features)
    for name in input_names(feature for feature in features if feature.typical is not None):
        known = take(columns, ~np.isnan(columns[name]))
        blanked = predictor.median(known | {name: np.full(row_count(known), np.nan)})
        with np.errstate(all="ignore"):
            shifts = np.nan_to_num(predictor.errors(blanked, predictor.median(known)), posinf=0, neginf=0)
        first = predictor.estimator_inputs.index(name)
        features[first] = replace(features[first], absence_variance=float(np.mean(shifts**2)))
    return replace(predictor, features=tuple(features))
