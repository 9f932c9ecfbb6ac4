"""A function of named terms as a plain formula, an assignment a line."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, ClassVar

from frpbond.models.tracing.graph import Graph, Node
from frpbond.models.tracing.syntax import COMMON_FORMS, Binding, Form, Syntax, infix
from frpbond.models.tracing.traced import node_of, row


class PlainSyntax(Syntax):
    FORMS: ClassVar = COMMON_FORMS | {
        "power": Form("{}^{}", Binding.POWER, (Binding.ATOM, Binding.SIGN)),
        "square": Form("{}^2", Binding.POWER, (Binding.ATOM,)),
        "logical_and": infix(" and ", Binding.AND),
        "logical_or": infix(" or ", Binding.OR),
        "where": Form("{1} if {0} else {2}", Binding.CHOICE, (Binding.OR, Binding.OR, Binding.CHOICE)),
        "minimum": Form("min({}, {})"),
        "maximum": Form("max({}, {})"),
        "log": Form("ln({})"),
    }

    def __init__(self, names: Mapping[Node, str], digits: int) -> None:
        super().__init__(names)
        self.digits = digits

    def literal(self, value: float | bool) -> str:
        return f"{value:.{self.digits}g}"


def trace_terms(
    function: Callable[[dict[str, Any]], Mapping[str, Any]], inputs: Iterable[str]
) -> tuple[dict[str, Node], dict[str, Node]]:
    """The nodes of the inputs, and of the terms that `function` gives for columns of them."""
    graph = Graph()
    given = {name: graph.input(name) for name in inputs}
    terms = function({name: row(node) for name, node in given.items()})
    return given, {name: node_of(term, graph) for name, term in terms.items()}


def printed(
    given: Mapping[str, Node], terms: Mapping[str, Node], digits: int, solved: Collection[str] = ()
) -> str:
    names, lines = {node: name for name, node in given.items()}, []
    for name, node in terms.items():
        expression = "found by iteration" if name in solved else PlainSyntax(names, digits).reference(node)
        lines.append(f"{name} = {expression}")
        names.setdefault(node, name)
    return "\n".join(lines)
