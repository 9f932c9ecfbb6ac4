"""The linear model at each node of an M5 tree, with the terms that do not pay for themselves dropped.

Symbols

    n, v     a node's rows, and the parameters of its model, with the constant
    A        the node's moments: centred sums of squares and products of its inputs, and last of y
    RSS      the residual sum of squares

Training error flatters a model, so M5 estimates the error on new rows as

    error = √(RSS / n) (n + v) / (n − v)                                                      (1)

Sweeping A on input k is one step of Gauss-Jordan elimination, which puts k into the regression:

    A_ij −= A_ik A_kj / A_kk,    A_ik = A_ki = A_ik / |A_kk|,    A_kk = −1 / A_kk              (2)

A_yy is then the RSS, and for an input k in the model A_ky is its weight and A_kk is negative. Sweeping on k
again takes it out, which changes the RSS by −A_ky² / A_kk. So all inputs that add rank are swept in, and the
cheapest is swept out for as long as (1) falls. Nodes of like size do this together, along a leading axis.

An input that barely varies in a node can get a steep slope, which is wild for any other value. So a ridge
penalty comes first. It scales with the input's variance over the whole table, and with the residual variance
s² of the node's least-squares fit to the standardised target, so it vanishes for exact data:

    A_kk += ridge · s² · var(x_k)                                                             (3)

The RSS then includes the penalty. If least squares leaves no degree of freedom, s² is the node's variance.

Departures from Wang and Witten (1997): they have no (3). And (1) has the root mean square residual in place
of the mean absolute one, since the moments give it without another pass over the rows. A mean square of mere
rounding counts as 10⁻¹² of the target's variance, so that of several exact fits the smallest wins.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..base import Array
from .splits import MAX_VALUES, GrownTree, Indices, Mask

RANK_TOLERANCE = 1e-8  # an input adds no rank if no more than this share of its variance is new
ROUNDING = 1e-12  # the least mean square, as a share of the target's variance
TIE = 1e-9  # errors within this share of each other are equal
BATCH = 65_536  # values of A at a time, which bounds the padding of small nodes to the size of large ones


class NodeModels(NamedTuple):
    coefficients: Array  # nodes by (a weight for each input, the constant)
    rss: Array
    parameters: Indices


def estimated_error(rss: Array, n: Indices, v: Indices) -> Array:
    """(1), which is infinite for a model with as many parameters as rows."""
    factor = np.where(v < n, (n + v) / np.maximum(n - v, 1), np.inf)
    return np.sqrt(np.maximum(rss / n, ROUNDING)) * factor


def fit_node_models(X: Array, y: Array, tree: GrownTree, allowed: Mask, ridge: float) -> NodeModels:
    """Each node's model of a standardised target, on those inputs that its row of `allowed` marks."""
    nodes, inputs = allowed.shape
    table = np.vstack([X.T, y]).take(tree.rows, axis=1)  # each node's rows now lie together
    penalties = ridge * table[:-1].var(axis=1)
    models = NodeModels(np.zeros((nodes, inputs + 1)), np.empty(nodes), np.empty(nodes, dtype=np.intp))
    largest_first = np.argsort(-tree.size[:nodes], kind="stable")
    for part in _batches(
        np.minimum(tree.size[largest_first], inputs + 1) ** 2, BATCH
    ):  # a bound on the size of A
        batch = largest_first[part]
        # Each node's allowed inputs come first. Others pad the list, and are never swept in.
        chosen = np.argsort(~allowed[batch], axis=1, kind="stable")[:, : allowed[batch].sum(axis=1).max()]
        columns, n = np.column_stack([chosen, np.full(len(batch), inputs)]), tree.size[batch]
        parts = [
            moments(table, columns[s], tree.first[batch[s]], n[s])
            for s in _batches(n * columns.shape[1], MAX_VALUES)
        ]
        means, A = map(np.concatenate, zip(*parts, strict=True))
        inside, s2 = least_squares(A.copy(), allowed[batch[:, None], chosen], n)
        diagonals(A)[:] += s2[:, None] * penalties[chosen]  # (3)
        weights, models.rss[batch], models.parameters[batch] = select(A, inside, n)
        constants = means[:, -1] - (weights * means[:, :-1]).sum(axis=1)
        models.coefficients[batch[:, None], columns] = np.column_stack([weights, constants])
    return models


def _batches(sizes: Indices, limit: int) -> Iterator[slice]:
    """Runs of items of falling size, each of up to `limit` values when padded to the size of its first."""
    start = 0
    while start < len(sizes):
        end = start + max(1, limit // int(sizes[start]))
        yield slice(start, end)
        start = end


def moments(table: Array, columns: Indices, first: Indices, n: Indices) -> tuple[Array, Array]:
    """The means and A of each node's `columns`, over its n rows from `first`. `table` is columns by rows."""
    # Measuring from a node's first row saves the digits that an offset would cost, and makes that row
    # a padding that adds nothing.
    steps = np.arange(n.max())
    rows = first[:, None] + steps * (steps < n[:, None])
    values = table.take(columns[:, :, None] * table.shape[1] + rows[:, None, :])
    origin = values[:, :, 0].copy()
    values -= origin[:, :, None]
    sums = values @ np.ones(len(steps))
    shifts = sums / n[:, None]
    return origin + shifts, values @ values.transpose(0, 2, 1) - sums[:, :, None] * shifts[:, None, :]


def diagonals(A: Array) -> Array:
    """Each node's A_kk for its inputs, as a view that follows A."""
    return np.einsum("mkk->mk", A)[:, :-1]


def least_squares(A: Array, allowed: Mask, n: Indices) -> tuple[Mask, Array]:
    """By Gaussian elimination, the allowed inputs that add rank, and s² of the fit on them. A is overwritten."""
    variance, inside = A[:, -1, -1] / n, np.zeros_like(allowed)
    min_pivots = np.where(allowed, RANK_TOLERANCE * diagonals(A), np.inf)
    for k in range(allowed.shape[1]):
        pivot, row = A[:, k, k], A[:, k, k + 1 :]
        inside[:, k] = pivot > min_pivots[:, k]
        A[:, k + 1 :, k + 1 :] -= np.einsum(
            "mi,mj->mij", row, row / np.where(inside[:, k], pivot, np.inf)[:, None]
        )
    freedom = n - 1 - inside.sum(axis=1)
    return inside, np.maximum(np.where(freedom > 0, A[:, -1, -1] / np.maximum(freedom, 1), variance), 0.0)


def select(A: Array, inside: Mask, n: Indices) -> tuple[Array, Array, Indices]:
    """The weights, RSS and v of each node's model after dropping terms. A and `inside` are overwritten."""
    diagonal = diagonals(A)
    diagonal[~inside] = np.inf  # so that sweeping on an input that is left out changes no other
    for k in range(inside.shape[1]):
        pivot, row = A[:, k, k, None].copy(), A[:, k].copy()
        row[:, k] = 0.0
        A -= np.einsum("mi,mj->mij", row, row / pivot)  # (2)
        A[:, k] = A[:, :, k] = row / pivot
        A[:, k, k] = -1 / pivot[:, 0]

    v = 1 + inside.sum(axis=1)
    nodes = np.flatnonzero(v > 1)
    while len(nodes):
        rss, kept = A[nodes, -1, -1], inside[nodes]
        costs = np.divide(
            A[nodes, :-1, -1] ** 2, -diagonal[nodes], out=np.full(kept.shape, np.inf), where=kept
        )
        cheapest = costs.min(axis=1)
        is_cheapest = costs <= (1 + TIE) * cheapest[:, None]
        k = np.where(is_cheapest, np.arange(kept.shape[1]), -1).max(axis=1)  # of equals, the last
        without = estimated_error(rss + cheapest, n[nodes], v[nodes] - 1)
        drop = without <= (1 + TIE) * estimated_error(rss, n[nodes], v[nodes])
        nodes, k = nodes[drop], k[drop]
        A[nodes], inside[nodes, k] = swept_out(A[nodes], k), False
        v[nodes] -= 1
        nodes = nodes[v[nodes] > 1]
    return np.where(inside, A[:, :-1, -1], 0.0), np.maximum(A[:, -1, -1], 0.0), v


def swept_out(A: Array, k: Indices) -> Array:
    """(2) for each matrix, on its own k, which is in its model."""
    each = np.arange(len(A))
    row = A[each, k]
    pivot = row[each, k, None]
    A -= np.einsum("mi,mj->mij", row, row / pivot)
    A[each, k] = A[each, :, k] = row / np.abs(pivot)
    A[each, k, k] = -1 / pivot[:, 0]
    return A
