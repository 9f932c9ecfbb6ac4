"""The backward pass of MARS: drop the least useful term, down to the constant, and score each size by GCV.

Symbols

    n, M     the number of rows, and of terms with the constant
    R, z     from the forward pass: B = Q R and z = Qᵀy
    W        R⁻¹, so that the coefficients are β = W z; its row j is w_j
    d        penalty, the parameters charged for choosing a knot

The fit is a point z in the space of Q. Forcing β_j = w_j·z to 0 takes from z its part along w_j, so the
residual sum of squares rises by

    cost_j = β_j² / (w_j·w_j)                                                                 (1)

Taking that same direction out of every row of W leaves β = W z true of the smaller model:

    W −= (W w_j) w_jᵀ / (w_j·w_j)                                                             (2)

No step reads the rows again. Generalised cross-validation estimates the error on new rows. Two hinges
share a knot, so there are about (M − 1) / 2 knots:

    GCV = (RSS / n) / (1 − C / n)²,    C = M + d (M − 1) / 2                                  (3)

Nearly redundant hinges can get huge coefficients that cancel on the training rows and nowhere else. So the
kept terms are refitted with a ridge penalty, which vanishes for exact data. For a standardised target:

    minimise  RSS(β) + ridge · (RSS / n) · Σ_j var(B_j) β_j²                                  (4)

Departures from Friedman (1991): he has no (4). The charge is per knot and not per term, as in the `earth`
package. A model with C ≥ n scores infinity. An RSS of mere rounding counts as 10⁻¹² of the total, so that of
several exact fits the smallest wins.
"""

from typing import NamedTuple

import numpy as np

from ..base import Array

ROUNDING = 1e-12  # the least RSS, as a share of the total
TIE = 1e-9  # costs within this share of each other are equal


class Subset(NamedTuple):
    kept: list[int]  # places in the forward pass's list of terms; the constant, 0, is always first
    coefficients: Array
    rss: float


def backward_pass(R: Array, z: Array, rss: float) -> list[Subset]:
    """The nested models from all terms down to the constant alone."""
    W, kept = np.linalg.inv(R), list(range(len(z)))
    subsets = [Subset(kept, W @ z, rss)]
    while len(kept) > 1:
        lengths = np.einsum("jk,jk->j", W, W)
        costs = (subsets[-1].coefficients ** 2 / lengths)[1:]  # (1)
        j = 1 + int(np.flatnonzero(costs <= (1 + TIE) * costs.min())[-1])  # of equals, the newest
        others = np.delete(W, j, axis=0)
        W = others - np.outer(others @ W[j], W[j] / lengths[j])  # (2)
        kept = kept[:j] + kept[j + 1 :]
        subsets.append(Subset(kept, W @ z, subsets[-1].rss + costs[j - 1]))
    return subsets


def ridge_coefficients(R: Array, z: Array, subset: Subset, ridge: float, rows: int) -> Array:
    """(4). The first column of Q is constant, so the other rows of R are the terms less their means."""
    centred = R[1:, subset.kept[1:]]
    lengths = np.linalg.norm(centred, axis=0)  # √(n var(B_j))
    penalty = np.sqrt(ridge * subset.rss) / rows * np.eye(len(lengths))
    wanted = np.append(z[1:], np.zeros(len(lengths)))
    slopes = np.linalg.lstsq(np.vstack([centred / lengths, penalty]), wanted)[0] / lengths
    return np.append((z[0] - R[0, subset.kept[1:]] @ slopes) / R[0, 0], slopes)


def gcv(rss: Array, terms: Array, rows: int, penalty: float) -> Array:
    """(3) for a series of models, of which the worst is the constant."""
    freedom = 1 - (terms + penalty * (terms - 1) / 2) / rows
    error = np.maximum(rss, ROUNDING * rss.max()) / rows
    return np.divide(error, freedom**2, out=np.full(len(rss), np.inf), where=freedom > 0)
