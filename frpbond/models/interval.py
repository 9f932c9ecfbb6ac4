"""The 5% and 95% fractiles around a prediction, from errors on tests that the fit did not see."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from frpbond.arrays import Array

# Of n exchangeable errors, the next falls below the k-th least with chance k / (n + 1). For 5%, n is at least 19.
MIN_ERRORS = 19
MIN_LOWER_SHARE = 0.1  # of a positive target's prediction


@dataclass(frozen=True)
class Interval:
    """Fractiles and variance of the error of a specimen with all its inputs, among the tests.

    The error is ln(test / predicted) for a strength, and test - predicted where `relative` is false.
    """

    low: float
    high: float
    variance: float
    relative: bool = True
    positive: bool = False  # whether the target is, although its errors are differences

    def __post_init__(self) -> None:
        if not (self.low <= 0 <= self.high and self.variance > 0):
            raise ValueError("an interval must hold its prediction, and have a positive variance")

    @classmethod
    def from_errors(
        cls, errors: Array, added_variance: Array | float = 0.0, relative: bool = True, positive: bool = False
    ) -> Self | None:
        """None where the errors are too few. What absent inputs added to them is taken out first."""
        rank = (len(errors) + 1) // (MIN_ERRORS + 1)
        if rank == 0:
            return None
        total = max(float(np.mean(errors**2)), 1e-24)
        variance = max(total - float(np.mean(added_variance)), total / 4)
        ordered = np.sort(errors / np.sqrt(1 + added_variance / variance))
        low, high = min(float(ordered[rank - 1]), 0.0), max(float(ordered[-rank]), 0.0)
        return cls(low, high, variance, relative, positive and not relative)

    def describe(self) -> str:
        """The fractiles before any widening."""
        if self.relative:
            return f"{np.exp(self.low):.3g} and {np.exp(self.high):.3g} times the prediction"
        return f"{-self.low:.3g} below and {self.high:.3g} above the prediction"

    def fractiles(
        self, median: Array, remoteness: Array | float, added_variance: Array | float
    ) -> tuple[Array, Array]:
        """Beyond the domain's edge, where no test can say how much, the error grows by 1 + ln(remoteness)."""
        growth = 1 + np.log(np.maximum(remoteness, 1.0))
        widening = growth * np.sqrt(1 + added_variance / self.variance)
        if self.relative:
            return median * np.exp(self.low * widening), median * np.exp(self.high * widening)
        lower = median + self.low * widening
        return np.maximum(
            lower, MIN_LOWER_SHARE * median
        ) if self.positive else lower, median + self.high * widening
