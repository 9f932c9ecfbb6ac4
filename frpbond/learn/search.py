"""What the swarm and the genetic algorithm share: a box to search, and the scoring of a population."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .base import Array

Function = Callable[[Array], Any]  # of one point; or, if batched, of points by coordinates

MAX_ENTRIES = 50_000_000  # in a population's array


def as_box(bounds: tuple[ArrayLike, ArrayLike]) -> tuple[Array, Array]:
    """The lower and the upper bound of each coordinate. One of the two may be a single number."""
    lower, upper = np.broadcast_arrays(*(np.array(bound, dtype=float, ndmin=1) for bound in bounds))
    with np.errstate(over="ignore", invalid="ignore"):
        sound = lower.ndim == 1 and lower.size and np.all(np.isfinite(upper - lower) & (lower <= upper))
    if not sound:
        raise ValueError(
            f"bounds must be (lower, upper), flat and finite with lower ≤ upper, not {bounds!r}."
        )
    return lower, upper


def refuse_large(members: int, entries: int) -> None:
    if members * entries > MAX_ENTRIES:
        raise ValueError(
            f"{members:,} members of {entries:,} entries each exceed the limit of {MAX_ENTRIES:,} in all. "
            "Use a smaller population, or fewer parameters."
        )


class Scorer:
    """Calls an objective and counts the points. A value that is not finite becomes +∞, so it ranks last."""

    def __init__(self, objective: Function, batched: bool) -> None:
        self.objective, self.batched, self.evaluations = objective, batched, 0

    def __call__(self, points: Array) -> Array:
        points = points.copy()  # the objective may keep them, or change them
        found = self.objective(points) if self.batched else [self.objective(point) for point in points]
        values = np.asarray(found, dtype=float)
        if values.size != len(points):
            raise ValueError(
                f"The objective gave {values.size} values for {len(points)} points, not one each."
            )
        self.evaluations += len(points)
        return np.where(np.isfinite(values), values, np.inf).ravel()

    def require_finite(self, best: float) -> None:
        if not np.isfinite(best):
            raise ValueError(
                f"The objective was not finite at any of {self.evaluations:,} points. Check the bounds."
            )


def finite_mean(values: Array) -> float:
    finite = values[np.isfinite(values)]
    return float(finite.mean()) if len(finite) else np.inf
