"""The extreme learning machine: a random hidden layer, and an output layer by linear least squares.

Symbols

    x                 (inputs,)            a row, scaled to [−1, 1]
    W     hidden      (inputs + 1, units)  the hidden weights, and the biases in the last row
    H     H           (rows, units)        the hidden outputs f(Wᵀ[x; 1]), one row for each x
    y     y           (rows,)              the scaled target
    β, b  beta        (units,)             the output weights, and the output bias
    λ     ridge                            the penalty on β

W is drawn uniformly and never trained. The output Hβ + b is then linear in all that is left, so one
solve minimises |Hβ + b − y|² + λ|β|². The best b makes the errors sum to zero:

    b = mean(y) − mean(H) β                                                                   (1)

With H and y less their means, and the singular value decomposition H = U diag(s) Vᵀ,

    β = V diag(s / (s² + λ)) Uᵀ y                                                             (2)

For λ = 0 this is the pseudoinverse, β = H⁺y (the bar paper's equation 4): of all the best fits, the one
with the shortest β. Singular values below `cutoff` times the greatest count as 0, for they would
multiply rounding errors and noise by 1/s.

The rows are taken a block at a time. If QR = [1 H y], then R has the same sums of squares and products
as those columns, and stacking R on the next block and factoring again keeps that so. Dropping R's first
row and column takes the means out. So (2) is applied to a small triangle, and HᵀH, which would square
the condition number, is never formed.

With ridge="auto", λ is the one with the greatest evidence (see bayesian.py), which is exact here, since
the model is linear. With the best noise level put in, that is the λ that minimises

    (rows − 1) ln(|Hβ + b − y|² + λ|β|²) + Σ ln(1 + s²/λ)                                     (3)

The first term rewards a close fit, and the second charges for each direction that was free to make it.

Departures from the bar paper: its output has no bias, which ties the fit to the target's offset; and it
has no ridge, which is ridge=0 here. It names neither its activation nor the range of its weights.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .base import PREDICT_BLOCK, Array
from .network import Network, Pass
from .network_regressor import NetworkRegressor
from .threads import one_blas_thread
from .validation import check_count, check_number

MAX_UNITS = 5_000  # the solve's time grows as their cube
RIDGES = np.logspace(-10, 4, 57)  # what "auto" chooses from


class OutputLayer(NamedTuple):
    theta: Array  # the whole network's weights
    ridge: float
    rank: int


def solve_output(
    network: Network, hidden: Array, X: Array, y: Array, ridge: float | str, cutoff: float
) -> OutputLayer:
    """Complete the flat hidden weights with the best output layer for scaled rows."""
    theta = np.zeros(network.size)
    theta[: len(hidden)] = hidden
    R = _triangle(network, theta, X, y)
    means, H, y_centred = R[0, 1:] / R[0, 0], R[1:, 1:-1], R[1:, -1]
    U, s, Vt = np.linalg.svd(H, full_matrices=False)
    # Units that never vary leave only rounding errors in s, so s is also judged against the column of ones.
    kept = s > max(cutoff * s.max(initial=0), 1e-13 * abs(R[0, 0]))
    U, s, Vt = U[:, kept], s[kept], Vt[kept]
    penalty = _best_ridge(U, s, y_centred, len(y)) if ridge == "auto" else float(ridge)
    beta = (s / (s**2 + penalty) * (y_centred @ U)) @ Vt  # (2)
    theta[len(hidden) :] = [*beta, means[-1] - means[:-1] @ beta]  # (1)
    return OutputLayer(theta, penalty, len(s))


def _triangle(network: Network, theta: Array, X: Array, y: Array) -> Array:
    """The R of QR = [1 H y]."""
    R: Any = np.empty((0, network.widths[-2] + 2))
    for start in range(0, len(y), PREDICT_BLOCK):
        block = slice(start, start + PREDICT_BLOCK)
        run = Pass(network, theta, X[block])
        run.forward()
        columns = np.vstack([np.ones_like(y[block]), run.hidden[-1], y[block]])
        R = np.linalg.qr(np.hstack([R.T, columns]).T, mode="r")
    return R


def _best_ridge(U: Array, s: Array, y: Array, rows: int) -> float:
    along = y @ U
    ratio = 1 + s**2 / RIDGES[:, None]
    penalised = np.sum((y - U @ along) ** 2) + (1 / ratio) @ along**2  # by (2)
    score = (rows - 1) * np.log(np.maximum(penalised, 1e-300)) + np.log(ratio).sum(axis=1)  # (3)
    return float(RIDGES[np.argmin(score)])


class ELM(NetworkRegressor):
    """An extreme learning machine.

    hidden        units in the hidden layer
    activation    "logistic", "tanh" or "relu"
    weight_range  hidden weights and biases lie within ± this; None is 4 / √inputs, which keeps the
                  units' weighted sums about as wide for any number of inputs
    ridge         λ: 0 for the plain pseudoinverse, or "auto" to choose it by the evidence
    cutoff        singular values below this share of the greatest count as 0

    After `fit`, `ridge_` is the λ used, and `rank_` the number of singular values kept.
    """

    def __init__(
        self,
        hidden: int = 200,
        *,
        activation: str = "logistic",
        weight_range: float | None = None,
        ridge: float | str = "auto",
        cutoff: float = 1e-8,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.weight_range = weight_range
        self.ridge = ridge
        self.cutoff = cutoff
        self.random_state = random_state

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = self._begin_scaled_fit(X, y)
        self._check_settings()
        network = Network(rows.shape[1], self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)
        theta, self.ridge_, self.rank_ = self._solve(network, rows, target, rng)
        self._keep(network, theta)
        return self

    def _solve(self, network: Network, X: Array, y: Array, rng: np.random.Generator) -> OutputLayer:
        hidden = rng.uniform(-self._limit(), self._limit(), network.offsets[1])
        return solve_output(network, hidden, X, y, self.ridge, self.cutoff)

    def _limit(self) -> float:
        return 4 / self.n_features_in_**0.5 if self.weight_range is None else self.weight_range

    def _check_settings(self) -> None:
        check_count("hidden", self.hidden)
        check_number("hidden", self.hidden, 1, MAX_UNITS)
        if self.weight_range is not None:
            check_number("weight_range", self.weight_range, 1e-6, 1e6)
        check_number("cutoff", self.cutoff, 0.0, 1.0)
        if self.ridge != "auto":
            check_number('ridge, unless "auto",', self.ridge)
