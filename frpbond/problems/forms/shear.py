"""The shear strength of a beam with FRP bars: the concrete's share plus the stirrups', until the web crushes.

Each share is a power law. The concrete's grows by arching in short spans and falls with depth. The stirrups'
follows the JSCE rule for their strain, under which it grows with the square root of their stiffness, of the
main bars' stiffness and of fc. The two levels' priors are those of Nehdi's equation, and that of
crushing is 0.2 fc.

Within the bounds every exponent of fc, rho_f and rho_v is positive, so the strength never falls as they grow.
"""

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations.equation import Terms, Value
from frpbond.problems.forms.form import Constant, Constants, Deviations, Form, capped, size

CONSTANTS = {
    "concrete": size(0.85, 1.0, "MPa: the concrete's share where each bracket is 1"),
    "concrete_fc": Constant(1 / 3, 0.1, (0.0, 1.0), "its exponent of fc"),
    "concrete_bars": Constant(1 / 3, 0.1, (0.0, 1.0), "its exponent of rho_f Ef"),
    "span": Constant(1 / 3, 0.2, (0.0, 1.5), "its exponent of 1 / a_d"),
    "arching": Constant(1.0, 0.4, (0.0, 2.5), "the further exponent below a_d = 2.5"),
    "depth": Constant(0.25, 0.1, (0.0, 0.5), "its exponent of 1 / d"),
    "stirrups": size(0.95, 0.5, "MPa: the stirrups' share where each bracket is 1"),
    "stirrups_ratio": Constant(0.5, 0.1, (0.2, 1.0), "its exponent of rho_v"),
    "stirrups_modulus": Constant(0.5, 0.1, (0.0, 1.0), "its exponent of Ev"),
    "stirrups_strength": Constant(0.0, 0.1, (0.0, 1.0), "its exponent of fv"),
    "stirrups_fc": Constant(0.5, 0.1, (0.0, 1.0), "its exponent of fc"),
    "stirrups_bars": Constant(0.5, 0.1, (0.0, 1.0), "its exponent of rho_f Ef"),
    "crushing": size(8.0, 0.3, "MPa: the stress that crushes the web at fc = 40 MPa"),
    "crushing_fc": Constant(0.7, 0.2, (0.0, 1.0), "its exponent of fc"),
}


def shear(
    c: Constants,
    *,
    bw: Value,
    d: Value,
    a_d: Value,
    fc: Value,
    rho_f: Value,
    Ef: Value,
    rho_v: Value,
    Ev: Value,
    fv: Value,
) -> Terms:
    f = fc / 40
    r = rho_f * Ef / 0.72
    shape = (3 / a_d) ** c["span"] * np.maximum(1, 2.5 / a_d) ** c["arching"] * (260 / d) ** c["depth"]
    vc = c["concrete"] * f ** c["concrete_fc"] * r ** c["concrete_bars"] * shape
    web = (
        (rho_v / 0.004) ** c["stirrups_ratio"]
        * (Ev / 50) ** c["stirrups_modulus"]
        * (fv / 900) ** c["stirrups_strength"]
    )
    vs = c["stirrups"] * f ** c["stirrups_fc"] * r ** c["stirrups_bars"] * web
    vmax = c["crushing"] * f ** c["crushing_fc"]
    V = bw * d / 1000 * capped(vc + vs, vmax)
    return {"f": f, "r": r, "shape": shape, "vc": vc, "web": web, "vs": vs, "vmax": vmax, "V": V}


def series_trends(columns: Columns) -> list[Array]:
    """Laboratories differ in how far their supports let an arch form, and in how their stirrups are bent."""
    return [0.6 * np.log(np.maximum(2.5 / columns["a_d"], 1.0)), np.where(columns["rho_v"] > 0, 0.2, 0.0)]


FORM = Form(
    "shear-1",
    shear,
    CONSTANTS,
    weighting=Deviations(series=0.1, design=0.2, replicate=0.1),
    units={"vc": "MPa", "vs": "MPa", "vmax": "MPa", "V": "kN"},
    series_trends=series_trends,
    parts=("rho_v",),  # without stirrups, the path of one crack decides the load
)
