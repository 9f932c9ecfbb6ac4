"""How a model's inputs act: sensitivity coefficients, importance, response curves, and removal of factors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.evaluate import importance, metrics, sensitivity
from frpbond.evaluate.splits import series_folds
from frpbond.models.model import Model
from frpbond.workflows.holdout import groups_to_hold_out
from frpbond.workflows.recipes import Progress, Recipe, held_out

MAX_SPECIMENS = 5000  # more are thinned: they would not change the summaries
CURVES, CURVE_POINTS = 200, 60
REMOVAL_FOLDS = 5


@dataclass(frozen=True)
class Removal:
    """The error on held-out tests of the model refitted without `removed` and all removed before it."""

    removed: str  # empty for the first step, which has every input
    mape: float
    rmse: float

    @property
    def label(self) -> str:
        return f"also without {self.removed}" if self.removed else "every input"


@dataclass(frozen=True, eq=False)
class Explanation:
    """A model seen at some tests or, without them, at typical specimens of its domain. Arrays follow `names`."""

    model: Model
    tests: Columns | None = None  # the inputs and the target
    series: Indices | None = None

    @cached_property
    def names(self) -> list[str]:
        """The inputs that the model reads and that these specimens have."""
        return [
            name
            for name in self.model.predictor.inputs
            if not self.model.problem.quantity(name).setting and not np.isnan(self._specimens[name]).all()
        ]

    @cached_property
    def sensitivity(self) -> Array:
        """The median of S = (ΔA/A) / (ΔF/F) over the specimens. NaN for a category."""
        coefficients = sensitivity.predictor_coefficients(self._predict, self._rows)
        return np.array(
            [
                np.nan if self._is_category(name) or np.isnan(column).all() else np.nanmedian(column)
                for name, column in zip(self.names, coefficients.T[self._places], strict=True)
            ]
        )

    @cached_property
    def effect(self) -> Array:
        """Each input's signed share of the change that its spread makes to the prediction."""
        return importance.signed_importance(self._predict_or_mean, self._rows)[self._places]

    @cached_property
    def weight_importance(self) -> Array | None:
        """Each input's share by the weights, if the model is a network."""
        predictor = self.model.predictor
        if (layers := getattr(predictor.estimator, "layers_", None)) is None:
            return None
        shares = importance.weight_importance(layers)
        return shares[[predictor.inputs.index(name) for name in self.names]]

    @cached_property
    def permutation_importance(self) -> Array | None:
        """Repeats by inputs: the rise in RMSE when an input is shuffled among the tests, if there are tests."""
        if self.tests is None:
            return None
        measured = self._specimens[self.model.problem.target.name]
        return importance.permutation_importance(self._predict_or_mean, self._rows, measured)[:, self._places]

    @cached_property
    def responses(self) -> dict[str, tuple[Array, Array]]:
        """For each numeric input that varies: values across its range, and a curve for each of some specimens."""
        rows, curves = self._rows[:: 1 + len(self._rows) // CURVES], {}
        for name, place in zip(self.names, self._places, strict=True):
            seen = self._rows[:, place]
            low, high = self.model.domain.ranges.get(name, (np.nanmin(seen), np.nanmax(seen)))
            if low < high and not self._is_category(name):
                values = np.linspace(low, high, CURVE_POINTS)
                curves[name] = values, sensitivity.response_curves(self._predict_or_mean, rows, place, values)
        return curves

    def table(self) -> dict[str, Any]:
        """A row for each input, with the measures that this model and these specimens allow."""
        shuffled = self.permutation_importance
        measures = {
            "input": self.names,
            "sensitivity": self.sensitivity,
            "effect": self.effect,
            "weights": self.weight_importance,
            "shuffled": None if shuffled is None else shuffled.mean(axis=0),
        }
        return {name: values for name, values in measures.items() if values is not None}

    def removal(self, progress: Progress | None = None) -> list[Removal]:
        """Refit the model's recipe to the tests with ever fewer inputs, the least effective going first.

        An input is removed by giving every test its median, which a mechanics-shaped form can take too.
        """
        assert self.tests is not None, "removal needs tests"
        problem, tests, recipe = self.model.problem, self.tests, Recipe.of(self.model)
        recipe.require_rows(problem, tests)
        grouping = groups_to_hold_out(problem, tests, self.series)
        folds, measured = series_folds(grouping.labels, REMOVAL_FOLDS), tests[problem.target.name]

        def refit(kept: Indices) -> Array:
            removed = [name for index, name in enumerate(self.names) if index not in kept]
            fixed = {name: np.full(len(measured), _typical(tests[name])) for name in removed}
            return held_out(recipe, problem, {**tests, **fixed}, grouping.labels, folds)

        steps = []
        for removed, predicted in importance.remove_in_order(refit, self.effect):
            name = self.names[removed[0]] if removed else ""
            steps.append(Removal(name, metrics.mape(measured, predicted), metrics.rmse(measured, predicted)))
            if progress:
                progress(len(steps), len(self.names))
        return steps

    @cached_property
    def _specimens(self) -> Columns:
        if self.tests is None:
            return self.model.typical_specimens()
        return take(self.tests, slice(None, None, 1 + row_count(self.tests) // MAX_SPECIMENS))

    @cached_property
    def _rows(self) -> Array:
        """Specimens by all the problem's inputs."""
        return np.column_stack([self._specimens[quantity.name] for quantity in self.model.problem.inputs])

    @cached_property
    def _places(self) -> list[int]:
        every = [quantity.name for quantity in self.model.problem.inputs]
        return [every.index(name) for name in self.names]

    def _is_category(self, name: str) -> bool:
        return bool(self.model.problem.quantity(name).choices)

    def _predict(self, rows: Array) -> Array:
        columns = {
            quantity.name: np.round(values) if quantity.choices else values
            for quantity, values in zip(self.model.problem.inputs, rows.T, strict=True)
        }
        # Moving one input may give a beam stirrups with no modulus, or a modulus with no stirrups.
        for name in self.model.problem.part_of:
            columns[name] = np.where(columns[name] > 0, columns[name], _typical(self._specimens[name]))
        with np.errstate(all="ignore"):
            return self.model.predictor.median(self.model.problem.without_missing_parts(columns))

    def _predict_or_mean(self, rows: Array) -> Array:
        """Moving one input can make a specimen that the model has no value for. The others' mean stands in."""
        predicted = self._predict(rows)
        sound = np.isfinite(predicted)
        return np.where(sound, predicted, predicted[sound].mean() if sound.any() else 0.0)


def _typical(values: Array) -> float:
    """The median of the values that are present and not 0, such as the stirrups of beams that have any."""
    present = values[np.abs(values) > 0]
    return float(np.quantile(present, 0.5, method="lower")) if len(present) else 0.0
