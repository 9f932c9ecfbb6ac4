"""FRP sheet or plate bonded to concrete, in a lap-shear test."""

import math
from collections.abc import Iterator

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations import average_stress, bond_codes, bond_slip, fracture
from frpbond.equations.substrate import concrete_tensile_strength
from frpbond.problems import materials
from frpbond.problems.forms.sheet import FORM
from frpbond.problems.problem import Problem, Specimen, equations_for, no_wider
from frpbond.problems.quantity import Quantity, choice

INPUTS = (
    Quantity(
        "bc",
        "width of the concrete block",
        "mm",
        materials.BLOCK_WIDTH,
        ("concrete width", "width of concrete", "block width", "prism width", "substrate width"),
    ),
    materials.CONCRETE_STRENGTH,
    Quantity("bf", "width of the FRP", "mm", materials.FRP_WIDTH, ("bp", *materials.WIDTH_ALIASES)),
    Quantity(
        "Ef", "elastic modulus of the FRP", "GPa", materials.FRP_MODULUS, ("Ep", *materials.MODULUS_ALIASES)
    ),
    Quantity(
        "tf",
        "thickness of all plies, on the same basis (fibre or laminate) as Ef",
        "mm",
        materials.FRP_THICKNESS,
        ("tp", *materials.THICKNESS_ALIASES),
    ),
    Quantity("Lf", "bonded length", "mm", materials.BOND_LENGTH, ("Lb", *materials.LENGTH_ALIASES)),
    Quantity(
        "ft",
        "mean tensile strength of the concrete, estimated from fc if absent",
        "MPa",
        materials.TENSILE_STRENGTH,
        ("fct", "fctm", "concrete tensile strength"),
        required=False,
        setting=True,
    ),
    choice(
        "layup",
        "way the FRP was made, for CNR-DT 200",
        bond_codes.LAYUPS,
        default=0.0,
        setting=True,
        synonyms={"wet lay-up": "wet", "pultruded": "precured"},
    ),
    Quantity(
        "confidence_factor",
        "confidence factor FC of CNR-DT 200",
        "",
        (1, 2),
        required=False,
        default=1.0,
        setting=True,
    ),
)


def _tensile_strength(columns: Columns) -> Array:
    return np.where(np.isnan(columns["ft"]), concrete_tensile_strength(fc=columns["fc"])["ft"], columns["ft"])


def _assume(specimen: Specimen) -> Iterator[str]:
    if math.isnan(specimen["ft"]):
        yield f"ft = 0.395 fc^0.55 = {concrete_tensile_strength(fc=specimen['fc'])['ft']:.3g} MPa"
    wet = specimen["layup"] == bond_codes.LAYUPS.index("wet")
    if not wet:
        yield "fib-90: the constants for sheets, which overestimate a pre-cured strip"
    layup = ["wet lay-up"] * wet
    confidence = ["a confidence factor of 1"] * (specimen["confidence_factor"] == 1)
    yield f"cnr-dt200: {', '.join([*layup, *confidence, f'a partial factor of {bond_codes.CNR_GAMMA}'])}"


PROBLEM = Problem(
    name="sheet",
    title="FRP sheet or plate bonded to concrete",
    inputs=INPUTS,
    target=Quantity(
        "Pu",
        "debonding load on one bonded face",
        "kN",
        materials.BOND_LOAD,
        ("Pmax", *materials.LOAD_ALIASES),
    ),
    equations=equations_for(
        "sheet", average_stress.FAMILY, fracture.FAMILY, bond_slip.FAMILY, bond_codes.FAMILY
    ),
    reference="chen-teng",
    forms=(FORM,),
    database="sheet",
    shipped=("recommended", "ga-bp"),
    rising=("fc", "Ef", "tf", "bf", "Lf"),
    solvable=("Lf", "bf", "tf"),
    natural_input="Lf",
    caution=materials.NO_MEMBER_CHECK,
    remarks=("The load is for debonding: check the FRP for rupture too.",),
    tested_ranges={
        "bc": (80, 500),
        "fc": (8, 75.5),
        "bf": (10, 150),
        "Ef": (18, 425.1),
        "tf": (0.083, 4),
        "Lf": (29, 400),
    },
    rules=(no_wider("bf", "bc"),),
    symbols={"ft": _tensile_strength},
    assume=_assume,
)
