"""Levenberg-Marquardt for a network, with the whole Jacobian: stopped by validation, or made Bayesian.

The symbols are those of ../lm_net.py and ../bayesian.py, which also give the reasons for each constant.
"""

import numpy as np

from ..base import Array
from .network import Perceptron


def objective(net: Perceptron, theta: Array, X: Array, y: Array, decay: float) -> float:
    """F = r·r + λ θ·θ."""
    r = net.output(theta, X) - y
    return float(r @ r + decay * theta @ theta)


def step(
    net: Perceptron, theta: Array, X: Array, y: Array, decay: float, mu: float, momentum: Array | float = 0.0
) -> tuple[Array, float]:
    """New weights, and the damping μ that it took to lower F. If none does, θ stays."""
    r, J = net.output(theta, X) - y, net.jacobian(theta, X)
    while mu <= 1e10:
        delta = np.linalg.solve(J.T @ J + (decay + mu) * np.eye(len(theta)), -(J.T @ r + decay * theta))
        for trial in theta + delta + momentum, theta + delta:
            if objective(net, trial, X, y, decay) < objective(net, theta, X, y, decay):
                return trial, mu
        mu, momentum = 10 * mu, 0.0
    return theta, mu


def train(
    net: Perceptron,
    theta: Array,
    training: tuple[Array, Array],
    validation: tuple[Array, Array],
    epochs: int = 1000,
    mu: float = 10.0,
    patience: int = 10,
) -> Array:
    """The weights with the least validation error, once `patience` epochs have not lowered it."""
    visited, losses = [], []
    for epoch in range(epochs):
        theta, mu = step(net, theta, *training, 0.0, mu)
        mu /= 10
        visited.append(theta)
        losses.append(net.loss(theta, *validation))
        if epoch - np.argmin(losses) >= patience:
            break
    return visited[np.argmin(losses)]


def train_bayesian(
    net: Perceptron,
    theta: Array,
    X: Array,
    y: Array,
    epochs: int = 1000,
    mu: float = 0.005,
    tolerance: float = 1e-5,
) -> Array:
    """The most probable weights from one start, with the penalty λ = α / β inferred between steps."""
    n, decay, due = len(y), 0.01, 0
    previous, fall, gains = theta, np.inf, []
    for epoch in range(epochs):
        change = 0.0  # of ln λ
        if epoch == due:
            r, J = net.output(theta, X) - y, net.jacobian(theta, X)
            eigenvalues = np.linalg.eigvalsh(J.T @ J)
            gamma = np.sum(eigenvalues / (eigenvalues + decay))  # the effective number of parameters
            alpha, beta = gamma / (theta @ theta), (n - gamma) / (r @ r)
            change = float(np.log(np.clip(alpha / beta / decay, 1 / 2, 2)))
            decay *= np.exp(change)
            due += 1 if abs(change) > 0.03 else 4

        gains.append(beta * fall / 2 + gamma * change**2 / 4)
        if sum(gains[-10:]) < n * tolerance:
            break

        new, mu = step(net, theta, X, y, decay, mu, momentum=0.7 * (theta - previous))
        fall = objective(net, theta, X, y, decay) - objective(net, new, X, y, decay)
        previous, theta, mu = theta, new, mu / 2
    return theta
