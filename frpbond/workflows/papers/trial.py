"""One estimator under a paper's repeated random split and on unseen series, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask
from frpbond.errors import InputError
from frpbond.evaluate.metrics import Metric
from frpbond.evaluate.splits import Fold, random_split, series_folds
from frpbond.learn.base import Regressor
from frpbond.models.predictors.learned import seeded
from frpbond.problems import get_problem
from frpbond.problems.problem import Outcome
from frpbond.workflows.holdout import groups_to_hold_out

PARTS = ("training", "test", "all", "unseen")


@dataclass(frozen=True)
class Repeats:
    """How often to fit: once on each random split, and `rounds` times through `folds` folds of whole series."""

    splits: int = 10
    rounds: int = 3
    folds: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.splits, self.rounds) < 1 or self.folds < 2:
            raise InputError(f"{self}: ask for at least 1 split, 1 round and 2 folds")

    def seeds(self, count: int) -> list[int]:
        """The first seeds stay the same when more are asked for."""
        return np.random.SeedSequence(self.seed).generate_state(count).tolist()


DEFAULT_REPEATS = Repeats()


@dataclass(frozen=True)
class Trial:
    X: Array
    measured: Array
    estimators: list[Regressor]  # one for each random split
    is_test: Mask  # splits by rows
    predicted: Array  # splits by rows
    unseen: Array  # rounds by rows, each by a fit that saw nothing of the row's series

    def runs(self, part: str) -> list[tuple[Indices, Array]]:
        """For each run, the part's rows, and the predictions of all rows. "all" joins training and test."""
        if part not in PARTS:
            raise InputError(f"part is {part!r}: choose from {', '.join(PARTS)}")
        if part in ("all", "unseen"):
            return [(np.arange(len(run)), run) for run in (self.predicted if part == "all" else self.unseen)]
        chosen = self.is_test if part == "test" else ~self.is_test
        return [(np.flatnonzero(rows), run) for rows, run in zip(chosen, self.predicted, strict=True)]

    def pairs(self, part: str) -> list[tuple[Array, Array]]:
        """(test, predicted) for each run."""
        return [(self.measured[rows], run[rows]) for rows, run in self.runs(part)]

    def scores(self, metric: Metric, part: str) -> Array:
        """One score for each run."""
        return np.array([metric(*pair) for pair in self.pairs(part)])


def run_trial(
    estimator: Regressor, X: Array, y: Array, groups: Indices, training_share: float, repeats: Repeats
) -> Trial:
    """Fit copies of `estimator`. Equal `repeats` give every estimator the same splits."""
    is_test, estimators = np.zeros((repeats.splits, len(y)), dtype=bool), []
    for split, seed in enumerate(repeats.seeds(repeats.splits)):
        training, test = random_split(len(y), (training_share, 1 - training_share), seed)
        is_test[split, test] = True
        estimators.append(seeded(estimator, seed).fit(X[training], y[training]))
    predicted = np.array([fitted.predict(X) for fitted in estimators])
    folds = series_folds(groups, repeats.folds)
    draws = repeats.rounds if "random_state" in estimator.get_params() else 1
    unseen = np.array([out_of_fold(seeded(estimator, seed), X, y, folds) for seed in repeats.seeds(draws)])
    return Trial(X, y, estimators, is_test, predicted, unseen)


def out_of_fold(estimator: Regressor, X: Array, y: Array, folds: Sequence[Fold]) -> Array:
    """Each row's prediction by the fit that did not see it."""
    predicted = np.full(len(y), np.nan)
    for training, test in folds:
        predicted[test] = estimator.fit(X[training], y[training]).predict(X[test])
    return predicted


def whole_groups(problem: str, columns: Columns, series: Indices | None) -> Indices:
    """Labels of the rows that are held out together: series, or replicates where no series are named."""
    return groups_to_hold_out(get_problem(problem), columns, series).labels


def matrix(columns: Columns, names: Sequence[str]) -> Array:
    """The named columns side by side. A paper's network needs every one of them for every test."""
    for name in names:
        if name not in columns or np.isnan(columns[name]).any():
            raise InputError(f"{name} is absent from some tests: give it, or leave those tests out")
    return np.column_stack([columns[name] for name in names])


def outcomes(problem: str, columns: Columns, equations: Sequence[str]) -> dict[str, Outcome]:
    """What each of a problem's named equations gives for these tests."""
    known = get_problem(problem)
    inputs = known.prepare({q.name: columns[q.name] for q in known.inputs if q.name in columns})
    return {name: known.evaluate(known.equation(name), inputs) for name in equations}


def score_known(metric: Metric, test: Array, predicted: Array) -> float:
    """The score of the tests that have a prediction, or NaN if none has."""
    known = ~np.isnan(predicted)
    return metric(test[known], predicted[known]) if known.any() else np.nan
