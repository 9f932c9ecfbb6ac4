"""The mean bond stress of an FRP bar at failure.

It is a power law, in which cover stops helping once the concrete no longer splits, and only deep ribs add
much to the grip of a sand-coated or wrapped surface. The bar's own stress, 4 tau l_db, cannot pass its
strength, and this bends the law down. The priors follow the trends of the ACI 440 regression, and the top-bar
factor of CSA S806.

Our tests end at 20 diameters, and those behind that regression reach about 100. So the law is read at an embedment
that stops growing there, and gives a stress tau0. Any longer bar must have a stress between tau0 and the one that
keeps the force level. The form takes the regression, smoothly held between these two.

Within the bounds tau never falls as fc or the cover grows, and never rises with l_db, while the bar's force
never falls with it: each slope is a weighted mean of those of the two ends and of the regression.
"""

import numpy as np

from frpbond.equations.bar import aci_440
from frpbond.equations.equation import Terms, Value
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
LONG = size(1.0, 0.1, "the share of the ACI 440 regression that a long embedment has")
REACH = 22  # diameters: the law gives way about here, just beyond the tests
SHARPNESS = 16


def bar(
    c: Constants,
    *,
    db: Value,
    fc: Value,
    Ef: Value,
    l_db: Value,
    c_db: Value,
    rib_height: Value,
    test: Value,
    position: Value,
) -> Terms:
    size = (12 / db) ** c["diameter"] * (5 / l_db) ** c["embedment"] * np.minimum(1, c_db / 5) ** c["cover"]
    kind = np.exp(c["ribs"] * np.minimum(1, rib_height / 8) ** 2 + c["beam"] * test - c["top"] * position)
    u = c["bond"] * (fc / 40) ** c["bond_fc"] * (Ef / 50) ** c["modulus"] * size * kind
    umax = c["rupture"] * Ef / (4 * l_db)
    return {"size": size, "kind": kind, "u": u, "umax": umax, "tau": capped(u, umax)}


def meeting_aci(
    c: Constants,
    *,
    db: Value,
    fc: Value,
    Ef: Value,
    l_db: Value,
    c_db: Value,
    rib_height: Value,
    test: Value,
    position: Value,
) -> Terms:
    s = (1 + (l_db / REACH) ** SHARPNESS) ** (-1 / SHARPNESS)  # the share of the embedment that the law sees
    law = bar(
        c, db=db, fc=fc, Ef=Ef, l_db=s * l_db, c_db=c_db, rib_height=rib_height, test=test, position=position
    )
    tau0 = law.pop("tau")
    tau_aci = c["long"] * np.exp(-c["top"] * position) * aci_440(fc=fc, l_db=l_db, c_db=c_db)["tau"]
    r = (tau_aci / tau0) ** SHARPNESS
    tau = tau0 * ((s**SHARPNESS + r) / (1 + r)) ** (1 / SHARPNESS)
    return {"s": s, **law, "tau0": tau0, "tau_aci": tau_aci, "r": r, "tau": tau}


FIRST = Form(
    "bar-1",
    bar,
    CONSTANTS,
    # Series differ by far more than this, but trends within them carry over poorly to other series. The small
    # value only keeps a series from counting for more than about 25 designs.
    weighting=Deviations(series=0.04, design=0.2, replicate=0.12),
    units=dict.fromkeys(("u", "umax", "tau0", "tau_aci", "tau"), "MPa"),
    stand_ins={"c_db": 3.5, "rib_height": 4.0, "test": 0.5, "position": 0.0},
)
FORMS = (FIRST, FIRST._replace(name="bar-2", formula=meeting_aci, constants=CONSTANTS | {"long": LONG}))
