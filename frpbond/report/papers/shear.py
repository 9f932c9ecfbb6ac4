"""The shear paper's figures."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from frpbond.report import plots
from frpbond.report.papers.panels import (
    Panel,
    Plate,
    both_ways,
    equation_parities,
    parity,
    reach,
    row_by_row,
    titled,
)
from frpbond.workflows.papers import shear
from frpbond.workflows.papers.result import EQUATION, LEARNER, PaperResult
from frpbond.workflows.papers.trial import Trial
from frpbond.workflows.papers.whole.scoring import Score, best_equations
from frpbond.workflows.papers.whole.shear import SEARCHED, best_run
from frpbond.workflows.study import Results

MAX_TYPES = 8  # in a figure
SIDES = {"train": "Training", "test": "Test"}


def figures(result: PaperResult) -> Iterator[Plate]:
    found, search = result.findings, result.findings.details["search"]
    name, trial = next(iter(found.trials[LEARNER].items()))
    caption = "Networks with one hidden layer, as the mean and deviation over the splits (Figure 5)."
    yield Plate(
        "one-layer", "search", caption, [partial(_one_layer, search, s) for s in SEARCHED], 3, 2.7, 4.1
    )
    for number, (side, word) in enumerate(SIDES.items(), 6):
        maps = [
            _two_layers(search, score, side, statistic)
            for statistic, score in product(("mean", "sd"), SEARCHED)
        ]
        caption = f"Networks with two hidden layers, on the {word.lower()} rows (Figure {number}). Lighter is better."
        yield Plate(f"two-layers-{word.lower()}", "search", caption, maps, 3, 2.5, 3.6)
    yield both_ways(result, "networks", "networks", found.trials[LEARNER], "The best networks")

    settling: list[Panel] = [
        partial(
            plots.convergence,
            scores={f"{part} rows": trial.scores(score.metric, part) for part in ("training", "test")},
            metric=score.label.split()[0],
        )
        for score in SEARCHED
    ]
    caption = f"The running means of {name}, with a band of ±1% (Figure 4)."
    yield Plate("convergence", "convergence", caption, settling, 3, 2.7, 4.1)
    yield _best_run(name, trial, found.quantity)
    types = [
        titled(title, _by_type(trial, labels, score))
        for (title, labels), score in product(found.details["types"].items(), SEARCHED)
    ]
    caption = (
        "The commonest types, scored on all rows: the mean and deviation over the splits (Figures 10 and 11)."
    )
    yield Plate("types", "types", caption, types, 3, 2.1, 3.6)
    yield equation_parities(
        result, best_equations(found.trials[EQUATION]), "The best equations against the tests."
    )


def _layers(search: Results, depth: int) -> dict[int, tuple[int, ...]]:
    """By each model's index, its hidden layers, if it has that many."""
    every = (recipe.settings["hidden"] for recipe in search.recipes)
    return {model: hidden for model, hidden in enumerate(every) if len(hidden) == depth}


def _one_layer(search: Results, score: Score, axes: Axes) -> None:
    layers = _layers(search, 1)
    for side, word in SIDES.items():
        mean, sd = (search.statistics(score.key, side)[key][list(layers)] for key in ("mean", "sd"))
        label = f"{word.lower()} rows"
        axes.errorbar(
            np.ravel(list(layers.values())), mean, sd, fmt="o-", markersize=3, linewidth=1, label=label
        )
    axes.set(xlabel="Hidden neurons", ylabel=score.label)
    axes.locator_params("x", integer=True)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.97), ncols=2, fontsize="small")


def _two_layers(search: Results, score: Score, side: str, statistic: str) -> Panel:
    layers = _layers(search, 2)
    sizes = sorted({first for first, _ in layers.values()})
    return partial(
        plots.heat_map,
        values=search.statistics(score.key, side)[statistic][list(layers)].reshape(len(sizes), -1),
        rows=sizes,
        columns=sizes,
        label=f"{score.label}, {statistic}",
        higher_is_better=score.key == "r2" and statistic == "mean",
    )


def _best_run(name: str, trial: Trial, quantity: str) -> Plate:
    pairs = {part: trial.pairs(part)[best_run(trial)] for part in ("training", "test", "all")}
    panels = [
        row_by_row(test, {name: predicted}, f"{part.capitalize()} rows", quantity)
        for part, (test, predicted) in pairs.items()
    ]
    panels += [
        parity(f"{part.capitalize()} rows", {"": pair}, quantity, reach(trial))
        for part, pair in pairs.items()
    ]
    return Plate(
        "best-run", "best-run", "The run with the best test R² (Figures 8 and 9).", panels, 3, 2.8, 3.6
    )


def _by_type(trial: Trial, labels: Any, score: Score) -> Panel:
    errors = shear.errors_by_type(trial, labels, score.metric)
    commonest = dict(Counter(map(str, labels)).most_common(MAX_TYPES))
    known = {label: runs for label, runs in errors.items() if label in commonest and not np.isnan(runs).any()}
    means, deviations = (
        [runs.mean() for runs in known.values()],
        [runs.std(ddof=1) for runs in known.values()],
    )
    return partial(
        plots.bars,
        names=list(map(plots.shortened, known)),
        values=means,
        label=score.label,
        spread=deviations,
    )
