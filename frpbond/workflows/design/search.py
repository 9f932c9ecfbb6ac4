"""The least value that carries the load and meets every limit.

A resistance need not rise steadily: a model's interval widens away from its tests, and a code changes its mode of
failure. So every plausible value is tried, and only the first that passes is refined.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Mask
from frpbond.equations.equation import Limit, Terms
from frpbond.problems.figure import sentence_case
from frpbond.problems.quantity import Quantity
from frpbond.problems.units import equation_unit, factor
from frpbond.workflows.design.method import Method, Resistance
from frpbond.workflows.design.unknown import Unknown

ROUNDING = 1e-9  # a value may miss a limit that it equals by this share
STRENGTH, STRESS, DOMAIN = "strength", "FRP stress", "domain"
MEMBER_UNITS = {"N": "kN", "N·mm": "kN·m"}  # for the equations' own


class Check(NamedTuple):
    """One limit on a design. It does not apply where the value or the bound is NaN."""

    name: str
    quantity: Quantity  # what is limited
    value: Any
    relation: str  # "≥" or "≤"
    bound: Any
    waived: bool = False

    @property
    def broken(self) -> Any:
        margin = (self.value - self.bound) * (1 if self.relation == "≥" else -1)
        return margin < -ROUNDING * abs(self.value)

    @property
    def verdict(self) -> str:
        return "met" if not self.broken else "waived" if self.waived else "broken"

    @property
    def label(self) -> str:
        return sentence_case(self.name)

    def at(self, row: int) -> "Check":
        return self._replace(value=float(self.value[row]), bound=float(self.bound[row]))


@dataclass(frozen=True, eq=False)
class Search:
    method: Method
    unknown: Unknown
    known: Columns  # of one member, the load among them
    candidates: Array  # from the least FRP to the most
    minimum: bool = True  # whether a least length or ratio applies

    @property
    def load(self) -> float:
        return float(self.known["load"][0])

    def columns(self, values: Array) -> dict[str, Array]:
        return self.unknown.columns(self.method.problem, self.known, values)

    @cached_property
    def bare(self) -> Array:
        """The resistance without the FRP, where the FRP only adds to one."""
        if self.unknown.input not in self.method.problem.part_of.values():
            return np.zeros(1)
        return self.method.resistance(self.columns(np.zeros(1))).value

    @cached_property
    def scan(self) -> "Trials":
        return self.trials(self.candidates)

    def trials(self, values: Array) -> "Trials":
        columns = self.columns(values)
        resistance = self.method.resistance(columns)
        return Trials(
            self, values, columns, resistance, self.method.rule_terms(columns, resistance, self.bare)
        )

    def solve(self) -> tuple[float, str] | None:
        """The answer and what governs it, if there is one."""
        if not self.scan.acceptable.any():
            return None
        first = int(np.argmax(self.scan.acceptable))
        fine = self.trials(self.unknown.between(*self.candidates[[max(first - 1, 0), first]]))
        best = int(np.argmax(fine.acceptable))
        value = float(fine.values[best])
        return value, fine.fault(best - 1) if best else STRENGTH if value == 0 else "least value"


@dataclass(frozen=True, eq=False)
class Trials:
    """One member with each of some values of the unknown."""

    search: Search
    values: Array
    columns: Columns
    strength: Resistance
    terms: Terms

    @cached_property
    def possible(self) -> Mask:
        """Whether there can be such a member, and the method gives it a resistance."""
        sound = ~self.search.method.problem.faulty_rows(self.columns) | (self.values == 0)
        return sound & ~np.isnan(self.strength.value)

    @cached_property
    def area(self) -> Array:
        area = self.search.method.subject.sizing.area
        return area(self.columns) if area else np.full(len(self.values), np.nan)

    @property
    def stress(self) -> Array:
        """In the FRP under the load, in MPa."""
        share = 1000 * np.maximum(self.search.load - self.search.bare, 0.0)
        return share / np.where(self.area == 0, np.inf, self.area)

    @property
    def allowed(self) -> Array:
        """The cap on that stress, or NaN."""
        own = self.columns["ffu"] if self.search.method.caps_stress else np.nan
        return np.broadcast_to(self.terms.get("f_max", own), len(self.values))

    @property
    def resistance(self) -> Array:
        """The method's, or less where the FRP reaches its cap first."""
        return np.fmin(self.strength.value, self.search.bare + self.allowed * self.area / 1000)

    @cached_property
    def checks(self) -> list[Check]:
        """The strength first."""
        method, load = self.search.method, self.columns["load"]
        checks = [
            Check(STRENGTH, method.problem.quantity("load"), load, "≤", self.strength.value),
            Check(STRESS, Quantity("f", "", "MPa"), self.stress, "≤", self.allowed),
        ]
        limits = (*(method.rule.requirements if method.rule else ()), *method.subject.sizing.requirements)
        return checks + [check for limit in dict.fromkeys(limits) for check in self._checks(limit)]

    @cached_property
    def acceptable(self) -> Mask:
        broken = np.any([check.broken for check in self.checks if not check.waived], axis=0)
        return self.possible & self.strength.in_domain & ~broken

    def fault(self, row: int) -> str:
        """What rules out one trial."""
        if self.values[row] == 0 and not self.strength.in_domain[row]:
            return DOMAIN
        broken = (check.name for check in self.checks if check.broken[row] and not check.waived)
        return next(broken, DOMAIN if self.possible[row] else "least value")

    def symbol(self, name: str) -> tuple[Quantity, Array]:
        """A term or an input, in the units of a member. NaN if this design has none of that name."""
        method = self.search.method
        problem, own = method.problem, method.subject.sizing.symbols
        unit = method.rule.unit(name) if method.rule else ""
        quantity = problem.input_for(name) or Quantity(name, "", MEMBER_UNITS.get(unit, unit))
        if name in self.terms or name in own:
            value = self.terms[name] if name in self.terms else own[name](self.columns)
        elif name in self.columns:  # as it was given, not as a rule lowers or estimates it
            return quantity, self.columns[name]
        else:
            value = problem.symbol(name, self.columns) if name in problem.symbols else np.nan
        return quantity, np.broadcast_to(value * _scale(quantity), len(self.values))

    def _checks(self, limit: Limit) -> Iterator[Check]:
        quantity, value = self.symbol(limit.symbol)
        for end, relation in ((limit.low, "≥"), (limit.high, "≤")):
            if end is not None:
                bound = (
                    self.symbol(end)[1]
                    if isinstance(end, str)
                    else np.full(len(value), end * _scale(quantity))
                )
                waived = not self.search.minimum and relation == "≥" and self._is_size(quantity.name)
                yield Check(limit.why, quantity, value, relation, bound, waived)

    def _is_size(self, name: str) -> bool:
        method = self.search.method
        solvable = () if method.code and method.subject.sizing.firm_minimum else method.subject.solvable
        return name in solvable or any(
            name in d.names for d in method.problem.derivations if d.gives in solvable
        )


def _scale(quantity: Quantity) -> float:
    return factor(equation_unit(quantity.unit), quantity.unit)
