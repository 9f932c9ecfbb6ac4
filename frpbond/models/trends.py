"""The ways in which a laboratory's tests may depart from a model: a level, and a broken line along a few axes.

The correction is a sum of *features* times weights. The first feature is 1, and each of the others follows one axis
between two knots and is flat beyond them, so its weight is a slope.

Mechanics survives by the choice of axes. The logarithm of a sheet's load is a sum of factors that each rise with
every input in them. A slope of at least −1 along such a factor leaves it rising, and a long bond still levels off.
Any other model has its own prediction as that axis, and no axis along an input with which strength must rise.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.models.mechanics import MechanicsPredictor
from frpbond.models.model import Model
from frpbond.models.predictor import Predictor, has_relative_errors

PREDICTION = "prediction"
FAR = 1e30  # a knot that no specimen reaches
LEAST_POWER = 0.2  # of a factor, so that no tests can make it count for nothing

# The inputs with which strength must not fall.
RISING = {
    "sheet": ("fc", "Ef", "tf", "bf", "Lf"),
    "masonry": ("fut", "Ep", "tp", "bp", "lb"),
    "shear": ("fc", "rho_f", "Ef", "rho_v", "Ev", "fv"),
    "bar": ("fc", "c_db"),
}


class Trend(NamedTuple):
    kind: str  # of its axis: "factor", "input", "log input", "prediction" or "log prediction"
    name: str
    knots: tuple[float, ...]
    centre: float  # where its features are 0
    least_slope: float = -FAR

    def __str__(self) -> str:
        return f"ln({self.name})" if self.kind.startswith("log") or self.kind == "factor" else self.name


@dataclass(frozen=True)
class Trends:
    base: Predictor
    trends: tuple[Trend, ...]

    @classmethod
    def of(cls, model: Model, tests: Columns | None = None) -> "Trends":
        """The trends for a model. Those along an input reach as far as its own tests or the new ones."""
        base = model.predictor
        axes = base.form.factor_axes(base.constants) if isinstance(base, MechanicsPredictor) else {}
        trends = [
            Trend("factor", name, a.knots, 0.0, (LEAST_POWER - 1) * a.power) for name, a in axes.items()
        ]
        return cls(base, tuple(trends or [_prediction_trend(model), *_input_trends(model, tests)]))

    @property
    def owners(self) -> list[Trend]:
        """The trend of each feature after the first."""
        return [trend for trend in self.trends for _ in trend.knots[1:]]

    def features(self, columns: Columns, median: Array) -> Array:
        """Specimens by features, in operations that the tracer follows. `median` is the base's prediction."""
        values = {**columns}
        if isinstance(self.base, MechanicsPredictor):
            values |= self.base.form.factors(columns, self.base.constants)
        features = [0 * median + 1]
        for trend in self.trends:
            axis = median if trend.kind.endswith(PREDICTION) else values[trend.name]
            axis = np.log(axis) if trend.kind.startswith("log") else axis
            for low, high in pairwise(trend.knots):
                features.append(np.clip(axis, low, high) - min(max(trend.centre, low), high))
        return np.stack(features).T


def _prediction_trend(model: Model) -> Trend:
    with np.errstate(all="ignore"):
        typical = model.predictor.median(model.typical_specimens())
    centre = float(np.median(typical[np.isfinite(typical)])) if np.isfinite(typical).any() else 1.0
    if not has_relative_errors(model.problem, model.predictor):
        return Trend(PREDICTION, PREDICTION, (-FAR, FAR), centre, LEAST_POWER - 1)
    return Trend(f"log {PREDICTION}", PREDICTION, (-FAR, FAR), float(np.log(centre)), LEAST_POWER - 1)


def _input_trends(model: Model, tests: Columns | None) -> list[Trend]:
    trends = []
    for name, typical in model.domain.typical().items():
        if name in RISING.get(model.problem.name, ()):
            continue
        seen = np.concatenate([model.domain.ranges[name], tests[name] if tests else []])
        log = model.problem.quantity(name).plausible[0] > 0
        points = np.array([seen.min(), np.median(typical), seen.max()])
        low, centre, high = (np.log(points) if log else points).tolist()
        if low < high:
            trends.append(Trend("log input" if log else "input", name, (low, high), centre))
    return trends
