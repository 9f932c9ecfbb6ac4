"""The one scaler: z = (x - centre) / spread, column by column."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .base import Array, State


@dataclass(frozen=True)
class Scaler:
    """An affine map for rows by columns, or a flat target. Only an exactly constant column gets spread 1."""

    centre: Array
    spread: Array

    @classmethod
    def to_range(cls, values: Array, low: float = -1.0, high: float = 1.0) -> Self:
        """Map each column onto the range from `low` to `high`, and a constant one to its middle."""
        least, width = values.min(axis=0), np.ptp(values, axis=0)
        spread = np.where(width > 0, width / (high - low), 1.0)
        return cls(least + width / 2 - spread * (low + high) / 2, spread)

    @classmethod
    def standard(cls, values: Array) -> Self:
        """Map each column to mean 0 and standard deviation 1."""
        shifted = values - values[0]  # exact for a constant column, and no cancellation under a large offset
        deviation = shifted.std(axis=0)
        return cls(values[0] + shifted.mean(axis=0), np.where(deviation > 0, deviation, 1.0))

    def apply(self, values: Array) -> Array:
        return (values - self.centre) / self.spread

    def undo(self, scaled: Array) -> Array:
        return scaled * self.spread + self.centre

    def to_state(self) -> State:
        return {"centre": self.centre.tolist(), "spread": self.spread.tolist()}

    @classmethod
    def from_state(cls, state: State) -> Self:
        centre, spread = np.array(state["centre"], dtype=float), np.array(state["spread"], dtype=float)
        if centre.shape != spread.shape or not np.all(np.isfinite(centre + spread) & (spread > 0)):
            raise ValueError("A scaler needs one finite, positive spread for each finite centre.")
        return cls(centre, spread)
