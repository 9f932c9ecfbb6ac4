"""Growing an M5 tree: split every node of a level where the standard deviation of the target falls most.

Symbols

    n, sd          a node's rows, and the standard deviation of their targets
    z              those targets, scaled to mean 0 and deviation 1 within the node
    a, b           the rows that a cut sends left and right
    S, T           Σ z and Σ (z² − 1) over the left rows

A cut lies between two neighbouring, distinct values of an input. Its standard deviation reduction is

    SDR = sd − (a sd_left + b sd_right) / n                                                   (1)

With the rows sorted by that input, S and T are cumulative sums. Both are 0 over a whole node, so the right
rows have −S and −T, and one cumulative sum can run through all the nodes of a level, laid end to end:

    SDR / sd = 1 − (√(a (a + T) − S²) + √(b (b − T) − S²)) / n                                (2)

Each input is sorted once. Picking a child's rows out of a sorted list leaves them sorted.

Departures from Wang and Witten (1997)

- A few rows often have a small deviation by chance, so (1) likes to shave slivers off a node. Here a cut
  that leaves less than a fifth of the rows on one side must be better by 0.05 in (2). A real step near an
  end still wins. Every cut thus shrinks n by a fifth or n·sd by a twentieth, so the depth is logarithmic.
- A cut leaves `min_leaf` rows on each side. The default, 2, implies their limit of 4 rows in a split node.
- A side's deviation counts as at least 10⁻⁴ of the node's, since the root of a rounding error is large.
  Cuts that then differ only by rounding are a tie, which goes to the first input and the lowest cut, so
  that the order, units and offsets of the rows do not decide.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import Array

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

LEAF = -1  # in place of an input or a child
END_PARTS, END_HANDICAP = 5, 0.05  # a cut within a fifth of an end loses this much of (2)
MIN_VARIANCE = 1e-8  # of a side, as a share of its node's
ROUNDING = 1e-9  # a deviation of the standardised target, or a difference in (2), that means nothing
MAX_VALUES = 16_384  # in an intermediate array; larger ones cost a quarter of a fit in page faults


class GrownTree:
    """Arrays over nodes, level by level from the root. A node's rows are `rows[first : first + size]`."""

    def __init__(self, rows: int) -> None:
        capacity = 2 * rows - 1
        self.input, self.children = np.full(capacity, LEAF), np.full((capacity, 2), LEAF)
        self.gap = np.zeros((capacity, 2))  # the input's values on either side of the cut
        self.first, self.size = np.zeros((2, capacity), dtype=np.intp)
        self.size[0], self.count = rows, 1  # nodes from `count` on are spare
        self.rows = np.arange(rows)
        self.levels: list[Indices] = []  # the nodes that were split, at each depth

    def split(self, X: Array, nodes: Indices, inputs: Indices, left_sizes: Indices) -> None:
        """Give each node two children. Its rows are sorted by its input, and the first `left_sizes` go left."""
        left = self.count + 2 * np.arange(len(nodes))
        right = left + 1
        self.input[nodes], self.children[nodes, 0], self.children[nodes, 1] = inputs, left, right
        self.first[left], self.first[right] = self.first[nodes], self.first[nodes] + left_sizes
        self.size[left], self.size[right] = left_sizes, self.size[nodes] - left_sizes
        last_on_left, first_on_right = self.rows[self.first[right] - 1], self.rows[self.first[right]]
        self.gap[nodes, 0], self.gap[nodes, 1] = X[last_on_left, inputs], X[first_on_right, inputs]
        self.count += 2 * len(nodes)
        self.levels.append(nodes)


class Cuts(NamedTuple):
    """The best cut of each node of a level."""

    inputs: Indices
    left_sizes: Indices  # 0 where no cut reduces anything
    rows: Indices  # the level's rows, each node's sorted by its chosen input


class Level:
    """Nodes laid end to end. Row j of `order` lists their rows, sorted within each node by input j."""

    def __init__(self, order: Indices, sizes: Indices) -> None:
        self.order, self.sizes = order, sizes
        self.starts = sizes.cumsum() - sizes
        self.node = np.repeat(np.arange(len(sizes)), sizes)  # of each place in a row of `order`
        self.places = np.arange(len(self.node))
        self.rank = self.places - self.starts[self.node]  # of each place within its node

    def reductions(self, z: Array, min_leaf: int) -> Array:
        """(2), less any handicap, for a cut after each place of `order`. It is −∞ if a side is too small."""
        n = self.sizes[self.node].astype(float)
        a = self.rank + 1.0
        b = n - a
        smaller = np.minimum(a, b)
        handicap = np.where(smaller >= min_leaf, END_HANDICAP * (END_PARTS * smaller < n), np.inf)
        min_left, min_right = MIN_VARIANCE * a * a, MIN_VARIANCE * b * b
        reductions, step = np.empty(self.order.shape), max(1, MAX_VALUES // len(n))
        for inputs in (slice(first, first + step) for first in range(0, len(self.order), step)):
            sorted_z = z.take(self.order[inputs])
            S2, T = sorted_z.cumsum(axis=1) ** 2, (sorted_z * sorted_z - 1).cumsum(axis=1)
            left = np.sqrt(np.maximum(a * (a + T) - S2, min_left))
            right = np.sqrt(np.maximum(b * (b - T) - S2, min_right))
            reductions[inputs] = 1 - handicap - (left + right) / n  # (2)
        return reductions

    def forbid_ties(self, reductions: Array, tied_columns: dict[int, Array]) -> None:
        """No cut may fall between equal values of an input."""
        for j, column in tied_columns.items():
            x = column.take(self.order[j])
            np.putmask(reductions[j, :-1], x[:-1] == x[1:], -np.inf)

    def best_cuts(self, z: Array, min_leaf: int, tied_columns: dict[int, Array]) -> Cuts:
        reductions = self.reductions(z, min_leaf)
        self.forbid_ties(reductions, tied_columns)
        by_input = np.maximum.reduceat(reductions, self.starts, axis=1)  # inputs by nodes
        best = by_input.max(axis=0)
        inputs = (by_input >= best - ROUNDING).argmax(axis=0)  # of equals, the first
        chosen = inputs[self.node], self.places
        is_best = reductions[chosen] >= (best - ROUNDING)[self.node]
        lowest = np.minimum.reduceat(np.where(is_best, self.rank, len(is_best)), self.starts)
        return Cuts(inputs, np.where(best > ROUNDING, lowest + 1, 0), self.order[chosen])

    def order_of(self, wanted: Mask) -> Indices:
        """`order` with only the rows that `wanted` marks."""
        rows = self.order.ravel()
        return rows.compress(wanted.take(rows)).reshape(len(self.order), -1)


def standardise(y: Array, groups: Indices, sizes: Indices) -> tuple[Array, Array]:
    """Each target's z within its group, and each group's standard deviation."""

    def means(values: Array) -> Array:
        return np.bincount(groups, values, len(sizes)) / np.maximum(sizes, 1)

    centred = y - means(y)[groups]
    centred -= means(centred)[groups]  # what rounding left would run on into the next node's sums
    deviations = np.sqrt(means(centred**2))
    return centred / np.maximum(deviations, ROUNDING)[groups], deviations


def grow(X: Array, y: Array, min_leaf: int, min_deviation: float, max_depth: int | None = None) -> GrownTree:
    """Grow a tree on a standardised target. A node whose deviation is below `min_deviation` is a leaf."""
    tree, columns = GrownTree(len(y)), np.ascontiguousarray(X.T)
    level = Level(np.argsort(columns, axis=1), tree.size[:1])  # the only sort
    tied_columns = {j: x for j, x in enumerate(columns) if not np.diff(x[level.order[j]]).all()}
    z, deviations = standardise(y, level.node, level.sizes)
    nodes = np.flatnonzero(deviations)  # the root, unless y is constant

    while len(nodes) and len(tree.levels) != max_depth:
        inputs, left_sizes, rows = level.best_cuts(z, min_leaf, tied_columns)
        tree.rows[tree.first[nodes][level.node] + level.rank] = rows
        has_cut = left_sizes > 0
        tree.split(X, nodes[has_cut], inputs[has_cut], left_sizes[has_cut])

        # All the left children, and then all the right ones. Those that can be split make the next level.
        children = tree.children[nodes].T.ravel()
        sizes = np.concatenate([left_sizes, level.sizes - left_sizes])
        goes_right = level.rank >= left_sizes[level.node]
        child = level.node + len(nodes) * goes_right  # of each place
        z[rows], deviations = standardise(y[rows], child, sizes)
        grows = (children != LEAF) & (sizes >= 2 * min_leaf) & (deviations >= max(min_deviation, ROUNDING))
        on_left, on_right = np.zeros((2, len(y)), dtype=bool)
        on_left[rows], on_right[rows] = grows[child] & ~goes_right, grows[child] & goes_right
        nodes = children[grows]
        level = Level(np.hstack([level.order_of(on_left), level.order_of(on_right)]), sizes[grows])
    return tree
