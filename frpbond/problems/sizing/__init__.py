"""What `design` needs to know about a problem, apart from its codes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from frpbond.arrays import Array, Columns
from frpbond.equations.equation import Equation, Limit, Terms
from frpbond.evaluate.reliability import MAX_BETA, MIN_BETA
from frpbond.problems.quantity import Quantity

BETA = Quantity("beta", "reliability index", "", (MIN_BETA, MAX_BETA))

Formula = Callable[[Columns], Array]


def rules(function: Callable[..., Terms], **facts: Any) -> Equation:
    """The limits of a design from a fitted model.

    Beside the problem's symbols, the function may take `gamma`, `R0` (the design resistance without the FRP) and `Le`
    (the model's own). A term `f_max` caps the FRP's stress.
    """
    return Equation(function.__name__, "", function, (), "", "", "", "", **facts)


@dataclass(frozen=True, eq=False)
class Sizing:
    """The defaults suit a problem whose target is the load itself, and which has no limits."""

    force: Formula | None = None  # where the target is a stress: the kN that each MPa of it carries
    area: Formula | None = None  # mm² of FRP, whose stress is shown and may be capped
    optional: bool = False  # whether a member may need no FRP at all
    bare: str = ""  # a code's term for the resistance without FRP, where its formula cannot give that
    rules: Equation | None = None  # what a design from a fitted model must meet
    requirements: tuple[Limit, ...] = ()  # of every design, by a code too
    symbols: Mapping[str, Formula] = field(default_factory=dict)  # for those, where a code lacks one
    needs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # optional inputs, by the unknown
    scatter: Mapping[str, float] = field(default_factory=dict)  # assumed CoVs of a real member's inputs
    firm_minimum: bool = (
        False  # whether the codes' formulas fail below their least size, so that none is waived
    )
    code: str = ""  # the default, where the tests are too few or too unlike real members
