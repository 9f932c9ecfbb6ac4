"""A predictor as a function of a matrix, which is what the measures of `frpbond.evaluate` take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from frpbond.arrays import Array, Columns, row_count
from frpbond.evaluate.sensitivity import predictor_coefficients
from frpbond.models.predictors.protocol import Predictor
from frpbond.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class Probe:
    """The matrix has a column for each of `names`. The predictor reads no other input that varies."""

    problem: Problem
    predictor: Predictor
    specimens: Columns
    names: list[str]

    @cached_property
    def rows(self) -> Array:
        return self.matrix(self.specimens)

    @cached_property
    def categories(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if self.problem.quantity(name).choices]

    def matrix(self, specimens: Columns) -> Array:
        return np.column_stack([specimens[name] for name in self.names])

    def sensitivity(self) -> Array:
        """Each input's median coefficient, or NaN where it has none."""
        coefficients = predictor_coefficients(self.predict, self.rows)
        coefficients[:, self.categories] = np.nan
        return np.array(
            [np.nan if np.isnan(column).all() else np.nanmedian(column) for column in coefficients.T]
        )

    @cached_property
    def typical(self) -> dict[str, float]:
        """Each input's median where it is present and not 0, such as the stirrups of beams that have any."""
        present = {
            q.name: self.specimens[q.name][np.abs(self.specimens[q.name]) > 0] for q in self.problem.inputs
        }
        return {
            name: float(np.quantile(values, 0.5, method="lower") if len(values) else self.specimens[name][0])
            for name, values in present.items()
        }

    def completed(self, columns: Columns) -> dict[str, Array]:
        """Moving one input may give a beam stirrups with no modulus, or a modulus with no stirrups."""
        parts = {
            name: np.where(columns[name] > 0, columns[name], self.typical[name])
            for name in self.problem.part_of
        }
        return self.problem.without_missing_parts({**columns, **parts})

    def predict(self, rows: Array) -> Array:
        columns = dict(zip(self.names, rows.T, strict=True))
        for quantity in self.problem.inputs:
            if quantity.name not in columns:
                columns[quantity.name] = np.full(row_count(columns), self.typical[quantity.name])
            elif quantity.choices:
                columns[quantity.name] = np.round(columns[quantity.name])
        with np.errstate(all="ignore"):
            return self.predictor.median(self.completed(columns))

    def predict_or_mean(self, rows: Array) -> Array:
        """Moving one input can make a specimen that the model has no value for. The specimens' mean stands in."""
        predicted = self.predict(rows)
        return np.where(np.isfinite(predicted), predicted, self._mean)

    @cached_property
    def _mean(self) -> float:
        return float(np.nanmean(self.predict(self.rows)))
