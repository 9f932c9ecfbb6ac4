"""What a study is, and one run of it. A run depends only on the study, its model and its split."""

import json
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.evaluate.splits import Fold, random_split
from frpbond.models.fingerprints import data_checksum
from frpbond.models.predictors.protocol import Predictor
from frpbond.problems.problem import Problem
from frpbond.workflows.holdout import Grouping, groups_to_hold_out
from frpbond.workflows.recipes import STACKED, Recipe
from frpbond.workflows.study.journal import Key
from frpbond.workflows.training import Training

SPLITS = ("series", "random")
MAX_RUNS = 1_000_000
SPLITS_DESCRIBED = 200
SPLITS_PER_STACK, MODELS_PER_BASE = 10, 8  # larger batches would gain little, and leave workers idle

METRICS = {
    "mape": metrics.mape,
    "rmse": metrics.rmse,
    "mae": metrics.mae,
    "r2": metrics.r2,
    "squared_correlation": metrics.squared_correlation,
}

# A model's index and a split's, then either "train" and "test" with each metric, or "error" with its reason.
Run = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Study:
    """Every recipe meets the same `repeats` splits, each of which holds out about `test_fraction` of the tests.

    `split="series"` holds out whole series, or distinct specimens where there are no series. `split="random"` holds out
    rows, as the papers do: replicates then fall on both sides, and the scores flatter.
    """

    problem: Problem
    columns: Columns  # the inputs and the target
    grouping: Grouping
    recipes: tuple[Recipe, ...]
    repeats: int
    split: str
    test_fraction: float
    seed: int

    @classmethod
    def plan(
        cls,
        problem: Problem,
        columns: Columns,
        series: Indices | None,
        recipes: list[Recipe],
        *,
        repeats: int = 20,
        split: str = "series",
        test_fraction: float = 0.3,
        seed: int = 0,
    ) -> "Study":
        """A checked study. Each run draws its own seed from `seed`, in place of its recipe's."""
        if split not in SPLITS:
            raise InputError(f"split is {split!r}: choose {' or '.join(SPLITS)}")
        if not 0 < test_fraction < 1:
            raise InputError(f"test fraction is {test_fraction:g}: give a share between 0 and 1, such as 0.3")
        if not 1 <= repeats * len(recipes) <= MAX_RUNS:
            raise InputError(
                f"{len(recipes):,} models times {repeats:,} repeats: ask for 1 to {MAX_RUNS:,} runs"
            )
        for recipe in recipes:
            replace(recipe, seed=seed).check(problem)
        grouping = groups_to_hold_out(problem, columns, series)
        study = cls(problem, columns, grouping, tuple(recipes), repeats, split, test_fraction, seed)
        training = take(columns, study.fold(0)[0])
        for name in dict.fromkeys(recipe.name for recipe in recipes):
            Recipe(name).require_rows(problem, training)
        return study

    @cached_property
    def protocol(self) -> str:
        """Whole groups rarely make the share asked for, and a few groups allow only a few different splits."""
        if self.split == "random":
            return (
                f"{self.repeats:,} splits with {self.test_fraction:.0%} held out: random rows, which flatters"
            )
        sizes = self._groups.counts
        held = [self._held_groups(repeat) for repeat in range(min(self.repeats, SPLITS_DESCRIBED))]
        share = np.mean([sizes[groups].sum() for groups in held]) / sizes.sum()
        distinct = len({np.sort(groups).tobytes() for groups in held})
        few = f" (only {distinct} differ)" if distinct < len(held) / 2 else ""
        return f"{self.repeats:,} splits{few} with about {share:.0%} held out: unseen {self.grouping.unit}"

    @property
    def data(self) -> Columns:
        return {**self.columns, " series": self.grouping.labels.astype(float)}

    def settings(self) -> dict[str, Any]:
        """All that decides the results, as JSON values."""
        described = {
            "problem": self.problem.name,
            "target": self.problem.target.name,
            "data": data_checksum(self.data),
            "models": [_described(recipe) for recipe in self.recipes],
            "formulas": self._formulas(),
            "repeats": self.repeats,
            "split": self.split,
            "test_fraction": self.test_fraction,
            "seed": self.seed,
            "protocol": self.protocol,
        }
        return json.loads(json.dumps(described, default=lambda value: np.asarray(value).tolist()))

    def _formulas(self) -> list[str]:
        """The versions of the form and the equations, which a later release may revise."""
        names, form = {recipe.name for recipe in self.recipes}, self.problem.form
        equations = [f"{e.name}-{e.version}" for e in self.problem.equations if e.name in names]
        return [form.name, *equations] if form else equations

    def fold(self, repeat: int) -> Fold:
        if self.split == "random":
            shares = (1 - self.test_fraction, self.test_fraction)
            training, test = random_split(row_count(self.columns), shares, self._seeds(repeat)[0])
            return training, test
        is_test = np.isin(self._groups.inverse_indices, self._held_groups(repeat))
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)

    def batches(self, done: Container[Key] = ()) -> Iterator[tuple[list[int], Sequence[int]]]:
        """The runs not yet done, as (models, splits) that gain from being fitted together.

        They come split by split, so that an unfinished study already compares its models fairly. A stack always has
        the same splits, even if some are done, since another stack would round differently.
        """
        stacked = [model for model, recipe in enumerate(self.recipes) if recipe.name in STACKED]
        others = [model for model, recipe in enumerate(self.recipes) if recipe.name not in STACKED]
        for repeat in range(self.repeats):
            if repeat % SPLITS_PER_STACK == 0:
                stack = range(self.repeats)[repeat : repeat + SPLITS_PER_STACK]
                yield from (([m], stack) for m in stacked if any((m, split) not in done for split in stack))
            wanted = [model for model in others if (model, repeat) not in done]
            for first in range(0, len(wanted), MODELS_PER_BASE):
                yield wanted[first : first + MODELS_PER_BASE], [repeat]

    def run_batch(self, models: Sequence[int], repeats: Sequence[int]) -> dict[Key, Run]:
        """The models share each split's base, and a model's splits are fitted as one stack."""
        folds = {repeat: self.fold(repeat) for repeat in repeats}
        trainings = {
            repeat: Training(self.problem, take(self.columns, rows), self.grouping.labels[rows])
            for repeat, (rows, _) in folds.items()
        }
        return {
            (model, repeat): {"model": model, "repeat": repeat} | self._outcome(fitted, *folds[repeat])
            for model in models
            for repeat, fitted in zip(repeats, self._fit(self.recipes[model], trainings), strict=True)
        }

    def run(self, model: int, repeat: int) -> Run:
        return self.run_batch([model], [repeat])[model, repeat]

    def _fit(self, recipe: Recipe, trainings: dict[int, Training]) -> Sequence[Predictor | InputError]:
        """A fit that fails is a result too, and must not fail the rest of its stack."""
        try:
            return recipe.fit_each(list(trainings.values()), [self._seeds(repeat)[1] for repeat in trainings])
        except InputError as error:
            if len(trainings) == 1:
                return [error]
        return [self._fit(recipe, {repeat: training})[0] for repeat, training in trainings.items()]

    @np.errstate(all="ignore")
    def _outcome(self, fitted: Predictor | InputError, training: Indices, test: Indices) -> Run:
        if isinstance(fitted, InputError):
            return {"error": str(fitted)}
        measured = self.columns[self.problem.target.name]
        try:
            predicted = fitted.median(self.columns)
            return {
                "train": _scores(measured[training], predicted[training]),
                "test": _scores(measured[test], predicted[test]),
            }
        except InputError as error:
            return {"error": str(error)}

    @cached_property
    def _groups(self) -> Any:
        return np.unique_all(self.grouping.labels)

    def _held_groups(self, repeat: int) -> Indices:
        sizes = self._groups.counts
        order = np.random.default_rng(self._seeds(repeat)[0]).permutation(len(sizes))
        held = np.cumsum(sizes[order])[:-1]  # at least one group stays on each side
        return order[: 1 + np.argmin(np.abs(held - self.test_fraction * sizes.sum()))]

    def _seeds(self, repeat: int) -> list[int]:
        """One for the split, one for the fit."""
        return np.random.SeedSequence([self.seed, repeat]).generate_state(2).tolist()


def _described(recipe: Recipe) -> dict[str, Any]:
    """With one spelling of a learner alone, which is also base=None."""
    return {
        "name": recipe.name,
        "settings": {**recipe.settings, **({"base": "none"} if recipe.alone else {})},
    }


def _scores(measured: Array, predicted: Array) -> dict[str, float | None]:
    values = {name: metric(measured, predicted) for name, metric in METRICS.items()}
    return {name: value if np.isfinite(value) else None for name, value in values.items()}
