"""Levenberg-Marquardt: least squares by Gauss-Newton steps, damped until they go downhill.

Symbols

    θ     theta     (P,)         the parameters
    r     r         (rows,)      the residuals at θ
    J     J         (rows, P)    their Jacobian ∂r/∂θ
    F                            the sum of squares r·r
    g     g         (P,)         Jᵀr, half the gradient of F
    δ                            a step of θ
    μ     mu                     the damping

Near θ the residuals are about r + Jδ. That holds for short steps only, so length is charged for: δ
minimises |r + Jδ|² + μ|δ|². Setting the derivative to zero gives

    (JᵀJ + μI) δ = −g                                                                         (1)

A small μ gives the Gauss-Newton step, which converges fast near a minimum. A large μ gives −g/μ, a
short step down the gradient, which must lower F unless g is 0. So try θ + δ, and

    if F did not fall:  stay,  μ ← 10 μ, and solve (1) again with the same J                  (2)
    if F fell:          move,  μ ← μ / 10                                                     (3)

`minimise` is that loop, for any `Objective`. The networks' objectives are in lm_net.py and
bayesian.py. `least_squares` serves any other problem, and adds two things to (1).

Units. Each parameter is measured in the greatest length that its column of J has had (Moré's rule), so
that the steps do not depend on the parameters' units.

Bounds. A parameter that lies on a bound, with −g pointing out of the box, is left out of (1). The
others step, and are clipped to the box. A short enough step then still lowers F.

The factor 10, the first μ and the greatest are MATLAB's, which the papers used. An objective may ask for
a gentler fall in (3), and for momentum: θ + δ plus a share of the last step is then tried before θ + δ.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import cholesky
from .base import Array
from .result import Callback, Result, as_history
from .validation import check_count, check_number

FIRST_DAMPING = 1e-3
DAMPING_FACTOR = 10.0
MIN_DAMPING, MAX_DAMPING = 1e-15, 1e10


class Objective(ABC):
    """A sum of squares, and its linear model at the present θ."""

    record: dict[str, float]  # what the history keeps of the present θ; it has "loss"
    damping_decrease = DAMPING_FACTOR  # what divides μ in (3)
    momentum = 0.0  # the share of the last step that a first trial adds to δ

    @abstractmethod
    def value(self, theta: Array) -> float:
        """F at any θ. The linear model stays as it is."""

    @abstractmethod
    def move_to(self, theta: Array) -> float:
        """Linearise at the θ that was valued last. Returns the F that the next step must beat."""

    @abstractmethod
    def trial(self, mu: float) -> Array:
        """θ + δ, by (1). Raises LinAlgError if μ is too small to make the system definite."""

    @abstractmethod
    def stop_reason(self) -> str | None:
        """Why the search should end at the present θ, if it should."""


def minimise(
    objective: Objective,
    start: Array,
    iterations: int,
    damping: float = FIRST_DAMPING,
    callback: Callback | None = None,
) -> Result:
    """Step downhill from `start`. The history has the objective's record and the μ of each step.

    The reason for stopping is the objective's own, "iterations", "callback", or "damping" when not even
    the shortest step lowers F.
    """
    check_number("damping", damping, MIN_DAMPING, MAX_DAMPING)
    if not np.isfinite(objective.value(start)):
        raise ValueError("The residuals are not finite at the start: choose another.")
    theta, F, mu, evaluations = start, objective.move_to(start), damping, 1
    records: list[dict[str, float]] = []
    reason, last_step = objective.stop_reason(), None

    while not reason and len(records) < iterations:
        for trial in _trials(objective, mu, last_step):
            evaluations += 1
            if objective.value(trial) < F:  # NaN fails
                break
        else:
            mu, last_step = mu * DAMPING_FACTOR, None  # (2)
            reason = "damping" if mu > MAX_DAMPING else None
            continue
        theta, F, last_step = trial, objective.move_to(trial), trial - theta
        records.append(objective.record | {"damping": mu})
        mu = max(mu / objective.damping_decrease, MIN_DAMPING)  # (3)
        reason = objective.stop_reason()
        if callback and callback(len(records), objective.record["loss"]):
            reason = "callback"

    history = as_history([*objective.record, "damping"], records)
    return Result(theta, F, history, evaluations, reason or "iterations")


def _trials(objective: Objective, mu: float, last_step: Array | None) -> list[Array]:
    """The points to try with this damping, in order."""
    try:
        trial = objective.trial(mu)
    except np.linalg.LinAlgError:
        return []
    if objective.momentum and last_step is not None:
        return [trial + objective.momentum * last_step, trial]
    return [trial]


def least_squares(
    residuals: Callable[[Array], Array],
    jacobian: Callable[[Array], Array],
    start: ArrayLike,
    bounds: tuple[ArrayLike, ArrayLike] = (-np.inf, np.inf),
    *,
    iterations: int = 200,
    tolerance: float = 1e-7,
    callback: Callback | None = None,
) -> Result:
    """The θ within `bounds` = (lower, upper) that minimises the sum of the squares of `residuals(θ)`.

    `jacobian(θ)` is rows by parameters, and is only asked for at the θ last given to `residuals`. A start
    outside the bounds is moved onto them. A trial whose residuals are not finite counts as a failed step.

    The search has "converged" when the residuals are at right angles to each free column of J, to within
    a cosine of `tolerance`. Where they fall to rounding error, or F can no longer tell two steps apart,
    it ends with "damping" instead, which is a minimum too. The value and the history's "loss" are r·r.

    >>> x, y = np.array([0.0, 1.0, 2.0]), np.array([1.0, 2.0, 4.0])
    >>> fit = least_squares(lambda k: np.exp(k * x) - y, lambda k: (x * np.exp(k * x))[:, None], [0.0])
    >>> print(np.exp(fit.point).round(6))
    [2.]
    """
    check_count("iterations", iterations, least=0)
    check_number("tolerance", tolerance)
    first = np.array(start, dtype=float, ndmin=1)
    lower, upper = (np.broadcast_to(np.asarray(bound, dtype=float), first.shape) for bound in bounds)
    if first.ndim != 1 or not np.isfinite(first).all():
        raise ValueError(f"start must be a flat array of finite numbers, not {start!r}.")
    if not np.all(lower <= upper):
        raise ValueError(f"bounds must be (lower, upper) with lower ≤ upper, not {bounds!r}.")
    objective = _BoundedSquares(residuals, jacobian, lower, upper, tolerance)
    return minimise(objective, np.clip(first, lower, upper), iterations, callback=callback)


class _BoundedSquares(Objective):
    def __init__(
        self,
        residuals: Callable[[Array], Array],
        jacobian: Callable[[Array], Array],
        lower: Array,
        upper: Array,
        tolerance: float,
    ) -> None:
        self.residuals, self.jacobian, self.tolerance = residuals, jacobian, tolerance
        self.lower, self.upper = lower, upper
        self.greatest_length = np.zeros(len(lower))

    @np.errstate(all="ignore")  # a wild trial may overflow, and then fails
    def value(self, theta: Array) -> float:
        self.r = np.asarray(self.residuals(theta), dtype=float)
        return float(self.r @ self.r)

    def move_to(self, theta: Array) -> float:
        r, J = self.r, np.asarray(self.jacobian(theta), dtype=float)
        if J.shape != (len(r), len(theta)) or not np.isfinite(J).all():
            raise ValueError(f"The Jacobian must be {len(r)} by {len(theta)} finite numbers, at θ = {theta}.")
        F, g, JtJ = float(r @ r), J.T @ r, J.T @ J
        length = np.sqrt(JtJ.diagonal())
        self.greatest_length = np.maximum(self.greatest_length, length)
        held = ((theta <= self.lower) & (g > 0)) | ((theta >= self.upper) & (g < 0))
        self.free = free = ~held & (length > 0)
        self.converged = np.all(np.abs(g[free]) <= self.tolerance * length[free] * np.sqrt(F))

        self.theta, self.unit = theta, 1 / self.greatest_length[free]
        self.JtJ = JtJ[np.ix_(free, free)] * np.outer(self.unit, self.unit)
        self.g = g[free] * self.unit
        self.record = {"loss": F}
        return F

    def trial(self, mu: float) -> Array:
        trial = self.theta.copy()
        trial[self.free] += self.unit * cholesky.solve(self.JtJ, mu, -self.g)  # (1)
        return np.clip(trial, self.lower, self.upper)

    def stop_reason(self) -> str | None:
        return "converged" if self.converged else None
