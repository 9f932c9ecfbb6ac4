"""The ways in which a laboratory's tests may depart from a model: a level, and a broken line along a few axes.

The correction is a sum of *features* times weights. The first feature is 1, and each of the others follows one axis
between two knots and is flat beyond them, so its weight is a slope.

Mechanics survives by the choice of axes. The logarithm of a sheet's load is a sum of factors that each rise with
every input in them. A slope of at least −1 along such a factor leaves it rising, and a long bond still levels off.
Any other model has its own prediction as that axis, and no falling slope along an input with which strength must rise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.models.domain import Domain
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem

PREDICTION = "prediction"
FAR = 1e30  # a knot that no specimen reaches
KNOTS = 6  # along each input of a form. Other models get a straight line, as no literature says how theirs may bend
MIN_POWER = 0.2  # of a factor, so that no tests can make it count for nothing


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
    def of(cls, problem: Problem, base: Predictor, domain: Domain, tests: Columns | None = None) -> "Trends":
        """Those along an input reach as far as the base's own tests or the new ones."""
        with np.errstate(all="ignore"):
            typical = base.estimate(domain.typical_specimens(problem))
        factors = base.factors(typical.terms).items()
        trends = [Trend("factor", name, f.knots, 0.0, (MIN_POWER - 1) * f.power) for name, f in factors]
        if not trends:
            along_inputs = _input_trends(problem, domain, tests, KNOTS if base.form else 2)
            trends = [_prediction_trend(typical.median, base.relative), *along_inputs]
        return cls(base, tuple(trends))

    @property
    def owners(self) -> list[Trend]:
        """The trend of each feature after the first."""
        return [trend for trend in self.trends for _ in trend.knots[1:]]

    def features(self, columns: Columns, base: Estimate) -> Array:
        """Specimens by features, in operations that the tracer follows."""
        factors, features = self.base.factors(base.terms), [0 * base.median + 1]
        for trend in self.trends:
            if trend.kind == "factor":
                axis = np.log(factors[trend.name].value)
            else:
                axis = base.median if trend.kind.endswith(PREDICTION) else columns[trend.name]
                axis = np.log(axis) if trend.kind.startswith("log") else axis
            for low, high in pairwise(trend.knots):
                features.append(np.clip(axis, low, high) - min(max(trend.centre, low), high))
        return np.stack(features).T


def _prediction_trend(typical: Array, relative: bool) -> Trend:
    centre = float(np.median(typical[np.isfinite(typical)])) if np.isfinite(typical).any() else 1.0
    if not relative:
        return Trend(PREDICTION, PREDICTION, (-FAR, FAR), centre, MIN_POWER - 1)
    return Trend(f"log {PREDICTION}", PREDICTION, (-FAR, FAR), float(np.log(centre)), MIN_POWER - 1)


def _input_trends(problem: Problem, domain: Domain, tests: Columns | None, knots: int) -> Iterator[Trend]:
    for name, typical in domain.typical().items():
        quantity = problem.quantity(name)
        if name in problem.part_of or quantity.choices or not (quantity.required or name in domain.needed):
            continue
        seen = np.concatenate([domain.ranges[name], tests[name] if tests else []])
        log = quantity.plausible[0] > 0
        points = np.array([seen.min(), np.median(typical), seen.max()])
        low, centre, high = (np.log(points) if log else points).tolist()
        if name in domain.least_nonzero:  # a step, from specimens without a part to those with it
            high = domain.least_nonzero[name]
            centre = high / 2
        if low < high:
            places = np.linspace(low, high, 2 if name in domain.least_nonzero else knots).tolist()
            yield Trend(
                "log input" if log else "input",
                name,
                tuple(places),
                centre,
                0.0 if name in problem.rising else -FAR,
            )
