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

import numpy as np
from numpy.typing import NDArray

from .base import Array

Indices = NDArray[np.intp]

LEAF = -1  # in place of an input or a child
LEFT, RIGHT, DONE = 0, 1, 2  # where a row goes after a level
END_PARTS, END_HANDICAP = 5, 0.05  # a cut within a fifth of an end loses this much of (2)
LEAST_VARIANCE = 1e-8  # of a side, as a share of its node's
ROUNDING = 1e-9  # a deviation of the standardised target, or a difference in (2), that means nothing
BLOCK = 32_768  # values at a time, so that the intermediate arrays stay in the cache


class GrownTree:
    """Arrays over nodes, level by level from the root. A node's rows are `rows[first : first + size]`."""

    def __init__(self, rows: int) -> None:
        most = 2 * rows - 1
        self.input, self.children = np.full(most, LEAF), np.full((most, 2), LEAF)
        self.gap = np.zeros((most, 2))  # the values on either side of the cut
        self.first, self.size = np.zeros((2, most), dtype=np.intp)
        self.size[0], self.count = rows, 1  # nodes from `count` on are spare
        self.rows = np.arange(rows)
        self.levels: list[Indices] = []  # the nodes that were split, at each depth

    def split(self, nodes: Indices, inputs: Indices, gaps: Array, lefts: Indices) -> None:
        """Give each node two children, of which the left has the first `lefts` of its rows."""
        left = self.count + 2 * np.arange(len(nodes))
        self.input[nodes], self.gap[nodes], self.children[nodes] = inputs, gaps, left[:, None] + (0, 1)
        self.first[left], self.first[left + 1] = self.first[nodes], self.first[nodes] + lefts
        self.size[left], self.size[left + 1] = lefts, self.size[nodes] - lefts
        self.count += 2 * len(nodes)
        self.levels.append(nodes)


class Level:
    """Nodes laid end to end. Row j of `order` lists their rows, sorted within each node by input j."""

    def __init__(self, order: Indices, sizes: Indices) -> None:
        self.order, self.sizes = order, sizes
        self.starts = sizes.cumsum() - sizes
        self.node = np.repeat(np.arange(len(sizes)), sizes)  # of each place
        self.places = np.arange(len(self.node))
        self.rank = self.places - self.starts[self.node]  # within its node

    def reductions(self, columns: Array, tied: NDArray[np.bool_], z: Array, min_leaf: int) -> Array:
        """(2), less any handicap, for a cut after each place of `order`, or −∞. `z` is indexed by row."""
        n = self.sizes[self.node].astype(float)
        a = self.rank + 1.0
        b = n - a
        smaller = np.minimum(a, b)
        ceiling = np.where(smaller >= min_leaf, 1 - END_HANDICAP * (END_PARTS * smaller < n), -np.inf)
        least_left, least_right = LEAST_VARIANCE * a * a, LEAST_VARIANCE * b * b
        reductions = np.empty(self.order.shape)
        step = max(1, BLOCK // len(n))
        for start in range(0, len(columns), step):
            inputs = slice(start, start + step)
            order, block = self.order[inputs], reductions[inputs]
            values = z.take(order)
            S2, T = values.cumsum(axis=1) ** 2, (values * values - 1).cumsum(axis=1)
            left = np.sqrt(np.maximum(a * (a + T) - S2, least_left))
            right = np.sqrt(np.maximum(b * (b - T) - S2, least_right))
            np.subtract(ceiling, (left + right) / n, out=block)  # (2)
            if tied[inputs].any():
                x = columns[inputs].take(order + columns.shape[1] * np.arange(len(order))[:, None])
                np.putmask(block[:, :-1], x[:, :-1] == x[:, 1:], -np.inf)
        return reductions

    def best_cuts(self, reductions: Array) -> tuple[Indices, Indices]:
        """Each node's best input and the rows that it sends left, which are 0 if no cut reduces anything."""
        by_input = np.maximum.reduceat(reductions, self.starts, axis=1)
        best = by_input.max(axis=0)
        inputs = (by_input >= best - ROUNDING).argmax(axis=0)
        good = reductions[inputs[self.node], self.places] >= (best - ROUNDING)[self.node]
        lowest = np.minimum.reduceat(np.where(good, self.rank, len(good)), self.starts)
        return inputs, np.where(best > ROUNDING, lowest + 1, 0)

    def next_order(self, side: NDArray[np.int8]) -> Indices:
        """The rows whose `side` is LEFT, and then those whose side is RIGHT, in their present order."""
        sides, rows = side.take(self.order).ravel(), self.order.ravel()
        return np.hstack([rows.compress(sides == s).reshape(len(self.order), -1) for s in (LEFT, RIGHT)])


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
    order = np.argsort(columns, axis=1)  # the only sort
    tied = (np.diff(np.take_along_axis(columns, order, axis=1)) == 0).any(axis=1)
    z, deviations = standardise(y, np.zeros(len(y), dtype=np.intp), tree.size[:1])
    nodes, level = np.flatnonzero(deviations), Level(order, tree.size[:1])  # the root, unless y is constant
    side = np.empty(len(y), dtype=np.int8)

    while len(nodes) and len(tree.levels) != max_depth:
        inputs, lefts = level.best_cuts(level.reductions(columns, tied, z, min_leaf))
        rows = level.order[inputs[level.node], level.places]  # each node's, sorted by its best input
        tree.rows[tree.first[nodes][level.node] + level.rank] = rows
        split = np.flatnonzero(lefts)
        neighbours = rows[(level.starts + lefts)[split, None] - (1, 0)]
        tree.split(nodes[split], inputs[split], columns[inputs[split, None], neighbours], lefts[split])

        # The next level has the left children that can be split, and then the right ones.
        children, sizes = tree.children[nodes].T.ravel(), np.concatenate([lefts, level.sizes - lefts])
        goes_right = level.rank >= lefts[level.node]
        child = level.node + len(nodes) * goes_right
        z[rows], deviations = standardise(y[rows], child, sizes)
        go_on = (children != LEAF) & (sizes >= 2 * min_leaf) & (deviations >= max(min_deviation, ROUNDING))
        side[rows] = np.where(go_on[child], goes_right, DONE)
        nodes, level = children[go_on], Level(level.next_order(side), sizes[go_on])
    return tree
