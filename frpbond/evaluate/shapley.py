"""Shapley values: each input's share of one prediction's distance from the mean prediction.

The worth v(S) of a set of inputs S is the mean prediction when those inputs take the specimen's values, and the others
take those of each row of a background. Input i gets what it adds to the worth, averaged over all d! orders in which
the d inputs could join (Shapley, 1953):

    φᵢ = Σ |S|! (d − |S| − 1)! / d! · [v(S ∪ {i}) − v(S)],   summed over the sets S without i.

The values of a specimen add up to its prediction less the background's mean. This is the interventional form, as in
the `shap` package's explainers with an independent masker.

That sum has 2ᵈ terms. For many inputs, orders are drawn at random instead, each together with its reverse. Every
background row gets the same number, so the values still add up exactly, and they are still exact for a model in which
no three inputs interact.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Mask
from frpbond.errors import InputError
from frpbond.evaluate.sensitivity import Predict

MAX_EXACT = 8  # inputs that vary
BLOCK = 8192  # rows in one call of `predict`, unless one specimen needs more


class Shapley(NamedTuple):
    values: Array  # specimens by inputs
    baseline: float  # the background's mean prediction
    errors: Array | None  # each value's standard error from drawing orders; None where the values are exact


def shapley_values(
    predict: Predict,
    X: Array,
    background: Array,
    *,
    max_exact: int = MAX_EXACT,
    orders: int = 2,
    seed: int = 0,
) -> Shapley:
    """For each row of `X`. Past `max_exact` inputs, `orders` orders are drawn for each row of `background`.

    >>> shapley_values(lambda X: X[:, 0] * X[:, 1] + X[:, 2], np.array([[2.0, 3, 1]]), np.zeros((1, 3))).values
    array([[3., 3., 1.]])
    """
    if orders < 2:
        raise InputError(f"orders is {orders}: a standard error needs at least 2.")
    both = np.vstack([X, background])
    varies = ~((both == both[0]) | (np.isnan(both) & np.isnan(both[0]))).all(axis=0)
    values, errors = np.zeros(X.shape), None
    if varies.sum() > max_exact:
        errors = np.zeros(X.shape)
        values[:, varies], errors[:, varies] = _sampled(predict, X, background, varies, orders, seed)
    elif varies.any():
        values[:, varies] = _exact(predict, X, background, varies)
    return Shapley(values, float(predict(background).mean()), errors)


def _exact(predict: Predict, X: Array, background: Array, varies: Mask) -> Array:
    d = int(varies.sum())
    members = (np.arange(2**d)[:, None] >> np.arange(d)) & 1 == 1  # sets by inputs
    others = members.sum(axis=1, keepdims=True) - members  # |S| in the formula
    weights = np.array([1 / (d * math.comb(d - 1, size)) for size in range(d)])[others]
    worth = [
        mixed.mean(axis=1) for mixed in _mixed_predictions(predict, X, background, varies, members[None])
    ]
    return np.vstack(worth) @ np.where(members, weights, -weights)


def _sampled(
    predict: Predict, X: Array, background: Array, varies: Mask, orders: int, seed: int
) -> tuple[Array, Array]:
    d, rows = int(varies.sum()), len(background)
    turn = np.random.default_rng(seed).permuted(np.tile(np.arange(d), (rows, orders, 1)), axis=2)
    joined = turn[:, :, None] < np.arange(d + 1)[:, None]  # the set after each step of an order
    members = np.stack([joined, ~joined], axis=2).reshape(
        rows, -1, d
    )  # the reverse order has the complements
    values, variances = [], []
    for mixed in _mixed_predictions(predict, X, background, varies, members):
        steps = np.diff(mixed.reshape(-1, rows, orders, 2, d + 1))
        gains = np.take_along_axis(steps[..., 0, :] - steps[..., 1, :], turn[None], axis=3) / 2
        values.append(gains.mean(axis=(1, 2)))
        variances.append(gains.var(axis=2, ddof=1).mean(axis=1) / (rows * orders))
    return np.vstack(values), np.sqrt(np.vstack(variances))


def _mixed_predictions(
    predict: Predict, X: Array, background: Array, varies: Mask, members: Mask
) -> Iterator[Array]:
    """Specimens by background rows by sets, a few specimens at a time. `members` is rows (or 1) by sets by inputs."""
    own = np.zeros((len(varies), 1, len(background), members.shape[1]), dtype=bool)
    own[varies, 0] = np.moveaxis(members, 2, 0)
    step = max(1, BLOCK // own[0].size)
    for start in range(0, len(X), step):
        mixed = np.where(own, X[start : start + step].T[:, :, None, None], background.T[:, None, :, None])
        yield predict(mixed.reshape(len(varies), -1).T).reshape(mixed.shape[1:])
