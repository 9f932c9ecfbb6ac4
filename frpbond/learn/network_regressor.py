"""What every network estimator shares, however it is trained: scalers, layers, formula and saved state."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .activations import ACTIVATIONS
from .base import Array, Regressor, State
from .network import Layers, Network
from .scaling import Scaler
from .validation import check_choice, check_number


class NetworkRegressor(Regressor):
    """A subclass's `fit` calls `_begin_scaled_fit`, finds θ, and hands it to `_keep`."""

    x_scaler_: Scaler
    y_scaler_: Scaler
    layers_: Layers  # (weights[in, out], biases[out]), from scaled inputs to the scaled target
    activation_: str

    def formula(self, X: Array) -> Array:
        signal = self.x_scaler_.apply(X)
        for weights, biases in self.layers_[:-1]:
            signal = ACTIVATIONS[self.activation_].formula(signal @ weights + biases)
        weights, biases = self.layers_[-1]
        return self.y_scaler_.undo((signal @ weights + biases)[:, 0])

    def _scalers(self, rows: Array, target: Array) -> tuple[Scaler, Scaler]:
        """The scalers of inputs and target: both to [−1, 1], unless a subclass has a reason to differ."""
        return Scaler.to_range(rows), Scaler.to_range(target)

    def _begin_scaled_fit(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Forget any earlier fit, fit the scalers, and return the scaled rows and targets."""
        rows, target = self._begin_fit(X, y)
        self.x_scaler_, self.y_scaler_ = self._scalers(rows, target)
        rows, target = self.x_scaler_.apply(rows), self.y_scaler_.apply(target)
        self._constant_inputs_ = np.flatnonzero((rows == rows[0]).all(axis=0))
        self._constant_values_ = rows[0, self._constant_inputs_]
        self._constant_target_ = None if np.ptp(target) else target[0]
        return rows, target

    def _keep(self, network: Network, theta: Array) -> None:
        """Make a copy of θ the fitted weights.

        The rows say nothing about an input that never varied, so its weights are still random. They move
        into the biases: the fit stays the same, and another value of that input changes no prediction.
        A target that never varied has no scale to make an error small against, so it is kept exactly.
        """
        self.layers_ = network.layers(np.array(theta, dtype=np.float64))
        self.activation_ = network.activation
        weights, biases = self.layers_[0]
        biases += self._constant_values_ @ weights[self._constant_inputs_]
        weights[self._constant_inputs_] = 0.0
        if self._constant_target_ is not None:
            weights, biases = self.layers_[-1]
            weights[:], biases[:] = 0.0, self._constant_target_

    def _kept(self) -> tuple[Network, Array]:
        """The fitted network, and a copy of its θ."""
        hidden = [len(biases) for _, biases in self.layers_[:-1]]
        return Network(self.n_features_in_, hidden, self.activation_), Network.flatten(self.layers_)

    def _fitted_state(self) -> State:
        return {
            "x_scaler": self.x_scaler_.to_state(),
            "y_scaler": self.y_scaler_.to_state(),
            "activation": self.activation_,
            "layers": [{"weights": w.tolist(), "biases": b.tolist()} for w, b in self.layers_],
        }

    def _restore(self, state: State) -> None:
        check_choice("activation", state["activation"], ACTIVATIONS)
        self.activation_ = state["activation"]
        self.x_scaler_ = Scaler.from_state(state["x_scaler"])
        self.y_scaler_ = Scaler.from_state(state["y_scaler"])
        if self.x_scaler_.centre.shape != (self.n_features_in_,) or self.y_scaler_.centre.shape != ():
            raise ValueError(f"The scalers do not fit {self.n_features_in_} inputs and one target.")
        self.layers_ = [
            (np.array(layer["weights"], dtype=float), np.array(layer["biases"], dtype=float))
            for layer in state["layers"]
        ]
        entering = self.n_features_in_
        for number, (weights, biases) in enumerate(self.layers_, 1):
            if biases.ndim != 1 or weights.shape != (entering, len(biases)):
                raise ValueError(f"Layer {number} does not fit the {entering} signals that enter it.")
            entering = len(biases)
        if len(self.layers_) < 2 or entering != 1 or not np.isfinite(Network.flatten(self.layers_)).all():
            raise ValueError("A network needs a hidden layer, one output and finite weights.")


def hold_out(
    rows: int, fraction: float, rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Indices of the rows to train on, and of a random `fraction` to validate on (none if it is 0)."""
    check_number("validation_fraction", fraction, 0.0, 0.9)
    if fraction == 0:
        return np.arange(rows), np.arange(0)
    needed = math.ceil(round(2 / (1 - fraction), 9))  # leaves two to train on
    if rows < needed:
        raise ValueError(
            f"Early stopping with validation_fraction={fraction:g} needs at least {needed} rows, but X has "
            f"{rows} sample(s). Add rows, or set validation_fraction=0."
        )
    order, held = rng.permutation(rows), max(1, round(fraction * rows))
    return np.sort(order[held:]), np.sort(order[:held])
