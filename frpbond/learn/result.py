"""What every optimiser hands back."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .base import Array

Callback = Callable[[int, float], object]  # called with (iteration, loss); a true result ends the search


class Result(NamedTuple):
    point: Array  # the best one found
    value: float  # the objective there
    history: dict[str, Array]  # one entry per iteration, taken after it; always has "loss"
    evaluations: int  # points at which the objective was computed
    stop_reason: str


def as_history(names: Sequence[str], records: Sequence[Mapping[str, float]]) -> dict[str, Array]:
    """One array for each name, from one record for each iteration."""
    return {name: np.array([record[name] for record in records], dtype=float) for name in names}
