"""The bar paper (Li, Liu and Cheng, Buildings 2022, 12, 1654): ELM against PSO-ELM, and signed importance.

`columns` hold the inputs and tau, in the units of the `bar` problem. The paper's inputs are the default; name
others where the tests lack some of them.
"""

from collections.abc import Sequence

import numpy as np

from frpbond.arrays import Array, Columns, Indices
from frpbond.evaluate.importance import signed_importance
from frpbond.evaluate.metrics import Metric, correlation
from frpbond.evaluate.splits import random_folds
from frpbond.learn import ELM, PSOELM
from frpbond.learn.base import Regressor
from frpbond.models.predictors.learned import seeded
from frpbond.workflows.papers.trial import (
    DEFAULT_REPEATS,
    Repeats,
    Trial,
    matrix,
    out_of_fold,
    run_trial,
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
) -> dict[str, Trial]:
    """Table 3: each of `models`, by default `machines()`, on the same 80/20 splits."""
    X, whole = matrix(columns, inputs), whole_groups("bar", columns, series)
    return {
        name: run_trial(model, X, columns["tau"], whole, TRAINING_SHARE, repeats)
        for name, model in (models or machines()).items()
    }


def cross_validate(trial: Trial, metric: Metric, repeats: Repeats = DEFAULT_REPEATS) -> Array:
    """Section 3.3's random 10-fold inside the training rows: a pooled score for each of the first splits."""
    scores = []
    for model, is_test, seed in zip(
        trial.estimators, trial.is_test, repeats.seeds(repeats.rounds), strict=False
    ):
        X, y = trial.X[~is_test], trial.measured[~is_test]
        folds = random_folds(len(y), repeats.folds, seed)
        scores.append(metric(y, out_of_fold(seeded(model, seed), X, y, folds)))
    return np.array(scores)


def relative_importance(trial: Trial) -> Array:
    """Figure 8, for each split's fit: each input's share of the effect, negative where more gives less."""
    fits = zip(trial.estimators, trial.is_test, strict=True)
    return np.array([signed_importance(model.predict, trial.X[~is_test]) for model, is_test in fits])


def statistics(columns: Columns, inputs: Sequence[str] = INPUTS) -> dict[str, dict[str, float]]:
    """Table 1: each quantity's range, centre, sample deviation and correlation with tau."""
    names = [*inputs, "tau"]
    return {
        name: {
            "max": values.max(),
            "min": values.min(),
            "median": float(np.median(values)),
            "mean": values.mean(),
            "sd": values.std(ddof=1),
            "correlation": correlation(values, columns["tau"]),
        }
        for name, values in zip(names, matrix(columns, names).T, strict=True)
    }
