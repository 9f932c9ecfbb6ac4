"""The extreme learning machine, by the normal equations. The numbers are the equations of ../elm.py."""

from collections.abc import Iterable

import numpy as np

from ..base import Array
from .network import UNITS


def hidden_outputs(W: Array, X: Array, activation: str = "logistic") -> Array:
    """H, for hidden weights W whose last row holds the biases."""
    f, _ = UNITS[activation]
    return f(X @ W[:-1] + W[-1])


def output_layer(H: Array, y: Array, ridge: float) -> tuple[Array, float]:
    """The β and b that minimise |Hβ + b − y|² + λ|β|²."""
    centred = H - H.mean(axis=0)
    beta = np.linalg.pinv(centred.T @ centred + ridge * np.eye(H.shape[1])) @ centred.T @ y  # (2)
    return beta, y.mean() - H.mean(axis=0) @ beta  # (1)


def penalised_error(H: Array, y: Array, ridge: float) -> float:
    """The least |Hβ + b − y|² + λ|β|². PSO-ELM's swarm looks for the hidden layer that lowers it most."""
    beta, b = output_layer(H, y, ridge)
    return float(np.sum((H @ beta + b - y) ** 2) + ridge * beta @ beta)


def best_ridge(H: Array, y: Array, candidates: Iterable[float]) -> float:
    """The λ with the greatest evidence."""
    s = np.linalg.svd(H - H.mean(axis=0), compute_uv=False)

    def score(ridge: float) -> float:
        return (len(y) - 1) * np.log(penalised_error(H, y, ridge)) + np.sum(np.log(1 + s**2 / ridge))  # (3)

    return min(candidates, key=score)
