"""Backpropagation: train a network by following the gradient of its squared error downhill.

Symbols

    θ     theta           the weights (see network.py, which also derives Jᵀv, the backward pass)
    n, b                  the number of training rows, and of rows in a batch
    E                     their mean squared error, on the scaled target
    w                     θ − θ₀, where θ₀ is 0 in a fit, and the weights already learned in fine-tuning
    λ     weight_decay    the strength of the prior belief that w is small

Give each weight the prior density (1 + w²)^(−λ/2). Near 0 it is the Gaussian of ordinary weight decay,
but its tails allow the few large weights that a sharp feature needs. If the noise has variance σ², the
most probable weights minimise

    F(θ) = E + (λσ²/n) Σⱼ log(1 + wⱼ²),    E = (1/n) Σᵢ (ŷᵢ − yᵢ)²                            (1)

The present E stands in for the unknown σ². So one λ smooths a small, noisy table a lot, and a large
or exact one hardly at all. A batch of b rows estimates E, and the gradient of F:

    g = Jᵀv + (2λE/n) w / (1 + w²),    v = (2/b) (ŷ − y)                                      (2)

An epoch deals the rows into batches and takes one step for each, by a rule of optimizers.py. Frozen
layers come first in θ, so freezing them is leaving the head of θ out of the step.

Early stopping holds some rows out, ends when their error has not improved for `patience` epochs,
and returns the weights at which it was least.
"""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .base import Array
from .network import Network, Pass
from .network_regressor import NetworkRegressor, hold_out
from .optimizers import WORSE_THAN_THE_START, Optimizer, refuse_divergence
from .result import Callback
from .scaling import Scaler
from .validation import as_target, check_count, check_number

BLOCK_SIGNALS = 32_768  # hidden units times rows at a time, so that a pass stays in the cache
MIN_BLOCK = 256  # rows; fewer would slow the matrix products of a wide network


class SquaredError:
    """The mean squared error and its gradient, at a θ that the caller changes in place."""

    def __init__(self, network: Network, theta: Array) -> None:
        self.network, self.theta = network, theta
        self.block = max(MIN_BLOCK, BLOCK_SIGNALS // sum(network.widths[1:-1]))
        self._passes: dict[int, Pass] = {}  # by their number of rows
        self._loaded: Array | None = None

    def value(self, X: Array, y: Array) -> float:
        total = 0.0
        for run, target in self._blocks(X, y):
            errors = run.forward() - target
            total += float(errors @ errors)
        return total / len(y)

    def value_and_gradient(self, X: Array, y: Array) -> tuple[float, Array]:
        total, gradient = 0.0, np.zeros(len(self.theta))
        for run, target in self._blocks(X, y):
            gradient += run.gradient(target, 2 / len(y))  # Jᵀv of (2)
            total += run.errors @ run.errors
        return total / len(y), gradient

    def _blocks(self, X: Array, y: Array) -> Iterator[tuple[Pass, Array]]:
        for start in range(0, len(y), self.block):
            rows = X if len(y) <= self.block else X[start : start + self.block]
            if len(rows) not in self._passes:
                self._passes[len(rows)] = Pass(self.network, self.theta, rows)
            run = self._passes[len(rows)]
            if rows is not self._loaded:  # a small table stays in its pass from epoch to epoch
                run.load(rows)
                self._loaded = rows
            run.theta[:] = self.theta
            yield run, y[start : start + self.block]


class Trained(NamedTuple):
    theta: Array
    history: dict[str, Array]  # per epoch: "loss" before its steps, and any "validation_loss" after them
    stop_reason: str


@dataclass(frozen=True, kw_only=True)
class Descent:
    """The settings of a descent, which `BackpropNet` describes, and the descent itself."""

    epochs: int
    optimizer: str = "adam"
    learning_rate: float = 0.02
    schedule: str = "cosine"
    batch_size: int | None = None
    weight_decay: float = 0.0
    anchor: Array | float = 0.0  # θ₀
    frozen: int = 0
    validation_fraction: float = 0.0
    patience: int = 50
    callback: Callback | None = None

    def __post_init__(self) -> None:
        if self.batch_size is not None:
            check_count("batch_size", self.batch_size)
        check_number("weight_decay", self.weight_decay)
        check_count("frozen", self.frozen, least=0)
        check_count("patience", self.patience)

    @np.errstate(over="ignore", invalid="ignore")  # divergence gets an error of its own
    def run(self, network: Network, start: Array, X: Array, y: Array, rng: np.random.Generator) -> Trained:
        """Train a copy of the weights `start` on scaled rows."""
        if self.frozen >= len(network.shapes):
            raise ValueError(f"frozen must be less than the {len(network.shapes)} layers, not {self.frozen}.")
        theta, free = start.copy(), slice(network.offsets[self.frozen], None)
        rule = Optimizer(self.optimizer, self.learning_rate, self.schedule, self.epochs, len(theta[free]))
        error, blame = SquaredError(network, theta), f"learning_rate={self.learning_rate:g}"
        train, held = hold_out(len(y), self.validation_fraction, rng)
        X_held, y_held = X[held], y[held]
        X, y = np.asfortranarray(X[train]), y[train]  # column by column, as a Pass keeps them
        first, losses, held_losses = error.value(X, y), [], []
        best, best_epoch, reason = theta, 0, "epochs"  # with no rows held out, `best` stays θ itself

        for epoch in range(self.epochs):
            loss = 0.0
            for X_batch, y_batch in self._batches(X, y, rng):
                batch_loss, g = error.value_and_gradient(X_batch, y_batch)
                if self.weight_decay:
                    w = theta - self.anchor
                    g += 2 * self.weight_decay * batch_loss / len(y) * w / (1 + w * w)  # (2)
                rule.step(theta[free], g[free], epoch)
                loss += batch_loss * len(y_batch) / len(y)
            refuse_divergence(loss, first, blame)
            losses.append(loss)
            if len(held):
                held_losses.append(error.value(X_held, y_held))
                if epoch == 0 or held_losses[epoch] < held_losses[best_epoch]:
                    best, best_epoch = theta.copy(), epoch
                if epoch - best_epoch >= self.patience:
                    reason = "validation"
            if self.callback and self.callback(epoch + 1, loss):
                reason = "callback"
            if reason != "epochs":
                break

        refuse_divergence(SquaredError(network, best).value(X, y), first, blame, WORSE_THAN_THE_START)
        history = {"loss": np.array(losses)}
        if len(held):
            history["validation_loss"] = np.array(held_losses)
        return Trained(best, history, reason)

    def _batches(self, X: Array, y: Array, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        if self.batch_size is None or self.batch_size >= len(y):
            yield X, y
            return
        order = rng.permutation(len(y))
        X, y = X[order], y[order]
        for start in range(0, len(y), self.batch_size):
            yield X[start : start + self.batch_size], y[start : start + self.batch_size]


class GradientTrainedNet(NetworkRegressor):
    """A network that was trained by gradient steps, and can take more of them on new rows."""

    random_state: Any
    history_: dict[str, Array]
    stop_reason_: str

    def _scalers(self, rows: Array, target: Array) -> tuple[Scaler, Scaler]:
        return Scaler.to_range(rows), Scaler.standard(target)

    def _adapted(self, X: ArrayLike, y: ArrayLike, descent: Descent) -> Self:
        """A copy that has descended on new rows. It keeps the scalers, on which the weights depend."""
        checked = self._checked_rows(X)
        rows = self.x_scaler_.apply(checked)
        target = self.y_scaler_.apply(as_target(y, len(rows)))
        network, start = self._kept()
        rng = np.random.default_rng(self.random_state)
        adapted = copy.copy(self)
        descent = replace(descent, anchor=start)
        theta, adapted.history_, adapted.stop_reason_ = descent.run(network, start, rows, target, rng)
        adapted.layers_ = network.layers(theta)
        return adapted


class BackpropNet(GradientTrainedNet):
    """A network trained by backpropagation.

    hidden               units in the hidden layer, or a tuple with the units of each
    activation           "tanh", "logistic" or "relu"
    start                the first weights: "nguyen-widrow", "glorot" or "he"
    epochs               passes over the training rows, at most
    optimizer            "adam", "momentum" or "gd" (plain gradient descent)
    learning_rate        η; `schedule` lets it fall to 0 ("cosine") or keeps it ("constant")
    batch_size           rows for each step; None is all of them
    weight_decay         λ
    validation_fraction  the share of rows held out for early stopping, after `patience` epochs of no gain
    callback             called with (epoch, loss) after each epoch; a true result ends the fit

    After `fit`, `history_` has "loss" (the scaled target's mean squared error) and any "validation_loss"
    for each epoch, and `stop_reason_` is "epochs", "validation" or "callback".
    """

    def __init__(
        self,
        hidden: int | tuple[int, ...] = 16,
        *,
        activation: str = "tanh",
        start: str = "nguyen-widrow",
        epochs: int = 1000,
        optimizer: str = "adam",
        learning_rate: float = 0.02,
        schedule: str = "cosine",
        batch_size: int | None = None,
        weight_decay: float = 6.0,
        validation_fraction: float = 0.0,
        patience: int = 50,
        callback: Callback | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.start = start
        self.epochs = epochs
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.schedule = schedule
        self.batch_size = batch_size
        self.weight_decay = weight_decay
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.callback = callback
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = self._begin_scaled_fit(X, y)
        network = Network(rows.shape[1], self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)
        start = network.start(rng, self.start)
        theta, self.history_, self.stop_reason_ = self._descent().run(network, start, rows, target, rng)
        self._keep(network, theta)
        return self

    def adapt(
        self, X: ArrayLike, y: ArrayLike, *, epochs: int = 200, learning_rate: float = 0.005, frozen: int = 0
    ) -> Self:
        """A copy that has trained on new rows, with its first `frozen` layers held. This one is unchanged.

        The copy descends as `fit` does, but holds no rows out, and its weights decay towards this one's.
        """
        descent = replace(
            self._descent(),
            epochs=epochs,
            learning_rate=learning_rate,
            frozen=frozen,
            validation_fraction=0.0,
        )
        return self._adapted(X, y, descent)

    def _descent(self) -> Descent:
        settings = self.get_params()
        return Descent(
            **{field.name: settings[field.name] for field in fields(Descent) if field.name in settings}
        )
