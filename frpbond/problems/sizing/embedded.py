"""Sizing FRP that is cast into concrete: a bar's development length, and a beam's stirrups."""

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations.bar import MIN_EMBEDMENT
from frpbond.equations.equation import Limit, Terms, Value
from frpbond.equations.shear import MEMBERS, stirrup_limits
from frpbond.problems.sizing import Sizing, rules


def _development(*, db: Value, l_db: Value) -> Terms:
    return {"le": l_db * db, "le_min": MIN_EMBEDMENT * db}


def _stirrups(
    *,
    rho_v: Value,
    Ev: Value,
    fv: Value,
    bend_radius: Value,
    member: Value,
    load: Value,
    ffu: Value,
    gamma: Value,
    R0: Value,
) -> Terms:
    aci = stirrup_limits(Ev=Ev, fv=fv, bend_radius=bend_radius)
    f_max = np.minimum(np.where(np.isnan(ffu), 0.004 * Ev, ffu), aci["ffb"] / np.maximum(gamma, 1))
    needed = (member != MEMBERS.index("slab")) & (load > R0 / 2)
    return {
        "R0": R0,
        "f_max": np.where(rho_v > 0, f_max, np.nan),
        "rho_least": np.where(rho_v > 0, aci["rho_min"], np.where(needed, np.inf, np.nan)),
    }


def _bar_area(columns: Columns) -> Array:
    return np.pi * columns["db"] ** 2 / 4


def _bar_force(columns: Columns) -> Array:
    return 4 * columns["l_db"] * _bar_area(columns) / 1000


def _stirrup_area(columns: Columns) -> Array:
    """Of those that cross a crack at 45°."""
    return columns["rho_v"] * columns["bw"] * columns["d"]


def _greatest_spacing(columns: Columns) -> Array:
    return np.where(columns["rho_v"] > 0, np.minimum(columns["d"] / 2, 600), np.nan)


BAR = Sizing(
    force=_bar_force,
    area=_bar_area,
    rules=rules(
        _development,
        requirements=(Limit("le", "le_min", None, "least embedment"),),
        unconfirmed=f"the least embedment of {MIN_EMBEDMENT} diameters",
    ),
    requirements=(Limit("c_db", 1, None, "least cover to the bar's centre, in diameters"),),
    needs={"l_db": ("c_db",)},
    scatter={"fc": 0.15, "db": 0.03, "l_db": 0.05, "c_db": 0.15},
    firm_minimum=True,
    code="aci-440-11",
)

SHEAR = Sizing(
    area=_stirrup_area,
    optional=True,
    rules=rules(
        _stirrups,
        requirements=(
            Limit("rho_v", "rho_least", None, "least stirrup ratio"),
            Limit("bend_radius", 3, None, "least bend radius, in diameters"),
        ),
        shown={"R0": "design resistance without stirrups", "s_max": "greatest spacing of the stirrups"},
        units={"R0": "N", "f_max": "MPa"},
        note="The limits are ACI 440.1R's. The stirrups' stress is held to 0.004 Ev (or ffu), and to the "
        "strength of their bends over gamma. A beam, unlike a slab, needs the least ratio above half its "
        "resistance without stirrups.",
        unconfirmed="the strain limit, the least ratio and the spacing",
    ),
    requirements=(Limit("s", None, "s_max", "greatest spacing of the stirrups"),),
    symbols={"s_max": _greatest_spacing},
    needs={"rho_v": ("Ev", "fv")},
    scatter={
        "fc": 0.15,
        "bw": 0.02,
        "d": 0.03,
        "rho_f": 0.03,
        "Ef": 0.05,
        "rho_v": 0.05,
        "Ev": 0.05,
        "fv": 0.1,
    },
)
