"""How a model's inputs act, in one picture."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from frpbond.problems.units import heading
from frpbond.report import plots
from frpbond.report.figure import figure
from frpbond.workflows.explain import Explanation, Removal

COLUMNS = 3
MAX_CURVES = 24


def draw_explanation(path: str | Path, explanation: Explanation, removal: Sequence[Removal] = ()) -> None:
    problem, names = explanation.model.problem, explanation.names
    measures = {
        "Sensitivity coefficient": np.nan_to_num(explanation.sensitivity),
        "Signed share of the effect": explanation.effect,
        "Share of the weights": explanation.weight_importance,
        "Rise in RMSE when shuffled": explanation.permutation_importance,
    }
    bars = {label: values for label, values in measures.items() if values is not None}
    curves = list(explanation.responses.items())[:MAX_CURVES]
    with figure(
        path, math.ceil((len(bars) + bool(removal) + len(curves)) / COLUMNS), COLUMNS, (3.3, 2.6)
    ) as grid:
        panels = iter(np.ravel(grid))
        for label, values in bars.items():
            plots.importance_bars(next(panels), names, values, label)
        if removal:
            steps = [step.label for step in removal]
            plots.bars(next(panels), steps, [step.rmse for step in removal], "Held-out RMSE, refitted")
        for name, (values, responses) in curves:
            labels = (heading(q.name, q.unit) for q in (problem.quantity(name), problem.target))
            plots.response_curve(next(panels), values, responses, *labels)
        for unused in panels:
            unused.remove()
