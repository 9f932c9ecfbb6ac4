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

The loop is in descent.py, and its plain form in reference/backprop.py.
"""

import copy
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .base import Array, Job
from .descent import Descent, Member
from .network import Network
from .network_regressor import NetworkRegressor
from .result import Callback
from .scaling import Scaler
from .threads import one_blas_thread
from .validation import as_target


class GradientTrainedNet(NetworkRegressor):
    """A network that was trained by gradient steps, and can take more of them on new rows."""

    random_state: Any
    history_: dict[str, Array]
    stop_reason_: str

    def _scalers(self, rows: Array, target: Array) -> tuple[Scaler, Scaler]:
        return Scaler.to_range(rows), Scaler.standard(target)

    @one_blas_thread()
    def _adapted(self, X: ArrayLike, y: ArrayLike, descent: Descent) -> Self:
        """A copy that has descended on new rows. It keeps the scalers, on which the weights depend."""
        checked = self._checked_rows(X)
        rows = self.x_scaler_.apply(checked)
        target = self.y_scaler_.apply(as_target(y, len(rows)))
        network, start = self._kept()
        rng = np.random.default_rng(self.random_state)
        adapted = copy.copy(self)
        descent = replace(descent, anchor=start, precision="double")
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
    precision            of the passes in `fit`: "single", which is faster, or "double"; the weights are double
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
        precision: str = "single",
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
        self.precision = precision
        self.callback = callback
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._fit_stack([Job(self, X, y)])
        return self

    @classmethod
    @one_blas_thread()
    def _fit_stack(cls, jobs: list[Job]) -> None:
        descent = jobs[0].estimator._descent()
        members = [net._member(X, y, descent) for net, X, y, _ in jobs]
        for (net, *_), member, trained in zip(jobs, members, descent.run_many(members), strict=True):
            theta, net.history_, net.stop_reason_ = trained
            net._keep(member.network, theta)

    def _member(self, X: ArrayLike, y: ArrayLike, descent: Descent) -> Member:
        rows, target = self._begin_scaled_fit(X, y)
        network = Network(rows.shape[1], self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)
        return descent.member(network, network.start(rng, self.start), rows, target, rng)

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
