"""A multilayer perceptron with one linear output: the forward pass, and the chain rule back through it.

θ holds each layer's weights W (inputs by units) and then its biases b. Rows of data are rows of X.
Every function also takes complex weights, so that the audit can differentiate it by the complex step.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..activations import Values

# Each activation f(z), and its derivative in terms of a = f(z).
UNITS: dict[str, tuple[Callable[[Values], Values], Callable[[Values], Values]]] = {
    "tanh": (np.tanh, lambda a: 1 - a**2),
    "logistic": (lambda z: 1 / (1 + np.exp(-z)), lambda a: a * (1 - a)),
    "relu": (lambda z: np.where(z.real > 0, z, 0), lambda a: np.where(a.real > 0, 1.0, 0.0)),
}


@dataclass(frozen=True)
class Perceptron:
    widths: tuple[int, ...]  # the inputs, the units of each hidden layer, and 1
    activation: str = "tanh"

    def layers(self, theta: Values) -> list[tuple[Values, Values]]:
        """Each layer's W and b."""
        layers = []
        for inputs, units in pairwise(self.widths):
            W, b, theta = np.split(theta, [inputs * units, inputs * units + units])
            layers.append((W.reshape(inputs, units), b))
        return layers

    def signals(self, theta: Values, X: Values) -> list[Values]:
        """The forward pass: X, the outputs of each hidden layer, and the network's output as a column."""
        f, _ = UNITS[self.activation]
        *hidden, (W_out, b_out) = self.layers(theta)
        A = [X]
        for W, b in hidden:
            A.append(f(A[-1] @ W + b))
        return [*A, A[-1] @ W_out + b_out]

    def output(self, theta: Values, X: Values) -> Values:
        """ŷ for each row."""
        return self.signals(theta, X)[-1][:, 0]

    def backpropagate(self, theta: Values, X: Values, v: Values) -> Values:
        """The backward pass: Σᵢ vᵢ ∂ŷᵢ/∂θ, for one number vᵢ to each row."""
        _, slope = UNITS[self.activation]
        delta, gradient = v[:, None], list[Values]()
        for (W, _), A in reversed(list(zip(self.layers(theta), self.signals(theta, X)[:-1], strict=True))):
            gradient = [(A.T @ delta).ravel(), delta.sum(axis=0), *gradient]  # by W, and by b
            delta = (delta @ W.T) * slope(A)
        return np.concatenate(gradient)

    def loss(self, theta: Values, X: Values, y: Values) -> float:
        """The mean squared error."""
        return float(np.mean((self.output(theta, X) - y) ** 2))

    def gradient(self, theta: Values, X: Values, y: Values) -> Values:
        """The gradient of the mean squared error."""
        return self.backpropagate(theta, X, 2 * (self.output(theta, X) - y) / len(y))

    def jacobian(self, theta: Values, X: Values) -> Values:
        """∂ŷᵢ/∂θ, by one backward pass for each row."""
        return np.array([self.backpropagate(theta, x[None], np.ones(1)) for x in X])
