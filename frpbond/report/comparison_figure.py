"""A parity plot for each method of a comparison."""

import math
from pathlib import Path

import numpy as np

from frpbond.problems.units import heading
from frpbond.report import plots
from frpbond.report.figure import figure
from frpbond.workflows.compare import Comparison


def draw_comparison(path: str | Path, comparison: Comparison) -> None:
    entries, target = comparison.entries, comparison.problem.target
    quantity = heading(target.name, target.unit)
    columns = math.ceil(math.sqrt(len(entries)))
    with figure(path, math.ceil(len(entries) / columns), columns, panel=(2.6, 2.7)) as grid:
        panels = np.ravel(grid)
        for axes, entry in zip(panels, entries, strict=False):
            points = {entry.name: (comparison.measured, entry.predicted)}
            plots.parity(axes, points, quantity, log=not comparison.problem.from_table)
            axes.set_title(plots.literal(f"{entry.name}\n{entry.kind}, MAPE {entry.scores['mape'][0]:.1f}%"))
        for axes in panels[len(entries) :]:
            axes.remove()
