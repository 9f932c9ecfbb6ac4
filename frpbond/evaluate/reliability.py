"""The factor that gives a predicted resistance a chosen reliability, by EN 1990 Annex D.8.

A member's resistance is taken as lognormal. Its scatter has two parts: the model's error on tests, Qd, and the
effect of the inputs' own scatter, Qt, each a standard deviation of logarithms. With Q for both together,

    design resistance = bias × prediction × exp(−k∞ Qt²/Q − k Qd²/Q − Q²/2).

For a reliability index β, k∞ = 0.8 β: the resistance takes that share of the index, and the load factors take the
rest. k is k∞ from 100 tests on, and larger for fewer. The standard was not opened: its table of k agrees with two
transcripts, and the rest is unconfirmed.
"""

import math
from collections.abc import Callable, Mapping
from statistics import NormalDist
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Columns
from frpbond.evaluate.metrics import paired

BETA = 3.8  # EN 1990's index for ordinary buildings over 50 years
MIN_BETA, MAX_BETA = 1, 6
ALPHA = 0.8  # the resistance's share of the index
MIN_TESTS, MANY_TESTS = 4, 100
STEP = 0.02  # in an input's logarithm, for its exponent


class ModelError(NamedTuple):
    """Test over predicted, as a lognormal variable."""

    bias: float  # its mean
    deviation: Any  # Qd: a number, or one for each specimen
    tests: int

    @classmethod
    def from_tests(cls, test: ArrayLike, predicted: ArrayLike) -> Self:
        """The standard's bias is a least-squares slope, which the largest tests decide. Where they lie higher than
        the rest it would overstate the resistance, so the mean ratio takes its place."""
        t, p = paired(test, predicted)
        errors = np.log(t / p)
        deviation = float(np.std(errors, ddof=1))
        return cls(min(float(t @ p / (p @ p)), math.exp(errors.mean() + deviation**2 / 2)), deviation, len(t))

    def factor(self, beta: float = BETA, input_cov: Any = 0.0) -> Any:
        """Design resistance over prediction. `input_cov` is the prediction's CoV from the scatter of its inputs."""
        model, inputs = self.deviation**2, np.log1p(input_cov**2)
        both = np.log1p(np.expm1(model) + input_cov**2)
        margin = ALPHA * beta * inputs + fractile_factor(self.tests, beta) * model
        return self.bias * np.exp(-margin / np.sqrt(np.maximum(both, 1e-300)) - both / 2)


def resistance_factor(
    test: ArrayLike, predicted: ArrayLike, beta: float = BETA, input_cov: float = 0.0
) -> float:
    """What multiplies a method's prediction to give a design resistance, from its held-out predictions.

    NaN for fewer than four tests, or where a test or a prediction is not positive.

    >>> round(resistance_factor([11.2, 12.5, 17.4, 18.9, 23.6, 26], [10, 12, 15, 18, 20, 25]), 3)
    0.758
    """
    t, p = paired(test, predicted)
    if len(t) < MIN_TESTS or not (np.all(t > 0) and np.all(p > 0)):
        return math.nan
    return float(ModelError.from_tests(t, p).factor(beta, input_cov))


def fractile_factor(tests: int, beta: float = BETA) -> float:
    """k of Table D2 for an unknown CoV, at any index.

    The table is Student's prediction limit at a chance of 0.1%, a little less than Φ(−0.8 × 3.8). Other indices
    keep that proportion.

    >>> round(fractile_factor(10), 2), round(fractile_factor(100), 2)
    (4.51, 3.04)
    """
    if tests >= MANY_TESTS:
        return ALPHA * beta
    from scipy.special import stdtrit

    chance = 0.001 * NormalDist().cdf(-ALPHA * beta) / NormalDist().cdf(-ALPHA * BETA)
    return -float(stdtrit(tests - 1, chance)) * math.sqrt(1 + 1 / tests)


def input_cov(predict: Callable[[Columns], Array], columns: Columns, covs: Mapping[str, float]) -> Array:
    """Each prediction's CoV from independent inputs with these CoVs: √Σ (exponent × CoV)².

    An input's exponent is the slope of ln prediction against its logarithm. An absent input adds nothing.
    """
    variance = np.zeros(len(next(iter(columns.values()))))
    for name, cov in covs.items():
        above, below = (predict({**columns, name: columns[name] * math.exp(s)}) for s in (STEP, -STEP))
        variance += np.nan_to_num(cov * np.log(above / below) / (2 * STEP)) ** 2
    return np.sqrt(variance)
