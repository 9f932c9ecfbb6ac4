"""The prediction of one specimen as text: the model's result, then the equations."""

import numpy as np

from frpbond.cli.display import Display, paragraphs
from frpbond.cli.terminal import format_table
from frpbond.equations.equation import BASES
from frpbond.models.model import Prediction
from frpbond.problems.text import printable
from frpbond.report import listing
from frpbond.report.listing import Entry


def specimen_text(specimen: Prediction, display: Display, details: bool) -> str:
    """Without `details`, the equations are the codes and the few best of the rest."""
    problem = specimen.model.problem
    head = [
        _result(specimen, display),
        f"In domain: {'yes' if specimen.in_domain else 'NO'}, {specimen.domain_remark()}.",
        *model_remarks(specimen),
        *(f"{figure.label}: {display.figure(figure)}." for figure in listing.model_figures(specimen)),
        *(_parts(specimen, display) if details else ()),
    ]
    foot = [
        f"{equation.title}, {figure.quantity.meaning}: {display.figure(figure)}. {equation.caution}".strip()
        for equation, figure in listing.related_figures(specimen)
    ]
    foot += [
        f"Left out: {name}, as {reason}."
        for name, reason in specimen.left_out().items()
        if details or problem.equation(name).code
    ]
    foot += [f"Assumed: {assumption}." for assumption in specimen.assumptions()]
    parts = [paragraphs(head), _equations(specimen, display, details), paragraphs([*foot, *problem.notes])]
    return "\n\n".join(filter(None, parts))


def model_remarks(prediction: Prediction) -> list[str]:
    model = prediction.model
    caution = model.predictor.equation.caution if model.predictor.equation else ""
    remarks = [f"Model: {model.name}. {model.card.summary()} {caution}".strip()]
    if unused := prediction.unused:
        remarks.append(printable(f"Not used by this model: {', '.join(unused)}."))
    return remarks


def _result(specimen: Prediction, display: Display) -> str:
    model, target = specimen.model, specimen.model.problem.target
    result = f"{target.name} = {display.text(specimen.predicted, target.unit)}"
    if model.interval:
        lower, upper = (display.text(value, target.unit) for value in (specimen.lower, specimen.upper))
        return f"{result}  (5% fractile {lower}, 95% fractile {upper})"
    basis = listing.basis(model)
    return f"{result}  ({f'a {basis} value; ' * bool(basis)}no tests support fractiles)"


def _parts(specimen: Prediction, display: Display) -> list[str]:
    lines = [f"{figure.label}: {display.figure(figure)}." for figure in listing.model_parts(specimen)]
    lines += [f"Effect of {effect}." for effect in specimen.model.predictor.effects]
    return list(map(printable, lines))


def _equations(specimen: Prediction, display: Display, details: bool) -> str:
    listed = listing.entries(specimen)
    shown = listed if details else listing.short_list(specimen, listed)
    if not shown:
        return ""
    remarks = []
    if hidden := len(listed) - len(shown):
        remarks.append(f"--details adds {hidden} less accurate research equations.")
    if any(entry.score for entry in shown):
        remarks.append(
            "Tests below is the share of the published tests that failed under the equation's value."
        )
    means, unit = specimen.mean_values(), specimen.model.problem.target.unit
    if specimen.model.interval is None and len(means) > 2:
        low, middle, high = (display.text(value, unit) for value in np.quantile(means, (0, 0.5, 1)))
        remarks.append(f"The mean values spread from {low} to {high}, with a median of {middle}.")
    remarks += [listing.NOT_CONFIRMED] * any(entry.mark for entry in shown)
    if parts := [f"{e.equation.name} ({e.equation.unconfirmed})" for e in shown if e.equation.unconfirmed]:
        remarks.append(f"Unconfirmed: {'; '.join(parts)}.")
    return f"{_table(specimen, shown, display)}\n\n{paragraphs(remarks)}".rstrip()


def _table(specimen: Prediction, shown: list[Entry], display: Display) -> str:
    """A group for each basis, less the columns that would be empty."""
    target = specimen.model.problem.target
    columns = {
        display.heading(target.name, target.unit): [display.number(e.value, target.unit) for e in shown],
        display.heading("Le", "mm"): [display.number(e.length, "mm") for e in shown],
        "Tests below": [e.below for e in shown],
        "MAPE": [e.mape for e in shown],
    }
    columns = {title: cells for title, cells in columns.items() if set(cells) != {"-"}}
    rows: list[list[str]] = []
    for basis in BASES:
        group = [
            [f"  {entry.equation.name}{entry.mark}", *cells]
            for entry, *cells in zip(shown, *columns.values(), strict=True)
            if entry.equation.basis == basis
        ]
        if group:
            rows += [[""] * (len(columns) + 1), [f"{basis.capitalize()} values", *columns], *group]
    _, header, *body = rows  # the first group needs no blank row above it
    return format_table(header, body)
