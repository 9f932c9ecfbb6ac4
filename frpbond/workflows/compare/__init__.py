"""Score every equation and model on a user's tests."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from frpbond.arrays import Array, Columns, Mask, take
from frpbond.errors import InputError, option
from frpbond.evaluate.reliability import input_cov, resistance_factor
from frpbond.evaluate.resampling import Resampler
from frpbond.evaluate.splits import series_folds
from frpbond.models.catalogue import find_model, ready_names
from frpbond.models.model import Model
from frpbond.models.predictors.learned import ESTIMATORS
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.problem import Problem
from frpbond.problems.sizing import BETA
from frpbond.tables.specimens import Specimens
from frpbond.workflows.compare.comparison import KINDS, Comparison, Entry, ranking_metric
from frpbond.workflows.compare.methods import Predictions
from frpbond.workflows.holdout import Grouping, group_tests
from frpbond.workflows.recipes import Progress, Recipe

__all__ = ["Comparison", "compare", "ranking_metric"]

FOLDS = 5
REFIT = (RECOMMENDED, *ESTIMATORS)
FEW_SERIES = 5  # resampling fewer understates the uncertainty
MAX_GROUPS = 200
MAX_TESTS_FOR_SCATTER = 1000
BLANK = "(blank)"

Names = str | Sequence[str]  # a list, or text such as "a,b" or "none"


def compare(
    tests: Specimens,
    *,
    models: Mapping[str, Model] | None = None,
    methods: Names | None = None,
    refit: Names | None = None,
    beta: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """Equations, shipped models and `models` predict as they are. Those in `refit` learn from these tests in folds.

    `methods` limits the equations and shipped models, and also the refitted ones unless `refit` names them.
    """
    problem, columns, own = tests.problem, tests.columns, models or {}
    beta = None if beta is None else BETA.single(beta)
    chosen = _chosen(problem, methods, own)
    refitted = [name for name in REFIT if name in chosen] if refit is None else _listed(refit)
    members, scatter = _members(tests), 0.0 if beta is None else _input_scatter(problem, columns, beta)
    grouping = group_tests(problem, columns, tests.series)
    folds = series_folds(grouping.labels, FOLDS) if grouping.count > 1 else []

    found = Predictions(problem, columns, notes=[grouping.describe(), *_caution(grouping)])
    found.add_shipped([name for name in problem.shipped if name in chosen])
    found.add_own(own)
    found.add_refitted([Recipe(name, seed=seed) for name in refitted], grouping, folds, progress, executor)
    found.add_equations([equation for equation in problem.equations if equation.name in chosen])
    if not found.entries:
        raise InputError(f"there is nothing to compare. {' '.join(found.notes[1:])}".strip())

    def scored(entries: list[Entry], rows: Mask) -> list[Entry]:
        return _scored(entries, rows, columns[problem.target.name], grouping, beta, scatter, seed)

    error = ranking_metric(problem)
    entries = scored(found.entries, np.ones(len(grouping.labels), dtype=bool))
    entries.sort(key=lambda entry: (KINDS.index(entry.kind), entry.scores[error][0]))
    groups = {label: scored(entries, rows) for label, rows in members.items()}
    notes = [*found.notes, *([] if beta is None else [_factor_note(beta, scatter)])]
    return Comparison(tests, grouping, folds, entries, members, groups, notes, beta, methods is not None)


def _listed(names: Names) -> list[str]:
    words = names.split(",") if isinstance(names, str) else names or ()
    return [word for word in dict.fromkeys(str(word).strip() for word in words) if word not in ("", "none")]


def _chosen(problem: Problem, methods: Names | None, own: Mapping[str, Model]) -> list[str]:
    known = list(dict.fromkeys([*REFIT, *ready_names(problem), *own]))
    chosen = known if methods is None else _listed(methods)
    if unknown := [name for name in chosen if name not in known]:
        hint = "".join(f" (did you mean {near}?)" for near in get_close_matches(unknown[0], known, n=1))
        raise InputError(f"{problem.name} has no method {unknown[0]!r}{hint}; choose from {', '.join(known)}")
    return chosen


def _members(tests: Specimens) -> dict[str, Mask]:
    """The rows of each group, in the order in which the groups first appear."""
    if tests.groups is None:
        return {}
    labels = dict.fromkeys(map(str, tests.groups))
    if len(labels) > MAX_GROUPS:
        raise InputError(
            f"{option('--by', 'by')} makes {len(labels):,} groups, and the limit is {MAX_GROUPS}: "
            "name a column with fewer values"
        )
    return {label or BLANK: tests.groups == label for label in labels}


def _scored(
    entries: list[Entry],
    rows: Mask,
    measured: Array,
    grouping: Grouping,
    beta: float | None,
    scatter: float,
    seed: int,
) -> list[Entry]:
    """The methods that apply to any of some tests, with their scores there."""
    resampler, scored = Resampler(measured[rows], grouping.labels[rows], seed=seed), []
    for entry in entries:
        predicted, seen = entry.predicted[rows], None if entry.seen is None else entry.seen[rows]
        if not (known := np.isfinite(predicted)).any():
            continue
        unseen, factor = known if seen is None else known & ~seen, np.nan
        if beta is not None and unseen.any():
            factor = resistance_factor(resampler.test[unseen], predicted[unseen], beta, scatter)
        scores = resampler.scores(predicted)
        scored.append(replace(entry, predicted=predicted, seen=seen, scores=scores, resistance_factor=factor))
    return scored


def _input_scatter(problem: Problem, columns: Columns, beta: float) -> float:
    """The CoV that the inputs' scatter gives a typical test's resistance. One figure serves for every method."""
    if not problem.sizing.scatter or RECOMMENDED not in ready_names(problem):
        return 0.0
    some = take(columns, slice(None, None, 1 + len(columns[problem.target.name]) // MAX_TESTS_FOR_SCATTER))
    with np.errstate(all="ignore"):
        return float(
            np.median(input_cov(find_model(problem.name).predictor.median, some, problem.sizing.scatter))
        )


def _factor_note(beta: float, scatter: float) -> str:
    inputs = (
        f"a CoV of {100 * scatter:.1f}% from the inputs' scatter" if scatter else "no scatter of the inputs"
    )
    return (
        f"The resistance factor multiplies a method's value to reach a reliability index of {beta:g}, given its "
        f"errors on those of these tests that it was not fitted to, and {inputs}. "
        "It follows Annex D of EN 1990, which is unconfirmed in part."
    )


def _caution(grouping: Grouping) -> list[str]:
    if grouping.count >= FEW_SERIES:
        return []
    return [f"With only {grouping.count} {grouping.unit} to resample, the uncertainty is larger than shown."]
