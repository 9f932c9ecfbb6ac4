"""One of the estimators of `frpbond.learn`, fed with a problem's named inputs."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from frpbond import learn
from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor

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


def estimator_class(name: str) -> "type[Regressor]":
    return getattr(learn, ESTIMATORS[name])


@cache
def setting_names(model: str) -> list[str]:
    if model not in ESTIMATORS:
        return []
    return ["log", *(name for name in estimator_class(model)().get_params() if name != "callback")]


@dataclass(frozen=True)
class Feature:
    """How one input reaches the estimator."""

    name: str
    log: bool
    typical: float | None = None  # stands in where an optional input is absent
    absence_variance: float = 0.0

    @property
    def label(self) -> str:
        return f"ln({self.name})" if self.log else self.name

    def values(self, columns: Columns) -> Array:
        values = columns[self.name]
        if self.typical is not None:
            values = np.where(np.isnan(values), self.typical, values)
        return np.log(values) if self.log else values


@dataclass(frozen=True)
class LearnedPredictor(Predictor):
    """With `log_target` the estimator learns the logarithm of the target, which keeps strengths positive."""

    kind: ClassVar[str] = "learned"

    algorithm: str
    estimator: "Regressor" = field()
    features: tuple[Feature, ...]
    log_target: bool
    positive: bool  # whether the target is a strength, and so errs by ratios even without `log_target`

    @classmethod
    def fit(
        cls,
        problem: Problem,
        columns: Columns,
        series: Indices,
        algorithm: str,
        settings: Mapping[str, Any],
        seed: int,
    ) -> "LearnedPredictor":
        """`algorithm` is one of ESTIMATORS. The estimator's own complaints become InputError."""
        own = dict(settings)
        log, measured = own.pop("log", not problem.from_table), columns[problem.target.name]
        if not isinstance(log, bool):
            raise InputError(f"log must be true or false, not {log!r}")
        if log and measured.min() <= 0:
            raise InputError(
                f"log=true needs a positive {problem.target.name}, but one is {measured.min():g}"
            )
        features = tuple(_feature(q, columns[q.name], log) for q in problem.usable_inputs(columns))
        try:
            estimator = seeded(estimator_class(algorithm)(), seed).set_params(**own)
            _check_size(len(features), own.get("hidden", []))
            predictor = cls(algorithm, estimator, features, log, not problem.from_table)
            tasks = {"groups": series} if algorithm == "maml" and _can_be_tasks(series) else {}
            estimator.fit(predictor.rows(columns), predictor.targets(measured), **tasks)
        except (ValueError, TypeError) as error:
            raise InputError(f"{algorithm}: {error}") from error
        return _with_absence_variances(predictor, columns)

    @property
    def relative(self) -> bool:
        return self.positive or self.log_target

    @property
    def method(self) -> str:
        return f"{self.estimator!r}{' on logarithms' * self.log_target}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    def rows(self, columns: Columns) -> Array:
        """The estimator's X."""
        return np.column_stack([feature.values(columns) for feature in self.features])

    def targets(self, measured: Array) -> Array:
        """The estimator's y."""
        return np.log(measured) if self.log_target else measured

    def estimate(self, columns: Columns) -> Estimate:
        rows = self.rows(columns)
        # `predict` may take a faster way through real rows than the tracer can follow.
        traced = not isinstance(rows, np.ndarray)
        output = self.estimator.formula(rows) if traced else self.estimator.predict(rows)
        optional = [feature for feature in self.features if feature.absence_variance]
        added = sum(np.where(np.isnan(columns[f.name]), f.absence_variance, 0.0) for f in optional)
        return Estimate(np.exp(output) if self.log_target else output, added)

    def fine_tuned(self, columns: Columns, measured: Array, **settings: Any) -> Self:
        network: Any = self.estimator
        return replace(self, estimator=network.adapt(self.rows(columns), self.targets(measured), **settings))

    def recipe(self) -> tuple[str, dict[str, Any]]:
        settings = self.estimator.get_params() | {"log": self.log_target}
        return self.algorithm, {name: settings[name] for name in setting_names(self.algorithm)}

    def describe(self) -> str:
        if not hasattr(self.estimator, "describe"):
            return ""
        meaning = "y is the logarithm of the target:" if self.log_target else "y is the target:"
        return f"{meaning}\n{self.estimator.describe([feature.label for feature in self.features], digits=6)}"

    def to_state(self) -> dict[str, Any]:
        return {
            "algorithm": self.algorithm,
            "features": [astuple(feature) for feature in self.features],
            "log_target": self.log_target,
            "estimator": self.estimator.to_state(),
        }

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        estimator = estimator_class(state["algorithm"]).from_state(state["estimator"])
        features = tuple(Feature(*feature) for feature in state["features"])
        return cls(state["algorithm"], estimator, features, state["log_target"], not problem.from_table)


def seeded(estimator: "Regressor", seed: int) -> "Regressor":
    """An unfitted copy, which draws from `seed` if it draws at all."""
    settings = estimator.get_params()
    return type(estimator)(**settings | ({"random_state": seed} if "random_state" in settings else {}))


def _check_size(inputs: int, hidden: Any) -> None:
    """Widths that are not whole numbers are left for the estimator to refuse."""
    widths = [inputs, *np.ravel(hidden).tolist(), 1]
    if all(isinstance(width, int) for width in widths):
        weights = sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(widths))
        if weights > MAX_WEIGHTS:
            raise ValueError(f"{weights:,} weights exceed the limit of {MAX_WEIGHTS:,}; use fewer units")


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
