"""The durability paper's figures."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from frpbond.report import plots
from frpbond.report.papers.panels import Plate, both_ways, row_by_row, titled
from frpbond.workflows.papers.published import Printed
from frpbond.workflows.papers.result import LEARNER, PaperResult
from frpbond.workflows.papers.whole.scoring import part_name

PARTS = ("training", "test")


def figures(result: PaperResult) -> Iterator[Plate]:
    found = result.findings
    learners, runs, factors = found.trials[LEARNER], found.details["runs"], found.details["factors"]
    curves = [partial(_curves, runs, part, score) for score, part in product(("R²", "loss"), PARTS)]
    caption = (
        "Fine-tuning: R² by equation 5 (Figure 1), and the mean squared error of the scaled load (Figure 5). "
        "Each line is the median of the runs, in a band between their quartiles."
    )
    yield Plate("fine-tuning", "learners", caption, curves, 2, 2.6, 4.2)
    yield both_ways(result, "learners", "learners", learners, "The three learners (Figure 4)")
    predicted = {name: trial.pairs("test")[0][1] for name, trial in learners.items()}
    rows = row_by_row(learners["MAML"].pairs("test")[0][0], predicted, "Test rows", found.quantity)
    yield Plate("test-rows", "runs", "The test rows of the first run (Figure 3).", [rows], width=6.5)

    printed = Printed("durability/table6")
    weights = {
        "These tests": (factors, runs["MAML"]["importance"]),
        "Published": (list(printed.by("factor")), [printed[f"run{run}"] for run in range(1, 5)]),
    }
    shares = [
        titled(title, partial(plots.importance_bars, names=names, importance=values, label="Share"))
        for title, (names, values) in weights.items()
    ]
    caption = "The factors' weights, as the mean and deviation over the runs (Table 6)."
    yield Plate("weights", "weights", caption, shares, height=4.0, width=4.6)
    yield _removal(result)


def _removal(result: PaperResult) -> Plate:
    removals = result.findings.details["removals"]
    scores = {
        part_name(part, result.tests[-1]): np.array(
            [[s[f"{part} R²"] for s in run] for run in removals], dtype=float
        )
        for part in (*PARTS, "unseen")
    }
    left = np.array([step["left"] for step in removals[0]])

    def falling(axes: Axes) -> None:
        plots.curves(axes, scores, "Factors left", "R² by equation 5", x=left)
        axes.invert_xaxis()

    return Plate(
        "removal", "removal", "R² as factors are removed, with a line for each run.", [falling], width=5.5
    )


def _curves(runs: Mapping[str, Any], part: str, score: str, axes: Axes) -> None:
    steps = runs["MAML"]["steps"][0].astype(int)
    bands = {
        name: np.quantile(run[f"{part} {score}"], [0.25, 0.5, 0.75], axis=0) for name, run in runs.items()
    }
    for colour, (low, _, high) in enumerate(bands.values()):
        axes.fill_between(steps, low, high, color=f"C{colour}", alpha=0.15, linewidth=0)
    medians = {name: band[1] for name, band in bands.items()}
    plots.curves(
        axes, medians, "Fine-tuning step", f"{part.capitalize()} {score}", x=steps, log=score == "loss"
    )
