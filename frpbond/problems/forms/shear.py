"""The shear strength of a beam with FRP bars: the concrete's share plus the stirrups', until the web crushes.

Each share is a power law. The concrete's grows by arching in short spans and falls with depth. The stirrups'
follows the JSCE rule for their strain, under which it grows with the square root of their stiffness, of the
main bars' stiffness and of fc. The two levels' priors are those of Nehdi's equation, and that of
crushing is 0.2 fc.

Within the bounds every exponent of fc, rho_f and rho_v is positive, so the strength never falls as they grow.
"""

import numpy as np

from frpbond.arrays import Array, Columns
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

TEXT = """\
f = fc / 40
r = rho_f * Ef / 0.72
shape = (3 / a_d)^{span} * max(1, 2.5 / a_d)^{arching} * (260 / d)^{depth}
vc = {concrete} * f^{concrete_fc} * r^{concrete_bars} * shape
web = (rho_v / 0.004)^{stirrups_ratio} * (Ev / 50)^{stirrups_modulus} * (fv / 900)^{stirrups_strength}
vs = {stirrups} * f^{stirrups_fc} * r^{stirrups_bars} * web
vmax = {crushing} * f^{crushing_fc}
V = bw * d / 1000 * (vc + vs) / sqrt(1 + ((vc + vs) / vmax)^2)"""


def median(columns: Columns, c: Constants) -> Array:
    ln_f, ln_r = np.log(columns["fc"] / 40), np.log(columns["rho_f"] * columns["Ef"] / 0.72)
    ln_shortness = np.log(3 / columns["a_d"])
    concrete = c["concrete"] * np.exp(
        c["concrete_fc"] * ln_f
        + c["concrete_bars"] * ln_r
        + c["span"] * ln_shortness
        + c["arching"] * np.maximum(ln_shortness - np.log(3 / 2.5), 0.0)
        + c["depth"] * np.log(260 / columns["d"])
    )
    stress = capped(
        concrete + _stirrups(columns, ln_f, ln_r, c), c["crushing"] * np.exp(c["crushing_fc"] * ln_f)
    )
    return columns["bw"] * columns["d"] / 1000 * stress


def _stirrups(columns: Columns, ln_f: Array, ln_r: Array, c: Constants) -> Array:
    present = columns["rho_v"] > 0

    def ln(name: str, typical: float) -> Array:
        return np.log(np.where(present, columns[name] / typical, 1.0))

    share = c["stirrups"] * np.exp(
        c["stirrups_ratio"] * ln("rho_v", 0.004)
        + c["stirrups_modulus"] * ln("Ev", 50)
        + c["stirrups_strength"] * ln("fv", 900)
        + c["stirrups_fc"] * ln_f
        + c["stirrups_bars"] * ln_r
    )
    return np.where(present, share, 0.0)


def series_trends(columns: Columns) -> list[Array]:
    """Laboratories differ in how far their supports let an arch form, and in how their stirrups are bent."""
    return [0.6 * np.log(np.maximum(2.5 / columns["a_d"], 1.0)), np.where(columns["rho_v"] > 0, 0.2, 0.0)]


FORM = Form(
    inputs=("bw", "d", "a_d", "fc", "rho_f", "Ef", "rho_v", "Ev", "fv"),
    constants=CONSTANTS,
    median=median,
    text=TEXT,
    weighting=Deviations(series=0.1, design=0.2, replicate=0.1),
    series_trends=series_trends,
    parts=("rho_v",),  # without stirrups, the path of one crack decides the load
)
