"""The bar paper's figures."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from frpbond.problems.units import heading
from frpbond.report import plots
from frpbond.report.papers.panels import (
    Plate,
    both_ways,
    equation_parities,
    histogram,
    lines,
    row_by_row,
    titled,
)
from frpbond.workflows.papers.result import EQUATION, LEARNER, PaperResult


def figures(result: PaperResult) -> Iterator[Plate]:
    found, tests = result.findings, result.tests[-1]
    learners, inputs = found.trials[LEARNER], found.details["inputs"]
    numeric = [q for q in map(tests.problem.quantity, [*inputs, "tau"]) if not q.choices]
    spreads = [histogram(tests.columns[q.name], heading(q.name, q.unit)) for q in numeric]
    yield Plate(
        "distributions", "statistics", "How the tests are distributed (Figure 2).", spreads, 5, 2.0, 2.3
    )

    test = learners["ELM"].pairs("test")[0][0]
    predicted = {name: trial.pairs("test")[0][1] for name, trial in learners.items()}
    order, places = np.argsort(test, kind="stable"), np.arange(1, len(test) + 1)
    ratios = {name: (values / test)[order] for name, values in predicted.items()}
    errors = {name: 100 * np.abs(values - 1) for name, values in ratios.items()}
    rows = [
        row_by_row(test, predicted, "Test rows", found.quantity),
        lines(ratios, "Test rows, in rising order", "Predicted / test", x=places),
        lines(errors, "Test rows, in rising order", "Relative error %", x=places),
    ]
    caption = (
        "The first split's test rows: the predictions, their ratios and their errors (Figures 4, 6 and 7)."
    )
    yield Plate("test-rows", "test-rows", caption, rows, 3, 2.8, 3.8)
    yield both_ways(result, "models", "models", learners, "The two models (Figure 5)")

    shares = [
        titled(
            name, partial(plots.importance_bars, names=inputs, importance=runs, label="Relative importance %")
        )
        for name, runs in found.details["importance"].items()
    ]
    caption = "Relative importance, as the mean and deviation over the splits (Figure 8)."
    yield Plate("importance", "importance", caption, shares, height=2.4, width=3.8)
    yield equation_parities(
        result, found.trials[EQUATION], "The equations against the tests to which they apply."
    )
