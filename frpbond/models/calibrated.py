"""A predictor with a laboratory's correction on top."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.models.predictor import Predictor
from frpbond.models.storage import predictor_from_state, predictor_to_state
from frpbond.models.trends import Trend, Trends
from frpbond.problems.problem import Problem


@dataclass(frozen=True)
class CalibratedPredictor:
    """The correction φ·w is added to the logarithm of the base's prediction or, unless `relative`, to it."""

    kind: ClassVar[str] = "calibrated"

    trends: Trends
    weights: Array  # w
    # R, where |R φ|² is the expected square of the correction's error. Its last row is w less its mean.
    doubt: Array
    relative: bool

    @property
    def inputs(self) -> tuple[str, ...]:
        own = [trend.name for trend in self.trends.trends if trend.kind.endswith("input")]
        return tuple(dict.fromkeys([*self.trends.base.inputs, *own]))

    @property
    def log_target(self) -> bool:
        return self.relative

    @property
    def posterior(self) -> tuple[Array, Array]:
        """The weights' mean, and the root of their covariance, for further tests to update."""
        return self.weights - self.doubt[-1], self.doubt[:-1]

    def median(self, columns: Columns) -> Array:
        base = self.trends.base.median(columns)
        correction = self.trends.features(columns, base) @ self.weights
        return base * np.exp(correction) if self.relative else base + correction

    def added_variance(self, columns: Columns) -> Array | float:
        base = self.trends.base
        errors = self.trends.features(columns, base.median(columns)) @ self.doubt.T
        return base.added_variance(columns) + np.sum(errors * errors, axis=1)

    def describe(self) -> str:
        level = f"a factor of {np.exp(self.weights[0]):.3g}" if self.relative else f"{self.weights[0]:+.3g}"
        slopes: dict[str, list[str]] = {}
        for trend, slope in zip(self.trends.owners, self.weights[1:], strict=True):
            slopes.setdefault(str(trend), []).append(f"{slope:+.2g}")
        lines = [f"  {axis}: {', '.join(values)}" for axis, values in slopes.items()]
        heading = f"Calibrated by {level} at a typical specimen, and from there by these slopes:"
        return "\n".join([self.trends.base.describe(), heading, *lines]).strip()

    def to_state(self) -> dict[str, Any]:
        return {
            "base": predictor_to_state(self.trends.base),
            "trends": [trend._asdict() for trend in self.trends.trends],
            "weights": self.weights.tolist(),
            "doubt": self.doubt.tolist(),
            "relative": self.relative,
        }

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        trends = tuple(
            Trend(**trend | {"knots": tuple(map(float, trend["knots"]))}) for trend in state["trends"]
        )
        weights, doubt = (np.array(state[key], dtype=float) for key in ("weights", "doubt"))
        base = predictor_from_state(problem, state["base"])
        return cls(Trends(base, trends), weights, doubt, bool(state["relative"]))


def uncalibrated(predictor: Predictor) -> Predictor:
    return predictor.trends.base if isinstance(predictor, CalibratedPredictor) else predictor
