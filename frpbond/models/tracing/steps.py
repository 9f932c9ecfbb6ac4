"""Cut a graph into steps that a person can follow: which values get a name, and which are written in place."""

from collections import Counter
from collections.abc import Collection, Sequence

from frpbond.models.tracing.graph import Node, needed_for

# The most operations and operands in one step. They also keep a step within a spreadsheet's limits on the
# length and nesting of a formula.
LONGEST_CALL = 14
LONGEST_PRODUCT = 40
LONGEST_CHAIN = 100
DEEPEST = 30

_CHAINS = ("add", "subtract", "logical_or", "logical_and")
_PRODUCTS = ("multiply", "divide", "negative", "power", "logical_not")


def steps(results: Sequence[Node], named: Collection[Node] = ()) -> list[Node]:
    """The operations that deserve a name, in order of evaluation.

    Those are the `named` ones, the long ones, and any that is used twice.
    """
    nodes = needed_for(results)
    uses = Counter([*results, *(operand for node in nodes for operand in node.operands)])
    size: dict[Node, int] = {}
    depth: dict[Node, int] = {}
    chosen = []
    for node in nodes:
        size[node] = 1 + sum(size[operand] for operand in node.operands)
        depth[node] = 1 + max((depth[operand] for operand in node.operands), default=0)
        repeated = uses[node] > 1 and not _is_slight(node, size[node])
        long = size[node] > _longest(node) or depth[node] > DEEPEST
        if node.operands and (node in named or repeated or long):
            chosen.append(node)
            size[node] = depth[node] = 1
    return chosen


def _is_slight(node: Node, size: int) -> bool:
    """A test for absence, or a weight on one value, is easier to read again than to look up."""
    return node.operation == "isnan" or (
        node.operation == "multiply" and size == 3 and node.operands[0].is_constant
    )


def _longest(node: Node) -> int:
    if node.operation in _CHAINS:
        return LONGEST_CHAIN
    return LONGEST_PRODUCT if node.operation in _PRODUCTS else LONGEST_CALL
