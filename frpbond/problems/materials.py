"""Inputs, ranges and cautions that several problems share."""

from collections.abc import Iterator

import numpy as np

from frpbond.arrays import Array
from frpbond.equations.bond_codes import LAYUPS, is_precured
from frpbond.equations.environment import FIBRES
from frpbond.problems.quantity import Quantity, choice

BLOCK_WIDTH = (10, 10_000)  # mm
FRP_WIDTH = (2, 3000)  # mm
FRP_THICKNESS = (0.02, 30)  # mm
BOND_LENGTH = (5, 20_000)  # mm
FRP_MODULUS = (5, 1000)  # GPa
TENSILE_STRENGTH = (0.1, 20)  # MPa, of concrete or masonry
BOND_LOAD = (0.1, 1000)  # kN

MODULUS_ALIASES = ("E", "Efrp", "modulus", "elastic modulus", "modulus of elasticity", "FRP modulus")
WIDTH_ALIASES = ("bfrp", "wf", "FRP width", "width of FRP", "sheet width", "plate width", "strip width")
THICKNESS_ALIASES = (
    "tfrp",
    "thickness",
    "FRP thickness",
    "thickness of FRP",
    "sheet thickness",
    "plate thickness",
)
LENGTH_ALIASES = ("L", "Lfrp", "bond length", "bonded length", "FRP length")
LOAD_ALIASES = (
    *("P", "Pexp", "Ptest", "Pult", "Fmax", "load"),
    *("ultimate load", "failure load", "peak load", "maximum load", "debonding load", "bond strength"),
)

CONCRETE_STRENGTH = Quantity(
    "fc",
    "mean cylinder strength of the concrete, not the cube or characteristic one",
    "MPa",
    (5, 300),
    (
        "fcm",
        "concrete strength",
        "compressive strength",
        "concrete compressive strength",
        "cylinder strength",
    ),
)

CONCRETE_TENSILE_STRENGTH = Quantity(
    "ft",
    "mean tensile strength of the concrete, estimated from fc if absent",
    "MPa",
    TENSILE_STRENGTH,
    ("fct", "fctm", "concrete tensile strength"),
    required=False,
    setting=True,
)
LAYUP = choice(
    "layup",
    "way the FRP was made, for the codes; auto judges by its modulus and thickness",
    LAYUPS,
    default=0.0,
    setting=True,
    synonyms={"wet lay-up": "wet", "pultruded": "precured"},
)
CONFIDENCE_FACTOR = Quantity(
    "confidence_factor",
    "confidence factor FC of CNR-DT 200",
    "",
    (1, 2),
    required=False,
    default=1.0,
    setting=True,
)
FIBRE = choice(
    "fibre",
    "fibre of the FRP",
    FIBRES,
    aliases=("fiber", "fibre type", "fiber type", "FRP type"),
    synonyms={"GFRP": "glass", "CFRP": "carbon", "AFRP": "aramid", "BFRP": "basalt"},
)

NO_MEMBER_CHECK = "A bond value is no member check: the governing code decides."


def stress_limit(Ef: Array) -> Array:
    """A stress in MPa that no FRP of this modulus in GPa reaches: about twice the greatest in any test."""
    return np.minimum(7000, 150 * Ef)


def assume_layup(layup: float, Ef: float, tf: float) -> Iterator[str]:
    if layup == LAYUP.default:
        kind = "precured" if is_precured(layup, 1000 * Ef, tf) else "wet"
        yield f"layup is {kind}, to judge by the FRP's modulus and thickness"
