"""An expression graph over scalars. Equal subexpressions are one node, and constant ones are folded.

A node is younger than its operands, so the order of creation is an order of evaluation and nothing here recurses.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from frpbond.errors import InputError

MAX_NODES = 2_000_000

ARITHMETIC = ("add", "subtract", "multiply", "divide", "power", "negative", "square", "minimum", "maximum")
FUNCTIONS = (
    *("absolute", "sqrt", "exp", "expm1", "log", "log1p"),
    *("sin", "cos", "tan", "arcsin", "sinh", "cosh", "tanh"),
)
COMPARISONS = ("less", "less_equal", "greater", "greater_equal", "equal", "not_equal")
LOGIC = ("logical_and", "logical_or", "logical_not", "isnan")

# Operations carry the names of NumPy's functions. The other two kinds of node are "input" and "constant".
OPERATIONS: dict[str, Callable[..., Any]] = {
    name: getattr(np, name) for name in (*ARITHMETIC, *FUNCTIONS, *COMPARISONS, *LOGIC, "where")
}

# The constant that leaves the other operand as it is: on the right, and on the left too if the operands commute.
_NEUTRAL = {
    "add": 0,
    "subtract": 0,
    "multiply": 1,
    "divide": 1,
    "power": 1,
    "logical_and": 1,
    "logical_or": 0,
}
_COMMUTING = ("add", "multiply", "logical_and", "logical_or")
_OPPOSITE = {"add": "subtract", "subtract": "add"}
_KEEPING_SIGN = ("add", "multiply", "divide", "minimum", "sqrt", "square", "absolute", "tanh", "log1p")


@dataclass(slots=True, eq=False, repr=False)
class Node:
    graph: "Graph"
    number: int  # its place in the order of creation
    operation: str
    operands: tuple["Node", ...]
    value: Any  # an input's name, or a constant's float or bool
    positive: bool  # known to be above zero, unless it is NaN

    @property
    def is_constant(self) -> bool:
        return self.operation == "constant"

    @property
    def is_condition(self) -> bool:
        return self.operation in COMPARISONS or self.operation in LOGIC or isinstance(self.value, bool)


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[tuple[Any, ...], Node] = {}

    def input(self, name: str, positive: bool = False) -> Node:
        node = self._intern("input", (), name)
        node.positive = positive
        return node

    def constant(self, value: Any) -> Node:
        return self._intern(
            "constant", (), bool(value) if isinstance(value, bool | np.bool_) else float(value)
        )

    def apply(self, operation: str, *arguments: Any) -> Node:
        """The node for an operation on nodes and numbers. No simplification changes a value, even by rounding."""
        operands = tuple(a if isinstance(a, Node) else self.constant(a) for a in arguments)
        if all(operand.is_constant for operand in operands):
            with np.errstate(all="ignore"):
                return self.constant(OPERATIONS[operation](*(operand.value for operand in operands))[()])
        return self._simplified(operation, operands) or self._intern(operation, operands, None)

    @staticmethod
    def refuse_beyond_limit(nodes: int) -> None:
        if nodes > MAX_NODES:
            raise InputError(
                f"the model is too large to write out: it has over {MAX_NODES:,} constants and "
                "operations; fit one with fewer inputs, units or terms"
            )

    def _simplified(self, operation: str, operands: tuple[Node, ...]) -> Node | None:
        if operation == "where":
            condition, then, otherwise = operands
            if condition.is_constant:
                return then if condition.value else otherwise
            return then if then is otherwise else None
        if operation == operands[0].operation == "logical_not" and operands[0].operands[0].is_condition:
            return operands[0].operands[0]
        if operation in ("less_equal", "greater") and (plain := _without_logarithm(*operands)):
            return self.apply(operation, *plain)
        if operation not in _NEUTRAL:
            return None
        left, right = operands
        if operation == "multiply" and left is right:
            return self.apply("square", left)
        if operation in _OPPOSITE and left.value != 0 and (flipped := self._without_minus(right)):
            return self.apply(_OPPOSITE[operation], left, flipped)
        if operation in _COMMUTING and left.is_constant:
            left, right = right, left
        if not right.is_constant:
            return None
        if right.value == _NEUTRAL[operation] and left.is_condition == (operation in LOGIC):
            return left
        if operation == "power" and right.value in (0, 2):
            return self.apply("square", left) if right.value else self.constant(1.0)
        return right if operation in LOGIC else None  # x and False; x or True

    def _without_minus(self, node: Node) -> Node | None:
        """2 for -2, and 2x for -2x, so that a sum reads a - 2x in place of a + -2x."""
        if node.is_constant:
            return self.constant(-node.value) if node.value < 0 else None
        if node.operation == "multiply" and node.operands[0].is_constant and node.operands[0].value < 0:
            return self.apply("multiply", -node.operands[0].value, node.operands[1])
        return None

    def _intern(self, operation: str, operands: tuple[Node, ...], value: Any) -> Node:
        key = (operation, operands or repr(value))  # by text, since True == 1 and NaN != NaN
        if (node := self._nodes.get(key)) is None:
            self.refuse_beyond_limit(len(self._nodes) + 1)
            positive = _is_positive(operation, operands, value)
            node = self._nodes[key] = Node(self, len(self._nodes), operation, operands, value, positive)
        return node


def _is_positive(operation: str, operands: tuple[Node, ...], value: Any) -> bool:
    signs = [operand.positive for operand in operands]
    match operation:
        case "constant":
            return not value <= 0
        case "power":
            return signs[0] and operands[1].is_constant and abs(operands[1].value) <= 8  # it cannot underflow
        case "maximum":
            return any(signs)
        case "where":
            return all(signs[1:])
    return operation in _KEEPING_SIGN and all(signs)


def _without_logarithm(left: Node, threshold: Node) -> tuple[Node, float] | None:
    """x and the last float whose logarithm is at most t, to compare in place of ln x and t.

    Libraries round logarithms differently, and a tree's split must fall on the same float in every one.
    """
    if left.operation != "log" or not left.operands[0].positive:
        return None
    if not (threshold.is_constant and abs(threshold.value) < 700):
        return None
    edge = np.exp(threshold.value)
    while np.log(edge) <= threshold.value:
        edge = np.nextafter(edge, np.inf)
    while np.log(edge) > threshold.value:
        edge = np.nextafter(edge, 0)
    return left.operands[0], float(edge)


def needed_for(results: Iterable[Node]) -> list[Node]:
    """The results and all that they depend on, each after its operands."""
    found = set(results)
    waiting = list(found)
    while waiting:
        new = set(waiting.pop().operands) - found
        found |= new
        waiting += new
    return sorted(found, key=lambda node: node.number)


@np.errstate(all="ignore")  # as in NumPy, both branches of a `where` are evaluated
def evaluate(results: Iterable[Node], inputs: Mapping[Node, Any]) -> dict[Node, Any]:
    """The value of every node that the results need."""
    values = dict(inputs)
    for node in needed_for(results):
        if node.is_constant:
            values[node] = node.value
        elif node.operands:
            values[node] = OPERATIONS[node.operation](*(values[operand] for operand in node.operands))[()]
    return values
