"""What engineers record in place of an input, and the rule that gives the input from it."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from frpbond.arrays import Array, Columns, Mask
from frpbond.errors import InputError
from frpbond.problems import materials
from frpbond.problems.quantity import Quantity


class Derivation(NamedTuple):
    gives: str  # the input
    recorded: tuple[Quantity, ...]
    rule: str  # as it is stated to the user
    function: Callable[..., Array]  # of the recorded values, and then of `uses`
    uses: tuple[str, ...] = ()  # other inputs
    mistaken_for: str = ""  # a recorded value that people also write under the input's name

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(quantity.name for quantity in self.recorded)

    @np.errstate(all="ignore")
    def value(self, columns: Columns) -> Array:
        return self.function(*(columns[name] for name in (*self.names, *self.uses)))

    def incomplete(self, columns: Columns) -> Mask:
        """The specimens for which something is recorded, but too little."""
        recorded = sum(columns[name] > 0 for name in self.names)
        return (recorded > 0) & ~np.isfinite(self.value(columns))

    @property
    def need(self) -> str:
        return f"{self.gives} = {self.rule}: give {' and '.join(self.names)}" + "".join(
            f", with {name}" for name in self.uses
        )


def plies(thickness: str = "tf") -> Derivation:
    count = Quantity(
        "plies", "number of plies", "", (1, 50), ("n plies", "no plies", "layers", "number of layers", "nf")
    )
    meaning = "thickness of one ply, on the same basis as the modulus"
    ply = Quantity(
        "t_ply",
        meaning,
        "mm",
        materials.FRP_THICKNESS,
        ("ply thickness", "layer thickness", "FRP ply thickness"),
    )
    return Derivation(thickness, (count, ply), "plies × t_ply", np.multiply, mistaken_for="t_ply")


def concrete_strengths(strength: str = "fc") -> tuple[Derivation, Derivation]:
    """A mean cylinder strength from a cube's, or from a characteristic one by EN 1992-1-1, Table 3.1."""
    cube = Quantity(
        "fcu", "mean cube compressive strength of the concrete", "MPa", (6, 375), ("fc cube", "cube strength")
    )
    meaning = "characteristic compressive cylinder strength of the concrete"
    characteristic = Quantity("fck", meaning, "MPa", (5, 200), ("characteristic strength",))
    return (
        Derivation(strength, (cube,), "0.8 fcu", partial(np.multiply, 0.8)),
        Derivation(strength, (characteristic,), "fck + 8 MPa", partial(np.add, 8.0)),
    )


def _cover_to_centre(clear_cover: Array, db: Array) -> Array:
    return clear_cover / db + 0.5


def _stirrup_ratio(Av: Array, s: Array, bw: Array) -> Array:
    return np.where(Av == 0, 0.0, Av / (bw * s))


_LENGTH = Quantity("le", "embedment length", "mm", (5, 10_000), ("lb", "ld", "bonded length", "bond length"))
_COVER = Quantity("cover", "cover to the bar's centre", "mm", (2, 1000), ("concrete cover",), required=False)
_CLEAR_COVER = Quantity("clear_cover", "clear cover to the bar", "mm", (1, 1000), required=False)
_AREA = Quantity(
    "Av", "area of all legs of a stirrup", "mm²", (0, 20_000), ("Afv", "Asw", "stirrup area"), required=False
)
_SPACING = Quantity(
    "s", "spacing of the stirrups", "mm", (0, 3000), ("sv",), required=False, least_nonzero=15
)

EMBEDMENT = Derivation("l_db", (_LENGTH,), "le / db", np.divide, ("db",))
COVERS = (
    Derivation("c_db", (_COVER,), "cover / db", np.divide, ("db",)),
    Derivation("c_db", (_CLEAR_COVER,), "clear_cover / db + 0.5", _cover_to_centre, ("db",)),
)
STIRRUPS = Derivation(
    "rho_v",
    (_AREA, _SPACING),
    "Av / (bw s)",
    _stirrup_ratio,
    ("bw",),
)


class Derivable(Protocol):
    """As much of a problem as is needed here."""

    @property
    def derivations(self) -> tuple[Derivation, ...]: ...

    def quantity(self, name: str) -> Quantity: ...


def started(problem: Derivable, names: Collection[str]) -> list[Derivation]:
    """The derivations that have any of their recorded values among these names."""
    return [d for d in problem.derivations if any(name in names for name in d.names)]


def derive(problem: Derivable, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given values, with each input in place of what was recorded for it. None is absence."""
    present = {name for name, value in given.items() if value is not None}
    recorded = {name for derivation in problem.derivations for name in derivation.names}
    inputs = {name: value for name, value in given.items() if name not in recorded}
    for derivation in started(problem, present):
        gives, names = derivation.gives, (*derivation.names, *derivation.uses)
        if inputs.get(gives) is not None:
            raise InputError(f"{gives} is given in two ways. {derivation.need}, or else {gives} alone")
        if not present.issuperset(names):
            raise InputError(derivation.need)
        columns = {name: problem.quantity(name).checked(given[name]) for name in names}
        try:
            inputs[gives] = derivation.value(columns)
        except ValueError:
            raise InputError(f"{derivation.need} in equal lengths") from None
        if derivation.incomplete(columns).any():
            raise InputError(derivation.need)
        try:
            problem.quantity(gives).checked(inputs[gives], suggest_unit=False)
        except InputError as error:
            raise InputError(f"as {derivation.rule}, {error}") from None
    return inputs
