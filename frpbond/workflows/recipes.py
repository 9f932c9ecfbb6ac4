"""From a model's name and settings to a predictor fitted to some tests, or to each fold of them."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError, option
from frpbond.evaluate.splits import Fold
from frpbond.models.model import Model
from frpbond.models.predictors.corrected.fitting import Candidate, fit_corrected, row_limit
from frpbond.models.predictors.learned import (
    ESTIMATORS,
    RECIPE_SETTINGS,
    LearnedPredictor,
    own_settings,
    setting_names,
)
from frpbond.models.predictors.protocol import RECOMMENDED, Predictor
from frpbond.models.predictors.published import EquationPredictor
from frpbond.models.predictors.retention import with_retention
from frpbond.problems.problem import Problem
from frpbond.workflows.training import Training

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor

Progress = Callable[[int, int], None]  # called with (done, total)

BASES = ("auto", "none")
STACKED = ("backprop", "maml", "pso-elm")  # their folds gain more from one stack than from other processes
SLOW_FIT = 0.25  # seconds; quicker fits would be done before other processes had started


@dataclass(frozen=True)
class Recipe:
    """A model name, as in `frpbond train --model`, with settings for its estimator.

    Besides the estimator's own settings there are three:

    base      "auto" makes the estimator a bounded correction to the problem's base, and "none" leaves it alone
    log       whether it learns in logarithms
    max_rows  the most tests that a correction learns from
    """

    name: str = RECOMMENDED
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise InputError(f"the seed must be a whole number from 0, not {self.seed!r}")
        object.__setattr__(self, "seed", int(self.seed))

    @classmethod
    def named(
        cls, model: "str | Regressor", settings: Mapping[str, Any] | None = None, seed: int = 0
    ) -> "Recipe":
        """From a name, or from an estimator of `frpbond.learn`, all of whose settings then hold."""
        if isinstance(model, str):
            return cls(model, dict(settings or {}), seed)
        name = next((name for name, kind in ESTIMATORS.items() if kind == type(model).__name__), None)
        if name is None:
            raise InputError(f"the model must be a name, or an estimator of frpbond.learn, not {model!r}")
        own = own_settings(model)
        if own.get("random_state") is None:
            own.pop("random_state", None)
        return cls(name, own | dict(settings or {}), seed)

    @classmethod
    def of(cls, model: Model) -> "Recipe":
        """The recipe that would fit a model like this one, before any calibration, to other tests."""
        return cls(*model.predictor.recipe())

    def __str__(self) -> str:
        settings = ", ".join(f"{name}={_setting_text(value)}" for name, value in self.settings.items())
        return f"{self.name} ({settings})" if settings else self.name

    @property
    def alone(self) -> bool:
        """Whether it is an estimator with no base."""
        return self.settings.get("base", "auto") in ("none", None)

    def learns(self, problem: Problem) -> bool:
        """Whether it fits an estimator."""
        return self.name in ESTIMATORS or (self.name == RECOMMENDED and not problem.form)

    def check(self, problem: Problem) -> None:
        """Refuse an unknown model or setting."""
        names = [RECOMMENDED, *ESTIMATORS, *(equation.name for equation in problem.equations)]
        if self.name not in names:
            raise InputError(
                f"there is no model {self.name!r} for {problem.name}; choose from {', '.join(names)}"
            )
        known = setting_names(self.name)
        if unknown := [name for name in self.settings if name not in known]:
            remedy = f"it has {', '.join(known)}" if known else f"only {', '.join(ESTIMATORS)} have settings"
            raise InputError(f"{self.name} has no setting {unknown[0]!r}; {remedy}")
        if (base := self.settings.get("base")) not in (*BASES, None):
            raise InputError(f"base must be {' or '.join(BASES)}, not {base!r}")
        if not isinstance(log := self.settings.get("log", True), bool):
            raise InputError(f"log must be true or false, not {log!r}")

    def fit(self, problem: Problem, columns: Columns, series: Indices) -> Predictor:
        """`columns` hold the target too. Rows of one series share a label."""
        return self.fit_each([Training(problem, columns, series)])[0]

    def fit_each(self, trainings: Sequence[Training], seeds: Sequence[int] | None = None) -> list[Predictor]:
        """A predictor for each of some tables of one problem, by default all from this seed, as one stack."""
        problem = trainings[0].problem
        self.check(problem)
        fitted: Sequence[Predictor]
        if self.learns(problem):
            fitted = self._fit_estimators(problem, trainings, seeds or [self.seed] * len(trainings))
        elif self.name == RECOMMENDED:
            fitted = [training.base() for training in trainings]
        else:
            fitted = [t.with_extras(EquationPredictor.fit(problem, t.columns, self.name)) for t in trainings]
        return [with_retention(problem, t.columns, p) for t, p in zip(trainings, fitted, strict=True)]

    def _fit_estimators(
        self, problem: Problem, trainings: Sequence[Training], seeds: Sequence[int]
    ) -> Sequence[Predictor]:
        own = {name: value for name, value in self.settings.items() if name not in RECIPE_SETTINGS}
        log, target = self.settings.get("log"), problem.target.name
        if log and (least := min(training.columns[target].min() for training in trainings)) <= 0:
            raise InputError(f"log=true needs a positive {target}, but one is {least:g}")
        if self.alone:
            tables = [(training.columns, training.series) for training in trainings]
            log = not problem.from_table if log is None else log
            return LearnedPredictor.fit_each(problem, tables, self.name, own, seeds, log)
        rows = row_limit(problem, self.settings.get("max_rows"))
        return fit_corrected(
            [training.residuals(log, rows) for training in trainings],
            None if self.name == RECOMMENDED else Candidate(self.name, own),
            seeds,
            {name: value for name, value in self.settings.items() if name not in own},
        )

    def least_rows(self, problem: Problem, columns: Columns) -> int:
        """Priors or a published form carry a fit on a few tests. An estimator needs two for each linear constant."""
        if not self.learns(problem):
            return 3
        varying = [q for q in problem.usable_inputs(columns) if np.nanstd(columns[q.name]) > 0]
        return max(10, 2 * (len(varying) + 1))

    def require_rows(self, problem: Problem, columns: Columns) -> None:
        if (rows := row_count(columns)) < (needed := self.least_rows(problem, columns)):
            raise InputError(
                f"{rows} tests are too few to train {self.name}, which needs {needed} here: add tests, "
                f"or adapt an existing model with `{option('frpbond calibrate', 'frpbond.calibrate')}`"
            )


@dataclass(frozen=True, eq=False)
class Folded:
    """Tests in folds. All the recipes that are scored on them share each fold's base."""

    problem: Problem
    columns: Columns
    series: Indices
    folds: Sequence[Fold]

    @cached_property
    def whole(self) -> Training:
        return Training(self.problem, self.columns, self.series)

    @cached_property
    def trainings(self) -> list[Training]:
        return [Training(self.problem, take(self.columns, rows), self.series[rows]) for rows, _ in self.folds]

    def held_out(
        self, recipe: Recipe, executor: Executor | None = None, progress: Progress | None = None
    ) -> Array:
        """Each test's prediction by the fit that did not see it. If the first fit is slow, `executor` gets the rest."""
        if recipe.name in STACKED:
            return self.predictions(recipe.fit_each(self.trainings))
        predicted = np.full(row_count(self.columns), np.nan)
        for done, values in enumerate(self._one_by_one(recipe, executor), 1):
            predicted[self.folds[done - 1][1]] = values
            if progress:
                progress(done, len(self.folds))
        return predicted

    def with_final(
        self, recipe: Recipe, executor: Executor | None = None, progress: Progress | None = None
    ) -> tuple[Predictor, Array]:
        """The fit to all the tests, and `held_out`."""
        if recipe.name not in STACKED:
            return recipe.fit_each([self.whole])[0], self.held_out(recipe, executor, progress)
        final, *others = recipe.fit_each([self.whole, *self.trainings])
        return final, self.predictions(others)

    def predictions(self, predictors: Sequence[Predictor]) -> Array:
        """Each fold's held-out tests, by that fold's predictor."""
        predicted = np.full(row_count(self.columns), np.nan)
        for predictor, (_, rows) in zip(predictors, self.folds, strict=True):
            predicted[rows] = _median(predictor, take(self.columns, rows))
        return predicted

    def _one_by_one(self, recipe: Recipe, executor: Executor | None) -> Iterator[Array]:
        predict, unseen = (
            partial(_fit_and_predict, recipe),
            [take(self.columns, rows) for _, rows in self.folds],
        )
        start = time.process_time()
        yield predict(self.trainings[0], unseen[0])
        slow = time.process_time() - start > SLOW_FIT
        yield from (executor.map if executor and slow else map)(predict, self.trainings[1:], unseen[1:])


def held_out(
    recipe: Recipe,
    problem: Problem,
    columns: Columns,
    series: Indices,
    folds: Sequence[Fold],
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Array:
    """`Folded.held_out`, for one recipe."""
    return Folded(problem, columns, series, folds).held_out(recipe, executor, progress)


def _setting_text(value: Any) -> str:
    return "x".join(map(str, value)) if isinstance(value, tuple) else "none" if value is None else str(value)


def _fit_and_predict(recipe: Recipe, training: Training, unseen: Columns) -> Array:
    return _median(recipe.fit_each([training])[0], unseen)


@np.errstate(over="ignore")
def _median(predictor: Predictor, columns: Columns) -> Array:
    return predictor.median(columns)
