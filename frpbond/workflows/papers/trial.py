"""Estimators under a paper's repeated random split and on unseen series, side by side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple, TypeVar

import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask
from frpbond.errors import InputError
from frpbond.evaluate.metrics import Metric
from frpbond.evaluate.splits import Fold, random_split, series_folds
from frpbond.learn.base import Regressor
from frpbond.problems import get_problem
from frpbond.problems.problem import Outcome
from frpbond.workflows.holdout import groups_to_hold_out
from frpbond.workflows.papers.runner import HERE, Batch, Draw, Runner

PARTS = ("training", "test", "all", "unseen")
SPLITS_IN_BATCH = 10

Name = TypeVar("Name")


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
        """One score for each run, of the tests that have a prediction."""
        return np.array([score_known(metric, *pair) for pair in self.pairs(part)])


class Holdouts(NamedTuple):
    """The random splits and the folds of whole groups that every model of a comparison meets."""

    is_test: Mask  # splits by rows
    folds: list[Fold]
    repeats: Repeats

    @classmethod
    def draw(cls, groups: Indices, training_share: float, repeats: Repeats) -> "Holdouts":
        is_test = np.zeros((repeats.splits, len(groups)), dtype=bool)
        for split, seed in enumerate(repeats.seeds(repeats.splits)):
            is_test[split, random_split(len(groups), (training_share, 1 - training_share), seed)[1]] = True
        return cls(is_test, series_folds(groups, repeats.folds), repeats)

    def batches(self, rounds: int) -> list[list[Draw]]:
        """The fits of one model: the random splits, some at a time, and then each round of folds."""
        seeds = self.repeats.seeds(len(self.is_test))
        random = [(np.flatnonzero(~rows), seed) for rows, seed in zip(self.is_test, seeds, strict=True)]
        return [
            *(random[start : start + SPLITS_IN_BATCH] for start in range(0, len(random), SPLITS_IN_BATCH)),
            *([(training, seed) for training, _ in self.folds] for seed in self.repeats.seeds(rounds)),
        ]

    def trial(self, y: Array, predicted: Array) -> Trial:
        """`predicted` has a row for each fit, in the order of `batches`. The trial has no inputs or estimators."""
        splits = len(self.is_test)
        rounds = predicted[splits:].reshape(-1, len(self.folds), len(y))
        unseen = np.array([out_of_fold(fits, self.folds) for fits in rounds])
        return Trial(np.empty((len(y), 0)), y, [], self.is_test, predicted[:splits], unseen)


def run_trials(
    models: Mapping[Name, tuple[Regressor, Array]],
    y: Array,
    holdouts: Holdouts,
    runner: Runner = HERE,
    stage: str = "learners",
) -> dict[Name, Trial]:
    """Fit copies of each estimator to its own inputs. One that draws nothing at random needs one round."""
    batches = {
        name: [
            Batch(estimator, X, y, draws)
            for draws in holdouts.batches(holdouts.repeats.rounds if _draws(estimator) else 1)
        ]
        for name, (estimator, X) in models.items()
    }
    fitted, trials = iter(runner.fit(stage, list(chain(*batches.values())))), {}
    for name, (_, X) in models.items():
        fits = list(chain(*islice(fitted, len(batches[name]))))
        trial = holdouts.trial(y, np.array([fit.predict(X) for fit in fits]))
        trials[name] = replace(trial, X=X, estimators=fits[: len(trial.is_test)])
    return trials


def _draws(estimator: Regressor) -> bool:
    return "random_state" in estimator.get_params()


def out_of_fold(predictions: Iterable[Array], folds: Sequence[Fold]) -> Array:
    """From each fold's predictions of all rows, each row's prediction by the fit that did not see it."""
    predicted = np.full(sum(map(len, folds[0])), np.nan)
    for values, (_, test) in zip(predictions, folds, strict=True):
        predicted[test] = values[test]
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
    """What each of a problem's named equations gives for these tests.

    A design code's is today's. Any other is its first version, which is the one that the papers print.
    """
    known = get_problem(problem)
    inputs = known.prepare({q.name: columns[q.name] for q in known.inputs if q.name in columns})
    named = map(known.equation, equations)
    return {e.name: known.evaluate(e if e.code else e.at_version(1), inputs) for e in named}


def score_known(metric: Metric, test: Array, predicted: Array) -> float:
    """The score of the tests that have a prediction, or NaN if none has."""
    known = ~np.isnan(predicted)
    return metric(test[known], predicted[known]) if known.any() else np.nan
