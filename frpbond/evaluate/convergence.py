"""When to stop: steps until a loss is small, and repeated runs until their mean settles."""

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array


def steps_to_convergence(loss: ArrayLike, threshold: float = 0.002) -> int | None:
    """The index of the first loss below `threshold`, or None. The default is the durability paper's.

    >>> steps_to_convergence([0.1, 0.01, 0.001, 0.01])
    2
    """
    below = np.flatnonzero(np.asarray(loss) < threshold)
    return int(below[0]) if below.size else None


def normalised_convergence(scores: ArrayLike) -> Array:
    """The mean of the first n runs over the mean of all, for each n along the last axis.

    This is the shear paper's Monte Carlo criterion. It ends at 1 whatever the scores, so only an early
    flat stretch shows convergence. It is NaN if the mean of all is 0.

    >>> normalised_convergence([3, 1, 2])
    array([1.5, 1. , 1. ])
    """
    values = np.asarray(scores, dtype=float)
    means = values.cumsum(axis=-1) / np.arange(1, values.shape[-1] + 1)
    final = means[..., -1:]
    return means / np.where(final == 0, np.nan, final)


def runs_to_settle(scores: ArrayLike, tolerance: float = 0.01) -> int:
    """The fewest runs from which the running mean stays within `tolerance` of the mean of all.

    >>> runs_to_settle([3, 1, 2, 2])
    2
    """
    within = np.abs(normalised_convergence(np.ravel(scores)) - 1) <= tolerance
    outside = np.flatnonzero(~within[:-1])
    return int(outside[-1]) + 2 if outside.size else 1
