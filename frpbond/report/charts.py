"""The two charts of a calculation sheet, as pictures inside the page."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from frpbond.arrays import Array, Columns
from frpbond.models.export.naming import one_line
from frpbond.models.model import Model, Prediction
from frpbond.problems.quantity import Quantity
from frpbond.report.figure import STYLE
from frpbond.report.mathml import digits
from frpbond.report.page import ACCENT, FAINT, FONTS, INK, WARNING, Html, image
from frpbond.report.shown import RESULT_DIGITS, Shown

POINTS = 200
WIDTH = 4.1  # inches

BAND = "#d9eaf5"
BASIS_COLOURS = {"mean": FAINT, "design": WARNING}

# The browser draws the text, so it stays sharp and can be in any script. A $ in a name is no formula.
_STYLE: dict[str, Any] = STYLE | {
    "svg.fonttype": "none",
    "svg.hashsalt": "frpbond",
    "text.parse_math": False,
    "font.sans-serif": list(FONTS),
    "font.size": 8.5,
    "text.color": INK,
    "axes.edgecolor": FAINT,
}


def methods_chart(prediction: Prediction, shown: Shown) -> Html:
    """One specimen's value by each method, with the mean and the design equations apart."""
    target, model = shown.problem.target, prediction.model
    results = {key: shown.value(target, float(values[0])) for key, values in prediction.results.items()}
    rows: list[tuple[str, float | None, str]] = [(f"Model: {model.name}"[:30], results["predicted"], ACCENT)]
    for basis, colour in BASIS_COLOURS.items():
        outcomes = [o for o in prediction.outcomes.values() if o.equation.basis == basis and o.value[0] > 0]
        rows += [(f"{basis.capitalize()} values", None, colour)] * bool(outcomes)
        for outcome in sorted(outcomes, key=lambda o: -o.value[0]):
            mark = "" if outcome.equation.confirmed else " *"
            rows.append((outcome.equation.title + mark, shown.value(target, outcome.value[0]), colour))

    def draw(axes: Any) -> None:
        if model.interval:
            axes.axvspan(results["lower"], results["upper"], color=BAND, zorder=0, linewidth=0)
        axes.axvline(results["predicted"], color=ACCENT, linewidth=0.8)
        for place, (_, value, colour) in enumerate(rows):
            if value is not None:
                axes.plot(value, place, "o", color=colour, markersize=4.5 if place else 7)
                text = digits(value, RESULT_DIGITS, zeros=True)
                axes.annotate(
                    text,
                    (1, place),
                    (30, 0),
                    ("axes fraction", "data"),
                    "offset points",
                    ha="right",
                    va="center",
                )
        axes.set_yticks(range(len(rows)), [one_line(label) for label, _, _ in rows])
        for label, (_, value, colour) in zip(axes.get_yticklabels(), rows, strict=True):
            if value is None or colour == ACCENT:
                label.set(color=colour, fontweight="bold")
        axes.tick_params(axis="y", length=0)
        axes.set(
            xlabel=shown.heading(target), xlim=(0, 1.05 * axes.get_xlim()[1]), ylim=(len(rows) - 0.4, -0.7)
        )

    return _picture(draw, prediction, "The value by each method")


def swept_input(model: Model, specimen: Columns) -> Quantity | None:
    """The problem's natural input, or else the one that moves this specimen's prediction most."""
    varied = [model.problem.quantity(name) for name, (low, high) in model.domain.ranges.items() if low < high]
    varied = [q for q in varied if not q.choices and not np.isnan(specimen[q.name][0])]

    def swing(quantity: Quantity) -> float:
        predicted = _usable(model, _sweep(model, specimen, quantity))["predicted"]
        return float(np.nanmax(predicted) - np.nanmin(predicted))

    natural = [q for q in varied if q.name == model.problem.natural_input]
    return max(natural or varied, key=swing, default=None)


def sweep_chart(prediction: Prediction, quantity: Quantity, shown: Shown) -> Html:
    """The model and the equations as one input varies, the others being the specimen's."""
    model, problem, target = prediction.model, shown.problem, shown.problem.target
    columns = _sweep(model, prediction.columns, quantity)
    results = _usable(model, columns)
    x, y = (
        shown.value(quantity, columns[quantity.name]),
        {k: shown.value(target, v) for k, v in results.items()},
    )

    def draw(axes: Any) -> None:
        axes.plot(
            x,
            np.where(results["in_domain"] > 0, y["predicted"], np.nan),
            color=ACCENT,
            lw=2,
            label="model",
            zorder=3,
        )
        outside = "out of domain" if (results["in_domain"] == 0).any() else None
        axes.plot(x, y["predicted"], ":", color=ACCENT, lw=1.5, label=outside, zorder=3)
        if model.interval:
            axes.fill_between(x, y["lower"], y["upper"], color=BAND, linewidth=0, label="5% to 95%", zorder=0)
        top = axes.get_ylim()[1]
        for basis, colour in BASIS_COLOURS.items():
            values = [problem.equation_value(e, columns) for e in problem.equations if e.basis == basis]
            if curves := [shown.value(target, value) for value in values if not np.isnan(value).all()]:
                dashes = "-" if basis == "mean" else "--"
                lines = axes.plot(x, np.transpose(curves), dashes, color=colour, lw=0.7, alpha=0.6)
                lines[0].set_label(f"{basis} values")
        here = (
            shown.value(quantity, prediction.columns[quantity.name]),
            shown.value(target, prediction.results["predicted"]),
        )
        axes.plot(*here, "o", color=ACCENT, markersize=7, markeredgecolor="white", label="specimen", zorder=4)
        if not problem.from_table:
            axes.set_ylim(0, min(axes.get_ylim()[1], (1.25 if model.interval else 2) * top))
        axes.set(xlabel=one_line(shown.heading(quantity))[:60], ylabel=one_line(shown.heading(target))[:40])
        axes.figure.legend(loc="outside upper center", ncols=3, columnspacing=1.2, handlelength=1.6)

    return _picture(draw, prediction, f"{target.name} against {quantity.name}")


def _sweep(model: Model, specimen: Columns, quantity: Quantity) -> dict[str, Array]:
    """Across the tested range and the specimen's own value. The natural input stops before the curve is all plateau."""
    (low, high), own = model.domain.ranges[quantity.name], specimen[quantity.name][0]
    if quantity.name == model.problem.natural_input and low > 0:
        high = min(high, max(2.5 * own, 10 * low))
    swept = np.sort(np.append(np.linspace(min(low, own), max(high, own), POINTS), own))
    held = {name: np.full(len(swept), values[0]) for name, values in specimen.items()}
    return model.problem.without_missing_parts(held | {quantity.name: swept})


def _usable(model: Model, columns: Columns) -> dict[str, Array]:
    """The model's results, with NaN for the specimens that `predict` would refuse."""
    with np.errstate(all="ignore"):
        results = model.formula(columns)
    sound = model.is_sound(results, columns) & ~model.problem.faulty_rows(columns)
    return {key: np.where(sound, values, np.nan) for key, values in results.items()}


def _height(prediction: Prediction) -> float:
    """In inches: the same for both charts, with a line for each equation that applies."""
    applying = len(prediction.outcomes) - len(prediction.left_out())
    return max(2.8, 0.9 + 0.155 * applying)


def _picture(draw: Callable[[Any], None], prediction: Prediction, description: str) -> Html:
    svg = io.BytesIO()
    with matplotlib.style.context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(WIDTH, _height(prediction)), layout="constrained")
        draw(figure.subplots())
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return image(svg.getvalue(), "svg+xml", description)
