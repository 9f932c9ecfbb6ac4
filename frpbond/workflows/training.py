"""A table of tests to fit to, with what all its fits share: the base, and the base's errors."""

from dataclasses import dataclass, field
from typing import Any

from frpbond.arrays import Columns, Indices
from frpbond.models.predictors.corrected.fitting import probed
from frpbond.models.predictors.corrected.residuals import Residuals
from frpbond.models.predictors.effects import with_effects
from frpbond.models.predictors.mechanics import MechanicsPredictor
from frpbond.models.predictors.power_law import PowerLawPredictor
from frpbond.models.predictors.protocol import Predictor
from frpbond.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class Training:
    """`columns` hold the target too. Rows of one series share a label."""

    problem: Problem
    columns: Columns
    series: Indices
    _bases: dict[bool | None, Predictor] = field(default_factory=dict, init=False)
    _residuals: dict[tuple[bool | None, int], Residuals] = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the tests alone."""
        return Training, (self.problem, self.columns, self.series)

    def base(self, log: bool | None = None) -> Predictor:
        """The problem's form, or else a power law. For a user's own table, `log` may ask for that or a linear fit."""
        log = log if self.problem.from_table else True
        if log not in self._bases:
            if self.problem.form:
                self._bases[log] = self._form()
            else:
                self._bases[log] = PowerLawPredictor.fit(self.problem, self.columns, self.series, log)
        return self._bases[log]

    def residuals(self, log: bool | None, max_rows: int) -> Residuals:
        if (log, max_rows) not in self._residuals:
            base = self.base(log)
            in_logarithms = base.relative if log is None else log
            table = Residuals.of(self.problem, base, in_logarithms, self.columns, self.series, max_rows)
            self._residuals[log, max_rows] = probed(table, bool(log)) if self.problem.from_table else table
        return self._residuals[log, max_rows]

    def with_extras(self, base: Predictor) -> Predictor:
        extras = [quantity.name for quantity in self.problem.inputs if quantity.extra]
        return with_effects(self.problem, self.columns, self.series, base, extras) if extras else base

    def _form(self) -> Predictor:
        """With extras, the form is fitted again to the tests less their effects, and those again to what it leaves."""
        target = self.problem.target.name
        form = MechanicsPredictor.fit(self.problem, self.columns, self.series)
        if (adjusted := self.with_extras(form)) is form:
            return form
        plain = self.columns[target] * form.median(self.columns) / adjusted.median(self.columns)
        return self.with_extras(
            MechanicsPredictor.fit(self.problem, {**self.columns, target: plain}, self.series)
        )
