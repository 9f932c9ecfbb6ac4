"""How a model's inputs act, in one picture."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from frpbond.arrays import Array
from frpbond.evaluate.importance import ranking
from frpbond.report import plots
from frpbond.report.figure import Picture, check_choice, print_figure
from frpbond.results import COLUMN_WIDTH, Table
from frpbond.workflows.explain import FIGURES, Explanation, Response
from frpbond.workflows.explain.shapley import ShapleyValues

Panel = Callable[[Axes], None]
WidePanel = tuple[Panel, float]  # with its height in mm

MAX_INPUTS, MAX_CURVES = 10, 6  # in each part, where the figure has all three
MAX_INPUTS_ALONE, MAX_DOTS = 24, 2000
SHAPLEY_ROW, MIN_SHAPLEY_HEIGHT = 6, 38  # mm
SHORT_NAME, SHORT_LABEL = 10, 22  # characters that fit beside a small panel, and under it


def draw_explanation(
    path: str | Path | None, explanation: Explanation, figure: str | None = None, width: float = COLUMN_WIDTH
) -> Picture:
    """Each part shows the inputs that matter most."""
    check_choice(figure, FIGURES)
    most, names = MAX_INPUTS_ALONE if figure else MAX_INPUTS, explanation.probe.names
    summary = figure == "shapley" or (figure is None and explanation.has_shapley)
    wide = [_summary(explanation.shapley_sample, most)] if summary else []
    small = _importance(explanation, most) if figure in (None, "importance") else []
    if len(names) > MAX_INPUTS or max(map(len, names)) > SHORT_NAME:
        height = plots.AXIS_HEIGHT + plots.ROW_HEIGHT * min(len(names), most)
        wide, small = [*wide, *((bars, height) for bars in small)], []
    if figure in (None, "responses"):
        responses = list(explanation.responses.items())[: most if figure else MAX_CURVES]
        small += [partial(_response, explanation, *item, index == 0) for index, item in enumerate(responses)]
    return _draw(path, width, wide if wide or small else [_summary(explanation.shapley_sample, most)], small)


def draw_shapley(path: str | Path | None, shapley: ShapleyValues, width: float = COLUMN_WIDTH) -> Picture:
    return _draw(path, width, [_summary(shapley, MAX_INPUTS_ALONE)], [])


def _draw(
    path: str | Path | None, width: float, wide: Sequence[WidePanel], small: Sequence[Panel]
) -> Picture:
    with print_figure(path, width, [height for _, height in wide], len(small)) as (page, grid):
        for draw, axes in zip([*(draw for draw, _ in wide), *small], grid, strict=True):
            draw(axes)
    return page


def _summary(shapley: ShapleyValues, most: int) -> WidePanel:
    columns = ranking(shapley.importance)[:most]
    known = np.flatnonzero(np.isfinite(shapley.values[:, 0]))
    shown = np.ix_(known[:: 1 + len(known) // MAX_DOTS], columns)
    inputs = [shapley.inputs[column] for column in columns]
    levels = np.where([bool(q.choices) for q in inputs], np.nan, shapley.levels[shown])
    names, label = (
        [plots.shortened(q.name) for q in inputs],
        f"Shapley value for {plots.titled(shapley.target)}",
    )
    height = max(plots.AXIS_HEIGHT + SHAPLEY_ROW * len(names), MIN_SHAPLEY_HEIGHT)
    return lambda axes: plots.shapley_summary(axes, names, shapley.values[shown], levels, label), height


def _importance(explanation: Explanation, most: int) -> list[Panel]:
    names = list(map(plots.shortened, explanation.names))
    measures = {
        "Sensitivity": explanation.sensitivity,
        "Share of effect": explanation.effect,
        "Share of weights": explanation.weight_importance,
        "RMSE rise, shuffled": explanation.permutation_importance,
    }
    panels: list[Panel] = [
        partial(_bars, names, v, label, most) for label, v in measures.items() if v is not None
    ]
    return [*panels, partial(_removal, explanation.removal, most)] if explanation.removal else panels


def _bars(names: list[str], values: Array, label: str, most: int, axes: Axes) -> None:
    runs = np.atleast_2d(values)
    shown = [column for column in ranking(runs.mean(axis=0)) if not np.isnan(runs[0, column])][:most]
    plots.importance_bars(axes, [names[column] for column in shown], runs[:, shown], label)


def _removal(removal: Table, most: int, axes: Axes) -> None:
    """The first step, and the last few."""
    steps = [0, *range(1, len(removal["rmse"]))[1 - most :]]
    names = [f"− {plots.shortened(removal['removed'][step])}" if step else "all" for step in steps]
    plots.bars(axes, names, [removal["rmse"][step] for step in steps], "RMSE as inputs go")


def _response(explanation: Explanation, name: str, response: Response, first: bool, axes: Axes) -> None:
    problem = explanation.model.problem
    labels = (textwrap.fill(plots.titled(q), SHORT_LABEL) for q in (problem.quantity(name), problem.target))
    plots.response_curve(axes, response.values, response.curves, *labels)
    if response.base is not None:
        median = plots.curve_quantiles(response.base, 0.5)
        axes.plot(response.values, median, "--", color="C1", linewidth=0.9, label="base")
        if first:
            axes.legend(handlelength=1.5, borderaxespad=0)
