"""What a design solves for, and the values that it may take."""

import math
from collections.abc import Collection
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.errors import InputError
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.recorded import Derivation

DIGITS = 4  # of an answer, so that the number printed carries the load too
MAX_DECADES = 4  # searched below the greatest value, where the least is 0


class Unknown(NamedTuple):
    """An input, or a value that engineers record in its place, such as the number of plies."""

    quantity: Quantity
    derivation: Derivation | None = None

    @property
    def name(self) -> str:
        return self.quantity.name

    @property
    def meaning(self) -> str:
        """Without the remarks on how to give it."""
        return self.quantity.meaning.partition(",")[0]

    @property
    def input(self) -> str:
        return self.derivation.gives if self.derivation else self.name

    @property
    def whole(self) -> bool:
        """What is recorded without a unit is a count."""
        return self.derivation is not None and not self.quantity.unit

    @property
    def falling(self) -> bool:
        """Whether a greater value, like a spacing, gives less FRP."""
        if self.derivation is None:
            return False
        ones = dict.fromkeys((*self.derivation.names, *self.derivation.uses), np.ones(2))
        one, two = self.derivation.value(ones | {self.name: np.array([1.0, 2.0])})
        return bool(two < one)

    def coarse(self) -> Array:
        """Every plausible value with a digit less than an answer, from the least FRP to the most."""
        low, high = span(self.quantity)
        if self.whole:
            return np.arange(low, high + 1.0)
        decades = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
        values = np.concatenate([_round_numbers(10.0**d, 10.0 ** (d + 1), DIGITS - 1)[:-1] for d in decades])
        return values[(values >= low) & (values <= high)][:: -1 if self.falling else 1]

    def between(self, before: float, after: float) -> Array:
        """The answers from one value of `coarse` to the next."""
        if self.whole or before in (0, after):
            return np.array([before, after])
        return _round_numbers(min(before, after), max(before, after), DIGITS)[:: -1 if self.falling else 1]

    def columns(self, problem: Problem, known: Columns, values: Array) -> dict[str, Array]:
        """The member with each of some values. 0 stands for no FRP, even as a spacing."""
        columns = {name: np.broadcast_to(value, len(values)) for name, value in known.items()}
        columns[self.name] = values
        if self.derivation:
            columns[self.input] = np.where(values == 0, 0.0, self.derivation.value(columns))
        return problem.without_missing_parts(columns)

    def rounded(self, value: float) -> float:
        """To the digits of an answer and towards more FRP, for one that a change of unit has made uneven."""
        context = Context(prec=DIGITS, rounding=ROUND_FLOOR if self.falling else ROUND_CEILING)
        return float(context.create_decimal(f"{value:.12g}"))


def span(quantity: Quantity) -> tuple[float, float]:
    """The plausible values above 0."""
    low, high = quantity.plausible
    return quantity.least_nonzero or (low if low > 0 else high / 10**MAX_DECADES), high


def find_unknown(
    problem: Problem, solvable: tuple[str, ...], given: Collection[str], solve: str | None
) -> Unknown:
    """The one that is left out. Of a recorded pair, such as plies and t_ply, that is the other."""
    absent = [unknown for name in solvable if name not in given for unknown in _ways(problem, name, given)]
    chosen = [unknown for unknown in absent if solve in (None, unknown.name)]
    if len({unknown.input for unknown in absent}) == 1 and chosen:
        return chosen[0]
    pairs = [d.names for d in problem.derivations if d.gives in solvable and solve in d.names]
    if pairs and solve not in given and (others := [n for n in pairs[0] if n != solve and n not in given]):
        raise InputError(f"solving for {solve} needs {others[0]}, the {problem.quantity(others[0]).meaning}")
    raise InputError(
        f"leave out exactly the input to solve for, one of {', '.join(solvable)}, and give the rest"
    )


def _ways(problem: Problem, name: str, given: Collection[str]) -> list[Unknown]:
    """The unknowns that would give an absent input, the most practical first. None if it is recorded in full."""
    ways, started = [], False
    for derivation in (d for d in problem.derivations if d.gives == name):
        missing = [q for q in derivation.recorded if q.name not in given]
        if not missing:
            return []
        ways += [Unknown(missing[0], derivation)] * (len(missing) == 1)
        started |= len(missing) < len(derivation.recorded)
    return ways if started else [*ways, Unknown(problem.quantity(name))]


def _round_numbers(low: float, high: float, digits: int) -> Array:
    """Those with so many digits from one to another, both included."""
    decimals = digits - 1 - math.floor(math.log10(low) + 1e-9)
    steps = np.arange(round(low * 10.0**decimals), round(high * 10.0**decimals) + 1, dtype=np.float64)
    return steps / 10.0**decimals if decimals > 0 else steps * 10.0**-decimals
