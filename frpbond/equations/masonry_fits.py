"""Formulas fitted to tests on masonry. With no mechanics in them, they hold only where those tests lie."""

import numpy as np

from frpbond.equations.equation import MASONRY_PAPER, MASONRY_TABLE, Family, Limit, Terms, Value
from frpbond.equations.specimens import M, N

FAMILY = Family("masonry")

# Table 3 of the masonry paper, in mm and MPa.
TESTED = {
    "bc": (200.0, 740.0),
    "ft": (0.780739, 3.57),
    "bf": (6.35, 50.0),
    "Ef": (22_300.0, 230_000.0),
    "tf": (0.12, 6.35),
    "Lf": (50.0, 420.0),
}
WITHIN_TESTS = tuple(
    Limit(symbol, *ends, "it holds only within its tests") for symbol, ends in TESTED.items()
)
MARS_CLIFF = 3.55  # MPa


@FAMILY.add(
    "mansouri",
    "Mansouri et al.",
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence="The units are inferred: "
    "N and MPa give 15.57 kN on the paper's mean specimen, whose load is 15.63 kN.",
    limits=WITHIN_TESTS,
    note="It is not dimensionally consistent, and its load falls as the FRP widens.",
    checks=(M.gives(P=15571.5), N.gives(P=7673.16)),
)
def mansouri(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    P = (
        (ft**1.5 * Lf - 9.941346 * Lf * tf)
        + (ft**3 * bc - bf**2 * tf)
        + (Lf**1.5 + 9.58728 + tf / 9.351684 * (Lf + Ef))
    )
    return {"P": P}


@FAMILY.add(
    "kamgar-mars",
    "Kamgar et al., MARS",
    source="Kamgar et al. (2023)",
    read_in=f"equations 4 and 5 of {MASONRY_PAPER}",
    confirmation="as printed",
    evidence="On the paper's mean specimen it gives 2.5 times the mean load.",
    limits=WITHIN_TESTS,
    units={"a": "kN/mm", "h": "kN/mm", "F": "kN/mm"},
    note=f"It plunges above a tensile strength of {MARS_CLIFF} MPa, "
    "and turns negative inside its own tests' range.",
    checks=(
        M.gives(P=38439.4, F=1.17261),
        N.gives(P=10863.9),
        N.but(bm=300, fut=3.56, bp=30, Ep=200, tp=1, lb=400).gives(F=0.286023),
    ),
)
def kamgar_mars(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    a = Ef * tf / 1000
    r = bf / bc
    h = np.maximum(0, a - 45.26)
    F = (
        0.42521
        + 0.015824 * h
        - 0.11179 * h * np.maximum(0, r - 0.089286)
        - 194.2 * np.maximum(0, ft - MARS_CLIFF)
        - 0.13415 * np.maximum(0, MARS_CLIFF - ft)
        - 4.1329e-5 * h * np.maximum(0, Lf - 328)
    )
    return {"a": a, "r": r, "h": h, "F": F, "P": 1000 * F * bf}


@FAMILY.add(
    "kamgar-m5",
    "Kamgar et al., M5 tree",
    source="Kamgar et al. (2023)",
    read_in=f"equation 7 of {MASONRY_PAPER}",
    confirmation="as printed",
    evidence="On the paper's mean specimen it gives 0.85 times the mean load.",
    limits=WITHIN_TESTS,
    units={"a": "kN/mm", "F": "kN/mm"},
    note="It jumps at a length of 225.5 mm, and turns negative inside its own tests' range.",
    checks=(M.gives(P=13294.9, F=0.405568), N.gives(P=5623.25), M.but(lb=300).gives(F=1.68797)),
)
def kamgar_m5(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    a = Ef * tf / 1000
    r = bf / bc
    F = np.where(
        Lf <= 225.5,
        0.0015 * a - 1.4048 * r + 0.0002 * Lf + 0.1674 * ft - 0.0283,
        0.0049 * a - 11.8451 * r + 0.0006 * Lf + 0.178 * ft + 1.7105,
    )
    return {"a": a, "r": r, "F": F, "P": 1000 * F * bf}
