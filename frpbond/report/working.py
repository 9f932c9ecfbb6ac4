"""The working of a calculation: each term in symbols, then with the numbers put in, then as its value."""

import ast
import math
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

import numpy as np

from frpbond.arrays import Columns
from frpbond.equations.equation import Equation
from frpbond.models.mechanics import MechanicsPredictor
from frpbond.models.tracing import Graph, Node, evaluate, node_of, row
from frpbond.problems.problem import Problem
from frpbond.report.mathml import Numbers, Symbols, number, symbol

_OPERATORS = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide", ast.Pow: "power"}
_CALLS = {"min": "minimum", "max": "maximum", "ln": "log"}
_UNSEEN = "<mrow></mrow>"  # before a sign that begins a piece, so that it is spaced as between two things


class Working(NamedTuple):
    given: dict[Node, float]
    terms: dict[str, Node]  # the result last
    units: dict[str, str]
    words: Mapping[Node, tuple[str, ...]]  # for the inputs that are choices

    @property
    def values(self) -> dict[Node, Any]:
        return evaluate(self.terms.values(), self.given)

    def html(self) -> str:
        """A row for each term. Its parts are separate elements, because MathML does not break lines."""
        values, names = self.values, {node: symbol(node.value) for node in self.given}
        rows = []
        for name, node in self.terms.items():
            symbolic, numeric = Symbols(names, self.words).pieces(node), Numbers(names, values).pieces(node)
            value = [number(float(values[node]))[0]]
            stages = {"symbols": symbolic, "numbers": numeric, "value": value}
            shown = [
                _stage(kind, pieces) for kind, pieces in stages.items() if kind == "value" or pieces != value
            ]
            unit = f'<span class="unit">{escape(self.units[name])}</span>' if self.units.get(name) else ""
            shown[-1] = f'<span class="together">{shown[-1]}{unit}</span>'
            rows.append(f"<dt><math>{symbol(name)}</math></dt><dd>{' '.join(shown)}</dd>")
            if not node.is_constant:
                names.setdefault(node, symbol(name))
        return f'<dl class="working">{"".join(rows)}</dl>'


def _stage(kind: str, pieces: list[str]) -> str:
    parts = [f"<mo>=</mo>{pieces[0]}", *pieces[1:]]
    maths = "<wbr>".join(f'<math displaystyle="true">{_UNSEEN}{part}</math>' for part in parts)
    return f'<span class="{kind}">{maths}</span>'


def equation_working(problem: Problem, equation: Equation, specimen: Columns) -> Working:
    """Traced from the function that computes the equation, in its own N, mm and MPa."""
    graph = Graph()
    given = {
        graph.input(name): float(value[0]) for name, value in problem.arguments(equation, specimen).items()
    }
    terms = equation.function(**{node.value: row(node) for node in given})
    words = {node: q.choices for node in given if (q := problem.input_for(node.value)) and q.choices}
    nodes = {name: node_of(term, graph) for name, term in terms.items()}
    return Working(given, nodes, {name: equation.unit(name) for name in terms}, words)


def form_working(problem: Problem, predictor: MechanicsPredictor, specimen: Columns) -> Working:
    """A fitted form as it is printed, which is plainer than the logarithms that it is computed in.

    It is evaluated here, and must give the prediction itself.
    """
    graph, form = Graph(), predictor.form
    known = {name: graph.input(name) for name in form.inputs}
    given = {node: float(specimen[name][0]) for name, node in known.items()}
    given |= {known[name]: value for name, value in form.stand_ins.items() if math.isnan(given[known[name]])}
    text = form.text.format_map({name: f"({float(value)!r})" for name, value in predictor.constants.items()})
    terms = {}
    for line in ast.parse(text.replace("^", "**")).body:
        assert isinstance(line, ast.Assign)
        name = ast.unparse(line.targets[0])
        terms[name] = known[name] = _read(line.value, known, graph)
    working = Working(given, terms, {name: problem.target.unit, "Le": "mm"}, {})
    if not np.allclose(working.values[terms[name]], predictor.median(specimen), rtol=1e-9, atol=0):
        raise RuntimeError(f"the printed form for {problem.name} is not the one that is computed")
    return working


def _read(tree: ast.expr, known: Mapping[str, Node], graph: Graph) -> Node:
    match tree:
        case ast.Constant(value):
            return graph.constant(value)
        case ast.Name(name):
            return known[name]
        case ast.UnaryOp(ast.USub(), operand):
            operation, operands = "negative", [operand]
        case ast.BinOp(left, operator, right):
            operation, operands = _OPERATORS[type(operator)], [left, right]
        case ast.Call(ast.Name(name), operands):
            operation = _CALLS.get(name, name)
    return graph.apply(operation, *(_read(operand, known, graph) for operand in operands))
