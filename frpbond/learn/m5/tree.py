"""A fitted model tree: evaluated quickly, evaluated traceably, printed and saved.

All four forms send a row left if x ≤ threshold, and add a leaf's terms in the same order, so they agree to
the last bit.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from ..base import Array, State
from ..mars_m5 import number, summands
from .splits import LEAF, Indices

Bounds = dict[int, tuple[float, float]]  # low < x ≤ high, for each input that a path tests


class ModelTree:
    """Arrays over nodes, of which the root is 0, and a child comes after its parent.

    input, threshold   the test; a leaf's input is LEAF
    children           nodes by (left, right); a leaf's are LEAF
    size               the training rows that reached the node
    models             leaves, in the order of the nodes, by (a weight for each input, the constant)
    """

    def __init__(
        self, input: Indices, threshold: Array, children: Indices, size: Indices, models: Array
    ) -> None:
        self.input, self.threshold, self.children = input, threshold, children
        self.size, self.models = size, models
        self._model_of = np.cumsum(input == LEAF) - 1

    def leaves_of(self, X: Array) -> Indices:
        """The node at which each row ends. All rows go down a level at a time."""
        reached = np.zeros(len(X), dtype=np.intp)
        rows, nodes, cells = np.arange(len(X)), reached.copy(), X.ravel()
        while len(rows):
            inputs = self.input.take(nodes)
            if inputs.min() == LEAF:
                reached[rows] = nodes
                moving = np.flatnonzero(inputs != LEAF)
                rows, nodes, inputs = rows.take(moving), nodes.take(moving), inputs.take(moving)
            right = cells.take(rows * X.shape[1] + inputs) > self.threshold.take(nodes)
            nodes = self.children.take(2 * nodes + right)
        return reached

    def evaluate(self, X: Array) -> Array:
        """Each row by its own leaf's model."""
        models = self.models.take(self._model_of.take(self.leaves_of(X)), axis=0)
        total = models[:, -1].copy()
        for j in range(X.shape[1]):
            total += models[:, j] * X[:, j]
        return total

    def formula(self, X: Array) -> Array:
        """Every row by every leaf's model, and then the choice: slow, but without a branch on the data."""
        zeros = X[:, :0].sum(axis=1)  # one for each row
        values: list[Array] = []
        waiting = [(0, False)]  # depth first, so that few values are held at once
        while waiting:
            node, children_done = waiting.pop()
            if self.input[node] == LEAF:
                constant, terms = self._model(node)
                values.append(sum((weight * X[:, j] for weight, j in terms), zeros + constant))
            elif children_done:
                goes_left = X[:, self.input[node]] <= self.threshold[node]
                values.append(np.where(goes_left, values.pop(), values.pop()))
            else:
                waiting += [(node, True), *((child, False) for child in self.children[node])]
        return values.pop()

    def rules(self, names: Sequence[str], digits: int | None) -> Iterator[str]:
        """One rule for each leaf, from left to right. Exactly one of them holds for any row."""
        for node, bounds in self._paths():
            constant, terms = self._model(node)
            model = "y = " + " ".join(summands(constant, [(weight, names[j]) for weight, j in terms], digits))
            tests = " and ".join(_between(names[j], *bound) for j, bound in bounds.items())
            count = f"  # {self.size[node]} row{'s' * int(self.size[node] != 1)}"
            yield f"if {tests}:{count}\n    {model}" if tests else model + count

    def _paths(self) -> Iterator[tuple[int, Bounds]]:
        waiting: list[tuple[int, Bounds]] = [(0, {})]
        while waiting:
            node, bounds = waiting.pop()
            if (j := int(self.input[node])) == LEAF:
                yield node, bounds
                continue
            (low, high), cut = bounds.get(j, (-np.inf, np.inf)), self.threshold[node]
            left, right = self.children[node]
            waiting += [
                (right, bounds | {j: (max(low, cut), high)}),
                (left, bounds | {j: (low, min(high, cut))}),
            ]

    def _model(self, leaf: int) -> tuple[float, list[tuple[float, int]]]:
        """A leaf's constant, and the weight and input of each of its terms."""
        *weights, constant = self.models[self._model_of[leaf]].tolist()
        return constant, [(weight, j) for j, weight in enumerate(weights) if weight]

    def to_state(self) -> State:
        return {
            name: getattr(self, name).tolist()
            for name in ("input", "threshold", "children", "size", "models")
        }

    @classmethod
    def from_state(cls, state: State, inputs: int) -> Self:
        """The saved tree. Raises ValueError unless it is a tree, over that many inputs."""
        input, children, size = (np.array(state[name]) for name in ("input", "children", "size"))
        threshold, models = (np.array(state[name], dtype=float) for name in ("threshold", "models"))
        if any(array.dtype.kind != "i" for array in (input, children, size)):
            raise ValueError("A tree's inputs, children and sizes must be whole numbers.")
        nodes = np.arange(input.size)
        one_each = input.shape == threshold.shape == size.shape == nodes.shape
        if not one_each or children.shape != (len(nodes), 2):
            raise ValueError("A tree needs an input, a threshold, two children and a size for each node.")
        if input.min() < LEAF or input.max() >= inputs:
            raise ValueError(f"A tree's nodes must test one of its {inputs} inputs.")
        leaf = input == LEAF
        descends = (children[~leaf] > nodes[~leaf, None]).all() and (children[leaf] == LEAF).all()
        if not descends or not np.array_equal(np.sort(children[~leaf], axis=None), nodes[1:]):
            raise ValueError(
                "Each node of a tree but the root must be the child of exactly one earlier node."
            )
        if models.shape != (leaf.sum(), inputs + 1):
            raise ValueError("A tree needs a weight for each input, and a constant, at each leaf.")
        if not (np.isfinite(threshold).all() and np.isfinite(models).all()):
            raise ValueError("A tree's thresholds and weights must be finite.")
        return cls(input, threshold, children, size, models)


def _between(name: str, low: float, high: float) -> str:
    if high == np.inf:
        return f"{name} > {number(low)}"
    return f"{name} <= {number(high)}" if low == -np.inf else f"{number(low)} < {name} <= {number(high)}"
