"""The one network: a multilayer perceptron with one linear output, and its derivatives by hand.

Symbols

    θ     theta       (P,)                   all the weights, layer after layer
    Wₗ    weights[l]  (inputs + 1, units)    layer l's part of θ; its last row holds the biases
    W̄ₗ                (inputs, units)        Wₗ without that row
    Aₗ    signals[l]  (inputs + 1, rows)     what enters layer l; its last row is all ones
    Zₗ                (units, rows)          layer l's weighted sums; the last layer's are the output ŷ
    Sₗ    slopes[l]   (units, rows)          f′(Zₗ), for the activation f
    Δₗ    deltas[l]   (units, rows)          ∂(v·ŷ)/∂Zₗ, for a vector v with one entry per row
    J                 (rows, P)              the Jacobian ∂ŷ/∂θ
    ∘                                        the product entry by entry

Rows of data run along the last axis, and the row of ones makes the bias part of the matrix product. Any
array may have leading axes as well, which hold a stack of networks or a batch of tasks. The same
network without such axes, and without arrays that are reused, is in reference/network.py.

Forward, from A₀ = [Xᵀ; 1]:

    Zₗ = Wₗᵀ Aₗ,    Aₗ₊₁ = [f(Zₗ); 1]                                                         (1)

Backward, by the chain rule, from Δ = vᵀ at the output:

    Δₗ₋₁ = Sₗ₋₁ ∘ (W̄ₗ Δₗ)                                                                     (2)
    layer l of Jᵀv = Aₗ Δₗᵀ                                                                   (3)

The loss E = ½ Σᵢ cᵢ (ŷᵢ − yᵢ)² has the gradient Jᵀv with v = c ∘ (ŷ − y). For the mean squared
error c = 2/rows. With v = 1 instead, the terms of the sum over rows in (3) are the rows of J:

    ∂ŷᵢ/∂Wₗ[j, k] = Aₗ[j, i] Δₗ[k, i]                                                         (4)

The product of two such rows is a sum over j times a sum over k, so J Jᵀ needs no J:

    J Jᵀ = Σₗ (Aₗᵀ Aₗ) ∘ (Δₗᵀ Δₗ)                                                             (5)

The Hessian of E times a direction u, with layers Uₗ, is the rate at which the gradient changes as
θ moves along u (Pearlmutter's method). Mark such rates with d, and differentiate (1) to (3):

    dZₗ = Uₗᵀ Aₗ + W̄ₗᵀ dAₗ,    dAₗ₊₁ = Sₗ ∘ dZₗ,    dA₀ = 0                                   (6)
    dΔₗ₋₁ = Sₗ₋₁ ∘ (W̄ₗ dΔₗ + Ūₗ Δₗ) + Δₗ₋₁ ∘ (f″/f′) ∘ dZₗ₋₁,    from dΔ = c ∘ dŷ             (7)
    layer l of H u = Aₗ dΔₗᵀ + [dAₗ; 0] Δₗᵀ                                                   (8)
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .activations import ACTIVATIONS, Values
from .validation import check_choice, check_count

Layers = list[tuple[Values, Values]]

STARTS = ("nguyen-widrow", "glorot", "he")
PRECISIONS = {"single": np.float32, "double": np.float64}
MAX_WEIGHTS = 10_000_000
MAX_SIGNALS = 100_000  # networks times hidden units times rows at a time, so that a pass stays in the cache


class Network:
    """The shape of a network. Its weights are kept apart, in a flat vector θ of length `size`."""

    def __init__(self, inputs: int, hidden: int | Sequence[int], activation: str = "tanh") -> None:
        widths = list(hidden) if isinstance(hidden, tuple | list | np.ndarray) else [hidden]
        for width in widths or [hidden]:
            check_count("hidden", width)
        check_choice("activation", activation, ACTIVATIONS)
        self.activation = activation
        self.widths = (inputs, *map(int, widths), 1)  # type: ignore[arg-type]
        self.units = sum(self.widths[1:-1])  # in all the hidden layers
        self.shapes = [(entering + 1, units) for entering, units in pairwise(self.widths)]
        self.offsets = [0]  # where each layer begins in θ, and where the last one ends
        for entering, units in self.shapes:
            self.offsets.append(self.offsets[-1] + entering * units)
        self.size = self.offsets[-1]
        if self.size > MAX_WEIGHTS:
            raise ValueError(f"hidden={hidden!r} makes {self.size:,} weights; the limit is {MAX_WEIGHTS:,}.")

    def matrices(self, theta: Values) -> list[Values]:
        """Each Wₗ, as a view of θ."""
        return [
            theta[..., start:end].reshape(theta.shape[:-1] + shape)
            for (start, end), shape in zip(pairwise(self.offsets), self.shapes, strict=True)
        ]

    def layers(self, theta: Values) -> Layers:
        """Each layer's (weights[in, out], biases[out]), as views of θ."""
        return [(W[..., :-1, :], W[..., -1, :]) for W in self.matrices(theta)]

    @staticmethod
    def flatten(layers: Layers) -> Values:
        """The θ of one network's layers."""
        return np.concatenate([part.ravel() for layer in layers for part in layer])

    def start(self, rng: np.random.Generator, method: str = "nguyen-widrow") -> Values:
        """Random first weights.

        "glorot" and "he" keep the variance of the signals steady from layer to layer, for tanh and for
        ReLU. "nguyen-widrow" spreads the steep parts of each layer's units over inputs in [−1, 1].
        """
        check_choice("start", method, STARTS)
        theta = np.zeros(self.size)
        layers = self.layers(theta)
        for weights, _ in layers:
            entering, units = weights.shape
            variance = 2 / entering if method == "he" else 2 / (entering + units)
            weights[:] = rng.uniform(-1, 1, weights.shape) * np.sqrt(3 * variance)
        if method == "nguyen-widrow":
            for weights, biases in layers[:-1]:
                entering, units = weights.shape
                # A logistic unit is a tanh unit stretched to twice the width.
                length = 0.7 * units ** (1 / entering) * (2 if self.activation == "logistic" else 1)
                weights *= length / np.linalg.norm(weights, axis=0)
                biases[:] = rng.uniform(-length, length, units)
        return theta

    def output(self, theta: Values, X: Values) -> Values:
        """ŷ, once. A loop should keep a `Pass` instead."""
        return Pass(self, theta, X).forward()


class Pass:
    """A network at work on some rows: its own copy of θ, and every array that (1) to (3) fill.

    θ is (..., P) and X is (..., rows, inputs); their leading axes broadcast, and θ sets the number type.
    A training loop keeps one pass and changes its `theta` in place, so that these arrays are made only once.

    Derivatives are those at the latest `forward`. The methods return ŷ, Jᵀv, ∇E and H u in arrays that
    a pass reuses: copy one to keep it.
    """

    def __init__(self, network: Network, theta: Values, X: Values) -> None:
        self.network = network
        self.activation = ACTIVATIONS[network.activation]
        batch, rows = np.broadcast_shapes(theta.shape[:-1], X.shape[:-2]), X.shape[-2]
        self.theta = np.empty((*batch, network.size), theta.dtype)
        self.theta[...] = theta
        self.weights = network.matrices(self.theta)
        inputs, *hidden, _ = network.widths

        def per_row(units: int, leading: tuple[int, ...] = batch) -> Values:
            """Products are fastest when the longer of the two axes is the contiguous one."""
            if rows < max(hidden):
                return np.empty((*leading, rows, units), theta.dtype).mT
            return np.empty((*leading, units, rows), theta.dtype)

        # NumPy is much faster on a whole array than on a slice of it. So the row of ones goes through the
        # activation too and is put back, and Sₗ and Δₗ are worked out with a row for it that nothing reads.
        self.signals = [per_row(inputs + 1, X.shape[:-2])] + [per_row(units + 1) for units in hidden]
        for A in self.signals:
            A[..., -1, :] = 1
        self.slopes = [per_row(units + 1) for units in hidden]
        self._long_deltas = [per_row(units + 1) for units in hidden]
        self.hidden = [A[..., :-1, :] for A in self.signals[1:]]
        # At the output, (2) is a column times a row, which NumPy is slow at. So the row gets one of zeros
        # above it, and the column has beside it the entries that come before it in θ.
        two_rows, k = np.zeros_like(per_row(2)), hidden[-1] + 1
        self.deltas = [delta[..., :-1, :] for delta in self._long_deltas] + [two_rows[..., 1:, :]]
        self._back_weights = [*self.weights[:-1], self.theta[..., -2 * k :].reshape(*batch, 2, k).mT]
        self._back_deltas = [*self.deltas[:-1], two_rows]
        self._output = per_row(1)
        self._product = np.empty_like(self.theta)  # Jᵀv
        self._product_layers = network.matrices(self._product)
        self._unit_deltas = False  # whether the Δₗ are those for v = 1, at the latest `forward`
        self.load(X)

    def load(self, X: Values) -> None:
        """Put other rows, of the same shape, in place of the present ones."""
        self.signals[0][..., :-1, :] = X.mT

    def forward(self, theta: Values | None = None) -> Values:
        """ŷ, of shape (..., rows), at new weights if they are given."""
        if theta is not None:
            self.theta[...] = theta
        self._unit_deltas = False
        W, A = self.weights, self.signals
        for layer, Z in enumerate(self.hidden):
            np.matmul(W[layer].mT, A[layer], out=Z)  # (1)
            self.activation.apply(A[layer + 1])
            A[layer + 1][..., -1, :] = 1
        return np.matmul(W[-1].mT, A[-1], out=self._output)[..., 0, :]

    def backward(self, v: Values) -> Values:
        """Jᵀv, of shape (..., P), without forming J."""
        self._propagate(v)
        return self._gathered(self.deltas)

    def transposed_product(self, v: Values) -> Values:
        """Jᵀv again, for several v at one θ. Each Δₗ is linear in v, so those for v = 1 serve them all."""
        self._propagate_ones()
        return self._gathered([delta * v[..., None, :] for delta in self.deltas])

    def _gathered(self, deltas: list[Values]) -> Values:
        """Jᵀv, from the Δₗ for that v."""
        for A, delta, product in zip(self.signals, deltas, self._product_layers, strict=True):
            np.matmul(A, delta.mT, out=product)  # (3)
        return self._product

    def gradient(self, y: Values, c: Values | float) -> Values:
        """∇E, by a pass forward and a pass back. Leaves ŷ − y in `errors`."""
        self.errors = self.forward() - y
        return self.backward(c * self.errors)

    def jacobian(self) -> Values:
        """J, of shape (..., rows, P). Its transpose is the contiguous one."""
        self._propagate_ones()
        batch, rows = self.theta.shape[:-1], self._output.shape[-1]
        Jt = np.empty((*batch, self.network.size, rows), self.theta.dtype)
        for layer, (start, end) in enumerate(pairwise(self.network.offsets)):
            block = Jt[..., start:end, :].reshape(*batch, *self.network.shapes[layer], rows)
            A, delta = self.signals[layer], self.deltas[layer]
            np.multiply(A[..., :, None, :], delta[..., None, :, :], out=block)  # (4)
        return Jt.mT

    def jacobian_product(self, u: Values) -> Values:
        """J u, of shape (..., rows), without forming J: (4) times u, summed over j and then over k."""
        self._propagate_ones()
        parts = zip(self.network.matrices(u), self.signals, self.deltas, strict=True)
        return np.concatenate([(U.mT @ A) * delta for U, A, delta in parts], axis=-2).sum(axis=-2)

    def gram(self) -> Values:
        """J Jᵀ, of shape (..., rows, rows), without forming J."""
        self._propagate_ones()
        gram = _inner(self.signals[-1])  # the output's Δ is all ones
        for A, delta in zip(self.signals[:-1], self.deltas[:-1], strict=True):
            term = _inner(delta)
            term *= _inner(A)  # (5)
            gram += term
        return gram

    def hessian_product(self, u: Values, c: Values | float, room: "Pass | None" = None) -> Values:
        """H u, of shape (..., P), where the latest `gradient` was taken, and with the same c.

        The rates of (6) to (8) have the shapes of a pass's own arrays, so another pass gives them room.
        """
        room = room or Pass(self.network, self.theta, self.signals[0][..., :-1, :].mT)
        room.theta[...] = u
        W, A, S, delta = self.weights, self.signals, self.slopes, self.deltas
        U, dA, d_delta, dZ = room.weights, room.signals, room.deltas, room.slopes

        for layer, rate in enumerate(d_delta):  # (6); dΔₗ's place is free until (7)
            np.matmul(U[layer].mT, A[layer], out=rate)
            if layer:
                rate += np.matmul(W[layer].mT, dA[layer], out=np.empty_like(rate))
            if layer < len(S):
                dZ[layer][..., :-1, :], dZ[layer][..., -1, :] = rate, 0
                np.multiply(S[layer], dZ[layer], out=dA[layer + 1])

        d_delta[-1][..., 0, :] *= c
        for layer in range(len(S), 0, -1):  # (7)
            rate = room._long_deltas[layer - 1]
            np.matmul(self._back_weights[layer], room._back_deltas[layer], out=rate)
            rate += np.matmul(room._back_weights[layer], self._back_deltas[layer], out=np.empty_like(rate))
            rate *= S[layer - 1]
            if self.activation.curvature:
                rate += self._long_deltas[layer - 1] * self.activation.curvature(A[layer]) * dZ[layer - 1]

        for layer, Hu in enumerate(room._product_layers):  # (8)
            np.matmul(A[layer], d_delta[layer].mT, out=Hu)
            if layer:
                Hu += dA[layer] @ delta[layer].mT
        return room._product

    def _propagate_ones(self) -> None:
        """Fill every Sₗ and Δₗ for v = 1, unless they hold that already."""
        if not self._unit_deltas:
            self._propagate(1.0)
            self._unit_deltas = True

    def _propagate(self, v: Values | float) -> None:
        """Fill every Sₗ and Δₗ."""
        self._unit_deltas = False
        self.deltas[-1][..., 0, :] = v
        for layer in range(len(self.slopes), 0, -1):
            S, delta = self.slopes[layer - 1], self._long_deltas[layer - 1]
            self.activation.slope(self.signals[layer], S)
            np.matmul(self._back_weights[layer], self._back_deltas[layer], out=delta)  # (2)
            delta *= S


def _inner(A: Values) -> Values:
    """AᵀA. Without the copy NumPy works out one triangle and mirrors it, which is slower for so flat an A."""
    return A.mT @ A.copy()
