"""Reinforced concrete beam strengthened in flexure with FRP bonded to its soffit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from frpbond.arrays import Array, Columns, Mask
from frpbond.equations import flexure
from frpbond.problems import codes, concrete, materials, recorded
from frpbond.problems.forms.flexure import FORM
from frpbond.problems.problem import Problem, Rule, Specimen, equations_for
from frpbond.problems.quantity import Quantity, choice
from frpbond.problems.sizing import bonded

STEEL_STRENGTH = (150, 900)  # MPa
STEEL_AREA = (15, 100_000)  # mm²
MOMENT = (0.1, 50_000)  # kN·m


def _part(name: str, meaning: str, unit: str, plausible: tuple[float, float], *aliases: str) -> Quantity:
    """An input that is 0 where the beam lacks it."""
    low, high = plausible
    return Quantity(name, meaning, unit, (0, high), aliases, required=False, default=0.0, least_nonzero=low)


INPUTS = (
    Quantity("b", "width of the web", "mm", (30, 5000), ("bw", "web width", "beam width")),
    Quantity("h", "overall depth", "mm", (50, 5000), ("height", "beam height", "overall depth")),
    Quantity("d", "depth of the tension steel", "mm", (40, 5000), ("effective depth",)),
    Quantity("bf", "width of the FRP", "mm", materials.FRP_WIDTH, materials.WIDTH_ALIASES),
    Quantity(
        "tf",
        "thickness of all plies, on the same basis (fibre or laminate) as Ef",
        "mm",
        materials.FRP_THICKNESS,
        materials.THICKNESS_ALIASES,
    ),
    Quantity("As", "area of the tension steel", "mm²", STEEL_AREA, ("Ast", "steel area")),
    materials.CONCRETE_STRENGTH,
    Quantity("fy", "yield strength of the tension steel", "MPa", STEEL_STRENGTH, ("yield strength",)),
    Quantity("ffu", "tensile strength of the FRP", "MPa", (50, 8000), ("ff", "FRP strength")),
    Quantity("Ef", "elastic modulus of the FRP", "GPa", materials.FRP_MODULUS, ("Efrp", "FRP modulus")),
    _part("As2", "area of the compression steel", "mm²", STEEL_AREA, "Asc"),
    _part("d2", "depth of the compression steel, h - d if 0", "mm", (5, 2000)),
    _part("fy2", "yield strength of the compression steel, fy if 0", "MPa", STEEL_STRENGTH),
    _part("b_flange", "effective width of the compression flange", "mm", (30, 20_000), "flange width"),
    _part("h_flange", "thickness of that flange", "mm", (15, 2000), "flange thickness"),
    replace(_part("M0", "moment that acts when the FRP is bonded", "kN·m", (0, MOMENT[1])), setting=True),
    materials.CONCRETE_TENSILE_STRENGTH,
    materials.LAYUP,
    materials.CONFIDENCE_FACTOR,
)


def _high_steel(d: Array, h: Array) -> Mask:
    return d < h / 3


def _too_wide(bf: Array, b: Array) -> Mask:
    return bf > 1.01 * b  # widths are rounded


def _too_much_steel(As: Array, b: Array, h: Array) -> Mask:
    return As > 0.2 * b * h


def _no_flange(b_flange: Array, h_flange: Array, b: Array, h: Array) -> Mask:
    return np.where(h_flange > 0, (b_flange < b) | (h_flange >= h), b_flange > b)


def _yielded(M0: Array, As: Array, fy: Array, d: Array) -> Mask:
    return 0.9 * As * fy * d < 1e6 * M0


RULES = (
    concrete.DEPTH_RULE,
    Rule(("d", "h"), _high_steel, "d is {d} but h is {h}: measure d from the compression face"),
    Rule(("d2", "d"), np.greater_equal, "d2 is {d2} but d is {d}: measure both from the compression face"),
    Rule(("bf", "b"), _too_wide, "bf is {bf} but b is {b}: the FRP cannot be wider than the soffit"),
    Rule(("As", "b", "h"), _too_much_steel, "As is {As}, over a fifth of {b} by {h}: check their units"),
    Rule(
        ("b_flange", "h_flange", "b", "h"),
        _no_flange,
        "b_flange is {b_flange} and h_flange {h_flange}: give a width of at least b and a thickness below h",
    ),
    Rule(
        ("M0", "As", "fy", "d"),
        _yielded,
        "M0 is {M0}, which would yield the steel before the FRP is bonded: check it, or unload the beam",
    ),
)

NOT_CHECKED = (
    "Debonding at the plate's end, shear and service limits are not checked. "
    "The FRP must run at least Le beyond the critical section: not the peak moment, but where the moment has "
    "fallen to what the beam carries without FRP. ACI 440.2R measures from where it falls to the cracking moment."
)


def _assume(specimen: Specimen) -> Iterator[str]:
    if specimen["M0"] == 0:
        yield "no moment on the beam when the FRP is bonded, since M0 is absent or 0"
    if specimen["As2"] > 0:
        mirrored = {"d2": "d2 = h - d", "fy2": "fy2 = fy"}
        yield from (words for name, words in mirrored.items() if specimen[name] == 0)
    yield from concrete.assume_substrate(specimen)


def _ceiling(x: Columns) -> Array:
    """All the steel at twice its yield strength and the FRP at twice its strength, over the whole depth."""
    return 2 * ((x["As"] + x["As2"]) * x["fy"] + x["bf"] * x["tf"] * x["ffu"]) * x["h"] / 1e6


_PROBLEM = Problem(
    name="flexure",
    title="Concrete beam strengthened in flexure with bonded FRP",
    inputs=INPUTS,
    target=Quantity(
        "M", "moment at failure", "kN·m", MOMENT, ("Mu", "Mexp", "Mtest", "moment", "ultimate moment")
    ),
    equations=equations_for("flexure", flexure.FAMILY),
    reference="aci-440-2r",
    forms=(FORM,),
    database="flexure",
    shipped=("recommended",),
    ceiling=_ceiling,
    derivations=(recorded.plies(), *recorded.concrete_strengths()),
    rising=("fc", "As", "fy", "bf", "ffu"),
    by_range=("d", "fy", "ffu", "As2", "d2", "fy2", "b_flange", "h_flange"),
    solvable=("tf", "bf"),
    sizing=bonded.FLEXURE,
    natural_input="tf",
    caution=NOT_CHECKED,
    remarks=("No value here has a safety factor. None of our tests crushed or had an M0.",),
    rules=RULES,
    symbols={"ft": concrete.tensile_strength},
    part_of={"d2": "As2", "fy2": "As2", "b_flange": "h_flange"},
    assume=_assume,
)
PROBLEM = codes.with_codes(
    _PROBLEM,
    flexure.FAMILY.designs,
    Quantity("load", "design moment", "kN·m", MOMENT, required=False),
    materials.FIBRE,
    codes.EXPOSURE,
    choice("loading", "kind of load, for CNR-DT 200", flexure.LOADINGS, default=0.0),
)
