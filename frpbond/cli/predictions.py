"""A prediction as JSON values, or as a table."""

from typing import TYPE_CHECKING, Any

import numpy as np

from frpbond.cli.display import Display, paragraphs
from frpbond.cli.specimen import model_remarks
from frpbond.cli.terminal import format_table, number, paragraph
from frpbond.equations.scores import score
from frpbond.models.model import Prediction
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.text import printable
from frpbond.report import listing

if TYPE_CHECKING:
    from frpbond.tables.specimens import Specimens
    from frpbond.workflows.nearest import NearestTests

FRACTILES = ("predicted", "lower", "upper")
MAX_ROWS_SHOWN, MAX_ASSUMPTIONS = 1000, 8


def document(prediction: Prediction, display: Display, nearest: "NearestTests | None") -> dict[str, Any]:
    """For one specimen, plain values. For a file, a list in place of each, with null where there is none."""
    model, problem = prediction.model, prediction.model.problem
    unit, single = problem.target.unit, prediction.shape == ()
    left_out = prediction.left_out() if single else {}
    shown = [equation for equation in problem.equations if equation.name not in left_out]
    values, lengths = prediction.equations, prediction.effective_lengths
    return {
        "problem": problem.name,
        "model": model.name,
        "target": problem.target.name,
        "unit": display.unit(unit),
        **{key: display.value(getattr(prediction, key), unit) for key in FRACTILES},
        "in_domain": prediction.in_domain,
        "effective_length": display.value(prediction.effective_length, "mm"),
        "unusual": prediction.unusual() if single else prediction.all_unusual(),
        "equations": {e.name: display.value(values[e.name], unit) for e in shown},
        "effective_lengths": {
            e.name: display.value(lengths[e.name], "mm") for e in shown if e.name in lengths
        },
        "length_unit": display.unit("mm"),
        "design_equations": [equation.name for equation in shown if equation.basis == "design"],
        "unconfirmed_equations": [equation.name for equation in shown if not equation.confirmed],
        "bases": {equation.name: equation.basis for equation in shown},
        "tests_below": {e.name: measured.below for e in shown if (measured := score(problem.name, e))},
        "unconfirmed_parts": {e.name: e.unconfirmed for e in shown if e.unconfirmed},
        "left_out": left_out,
        **{q.name: display.value(prediction.terms[q.name], q.unit) for q in _model_terms(prediction)},
        "related": display.records(f for _, f in listing.related_figures(prediction)) if single else None,
        "effects": [effect._asdict() for effect in model.predictor.effects],
        "unused": prediction.unused,
        "reading": prediction.reading and prediction.reading.to_dict(),
        "assumptions": _assumptions(prediction),
        "accuracy": model.card.summary(),
        "notes": problem.notes,
        **({"nearest": _nearest_columns(prediction, nearest, display)} if nearest else {}),
    }


def _model_terms(prediction: Prediction, details: bool = True) -> list[Quantity]:
    """The retention and, with `details`, the mode of failure and a corrected model's parts."""
    first = prediction.part(slice(1), ())
    shown = [
        q for q, _ in listing.model_figures(first) if q.name == listing.RETENTION or (details and q.choices)
    ]
    return shown + [q for q, _ in listing.model_parts(first) if details]


def _assumptions(prediction: Prediction) -> list[str]:
    """Those of the first specimens, each once."""
    rows = range(min(len(prediction), MAX_ROWS_SHOWN))
    assumed = (text for row in rows for text in prediction.assumptions(row))
    return list(dict.fromkeys(assumed))


def columns(prediction: Prediction, display: Display, details: bool = False) -> dict[str, Any]:
    """What a prediction adds to a table."""
    problem = prediction.model.problem
    unit = problem.target.unit
    added = {key: display.value(prediction.results.get(key), unit) for key in FRACTILES}
    added["in_domain"] = prediction.results["in_domain"]
    for q in _model_terms(prediction, details):
        added[display.heading(q.name, q.unit)] = np.ravel(display.value(prediction.terms[q.name], q.unit))
    if display.unit(unit) != unit:
        added["unit"] = [display.unit(unit)] * len(prediction)
    if details:
        if prediction.effective_length is not None:
            length = np.ravel(display.value(prediction.effective_length, "mm"))
            added[display.heading("effective_length", "mm")] = length
        added["unusual"] = [" ".join(names) for names in prediction.all_unusual()]
        for name, outcome in prediction.outcomes.items():
            if not outcome.equation.unavailable:
                basis = outcome.equation.basis
                added[name + f" ({basis})" * (basis != "mean")] = display.value(outcome.value, unit)
        if unconfirmed := [equation.name for equation in problem.equations if equation.unconfirmed]:
            added["unconfirmed"] = [" ".join(unconfirmed)] * len(prediction)
    return added


def input_columns(prediction: Prediction, names: list[str], display: Display) -> dict[str, Any]:
    """Some inputs, under headings that state their units."""
    table: dict[str, Any] = {}
    for quantity in map(prediction.model.problem.quantity, names):
        values = prediction.columns[quantity.name]
        table[display.heading(quantity.name, quantity.unit)] = (
            [quantity.show(code) for code in values]
            if quantity.choices
            else display.value(values, quantity.unit)
        )
    return table


def table_text(prediction: Prediction, specimens: "Specimens", display: Display, details: bool) -> str:
    """A line for each specimen of a file."""
    shown, problem = prediction.part(slice(MAX_ROWS_SHOWN)), prediction.model.problem
    required = [quantity.name for quantity in problem.inputs if quantity.required]
    labels = _labels(specimens, problem)
    table = {"row": [str(row) for row in specimens.rows[:MAX_ROWS_SHOWN]], **labels}
    table |= {
        name: [f"{value:.5g}" for value in values]
        for name, values in input_columns(shown, required, display).items()
    }
    for name, values in columns(shown, display, details).items():
        table[name] = [_cell(value) for value in ([None] * len(shown) if values is None else values)]
    remarks = table_remarks(prediction, display, details)
    if len(prediction) > len(shown):
        remarks.insert(0, f"... and {len(prediction) - len(shown):,} more rows: -o writes them all.")
    lines = format_table(list(table), zip(*table.values(), strict=True), "<" * (1 + len(labels)))
    return f"{lines}\n\n{paragraphs([*remarks, *problem.notes])}"


def _labels(specimens: "Specimens", problem: Problem) -> dict[str, list[str]]:
    """The file's first column, if it names the specimens in words."""
    assert specimens.origin is not None
    title = next(iter(specimens.origin.titles.values()))
    names = [cell for block in specimens.origin.cells(specimens.rows[:MAX_ROWS_SHOWN]) for cell in block[0]]
    in_words = problem.match(title) is None and any(str(name).strip()[:1].isalpha() for name in names)
    return {printable(title): [printable(str(name)) for name in names]} if in_words else {}


def _cell(value: Any) -> str:
    if isinstance(value, np.bool_):
        return "yes" if value else "NO"
    return value if isinstance(value, str) else number(value)


def table_remarks(prediction: Prediction, display: Display, details: bool) -> list[str]:
    target = prediction.model.problem.target
    meaning = f"`predicted` is {display.heading(target.name, target.unit)}"
    fractiles = "; `lower` and `upper` are its 5% and 95% fractiles" if prediction.model.interval else ""
    remarks = [f"{meaning}{fractiles}.", *model_remarks(prediction)]
    if details:
        remarks += [f"Assumed: {assumption}." for assumption in _assumptions(prediction)[:MAX_ASSUMPTIONS]]
    if outside := len(prediction) - int(prediction.results["in_domain"].sum()):
        remarks.append(
            f"{outside:,} of {len(prediction):,} specimens lie outside its domain; --details says why."
        )
    return remarks


def _nearest_columns(prediction: Prediction, nearest: "NearestTests", display: Display) -> dict[str, Any]:
    quantity = prediction.model.problem.quantity
    return {name: display.value(values, quantity(name).unit) for name, values in nearest.columns.items()}


def nearest_text(prediction: Prediction, nearest: "NearestTests", display: Display) -> str:
    quantities = [prediction.model.problem.quantity(name) for name in nearest.columns]
    columns = _nearest_columns(prediction, nearest, display)
    cells = [[f"{value:.4g}" for value in values] for values in columns.values()]
    table = format_table([display.heading(q.name, q.unit) for q in quantities], zip(*cells, strict=True), ">")
    return f"{paragraph(f'The nearest real tests (credit: {nearest.credit}):')}\n{table}"
