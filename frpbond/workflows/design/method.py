"""What the search needs from a way to a design resistance."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Mask
from frpbond.equations.equation import Equation, Terms
from frpbond.models.assumptions import is_given
from frpbond.models.model import Model
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.units import equation_unit, factor

STRESS_LIMIT = Quantity("ffu", "stress allowed in the FRP", "MPa", (10, 10_000), required=False)


class Resistance(NamedTuple):
    value: Array  # in the load's unit; NaN where the method gives none
    in_domain: Mask
    gamma: Array
    terms: Terms  # a code's in N, mm and MPa; a model's own


@dataclass(frozen=True, eq=False)
class Method(ABC):
    subject: Problem  # as `predict` knows it
    model: Model  # what predicts a test of the member
    gamma: float | None
    beta: float | None
    code: Equation | None

    @property
    @abstractmethod
    def stated(self) -> Problem:
        """The member as this method knows it."""

    @cached_property
    def problem(self) -> Problem:
        """With the load, and whatever else only a design takes, among its inputs."""
        return with_design_inputs(self.stated)

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def rule(self) -> Equation | None:
        """What holds the method's requirements, and the terms to show."""

    @abstractmethod
    def resistance(self, columns: Columns) -> Resistance: ...

    @abstractmethod
    def rule_terms(self, columns: Columns, resistance: Resistance, bare: Array) -> Terms:
        """The terms of `rule`, given the resistance with and without the FRP."""

    @abstractmethod
    def inputs_read(self, columns: Columns) -> set[str]: ...

    @abstractmethod
    def basis(self) -> str:
        """What its resistance is, in words."""

    def assumptions(self, columns: Columns) -> list[str]:
        """Without those that another equation alone makes."""
        read = self.inputs_read(columns)
        # The default of an input that has no effect is no assumption.
        own = {
            q.name: columns[q.name] if q.name in read or is_given(q, columns) else np.full(1, np.nan)
            for q in self.stated.inputs
        }
        assumed = self.stated.assumptions(own)
        return [getattr(a, "text", a) for a in assumed if getattr(a, "equation", self.name) == self.name]

    def without_frp(self, columns: Columns) -> Mask:
        return np.logical_or.reduce([columns[name] == 0 for name in self.subject.solvable])

    def force(self, columns: Columns) -> Array | float:
        """From the target's unit to the load's."""
        force = self.subject.sizing.force
        return force(columns) if force else 1.0

    @property
    def caps_stress(self) -> bool:
        """Whether ffu is a stress that the engineer allows, and not a strength that the method reads."""
        return STRESS_LIMIT in self.problem.inputs

    @property
    def load_scale(self) -> float:
        """From the load's unit to the equations'."""
        unit = self.problem.quantity("load").unit
        return factor(unit, equation_unit(unit))


def with_design_inputs(problem: Problem) -> Problem:
    """Where the problem has no ffu of its own, that is the stress allowed."""
    load = Quantity("load", "design load", problem.target.unit, (0.001, 20_000), required=False)
    inputs = {q.name: q for q in problem.inputs}
    for quantity in (STRESS_LIMIT, *(problem.by_code.inputs if problem.by_code else ()), load):
        inputs.setdefault(quantity.name, quantity)
    return replace(problem, inputs=tuple(inputs.values()))
