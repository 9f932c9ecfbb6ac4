"""One of the estimators of `frpbond.learn`, fed with a problem's named inputs."""

from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from frpbond import learn
from frpbond.arrays import Array, Columns
from frpbond.problems.problem import Problem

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


def estimator_class(name: str) -> "type[Regressor]":
    return getattr(learn, ESTIMATORS[name])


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
class LearnedPredictor:
    """With `log_target` the estimator learns the logarithm of the target, which keeps strengths positive."""

    kind: ClassVar[str] = "learned"

    algorithm: str
    estimator: "Regressor"
    features: tuple[Feature, ...]
    log_target: bool

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    def rows(self, columns: Columns) -> Array:
        """The estimator's X."""
        return np.column_stack([feature.values(columns) for feature in self.features])

    def targets(self, measured: Array) -> Array:
        """The estimator's y."""
        return np.log(measured) if self.log_target else measured

    def median(self, columns: Columns) -> Array:
        rows = self.rows(columns)
        # `predict` may take a faster way through real rows than the tracer can follow.
        traced = not isinstance(rows, np.ndarray)
        output = self.estimator.formula(rows) if traced else self.estimator.predict(rows)
        return np.exp(output) if self.log_target else output

    def added_variance(self, columns: Columns) -> Array | float:
        optional = [feature for feature in self.features if feature.absence_variance]
        return sum(np.where(np.isnan(columns[f.name]), f.absence_variance, 0.0) for f in optional)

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
        return cls(state["algorithm"], estimator, features, state["log_target"])
