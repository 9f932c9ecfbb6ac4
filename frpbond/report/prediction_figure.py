"""A prediction, and a design, each in one picture."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from frpbond.arrays import Array
from frpbond.models.model import Prediction
from frpbond.problems.quantity import Quantity
from frpbond.report import plots
from frpbond.report.figure import Picture, print_figure
from frpbond.results import COLUMN_WIDTH, UNCONFIRMED

MAX_SPECIMENS = 2000  # more are thinned
MIN_CURVE = 8  # specimens, to join them by a line
HEIGHT = 62  # mm


def draw_prediction(path: str | Path | None, prediction: Prediction, width: float = COLUMN_WIDTH) -> Picture:
    """One specimen by every method. Several against the one input that varies, or else in their order."""
    if len(prediction) == 1:
        return _methods(path, prediction, width)
    problem, step = prediction.model.problem, 1 + (len(prediction) - 1) // MAX_SPECIMENS
    varying = [q for q in problem.inputs if len(np.unique(prediction.columns[q.name])) > 1]
    swept = varying[0] if len(varying) == 1 and not varying[0].choices else None
    x: Any = prediction.columns[swept.name] if swept else np.arange(1, len(prediction) + 1)
    order = np.argsort(x, kind="stable")[::step]
    results = {name: values[order] for name, values in prediction.results.items()}
    with print_figure(path, width, [HEIGHT]) as (page, (axes,)):
        _specimens(axes, x[order], results, joined=swept is not None and len(order) >= MIN_CURVE)
        plots.set_labels(axes, plots.titled(swept) if swept else "Specimen", plots.titled(problem.target))
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, handlelength=1, columnspacing=1)
    return page


def draw_resistance(
    path: str | Path | None,
    solved: Quantity,
    target: Quantity,
    curve: tuple[Array, Array],
    load: float,
    chosen: float,
    width: float = COLUMN_WIDTH,
) -> Picture:
    """A design: its resistance as the solved input varies, the load, and the value that was chosen."""
    with print_figure(path, width, [HEIGHT]) as (page, (axes,)):
        axes.plot(*curve, linewidth=1.2, label="Design resistance")
        axes.axhline(load, color="C1", linewidth=0.9, label=plots.literal(f"Load, {target.show(load)}"))
        answer = plots.literal(f"{solved.name} = {solved.show(chosen)}")
        axes.axvline(chosen, color=plots.GUIDE, linewidth=0.8, linestyle="--", label=answer)
        axes.set_ylim(bottom=0)
        plots.set_labels(axes, plots.titled(solved), plots.titled(target))
    return page


def _specimens(axes: Axes, x: Array, results: dict[str, Array], joined: bool) -> None:
    median, outside = results["predicted"], ~results["in_domain"].astype(bool)
    if "lower" in results:
        spread = axes.fill_between if joined else axes.vlines
        spread(x, results["lower"], results["upper"], color="C0", alpha=0.25, label="5% to 95%")
    axes.plot(x, median, "-" if joined else "o", color="C0", linewidth=1.2, markersize=2.5, label="Median")
    if outside.any():
        axes.plot(x[outside], median[outside], "x", color="C1", markersize=3, label="Out of domain")
    if x.dtype.kind == "i":
        axes.locator_params(axis="x", integer=True)


def _methods(path: str | Path | None, prediction: Prediction, width: float) -> Picture:
    one = {name: float(values[0]) for name, values in prediction.results.items()}
    model = prediction.model
    heading = "Model, with its 5% to 95% fractile" if model.interval else "Model"
    own = model.predictor.equation
    name = (
        model.name + ", out of domain" * (not one["in_domain"]) + UNCONFIRMED * bool(own and own.unconfirmed)
    )
    sections = {heading: {name: (one["predicted"], one.get("lower", np.nan), one.get("upper", np.nan))}}
    for outcome in prediction.outcomes.values():
        if not np.isnan(value := outcome.value[0]):
            equation = outcome.equation
            rows = sections.setdefault(f"{equation.basis.capitalize()} equations", {})
            rows[equation.name + UNCONFIRMED * bool(equation.unconfirmed)] = (value, np.nan, np.nan)
    with print_figure(path, width, [plots.dots_height(sections)]) as (page, (axes,)):
        key = plots.key_to("".join(name[-1] for rows in sections.values() for name in rows))
        plots.dots(axes, sections, "\n".join([plots.titled(model.problem.target), *key]))
        axes.axvline(one["predicted"], color="C0", linewidth=0.5)
    return page
