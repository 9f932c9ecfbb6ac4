"""The M5 model tree (Quinlan, 1992; Wang and Witten, 1997): a decision tree with linear models at its leaves.

Symbols

    n, v    a node's rows, and the parameters of its model or subtree
    q       the node's own linear model
    k       smoothing

1. Grow (splits.py). Split each node where the standard deviation of the target falls most, until it has
   few rows or its target hardly varies.
2. Fit (models.py). Give every node a ridge regression on the inputs that are tested at or below it, and
   drop terms while its estimated error, √(RSS / n) (n + v) / (n − v), falls.
3. Prune, from the leaves up. A subtree stays only if its estimated error is below that of the node's own
   model. It pays for all that it has fitted, with one parameter for the threshold:

       RSS = RSS_left + RSS_right,    v = v_left + v_right + 1                                (1)

4. Smooth. A leaf's prediction p passes up to the root. On leaving a child of n rows, it is blended with the
   parent's model:

       p ← (n p + k q_parent) / (n + k)                                                       (2)

   This is linear, so it is done once, on the coefficients. If a value p at some node ends as a + w p at the
   root, where a = 0 and w = 1, then by (2)

       a_child = a + w k q / (n + k),    w_child = w n / (n + k)                              (3)

   and a leaf's final model is a + w q.

reference/m5.py does the same by recursion, one node at a time: read it first.

Departures from the papers, besides those that each part lists. They average the children's estimated errors
in place of (1), which charges nothing for the threshold and keeps many splits of pure noise. A node with ten
rows for each input may use all inputs, so that a leaf has slopes even where a large step in the target ended
the growth early. The prediction is held in the training targets' range. All inputs are numbers, and none may
be missing.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..base import Array, Regressor, State
from ..mars_m5 import Limits, check_widths, input_names
from ..scaling import Scaler
from ..threads import one_blas_thread
from ..validation import check_choice, check_count, check_number
from .models import TIE, NodeModels, estimated_error, fit_node_models
from .splits import LEAF, GrownTree, Mask, grow
from .tree import ModelTree

ROWS_PER_INPUT = 10  # a node with this many may use any input


def allowed_inputs(tree: GrownTree, inputs: int) -> Mask:
    """Nodes by inputs: those that are tested at or below the node, or all of them if it is large."""
    allowed = np.zeros((tree.count, inputs), dtype=bool)
    for nodes in reversed(tree.levels):
        allowed[nodes] = allowed[tree.children[nodes]].any(axis=1)
        allowed[nodes, tree.input[nodes]] = True
    allowed[tree.size[: tree.count] >= ROWS_PER_INPUT * inputs] = True
    return allowed


def worth_splitting(tree: GrownTree, models: NodeModels) -> Mask:
    """From the leaves up, whether a node's pruned subtree has less estimated error than its model."""
    rss, v, worth = models.rss.copy(), models.parameters.copy(), np.zeros(tree.count, dtype=bool)
    for nodes in reversed(tree.levels):
        children, n = tree.children[nodes], tree.size[nodes]
        subtree_rss, subtree_v = rss[children].sum(axis=1), v[children].sum(axis=1) + 1  # (1)
        own = estimated_error(rss[nodes], n, v[nodes])
        worth[nodes] = better = (1 + TIE) * estimated_error(subtree_rss, n, subtree_v) < own
        rss[nodes[better]], v[nodes[better]] = subtree_rss[better], subtree_v[better]
    return worth


def cut_back(tree: GrownTree, split: Mask, q: Array, k: float) -> ModelTree:
    """The tree as far down as `split` holds, with each leaf's model `q` smoothed by its ancestors'."""
    reached, a, w = np.zeros(tree.count, dtype=bool), np.zeros_like(q), np.ones(tree.count)
    reached[0] = True
    for level in tree.levels:
        nodes = level[reached[level] & split[level]]
        if not len(nodes):
            break
        children, parents = tree.children[nodes], nodes[:, None]
        n = tree.size[children]
        reached[children] = True
        a[children] = a[parents] + (w[parents] * k / (n + k))[:, :, None] * q[parents]  # (3)
        w[children] = w[parents] * n / (n + k)

    nodes, new_number = np.flatnonzero(reached), np.cumsum(reached) - 1
    inner = split[nodes]
    leaves, thresholds = nodes[~inner], np.zeros(len(nodes))
    thresholds[inner] = [midpoint(*gap) for gap in tree.gap[nodes[inner]].tolist()]
    return ModelTree(
        np.where(inner, tree.input[nodes], LEAF),
        thresholds,
        np.where(inner[:, None], new_number[tree.children[nodes]], LEAF),
        tree.size[nodes],
        a[leaves] + w[leaves, None] * q[leaves],
    )


def midpoint(low: float, high: float) -> float:
    """A threshold with low ≤ t < high: halfway, less the noise in the last digits.

    >>> (0.1 + 0.7) / 2, midpoint(0.1, 0.7)
    (0.39999999999999997, 0.4)
    """
    middle = low / 2 + high / 2
    return next(t for t in (float(f"{middle:.15g}"), middle, low) if low <= t < high)


class M5Tree(Regressor):
    """An M5 model tree.

    min_leaf        the fewest rows in a leaf
    min_deviation   a node is not split if its target's standard deviation is below this share of the whole's
    max_depth       the most tests on the way to a leaf; None is no limit
    prune           whether to replace subtrees by linear models where that lowers the estimated error
    smoothing       k; 0 leaves each leaf its own model
    ridge           the weight of the penalty on each node's slopes; 0 is least squares
    bounded         whether the prediction is held in the range of the training targets

    `M5Tree(**M5Tree.TEXTBOOK)` turns off the two safeguards `ridge` and `bounded`.

    After `fit`, `tree_` is the `ModelTree`. It has `n_leaves_` of the `n_grown_leaves_` before pruning.

    >>> x = np.arange(40.0)
    >>> y = np.where(x < 20, 1 + x / 2, 100 - x)
    >>> print(M5Tree(smoothing=0).fit(x[:, None], y).describe(digits=6))
    if x0 <= 19.5:  # 20 rows
        y = 1 + 0.5 * x0
    if x0 > 19.5:  # 20 rows
        y = 100 - 1 * x0
    y = min(80, max(1, y))
    """

    TEXTBOOK: ClassVar[dict[str, Any]] = {"ridge": 0.0, "bounded": False}

    tree_: ModelTree
    limits_: Limits
    n_grown_leaves_: int

    def __init__(
        self,
        min_leaf: int = 2,
        *,
        min_deviation: float = 0.05,
        max_depth: int | None = None,
        prune: bool = True,
        smoothing: float = 15.0,
        ridge: float = 10.0,
        bounded: bool = True,
    ) -> None:
        self.min_leaf = min_leaf
        self.min_deviation = min_deviation
        self.max_depth = max_depth
        self.prune = prune
        self.smoothing = smoothing
        self.ridge = ridge
        self.bounded = bounded

    @property
    def n_leaves_(self) -> int:
        return len(self.tree_.models)

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_count("min_leaf", self.min_leaf)
        check_number("min_deviation", self.min_deviation, most=1.0)
        if self.max_depth is not None:
            check_count("max_depth", self.max_depth, least=0)
        check_choice("prune", self.prune, (True, False))
        check_number("smoothing", self.smoothing, most=1e9)
        check_number("ridge", self.ridge, most=1e9)
        check_choice("bounded", self.bounded, (True, False))
        rows, target = self._begin_fit(X, y)
        self.limits_ = Limits.of(target) if self.bounded else Limits()
        check_widths(rows, factors=1)
        scaler = Scaler.standard(target)  # the inputs need none: see models.moments
        target = scaler.apply(target)

        grown = grow(rows, target, self.min_leaf, self.min_deviation, self.max_depth)
        models = fit_node_models(rows, target, grown, allowed_inputs(grown, rows.shape[1]), self.ridge)
        split = worth_splitting(grown, models) if self.prune else grown.input[: grown.count] != LEAF
        unscaled = models.coefficients * scaler.spread
        unscaled[:, -1] += scaler.centre
        self.tree_ = cut_back(grown, split, unscaled, self.smoothing)
        self.n_grown_leaves_ = (grown.count + 1) // 2
        return self

    def _evaluate(self, X: Array) -> Array:
        """The same numbers as `formula`, from only the leaf that each row reaches."""
        return self.limits_.hold(self.tree_.evaluate(X))

    def formula(self, X: Array) -> Array:
        return self.limits_.hold(self.tree_.formula(X))

    def describe(self, names: Sequence[str] | None = None, digits: int | None = None) -> str:
        """A rule for each leaf, smoothing included. It is exact unless `digits` rounds the coefficients."""
        names = input_names(self, names)
        held = [] if self.limits_ == Limits() else ["y = " + self.limits_.text("y", digits)]
        return "\n".join([*self.tree_.rules(names, digits), *held])

    def _fitted_state(self) -> State:
        return self.tree_.to_state() | {"limits": self.limits_.to_state()}

    def _restore(self, state: State) -> None:
        self.tree_ = ModelTree.from_state(state, self.n_features_in_)
        self.limits_ = Limits.from_state(state.get("limits", (None, None)))
        if "limits" not in state:  # saved before there were safeguards
            self.set_params(**self.TEXTBOOK)
