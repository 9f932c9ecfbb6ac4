"""FRP sheet or plate bonded to concrete, in a lap-shear test."""

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations import aci_bond, average_stress, bond_slip, cnr, fib, fracture
from frpbond.problems import codes, concrete, materials, recorded
from frpbond.problems.forms.sheet import FORMS
from frpbond.problems.problem import Problem, equations_for, no_wider
from frpbond.problems.quantity import Quantity
from frpbond.problems.sizing import bonded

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
    materials.CONCRETE_TENSILE_STRENGTH,
    materials.LAYUP,
    materials.CONFIDENCE_FACTOR,
)


def _ceiling(x: Columns) -> Array:
    return x["bf"] * np.minimum(x["tf"] * materials.stress_limit(x["Ef"]), 2 * x["fc"] * x["Lf"]) / 1000


_PROBLEM = Problem(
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
        "sheet", average_stress.FAMILY, fracture.FAMILY, bond_slip.FAMILY, cnr.CONCRETE, fib.FAMILY
    ),
    related=tuple(aci_bond.FAMILY),
    reference="chen-teng",
    forms=FORMS,
    database="sheet",
    shipped=("recommended", "ga-bp"),
    ceiling=_ceiling,
    derivations=(recorded.plies(), *recorded.concrete_strengths()),
    rising=("fc", "Ef", "tf", "bf", "Lf"),
    solvable=("Lf", "bf", "tf"),
    sizing=bonded.SHEET,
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
    symbols={"ft": concrete.tensile_strength},
    assume=concrete.assume_substrate,
)
PROBLEM = codes.with_codes(
    _PROBLEM,
    (*cnr.CONCRETE.designs, *fib.FAMILY.designs, *aci_bond.FAMILY.designs),
    codes.FORCE,
    *codes.FOR_ANY_FRP,
    only_bond=True,
)
