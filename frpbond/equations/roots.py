"""A root finder with a fixed number of steps and no branches, so that it is vectorised and can be traced."""

from collections.abc import Callable

import numpy as np

from frpbond.equations.equation import Value

BISECTIONS = 12
CHORDS = 2  # steps of false position: in so narrow a bracket each gains about three digits


def rising_root(function: Callable[[Value], Value], low: Value, high: Value) -> Value:
    """Where a function that is negative at `low` and positive at `high` crosses zero.

    >>> round(float(rising_root(lambda x: x**2 - 2, 0.0, 2.0)), 10)
    1.4142135624
    """
    f_low, f_high = function(low), function(high)

    def chord() -> Value:
        return (low * f_high - high * f_low) / (f_high - f_low)

    for step in range(BISECTIONS + CHORDS):
        x = (low + high) / 2 if step < BISECTIONS else chord()
        f = function(x)
        below = f < 0
        low, f_low = np.where(below, x, low), np.where(below, f, f_low)
        high, f_high = np.where(below, high, x), np.where(below, f_high, f)
    return chord()
