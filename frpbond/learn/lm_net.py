"""A network trained by Levenberg-Marquardt, whose damping loop is in levenberg_marquardt.py.

Symbols

    θ     theta     (P,)         the weights
    r     r         (n,)         the errors ŷ − y on the n training rows
    J     J         (n, P)       the Jacobian ∂ŷ/∂θ (see network.py)
    λ     decay                  the penalty on the weights: 0 here, and inferred in bayesian.py
    μ     mu                     the damping
    c     c                      λ + μ

The objective is F = r·r + λ θ·θ. Its damped Gauss-Newton step solves P equations, in weight space:

    (JᵀJ + cI) δ = −(Jᵀr + λθ)                                                                (1)

JᵀJ and Jᵀr are sums over rows, so they are gathered block by block, and the whole of J never exists.

With fewer rows than weights a smaller system gives the same step. Put δ = −Jᵀv − (λ/c) θ into (1):
the terms in θ alone cancel, and what is left is Jᵀ times these n equations, in row space:

    (J Jᵀ + cI) v = r − (λ/c) Jθ                                                              (2)
    δ = −Jᵀv − (λ/c) θ                                                                        (3)

The network gives J Jᵀ, Jθ and Jᵀv without forming J at all.

Left alone, the method soon fits the noise. Validation stopping holds some rows out, ends when their
error has not improved for `patience` epochs, and returns the weights at which it was least.

Departures from MATLAB's trainlm, which the papers used. The first μ is 10, not 0.001: a nearly undamped
first step fits the noise of a small table at once, and leaves validation no smooth fit to choose. The
patience is 10, not 6, since μ takes a few epochs to fall. No third share of the rows is set aside.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import cholesky
from .base import Array
from .levenberg_marquardt import Objective, minimise
from .network import Network, Pass
from .network_regressor import NetworkRegressor, hold_out
from .result import Callback, Result
from .threads import SCIPY, one_blas_thread
from .validation import check_count, check_number

MAX_EQUATIONS = 3_000  # an epoch's time grows as their cube
MAX_WEIGHTS = 100_000
BLOCK_ENTRIES = 100_000  # of J at a time, so that a block stays in the cache
MIN_BLOCK = 256  # rows; fewer would slow the product JᵀJ of a wide network


class WeightSpace:
    """The linear model at θ as P equations, from passes over blocks of rows and their errors."""

    def __init__(self, passes: list[Pass], errors: list[Array]) -> None:
        from scipy.linalg import blas

        self.theta = passes[0].theta.copy()
        size = len(self.theta)
        self.matrix, self.Jtr = np.zeros((size, size), order="F"), np.zeros(size)
        for run, r in zip(passes, errors, strict=True):
            J = run.jacobian()
            # Adds JᵀJ to the lower triangle only, which is half the work of a general product.
            self.matrix = blas.dsyrk(1.0, J, beta=1.0, c=self.matrix, trans=1, lower=1, overwrite_c=1)
            self.Jtr += r @ J

    def step(self, mu: float, decay: float) -> Array:
        return cholesky.solve(self.matrix, decay + mu, -(self.Jtr + decay * self.theta))  # (1)


class RowSpace:
    """The linear model at θ as n equations, from a pass over all rows, which must stay at θ."""

    def __init__(self, run: Pass, r: Array) -> None:
        self.run, self.r, self.theta = run, r, run.theta
        self.matrix = run.gram().T  # symmetric, and this way round LAPACK needs no transposed copy

    @cached_property
    def Jtr(self) -> Array:
        return self.run.transposed_product(self.r).copy()

    @cached_property
    def J_theta(self) -> Array:
        return self.run.jacobian_product(self.theta)

    def step(self, mu: float, decay: float) -> Array:
        c = decay + mu
        v = cholesky.solve(self.matrix, c, self.r - decay / c * self.J_theta if decay else self.r)  # (2)
        return -self.run.transposed_product(v) - decay / c * self.theta  # (3)


def refuse_large(network: Network, rows: int) -> None:
    if network.size > MAX_WEIGHTS or min(network.size, rows) > MAX_EQUATIONS:
        raise ValueError(
            f"{network.size:,} weights on {rows:,} rows are too many for Levenberg-Marquardt, which takes "
            f"{MAX_EQUATIONS:,} weights, or {MAX_WEIGHTS:,} on at most {MAX_EQUATIONS:,} rows. "
            "Use fewer hidden units, or backpropagation."
        )


class NetworkSquares(Objective):
    """F for a network on scaled rows, linearised in whichever space is smaller."""

    space: WeightSpace | RowSpace
    decay = 0.0

    def __init__(self, network: Network, X: Array, y: Array) -> None:
        refuse_large(network, len(y))
        self.rows, self.in_row_space = len(y), len(y) < network.size
        block = len(y) if self.in_row_space else max(MIN_BLOCK, BLOCK_ENTRIES // network.size)
        theta = np.zeros(network.size)
        self.passes = [Pass(network, theta, rows) for rows in _blocks(X, block)]
        self.targets = list(_blocks(y, block))
        if self.in_row_space:
            self.spare = Pass(network, theta, X)

    def value(self, theta: Array) -> float:
        self.errors = [run.forward(theta) - y for run, y in zip(self.passes, self.targets, strict=True)]
        self.squared_error = float(sum(r @ r for r in self.errors))
        return self.squared_error + self.decay * float(theta @ theta)

    def move_to(self, theta: Array) -> float:
        if self.in_row_space:
            self.space = RowSpace(self.passes[0], self.errors[0])
            self.passes[0], self.spare = self.spare, self.passes[0]  # trials must not disturb that pass
        else:
            self.space = WeightSpace(self.passes, self.errors)
        self.record = {"loss": self.squared_error / self.rows}
        return self.squared_error + self.decay * float(theta @ theta)

    def trial(self, mu: float) -> Array:
        return self.space.theta + self.space.step(mu, self.decay)

    def stop_reason(self) -> str | None:
        return None


def _blocks(values: Array, size: int) -> Iterator[Array]:
    return (values[start : start + size] for start in range(0, len(values), size))


class _Watched(NetworkSquares):
    """Plain squared error, with the rules that end a fit. `best` holds the weights to keep."""

    def __init__(self, network: Network, X: Array, y: Array, net: "LMNet", rng: np.random.Generator) -> None:
        train, held = hold_out(len(y), net.validation_fraction, rng)
        super().__init__(network, X[train], y[train])
        self.held = Pass(network, np.zeros(network.size), X[held]) if len(held) else None
        self.net, self.y_held = net, y[held]
        self.held_losses: list[float] = []
        self.failures = 0  # epochs since the least held-out loss

    def move_to(self, theta: Array) -> float:
        F = super().move_to(theta)
        if self.held:
            r = self.held.forward(theta) - self.y_held
            self.record["validation_loss"] = loss = float(r @ r) / len(r)
            # The start is no candidate: untrained weights can suit a few rows only by luck.
            self.failures = 0 if loss < min(self.held_losses[1:], default=np.inf) else self.failures + 1
            self.held_losses.append(loss)
        if self.failures == 0:
            self.best = theta
        return F

    def stop_reason(self) -> str | None:
        if self.record["loss"] <= self.net.goal:
            return "goal"
        if 2 * np.linalg.norm(self.space.Jtr) / self.rows < self.net.tolerance:
            return "gradient"
        return "validation" if self.failures >= self.net.patience else None


class DampedNet(NetworkRegressor):
    """A network that is trained by damped Gauss-Newton steps."""

    epochs: int
    damping: float
    callback: Callback | None
    history_: dict[str, Array]
    stop_reason_: str

    def _minimise(self, objective: NetworkSquares, start: Array) -> Result:
        check_count("epochs", self.epochs, least=0)
        return minimise(objective, start, self.epochs, self.damping, self.callback)

    def _keep_history(self, result: Result) -> None:
        self.history_ = result.history
        self.stop_reason_ = "epochs" if result.stop_reason == "iterations" else result.stop_reason


class LMNet(DampedNet):
    """A network trained by Levenberg-Marquardt.

    hidden               units in the hidden layer, or a tuple with the units of each
    activation           "tanh", "logistic" or "relu"
    start                the first weights: "nguyen-widrow", "glorot" or "he"
    epochs               steps, at most
    damping              the first μ
    validation_fraction  the share of rows held out for early stopping, after `patience` epochs of no gain
    goal                 a loss that is low enough
    tolerance            a length of the loss's gradient that is short enough; 0 is none
    callback             called with (epoch, loss) after each epoch; a true result ends the fit

    After `fit`, `history_` has "loss" (the scaled target's mean squared error), "damping" and any
    "validation_loss" for each epoch. `stop_reason_` is "epochs", "validation", "goal", "gradient",
    "callback", or "damping" when no step lowers the loss any more.
    """

    def __init__(
        self,
        hidden: int | tuple[int, ...] = 10,
        *,
        activation: str = "tanh",
        start: str = "nguyen-widrow",
        epochs: int = 1000,
        damping: float = 10.0,
        validation_fraction: float = 0.15,
        patience: int = 10,
        goal: float = 0.0,
        tolerance: float = 1e-7,
        callback: Callback | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.start = start
        self.epochs = epochs
        self.damping = damping
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.goal = goal
        self.tolerance = tolerance
        self.callback = callback
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = self._begin_scaled_fit(X, y)
        network = Network(rows.shape[1], self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)
        self._keep(network, self.train(network, network.start(rng, self.start), rows, target, rng))
        return self

    @one_blas_thread()
    @one_blas_thread(SCIPY)
    def train(self, network: Network, start: Array, X: Array, y: Array, rng: np.random.Generator) -> Array:
        """The weights to which these settings lead from `start`, on scaled rows. Sets the history too."""
        check_count("patience", self.patience)
        check_number("goal", self.goal)
        check_number("tolerance", self.tolerance)
        objective = _Watched(network, X, y, self, rng)
        self._keep_history(self._minimise(objective, start))
        return objective.best
