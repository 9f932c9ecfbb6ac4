"""The result of one comparison with an independent reference."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Check:
    name: str
    deviation: float
    tolerance: float

    @property
    def passed(self) -> bool:
        return self.deviation <= self.tolerance  # false for NaN


def relative_deviation(value: ArrayLike, reference: ArrayLike) -> float:
    """The largest difference, as a share of the reference's largest entry."""
    return float(np.max(np.abs(np.subtract(value, reference))) / np.max(np.abs(reference)))
