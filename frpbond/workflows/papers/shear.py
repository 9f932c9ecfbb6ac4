"""The shear paper: a Monte Carlo search over Bayesian networks, and errors by type of reinforcement.

`columns` hold the nine inputs and V, in the units of the `shear` problem. The paper's beams all have stirrups.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Columns, Indices
from frpbond.errors import InputError
from frpbond.evaluate.metrics import Metric
from frpbond.learn import BayesianNet
from frpbond.problems import get_problem
from frpbond.workflows.papers.runner import HERE, Runner
from frpbond.workflows.papers.trial import (
    DEFAULT_REPEATS,
    Holdouts,
    Repeats,
    Trial,
    matrix,
    run_trials,
    whole_groups,
)
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.study import Results, Study

INPUTS = ("bw", "d", "a_d", "fc", "rho_f", "Ef", "rho_v", "fv", "Ev")
SPLIT = (0.7, 0.3)
NEURONS = range(10, 21)
RUNS = 500
ACTIVATION = "tanh"  # its "sigmoid", read as the default hidden unit of the MATLAB toolbox that it used
MIN_OF_A_TYPE = 3  # beams in a run, for a score


def architectures(neurons: Sequence[int] = NEURONS) -> list[tuple[int, ...]]:
    """Table 4's networks: one hidden layer, then two.

    >>> architectures([10, 20])
    [(10,), (20,), (10, 10), (10, 20), (20, 10), (20, 20)]
    """
    return [*product(neurons), *product(neurons, neurons)]


def plan_search(
    columns: Columns,
    series: Indices | None = None,
    *,
    hidden: Sequence[tuple[int, ...]] | None = None,
    runs: int = RUNS,
    split: str = "random",
    seed: int = 0,
) -> Study:
    """The search, for `run_study`: by default the paper's 66,000 fits. split="series" holds out whole series."""
    settings = {"activation": ACTIVATION, "log": False, "base": "none"}
    layers = architectures() if hidden is None else hidden
    recipes = [Recipe("bayes", {"hidden": sizes, **settings}) for sizes in layers]
    return Study.plan(
        get_problem("shear"),
        columns,
        series,
        recipes,
        repeats=runs,
        split=split,
        test_fraction=SPLIT[1],
        seed=seed,
    )


def best_architectures(results: Results, metric: str = "r2") -> dict[int, int]:
    """For each number of hidden layers, the index of the model with the best mean test score."""
    recipes, best = results.recipes, dict[int, int]()
    for model in results.ranking(metric):
        best.setdefault(len(recipes[model].settings["hidden"]), model)
    return dict(sorted(best.items()))


def typical_network(
    columns: Columns,
    series: Indices | None = None,
    *,
    hidden: int | tuple[int, ...] = 17,
    repeats: Repeats = DEFAULT_REPEATS,
    runner: Runner = HERE,
) -> Trial:
    """One architecture with every prediction kept, for section 5.3 and for `errors_by_type`."""
    holdouts = Holdouts.draw(whole_groups("shear", columns, series), SPLIT[0], repeats)
    name, network = network_name(hidden), BayesianNet(hidden, activation=ACTIVATION)
    return run_trials({name: (network, matrix(columns, INPUTS))}, columns["V"], holdouts, runner, name)[name]


def network_name(hidden: int | tuple[int, ...]) -> str:
    """
    >>> network_name(17), network_name((10, 20))
    ('9-17-1', '9-10-20-1')
    """
    return "-".join(map(str, [len(INPUTS), *np.ravel(hidden), 1]))


def errors_by_type(trial: Trial, types: ArrayLike, metric: Metric, part: str = "all") -> dict[str, Array]:
    """Figures 10 and 11: for each label in `types`, its score in each run. NaN marks a run with too few of it.

    The paper does not say which beams it scores. Its errors are the size of those of the part "all".
    """
    labels = np.asarray(types)
    if labels.shape != trial.measured.shape:
        raise InputError(
            f"types has shape {labels.shape}: give a label for each of {len(trial.measured)} beams"
        )

    def score(rows: Indices, predicted: Array) -> float:
        return metric(trial.measured[rows], predicted[rows]) if len(rows) >= MIN_OF_A_TYPE else np.nan

    return {
        str(label): np.array([score(rows[labels[rows] == label], run) for rows, run in trial.runs(part)])
        for label in np.unique(labels)
    }
