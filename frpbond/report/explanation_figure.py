"""How a model's inputs act, in one picture."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from frpbond.arrays import Array
from frpbond.evaluate.importance import ranking
from frpbond.report import plots
from frpbond.report.figure import COLUMN_WIDTH, Picture, check_choice, print_figure
from frpbond.results import Table
from frpbond.workflows.explain import FIGURES, Explanation, Response
from frpbond.workflows.explain.shapley import ShapleyValues

Panel = Callable[[Axes], None]

MAX_BARS, MAX_SHAPLEY_INPUTS, MAX_DOTS = 10, 20, 2000
MAX_CURVES, MAX_CURVES_ALONE = 6, 24
SHAPLEY_ROW, MIN_SHAPLEY_HEIGHT = 6, 38  # mm
NAME = 14  # characters beside a small panel


def draw_explanation(
    path: str | Path | None, explanation: Explanation, figure: str | None = None, width: float = COLUMN_WIDTH
) -> Picture:
    """Each part shows the inputs that matter most."""
    check_choice(figure, FIGURES)
    small = _importance(explanation) if figure in (None, "importance") else []
    if figure in (None, "responses"):
        responses = list(explanation.responses.items())[: MAX_CURVES_ALONE if figure else MAX_CURVES]
        small += [partial(_response, explanation, *item, index == 0) for index, item in enumerate(responses)]
    shapley = explanation.shapley_sample if figure in (None, "shapley") or not small else None
    return _draw(path, width, shapley, small)


def draw_shapley(path: str | Path | None, shapley: ShapleyValues, width: float = COLUMN_WIDTH) -> Picture:
    return _draw(path, width, shapley, [])


def _draw(
    path: str | Path | None, width: float, shapley: ShapleyValues | None, small: list[Panel]
) -> Picture:
    panels, heights = list(small), []
    if shapley:
        panels.insert(0, partial(_summary, shapley))
        rows = min(len(shapley.inputs), MAX_SHAPLEY_INPUTS)
        heights.append(max(plots.AXIS_HEIGHT + SHAPLEY_ROW * rows, MIN_SHAPLEY_HEIGHT))
    with print_figure(path, width, heights, len(small)) as (page, grid):
        for draw, axes in zip(panels, grid, strict=True):
            draw(axes)
    return page


def _summary(shapley: ShapleyValues, axes: Axes) -> None:
    columns = ranking(shapley.importance)[:MAX_SHAPLEY_INPUTS]
    known = np.flatnonzero(np.isfinite(shapley.values[:, 0]))
    shown = np.ix_(known[:: 1 + len(known) // MAX_DOTS], columns)
    inputs = [shapley.inputs[column] for column in columns]
    levels = np.where([bool(q.choices) for q in inputs], np.nan, shapley.levels[shown])
    names, label = (
        [plots.shortened(q.name) for q in inputs],
        f"Shapley value for {plots.titled(shapley.target)}",
    )
    plots.shapley_summary(axes, names, shapley.values[shown], levels, label)


def _importance(explanation: Explanation) -> list[Panel]:
    names = [plots.shortened(name, NAME) for name in explanation.names]
    measures = {
        "Sensitivity": explanation.sensitivity,
        "Share of effect": explanation.effect,
        "Share of weights": explanation.weight_importance,
        "RMSE rise, shuffled": explanation.permutation_importance,
    }
    panels: list[Panel] = [partial(_bars, names, v, label) for label, v in measures.items() if v is not None]
    return [*panels, partial(_removal, explanation.removal)] if explanation.removal else panels


def _bars(names: list[str], values: Array, label: str, axes: Axes) -> None:
    runs = np.atleast_2d(values)
    shown = [column for column in ranking(runs.mean(axis=0)) if not np.isnan(runs[0, column])][:MAX_BARS]
    plots.importance_bars(axes, [names[column] for column in shown], runs[:, shown], label)


def _removal(removal: Table, axes: Axes) -> None:
    """The first step, and the last few."""
    steps = [0, *range(1, len(removal["rmse"]))[1 - MAX_BARS :]]
    names = [f"− {plots.shortened(removal['removed'][step], NAME)}" if step else "all" for step in steps]
    plots.bars(axes, names, [removal["rmse"][step] for step in steps], "RMSE as inputs go")


def _response(explanation: Explanation, name: str, response: Response, first: bool, axes: Axes) -> None:
    problem = explanation.model.problem
    labels = plots.titled(problem.quantity(name)), plots.titled(problem.target)
    plots.response_curve(axes, response.values, response.curves, *labels)
    if response.base is not None:
        median = plots.curve_quantiles(response.base, 0.5)
        axes.plot(response.values, median, "--", color="C1", linewidth=0.9, label="base")
        if first:
            axes.legend(handlelength=1.5, borderaxespad=0)
