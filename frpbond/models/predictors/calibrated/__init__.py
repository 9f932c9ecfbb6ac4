"""A predictor with a laboratory's correction on top."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.models.predictors import predictor_from_state, predictor_to_state
from frpbond.models.predictors.calibrated.bayes import Posterior
from frpbond.models.predictors.calibrated.trends import Trend, Trends
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem

MIN_SHARE = 0.1  # of the base's prediction, that an added correction leaves of a positive target


@dataclass(frozen=True)
class CalibratedPredictor(Predictor):
    """The correction φ·w is added to the logarithm of the base's prediction or, unless that is `relative`, to it."""

    kind: ClassVar[str] = "calibrated"

    posterior: Posterior = field()
    weights: Array  # w
    positive: bool = False  # whether the target is, although the base errs by differences

    @cached_property
    def base(self) -> Predictor:
        return self.trends.base

    @property
    def trends(self) -> Trends:
        return self.posterior.trends

    @cached_property
    def error_root(self) -> Array:
        """R, where |R φ|² is the expected square of the correction's error. Its last row is w less its mean."""
        return np.vstack([self.posterior.root, self.weights - self.posterior.mean])

    @property
    def method(self) -> str:
        return "the calibration"

    @property
    def inputs(self) -> tuple[str, ...]:
        own = [trend.name for trend in self.trends.trends if trend.kind.endswith("input")]
        return tuple(dict.fromkeys([*self.base.inputs, *own]))

    def estimate(self, columns: Columns) -> Estimate:
        base = self.base.estimate(columns)
        features = self.trends.features(columns, base)
        correction, errors = features @ self.weights, features @ self.error_root.T
        median = base.median * np.exp(correction) if self.relative else base.median + correction
        if self.positive:
            median = np.maximum(median, MIN_SHARE * base.median)
        terms = {**base.terms, "uncalibrated": base.median, "calibration": correction}
        return Estimate(median, base.variance + np.sum(errors * errors, axis=1), terms)

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return self.base.recipe()

    def describe(self) -> str:
        level = f"a factor of {np.exp(self.weights[0]):.3g}" if self.relative else f"{self.weights[0]:+.3g}"
        slopes: dict[str, list[str]] = {}
        for trend, slope in zip(self.trends.owners, self.weights[1:], strict=True):
            slopes.setdefault(str(trend), []).append(f"{slope:+.2g}")
        lines = [f"  {axis}: {', '.join(values)}" for axis, values in slopes.items()]
        heading = f"Calibrated by {level} at a typical specimen, and from there by these slopes:"
        return "\n".join([self.base.describe(), heading, *lines]).strip()

    def to_state(self) -> dict[str, Any]:
        return {
            "base": predictor_to_state(self.base),
            "trends": [trend._asdict() for trend in self.trends.trends],
            "weights": self.weights.tolist(),
            "mean": self.posterior.mean.tolist(),
            "root": self.posterior.root.tolist(),
            "noise": self.posterior.noise,
            "freedom": self.posterior.freedom,
            "positive": self.positive,
        }

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        trends = tuple(
            Trend(**trend | {"knots": tuple(map(float, trend["knots"]))}) for trend in state["trends"]
        )
        weights, mean, root = (np.array(state[key], dtype=float) for key in ("weights", "mean", "root"))
        base, noise, freedom = (
            predictor_from_state(problem, state["base"]),
            float(state["noise"]),
            float(state["freedom"]),
        )
        if not (noise >= 0 and freedom > 2):
            raise ValueError("its calibration has no positive variance")
        return cls(
            Posterior(Trends(base, trends), mean, root, noise, freedom), weights, bool(state["positive"])
        )
