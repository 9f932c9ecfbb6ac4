"""The load that pulls an FRP sheet or plate off concrete.

Fracture mechanics gives a long bond the load bf √(2 Gf Ef tf), and a short one a load in proportion to its
length. The form joins the two smoothly and frees the exponents. The width gains an edge strip, and counts for
less as it nears the block's. The priors follow Chen and Teng's equation.

Within the bounds the load never falls as an input grows. Two cases are not plain. The width's slope has the
sign of 1 − crowding (bf / bc)², so crowding is at most 1. Stiffness also lengthens Le, which costs a short
bond at most in proportion, so Le's exponent is at most the load's.
"""

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.problems.forms.form import Axis, Constant, Constants, Deviations, Form, capped, size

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

TEXT = """\
k = Ef * tf / 50
f = fc / 35
Le = {length} * k^({length_share} * {load_stiffness}) * f^-{length_fc}
width = bf / (1 + {crowding} * (bf / bc)^2) + {edge}
Pu = {load} * width * k^{load_stiffness} * f^{load_fc} / sqrt(1 + (Le / (3 * Lf))^2)"""


def median(columns: Columns, c: Constants) -> Array:
    stiffness, ln_f = _logarithms(columns, c)
    long_bond = c["load"] * _width(columns, c) * np.exp(stiffness + c["load_fc"] * ln_f)
    return long_bond * capped(3 * columns["Lf"] / _length(stiffness, ln_f, c), 1.0)


def effective_length(columns: Columns, c: Constants) -> Array:
    """Le, in mm: a bond of this length carries 3 / √10, or 95%, of a very long one's load."""
    return _length(*_logarithms(columns, c), c)


def factors(columns: Columns, c: Constants) -> dict[str, Array]:
    """ln Pu is a constant plus these logarithms times their powers. None falls as an input grows."""
    ln_k = np.log(columns["Ef"] * columns["tf"] / 50)
    share = capped(3 * columns["Lf"] / effective_length(columns, c), 1.0)
    return {
        "width": np.log(_width(columns, c) / 50),
        "working length": np.log(share) + c["length_share"] * c["load_stiffness"] * ln_k,
        "k": ln_k,
        "f": np.log(columns["fc"] / 35),
    }


def factor_axes(c: Constants) -> dict[str, Axis]:
    return {
        "width": Axis((-1.3, -0.8, -0.3, 0.2, 0.7, 1.3), 1.0),
        "working length": Axis((-1.0, -0.6, -0.2, 0.2, 0.6, 1.0), 1.0),
        "k": Axis((-1.5, 2.5), (1 - c["length_share"]) * c["load_stiffness"]),
        "f": Axis((-1.5, 1.0), c["load_fc"]),
    }


def _width(columns: Columns, c: Constants) -> Array:
    return columns["bf"] / (1 + c["crowding"] * np.square(columns["bf"] / columns["bc"])) + c["edge"]


def _logarithms(columns: Columns, c: Constants) -> tuple[Array, Array]:
    """Of the load's stiffness factor, and of fc / 35."""
    return c["load_stiffness"] * np.log(columns["Ef"] * columns["tf"] / 50), np.log(columns["fc"] / 35)


def _length(stiffness: Array, ln_f: Array, c: Constants) -> Array:
    return c["length"] * np.exp(c["length_share"] * stiffness - c["length_fc"] * ln_f)


FORM = Form(
    inputs=("bc", "bf", "tf", "Lf", "fc", "Ef"),
    constants=CONSTANTS,
    median=median,
    text=TEXT,
    weighting=Deviations(series=0.15, design=0.15, replicate=0.1),
    effective_length=effective_length,
    factors=factors,
    factor_axes=factor_axes,
)
