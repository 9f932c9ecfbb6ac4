"""The parts of a calculation sheet that work through the published equations."""

import math
from collections.abc import Iterator

from frpbond.equations.equation import CONFIRMATIONS
from frpbond.models.model import Prediction
from frpbond.problems.problem import Outcome
from frpbond.report.mathml import number, symbol
from frpbond.report.page import Html, facts, joined, table, tag
from frpbond.report.shown import Shown
from frpbond.report.working import equation_working

BASES = {
    "mean": ("Mean-value equations", "Each estimates the mean result of tests, with no margin of safety."),
    "design": (
        "Design equations",
        "Each is meant to lie below most tests, so it is no estimate of their mean. Read its note before you use it.",
    ),
}


def equation_sections(prediction: Prediction, shown: Shown) -> Iterator[Html]:
    """For one specimen."""
    left_out = prediction.left_out()
    outcomes = [outcome for name, outcome in prediction.outcomes.items() if name not in left_out]
    if outcomes:
        yield tag("section", tag("h2", "How to read the equations"), *_preamble(outcomes))
    for basis, (heading, remark) in BASES.items():
        if group := [_equation(outcome, shown) for outcome in outcomes if outcome.equation.basis == basis]:
            yield tag("section", tag("h2", heading), tag("p", remark), *group)
    if left_out:
        rows = [(shown.problem.equation(name).title, reason) for name, reason in left_out.items()]
        yield tag("section", tag("h2", "Equations left out"), table(("Equation", "Reason"), rows, "<<"))


def _preamble(outcomes: list[Outcome]) -> Iterator[Html]:
    yield tag(
        "p",
        "Each formula is written out from the function that computed its value. "
        "The equations work in N, mm and MPa, with these values:",
    )
    problem, specimen = outcomes[0].problem, outcomes[0].columns
    units = {
        name: outcome.equation.unit(name) for outcome in outcomes for name in outcome.equation.parameters
    }
    given = []
    for name, unit in units.items():
        quantity, value = problem.input_for(name), float(problem.symbol(name, specimen)[0])
        if math.isnan(value):
            continue
        text = f"<mtext>{quantity.show(value)}</mtext>" if quantity and quantity.choices else number(value)[0]
        if quantity is None or math.isnan(specimen[quantity.name][0]):
            origin = " (estimated)"
        else:
            origin = f" (the input {quantity.name})" * (quantity.name != name)
        given.append(
            tag(
                "span",
                Html(f"<math>{symbol(name)}<mo>=</mo>{text}</math>"),
                f" {unit}",
                tag("span.small", origin),
            )
        )
    yield tag("p.symbols-given", *given)
    yield tag(
        "p",
        tag("b", "No equation was checked against its original paper or standard. "),
        "Its status says how far it was checked:",
    )
    used = {outcome.equation.confirmation for outcome in outcomes}
    yield facts((_badge(status), meaning) for status, meaning in CONFIRMATIONS.items() if status in used)


def _equation(outcome: Outcome, shown: Shown) -> Html:
    equation = outcome.equation
    title = joined(tag("h3", equation.title), _badge(equation.confirmation), tag("code.small", equation.name))
    return tag(
        "article.equation",
        tag("header", title, tag("b", shown.result(outcome.value[0]))),
        tag("p.small", f"Source: {equation.source}; read in {equation.read_in}. {equation.evidence}"),
        tag("p.small", equation.note) if equation.note else "",
        Html(equation_working(outcome.problem, equation, outcome.columns).html()),
    )


def _badge(status: str) -> Html:
    return tag("span.badge" + ".warning" * (status != "confirmed"), status)
