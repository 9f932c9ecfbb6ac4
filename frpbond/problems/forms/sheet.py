"""The load that pulls an FRP sheet or plate off concrete.

Fracture mechanics gives a long bond the load bf √(2 Gf Ef tf), and a short one a load in proportion to its
length. The form joins the two smoothly and frees the exponents. The width gains an edge strip, and counts for
less as it nears the block's. The priors follow Chen and Teng's equation.

Within the bounds the load never falls as an input grows. Two cases are not plain. The width's slope has the
sign of 1 − crowding (bf / bc)², so crowding is at most 1. Stiffness also lengthens Le, which costs a short
bond at most in proportion, so Le's exponent is at most the load's.
"""

from collections.abc import Mapping

import numpy as np

from frpbond.equations.equation import Terms, Value
from frpbond.equations.substrate import weaker_strength
from frpbond.problems.forms.form import Constant, Constants, Deviations, Factor, Form, size

CONSTANTS = {
    "load": size(0.3, 1.0, "kN per mm of width, for a long bond with Ef tf = 50 kN/mm and fc = 35 MPa"),
    "load_stiffness": Constant(0.5, 0.1, (0.0, 1.0), "the load's exponent of Ef tf"),
    "load_fc": Constant(0.25, 0.15, (0.0, 1.0), "the load's exponent of fc"),
    "crowding": Constant(0.8, 0.4, (0.0, 1.0), "how much less the width counts as it nears the block's"),
    "edge": Constant(0.0, 5.0, (0.0, 30.0), "mm of concrete beside the FRP that act with it"),
    "length": size(120.0, 0.4, "mm: the effective length at that stiffness and strength"),
    "length_share": Constant(1.0, 0.3, (0.0, 1.0), "Le's exponent of Ef tf, as a share of the load's"),
    "length_fc": Constant(0.25, 0.15, (0.0, 1.0), "Le's exponent of 1 / fc"),
}


def sheet(c: Constants, *, bc: Value, bf: Value, tf: Value, Lf: Value, fc: Value, Ef: Value) -> Terms:
    """A bond of the length Le carries 3 / √10, or 95%, of a very long one's load."""
    k = Ef * tf / 50
    f = fc / 35
    Le = c["length"] * k ** (c["length_share"] * c["load_stiffness"]) * f ** -c["length_fc"]
    share = 1 / np.sqrt(1 + (Le / (3 * Lf)) ** 2)
    width = bf / (1 + c["crowding"] * (bf / bc) ** 2) + c["edge"]
    Pu = c["load"] * width * k ** c["load_stiffness"] * f ** c["load_fc"] * share
    return {"k": k, "f": f, "Le": Le, "share": share, "width": width, "Pu": Pu}


def on_weaker_substrate(
    c: Constants, *, bc: Value, bf: Value, tf: Value, Lf: Value, fc: Value, Ef: Value, ft: Value
) -> Terms:
    """The same, with fc lowered to fe where a measured ft stands for a weaker concrete."""
    fe = weaker_strength(fc, ft)
    return {"fe": fe} | sheet(c, bc=bc, bf=bf, tf=tf, Lf=Lf, fc=fe, Ef=Ef)


def factors(terms: Mapping[str, Value], c: Constants) -> dict[str, Factor]:
    """A stiffer sheet uses a lesser share of its bond, so that share takes enough of k along never to fall."""
    along = c["length_share"] * c["load_stiffness"]
    return {
        "width": Factor(terms["width"] / 50, 1.0, (-1.3, -0.8, -0.3, 0.2, 0.7, 1.3)),
        "working length": Factor(
            terms["share"] * terms["k"] ** along, 1.0, (-1.0, -0.6, -0.2, 0.2, 0.6, 1.0)
        ),
        "k": Factor(terms["k"], c["load_stiffness"] - along, (-1.5, 2.5)),
        "f": Factor(terms["f"], c["load_fc"], (-1.5, 1.0)),
    }


FIRST = Form(
    "sheet-1",
    sheet,
    CONSTANTS,
    weighting=Deviations(series=0.15, design=0.15, replicate=0.1),
    units={"fe": "MPa", "Le": "mm", "width": "mm", "Pu": "kN"},
    factors=factors,
)
FORMS = (FIRST, FIRST._replace(name="sheet-2", formula=on_weaker_substrate, stands_for={"fc": "fe"}))
