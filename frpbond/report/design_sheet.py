"""The body of a design's calculation sheet: the answer and its limits, the inputs, and the governing method."""

from collections.abc import Iterator

from frpbond.errors import InputError
from frpbond.models.assumptions import is_given
from frpbond.problems.quantity import Quantity
from frpbond.report.charts import resistance_chart
from frpbond.report.equation_sections import equation_tables, worked
from frpbond.report.mathml import digits
from frpbond.report.model_section import model_section
from frpbond.report.page import Html, facts, joined, table, tag
from frpbond.report.prediction_sheet import all_working
from frpbond.report.shown import Shown
from frpbond.report.specimen_sections import cautions, domain_section, figures_box, inputs_table, listed
from frpbond.workflows.design import Design
from frpbond.workflows.design.method import STRESS_LIMIT
from frpbond.workflows.design.search import Check

AREA = Quantity("A", "area of the FRP", "mm²")


def design_sheet(found: Design, units: str, working: bool) -> Html:
    shown, tests = Shown(found.method.problem, units), Shown(found.method.model.problem, units)
    sections = [
        tag("section", tag("h2", "Result"), *_result(found, shown)),
        tag("section", tag("h2", "Limits"), *_limits(found, shown)),
        tag("section", tag("h2", "Inputs"), _inputs(found, shown), listed("Assumed", found.assumptions)),
        *_method(found, shown, tests),
        *_other_methods(found, tests, working),
    ]
    return tag("div.specimen", *sections)


def _result(found: Design, shown: Shown) -> Iterator[Html]:
    unknown, load = found.search.unknown.quantity, shown.problem.quantity("load")
    answer = joined(shown.name(unknown), f" = {found.show(found.value)}") if found.value else "None needed"
    yield figures_box(
        [
            (f"{found.extreme} {found.search.unknown.meaning}", answer),
            ("Demand", shown.text(load, found.load)),
            ("Design resistance", shown.text(load, found.resistance)),
            ("Utilisation", f"{found.utilisation:.2f}"),
        ]
    )
    yield tag("p", tag("b", found.what_governs()), " ", found.basis())
    *others, chief = found.cautions()
    yield cautions(chief, others)


def _limits(found: Design, shown: Shown) -> Iterator[Html]:
    rows = [_limit_row(check, check.name == found.governs, shown) for check in found.checks]
    if found.fractiles:
        rows.append(("The model's domain", "", "inside", "", "", _verdict("met", found.governs == "domain")))
    yield table(("Limit", "", "Value", "", "Bound", "Verdict"), rows, "<<><<<")
    figures = facts((figure.label, tag("b", shown.figure(figure))) for figure in found.figures)
    yield tag("div.charts", tag("div.beside", figures), tag("figure", resistance_chart(found, shown)))


def _limit_row(check: Check, governs: bool, shown: Shown) -> tuple[str, ...]:
    quantity = check.quantity
    value, bound = (shown.text(quantity, x) for x in (check.value, check.bound))
    return check.label, shown.name(quantity), value, check.relation, bound, _verdict(check.verdict, governs)


def _verdict(word: str, governs: bool) -> Html:
    return joined(
        tag("span.badge" + ".warning" * (word != "met"), word), tag("span.small", " governs" * governs)
    )


def _inputs(found: Design, shown: Shown) -> Html:
    """Those that were given or are read, and the values recorded in their place."""
    problem, columns = shown.problem, found.columns
    quantities = [q for q in problem.inputs if q.name in found.inputs_read or is_given(q, columns)]
    recorded = dict.fromkeys(q for d in problem.derivations for q in d.recorded if q.name in columns)
    tested = None if found.code or found.without_frp else found.prediction
    return inputs_table([*quantities, *recorded], columns, found.unused, tested, shown)


def _method(found: Design, shown: Shown, tests: Shown) -> Iterator[Html]:
    if found.without_frp:
        text = "It is that of the member without FRP, by the same analysis and with the same factors."
        yield tag("section", tag("h2", "Design resistance"), tag("p", text))
    else:
        yield from _code(found, shown) if found.code else _model(found, shown, tests)


def _code(found: Design, shown: Shown) -> Iterator[Html]:
    assert found.code is not None
    heading = tag("h2", f"Design resistance by {found.code.title}")
    further = (
        f"The design resistance is this value over a further factor of {found.gamma}." if found.gamma else ""
    )
    outcome = shown.problem.evaluate(found.code, found.columns)
    yield tag("section", heading, *worked([outcome], shown), tag("p", further))


def _model(found: Design, shown: Shown, tests: Shown) -> Iterator[Html]:
    assert found.fractiles is not None
    assert found.gamma is not None
    (lower, median), load = found.fractiles, shown.problem.quantity("load")
    origin = f", for a reliability index of {found.beta:g}" if found.beta else ", as given"
    steps = [
        ("Median of tests", shown.text(load, median)),
        ("5% fractile", shown.text(load, lower)),
        ("Partial factor γ", digits(found.gamma, 4) + origin),
        ("5% fractile / γ", shown.text(load, lower / found.gamma)),
    ]
    if found.ffu is not None:
        bare = float(found.search.bare[0])
        start = f"{shown.text(load, bare)} without FRP + " * (bare > 0)
        product = f"{shown.text(STRESS_LIMIT, found.ffu)} × {shown.text(AREA, found.area)}"
        capped = shown.text(load, bare + found.ffu * found.area / 1000)
        steps.append(("At the stress allowed", f"{start}{product} = {capped}"))
    steps.append(
        ("Design resistance", shown.text(load, found.resistance) + ", the lesser" * (found.ffu is not None))
    )
    yield tag(
        "section",
        tag("h2", "Design resistance from tests"),
        facts(steps),
        *model_section(found.prediction, tests),
    )
    yield domain_section(found.prediction, tests)


def _other_methods(found: Design, tests: Shown, working: bool) -> Iterator[Html]:
    try:
        specimen = found.prediction
    except InputError:  # a code's design needs no prediction
        return
    if found.without_frp or not specimen.outcomes:
        return
    remark = (
        "For comparison only: the strength of this member by each equation, with the inputs as they stand."
    )
    yield tag("section", tag("h2", "Other methods"), tag("p", remark), *equation_tables(specimen, tests))
    if working:
        yield from all_working(specimen, tests)
