"""A published equation as a model's predictor."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from frpbond.arrays import Array, Columns
from frpbond.equations.equation import Equation
from frpbond.problems.problem import Problem


@dataclass(frozen=True)
class EquationPredictor:
    """`scale` is 1 for the equation as published. Training on tests fits it."""

    kind: ClassVar[str] = "equation"

    problem: Problem
    equation: Equation
    scale: float = 1.0

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(quantity.name for quantity in self.problem.inputs)

    def median(self, columns: Columns) -> Array:
        """NaN where the equation does not apply."""
        return self.scale * self.problem.equation_value(self.equation, columns)

    def added_variance(self, columns: Columns) -> float:
        return 0.0

    def describe(self) -> str:
        return f"{self.equation.title}: {self.equation.source}"

    def to_state(self) -> dict[str, Any]:
        return {"equation": self.equation.name, "scale": self.scale}

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        return cls(problem, problem.equation(state["equation"]), float(state["scale"]))
