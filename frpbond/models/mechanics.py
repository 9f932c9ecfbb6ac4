"""`recommended` for sheets, bars and shear: a mechanics-shaped form, with constants fitted to tests."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Array, Columns, Indices, take
from frpbond.problems.forms import get_form
from frpbond.problems.forms.form import Constants, Deviations, Form
from frpbond.problems.problem import Problem


@dataclass(frozen=True)
class MechanicsPredictor:
    kind: ClassVar[str] = "mechanics"

    form: Form
    constants: Constants  # by name; `form.constants[name].meaning` says what each is
    deviations: Deviations  # of the fitted tests about the form
    absence_variances: dict[str, float]  # for each optional input

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.form.inputs

    def median(self, columns: Columns) -> Array:
        return self.form.median(_completed(self.form, columns), self.constants)

    def absence_variance(self, columns: Columns) -> Array | float:
        variances = self.absence_variances.items()
        return sum(np.where(np.isnan(columns[name]), variance, 0.0) for name, variance in variances)

    def effective_length(self, columns: Columns) -> Array | None:
        """In mm: the bond length that carries 95% of a very long bond's load. None but for sheets."""
        length = self.form.effective_length
        return length(columns, self.constants) if length else None

    def describe(self, digits: int = 4) -> str:
        """The formula with its constants, an assignment a line, in the problem's units."""
        text = self.form.text.format_map({name: f"{c:.{digits}g}" for name, c in self.constants.items()})
        stand_ins = ", ".join(f"{name} = {value:g}" for name, value in self.form.stand_ins.items())
        return f"{text}\nwhere absent: {stand_ins}" if stand_ins else text

    def to_state(self) -> dict[str, Any]:
        return {
            "constants": dict(self.constants),
            "deviations": self.deviations._asdict(),
            "absence_variances": dict(self.absence_variances),
        }

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        form = get_form(problem.name)
        constants = {name: float(state["constants"][name]) for name in form.constants}
        for name, value in constants.items():
            low, high = form.constants[name].bounds
            if not low <= value <= high:
                raise ValueError(f"the constant {name} is {value:g}, outside {low:g} to {high:g}")
        deviations = Deviations(*(float(state["deviations"][part]) for part in Deviations._fields))
        variances = {name: float(state["absence_variances"][name]) for name in form.stand_ins}
        if not (min(deviations) > 0 and all(variance >= 0 for variance in variances.values())):
            raise ValueError("a deviation is not positive")
        return cls(form, constants, deviations, variances)


def fit_mechanics(problem: Problem, columns: Columns, series: Indices) -> MechanicsPredictor:
    """`columns` hold the target too. Rows of one series share a label."""
    from frpbond.models.mechanics_fit import fit_form

    form = get_form(problem.name)
    constants, deviations = fit_form(form, _completed(form, columns), columns[problem.target.name], series)
    variances = {name: _absence_variance(form, constants, columns, name) for name in form.stand_ins}
    return MechanicsPredictor(form, constants, deviations, variances)


def _completed(form: Form, columns: Columns) -> dict[str, Array]:
    """The form's inputs, with stand-ins for those that are absent."""
    inputs = {name: columns[name] for name in form.inputs}
    return inputs | {
        name: np.where(np.isnan(inputs[name]), x, inputs[name]) for name, x in form.stand_ins.items()
    }


def _absence_variance(form: Form, constants: Constants, columns: Columns, name: str) -> float:
    """How far the stand-in would move the tests that have the input. If none has, errors hold that."""
    known = _completed(form, take(columns, ~np.isnan(columns[name])))
    blanked = known | {name: np.full_like(known[name], form.stand_ins[name])}
    shifts = np.log(form.median(blanked, constants) / form.median(known, constants))
    return float(np.mean(shifts**2)) if len(shifts) else 0.0
