"""FRP strip bonded to masonry, in a lap-shear test."""

from collections.abc import Iterator

from frpbond.arrays import Array, Columns
from frpbond.equations import average_stress, bond_slip, fracture, masonry_fits
from frpbond.equations.substrate import masonry_compressive_strength
from frpbond.problems import materials
from frpbond.problems.problem import Problem, Specimen, equations_for, no_wider
from frpbond.problems.quantity import Quantity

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
)

_NAMES = {"bc": "bm", "ft": "fut", "bf": "bp", "Ef": "Ep", "tf": "tp", "Lf": "lb"}


def _compressive_strength(columns: Columns) -> Array:
    return masonry_compressive_strength(ft=columns["fut"])["fc"]


def _assume(specimen: Specimen) -> Iterator[str]:
    fc = masonry_compressive_strength(ft=specimen["fut"])["fc"]
    yield f"compressive strength fc = (fut / 0.53)^2 = {fc:.3g} MPa"
    if specimen["fut"] > masonry_fits.MARS_CLIFF:
        cliff = masonry_fits.MARS_CLIFF
        yield f"that kamgar-mars holds above fut = {cliff} MPa, where it plunges: do not rely on it"


PROBLEM = Problem(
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
        "masonry", average_stress.FAMILY, fracture.FAMILY, bond_slip.FAMILY, masonry_fits.FAMILY
    ),
    reference="chen-teng",
    rising=("fut", "Ep", "tp", "bp", "lb"),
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
    symbols={**_NAMES, "fc": _compressive_strength},
    assume=_assume,
)
