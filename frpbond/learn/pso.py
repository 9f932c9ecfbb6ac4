"""Particle swarm optimisation: points that fly through a box, drawn to the best places seen so far.

Symbols

    x       x          (particles, D)   the positions
    v       v          (particles, D)   the velocities
    p       p          (particles, D)   the best position that each particle has seen
    g       g          (D,)             the best of those
    w       w                           the inertia: how much of its velocity a particle keeps
    c₁, c₂  cognitive, social           the pulls towards p and towards g
    r₁, r₂             (particles, D)   uniform on [0, 1), drawn anew for every entry at every iteration

The swarm starts at uniform positions and velocities. Iteration k of T moves all particles at once:

    w = w_start − (w_start − w_end) k / T                                                     (1)
    v ← w v + c₁ r₁ (p − x) + c₂ r₂ (g − x),    clipped to ± v_max                            (2)
    x ← x + v,                                  clipped to the box                            (3)

and then evaluates them and updates p and g. With a high inertia the particles overshoot, and explore;
as it falls they settle about g. No derivative is used, and values are only ever compared.

(1) is the bar paper's equation 5, and the limits are its equation 7. It prints neither (2) nor any
constant: (2) is Shi and Eberhart's, as is the inertia from 0.9 to 0.4. One departure: a particle that
hits a wall loses its velocity across it, since otherwise its inertia would hold it there.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .result import Callback, Result, as_history
from .search import Function, Scorer, as_box, finite_mean, refuse_large
from .validation import check_count, check_number


def particle_swarm(
    objective: Function,
    bounds: tuple[ArrayLike, ArrayLike],
    *,
    particles: int = 30,
    iterations: int = 100,
    inertia: float | tuple[float, float] = (0.9, 0.4),
    cognitive: float = 1.5,
    social: float = 1.5,
    max_speed: float = 0.2,
    goal: float = -np.inf,
    batched: bool = False,
    callback: Callback | None = None,
    random_state: Any = None,
) -> Result:
    """The point within `bounds` = (lower, upper) with the least `objective` that the swarm finds.

    inertia    (w_start, w_end), or one number for a constant w
    max_speed  v_max, as a share of the box's width
    goal       a value that is low enough
    batched    whether the objective takes all points at once, as rows, and returns one value for each

    The history has "loss" (the best value so far), "mean" (of the swarm's finite values), "inertia" and
    "speed" (the mean |v|, as a share of the box). The reason is "iterations", "goal" or "callback".

    >>> best = particle_swarm(lambda x: np.sum((x - 1) ** 2), ([-5, -5], [5, 5]), random_state=0)
    >>> print(best.point.round(3))
    [1. 1.]
    """
    lower, upper = as_box(bounds)
    w_start, w_end = _checked(particles, iterations, inertia, cognitive, social, max_speed)
    check_number("goal", goal, -np.inf)
    refuse_large(particles, len(lower))
    rng, score = np.random.default_rng(random_state), Scorer(objective, batched)
    width, shape = upper - lower, (particles, len(lower))
    v_max = max_speed * width
    x, v = rng.uniform(lower, upper, shape), rng.uniform(-v_max, v_max, shape)
    p, p_values = x.copy(), score(x)
    records, reason = [], "iterations"

    for k in range(1, iterations + 1):
        w = w_start - (w_start - w_end) * k / iterations  # (1)
        g = p[np.argmin(p_values)]
        v = w * v + cognitive * rng.random(shape) * (p - x) + social * rng.random(shape) * (g - x)  # (2)
        v = np.minimum(np.maximum(v, -v_max), v_max)
        unbounded = x + v
        x = np.minimum(np.maximum(unbounded, lower), upper)  # (3)
        v *= x == unbounded  # a wall stops the motion across it

        values = score(x)
        better = values <= p_values  # on a plateau, or where nothing is finite, p moves with x
        p[better], p_values[better] = x[better], values[better]
        best, speed = float(p_values.min()), np.abs(v).mean() / (width.mean() or 1.0)
        records.append({"loss": best, "mean": finite_mean(values), "inertia": w, "speed": speed})
        if callback and callback(k, best):
            reason = "callback"
        elif best <= goal:
            reason = "goal"
        if reason != "iterations":
            break

    leader = np.argmin(p_values)
    score.require_finite(p_values[leader])
    history = as_history(["loss", "mean", "inertia", "speed"], records)
    return Result(p[leader].copy(), float(p_values[leader]), history, score.evaluations, reason)


def _checked(
    particles: int, iterations: int, inertia: Any, cognitive: float, social: float, max_speed: float
) -> tuple[float, float]:
    """Check the settings, and return w_start and w_end."""
    check_count("particles", particles)
    check_count("iterations", iterations, least=0)
    check_number("max_speed", max_speed, 0.0, 1.0)
    if np.shape(inertia) not in ((), (2,)):
        raise ValueError(f"inertia must be one number, or the first and the last, not {inertia!r}.")
    w_start, w_end = np.broadcast_to(inertia, 2).tolist()
    factors = [("inertia", w_start), ("inertia", w_end), ("cognitive", cognitive), ("social", social)]
    for name, value in factors:
        check_number(name, value, 0.0, 100.0)
    return w_start, w_end
