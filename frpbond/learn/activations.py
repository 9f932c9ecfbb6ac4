"""Hidden units a = f(z). Their derivatives are written in terms of a, so that z need not be kept.

name       f(z)             slope f′     curvature f″/f′
tanh       tanh z           1 − a²       −2a
logistic   1 / (1 + e⁻ᶻ)    a (1 − a)    1 − 2a
relu       max(z, 0)        [a > 0]      0
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]  # float64, float32, or complex for checks by the complex step


class Activation(NamedTuple):
    formula: Callable[[Values], Values]  # f(z), in operations that a tracer can follow
    apply: Callable[[Values], object]  # overwrites z with f(z)
    slope: Callable[[Values, Values], object]  # writes f′ into its second argument
    curvature: Callable[[Values], Values] | None  # f″/f′, or None where it is zero


def _logistic(z: Values) -> Values:
    return 0.5 + 0.5 * np.tanh(0.5 * z)  # the same function, and it cannot overflow


ACTIVATIONS = {
    "tanh": Activation(
        formula=np.tanh,
        apply=lambda z: np.tanh(z, out=z),
        slope=lambda a, out: np.subtract(1.0, np.square(a, out=out), out=out),
        curvature=lambda a: -2.0 * a,
    ),
    "logistic": Activation(
        formula=_logistic,
        apply=lambda z: np.copyto(z, _logistic(z)),
        slope=lambda a, out: np.multiply(a, np.subtract(1.0, a, out=out), out=out),
        curvature=lambda a: 1.0 - 2.0 * a,
    ),
    "relu": Activation(
        formula=lambda z: np.maximum(z, 0.0),
        apply=lambda z: np.maximum(z, 0.0, out=z),
        slope=lambda a, out: np.greater(a, 0.0, out=out),
        curvature=None,
    ),
}
