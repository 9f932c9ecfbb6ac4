"""The terms of a MARS model: products of hinges.

A factor of input x with knot t is (x − t)₊, or (t − x)₊, or plain x − t, where u₊ = max(0, u).
A term is a product of factors of different inputs. The empty product, 1, is the constant term.

Departure from Friedman (1991): a hinge whose knot is the least x of the training rows does not bend on
any of them. It is kept as plain x − t, so that it does not bend just outside them either.
"""

import math
import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..base import Array
from ..mars_m5 import Limits, number

ABOVE, BELOW, LINEAR = "above", "below", "linear"


class Factor(NamedTuple):
    input: int
    knot: float
    side: str  # of the knot, on which the factor is not 0

    def values(self, X: Array) -> Array:
        x = X[:, self.input]
        distance = self.knot - x if self.side == BELOW else x - self.knot
        return distance if self.side == LINEAR else np.maximum(0.0, distance)

    def text(self, names: Sequence[str]) -> str:
        name = names[self.input]
        if self.side == BELOW:
            return f"max(0, {number(self.knot)} - {name})"
        distance = f"{name} {'+' if self.knot < 0 else '-'} {number(abs(self.knot))}"
        if self.side == ABOVE:
            return f"max(0, {distance})"
        return f"({distance})" if self.knot else name


Term = tuple[Factor, ...]


def term_limits(term: Term, X: Array) -> Limits:
    """The term's range on these rows. A product of hinges cannot fall below its 0, and so needs no floor."""
    limits = Limits.of(reduce(operator.mul, [factor.values(X) for factor in term]))
    return limits if any(factor.side == LINEAR for factor in term) else Limits(high=limits.high)


def term_from_state(saved: Any, inputs: int) -> Term:
    """A term from lists of input, knot and side. Raises ValueError for anything else."""
    term = tuple(Factor(index, float(knot), side) for index, knot, side in saved)
    for index, knot, side in term:
        known = type(index) is int and 0 <= index < inputs and side in (ABOVE, BELOW, LINEAR)
        if not known or not math.isfinite(knot):
            raise ValueError(f"{[index, knot, side]} is not a factor of one of {inputs} inputs.")
    if not term or len({factor.input for factor in term}) < len(term):
        raise ValueError("A term needs one or more factors, each of a different input.")
    return term
