"""The parts of a calculation sheet that a prediction and a design share: the inputs, the domain, the nearest tests."""

import math
from collections.abc import Collection, Iterable, Iterator

from frpbond.arrays import Columns
from frpbond.errors import InputError
from frpbond.models.model import Prediction
from frpbond.problems.quantity import Quantity
from frpbond.report.page import Html, joined, prose, table, tag
from frpbond.report.shown import Shown
from frpbond.workflows.nearest import nearest_tests

INPUT_DIGITS = 6


def inputs_table(
    quantities: Iterable[Quantity],
    columns: Columns,
    unused: Collection[str],
    tested: Prediction | None,
    shown: Shown,
) -> Html:
    """With the ranges of a model's tests, where there is a prediction by it."""
    rows = []
    for quantity in quantities:
        value = columns[quantity.name][0]
        text: str = tag("span.small", "not given")
        if not math.isnan(value):
            default = tag("span.small", "default ") if value == quantity.default else ""
            text = joined(default, tag("b", shown.number(quantity, value, INPUT_DIGITS)))
        remark = tag("span.warning", "not used") if quantity.name in unused else ""
        remark = remark or (_tested(quantity, tested, shown) if tested else "")
        rows.append((shown.name(quantity), quantity.meaning, text, shown.unit(quantity), remark))
    return table(("Input", "Meaning", "Value", "Unit", "Tested range" if tested else ""), rows, "<<><>")


def listed(heading: str, lines: Collection[str]) -> str:
    return joined(tag("h3", heading), tag("ul", *(tag("li", line) for line in lines))) if lines else ""


def cautions(chief: str, others: Iterable[str]) -> Html:
    return tag("div.caution", tag("p", tag("b", chief)), *(tag("p", text) for text in others))


def figures_box(cells: Iterable[tuple[str, str]]) -> Html:
    """Labelled figures in a row, the first one large."""
    return tag("div.result", *(tag("div", tag("span.label", label), tag("b", text)) for label, text in cells))


def verdict(specimen: Prediction) -> Html:
    return tag("span", "Inside") if specimen.in_domain else tag("span.warning", "Outside")


def _tested(quantity: Quantity, specimen: Prediction, shown: Shown) -> str:
    model = specimen.model
    if (ends := model.domain.ranges.get(quantity.name)) is None:
        return tag("span.small", "not known" if quantity.name in model.inputs else "not in the model")
    low, high = (shown.number(quantity, end) for end in ends)
    tested = low if low == high else f"{low} to {high}"
    if quantity.choices:
        tested = ", ".join(quantity.choices[int(ends[0]) : int(ends[1]) + 1])
    if quantity.name not in specimen.unusual():
        return tested
    within = ends[0] <= specimen.columns[quantity.name][0] <= ends[1]
    return tag("span.warning", f"{tested}, but unusual" if within else f"outside {tested}")


def domain_section(specimen: Prediction, shown: Shown) -> Html:
    return tag(
        "section", tag("h2", "Domain and nearest tests"), *_domain(specimen), *_nearest(specimen, shown)
    )


def _domain(specimen: Prediction) -> Iterator[Html]:
    domain = specimen.model.domain
    check = joined(tag("b", verdict(specimen), " the domain: "), specimen.domain_remark(), ". ")
    if domain.clusters is None:
        yield tag(
            "p", check, "Only the ranges are known, and not which combinations were tested." * domain.tested
        )
        return
    remoteness = domain.clusters.remoteness(specimen.model.predictor.as_tested(specimen.columns))[0]
    yield tag(
        "p",
        check,
        f"Its remoteness from the nearest cluster of tests is {remoteness:.2f}. Of the tests, 99% lie within 1",
        "; beyond that the fractiles widen." if specimen.model.interval else ".",
    )


def _nearest(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    try:
        nearest = nearest_tests(shown.problem, specimen.columns)
    except InputError:  # its message may hold a path, which has no place on a page for others
        absent = "The nearest real tests are shown once the databases are present: run `frpbond data fetch`."
        none = f"There is no literature database for {shown.problem.name}, so no nearest tests."
        yield tag("p.small", prose(absent if shown.problem.database else none))
        return
    quantities = [shown.problem.quantity(name) for name in nearest.columns]
    header = [joined(shown.name(q), f" ({shown.unit(q)})" * bool(q.unit)) for q in quantities]
    header[-1] = joined("Measured ", header[-1])
    rows = [
        [*(shown.number(q, nearest.columns[q.name][row]) for q in quantities), f"{distance:.2f}"]
        for row, distance in enumerate(nearest.distance)
    ]
    yield table([*header, "Distance"], rows, ">" * (len(header) + 1))
    yield tag(
        "p.small",
        "The nearest tests in the literature. Distance is in standard deviations of the inputs' logarithms. ",
        f"Data: {nearest.credit}.",
    )
