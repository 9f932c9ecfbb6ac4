"""FRP strip bonded to masonry, in a lap-shear test."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations import average_stress, bond_slip, cnr, fracture, masonry_fits
from frpbond.equations.substrate import masonry_compressive_strength
from frpbond.problems import codes, materials, recorded
from frpbond.problems.forms.masonry import FORM
from frpbond.problems.problem import ForEquation, Problem, Specimen, equations_for, no_wider
from frpbond.problems.quantity import Quantity, choice
from frpbond.problems.sizing import bonded

JOINTS = choice(
    "joints",
    "mortar joints within the effective length, for CNR-DT 200",
    cnr.JOINTS,
    default=0.0,
    setting=True,
)
INPUTS = (
    Quantity(
        "bm",
        "width of the masonry block",
        "mm",
        materials.BLOCK_WIDTH,
        ("masonry width", "block width", "prism width", "substrate width"),
    ),
    Quantity(
        "fut",
        "tensile strength of the masonry unit",
        "MPa",
        materials.TENSILE_STRENGTH,
        ("ft", "fmt", "masonry tensile strength", "unit tensile strength"),
    ),
    Quantity("bp", "width of the FRP", "mm", materials.FRP_WIDTH, ("bf", *materials.WIDTH_ALIASES)),
    Quantity(
        "Ep", "elastic modulus of the FRP", "GPa", materials.FRP_MODULUS, ("Ef", *materials.MODULUS_ALIASES)
    ),
    Quantity(
        "tp",
        "thickness of all plies, on the same basis (fibre or laminate) as Ep",
        "mm",
        materials.FRP_THICKNESS,
        ("tf", *materials.THICKNESS_ALIASES),
    ),
    Quantity("lb", "bonded length", "mm", materials.BOND_LENGTH, ("Lf", *materials.LENGTH_ALIASES)),
    Quantity(
        "fb",
        "compressive strength of the unit, for CNR-DT 200",
        "MPa",
        (1, 200),
        required=False,
        setting=True,
    ),
    choice(
        "block",
        "kind of unit, for CNR-DT 200",
        cnr.BLOCKS,
        default=0.0,
        setting=True,
        synonyms={"clay": "brick"},
    ),
    JOINTS,
    materials.LAYUP,
    materials.CONFIDENCE_FACTOR,
)

_NAMES = {"bc": "bm", "ft": "fut", "bf": "bp", "Ef": "Ep", "tf": "tp", "Lf": "lb"}


def _compressive_strength(columns: Columns) -> Array:
    return masonry_compressive_strength(ft=columns["fut"])["fc"]


def _unit_strength(columns: Columns) -> Array:
    return np.where(np.isnan(columns["fb"]), columns["fut"] / cnr.TENSILE_SHARE, columns["fb"])


def _assume_for_cnr(specimen: Specimen) -> Iterator[str]:
    defaults = (q for q in INPUTS if q.choices and q is not materials.LAYUP and specimen[q.name] == q.default)
    chosen = [f"{q.name} is {q.show(0)}" for q in defaults]
    chosen += materials.assume_layup(specimen["layup"], specimen["Ep"], specimen["tp"])
    estimated = [f"fb = {1 / cnr.TENSILE_SHARE:g} fut"] * math.isnan(specimen["fb"])
    if chosen or estimated:
        yield ForEquation("cnr-dt200", ", ".join(chosen + estimated))


def _assume(specimen: Specimen) -> Iterator[str]:
    fc = masonry_compressive_strength(ft=specimen["fut"])["fc"]
    yield f"compressive strength fc = (fut / 0.53)^2 = {INPUTS[1].show(fc, 3)}"
    if specimen["fut"] > masonry_fits.MARS_CLIFF:
        cliff = INPUTS[1].show(masonry_fits.MARS_CLIFF)
        yield f"that kamgar-mars holds above fut = {cliff}, where it plunges: do not rely on it"
    yield from _assume_for_cnr(specimen)


def _ceiling(x: Columns) -> Array:
    return x["bp"] * np.minimum(x["tp"] * materials.stress_limit(x["Ep"]), 30 * x["fut"] * x["lb"]) / 1000


_PROBLEM = Problem(
    name="masonry",
    title="FRP strip bonded to masonry",
    inputs=INPUTS,
    target=Quantity(
        "Pmax",
        "debonding load on one bonded face",
        "kN",
        materials.BOND_LOAD,
        ("Pu", *materials.LOAD_ALIASES),
    ),
    equations=equations_for(
        "masonry", average_stress.FAMILY, fracture.FAMILY, bond_slip.FAMILY, masonry_fits.FAMILY, cnr.MASONRY
    ),
    reference="chen-teng",
    forms=(FORM,),
    ceiling=_ceiling,
    derivations=(recorded.plies("tp"),),
    rising=("fut", "Ep", "tp", "bp", "lb"),
    solvable=("lb", "bp", "tp"),
    sizing=bonded.MASONRY,
    natural_input="lb",
    caution=materials.NO_MEMBER_CHECK,
    remarks=(
        "The equations are unvalidated for masonry: no tests were at hand, and most were made for concrete.",
    ),
    tested_ranges={
        _NAMES[symbol]: (low / 1000, high / 1000) if symbol == "Ef" else (low, high)
        for symbol, (low, high) in masonry_fits.TESTED.items()
    },
    rules=(no_wider("bp", "bm"),),
    symbols={**_NAMES, "fc": _compressive_strength, "fb": _unit_strength},
    assume=_assume,
)
PROBLEM = codes.with_codes(
    _PROBLEM,
    cnr.MASONRY.designs,
    codes.FORCE,
    *codes.FOR_ANY_FRP,
    replace(
        JOINTS, default=float(cnr.JOINTS.index("close"))
    ),  # a test may lie on one unit, but a wall has joints
    assume=_assume_for_cnr,
)
