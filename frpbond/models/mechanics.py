"""`recommended` for sheets, bars and shear: a mechanics-shaped form, with constants fitted to tests."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Array, Columns, Indices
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
        return self.form.median(self.form.completed(columns), self.constants)

    def added_variance(self, columns: Columns) -> Array | float:
        variances = self.absence_variances.items()
        return sum(np.where(self.form.absent(name, columns), variance, 0.0) for name, variance in variances)

    def effective_length(self, columns: Columns) -> Array | None:
        """In mm: the bond length that carries 95% of a very long bond's load. None but for sheets."""
        length = self.form.effective_length
        return length(columns, self.constants) if length else None

    def describe(self, digits: int = 4) -> str:
        """The formula with its constants, an assignment a line, in the problem's units."""
        text = self.form.text.format_map({name: f"{c:.{digits}g}" for name, c in self.constants.items()})
        stand_ins = ", ".join(f"{name} = {value:g}" for name, value in self.form.stand_ins.items())
        return f"{text}\n# where absent: {stand_ins}" if stand_ins else text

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
        variances = {name: float(variance) for name, variance in state["absence_variances"].items()}
        if not (min(deviations) > 0 and all(variance >= 0 for variance in variances.values())):
            raise ValueError("a deviation is not positive")
        return cls(form, constants, deviations, variances)


def fit_mechanics(problem: Problem, columns: Columns, series: Indices) -> MechanicsPredictor:
    """`columns` hold the target too. Rows of one series share a label."""
    from frpbond.models.mechanics_fit import fit_form

    form = get_form(problem.name)
    return MechanicsPredictor(form, *fit_form(form, columns, columns[problem.target.name], series))
