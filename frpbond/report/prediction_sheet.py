"""The body of a prediction's calculation sheet."""

from collections.abc import Iterator

import numpy as np

from frpbond.models.model import Prediction
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.report import listing
from frpbond.report.charts import methods_chart, sweep_chart, swept_input
from frpbond.report.equation_sections import equation_tables, worked
from frpbond.report.model_section import model_section
from frpbond.report.page import Html, facts, joined, table, tag
from frpbond.report.shown import Shown
from frpbond.report.specimen_sections import (
    cautions,
    domain_section,
    figures_box,
    inputs_table,
    listed,
    verdict,
)


def prediction_sheet(prediction: Prediction, shown: Shown, working: bool) -> Iterator[str]:
    """A section for each specimen."""
    problem = prediction.model.problem
    specimens = [prediction.part(slice(row, row + 1), ()) for row in range(len(prediction))]
    if len(specimens) > 1:
        yield joined(_summary(specimens, shown), cautions(problem.caution, problem.remarks))
    if prediction.reading:
        yield listed("How the table was read", prediction.reading.lines())
    for number, specimen in enumerate(specimens, 1):
        name = tag("p.name", f"Specimen {number}") if len(specimens) > 1 else ""
        yield tag("div.specimen", name, *_sections(specimen, shown, working))


def _summary(specimens: list[Prediction], shown: Shown) -> Html:
    rows = [
        (str(number), *(shown.result(value) for _, value in _figures(specimen)), verdict(specimen))
        for number, specimen in enumerate(specimens, 1)
    ]
    labels = [label for label, _ in _figures(specimens[0])]
    return joined(
        tag("h3", "Summary"), table(["Specimen", *labels, "Domain"], rows, "<" + ">" * (len(labels) + 1))
    )


def _sections(specimen: Prediction, shown: Shown, working: bool) -> Iterator[Html]:
    inputs = inputs_table(shown.problem.inputs, specimen.columns, specimen.unused, specimen, shown)
    yield tag("section", tag("h2", "Result"), *_result(specimen, shown))
    yield tag("section", tag("h2", "Inputs"), inputs, listed("Assumed", specimen.assumptions()))
    own = specimen.model.predictor.equation
    if own:
        yield tag(
            "section", tag("h2", "Working"), *worked([shown.problem.evaluate(own, specimen.columns)], shown)
        )
    if methods := [*_charts(specimen, shown), *equation_tables(specimen, shown)]:
        yield tag("section", tag("h2", "All methods" if specimen.outcomes else "Trend"), *methods)
    yield domain_section(specimen, shown)
    yield tag("section", tag("h2", "The model"), *model_section(specimen, shown))
    if working:
        yield from all_working(specimen, shown)


def all_working(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    """Of every equation that applies, the codes first."""
    entries = sorted(listing.entries(specimen), key=lambda entry: not entry.equation.code)
    if outcomes := [specimen.outcomes[entry.equation.name] for entry in entries]:
        yield tag("section", tag("h2", "Working of every equation"), *worked(outcomes, shown))


def _figures(specimen: Prediction) -> list[tuple[str, float]]:
    basis = listing.basis(specimen.model)
    figures = [(f"{basis.capitalize()} value" if basis else "Median", specimen.predicted)]
    fractiles = [("5% fractile", specimen.lower), ("95% fractile", specimen.upper)]
    return figures + fractiles * bool(specimen.model.interval)


def _result(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    model, target = specimen.model, shown.problem.target
    subject = "the recommended model" if model.name == RECOMMENDED else f"the model {model.name}"
    yield tag("p", shown.name(target), f", the {target.meaning}, by {subject}:")
    cells = [(label, shown.result(value)) for label, value in _figures(specimen)]
    yield figures_box([*cells, ("The model's domain", verdict(specimen))])
    if not specimen.in_domain:
        yield tag(
            "p.warning", "This is an extrapolation: " * model.domain.tested, f"{specimen.domain_remark()}."
        )
    if model.predictor.equation and model.predictor.equation.caution:
        yield tag("p.warning", model.predictor.equation.caution)
    yield facts((figure.label, shown.figure(figure)) for figure in listing.model_figures(specimen))
    accuracy = "Measured accuracy: " * bool(model.card.accuracy) + model.card.summary()
    if model.interval:
        yield tag("p", accuracy, " The 5% fractile has no partial factor: about 1 test in 20 falls below it.")
    else:
        yield tag("p", accuracy, " No tests support fractiles.", _spread(specimen, shown))
    yield cautions(model.problem.caution, model.problem.remarks)


def _spread(specimen: Prediction, shown: Shown) -> str:
    means = specimen.mean_values()
    if len(means) < 3:
        return ""
    low, middle, high = map(shown.result, np.quantile(means, (0, 0.5, 1)))
    return f" The {len(means)} mean-value equations spread from {low} to {high}, with a median of {middle}."


def _charts(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    figures = []
    if len(specimen.left_out()) < len(specimen.outcomes):
        band = "The band runs from the 5% to the 95% fractile. " * bool(specimen.model.interval)
        caption = tag("figcaption", band, "* Not confirmed in full by a second source.")
        figures.append(tag("figure", methods_chart(specimen, shown), caption))
    if quantity := swept_input(specimen.model, specimen.columns):
        against = joined(shown.name(shown.problem.target), " against ", shown.name(quantity))
        meaning = f", the {quantity.meaning}" * (not shown.problem.from_table)
        caption = tag("figcaption", against, meaning, ". The other inputs are held.")
        figures.append(tag("figure", sweep_chart(specimen, quantity, shown), caption))
    if figures:
        yield tag("div.charts", *figures)
