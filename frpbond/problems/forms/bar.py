"""The mean bond stress of an FRP bar at failure.

It is a power law, in which cover stops helping once the concrete no longer splits, and only deep ribs add
much to the grip of a sand-coated or wrapped surface. The bar's own stress, 4 tau l_db, cannot pass its
strength, and this bends the law down for long embedments, of which there are few tests. The priors follow
the trends of the ACI 440 regression, and the top-bar factor of CSA S806.

Within the bounds tau never falls as fc or the cover grows, and the bar's force never falls as l_db grows.
"""

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.problems.forms.form import Constant, Constants, Deviations, Form, capped, size

CONSTANTS = {
    "bond": size(13.0, 1.0, "MPa: the bond stress where each bracket is 1"),
    "bond_fc": Constant(0.5, 0.15, (0.0, 1.0), "its exponent of fc"),
    "diameter": Constant(0.2, 0.2, (0.0, 1.0), "its exponent of 1 / db"),
    "embedment": Constant(0.5, 0.2, (0.0, 1.0), "its exponent of 1 / l_db"),
    "cover": Constant(0.2, 0.15, (0.0, 1.0), "its exponent of c_db, up to 5"),
    "modulus": Constant(0.0, 0.15, (-1.0, 1.0), "its exponent of Ef"),
    "ribs": Constant(0.0, 0.3, (0.0, 2.0), "the gain in its logarithm from ribs 8% of db high"),
    "beam": Constant(0.0, 0.2, (-1.0, 1.0), "the gain in its logarithm in a beam test, over a pull-out test"),
    "top": Constant(0.26, 0.15, (0.0, 1.0), "the loss in its logarithm for a top bar"),
    "rupture": size(20.0, 0.1, "the bar's strain at rupture, in thousandths"),
}

STAND_INS = {"c_db": 3.5, "rib_height": 4.0, "test": 0.5, "position": 0.0}

TEXT = """\
size = (12 / db)^{diameter} * (5 / l_db)^{embedment} * min(1, c_db / 5)^{cover}
kind = exp({ribs} * min(1, rib_height / 8)^2 + {beam} * test - {top} * position)
u = {bond} * (fc / 40)^{bond_fc} * (Ef / 50)^{modulus} * size * kind
umax = {rupture} * Ef / (4 * l_db)
tau = u / sqrt(1 + (u / umax)^2)
# test is 0 for pullout and 1 for beam; position is 0 for bottom and 1 for top"""


def median(columns: Columns, c: Constants) -> Array:
    bond = c["bond"] * np.exp(
        c["bond_fc"] * np.log(columns["fc"] / 40)
        + c["modulus"] * np.log(columns["Ef"] / 50)
        + c["diameter"] * np.log(12 / columns["db"])
        + c["embedment"] * np.log(5 / columns["l_db"])
        + c["cover"] * np.log(np.minimum(columns["c_db"] / 5, 1.0))
        + c["ribs"] * np.square(np.minimum(columns["rib_height"] / 8, 1.0))
        + c["beam"] * columns["test"]
        - c["top"] * columns["position"]
    )
    return capped(bond, c["rupture"] * columns["Ef"] / (4 * columns["l_db"]))


FORM = Form(
    inputs=("db", "fc", "Ef", "l_db", *STAND_INS),
    constants=CONSTANTS,
    median=median,
    text=TEXT,
    # Series differ by far more than this, but trends within them carry over poorly to other series. The small
    # value only keeps a series from counting for more than about 25 designs.
    weighting=Deviations(series=0.04, design=0.2, replicate=0.12),
    stand_ins=STAND_INS,
)
