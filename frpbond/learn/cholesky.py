"""Systems (M + cI) x = b with a symmetric M, by the Cholesky factor L Lᵀ = M + cI.

LAPACK is called directly, since at these sizes the checks of the usual wrappers cost as much as the
arithmetic. Only the lower triangle of M is read. SciPy is imported on first use: predicting never needs it.
"""

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from .base import Array


@cache
def _scipy() -> Any:
    return import_module("scipy.linalg")


def factor(M: Array, c: float) -> Array:
    """L, in the lower triangle. Raises LinAlgError if M + cI is not positive definite in floating point."""
    shifted = np.array(M, order="F")
    shifted.ravel(order="F")[:: len(M) + 1] += c
    L, failed = _scipy().lapack.dpotrf(shifted, lower=True, clean=False, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return L


def solve(M: Array, c: float, b: Array) -> Array:
    """(M + cI)⁻¹ b."""
    return _scipy().lapack.dpotrs(factor(M, c), b, lower=True)[0]


def log_determinant(M: Array, c: float) -> float:
    """ln det(M + cI)."""
    return 2 * float(np.log(factor(M, c).diagonal()).sum())


def inverse_trace(M: Array, c: float) -> float:
    """The trace of (M + cI)⁻¹ = L⁻ᵀ L⁻¹, which is the sum of the squares of L⁻¹."""
    identity = np.eye(len(M), order="F")
    inverse = _scipy().blas.dtrsm(1.0, factor(M, c), identity, side=1, lower=True, overwrite_b=True)
    return float(np.vdot(inverse.T, inverse.T))
