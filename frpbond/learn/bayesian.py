"""Bayesian regularisation: Levenberg-Marquardt that infers its own penalty on the weights.

Symbols

    θ     theta     the P weights
    r, J            the errors on the n rows, and their Jacobian (see lm_net.py)
    α     alpha     the precision (1 / variance) of the Gaussian prior on each weight
    β     beta      the precision of the Gaussian noise on the scaled target
    λ     decay     α / β
    γ     gamma     the effective number of parameters

The most probable weights minimise β r·r + α θ·θ, or F = r·r + λ θ·θ, which lm_net.py can step down.
MacKay chooses α and β to make the data most probable once the weights are integrated out. With the
network linearised at θ, the logarithm of that probability, the evidence, is

    −(β/2) r·r − (α/2) θ·θ − ½ ln det(βJᵀJ + αI) + (P/2) ln α + (n/2) ln(β/2π)

Its derivatives by α and β are zero where

    α = γ / θ·θ,    β = (n − γ) / r·r                                                         (1)
    γ = Σ s / (s + λ), over the eigenvalues s of JᵀJ                                          (2)

So γ counts the directions that the data fix more firmly than the prior does. J Jᵀ has the same nonzero
eigenvalues as JᵀJ. With M for either, and m for its size, (2) takes one Cholesky factor:

    γ = m − λ trace (M + λI)⁻¹                                                                (3)

An epoch is one step down F, and then (3) and (1) at the new θ (Foresee and Hagan).
"""

import math
from collections import deque
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import cholesky
from .base import Array
from .lm_net import DampedNet, NetworkSquares
from .network import Network
from .result import Callback
from .validation import check_number

FIRST_DECAY = 0.01
MOST_CHANGE = 2.0
LEAST_DECAY, MOST_DECAY = 1e-10, 1e10
LEAST_SQUARE = 1e-30
WINDOW = 10


def effective_parameters(M: Array, decay: float) -> float:
    """γ, from the lower triangle of JᵀJ or of J Jᵀ."""
    return len(M) - decay * cholesky.inverse_trace(M, decay)  # (3)


class Evidence(NetworkSquares):
    """F, with λ estimated anew after every step."""

    def __init__(self, network: Network, X: Array, y: Array, tolerance: float) -> None:
        super().__init__(network, X, y)
        self.decay, self.tolerance = FIRST_DECAY, tolerance
        self.changes: deque[float] = deque([math.inf], maxlen=WINDOW)

    def move_to(self, theta: Array) -> float:
        super().move_to(theta)
        M, n, squared_weights = self.space.matrix, self.rows, float(theta @ theta)
        decay = max(self.decay, LEAST_DECAY * M.diagonal().max())
        gamma = min(max(effective_parameters(M, decay), 1e-9), n - 1e-9)
        alpha = gamma / max(squared_weights, LEAST_SQUARE)  # (1)
        beta = (n - gamma) / max(self.squared_error, LEAST_SQUARE)
        self.decay = min(max(alpha / beta, decay / MOST_CHANGE), decay * MOST_CHANGE, MOST_DECAY)
        self.record |= {"alpha": alpha, "beta": beta, "effective_parameters": gamma}
        return self.squared_error + self.decay * squared_weights

    def stop_reason(self) -> str | None:
        return None


class BayesianNet(DampedNet):
    def __init__(
        self,
        hidden: int | tuple[int, ...] = 10,
        *,
        activation: str = "tanh",
        start: str = "nguyen-widrow",
        epochs: int = 1000,
        damping: float = 0.005,
        tolerance: float = 0.01,
        callback: Callback | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.start = start
        self.epochs = epochs
        self.damping = damping
        self.tolerance = tolerance
        self.callback = callback
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = self._begin_scaled_fit(X, y)
        check_number("tolerance", self.tolerance)
        network = Network(rows.shape[1], self.hidden, self.activation)
        start = network.start(np.random.default_rng(self.random_state), self.start)
        evidence = Evidence(network, rows, target, self.tolerance)
        self._keep(network, self._minimise(evidence, start).point)
        self.alpha_, self.beta_ = evidence.record["alpha"], evidence.record["beta"]
        self.effective_parameters_ = evidence.record["effective_parameters"]
        return self
