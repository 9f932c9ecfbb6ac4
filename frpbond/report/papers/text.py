"""A result's numbers and its conclusion in words, for the page and for the terminal."""

import math
from decimal import Decimal

import numpy as np

from frpbond.evaluate import metrics
from frpbond.workflows.papers.result import DEFAULT, EQUATION, LEARNER, Cell, PaperResult, centre
from frpbond.workflows.papers.whole.scoring import best_equations, unseen_error

BROAD = " that apply to nearly every test"


def shown(cell: Cell) -> str:
    """A cell's centre: a published value with its printed digits, and ours to three.

    >>> [shown(cell) for cell in (Decimal("15.590"), 15.59, 0.04567, 1452, 1452.3, 2.5e7, -1e-9, None)]
    ['15.590', '15.6', '0.0457', '1,452', '1,452', '2.5e+07', '0', '']
    """
    value = centre(cell)
    if isinstance(value, str | Decimal):
        return str(value)
    if value is None or not math.isfinite(value):
        return ""
    if isinstance(value, int) or 99.95 <= abs(value) < 1e6 or abs(value) < 1e-8:
        return f"{round(value):,}"
    return f"{value:.3g}" if abs(value) >= 1e6 else f"{value:#.3g}"


def conclusion(result: PaperResult) -> str:
    """The best method of each kind on the held-out groups."""
    trials, unseen = result.findings.trials, result.tests[-1].unseen
    kinds = {LEARNER: trials[LEARNER], DEFAULT: trials[DEFAULT], EQUATION: best_equations(trials[EQUATION])}
    best = {
        kind: min(each.items(), key=lambda item: unseen_error(item[1]))
        for kind, each in kinds.items()
        if each
    }
    name, trial = best.pop(LEARNER)
    random = float(np.median(trial.scores(metrics.mape, "test")))
    others = [
        f"of {kind}{BROAD * (kind == EQUATION)} is `{rival}` ({shown(unseen_error(its))}%)"
        for kind, (rival, its) in best.items()
    ]
    return (
        f"On {unseen} the best of the paper's learners is `{name}`, with a mean error of {shown(unseen_error(trial))}% "
        f"({shown(random)}% on the test rows of random splits). The best {', and the best '.join(others)}."
    )
