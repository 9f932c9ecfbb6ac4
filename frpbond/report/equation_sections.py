"""The parts of a calculation sheet that list the published equations, and work through them."""

import math
from collections.abc import Iterator, Sequence

from frpbond.equations.equation import BASES, CONFIRMATIONS, Equation
from frpbond.models.model import Prediction
from frpbond.problems.problem import Outcome
from frpbond.report import listing
from frpbond.report.listing import Entry
from frpbond.report.mathml import number, symbol
from frpbond.report.page import Html, facts, joined, table, tag
from frpbond.report.shown import Shown
from frpbond.report.working import equation_working


def equation_tables(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    """The codes, then the research equations, then how to read them."""
    listed = listing.entries(specimen)
    for heading, code in (("Design codes and guides", True), ("Research equations", False)):
        if group := [entry for entry in listed if entry.equation.code == code]:
            yield joined(tag("h3", heading), _table(group, shown))
        if code and (related := listing.related_figures(specimen)):
            lines = (f"{e.title}, {f.quantity.meaning}: {shown.figure(f)}. {e.caution} " for e, f in related)
            yield tag("p.small", *lines)
    if listed:
        yield tag(
            "p.small",
            "“Tests below” is the share of the published tests that failed under the equation's value, and MAPE is "
            "its mean absolute percentage error on them. No equation was checked against its original.",
        )
        bases, grades = ({getattr(e.equation, fact) for e in listed} for fact in ("basis", "confirmation"))
        yield facts(
            [(f"{basis} values", meaning) for basis, meaning in BASES.items() if basis in bases]
            + [(_badge(grade), meaning) for grade, meaning in CONFIRMATIONS.items() if grade in grades]
        )
    if left_out := specimen.left_out():
        rows = [(shown.problem.equation(name).title, reason) for name, reason in left_out.items()]
        yield joined(tag("h3", "Equations left out"), table(("Equation", "Reason"), rows, "<<"))


def _table(entries: list[Entry], shown: Shown) -> Html:
    rows = [
        (
            joined(e.equation.title, " ", tag("code.small", e.equation.name)),
            e.equation.basis,
            tag("b", shown.result(e.value)),
            e.below,
            e.mape,
            _badge(e.equation.confirmation),
            e.equation.unconfirmed,
        )
        for e in entries
    ]
    header = (
        "Equation",
        "Basis",
        shown.name(shown.problem.target),
        "Tests below",
        "MAPE",
        "Status",
        "Unconfirmed part",
    )
    return tag("div.equations", table(header, rows, "<<>>><<"))


def worked(outcomes: Sequence[Outcome], shown: Shown) -> Iterator[Html]:
    """Some equations of one specimen, term by term."""
    yield tag(
        "p",
        "Each formula is written out from the function that computed its value. "
        "It works in N, mm and MPa, with these values:",
    )
    units = {name: o.equation.unit(name) for o in outcomes for name in o.equation.parameters}
    yield tag("p.symbols-given", *(_given(outcomes[0], name, unit) for name, unit in units.items()))
    for outcome in outcomes:
        equation = outcome.equation
        title = joined(
            tag("h3", equation.title), _badge(equation.confirmation), tag("code.small", equation.name)
        )
        yield tag(
            "article.equation",
            tag("header", title, tag("b", shown.result(outcome.value[0]))),
            *_provenance(equation),
            Html(equation_working(outcome.problem, equation, outcome.columns).html()),
        )


def _provenance(equation: Equation) -> Iterator[Html]:
    source = f"A {equation.basis} value. Source: {equation.source}; read in {equation.read_in}. {equation.evidence} "
    yield tag("p.small", source, tag("span.warning", equation.caution))
    if equation.note:
        yield tag("p.small", equation.note)


def _given(outcome: Outcome, name: str, unit: str) -> str:
    problem, specimen = outcome.problem, outcome.columns
    quantity, value = problem.input_for(name), float(problem.symbol(name, specimen)[0])
    if math.isnan(value):
        return ""
    text = f"<mtext>{quantity.show(value)}</mtext>" if quantity and quantity.choices else number(value)[0]
    if quantity is None or math.isnan(specimen[quantity.name][0]):
        origin = " (estimated)"
    else:
        origin = f" (the input {quantity.name})" * (quantity.name != name)
    return tag(
        "span", Html(f"<math>{symbol(name)}<mo>=</mo>{text}</math>"), f" {unit}", tag("span.small", origin)
    )


def _badge(status: str) -> Html:
    return tag("span.badge" + ".warning" * (status != "confirmed"), status)
