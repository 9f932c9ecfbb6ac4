"""FRP bar embedded in concrete, in a pull-out or beam test."""

import math
from collections.abc import Iterator

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations import bar
from frpbond.problems import codes, materials, recorded
from frpbond.problems.forms.bar import FORMS
from frpbond.problems.problem import ForEquation, Problem, Specimen, equations_for
from frpbond.problems.quantity import Quantity, choice
from frpbond.problems.sizing import embedded

INPUTS = (
    Quantity("db", "diameter of the bar", "mm", (2, 60), ("d", "diameter", "bar diameter")),
    materials.CONCRETE_STRENGTH,
    Quantity(
        "Ef",
        "elastic modulus of the bar",
        "GPa",
        materials.FRP_MODULUS,
        ("Eb", "bar modulus", "bar tensile elastic modulus", *materials.MODULUS_ALIASES),
    ),
    Quantity(
        "l_db",
        "bonded length over the bar's diameter",
        "",
        (0.5, 200),
        ("l/d", "le/db", "lb/db", "ld/db", "embedment ratio", "bonded-length-to-diameter ratio"),
    ),
    Quantity(
        "c_db",
        "cover to the bar's centre over its diameter",
        "",
        (0.5, 25),
        ("c/d", "cover ratio", "cover-to-diameter ratio"),
        required=False,
    ),
    Quantity(
        "rib_height",
        "height of the ribs as a percentage of the diameter, 0 without ribs",
        "%",
        (0, 25),
        ("hr/db", "rib-height-to-diameter ratio"),
        required=False,
        least_nonzero=0.3,
    ),
    choice("test", "kind of bond test", ("pullout", "beam"), aliases=("test type", "test method")),
    choice(
        "position",
        "position of the bar as cast",
        bar.POSITIONS,
        aliases=("bar position", "casting position", "top bar"),
    ),
    choice(
        "surface",
        "surface of the bar",
        bar.SURFACES,
        aliases=("bar surface", "surface treatment", "surface condition"),
        synonyms={"sanded": "sand-coated", "sand": "sand-coated", "helical": "spiral", "wrapped": "spiral"},
    ),
    materials.FIBRE,
)


def _assume(specimen: Specimen) -> Iterator[str]:
    if not math.isnan(specimen["c_db"]):
        yield "that the cover governs: where half the bars' spacing is less, give that as the cover"
        usual = {"position": "a bottom bar", "surface": "sand coating", "fibre": "glass fibre"}
        assumed = [words for name, words in usual.items() if math.isnan(specimen[name])]
        yield ForEquation("csa-s806", ", ".join([*assumed, "normal-density concrete"]))


def _assume_in_design(specimen: Specimen) -> Iterator[str]:
    if math.isnan(specimen["position"]):
        yield f"a bottom bar: one cast over more than {INPUTS[0].show(300, 3)} of concrete is a top bar, and is weaker"
    yield from _assume(specimen)


def _ceiling(x: Columns) -> Array:
    return np.minimum(materials.stress_limit(x["Ef"]) / (4 * x["l_db"]), np.minimum(2 * x["fc"], 100))


_PROBLEM = Problem(
    name="bar",
    title="FRP bar embedded in concrete",
    inputs=INPUTS,
    target=Quantity(
        "tau",
        "bond strength, averaged over the bonded length",
        "MPa",
        (0.1, 100),
        ("tau max", "tau u", "u", "bond strength", "bond stress"),
    ),
    equations=equations_for("bar", bar.FAMILY),
    reference="aci-440",
    forms=FORMS,
    database="bar",
    shipped=("recommended", "pso-elm"),
    ceiling=_ceiling,
    derivations=(recorded.EMBEDMENT, *recorded.COVERS, *recorded.concrete_strengths()),
    rising=("fc", "c_db"),
    solvable=("l_db",),
    sizing=embedded.BAR,
    natural_input="l_db",
    caution=materials.NO_MEMBER_CHECK,
    remarks=(
        "A short-embedment tau is no development length: the average stress falls as the embedment grows.",
        "The stress is for bond: check the bar for rupture too.",
    ),
    tested_ranges={"db": (6.35, 28.58), "fc": (23.43, 55.06), "l_db": (3.56, 97.24), "c_db": (1.68, 9.34)},
    assume=_assume,
)
PROBLEM = codes.with_codes(
    _PROBLEM,
    bar.FAMILY.designs,
    codes.FORCE,
    *codes.FOR_ANY_FRP,
    target=Quantity("P", "force that the embedment develops", "kN", codes.FORCE.plausible),
    assume=_assume_in_design,
)
