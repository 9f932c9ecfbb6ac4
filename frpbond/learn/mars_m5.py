"""What MARS and M5 share. Both work in the inputs' own units, and print as text that runs as Python."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .base import Array, Regressor, require_fitted
from .validation import check_count

MAX_DECADES = 100  # so that sums of squares neither overflow nor vanish


class Limits(NamedTuple):
    """A range that values are held in. An infinite end holds nothing, and leaves no trace in a formula."""

    low: float = -math.inf
    high: float = math.inf

    @classmethod
    def of(cls, values: Array) -> "Limits":
        return cls(float(values.min()), float(values.max()))

    def hold(self, values: Array) -> Array:
        if self.low > -math.inf:
            values = np.maximum(values, self.low)
        return np.minimum(values, self.high) if self.high < math.inf else values

    def text(self, expression: str, digits: int | None) -> str:
        """`hold`, as Python.

        >>> Limits(0, 2 / 3).text("a", digits=2), Limits(high=5).text("a", None)
        ('min(0.67, max(0, a))', 'min(5, a)')
        """
        if self.low > -math.inf:
            expression = f"max({number(self.low, digits)}, {expression})"
        return f"min({number(self.high, digits)}, {expression})" if self.high < math.inf else expression

    def to_state(self) -> list[float | None]:
        return [end if math.isfinite(end) else None for end in self]

    @classmethod
    def from_state(cls, state: Any) -> "Limits":
        low, high = state
        limits = cls(-math.inf if low is None else float(low), math.inf if high is None else float(high))
        if not (limits.low <= limits.high and limits.low < math.inf and limits.high > -math.inf):
            raise ValueError(f"The limits {state} are not a range.")
        return limits


def check_widths(rows: Array, factors: int) -> None:
    """Refuse columns whose ranges, multiplied `factors` at a time, are too far from 1."""
    half_widths = np.ptp(rows / 2, axis=0)
    decades = np.abs(np.log10(np.where(half_widths > 0, half_widths, 1.0)))
    if np.sort(decades)[-factors:].sum() > MAX_DECADES:
        j = decades.argmax()
        raise ValueError(
            f"Column {j} of X spans {2 * float(half_widths[j]):.3g}: give it in a unit nearer to 1."
        )


def input_names(estimator: Regressor, names: Sequence[str] | None) -> list[str]:
    """The given names, else those seen at fit, else x0, x1, ..."""
    require_fitted(estimator)
    count = estimator.n_features_in_
    if names is None:
        return list(getattr(estimator, "feature_names_in_", [f"x{j}" for j in range(count)]))
    if len(names) != count:
        raise ValueError(f"names must hold one name for each of the {count} inputs, not {len(names)}.")
    return list(names)


def number(value: float, digits: int | None = None) -> str:
    """The shortest text that reads back as the same float, or as that float rounded to `digits`."""
    if digits is not None:
        check_count("digits", digits)
        value = float(f"{value:.{digits}g}")
    return repr(float(value)).removesuffix(".0")


def summands(constant: float, terms: Iterable[tuple[float, str]], digits: int | None) -> list[str]:
    """The parts of a weighted sum, each with its sign.

    >>> summands(1.0, [(-2 / 3, "a"), (4.0, "b")], digits=3)
    ['1', '- 0.667 * a', '+ 4 * b']
    """
    parts = [f"{'-' if weight < 0 else '+'} {number(abs(weight), digits)} * {text}" for weight, text in terms]
    return [number(constant, digits), *parts]
