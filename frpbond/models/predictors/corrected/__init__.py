"""A learner as a bounded correction to a base. `fitting` says how it is fitted, and why."""

import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.learn.scaling import Scaler
from frpbond.models.predictors import predictor_from_state, predictor_to_state
from frpbond.models.predictors.features import floored, matrix
from frpbond.models.predictors.learned import LearnedPredictor
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor


@dataclass(frozen=True)
class CorrectedPredictor(Predictor):
    """The learner's output is held within `limits` and multiplied by `weight`.

    That is added to the logarithm of the base's prediction or, unless the base is `relative`, to the prediction.
    """

    kind: ClassVar[str] = "corrected"

    problem: Problem
    base: Predictor = field()
    learner: LearnedPredictor
    limits: tuple[float, float]
    weight: float
    read: tuple[str, ...]  # the inputs that the learner was shown
    settings: dict[str, Any]  # those of the fit that are not the estimator's
    floor: float | None = None  # keeps a positive target positive where the correction is a summand

    def estimate(self, columns: Columns) -> Estimate:
        base, variance, terms = self.base.estimate(columns)
        shift = self._shift(columns)
        correction = np.exp(shift) if self.relative else shift
        median = base * correction if self.relative else floored(base + correction, self.floor)
        return Estimate(median, variance, {**terms, "base": base, "correction": correction})

    def _shift(self, columns: Columns) -> Array:
        return self.weight * np.clip(self.learner.median(columns), *self.limits)

    @cached_property
    def estimator(self) -> "Regressor":
        return self.learner.estimator

    @property
    def estimator_inputs(self) -> tuple[str, ...]:
        return self.learner.estimator_inputs

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.base.inputs, *self.learner.inputs]))

    @property
    def method(self) -> str:
        return f"{self.base.method}, and a bounded correction by {self.estimator!r} at a weight of {self.weight:.2f}"

    def unit(self, term: str) -> str:
        in_target_unit = term == "base" or (term == "correction" and not self.relative)
        return self.problem.target.unit if in_target_unit else self.base.unit(term)

    def fine_tuned(self, columns: Columns, measured: Array, **settings: Any) -> Self:
        """The network first takes on the weight and the tests' level. Its limits and inputs open to take them in."""
        errors = self.errors(measured, self.base.median(columns))
        level = float(np.mean(errors - self._shift(columns)))
        learner = _opened(self.learner, columns, self.weight, level).fine_tuned(columns, errors, **settings)
        reach = [*(self.weight * limit + level for limit in self.limits), *errors.tolist()]
        return replace(
            self, learner=learner, limits=(min(reach), max(reach)), weight=1.0, read=learner.inputs
        )

    def recipe(self) -> tuple[str, dict[str, Any]]:
        name, settings = self.learner.recipe()
        return name, {
            key: value for key, value in settings.items() if key not in ("base", "log")
        } | self.settings

    def describe(self) -> str:
        shift = f"{self.weight:.3g} * min(max(y, {self.limits[0]:.3g}), {self.limits[1]:.3g})"
        held = [
            feature.label
            if feature.low is None
            else f"{feature.name} within {feature.low:.4g} to {feature.high:.4g}"
            for feature in self.learner.features
            if feature.name in self.read
        ]
        lines = [
            "# the base",
            self.base.describe(),
            f"# the correction, which {'multiplies' if self.relative else 'is added to'} the base",
            f"correction = exp({shift})" if self.relative else f"correction = {shift}",
            self.learner.rules() or f"y = the output of {self.estimator!r}",
            f"# y reads {', '.join(held) or 'no input'}",
        ]
        return "\n".join(lines)

    def to_state(self) -> dict[str, Any]:
        parts = {"base": predictor_to_state(self.base), "learner": self.learner.to_state()}
        return parts | {key: getattr(self, key) for key in ("limits", "weight", "read", "settings", "floor")}

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        (low, high), weight = map(float, state["limits"]), float(state["weight"])
        if not (low <= high and 0 <= weight <= 1):
            raise ValueError("its correction has no sound limits or weight")
        base = predictor_from_state(problem, state["base"])
        learner = LearnedPredictor.from_state(problem, state["learner"])
        read, settings = tuple(map(str, state["read"])), dict(state["settings"])
        return cls(problem, base, learner, (low, high), weight, read, settings, state["floor"])


def _opened(learner: LearnedPredictor, columns: Columns, weight: float, level: float) -> LearnedPredictor:
    """A copy that gives weight × output + level, and whose inputs reach as far as these specimens."""
    features, widths = [], []
    for feature in learner.features:
        if feature.low is None or feature.high is None:
            features.append(feature)
            widths.append(1.0)
            continue
        seen = np.concatenate([[feature.low, feature.high], columns[feature.name]])
        features.append(feature.held({feature.name: seen}))
        widths.append(float(np.ptp(matrix(features[-1:], {feature.name: seen}))) or 1.0)
    network: Any = copy.copy(learner.estimator)
    *hidden, (weights, biases) = network.layers_
    network.layers_ = [*hidden, (weight * weights, weight * biases)]
    network.y_scaler_ = Scaler(weight * network.y_scaler_.centre + level, network.y_scaler_.spread)
    # An input that the network never saw vary has no weights yet, and no scale.
    idle = ~network.layers_[0][0].any(axis=1)
    network.x_scaler_ = Scaler(network.x_scaler_.centre, np.where(idle, widths, network.x_scaler_.spread))
    return replace(learner, estimator=network, features=tuple(features))
