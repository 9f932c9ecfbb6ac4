"""Bond models that multiply an average stress by an area."""

import numpy as np

from frpbond.equations.equation import (
    BOOK_TABLE,
    BOTH_TABLES,
    MASONRY_TABLE,
    SHEET_TABLE,
    Family,
    Limit,
    Terms,
    Value,
)
from frpbond.equations.specimens import A50, A, B, M, N

FAMILY = Family("sheet", "masonry")
LONG_BOND = Limit("Lf", "Le", None, "it has no rule for short bonds")


@FAMILY.add(
    "tanaka",
    "Tanaka",
    read_in=BOTH_TABLES,
    confirmation="confirmed",
    evidence=f"Agrees with {BOOK_TABLE}.",
    limits=(Limit("Lf", None, 169, "its load falls for longer bonds"),),
    earlier=({"limits": (Limit("Lf", None, 459, "its bond stress turns negative"),)},),
    note="It ignores the substrate and the FRP's stiffness.",
    checks=(A.gives(P=16790.5), N.gives(P=8395.24)),
)
def tanaka(*, bf: Value, Lf: Value) -> Terms:
    tau = 6.13 - np.log(Lf)
    return {"tau": tau, "P": tau * bf * Lf}


@FAMILY.add(
    "yoshizawa",
    "Yoshizawa",
    problems=("sheet",),
    source="Yoshizawa, also cited as Hiroyuki and Wu",
    read_in=SHEET_TABLE,
    confirmation="partly confirmed",
    evidence=f"The constants agree with {BOOK_TABLE}.",
    unconfirmed="the unit of length",
    note="Repaired: the power takes centimetres, which the table omits. Millimetres give 4.67 times less.",
    checks=(A.gives(P=14410.0), B.gives(P=3562.3)),
)
def yoshizawa(*, bf: Value, Lf: Value) -> Terms:
    tau = 5.88 * (Lf / 10) ** -0.669
    return {"tau": tau, "P": tau * bf * Lf}


@FAMILY.add(
    "van-gemert",
    "Van Gemert",
    read_in=MASONRY_TABLE,
    confirmation="partly confirmed",
    evidence=f"The form agrees with {BOOK_TABLE}; the use of ft is as printed.",
    note="The load never levels off with length, so it is unsafe for long bonds.",
    checks=(A.gives(P=22562.5), M.gives(P=6235.31)),
)
def van_gemert(*, ft: Value, bf: Value, Lf: Value) -> Terms:
    return {"P": 0.5 * bf * Lf * ft}


@FAMILY.add(
    "kanakubo",
    "Kanakubo et al.",
    problems=("sheet",),
    read_in=SHEET_TABLE,
    confirmation="as printed",
    evidence="The repair rests on continuity alone.",
    note="Repaired: π belongs inside the cosine. As printed, the load jumps by a factor of 2.7 at Le.",
    checks=(A.gives(P=18727.7, Le=81.3695), A50.gives(P=16253.6), B.gives(P=5419.9)),
)
def kanakubo(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = 0.7 * np.sqrt(Ef * tf / fc**0.2)
    tau = (0.7 * np.cos(np.pi * np.minimum(Lf / Le, 1)) + 1.8) * fc**0.2
    return {"Le": Le, "tau": tau, "P": tau * bf * np.minimum(Lf, Le)}


@FAMILY.add(
    "maeda",
    "Maeda et al.",
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence=f"The same constants stand in a damaged row of {BOOK_TABLE}.",
    limits=(LONG_BOND,),
    note="Le takes the modulus in GPa. It shrinks as the FRP stiffens, unlike that of the other models.",
    checks=(A.gives(P=20687.8, Le=66.4011), M.gives(P=11807.9)),
)
def maeda(*, bf: Value, Ef: Value, tf: Value) -> Terms:
    Le = np.exp(6.134 - 0.58 * np.log(Ef * tf / 1000))
    tau = 110.2e-6 * Ef * tf
    return {"Le": Le, "tau": tau, "P": tau * bf * Le}


@FAMILY.add(
    "khalifa",
    "Khalifa et al.",
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence=f"The same constants stand in a damaged row of {BOOK_TABLE}.",
    limits=(LONG_BOND,),
    note="Maeda's model, scaled for the strength of the substrate.",
    checks=(A.gives(P=20059.1), M.gives(P=6646.05)),
)
def khalifa(*, fc: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    base = maeda(bf=bf, Ef=Ef, tf=tf)
    Le = base["Le"]
    tau = base["tau"] * (fc / 42) ** (2 / 3)
    return {"Le": Le, "tau": tau, "P": tau * bf * Le}


def _sato_uncapped(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    capped = sato(fc=fc, bf=bf, Ef=Ef, tf=tf, Lf=Lf)
    gain = Ef * tf / capped["K"]
    return {"Le": capped["Le"], "tau": gain * capped["tau"], "P": gain * capped["P"]}


@FAMILY.add(
    "sato",
    "Sato et al.",
    read_in=MASONRY_TABLE,
    confirmation="unconfirmed",
    evidence=f"Le agrees with {BOOK_TABLE}.",
    unconfirmed="the cap on K, and the rule for short bonds",
    note="Repaired: K is capped. As printed, it overpredicts stiff plates threefold.",
    earlier=({"function": _sato_uncapped},),
    checks=(A.gives(P=19414.6, Le=114.026), A50.gives(P=8513.23), M.gives(P=12526.4)),
)
def sato(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = 1.89 * (Ef * tf) ** 0.4
    K = np.minimum(Ef * tf, 38_400)
    tau = 2.68e-5 * fc**0.2 * K
    return {"Le": Le, "K": K, "tau": tau, "P": tau * (bf + 7.4) * np.minimum(Lf, Le)}


@FAMILY.add(
    "iso",
    "Iso",
    source="Iso (an author, not the standards body)",
    read_in=MASONRY_TABLE,
    confirmation="partly confirmed",
    evidence=f"Le agrees with {BOOK_TABLE}.",
    unconfirmed="the rule for short bonds",
    checks=(A.gives(P=20325.9, Le=43.0708), A.but(Lf=30).gives(P=14157.5), M.gives(P=9877.0)),
)
def iso(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = 0.125 * (Ef * tf) ** 0.57
    tau = 0.93 * fc**0.44
    return {"Le": Le, "tau": tau, "P": tau * bf * np.minimum(Lf, Le)}


@FAMILY.add(
    "yang",
    "Yang et al.",
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence=f"Under the root, {BOOK_TABLE} has Ef tf / 1000 instead. The conflict is unresolved.",
    limits=(LONG_BOND,),
    checks=(A.gives(P=19186.3), M.gives(P=8203.25)),
)
def yang(*, ft: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    Le = 100.0
    tau = (0.5 + 0.08 * np.sqrt(0.01 * Ef * tf / ft)) * ft / 2
    return {"Le": Le, "tau": tau, "P": tau * bf * Le}
