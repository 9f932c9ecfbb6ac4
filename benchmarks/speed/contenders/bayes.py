"""Bayesian regularisation with more weights than rows. A fit may end early, so times are for one epoch."""

from collections.abc import Callable

import numpy as np
from timing import Measurement, measure

from contenders.data import Table
from contenders.frameworks import numpy_jacobian, output
from frpbond.learn import BayesianNet
from frpbond.learn.base import Array
from frpbond.learn.network import Network

NETWORK, TABLE = Network(9, 17), Table(88, 9)


def _per_epoch(fit: Callable[[int], tuple[Array, int]]) -> Measurement:
    """`fit` gives the weights, and the number of epochs that it took."""
    return measure(fit, lambda result: TABLE.test_error(NETWORK, result[0]), units=lambda result: result[1])


def ours(epochs: int) -> Measurement:
    def fit(seed: int) -> tuple[Array, int]:
        net = BayesianNet(17, epochs=epochs, tolerance=0, second_start=False, random_state=seed).fit(
            TABLE.X, TABLE.y
        )
        return Network.flatten(net.layers_), len(net.history_["loss"])

    return _per_epoch(fit)


def textbook(epochs: int) -> Measurement:
    """Foresee and Hagan's steps as they are printed: J, JᵀJ, a solve and an inverse, all in weight space."""
    X, y, identity = TABLE.rows, TABLE.target, np.eye(NETWORK.size)

    def errors(theta: Array) -> Array:
        return output(NETWORK.layers(theta), X, np.tanh) - y

    def fit(seed: int) -> tuple[Array, int]:
        theta = NETWORK.start(np.random.default_rng(seed))
        r, alpha, beta, mu = errors(theta), 0.01, 1.0, 0.005
        for epoch in range(epochs):
            J = numpy_jacobian(NETWORK, theta, X)
            H = beta * (J.T @ J) + alpha * identity
            gradient, F = beta * (r @ J) + alpha * theta, beta * (r @ r) + alpha * (theta @ theta)
            while True:
                trial = theta - np.linalg.solve(H + mu * identity, gradient)
                r = errors(trial)
                if beta * (r @ r) + alpha * (trial @ trial) < F:
                    break
                if (mu := 10 * mu) > 1e10:
                    return theta, epoch + 1
            theta, mu = trial, mu / 10
            gamma = NETWORK.size - alpha * np.trace(np.linalg.inv(H))
            alpha, beta = gamma / (theta @ theta), (len(y) - gamma) / (r @ r)
        return theta, epochs

    return _per_epoch(fit)
