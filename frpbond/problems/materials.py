"""Inputs, ranges and cautions that several problems share."""

from frpbond.problems.quantity import Quantity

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

NO_MEMBER_CHECK = "A bond value is no member check: the governing code decides."
