"""A comparison in one picture: a parity plot for each method, or a ranking of them all."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from frpbond.report import plots
from frpbond.report.figure import COLOURS, Picture, check_choice, panels_across, print_figure
from frpbond.results import COLUMN_WIDTH
from frpbond.workflows.compare.comparison import FIGURES, MODELS, Comparison, Entry, ranking_metric

MAX_ROWS = 4  # of parity plots on a page, unless they were asked for
MAX_POINTS = 10_000  # more are thinned
LEGEND_ROW = 3.5  # mm
NAME = 20  # characters above a panel


def draw_comparison(
    path: str | Path | None, comparison: Comparison, figure: str | None = None, width: float = COLUMN_WIDTH
) -> Picture:
    """The ranking stands above the parity plots of the best model and the best equation."""
    check_choice(figure, FIGURES)
    entries, ranking = comparison.entries, None
    fits = comparison.chosen or len(entries) <= MAX_ROWS * panels_across(width)
    if figure == "ranking" or (figure is None and not fits):
        sides = ([e for e in entries if (e.kind in MODELS) == model] for model in (True, False))
        entries, ranking = [comparison.best(side) for side in sides if side], _ranking(comparison)
    heights = [plots.dots_height(ranking)] if ranking else []
    groups = list(comparison.groups) if 1 < len(comparison.groups) <= len(COLOURS) else []
    heights += [LEGEND_ROW * (1 + math.ceil(len(groups) / 2))] * bool(groups)
    with print_figure(path, width, heights, len(entries), aspect=1.15) as (page, panels):
        if ranking:
            _rank(panels[0], comparison, ranking)
        _parities(panels[len(heights) :], comparison, entries, bool(groups))
        if not ranking and (meanings := _key(entries)):
            page.supxlabel("    ".join(meanings), fontsize="medium")
        if groups:
            key = panels[len(heights) - 1]
            key.set_axis_off()
            labels = [plots.literal(plots.shortened(label)) for label in groups]
            key.legend(panels[-1].lines[: len(groups)], labels, loc="center", ncols=2, markerscale=1.5)
    return page


def _ranking(comparison: Comparison) -> plots.Sections:
    sections: dict[str, dict[str, tuple[float, float, float]]] = {}
    for entry in comparison.entries:
        share = f" ({entry.tests:,})" * (entry.tests < len(comparison.measured))
        name = plots.shortened(entry.name) + entry.marks + share
        sections.setdefault(entry.kind.capitalize(), {})[name] = entry.scores[
            ranking_metric(comparison.problem)
        ]
    return sections


def _rank(axes: Axes, comparison: Comparison, ranking: plots.Sections) -> None:
    label = "MAPE (%)" if ranking_metric(comparison.problem) == "mape" else "RMSE"
    lines = [f"{label}, with its 90% interval", *_key(comparison.entries)]
    if any(entry.tests < len(comparison.measured) for entry in comparison.entries):
        lines.append("(n) applies to only n tests")
    plots.dots(axes, ranking, "\n".join(lines))
    errors = [value for rows in ranking.values() for value, _, _ in rows.values()]
    if max(errors) > 4 * min(errors) > 0:  # or the poorest methods would squeeze the rest together
        plots.log_scale(axes, "x")


def _parities(
    panels: Sequence[Axes], comparison: Comparison, entries: Sequence[Entry], by_group: bool
) -> None:
    """All on one scale, so that they can be compared."""
    measured, log = comparison.measured, not comparison.problem.from_table
    shown = np.arange(len(measured)) % math.ceil(len(measured) / MAX_POINTS) == 0
    members = {label: shown & rows for label, rows in comparison.members.items()} if by_group else {"": shown}
    span = np.concatenate([measured[shown], *(entry.predicted[shown] for entry in entries)])
    for axes, entry in zip(panels, entries, strict=True):
        points = {label: (measured[rows], entry.predicted[rows]) for label, rows in members.items()}
        plots.parity(axes, points, plots.titled(comparison.problem.target), log=log, span=span)
        if legend := axes.get_legend():
            legend.remove()
        axes.set_title(plots.literal(f"{plots.shortened(entry.name, NAME)}{entry.marks}\n{entry.kind}"))
        axes.text(0.04, 0.98, comparison.error(entry), transform=axes.transAxes, va="top")


def _key(entries: Sequence[Entry]) -> list[str]:
    return plots.key_to("".join(entry.marks for entry in entries))
