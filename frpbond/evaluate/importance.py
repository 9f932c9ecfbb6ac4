"""Which inputs matter: by a network's weights, by their effect, by shuffling, and by leaving them out.

Neither the durability paper nor the bar paper prints its formula. `weight_importance` and `signed_importance`
are our readings: they give what those papers report, shares that sum to 1 and shares with a sign.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeVar

import numpy as np

from frpbond.arrays import Array, Indices
from frpbond.errors import InputError
from frpbond.evaluate.metrics import Metric, rmse
from frpbond.evaluate.sensitivity import Predict, response_curves, with_column

Result = TypeVar("Result")


def weight_importance(layers: Sequence[tuple[Array, Array]]) -> Array:
    """Each input's share of the output, from (weights[in, out], biases) on scaled inputs, as in `layers_`.

    This is Garson's rule at any depth: a unit hands its share back to its inputs in proportion to |weight|.
    It never sees the tests, so an input that did not vary keeps the share of its random starting weights.

    >>> weight_importance([(np.array([[3.0], [-1.0]]), np.zeros(1)), (np.array([[2.0]]), np.zeros(1))])
    array([0.75, 0.25])
    """
    shares = np.ones(layers[-1][0].shape[1])
    for weights, _ in reversed(layers):
        shares = _shares(np.abs(weights)) @ shares
    return _shares(shares)


def signed_importance(predict: Predict, X: Array, categories: Collection[int] = ()) -> Array:
    """Each input's share of the effect on the prediction, negative where more of it gives less.

    At every specimen the input moves from half a standard deviation below its value to half above, within its
    range in `X`. The share is of the mean absolute change, and the sign is that of the mean change.

    The columns in `categories` have no direction. Their change is the prediction's standard deviation over their
    levels, each weighted by how often it occurs.
    """
    effects = np.zeros(X.shape[1])
    for column, values in enumerate(X.T):
        known = values[~np.isnan(values)]
        if column in categories and known.size:
            levels, counts = np.unique(known, return_counts=True)
            at_levels = response_curves(predict, X, column, levels)
            deviations = at_levels - np.average(at_levels, axis=1, weights=counts, keepdims=True)
            effects[column] = np.sqrt(np.average(deviations**2, axis=1, weights=counts)).mean()
        elif known.size:
            low, high = (
                np.clip(values + half * known.std(), known.min(), known.max()) for half in (-0.5, 0.5)
            )
            change = predict(with_column(X, column, high)) - predict(with_column(X, column, low))
            effects[column] = np.copysign(np.abs(change).mean(), change.mean())
    return _shares(effects)


def permutation_importance(
    predict: Predict, X: Array, y: Array, *, metric: Metric = rmse, repeats: int = 10, seed: int = 0
) -> Array:
    """The rise in `metric`, an error, when one input is shuffled among the rows: repeats by inputs."""
    if repeats < 1:
        raise InputError(f"repeats is {repeats}: use at least 1.")
    generator = np.random.default_rng(seed)
    errors = np.empty((repeats, X.shape[1]))
    for repeat, column in np.ndindex(errors.shape):
        errors[repeat, column] = metric(
            y, predict(with_column(X, column, generator.permutation(X[:, column])))
        )
    return errors - metric(y, predict(X))


def ranking(importance: Array) -> Indices:
    """The inputs from most to least important, whatever their sign."""
    return np.argsort(-np.abs(importance), kind="stable")


def remove_in_order(
    refit: Callable[[Indices], Result], importance: Array, *, first: Sequence[int] = (), keep: int = 1
) -> Iterator[tuple[list[int], Result]]:
    """Refit with all inputs, then without one more each time, least important first, until `keep` are left.

    `refit` takes the columns kept. The columns `first` go together before the rest, as the durability paper
    drops the factors that its target tests lack. Yields the columns just removed and the result of `refit`.

    >>> list(remove_in_order(lambda kept: kept.tolist(), np.array([0.2, 0.1, 0.7])))
    [([], [0, 1, 2]), ([1], [0, 2]), ([0], [2])]
    """
    if keep < 1:
        raise InputError(f"keep is {keep}: at least 1 input must stay.")
    kept = np.arange(len(importance))
    yield [], refit(kept)
    steps = [[int(column)] for column in ranking(importance)[::-1] if column not in first]
    for removed in [list(first), *steps] if len(first) else steps:
        kept = np.setdiff1d(kept, removed)
        if len(kept) < keep:
            return
        yield removed, refit(kept)


def _shares(values: Array) -> Array:
    """Each column over the sum of its magnitudes. A column of zeros stays zeros."""
    total = np.abs(values).sum(axis=0)
    return values / np.where(total > 0, total, 1.0)
