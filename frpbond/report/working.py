"""The working of a calculation: each term in symbols, then with the numbers put in, then as its value."""

from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

from frpbond.arrays import Columns
from frpbond.equations.equation import Equation
from frpbond.models.predictors.protocol import Predictor
from frpbond.models.tracing import Node, evaluate
from frpbond.models.tracing.graph import needed_for
from frpbond.models.tracing.printing import trace_terms
from frpbond.problems.forms.form import Form
from frpbond.problems.problem import Problem
from frpbond.report.mathml import Numbers, Symbols, number, symbol

ITERATED = "found by iteration"
_UNSEEN = "<mrow></mrow>"  # before a sign that begins a piece, so that it is spaced as between two things


class Working(NamedTuple):
    given: dict[Node, float]
    terms: dict[str, Node]  # the result last
    units: dict[str, str]
    words: Mapping[Node, tuple[str, ...]]  # for the inputs and terms that are choices
    remarks: Mapping[str, str] = {}  # for each term whose formula is not shown, where its value comes from

    @property
    def values(self) -> dict[Node, Any]:
        return evaluate(self.terms.values(), self.given)

    def html(self) -> str:
        """A row for each term. Its parts are separate elements, because MathML does not break lines."""
        values, names = self.values, {node: symbol(node.value) for node in self.given}
        rows = []
        for name, node in self.terms.items():
            value = [number(float(values[node]))[0]]
            stages = {"value": value}
            if name not in self.remarks:
                symbolic, numeric = (
                    Symbols(names, self.words).pieces(node),
                    Numbers(names, values).pieces(node),
                )
                stages = {"symbols": symbolic, "numbers": numeric, "value": value}
            shown = [
                _stage(kind, pieces) for kind, pieces in stages.items() if kind == "value" or pieces != value
            ]
            unit = f'<span class="unit">{escape(self.units[name])}</span>' if self.units.get(name) else ""
            shown[-1] = f'<span class="together">{shown[-1]}{unit}</span>'
            if (
                remark := self.words[node][int(values[node])]
                if node in self.words
                else self.remarks.get(name)
            ):
                shown.append(f'<span class="small unit">{escape(remark)}</span>')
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
    arguments = problem.arguments(equation, specimen)
    inputs, terms = trace_terms(lambda columns: equation.function(**columns), arguments)
    given = {node: float(arguments[name][0]) for name, node in inputs.items()}
    words = {node: q.choices for name, node in inputs.items() if (q := problem.input_for(name)) and q.choices}
    looked_up = [
        name
        for name in equation.factors
        if name in terms and all(node in words for node in needed_for([terms[name]]) if node in given)
    ]
    remarks = dict.fromkeys(looked_up, "a factor of the code") | dict.fromkeys(equation.solved, ITERATED)
    remarks |= equation.described
    words |= {terms[name]: choices for name, choices in equation.words.items()}
    return Working(given, terms, {name: equation.unit(name) for name in terms}, words, remarks)


def form_working(
    form: Form, predictor: Predictor, specimen: Columns, described: Mapping[str, str] = {}
) -> Working:
    """Traced from the function that computes a fitted form, with the stand-ins for absent inputs put in.

    The terms in `described` get words in place of a formula.
    """
    values = form.completed(specimen)
    inputs, terms = trace_terms(lambda columns: form.terms(columns, predictor.constants), values)
    given = {node: float(values[name][0]) for name, node in inputs.items()}
    words = {terms[name]: choices for name, choices in form.words.items()}
    units = {name: predictor.unit(name) for name in terms}
    return Working(given, terms, units, words, {**dict.fromkeys(form.solved, ITERATED), **described})
