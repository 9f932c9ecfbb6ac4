"""Expressions as text, with the brackets that keep NumPy's order of operations in each language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import IntEnum
from itertools import pairwise
from typing import ClassVar, NamedTuple

from frpbond.models.tracing.graph import Node

WIDTH = 110  # of a line of exported code


class Binding(IntEnum):
    """How tightly an expression holds together. One that binds less than its place needs is bracketed."""

    CHOICE = 0
    OR = 1
    AND = 2
    COMPARISON = 3
    SUM = 4
    PRODUCT = 5
    SIGN = 6
    POWER = 7
    ATOM = 8


class Form(NamedTuple):
    """How a language writes one operation."""

    template: str
    binding: Binding = Binding.ATOM
    needs: tuple[Binding, ...] = (Binding.CHOICE,) * 3  # of each operand


def infix(symbol: str, binding: Binding) -> Form:
    """Grouped from the left: a + (b + c) keeps its brackets, since rounding makes it another number."""
    return Form("{}" + symbol + "{}", binding, (binding, Binding(binding + 1)))


def comparison(symbol: str) -> Form:
    return Form("{}" + symbol + "{}", Binding.COMPARISON, (Binding.SUM, Binding.SUM))


# What Python and C write alike. The operand of a minus is always an atom, because a spreadsheet reads -x^2 as (-x)^2.
COMMON_FORMS = {
    "add": infix(" + ", Binding.SUM),
    "subtract": infix(" - ", Binding.SUM),
    "multiply": infix(" * ", Binding.PRODUCT),
    "divide": infix(" / ", Binding.PRODUCT),
    "negative": Form("-{}", Binding.SIGN, (Binding.ATOM,)),
    "less": comparison(" < "),
    "less_equal": comparison(" <= "),
    "greater": comparison(" > "),
    "greater_equal": comparison(" >= "),
    "equal": comparison(" == "),
    "not_equal": comparison(" != "),
    "arcsin": Form("asin({})"),
}

# A long line is broken at a comma or a condition first, then at a sum, and at a product last.
_BREAK_ORDER = {"+": 1, "-": 1, "*": 2, "/": 2}


class Syntax(ABC):
    """`names` holds the variables or cells. Any other node is written out in place."""

    FORMS: ClassVar[Mapping[str, Form]]

    def __init__(self, names: Mapping[Node, str]) -> None:
        self.names = names

    @abstractmethod
    def literal(self, value: float | bool) -> str: ...

    def form(self, node: Node) -> Form:
        """An operation with no form of its own is a call to a function of its name."""
        slots = ", ".join(["{}"] * len(node.operands))
        return self.FORMS.get(node.operation) or Form(f"{node.operation}({slots})")

    def reference(self, node: Node, need: Binding = Binding.CHOICE) -> str:
        """The node's name, or its expression if it has none."""
        return self.names.get(node) or self.expression(node, need)

    def expression(self, node: Node, need: Binding = Binding.CHOICE) -> str:
        if node.is_constant:
            text, binding = self.literal(node.value), Binding.SIGN if node.value < 0 else Binding.ATOM
        else:
            template, binding, needs = self.form(node)
            text = template.format(*map(self.reference, node.operands, needs))
        return text if binding >= need else f"({text})"


def wrapped(expression: str, width: int) -> list[str]:
    """Lines of at most `width` characters where that is possible, broken at the outermost operators."""
    if len(expression) <= width:
        return [expression]
    depth, places = 0, []
    for match in re.finditer(r"[()]|(?<=,) | (?=([-+*/?:]|if|else|and|or|&&|\|\|) )", expression):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        if match[0] == " ":
            places.append(((depth, _BREAK_ORDER.get(match[1], 0)), match.start()))
    if not places:
        return [expression]
    outermost = min(places)[0]
    cuts = [-1, *(place for rank, place in places if rank == outermost), len(expression)]
    lines: list[str] = []
    whole = False  # whether the last line began at one of these cuts, and so may take more
    for start, end in pairwise(cuts):
        part = expression[start + 1 : end]
        if whole and len(lines[-1]) + len(part) < width:
            lines[-1] += f" {part}"
        else:
            first, *rest = wrapped(part, width - 4)
            lines += [first, *(f"    {line}" for line in rest)]
            whole = not rest
    return lines
