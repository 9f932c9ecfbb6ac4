"""M5 in its plain form (Quinlan, 1992; Wang and Witten, 1997): recursion, one node at a time.

Every cut is tried on the node's rows, and every linear model is fitted afresh. `learn/m5/` finds the same
tree quickly, and lists the departures from the papers that both make.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..base import Array

TIE = 1e-9  # errors within this share of each other are equal


@dataclass
class Node:
    X: Array  # the rows that reach it
    y: Array
    input: int = -1  # a row goes to the first child if this input is at most the threshold
    threshold: float = math.nan
    children: list["Node"] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)  # of its own linear model, by input

    def linear_model(self, x: Array) -> float:
        return self.y.mean() + sum(w * (x[j] - self.X[:, j].mean()) for j, w in self.weights.items())

    def tested_inputs(self) -> set[int]:
        return {self.input}.union(*map(Node.tested_inputs, self.children)) if self.children else set()


def reduction(y: Array, left: NDArray[np.bool_]) -> float:
    """The share by which a cut reduces the standard deviation, less 0.05 within a fifth of an end."""
    sides = y[left], y[~left]
    remaining = sum(len(side) / len(y) * max(side.std() / y.std(), 1e-4) for side in sides)
    return 1 - remaining - (0.05 if 5 * min(map(len, sides)) < len(y) else 0.0)


def estimated_error(rss: float, n: int, v: int) -> float:
    """The error on new rows of a model with v parameters, fitted to n rows. All exact fits are equal."""
    return math.sqrt(max(rss / n, 1e-12)) * (n + v) / (n - v) if v < n else math.inf


def least_squares(node: Node, inputs: list[int], penalties: Array) -> tuple[Array, float, int]:
    """The weights w of these inputs that minimise RSS + Σ penalty w², that minimum, and the rank."""
    X = node.X[:, inputs] - node.X[0, inputs]
    X = np.vstack([X - X.mean(axis=0), np.diag(np.sqrt(penalties[inputs]))])
    y = np.append(node.y - node.y.mean(), np.zeros(len(inputs)))
    lengths = np.where(X.any(axis=0), np.linalg.norm(X, axis=0), 1.0)  # so that units do not decide the rank
    scaled, _, rank, _ = np.linalg.lstsq(X / lengths, y, rcond=1e-5)
    return scaled / lengths, float(np.sum((y - X / lengths @ scaled) ** 2)), int(rank)


@dataclass
class PlainM5:
    """The settings are those of `M5Tree`."""

    min_leaf: int = 2
    min_deviation: float = 0.05
    max_depth: int | None = None
    prune: bool = True
    smoothing: float = 15.0
    ridge: float = 10.0
    bounded: bool = True

    def fit(self, X: Array, y: Array) -> "PlainM5":
        self.mean, self.deviation = y.mean(), y.std() or 1.0
        self.limits = (y.min(), y.max()) if self.bounded else (-math.inf, math.inf)
        self.root = self.grow(Node(X, (y - self.mean) / self.deviation), depth=0)
        self.fit_and_prune(self.root)
        return self

    def predict(self, X: Array) -> Array:
        return np.clip([self.mean + self.deviation * self.smoothed(self.root, x) for x in X], *self.limits)

    def grow(self, node: Node, depth: int) -> Node:
        """Take the cut that reduces the standard deviation most, and do the same on each side."""
        X, y = node.X, node.y
        if depth == self.max_depth or y.std() < max(self.min_deviation, TIE):
            return node
        cuts = []
        for j, x in enumerate(X.T):
            values = np.unique(x)
            for t in (values[:-1] + values[1:]) / 2:
                if min(np.sum(x <= t), np.sum(x > t)) >= self.min_leaf:
                    cuts.append((reduction(y, x <= t), j, t))
        best = max((score for score, _, _ in cuts), default=0.0)
        if best > TIE:
            node.input, node.threshold = next((j, t) for score, j, t in cuts if score >= best - TIE)
            left = X[:, node.input] <= node.threshold
            node.children = [self.grow(Node(X[side], y[side]), depth + 1) for side in (left, ~left)]
        return node

    def fit_and_prune(self, node: Node) -> tuple[float, int]:
        """Keep a subtree only if it beats the node's own model. Returns the RSS and parameters of the winner."""
        n, (rss, v) = len(node.y), self.fit_linear_model(node)
        if node.children:
            (left_rss, left_v), (right_rss, right_v) = map(self.fit_and_prune, node.children)
            subtree_rss, subtree_v = left_rss + right_rss, left_v + right_v + 1  # 1 for the threshold
            if (1 + TIE) * estimated_error(subtree_rss, n, subtree_v) < estimated_error(rss, n, v):
                return subtree_rss, subtree_v
            if self.prune:
                node.children = []
        return rss, v

    def fit_linear_model(self, node: Node) -> tuple[float, int]:
        """Start from the inputs tested below (all, in a large node), and drop the least useful while that pays."""
        n, p = node.X.shape
        inputs: list[int] = []
        for j in range(p) if n >= 10 * p else sorted(node.tested_inputs()):
            if least_squares(node, [*inputs, j], np.zeros(p))[2] > len(inputs):
                inputs.append(j)
        freedom = n - len(inputs) - 1
        variance = least_squares(node, inputs, np.zeros(p))[1] / freedom if freedom else node.y.var()
        penalties = self.ridge * variance * self.root.X.var(axis=0)

        def rss(chosen: list[int]) -> float:
            return least_squares(node, chosen, penalties)[1]

        while inputs:
            trials = [[j for j in inputs if j != dropped] for dropped in reversed(inputs)]
            enough = (1 + TIE) * min(map(rss, trials))
            fewer = next(trial for trial in trials if rss(trial) <= enough)  # of equals, the last goes
            v = len(inputs) + 1
            if estimated_error(rss(fewer), n, v - 1) > (1 + TIE) * estimated_error(rss(inputs), n, v):
                break
            inputs = fewer
        node.weights = dict(zip(inputs, least_squares(node, inputs, penalties)[0], strict=True))
        return rss(inputs), len(inputs) + 1

    def smoothed(self, node: Node, x: Array) -> float:
        """The leaf's prediction, blended on its way up with the model of each node that it passes."""
        q = node.linear_model(x)
        if not node.children:
            return q
        child = node.children[0 if x[node.input] <= node.threshold else 1]
        n, k = len(child.y), self.smoothing
        return (n * self.smoothed(child, x) + k * q) / (n + k)
