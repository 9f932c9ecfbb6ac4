"""The calculation sheet: one self-contained page that a reviewer can follow from the inputs to the result."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from frpbond import __version__
from frpbond.errors import InputError
from frpbond.files import replacing
from frpbond.models.model import Model, Prediction
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.quantity import Quantity
from frpbond.report.charts import methods_chart, sweep_chart, swept_input
from frpbond.report.equation_sections import equation_sections
from frpbond.report.model_section import model_section
from frpbond.report.page import Html, document, joined, prose, table, tag
from frpbond.report.shown import Shown
from frpbond.workflows.nearest import nearest_tests

MAX_SPECIMENS = 20
INPUT_DIGITS = 6


def write_calculation(path: str | Path, prediction: Prediction, units: str = "si") -> None:
    """Write the page, with a section for each specimen. `units` is "si" or "us"."""
    if len(prediction) > MAX_SPECIMENS:
        raise InputError(
            f"a calculation sheet holds at most {MAX_SPECIMENS} specimens, not {len(prediction):,}: "
            "give fewer, or write them all as a table with -o"
        )
    model = prediction.model
    shown = Shown(model.problem, units)
    specimens = [prediction.part(slice(row, row + 1), ()) for row in range(len(prediction))]
    body = [_masthead(model)]
    if len(specimens) > 1:
        body += [_summary(specimens, shown), _cautions(model)]
    for number, specimen in enumerate(specimens, 1):
        name = tag("p.name", f"Specimen {number}") if len(specimens) > 1 else ""
        body.append(tag("div.specimen", name, *_sections(specimen, shown)))
    footer = f"frpbond {__version__} · model checksum {model.checksum[:16]}"
    page = document(f"Calculation sheet: {model.problem.title}", footer, joined(*body))
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _masthead(model: Model) -> Html:
    boxes = (tag("span", label) for label in ("Project", "Prepared by", "Checked by", "Date"))
    return tag(
        "header",
        tag("p.kicker", "Calculation sheet"),
        tag("h1", model.problem.title),
        tag("div.signatures", *boxes),
    )


def _summary(specimens: list[Prediction], shown: Shown) -> Html:
    rows = [
        (str(number), *(shown.result(value) for _, value in _figures(specimen)), _verdict(specimen))
        for number, specimen in enumerate(specimens, 1)
    ]
    labels = [label for label, _ in _figures(specimens[0])]
    return joined(
        tag("h3", "Summary"), table(["Specimen", *labels, "Domain"], rows, "<" + ">" * (len(labels) + 1))
    )


def _sections(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    yield tag("section", tag("h2", "Result"), *_result(specimen, shown))
    yield tag("section", tag("h2", "Inputs"), *_inputs(specimen, shown))
    if charts := list(_charts(specimen, shown)):
        yield tag(
            "section", tag("h2", "All methods" if specimen.outcomes else "Trend"), tag("div.charts", *charts)
        )
    yield tag(
        "section", tag("h2", "Domain and nearest tests"), *_domain(specimen), *_nearest(specimen, shown)
    )
    yield tag("section", tag("h2", "The model"), *model_section(specimen, shown))
    yield from equation_sections(specimen, shown)


def _figures(specimen: Prediction) -> list[tuple[str, float]]:
    model = specimen.model
    if model.interval:
        return [
            ("Median", specimen.predicted),
            ("5% fractile", specimen.lower),
            ("95% fractile", specimen.upper),
        ]
    if model.predictor.equation and not model.card.rows:
        return [(f"{model.predictor.equation.basis.capitalize()} value", specimen.predicted)]
    return [("Median", specimen.predicted)]


def _verdict(specimen: Prediction) -> Html:
    return tag("span", "Inside") if specimen.in_domain else tag("span.warning", "Outside")


def _result(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    model, target = specimen.model, shown.problem.target
    subject = "the recommended model" if model.name == RECOMMENDED else f"the model {model.name}"
    yield tag("p", shown.name(target), f", the {target.meaning}, by {subject}:")
    cells = [(label, joined(shown.result(value))) for label, value in _figures(specimen)]
    cells.append(("The model's domain", _verdict(specimen)))
    yield tag("div.result", *(tag("div", tag("span.label", label), tag("b", text)) for label, text in cells))
    if not specimen.in_domain:
        yield tag("p.warning", f"This is an extrapolation: {specimen.domain_remark()}.")
    accuracy = "Measured accuracy: " * bool(model.card.accuracy) + model.card.summary()
    if model.interval:
        yield tag("p", accuracy, " The 5% fractile has no partial factor: about 1 test in 20 falls below it.")
    else:
        yield tag("p", accuracy, " No tests support fractiles.", _spread(specimen, shown))
    yield _cautions(model)


def _spread(specimen: Prediction, shown: Shown) -> str:
    means = specimen.mean_values()
    if len(means) < 3:
        return ""
    low, middle, high = map(shown.result, np.quantile(means, (0, 0.5, 1)))
    return f" The {len(means)} mean-value equations spread from {low} to {high}, with a median of {middle}."


def _cautions(model: Model) -> Html:
    others = (tag("p", remark) for remark in model.problem.remarks)
    return tag("div.caution", tag("p", tag("b", model.problem.caution)), *others)


def _inputs(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    rows = [_input_row(quantity, specimen, shown) for quantity in shown.problem.inputs]
    yield table(("Input", "Meaning", "Value", "Unit", "Tested range"), rows, "<<><>")
    if assumed := shown.problem.assumptions(specimen.columns):
        yield joined(tag("h3", "Assumed"), tag("ul", *(tag("li", assumption) for assumption in assumed)))


def _input_row(quantity: Quantity, specimen: Prediction, shown: Shown) -> tuple[str, ...]:
    value = specimen.columns[quantity.name][0]
    text: str = tag("span.small", "not given")
    if not math.isnan(value):
        default = tag("span.small", "default ") if value == quantity.default else ""
        text = joined(default, tag("b", shown.number(quantity, value, INPUT_DIGITS)))
    return (
        shown.name(quantity),
        quantity.meaning,
        text,
        shown.unit(quantity),
        _tested(quantity, specimen, shown),
    )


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


def _charts(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    if len(specimen.left_out()) < len(specimen.outcomes):
        band = "The band runs from the 5% to the 95% fractile. " * bool(specimen.model.interval)
        caption = tag("figcaption", band, "* Not confirmed in full by a second source.")
        yield tag("figure", methods_chart(specimen, shown), caption)
    if quantity := swept_input(specimen.model, specimen.columns):
        against = joined(shown.name(shown.problem.target), " against ", shown.name(quantity))
        meaning = f", the {quantity.meaning}" * (not shown.problem.from_table)
        caption = tag("figcaption", against, meaning, ". The other inputs are held.")
        yield tag("figure", sweep_chart(specimen, quantity, shown), caption)


def _domain(specimen: Prediction) -> Iterator[Html]:
    domain = specimen.model.domain
    check = joined(tag("b", _verdict(specimen), " the domain: "), specimen.domain_remark(), ". ")
    if domain.clusters is None:
        yield tag("p", check, "Only the ranges are known, and not which combinations were tested.")
        return
    remoteness = domain.clusters.remoteness(specimen.columns)[0]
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
