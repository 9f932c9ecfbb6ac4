"""The charts of a calculation sheet, as pictures inside the page."""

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
from frpbond.report import listing
from frpbond.report.figure import STYLE
from frpbond.report.mathml import digits
from frpbond.report.page import ACCENT, FAINT, FONTS, INK, WARNING, Html, image
from frpbond.report.shown import RESULT_DIGITS, Shown
from frpbond.workflows.design import Design

POINTS = 200
WIDTH = 4.1  # inches

BAND = "#d9eaf5"
BASIS_COLOURS = {"mean": FAINT, "nominal": "#6a4c93", "characteristic": "#1b6e46", "design": WARNING}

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
    """One specimen's value by each method, with the equations grouped by their basis."""
    target, model = shown.problem.target, prediction.model
    results = {key: shown.value(target, float(values[0])) for key, values in prediction.results.items()}
    rows: list[tuple[str, float | None, str]] = [(f"Model: {model.name}"[:30], results["predicted"], ACCENT)]
    entries = sorted(_charted(prediction), key=lambda entry: -entry.value)
    for basis, colour in BASIS_COLOURS.items():
        group = [entry for entry in entries if entry.equation.basis == basis]
        rows += [(f"{basis.capitalize()} values", None, colour)] * bool(group)
        rows += [(e.equation.name + e.mark, shown.value(target, e.value), colour) for e in group]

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

    return _picture(draw, _height(prediction), "The value by each method")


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
            equations = (entry.equation for entry in _charted(prediction) if entry.equation.basis == basis)
            values = [problem.equation_value(equation, columns) for equation in equations]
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

    return _picture(draw, _height(prediction), f"{target.name} against {quantity.name}")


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


def resistance_chart(found: Design, shown: Shown) -> Html:
    """The design resistance as the unknown varies, with the demand and the answer."""
    unknown, load = found.search.unknown, shown.problem.quantity("load")
    values, resistances = found.curve()
    x, y = shown.value(unknown.quantity, values), shown.value(load, resistances)

    def draw(axes: Any) -> None:
        axes.plot(
            x,
            y,
            "o:" if unknown.whole else "-",
            color=ACCENT,
            lw=1.6,
            markersize=3,
            label="design resistance",
        )
        axes.axhline(shown.value(load, found.load), color=WARNING, lw=1, linestyle="--", label="demand")
        answer = shown.value(unknown.quantity, found.value), shown.value(load, found.resistance)
        axes.plot(
            *answer, "o", color=ACCENT, markersize=7, markeredgecolor="white", label="answer", clip_on=False
        )
        axes.set(xlabel=shown.heading(unknown.quantity), ylabel=shown.unit(load), xlim=(0, None))
        axes.set_ylim(0, 1.6 * max(answer[1], shown.value(load, found.load)))
        axes.xaxis.get_major_locator().set_params(integer=unknown.whole, nbins=6)
        axes.figure.legend(loc="outside upper center", ncols=3, columnspacing=1.2, handlelength=1.6)

    return _picture(draw, 2.0, f"The design resistance against {unknown.name}")


def _charted(prediction: Prediction) -> list[listing.Entry]:
    return listing.short_list(prediction, listing.entries(prediction))


def _height(prediction: Prediction) -> float:
    """In inches: the same for both charts, with a line for each equation."""
    return max(2.6, 1.3 + 0.155 * len(_charted(prediction)))


def _picture(draw: Callable[[Any], None], height: float, description: str) -> Html:
    svg = io.BytesIO()
    with matplotlib.style.context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(WIDTH, height), layout="constrained")
        draw(figure.subplots())
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return image(svg.getvalue(), "svg+xml", description)
