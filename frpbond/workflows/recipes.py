"""From a model's name and settings to a predictor fitted to some tests, or to each fold of them."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError
from frpbond.evaluate.splits import Fold, series_folds
from frpbond.models.model import Model
from frpbond.models.predictors.learned import ESTIMATORS, LearnedPredictor, setting_names
from frpbond.models.predictors.mechanics import MechanicsPredictor
from frpbond.models.predictors.protocol import RECOMMENDED, Predictor, prediction_errors
from frpbond.models.predictors.published import EquationPredictor
from frpbond.problems.problem import Problem
from frpbond.workflows.holdout import group_tests

Progress = Callable[[int, int], None]  # called with (done, total)

INNER_FOLDS = 3
MAX_ROWS_TO_CHOOSE, MAX_CANDIDATE_WEIGHTS = 3000, 170  # these keep the choice of an estimator to seconds
SLOW_FIT = 0.25  # seconds; quicker fits would be done before other processes had started


@dataclass(frozen=True)
class Recipe:
    """A model name, as in `frpbond train --model`, with settings for its estimator.

    Besides the estimator's own settings there is `log`: whether it learns in logarithms. That is the default for
    every problem but `custom`.
    """

    name: str = RECOMMENDED
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0

    @classmethod
    def of(cls, model: Model) -> "Recipe":
        """The recipe that would fit a model like this one, before any calibration, to other tests."""
        return cls(*model.predictor.recipe())

    def __str__(self) -> str:
        settings = ", ".join(
            f"{name}={'x'.join(map(str, value)) if isinstance(value, tuple) else value}"
            for name, value in self.settings.items()
        )
        return f"{self.name} ({settings})" if settings else self.name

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

    def fit(self, problem: Problem, columns: Columns, series: Indices) -> Predictor:
        """`columns` hold the target too. Rows of one series share a label."""
        self.check(problem)
        if self.name in ESTIMATORS:
            return LearnedPredictor.fit(problem, columns, series, self.name, self.settings, self.seed)
        if self.name != RECOMMENDED:
            return EquationPredictor.fit(problem, columns, self.name)
        if problem.form:
            return MechanicsPredictor.fit(problem, columns, series)
        return self._best_estimator(problem, columns, series).fit(problem, columns, series)

    def least_rows(self, problem: Problem, columns: Columns) -> int:
        """Priors or a published form carry a fit on a few tests. An estimator needs two for each linear constant."""
        if self.name in ESTIMATORS or (self.name == RECOMMENDED and not problem.form):
            varying = [q for q in problem.usable_inputs(columns) if np.nanstd(columns[q.name]) > 0]
            return max(10, 2 * (len(varying) + 1))
        return 3

    def require_rows(self, problem: Problem, columns: Columns) -> None:
        if (rows := row_count(columns)) < (needed := self.least_rows(problem, columns)):
            raise InputError(
                f"{rows} tests are too few to train {self.name}, which needs {needed} here: add tests, "
                "or adapt an existing model with `frpbond calibrate`"
            )

    def _best_estimator(self, problem: Problem, columns: Columns, series: Indices) -> "Recipe":
        """The candidate with the least squared error, on the scale that it learns, in inner folds."""
        some = np.sort(np.random.default_rng(self.seed).permutation(len(series))[:MAX_ROWS_TO_CHOOSE])
        columns = take(columns, some)
        labels = group_tests(problem, columns, series[some]).labels
        folds = series_folds(labels if np.ptp(labels) else np.arange(len(labels)), INNER_FOLDS)
        measured = columns[problem.target.name]

        def inner_error(candidate: Recipe) -> float:
            with np.errstate(all="ignore"):
                predicted = held_out(candidate, problem, columns, labels, folds)
                errors = prediction_errors(measured, predicted, relative=not problem.from_table)
                return float(np.nan_to_num(np.mean(errors**2), nan=np.inf))

        seeded = [replace(candidate, seed=self.seed) for candidate in candidates(len(problem.inputs))]
        return min(seeded, key=inner_error)


def candidates(inputs: int) -> list[Recipe]:
    """What `recommended` chooses from where a problem has no mechanics-shaped form."""
    widths = {min(width, MAX_CANDIDATE_WEIGHTS // (inputs + 2)) for width in (2, 8)} - {0}
    networks = [Recipe("bayes", {"hidden": width}) for width in sorted(widths)]
    splines = [Recipe("mars", {"max_degree": degree}) for degree in (1, 2)]
    return [*networks, Recipe("elm", {"ridge": 0.1}), *splines, Recipe("m5")]


def held_out(
    recipe: Recipe,
    problem: Problem,
    columns: Columns,
    series: Indices,
    folds: Sequence[Fold],
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Array:
    """Each test's prediction by the fit that did not see it. If the first fit is slow, `executor` gets the rest."""
    predict = partial(_fold_predictions, recipe, problem, columns, series)
    start = time.perf_counter()
    first = predict(folds[0])
    slow = time.perf_counter() - start > SLOW_FIT
    rest = executor.map(predict, folds[1:]) if executor and slow else map(predict, folds[1:])

    predicted = np.full(row_count(columns), np.nan)
    for done, ((_, test), values) in enumerate(zip(folds, chain([first], rest), strict=True), 1):
        predicted[test] = values
        if progress:
            progress(done, len(folds))
    return predicted


def _fold_predictions(
    recipe: Recipe, problem: Problem, columns: Columns, series: Indices, fold: Fold
) -> Array:
    training, test = fold
    predictor = recipe.fit(problem, take(columns, training), series[training])
    with np.errstate(over="ignore"):
        return predictor.median(take(columns, test))
