"""The record of a stack of networks that descend together, and the rules that end each one's fit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .activations import Values
from .base import Array
from .result import Callback

DIVERGED = 1e6  # a loss this many times the first will not come back
WORSE_THAN_THE_START = 10.0  # a last loss this many times the first is no fit
CHECK_EVERY = 50  # epochs between looks for divergence, unless a callback sees every loss


class Trained(NamedTuple):
    theta: Array
    history: dict[str, Array]  # per epoch: "loss" before its steps, and any "validation_loss" after them
    stop_reason: str


class Progress:
    """Watches the weights `theta`, one row to a network, which the caller changes in place.

    A network that validation has stopped keeps its result, and idles along until the last one stops.
    `first` holds the losses at the start, and `rates` names the settings to lower if training diverges.
    """

    def __init__(
        self, theta: Array, first: Values, rates: str, callback: Callback | None, patience: int = 0
    ) -> None:
        self.theta, self.first, self.rates = theta, first, rates
        self.callback, self.patience = callback, patience
        self.losses: list[Values] = []
        self.held_losses: list[Values] = []
        self.running, self.called_off = np.ones(len(theta), bool), False
        self.best, self.best_loss = theta.copy(), np.full(len(theta), np.inf)
        self.best_epoch = np.zeros(len(theta), int)

    def ends(self, loss: Values, held_loss: Values | None = None) -> bool:
        """Note an epoch's losses. Returns whether every fit is over."""
        self.losses.append(loss)
        epoch = len(self.losses)
        if self.callback or epoch % CHECK_EVERY == 0:
            self._refuse(np.where(self.running, loss, 0.0), DIVERGED)
        if held_loss is not None:
            self.held_losses.append(held_loss)
            better = self.running & (held_loss < self.best_loss)
            self.best[better], self.best_loss[better] = self.theta[better], held_loss[better]
            self.best_epoch[better] = epoch
            self.running &= epoch - self.best_epoch < self.patience
        self.called_off = bool(self.callback and self.callback(epoch, float(loss[0])))
        return self.called_off or (held_loss is not None and not self.running.any())

    def results(self, loss_at: Callable[[Array], Values]) -> list[Trained]:
        """Each network's result. Raises ValueError if one diverged, or ends far worse than it began."""
        kept = self.best if self.held_losses else self.theta
        epochs = np.where(self.running, len(self.losses), self.best_epoch + self.patience)
        records = {"loss": self.losses} | ({"validation_loss": self.held_losses} if self.held_losses else {})
        columns = {name: np.reshape(rows, (-1, len(kept))).T.astype(float) for name, rows in records.items()}
        histories = [
            {name: rows[k, :n].copy() for name, rows in columns.items()} for k, n in enumerate(epochs)
        ]
        self._refuse(np.array([history["loss"].max(initial=0) for history in histories]), DIVERGED)
        self._refuse(loss_at(kept), WORSE_THAN_THE_START)
        reasons = ["callback" if self.called_off else "epochs" if on else "validation" for on in self.running]
        return list(map(Trained, kept, histories, reasons))

    def _refuse(self, losses: Values, growth: float) -> None:
        """Raise if a loss is NaN, or far above both its first value and the scaled target's variance."""
        for loss, first in zip(losses.tolist(), self.first.tolist(), strict=True):
            if not loss <= growth * max(first, 1.0) < np.inf:
                raise ValueError(
                    f"Training diverged: the loss went from {first:.3g} to {loss:.3g}. Lower {self.rates}."
                )
