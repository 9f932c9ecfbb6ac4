"""The share of the full load that a bond shorter than its effective length carries."""

import numpy as np

from frpbond.equations.equation import Value


def parabolic(Lf: Value, Le: Value) -> Value:
    x = np.minimum(Lf / Le, 1)
    return x * (2 - x)


def sine(Lf: Value, Le: Value) -> Value:
    return np.sin(np.pi / 2 * np.minimum(Lf / Le, 1))
