"""A study in one picture: each model's scores, their convergence, and a heat map of any two-way grid."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from frpbond.report import plots
from frpbond.report.figure import Picture, print_figure
from frpbond.workflows.study.results import HIGHER_IS_BETTER, Results

MAX_MODELS = 15
PANEL_HEIGHT = 55  # mm


def draw_study(path: str | Path | None, results: Results, metric: str, width: float) -> Picture:
    order, labels, scores = results.ranking(metric)[:MAX_MODELS], results.labels(), results.scores(metric)
    grid = _two_way_grid(results)
    heights = [plots.AXIS_HEIGHT + plots.ROW_HEIGHT * (len(order) + 3), *[PANEL_HEIGHT] * (2 if grid else 1)]
    with print_figure(path, width, wide=heights) as (page, axes):
        page.suptitle(results.settings["protocol"], fontsize=7, wrap=True)
        _spreads(axes[0], results, order, metric)
        leaders = {labels[model]: scores[model][~np.isnan(scores[model])] for model in order[:5]}
        plots.convergence(axes[1], {label: runs for label, runs in leaders.items() if len(runs)}, metric)
        if grid:
            _heat_map(axes[2], results, metric, *grid)
    return page


def _spreads(axes: Axes, results: Results, models: list[int], metric: str) -> None:
    statistics = {name: values[models] for name, values in results.statistics(metric).items()}
    places, labels = range(len(models)), results.labels()
    axes.hlines(places, statistics["p5"], statistics["p95"], color="C0", linewidth=1.2)
    axes.plot(statistics["mean"], places, "o", color="C0", markersize=4)
    axes.set_yticks(places, [plots.literal(labels[model]) for model in models])
    axes.set(xlabel=f"Test {metric}: mean, and\n5% to 95% of splits", ylim=(len(models) - 0.5, -0.5))


def _two_way_grid(results: Results) -> tuple[list[str], dict[tuple[Any, ...], int]] | None:
    """The names of two axes and the model at each place: two hidden layers, or else two settings that vary."""
    recipes, varying = results.recipes, results.varying()
    if len({recipe.name for recipe in recipes}) > 1:
        return None
    if varying == ["hidden"]:
        layers = {
            r.settings["hidden"]: model
            for model, r in enumerate(recipes)
            if np.size(r.settings["hidden"]) == 2
        }
        return (["First hidden layer", "Second hidden layer"], layers) if len(layers) > 1 else None
    if len(varying) == 2:
        return varying, {
            tuple(r.settings[name] for name in varying): model for model, r in enumerate(recipes)
        }
    return None


def _heat_map(
    axes: Axes, results: Results, metric: str, names: list[str], models: dict[tuple[Any, ...], int]
) -> None:
    rows, columns = (list(dict.fromkeys(values)) for values in zip(*models, strict=True))
    means = results.statistics(metric)["mean"]
    values = [[means[models[r, c]] if (r, c) in models else np.nan for c in columns] for r in rows]
    plots.heat_map(
        axes,
        values,
        rows,
        columns,
        row_label=names[0],
        column_label=names[1],
        label=f"Mean test {metric}",
        higher_is_better=metric in HIGHER_IS_BETTER,
    )
