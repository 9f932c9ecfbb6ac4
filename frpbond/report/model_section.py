"""The part of a calculation sheet that says what the model is, how well it did, and how it reached its value."""

import math
from collections.abc import Iterator

from frpbond import __version__
from frpbond.models.model import Model, Prediction
from frpbond.models.predictors.protocol import Predictor
from frpbond.problems.forms.form import Form
from frpbond.report import listing
from frpbond.report.mathml import digits
from frpbond.report.page import Html, facts, joined, prose, table, tag
from frpbond.report.shown import RESULT_DIGITS, Shown
from frpbond.report.specimen_sections import listed
from frpbond.report.working import form_working


def model_section(specimen: Prediction, shown: Shown) -> Iterator[Html]:
    model, card = specimen.model, specimen.model.card
    tests = f"{card.rows:,} tests" + f" in {card.series:,} series" * (card.series > 1)
    yield facts(
        [
            ("Model", f"{model.name}: {card.recipe}"),
            ("Fitted to", ", ".join(filter(None, (card.data, tests))) if card.rows else ""),
            ("Credit", card.credit),
            ("Notes", prose(" ".join(card.notes))),
            ("Program", f"frpbond {__version__}"),
            ("Checksum", joined("SHA-256 ", tag("code", model.checksum))),
        ]
    )
    if card.accuracy:
        yield _accuracy(model, shown)
        yield tag(
            "p.small", "MAPE is the mean absolute percentage error. Test / predicted is a geometric mean."
        )
    if parts := listing.model_parts(specimen):
        yield facts((figure.label, shown.figure(figure)) for figure in parts)
    if effects := model.predictor.effects:
        yield joined(listed("Effects of your own inputs", [str(effect) for effect in effects]))
    yield from _formula(model.predictor, specimen, shown)


def _accuracy(model: Model, shown: Shown) -> Html:
    def figure(value: float | None, pattern: str) -> str:
        return "–" if value is None else pattern.format(value).replace("-", "−")

    rows = [
        (
            s.name,
            f"{s.tests:,}",
            figure(s.mape, "{:.1f}%"),
            shown.result(s.rmse),
            figure(s.r2, "{:.2f}"),
            figure(s.bias, "{:.2f}"),
        )
        for s in model.card.accuracy
    ]
    header = (f"Accuracy ({model.card.protocol})", "Tests", "MAPE", "RMSE", "R²", "Test / predicted")
    return table(header, rows, "<>>>>>")


def _formula(predictor: Predictor, specimen: Prediction, shown: Shown) -> Iterator[Html]:
    if base := predictor.base:
        before, after = (float(each.median(specimen.columns)[0]) for each in (base, predictor))
        factor = f", a factor of {digits(after / before, RESULT_DIGITS)}" if predictor.relative else ""
        change = f"from {shown.result(before)} to {shown.result(after)}{factor}"
        yield tag(
            "p", f"This specimen is moved {change} by {predictor.method}. What follows comes before that."
        )
        yield from _formula(base, specimen, shown)
    elif predictor.form:
        yield from _form(predictor.form, predictor, specimen)
    elif predictor.equation:
        yield tag("p", f"Its value is that of {predictor.method}, whose working is given apart.")
    else:
        yield tag(
            "p",
            "To see each of its constants and steps, write it out with ",
            tag("code", "frpbond export"),
            ".",
        )


def _form(form: Form, predictor: Predictor, specimen: Prediction) -> Iterator[Html]:
    problem = specimen.model.problem
    quantities = [problem.quantity(name) for name in form.inputs]
    units = dict.fromkeys(q.unit for q in quantities if q.unit)
    listed = [f"{', '.join(q.name for q in quantities if q.unit == unit)} in {unit}" for unit in units]
    yield tag("p", f"Its median, with {'; '.join(listed)}:")
    described = problem.equation(problem.reference).described if problem.reference else {}
    yield Html(form_working(form, predictor, specimen.columns, described).html())
    for quantity in quantities:
        if quantity.choices:
            codes = ", ".join(f"{code} for {word}" for code, word in enumerate(quantity.choices))
            yield tag("p.small", f"{quantity.name} is {codes}.")
    stand_ins = [
        (name, value) for name, value in form.stand_ins.items() if math.isnan(specimen.columns[name][0])
    ]
    if absent := ", ".join(f"{name} = {digits(value)}" for name, value in stand_ins):
        yield tag("p.small", f"In place of absent inputs: {absent}. The fractiles are wider for it.")
