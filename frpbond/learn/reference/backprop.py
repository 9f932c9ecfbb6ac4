"""Training by backpropagation, on all rows at once. The numbers are the equations of ../optimizers.py."""

import numpy as np

from ..base import Array
from .network import Perceptron


class Rule:
    """Gradient descent, momentum or Adam, at a rate that falls along half a cosine."""

    def __init__(self, name: str, rate: float, epochs: int) -> None:
        self.name, self.rate, self.epochs = name, rate, epochs
        self.m = self.v = np.zeros(1)

    def step(self, theta: Array, g: Array, epoch: int) -> Array:
        eta = self.rate * (1 + np.cos(np.pi * epoch / self.epochs)) / 2  # (5)
        if self.name == "gd":
            return theta - eta * g  # (1)
        if self.name == "momentum":
            self.m = 0.9 * self.m + g
            return theta - eta * self.m  # (2)
        t = epoch + 1
        self.m = 0.9 * self.m + 0.1 * g  # (3)
        self.v = 0.999 * self.v + 0.001 * g**2
        return theta - eta * np.sqrt(1 - 0.999**t) / (1 - 0.9**t) * self.m / (np.sqrt(self.v) + 1e-8)  # (4)


def train(net: Perceptron, theta: Array, X: Array, y: Array, rule: Rule, weight_decay: float = 0.0) -> Array:
    """The weights after `rule.epochs` steps from θ. The decay is that of ../backprop.py."""
    for epoch in range(rule.epochs):
        decay = weight_decay * net.loss(theta, X, y) / len(y)
        g = net.gradient(theta, X, y) + 2 * decay * theta / (1 + theta**2)
        theta = rule.step(theta, g, epoch)
    return theta
