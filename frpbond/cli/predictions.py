"""A prediction as text, JSON values, or the columns of a table."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from frpbond.cli.display import Display
from frpbond.cli.terminal import format_table, number, paragraph, printable
from frpbond.models.model import Prediction
from frpbond.problems.problem import Problem

if TYPE_CHECKING:
    from frpbond.tables.specimens import Specimens
    from frpbond.workflows.nearest import NearestTests

FRACTILES = ("predicted", "lower", "upper")
MAX_ROWS_SHOWN, MAX_ASSUMPTIONS = 1000, 8
UNCHECKED = "* Not confirmed in full by a second source. No equation was checked against its original."


def specimen_text(prediction: Prediction, display: Display) -> str:
    """One specimen: the model's result, then every equation."""
    model, problem = prediction.model, prediction.model.problem
    unit = problem.target.unit
    result = f"{problem.target.name} = {display.text(prediction.predicted, unit)}"
    if model.interval:
        lower, upper = (display.text(value, unit) for value in (prediction.lower, prediction.upper))
        result += f"  (5% fractile {lower}, 95% fractile {upper})"
    else:
        result += "  (no tests support fractiles)"
    head = [
        result,
        f"In domain: {'yes' if prediction.in_domain else 'NO'}, {prediction.domain_remark()}.",
        _model_remark(prediction),
    ]
    if (length := prediction.effective_length) is not None:
        head.append(
            f"Effective bond length: {display.text(length, 'mm')} carries 95% of a very long bond's load."
        )
    foot = [f"Left out: {name}, as {reason}." for name, reason in prediction.left_out().items()]
    foot += [f"Assumed: {assumption}." for assumption in problem.assumptions(prediction.columns)]
    parts = [_paragraphs(head), _equations_text(prediction, display), _paragraphs([*foot, *problem.notes])]
    return "\n\n".join(filter(None, parts))


def _model_remark(prediction: Prediction) -> str:
    return f"Model: {prediction.model.name}. {prediction.model.card.summary()}"


def _paragraphs(texts: list[str]) -> str:
    return "\n".join(paragraph(text, "  ") for text in texts)


def _equations_text(prediction: Prediction, display: Display) -> str:
    target = prediction.model.problem.target
    outcomes = [outcome for outcome in prediction.outcomes.values() if not math.isnan(outcome.value[0])]
    lengths = prediction.effective_lengths
    rows = []
    for basis in ("mean", "design"):
        if group := [outcome for outcome in outcomes if outcome.equation.basis == basis]:
            heading = (f"{basis.capitalize()} values", display.heading(target.name, target.unit))
            rows += [("", "", ""), (*heading, display.heading("Le", "mm") if lengths else "")]
        for outcome in group:
            name = outcome.equation.name
            length = display.number(lengths.get(name), "mm") if lengths else ""
            marked = name if outcome.equation.confirmed else f"{name} *"
            rows.append((f"  {marked}", display.number(outcome.value[0], target.unit), length))
    if not rows:
        return ""
    _, header, *body = rows  # the first group needs no blank row above it
    lines = [format_table(header, body), ""]
    means = prediction.mean_values()
    if prediction.model.interval is None and len(means) > 2:
        low, middle, high = (display.text(value, target.unit) for value in np.quantile(means, (0, 0.5, 1)))
        lines.append(f"The mean values spread from {low} to {high}, with a median of {middle}.")
    if not all(outcome.equation.confirmed for outcome in outcomes):
        lines.append(UNCHECKED)
    return "\n".join(lines).rstrip()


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
        "left_out": left_out,
        "assumptions": _assumptions(prediction),
        "accuracy": model.card.summary(),
        "notes": problem.notes,
        **({"nearest": _nearest_columns(prediction, nearest, display)} if nearest else {}),
    }


def _assumptions(prediction: Prediction) -> list[str]:
    """Those of the first specimens, each once."""
    problem, rows = prediction.model.problem, range(min(len(prediction), MAX_ROWS_SHOWN))
    assumed = (text for row in rows for text in problem.assumptions(prediction.columns, row))
    return list(dict.fromkeys(assumed))


def columns(prediction: Prediction, display: Display, details: bool = False) -> dict[str, Any]:
    """What a prediction adds to a table."""
    problem = prediction.model.problem
    unit = problem.target.unit
    added = {key: display.value(prediction.results.get(key), unit) for key in FRACTILES}
    added["in_domain"] = prediction.results["in_domain"]
    if display.unit(unit) != unit:
        added["unit"] = [display.unit(unit)] * len(prediction)
    if details:
        added["unusual"] = [" ".join(names) for names in prediction.all_unusual()]
        for name, outcome in prediction.outcomes.items():
            if not outcome.equation.unavailable:
                label = f"{name} (design)" if outcome.equation.basis == "design" else name
                added[label] = display.value(outcome.value, unit)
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
    return f"{lines}\n\n{_paragraphs([*remarks, *problem.notes])}"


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
    remarks = [f"{meaning}{fractiles}.", _model_remark(prediction)]
    if absent := _never_given(prediction):
        remarks.append(f"Assumed: no {', '.join(absent)}. If a column holds one, name it with --column.")
    if details:
        remarks += [f"Assumed: {assumption}." for assumption in _assumptions(prediction)[:MAX_ASSUMPTIONS]]
    if outside := len(prediction) - int(prediction.results["in_domain"].sum()):
        remarks.append(
            f"{outside:,} of {len(prediction):,} specimens lie outside its domain; --details says why."
        )
    return remarks


def _never_given(prediction: Prediction) -> list[str]:
    """The optional inputs that would act on the prediction, and that no specimen has."""
    quantities = map(prediction.model.problem.quantity, prediction.model.predictor.inputs)
    optional = [(q, prediction.columns[q.name]) for q in quantities if not q.required and not q.setting]
    return [q.name for q, values in optional if np.all(np.isnan(values) | (values == q.default))]


def _nearest_columns(prediction: Prediction, nearest: "NearestTests", display: Display) -> dict[str, Any]:
    quantity = prediction.model.problem.quantity
    return {name: display.value(values, quantity(name).unit) for name, values in nearest.columns.items()}


def nearest_text(prediction: Prediction, nearest: "NearestTests", display: Display) -> str:
    quantities = [prediction.model.problem.quantity(name) for name in nearest.columns]
    columns = _nearest_columns(prediction, nearest, display)
    cells = [[f"{value:.4g}" for value in values] for values in columns.values()]
    table = format_table([display.heading(q.name, q.unit) for q in quantities], zip(*cells, strict=True), ">")
    return f"{paragraph(f'The nearest real tests (credit: {nearest.credit}):')}\n{table}"
