"""A design resistance by a code's own rule."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from frpbond.arrays import Array, Columns, row_count
from frpbond.equations.equation import Equation, Terms
from frpbond.equations.scores import score
from frpbond.models.assumptions import read_by_equation
from frpbond.models.catalogue import find_model, ready_names
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.problem import Problem
from frpbond.workflows.design.method import Method, Resistance


@dataclass(frozen=True, eq=False)
class ByCode(Method):
    """`gamma` is a further factor, beside the code's own."""

    code: Equation

    @classmethod
    def of(cls, problem: Problem, code: Equation, gamma: float | None = None) -> Self:
        unfactored = code.unfactored if code.unfactored in ready_names(problem) else RECOMMENDED
        return cls(problem, find_model(problem.name, unfactored), gamma, None, code)

    @property
    def stated(self) -> Problem:
        assert self.subject.by_code is not None
        return self.subject.by_code

    @property
    def name(self) -> str:
        return self.code.name

    @property
    def rule(self) -> Equation:
        return self.code

    def resistance(self, columns: Columns) -> Resistance:
        outcome, rows = self.problem.evaluate(self.code, columns), row_count(columns)
        value, gamma = outcome.value, np.full(rows, self.gamma or 1.0)
        if bare := self.subject.sizing.bare:
            value = np.where(
                self.without_frp(columns) & ~np.isnan(value), outcome.terms[bare] / self.load_scale, value
            )
        return Resistance(value / gamma, np.ones(rows, dtype=bool), gamma, outcome.terms)

    def rule_terms(self, columns: Columns, resistance: Resistance, bare: Array) -> Terms:
        return resistance.terms

    def inputs_read(self, columns: Columns) -> set[str]:
        return read_by_equation(self.problem, self.code, columns)

    def basis(self) -> str:
        text = f"By {self.code.title}, with its own factors, from specified strengths"
        text += f", and a further factor of {self.gamma:g}." if self.gamma else "."
        if measured := score(self.subject.name, self.code):
            text += (
                f" Of {measured.tests:,} published tests, {measured.below:.1%} fell below its design value."
            )
        return f"{text} The code itself was not at hand: check this against it."


def codes(problem: Problem) -> dict[str, Equation]:
    """By name, and by the name of the unfactored equation."""
    rules = problem.by_code.equations if problem.by_code else ()
    return {code.unfactored: code for code in rules} | {code.name: code for code in rules}


def usable_codes(problem: Problem) -> list[Equation]:
    return [code for code in (problem.by_code.equations if problem.by_code else ()) if not code.unavailable]
