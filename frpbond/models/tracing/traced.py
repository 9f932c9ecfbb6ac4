"""An array of graph nodes that NumPy's operators and functions accept in place of an array of numbers."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from frpbond.models.tracing.graph import OPERATIONS, Graph, Node

_SYNONYMS = {"bitwise_and": "logical_and", "bitwise_or": "logical_or", "invert": "logical_not"}
_REDUCTIONS = {np.sum: "add", np.min: "minimum", np.max: "maximum"}
_JOINS = (np.stack, np.column_stack, np.concatenate)


class Traced(NDArrayOperatorsMixin):
    """`cells` is an object array of nodes and numbers, so NumPy itself does the indexing and broadcasting."""

    def __init__(self, graph: Graph, cells: Any) -> None:
        self.graph = graph
        self.cells = np.asarray(cells, dtype=object)

    @property
    def node(self) -> Node:
        """The node of an array of one value."""
        return node_of(self.cells.item(), self.graph)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.cells.shape

    @property
    def T(self) -> "Traced":
        return Traced(self.graph, self.cells.T)

    def reshape(self, *shape: Any) -> "Traced":
        return Traced(self.graph, self.cells.reshape(*shape))

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: Any) -> "Traced":
        return Traced(self.graph, self.cells[index])

    def __setitem__(self, index: Any, values: Any) -> None:
        self.cells[index] = _cells(values)[()]

    def sum(self, axis: int | None = None) -> "Traced":
        return self._reduce("add", axis)

    def min(self, axis: int | None = None) -> "Traced":
        return self._reduce("minimum", axis)

    def max(self, axis: int | None = None) -> "Traced":
        return self._reduce("maximum", axis)

    def _refuse_value(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError("A traced array has no values: choose with np.where, and do not convert it.")

    __bool__ = __float__ = __array__ = _refuse_value

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        operation = _SYNONYMS.get(ufunc.__name__, ufunc.__name__)
        (out,) = options.pop("out", (None,))
        if method != "__call__" or options or not (operation in OPERATIONS or ufunc is np.matmul):
            return NotImplemented
        result = self._matmul(*operands) if ufunc is np.matmul else self._elementwise(operation, *operands)
        if isinstance(out, Traced):
            out[...] = result
            return out
        if out is not None:
            # `numbers += traced` rebinds the name to the result. Any other name for them must not look current.
            out[...] = np.nan
        return result

    def __array_function__(
        self, function: Callable[..., Any], types: Any, arguments: Sequence[Any], options: dict[str, Any]
    ) -> Any:
        if function is np.where:
            return self._elementwise("where", *arguments, **options)
        if function is np.clip:
            return _clip(*arguments, **options)
        if function in _REDUCTIONS:
            return self._reduce(_REDUCTIONS[function], *arguments[1:], **options)
        if function in _JOINS:
            parts = [_cells(part) for part in arguments[0]]
            return Traced(self.graph, function(parts, *arguments[1:], **options))
        return NotImplemented

    def _elementwise(self, operation: str, *operands: Any) -> "Traced":
        apply = np.frompyfunc(partial(self.graph.apply, operation), len(operands), 1)
        return Traced(self.graph, apply(*map(_cells, operands)))

    def _reduce(self, operation: str, axis: int | None = None) -> "Traced":
        empty: Any = 0.0 if operation == "add" else None
        combine = np.frompyfunc(partial(self.graph.apply, operation), 2, 1, identity=empty)
        return Traced(self.graph, combine.reduce(self.cells, axis))

    def _matmul(self, left: Any, right: Any) -> "Traced":
        left, right = _cells(left), _cells(right)
        dot = np.vectorize(self._dot, otypes=[object], signature="(n),(n)->()")
        if right.ndim == 1:
            return Traced(self.graph, dot(left, right))
        columns = right.swapaxes(-1, -2)
        if left.ndim == 1:
            return Traced(self.graph, dot(left, columns))
        return Traced(self.graph, dot(left[..., :, None, :], columns[..., None, :, :]))

    def _dot(self, left: Sequence[Any], right: Sequence[Any]) -> Node:
        """Weights come first, as in a printed sum. Zero weights, which fill half a triangular matrix, are dropped."""
        apply = self.graph.apply
        pairs = [(b, a) if isinstance(a, Node) else (a, b) for a, b in zip(left, right, strict=True)]
        products = [apply("multiply", weight, value) for weight, value in pairs if weight != 0]
        return reduce(partial(apply, "add"), products, self.graph.constant(0.0))


def row(node: Node) -> Any:
    """A column of one row that holds the node, to pass where an array is expected."""
    return Traced(node.graph, [node])


def node_of(result: Any, graph: Graph) -> Node:
    """The node for what a traced function returned, which is a plain number if no input reached it."""
    if isinstance(result, Traced):
        return result.node
    return result if isinstance(result, Node) else graph.constant(np.asarray(result).item())


def _cells(operand: Any) -> Any:
    return operand.cells if isinstance(operand, Traced) else np.asarray(operand).astype(object)


def _clip(values: Any, low: Any, high: Any, out: Any = None) -> Any:
    raised = np.maximum(values, low) if low is not None else values
    return np.minimum(raised, high, out=out) if high is not None else np.add(raised, 0.0, out=out)
