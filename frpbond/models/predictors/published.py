"""A published equation as a model's predictor."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Columns
from frpbond.equations.equation import Equation
from frpbond.errors import InputError
from frpbond.models.assumptions import read_by_equation
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem


@dataclass(frozen=True)
class EquationPredictor(Predictor):
    """`scale` is 1 for the equation as published. Training on tests fits it."""

    kind: ClassVar[str] = "equation"

    problem: Problem
    equation: Equation = field()
    scale: float = 1.0

    @classmethod
    def fit(cls, problem: Problem, columns: Columns, name: str) -> Self:
        outcome = problem.evaluate(problem.equation(name), columns)
        if (left_out := np.isnan(outcome.value)).any():
            reason = outcome.reason(int(np.argmax(left_out)))
            raise InputError(f"{name} does not apply to all of these tests ({reason}): choose another model")
        scale = np.exp(np.mean(np.log(columns[problem.target.name] / outcome.value)))
        return cls(problem, outcome.equation, float(scale))

    def estimate(self, columns: Columns) -> Estimate:
        """NaN where the equation does not apply."""
        value, terms = self.problem.value_and_terms(self.equation, columns)
        return Estimate(self.scale * value, terms=terms)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """All that describe a specimen, and the settings that the equation reads."""
        problem = self.problem
        read = read_by_equation(problem, self.equation, {q.name: np.ones(1) for q in problem.inputs})
        return tuple(q.name for q in problem.inputs if not q.setting or q.name in read)

    @property
    def method(self) -> str:
        return self.equation.title + f", scaled by {self.scale:.4g}" * (self.scale != 1)

    def unit(self, term: str) -> str:
        return self.equation.unit(term)

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return self.equation.name, {}

    def describe(self) -> str:
        return f"{self.equation.title}: {self.equation.source}"

    def to_state(self) -> dict[str, Any]:
        return {"equation": self.equation.name, "version": self.equation.version, "scale": self.scale}

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        return cls(
            problem, problem.equation(state["equation"]).at_version(state["version"]), float(state["scale"])
        )
