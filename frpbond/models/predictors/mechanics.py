"""`recommended` for sheets, bars and shear: a mechanics-shaped form, with constants fitted to tests."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Columns, Indices
from frpbond.equations.equation import Value
from frpbond.models.predictors.protocol import RECOMMENDED, Estimate, Predictor
from frpbond.problems.forms.form import Constants, Deviations, Factor, Form
from frpbond.problems.problem import Problem


@dataclass(frozen=True)
class MechanicsPredictor(Predictor):
    kind: ClassVar[str] = "mechanics"

    form: Form = field()
    constants: Constants = field()  # by name; `form.constants[name].meaning` says what each is
    deviations: Deviations  # of the fitted tests about the form
    absence_variances: dict[str, float]  # for each optional input

    @classmethod
    def fit(cls, problem: Problem, columns: Columns, series: Indices) -> Self:
        """`columns` hold the target too. Rows of one series share a label."""
        from frpbond.models.predictors.mechanics_fit import fit_form

        form = problem.forms[-1]
        return cls(form, *fit_form(form, columns, columns[problem.target.name], series))

    def estimate(self, columns: Columns) -> Estimate:
        terms = self.form.terms(self.form.completed(columns), self.constants)
        variances = self.absence_variances.items()
        added = sum(np.where(self.form.absent(name, columns), variance, 0.0) for name, variance in variances)
        return Estimate(next(reversed(terms.values())), added, terms)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.form.inputs

    @property
    def method(self) -> str:
        return "a mechanics-shaped form, fitted by generalised least squares with priors and series effects"

    def unit(self, term: str) -> str:
        return self.form.units.get(term, "")

    def factors(self, terms: Mapping[str, Value]) -> dict[str, Factor]:
        return self.form.factors(terms, self.constants)

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return RECOMMENDED, {}

    def describe(self, digits: int = 4) -> str:
        """The formula with its constants, an assignment a line, in the problem's units."""
        from frpbond.models.tracing.printing import printed, trace_terms

        traced = trace_terms(lambda inputs: self.form.terms(inputs, self.constants), self.inputs)
        text = printed(*traced, digits, self.form.solved)
        stand_ins = ", ".join(f"{name} = {value:g}" for name, value in self.form.stand_ins.items())
        return f"{text}\n# where absent: {stand_ins}" if stand_ins else text

    def to_state(self) -> dict[str, Any]:
        return {
            "form": self.form.name,
            "constants": dict(self.constants),
            "deviations": self.deviations._asdict(),
            "absence_variances": dict(self.absence_variances),
        }

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        if (form := next((f for f in problem.forms if f.name == state["form"]), None)) is None:
            raise ValueError(
                f"this frpbond has no form {state['form']!r}, so a later one may have written it"
            )
        constants = {name: float(state["constants"][name]) for name in form.constants}
        for name, value in constants.items():
            low, high = form.constants[name].bounds
            if not low <= value <= high:
                raise ValueError(f"the constant {name} is {value:g}, outside {low:g} to {high:g}")
        deviations = Deviations(*(float(state["deviations"][part]) for part in Deviations._fields))
        variances = {name: float(variance) for name, variance in state["absence_variances"].items()}
        if not (min(deviations) > 0 and all(variance >= 0 for variance in variances.values())):
            raise ValueError("a deviation is not positive")
        return cls(form, constants, deviations, variances)
