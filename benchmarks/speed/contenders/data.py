"""Generated data that all contenders share."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from frpbond.learn.base import Array, Regressor
from frpbond.learn.network import Network
from frpbond.learn.scaling import Scaler

TEST_ROWS = 5_000


def friedman(rows: int, inputs: int, seed: int = 0) -> tuple[Array, Array]:
    """Friedman's first function with unit noise. Inputs after the fifth are idle; with four, its term is 0."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=(rows, inputs))
    y = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + 10 * X[:, 3]
    return X, y + 5 * X[:, 4:5].sum(axis=1) + rng.normal(size=rows)


def rmse(predicted: Array, y: Array) -> float:
    return float(np.sqrt(np.mean((predicted - y) ** 2)))


class Table:
    """Training and test rows: raw for us, and scaled as our estimator scales them for the peers."""

    def __init__(
        self,
        rows: int,
        inputs: int,
        target: Callable[[Array], Scaler] = Scaler.to_range,
        kept: Any = slice(None),
    ) -> None:
        self.X, self.y = (part[kept] for part in friedman(rows, inputs))
        self.X_test, self.y_test = friedman(TEST_ROWS, inputs, seed=1)
        self.x_scaler, self.y_scaler = Scaler.to_range(self.X), target(self.y)
        self.rows, self.target = self.x_scaler.apply(self.X), self.y_scaler.apply(self.y)

    @classmethod
    def folds(cls, rows: int, inputs: int, folds: int, target: Callable[[Array], Scaler]) -> list[Self]:
        """The training rows of each fold, and then all the rows."""
        kept = [np.arange(rows) % folds != fold for fold in range(folds)]
        return [cls(rows, inputs, target, each) for each in [*kept, slice(None)]]

    def model_error(self, model: Regressor) -> float:
        return rmse(model.predict(self.X_test), self.y_test)

    def test_error(self, network: Network, theta: Array) -> float:
        return rmse(self.y_scaler.undo(network.output(theta, self.x_scaler.apply(self.X_test))), self.y_test)

    def training_error(self, network: Network, theta: Array) -> float:
        return rmse(self.y_scaler.undo(network.output(theta, self.rows)), self.y)
