"""The bar paper (Li, Liu and Cheng, Buildings 2022, 12, 1654): ELM against PSO-ELM, and signed importance.

`columns` hold the inputs and tau, in the units of the `bar` problem. The paper's inputs are the default; name
others where the tests lack some of them.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from frpbond.arrays import Array, Columns, Indices
from frpbond.evaluate.importance import signed_importance
from frpbond.evaluate.metrics import Metric
from frpbond.evaluate.splits import random_folds
from frpbond.learn import ELM, PSOELM
from frpbond.learn.base import Regressor
from frpbond.workflows.papers.runner import HERE, Batch, Runner
from frpbond.workflows.papers.trial import (
    DEFAULT_REPEATS,
    Holdouts,
    Repeats,
    Trial,
    matrix,
    out_of_fold,
    run_trials,
    whole_groups,
)

INPUTS = ("position", "surface", "db", "fc", "c_db", "l_db")
HIDDEN = 35
TRAINING_SHARE = 178 / 222


def machines(hidden: int = HIDDEN, ridge: float | str = 0.0, iterations: int = 100) -> dict[str, Regressor]:
    """The paper's two models. It solves by the plain pseudoinverse; ridge="auto" is safer on new series."""
    return {"ELM": ELM(hidden, ridge=ridge), "PSO-ELM": PSOELM(hidden, ridge=ridge, iterations=iterations)}


def compare_machines(
    columns: Columns,
    series: Indices | None = None,
    *,
    inputs: Sequence[str] = INPUTS,
    models: dict[str, Regressor] | None = None,
    repeats: Repeats = DEFAULT_REPEATS,
    runner: Runner = HERE,
) -> dict[str, Trial]:
    """Table 3: each of `models`, by default `machines()`, on the same 80/20 splits."""
    X = matrix(columns, inputs)
    holdouts = Holdouts.draw(whole_groups("bar", columns, series), TRAINING_SHARE, repeats)
    chosen = {name: (model, X) for name, model in (models or machines()).items()}
    return run_trials(chosen, columns["tau"], holdouts, runner)


def cross_validate(trial: Trial, metric: Metric, repeats: Repeats = DEFAULT_REPEATS) -> Array:
    """Section 3.3's random 10-fold inside the training rows: a pooled score for each of the first splits."""
    return np.array([metric(*pair) for pair in cross_validated_pairs(trial, repeats)])


def cross_validated_pairs(
    trial: Trial, repeats: Repeats, runner: Runner = HERE, stage: str = "cross-validation"
) -> list[tuple[Array, Array]]:
    """(test, predicted) of the training rows, in `repeats.folds` folds, for each of the first splits."""
    batches, all_folds = [], []
    for is_test, seed in zip(trial.is_test, repeats.seeds(repeats.rounds), strict=False):
        X, y = trial.X[~is_test], trial.measured[~is_test]
        all_folds.append(folds := random_folds(len(y), repeats.folds, seed))
        batches.append(Batch(trial.estimators[0], X, y, [(training, seed) for training, _ in folds]))
    return [
        (batch.y, out_of_fold((fit.predict(batch.X) for fit in fits), folds))
        for batch, fits, folds in zip(batches, runner.fit(stage, batches), all_folds, strict=True)
    ]


def relative_importance(trial: Trial, categories: Sequence[int] = ()) -> Array:
    """Figure 8, for each split's fit: each input's share of the effect, negative where more gives less.

    `categories` are the columns that hold codes. A fit is arbitrary between two codes, so it is interpolated there.
    """
    return np.array(
        [
            signed_importance(partial(_between_codes, model, list(categories)), trial.X[~is_test])
            for model, is_test in zip(trial.estimators, trial.is_test, strict=True)
        ]
    )


def _between_codes(model: Regressor, categories: list[int], X: Array) -> Array:
    """At most one code of a row may be fractional."""
    below, above = X.copy(), X.copy()
    below[:, categories], above[:, categories] = np.floor(X[:, categories]), np.ceil(X[:, categories])
    share = (X - below).sum(axis=1)
    return (1 - share) * model.predict(below) + share * model.predict(above)
