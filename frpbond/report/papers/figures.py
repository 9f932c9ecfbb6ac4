"""Every figure of a result: the summary, the paper's own kinds, and frpbond's defaults."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.report import plots
from frpbond.report.papers import bar, durability, masonry, shear, sheet
from frpbond.report.papers.panels import Plate, both_ways
from frpbond.report.papers.text import shown
from frpbond.workflows.papers.result import DEFAULT, EQUATION, PaperResult
from frpbond.workflows.papers.whole.scoring import best_equations

MAX_BAR = 150  # % of error, so that a wild learner does not squeeze the others
OWN = {"sheet": sheet, "masonry": masonry, "bar": bar, "durability": durability, "shear": shear}


def plates(result: PaperResult) -> list[Plate]:
    defaults = both_ways(result, "defaults", "scores", result.findings.trials[DEFAULT], "frpbond's defaults")
    every = [summary(result), defaults, *OWN[result.name].figures(result)]
    return [replace(plate, data=result.data) for plate in every if plate.panels]


def find_figure(result: PaperResult, name: str) -> Plate:
    named = {plate.name: plate for plate in plates(result)}
    if name not in named:
        raise InputError(f"there is no figure {name!r}; choose from {', '.join(named)}")
    return named[name]


def summary(result: PaperResult) -> Plate:
    """Each method's error on the paper's test rows, beside its error on held-out groups."""
    kinds = {**result.findings.trials, EQUATION: best_equations(result.findings.trials[EQUATION])}
    trials = {name: trial for kind in kinds.values() for name, trial in kind.items()}
    parts = {"test": "random test rows", "unseen": result.tests[-1].unseen}

    def draw(axes: Axes) -> None:
        for shift, (part, label) in zip((-0.2, 0.2), parts.items(), strict=True):
            errors = [float(np.median(trial.scores(metrics.mape, part))) for trial in trials.values()]
            bars = axes.barh(np.arange(len(trials)) + shift, np.minimum(errors, MAX_BAR), 0.38, label=label)
            axes.bar_label(
                bars, [f" {shown(error)}{' (cut)' * (error > MAX_BAR)}" for error in errors], fontsize="small"
            )
        for edge in np.cumsum([len(kind) for kind in kinds.values() if kind])[:-1]:
            axes.axhline(edge - 0.5, color="0.75", linewidth=0.7)
        axes.set_yticks(range(len(trials)), [plots.literal(name) for name in trials])
        axes.set(xlabel="MAPE %", ylim=(len(trials) - 0.5, -0.5), xmargin=0.15)
        axes.grid(visible=False, axis="y")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, handlelength=1, columnspacing=1)

    caption = "The median error of each method in the table above."
    return Plate("scores", "scores", caption, [draw], height=0.9 + 0.34 * len(trials), width=7.5)
