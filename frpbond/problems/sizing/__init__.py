"""What `design` needs to know about a problem, apart from its codes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from frpbond.arrays import Array, Columns
from frpbond.equations.equation import Equation, Limit


@dataclass(frozen=True, eq=False)
class Sizing:
    """The defaults suit a problem whose target is the load itself, and which has no limits."""

    # Where the target is no load: the force in kN for each unit of it.
    force: Callable[[Columns], Array] | None = None
    # The section of FRP, in mm², whose stress is given and may be capped.
    area: Callable[[Columns], Array] | None = None
    # What a design from a fitted model must meet. Beside the problem's symbols, its function may take `load`, `ffu`,
    # `gamma`, `R0` (the design resistance without the part) and `Le` (the model's). A term `f_max` caps the stress.
    rules: Equation | None = None
    requirements: tuple[Limit, ...] = ()  # of every design, by a code too
    symbols: Mapping[str, Callable[[Columns], Array]] = field(
        default_factory=dict
    )  # for those, if a code lacks one
    needs: Mapping[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # the optional inputs that an unknown needs
    scatter: Mapping[str, float] = field(default_factory=dict)  # assumed CoVs of the inputs in a real member
    code: str = ""  # the default, where the tests are too few or too unlike real members to design from
    not_checked: str = ""  # what is left to the engineer, in a sentence
