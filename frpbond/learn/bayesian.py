"""Bayesian regularisation: Levenberg-Marquardt that infers its own penalty on the weights.

Symbols

    θ     theta     the P weights
    r, J            the errors on the n rows, and their Jacobian (see lm_net.py)
    α     alpha     the precision (1 / variance) of the Gaussian prior on each weight
    β     beta      the precision of the Gaussian noise on the scaled target
    λ     decay     α / β
    γ     gamma     the effective number of parameters

The most probable weights minimise β r·r + α θ·θ, or F = r·r + λ θ·θ, which lm_net.py can step down.
MacKay chooses α and β to make the data most probable once the weights are integrated out. With the
network linearised at θ, the logarithm of that probability, the evidence, is

    −(β/2) r·r − (α/2) θ·θ − ½ ln det(βJᵀJ + αI) + (P/2) ln α + (n/2) ln(β/2π)

Its derivatives by α and β are zero where

    α = γ / θ·θ,    β = (n − γ) / r·r                                                         (1)
    γ = Σ s / (s + λ), over the eigenvalues s of JᵀJ                                          (2)

So γ counts the directions that the data fix more firmly than the prior does. J Jᵀ has the same nonzero
eigenvalues as JᵀJ. With M for either, and m for its size, (2) takes one Cholesky factor:

    γ = m − λ trace (M + λI)⁻¹                                                                (3)

An epoch is one step down F, and then (3) and (1) at the new θ (Foresee and Hagan). That estimate costs
as much as the step, so one that changes λ by less than 3% stands for four epochs.

Convergence. The fit is finished when neither half of an epoch finds anything more to gain. Both gains
are log-probabilities, so they can be added. The step's is β ΔF / 2. The new λ's is about γ (Δ ln λ)² / 4,
because the data fix ln α to within a variance of 2/γ. The fit has converged when

    Σ over the last 10 epochs of (β ΔF / 2 + γ (Δ ln λ)² / 4)  <  n × tolerance               (4)

One epoch would not do, since a heavily damped step gains little even far from the end.

A second start. (1) has several solutions. A nearly flat network, which calls everything noise, is one,
and a fit to a wavy target can fall into it. A network that threads the noise of a small table is another.
So a fit that comes to rest with less than a quarter of the variance explained is made once more with λ
held low for its first epochs, and one with γ above 0.3 n with λ held high. The greater evidence decides.

Departures from MATLAB's trainbr, which the shear paper used:

- trainbr starts from γ = P, which makes β negative when there are more weights than rows. Here λ starts
  at 0.01, and γ always comes from (3), which keeps it below n.
- λ at most doubles or halves in an epoch. The first errors are misfit, not noise, and a λ that took them
  for noise could flatten the network before it had learned anything.
- λ stays above the rounding errors of M, so that an exact fit leaves α and β finite.
- μ is added to λ, not to α, and a good step only halves it. Dividing by 10 makes every other trial fail.
- A step is first tried with momentum, which saves epochs in the long, flat valleys of F.
- trainbr has no second start, and no test like (4).
"""

import math
from collections import deque
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import cholesky
from .base import Array
from .lm_net import DampedNet, NetworkSquares
from .network import Network
from .result import Callback, Result
from .threads import SCIPY, one_blas_thread
from .validation import check_choice, check_number

FIRST_DECAY = 0.01
MAX_CHANGE = 2.0  # of λ in an epoch, as a factor
MIN_DECAY = 1e-11  # as a share of M's greatest entry
MAX_DECAY = 1e10
MIN_GAMMA, MIN_SQUARE = 1e-9, 1e-30  # these keep (1) positive and finite
WINDOW = 10  # epochs in (4)
SETTLED, PAUSE = 0.03, 4  # after a smaller change of ln λ than this, the next estimate waits so many epochs
COLLAPSED = 0.01  # a fit whose spread is below this share of the target's is a constant

# When to make a second start, and then its λ and the epochs for which λ is held.
MAX_UNEXPLAINED, WEAK_PRIOR = 0.75, (1e-3, 30)  # above this share of the variance left unexplained
MAX_GAMMA_SHARE, STRONG_PRIOR = 0.3, (1.0, 10)  # above this γ / n


def effective_parameters(M: Array, decay: float) -> float:
    """γ, from the lower triangle of JᵀJ or of J Jᵀ."""
    return len(M) - decay * cholesky.inverse_trace(M, decay)  # (3)


class Evidence(NetworkSquares):
    """F, with λ estimated anew between steps. It starts at `decay`, and stays there for `hold` epochs."""

    damping_decrease, momentum = 2.0, 0.7

    def __init__(
        self, network: Network, X: Array, y: Array, tolerance: float, decay: float, hold: int
    ) -> None:
        super().__init__(network, X, y)
        self.tolerance, self.decay, self.hold = tolerance, decay, hold
        self.F, self.epoch, self.due = math.inf, 0, 0
        self.gains: deque[float] = deque(maxlen=WINDOW)

    def move_to(self, theta: Array) -> float:
        fall, squared_weights = self.F - super().move_to(theta), float(theta @ theta)
        gain = self._estimate(squared_weights) if self.epoch >= self.due else 0.0
        self.gains.append(self.beta * fall / 2 + gain)  # a term of (4)
        self.record |= {"alpha": self.alpha, "beta": self.beta, "effective_parameters": self.gamma}
        self.F, self.epoch = self.squared_error + self.decay * squared_weights, self.epoch + 1
        return self.F

    def _estimate(self, squared_weights: float) -> float:
        """Set γ, α, β and λ at the present θ, and return the new λ's gain in (4)."""
        M, n, old = self.space.matrix, self.rows, self.decay
        floor = MIN_DECAY * float(M.diagonal().max())
        self.gamma = min(max(effective_parameters(M, max(old, floor)), MIN_GAMMA), n - MIN_GAMMA)
        self.alpha = self.gamma / max(squared_weights, MIN_SQUARE)  # (1)
        self.beta = (n - self.gamma) / max(self.squared_error, MIN_SQUARE)
        new = max(min(self.alpha / self.beta, old * MAX_CHANGE, MAX_DECAY), old / MAX_CHANGE, floor)
        self.decay, change = old if self.epoch < self.hold else new, math.log(new / old)
        self.due = self.epoch + (1 if abs(change) > SETTLED else PAUSE)
        return self.gamma * change**2 / 4

    def stop_reason(self) -> str | None:
        return "converged" if sum(self.gains) < self.rows * self.tolerance else None  # (4)

    def log_evidence(self) -> float:
        """At the present θ and λ, with the best β for them, n / F."""
        M, n = self.space.matrix, self.rows
        complexity = cholesky.log_determinant(M, self.decay) - len(M) * math.log(self.decay)
        return -(n * math.log(2 * math.pi * math.e * max(self.F, MIN_SQUARE) / n) + complexity) / 2


class BayesianNet(DampedNet):
    """A network trained by Levenberg-Marquardt with Bayesian regularisation. It needs no held-out rows.

    hidden        units in the hidden layer, or a tuple with the units of each
    activation    "tanh", "logistic" or "relu"
    start         the first weights: "nguyen-widrow", "glorot" or "he"
    epochs        steps, at most
    damping       the first μ
    tolerance     of the convergence test (4); 0 switches it off
    second_start  whether a fit that ends nearly flat, or with γ above 0.3 n, is made once more
    callback      called with (epoch, loss) after each epoch; a true result ends the fit

    After `fit`, `alpha_`, `beta_` and `effective_parameters_` are α, β and γ, with the target scaled to
    [−1, 1], and `log_evidence_` is the logarithm of the evidence. `history_` has "alpha", "beta",
    "effective_parameters", "damping" and "loss" (the scaled target's mean squared error) for each epoch.
    `stop_reason_` is "converged", "epochs", "callback", or "damping" when no step lowers F. It is
    "collapsed" if the fit has become a constant, which calls all of the target's variation noise. A second
    start counts its epochs from 1 again, and the history is that of the start which was kept.
    """

    def __init__(
        self,
        hidden: int | tuple[int, ...] = 10,
        *,
        activation: str = "tanh",
        start: str = "nguyen-widrow",
        epochs: int = 1000,
        damping: float = 0.005,
        tolerance: float = 1e-5,
        second_start: bool = True,
        callback: Callback | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.start = start
        self.epochs = epochs
        self.damping = damping
        self.tolerance = tolerance
        self.second_start = second_start
        self.callback = callback
        self.random_state = random_state

    @one_blas_thread()
    @one_blas_thread(SCIPY)
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = self._begin_scaled_fit(X, y)
        check_number("tolerance", self.tolerance)
        check_choice("second_start", self.second_start, (True, False))
        network = Network(rows.shape[1], self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)

        def fit_from(decay: float, hold: int) -> tuple[float, dict[str, float], Result]:
            evidence = Evidence(network, rows, target, self.tolerance, decay, hold)
            result = self._minimise(evidence, network.start(rng, self.start))
            return evidence.log_evidence(), evidence.record, result

        fits = [fit_from(FIRST_DECAY, 0)]
        _, record, result = fits[0]
        if self.second_start and result.stop_reason in ("converged", "damping"):
            if record["loss"] > MAX_UNEXPLAINED * target.var() > 0:
                fits.append(fit_from(*WEAK_PRIOR))
            elif record["effective_parameters"] > MAX_GAMMA_SHARE * len(target):
                fits.append(fit_from(*STRONG_PRIOR))

        self.log_evidence_, record, result = max(fits, key=lambda fit: fit[0])
        self._keep(network, result.point)
        self._keep_history(result)
        self.alpha_, self.beta_ = record["alpha"], record["beta"]
        self.effective_parameters_ = record["effective_parameters"]
        spread = np.std(network.output(result.point, rows))
        if spread < COLLAPSED * target.std() and result.stop_reason != "callback":
            self.stop_reason_ = "collapsed"
        return self
