"""Hidden units a = f(z). Their derivatives are written in terms of a, so that z need not be kept.

name       f(z)             slope f′     bend f″/f′
tanh       tanh z           1 − a²       −2a
logistic   1 / (1 + e⁻ᶻ)    a (1 − a)    1 − 2a
relu       max(z, 0)        [a > 0]      0
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]  # float64, float32, or complex for checks by the complex step

FEW_VALUES = 256  # below this, the number of NumPy calls matters more than the arithmetic


class Activation(NamedTuple):
    formula: Callable[[Values], Values]  # f(z), in operations that a tracer can follow
    apply: Callable[[Values], object]  # overwrites z with f(z)
    slope: Callable[[Values, Values], object]  # writes f′ into its second argument
    bend: Callable[[Values], Values] | None  # f″/f′, or None where it is zero


def _tanh(z: Values) -> None:
    if z.dtype != np.float64 or z.size < FEW_VALUES:
        np.tanh(z, out=z)
        return
    # tanh z = 2 / (1 + e⁻²ᶻ) − 1: in double precision NumPy's exp is much cheaper than its tanh.
    z *= -2.0
    _over_one_plus_exp(2.0, z)
    z -= 1.0


def _logistic(z: Values) -> None:
    z *= -1.0
    _over_one_plus_exp(1.0, z)


@np.errstate(over="ignore")  # an infinite exponential gives the right limit, 0
def _over_one_plus_exp(numerator: float, z: Values) -> None:
    np.exp(z, out=z)
    z += 1.0
    np.divide(numerator, z, out=z)


ACTIVATIONS = {
    "tanh": Activation(
        formula=np.tanh,
        apply=_tanh,
        slope=lambda a, out: np.subtract(1.0, np.square(a, out=out), out=out),
        bend=lambda a: -2.0 * a,
    ),
    "logistic": Activation(
        formula=lambda z: 0.5 + 0.5 * np.tanh(0.5 * z),  # the same function, and it cannot overflow
        apply=_logistic,
        slope=lambda a, out: np.multiply(a, np.subtract(1.0, a, out=out), out=out),
        bend=lambda a: 1.0 - 2.0 * a,
    ),
    "relu": Activation(
        formula=lambda z: np.maximum(z, 0.0),
        apply=lambda z: np.maximum(z, 0.0, out=z),
        slope=lambda a, out: np.greater(a, 0.0, out=out),
        bend=None,
    ),
}
