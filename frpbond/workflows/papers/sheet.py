"""The sheet paper (Buildings 2025, 15, 2939): GA-BP networks on four groups of inputs, and sensitivity.

`columns` hold bc, fc, bf, Ef, tf, Lf and Pu, in the units of the `sheet` problem.
"""

from collections.abc import Mapping

import numpy as np

from frpbond.arrays import Array, Columns, Indices
from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.evaluate.sensitivity import matched_coefficients
from frpbond.learn import GABP
from frpbond.learn.base import Regressor
from frpbond.workflows.papers.runner import HERE, Runner
from frpbond.workflows.papers.trial import (
    DEFAULT_REPEATS,
    Holdouts,
    Repeats,
    Trial,
    matrix,
    outcomes,
    run_trials,
    score_known,
    whole_groups,
)

INPUTS = ("bc", "fc", "bf", "Ef", "tf", "Lf")
GROUPS = (1, 2, 3, 4)
TRAINING_SHARE = 700 / 1032

# The models of its Table 2.
EQUATIONS = (
    "tanaka",
    "yoshizawa",
    "neubauer-rostasy",
    "seracino",
    "matthys",
    "chen-teng",
    "monti",
    "kanakubo",
)

# Its equations 1 to 5, and the mean ratio.
SCORES = {
    "mad": metrics.mae,
    "rmse": metrics.rmse,
    "mape": metrics.mape,
    "iae": metrics.iae,
    "cov": metrics.cov_predicted_over_test,
    "mean_ratio": metrics.mean_predicted_over_test,
}


def input_group(columns: Columns, group: int) -> Array:
    """The network's inputs in one of the groups of section 4.1.

    >>> specimen = dict(zip(INPUTS, np.array([[200.0, 40, 100, 250, 0.1, 150]]).T))
    >>> input_group(specimen, 2).tolist()
    [[200.0, 40.0, 100.0, 5.0, 150.0]]
    """
    if group not in GROUPS:
        raise InputError(f"group is {group!r}: choose 1, 2, 3 or 4")
    bc, fc, bf, Ef, tf, Lf = matrix(columns, INPUTS).T
    groups = {
        1: (bc, fc, bf, Ef, tf, Lf),
        2: (bc, fc, bf, np.sqrt(Ef * tf), Lf),
        3: (bc, fc, Ef, tf, Lf * bf),
        4: (fc, bf / bc, Ef, tf, Lf),
    }
    return np.column_stack(groups[group])


def compare_input_groups(
    columns: Columns,
    series: Indices | None = None,
    *,
    groups: tuple[int, ...] = GROUPS,
    estimator: Regressor | None = None,
    repeats: Repeats = DEFAULT_REPEATS,
    runner: Runner = HERE,
) -> dict[int, Trial]:
    """Table 4. By default GA-BP with Table 3's settings: 6-13-1 for group 1, and 5-11-1 for the others.

    The paper scores the part "all", which holds the training rows too.
    """
    holdouts = Holdouts.draw(whole_groups("sheet", columns, series), TRAINING_SHARE, repeats)
    models = {group: (estimator or GABP(), input_group(columns, group)) for group in groups}
    return run_trials(models, columns["Pu"], holdouts, runner)


def equation_loads(columns: Columns) -> dict[str, Array]:
    """The load by each model of Table 2, in kN. NaN marks a test to which a model does not apply."""
    return {name: outcome.value for name, outcome in outcomes("sheet", columns, EQUATIONS).items()}


def scores(test: Array, predicted: Array) -> dict[str, float]:
    """The paper's scores, over the tests that have a prediction."""
    return {name: score_known(metric, test, predicted) for name, metric in SCORES.items()}


def sensitivities(
    columns: Columns, loads: Mapping[str, Array], series: Indices | None = None
) -> dict[str, dict[str, Array]]:
    """Table 7: by factor and by each of `loads`, the coefficient of every set of tests that differ in it alone.

    `loads` names the tests' loads and any models' predictions. The paper takes the mean of two such sets.
    It does not say whose effective length Le divides long bonds from short: here it is Chen and Teng's.
    """
    X, everything = matrix(columns, INPUTS), np.ones(len(columns["Lf"]), dtype=bool)
    labels = np.zeros(len(X)) if series is None else series
    long = columns["Lf"] >= outcomes("sheet", columns, ["chen-teng"])["chen-teng"].terms["Le"]
    factors = {name: (column, everything) for column, name in enumerate(INPUTS[:-1])}
    factors |= {"Lf > Le": (INPUTS.index("Lf"), long), "Lf < Le": (INPUTS.index("Lf"), ~long)}
    return {
        factor: {
            source: matched_coefficients(X[rows], load[rows], column, labels[rows])
            for source, load in loads.items()
        }
        for factor, (column, rows) in factors.items()
    }


def closest_models(test: float, models: Mapping[str, float]) -> list[str]:
    """The model, or the tied models, whose coefficient is nearest to that of the tests.

    >>> closest_models(0.384, {"network": 0.222, "chen-teng": 0.361, "neubauer-rostasy": 0.361})
    ['chen-teng', 'neubauer-rostasy']
    """
    gaps = np.abs(np.array(list(models.values())) - test)
    return [name for name, tied in zip(models, np.isclose(gaps, gaps.min()), strict=True) if tied]
