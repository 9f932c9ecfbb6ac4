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
from frpbond.models.predictors.learned import LearnedPredictor, own_settings
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor


@dataclass(frozen=True)
class CorrectedPredictor(Predictor):
    """The base's error as the learner sees it is held within `limits`, and multiplied by `weight`.

    That shift is added to the logarithm of the base's prediction or, unless the base is `relative`, to the prediction.
    """

    kind: ClassVar[str] = "corrected"

    problem: Problem
    base: Predictor = field()
    learner: LearnedPredictor
    limits: tuple[float, float]
    read: tuple[str, ...]  # the inputs that the learner was shown
    whole: bool  # whether the learner gives the target itself, and not the base's error
    floor: float | None  # keeps a positive target positive where the correction is a summand
    weight: float = 1.0
    settings: dict[str, Any] = field(default_factory=dict)  # those of the fit that are not the estimator's

    def estimate(self, columns: Columns) -> Estimate:
        base, variance, terms = self.base.estimate(columns)
        shift = self.shift(columns, base)
        correction = np.exp(shift) if self.relative else shift
        median = base * correction if self.relative else floored(base + correction, self.floor)
        return Estimate(median, variance, {**terms, "base": base, "correction": correction})

    def shift(self, columns: Columns, base: Array | None = None) -> Array:
        """`base` is the base's prediction, if that is at hand."""
        output = self.learner.median(columns)
        if self.whole:
            output = self.errors(output, self.base.median(columns) if base is None else base)
        return self.weight * np.clip(output, *self.limits)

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
        weight, targets = (1.0, measured) if self.whole else (self.weight, errors)
        now = self.learner.median(columns) if self.whole else self.shift(columns)
        level = float(np.mean(targets - now))
        learner = _opened(self.learner, columns, weight, level).fine_tuned(columns, targets, **settings)
        reach = [*(weight * limit + level * (not self.whole) for limit in self.limits), *errors.tolist()]
        limits = min(reach), max(reach)
        return replace(self, learner=learner, limits=limits, weight=1.0, read=self.learner.inputs)

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return self.learner.algorithm, own_settings(self.estimator) | self.settings

    def describe(self) -> str:
        error = ("ln(y / base)" if self.relative else "y - base") if self.whole else "y"
        shift = f"{self.weight:.3g} * min(max({error}, {self.limits[0]:.3g}), {self.limits[1]:.3g})"
        read = [feature for feature in self.learner.features if feature.name in self.read]
        lines = [
            "# the base",
            self.base.describe(),
            f"# the correction to {'multiply it by' if self.relative else 'add to it'}, from the learner's output y",
            f"correction = exp({shift})" if self.relative else f"correction = {shift}",
            self.learner.rules() or f"y = the output of {self.estimator!r}",
            *(f"# y reads {feature.label}{', ' * bool(feature.remark)}{feature.remark}" for feature in read),
        ]
        return "\n".join(lines)

    def to_state(self) -> dict[str, Any]:
        parts = {"base": predictor_to_state(self.base), "learner": self.learner.to_state()}
        keys = ("limits", "read", "whole", "floor", "weight", "settings")
        return parts | {key: getattr(self, key) for key in keys}

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        (low, high), weight = map(float, state["limits"]), float(state["weight"])
        if not (low <= high and 0 <= weight <= 1):
            raise ValueError("its correction has no sound limits or weight")
        base = predictor_from_state(problem, state["base"])
        learner = LearnedPredictor.from_state(problem, state["learner"])
        read, whole = tuple(map(str, state["read"])), bool(state["whole"])
        return cls(
            problem, base, learner, (low, high), read, whole, state["floor"], weight, dict(state["settings"])
        )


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
