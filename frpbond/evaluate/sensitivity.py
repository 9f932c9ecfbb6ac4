"""How a result moves with one input: sensitivity coefficients and response curves.

The coefficient is the sheet paper's equation 9, S = (ΔA/A) / (ΔF/F), for a result A and a factor F. It is the
exponent of a local power law: S = 0.5 says that 1% more F gives 0.5% more A. The paper does not say where A
and F are taken. Its Table 7 follows from Table 6 only if the change runs from the least F to the greatest,
with the least as the base, so that is the rule here.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array
from frpbond.errors import InputError
from frpbond.evaluate.splits import replicate_groups

Predict = Callable[[Array], Array]  # rows by inputs -> one value per row


def sensitivity_coefficient(factor: ArrayLike, result: ArrayLike) -> float:
    """S for tests that differ in one factor. Replicates are averaged. NaN without a change or a base.

    >>> round(sensitivity_coefficient([100, 150, 200], [19.48, 26.03, 27.31]), 4)
    0.402
    """
    F, A = np.ravel(np.asarray(factor, dtype=float)), np.ravel(np.asarray(result, dtype=float))
    if len(F) != len(A) or len(F) == 0:
        raise InputError(f"There are {len(F)} factor values and {len(A)} results: give one pair per test.")
    least, greatest = F.min(), F.max()
    if not greatest > least:  # also where the factor is absent (NaN)
        return np.nan
    base, end = A[least == F].mean(), A[greatest == F].mean()
    if least == 0 or base == 0:
        return np.nan
    return float((end / base - 1) / (greatest / least - 1))


def matched_coefficients(X: Array, result: Array, column: int, series: ArrayLike | None = None) -> Array:
    """S for every set of rows that differ in `column` alone, and lie in one series if `series` is given."""
    others = {str(index): X[:, index] for index in range(X.shape[1]) if index != column}
    others["series"] = np.zeros(len(X)) if series is None else np.asarray(series)
    labels = replicate_groups(others)
    sets = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    found = np.array([sensitivity_coefficient(X[rows, column], result[rows]) for rows in sets if len(rows)])
    return found[~np.isnan(found)]


def predictor_coefficients(predict: Predict, X: Array, step: float = 0.01) -> Array:
    """S of each input (columns) at each specimen (rows), from a relative increase of `step`.

    It is NaN where the input is 0 or absent, or the prediction is 0.

    >>> predictor_coefficients(lambda X: X[:, 0] * np.sqrt(X[:, 1]), np.array([[2.0, 9.0]])).round(2)
    array([[1. , 0.5]])
    """
    if not step > 0:
        raise InputError(f"step is {step}: give a positive fraction, such as 0.01.")
    base = predict(X)
    base = np.where(base == 0, np.nan, base)
    raised = [predict(with_column(X, column, X[:, column] * (1 + step))) for column in range(X.shape[1])]
    coefficients = (np.column_stack(raised) / base[:, None] - 1) / step
    return np.where(np.abs(X) > 0, coefficients, np.nan)


def response_curves(predict: Predict, X: Array, column: int, values: ArrayLike) -> Array:
    """One curve per row of `X`: the prediction as `column` runs through `values` and the rest stay.

    The mean of the curves is the partial dependence.
    """
    grid = np.ravel(np.asarray(values, dtype=float))
    swept = np.repeat(X, len(grid), axis=0)
    return predict(with_column(swept, column, np.tile(grid, len(X)))).reshape(len(X), len(grid))


def with_column(X: Array, column: int, values: Array) -> Array:
    """A copy of `X` with one column replaced."""
    changed = X.astype(float)
    changed[:, column] = values
    return changed
