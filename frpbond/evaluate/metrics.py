"""Scores of predictions against tests. Each takes `(test, predicted)` and returns a float.

A ratio's name says which way it runs: the papers divide predicted by test, reliability analysis test by
predicted. A score that the values leave undefined (MAPE with a test of 0, R² of equal tests) is NaN.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array
from frpbond.errors import InputError

Metric = Callable[[ArrayLike, ArrayLike], float]


def mae(test: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute error: the sheet paper's MAD (its equation 1).

    >>> mae([10, 20], [11, 17])
    2.0
    """
    t, p = paired(test, predicted)
    return float(np.mean(np.abs(p - t)))


def mse(test: ArrayLike, predicted: ArrayLike) -> float:
    """Mean squared error."""
    t, p = paired(test, predicted)
    return float(np.mean((p - t) ** 2))


def rmse(test: ArrayLike, predicted: ArrayLike) -> float:
    """Root mean squared error."""
    return math.sqrt(mse(test, predicted))


def mape(test: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute error relative to the test, in %."""
    t, p = paired(test, predicted)
    return float(100 * np.mean(np.abs(_ratios(p - t, t))))


def iae(test: ArrayLike, predicted: ArrayLike) -> float:
    """Integral absolute error, Σ|predicted - test| / Σ|test|, in % (the sheet paper's equation 4)."""
    t, p = paired(test, predicted)
    return 100 * _quotient(np.abs(p - t).sum(), np.abs(t).sum())


def r2(test: ArrayLike, predicted: ArrayLike) -> float:
    """1 - SSE/SST. It is negative for predictions worse than the tests' mean."""
    t, p = paired(test, predicted)
    return 1 - _quotient(np.sum((p - t) ** 2), np.sum(_centred(t) ** 2))


def correlation(test: ArrayLike, predicted: ArrayLike) -> float:
    """Pearson's R."""
    t, p = map(_centred, paired(test, predicted))
    return float(np.clip(_quotient(float(t @ p), math.sqrt(t @ t) * math.sqrt(p @ p)), -1, 1))


def squared_correlation(test: ArrayLike, predicted: ArrayLike) -> float:
    """What most papers print as R². It is blind to bias and scale, and never below `r2`.

    >>> round(squared_correlation([1, 2, 3], [2, 4, 6]), 9), r2([1, 2, 3], [2, 4, 6])
    (1.0, -6.0)
    """
    return correlation(test, predicted) ** 2


def mean_predicted_over_test(test: ArrayLike, predicted: ArrayLike) -> float:
    """The papers' mean ratio μ. Above 1 is unsafe."""
    t, p = paired(test, predicted)
    return float(_ratios(p, t).mean())


def cov_predicted_over_test(test: ArrayLike, predicted: ArrayLike) -> float:
    """The papers' CoV (the sheet paper's equation 5): population deviation over mean, in %."""
    t, p = paired(test, predicted)
    return _variation(_ratios(p, t))


def mean_test_over_predicted(test: ArrayLike, predicted: ArrayLike) -> float:
    """The model's bias factor. Below 1 is unsafe."""
    t, p = paired(test, predicted)
    return float(_ratios(t, p).mean())


def geometric_mean_test_over_predicted(test: ArrayLike, predicted: ArrayLike) -> float:
    """The bias factor of a median under log-normal scatter. NaN unless every ratio is positive."""
    ratios = _ratios(*paired(test, predicted))
    return math.exp(np.log(ratios).mean()) if np.all(ratios > 0) else math.nan


def cov_test_over_predicted(test: ArrayLike, predicted: ArrayLike) -> float:
    """The scatter about the bias factor: population deviation over mean, in %."""
    return _variation(_ratios(*paired(test, predicted)))


def share_overpredicted(test: ArrayLike, predicted: ArrayLike) -> float:
    """The share of predictions above their test, in %."""
    t, p = paired(test, predicted)
    return float(100 * np.mean(p > t))


def paired(test: ArrayLike, predicted: ArrayLike) -> tuple[Array, Array]:
    """Both as flat arrays of one length, so that a column never broadcasts against a row."""
    t, p = _one_column("test", test), _one_column("predicted", predicted)
    if len(t) != len(p):
        raise InputError(f"There are {len(t)} tests but {len(p)} predictions: give one for each test.")
    return t, p


def _one_column(name: str, values: ArrayLike) -> Array:
    array = np.asarray(values, dtype=np.float64)
    if array.size == 0 or array.shape[1:] not in ((), (1,)):
        raise InputError(f"{name} has shape {array.shape}: give one column with at least one value.")
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or infinity: leave those rows out before scoring.")
    return array.ravel()


def _centred(values: Array) -> Array:
    shifted = values - values[0]  # exactly 0 for equal values, whose mean may round
    return shifted - shifted.mean()


def _ratios(above: Array, below: Array) -> Array:
    return above / np.where(below == 0, np.nan, below)


def _quotient(above: float, below: float) -> float:
    return float(above / below) if below != 0 else math.nan


def _variation(ratios: Array) -> float:
    return 100 * _quotient(ratios.std(), abs(ratios.mean()))
