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

FAMILY = Family()
LONG_BOND = Limit("Lf", "Le", None, "it has no rule for short bonds")


@FAMILY.add(
    "tanaka",
    "Tanaka",
    problems=("sheet", "masonry"),
    source="Tanaka",
    read_in=BOTH_TABLES,
    confirmation="confirmed",
    evidence=f"Agrees with {BOOK_TABLE}.",
    limits=(Limit("Lf", None, 459, "its bond stress turns negative"),),
    note="The load peaks at a length of 169 mm and then falls. "
    "It ignores the substrate and the FRP's stiffness.",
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
    evidence=f"The constants agree with {BOOK_TABLE}; the unit of length is unconfirmed.",
    note="Repaired: the power takes centimetres, which the table omits. Millimetres give 4.67 times less.",
)
def yoshizawa(*, bf: Value, Lf: Value) -> Terms:
    tau = 5.88 * (Lf / 10) ** -0.669
    return {"tau": tau, "P": tau * bf * Lf}


@FAMILY.add(
    "van-gemert",
    "Van Gemert",
    problems=("sheet", "masonry"),
    source="Van Gemert",
    read_in=MASONRY_TABLE,
    confirmation="partly confirmed",
    evidence=f"The form agrees with {BOOK_TABLE}; the use of ft is as printed.",
    note="The load never levels off with length, so it is unsafe for long bonds.",
)
def van_gemert(*, ft: Value, bf: Value, Lf: Value) -> Terms:
    return {"P": 0.5 * bf * Lf * ft}


@FAMILY.add(
    "kanakubo",
    "Kanakubo et al.",
    problems=("sheet",),
    source="Kanakubo et al.",
    read_in=SHEET_TABLE,
    confirmation="as printed",
    evidence="The repair rests on continuity alone.",
    note="Repaired: π belongs inside the cosine. As printed, the load jumps by a factor of 2.7 at Le.",
)
def kanakubo(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = 0.7 * np.sqrt(Ef * tf / fc**0.2)
    tau = (0.7 * np.cos(np.pi * np.minimum(Lf / Le, 1)) + 1.8) * fc**0.2
    return {"Le": Le, "tau": tau, "P": tau * bf * np.minimum(Lf, Le)}


@FAMILY.add(
    "maeda",
    "Maeda et al.",
    problems=("sheet", "masonry"),
    source="Maeda et al.",
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence=f"The same constants stand in a damaged row of {BOOK_TABLE}.",
    limits=(LONG_BOND,),
    note="Le takes the modulus in GPa. It shrinks as the FRP stiffens, unlike that of the other models.",
)
def maeda(*, bf: Value, Ef: Value, tf: Value) -> Terms:
    Le = np.exp(6.134 - 0.58 * np.log(Ef * tf / 1000))
    tau = 110.2e-6 * Ef * tf
    return {"Le": Le, "tau": tau, "P": tau * bf * Le}


@FAMILY.add(
    "khalifa",
    "Khalifa et al.",
    problems=("sheet", "masonry"),
    source="Khalifa et al.",
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence=f"The same constants stand in a damaged row of {BOOK_TABLE}.",
    limits=(LONG_BOND,),
    note="Maeda's model, scaled for the strength of the substrate.",
)
def khalifa(*, fc: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    base = maeda(bf=bf, Ef=Ef, tf=tf)
    Le = base["Le"]
    tau = base["tau"] * (fc / 42) ** (2 / 3)
    return {"Le": Le, "tau": tau, "P": tau * bf * Le}


@FAMILY.add(
    "sato",
    "Sato et al.",
    problems=("sheet", "masonry"),
    source="Sato et al.",
    read_in=MASONRY_TABLE,
    confirmation="partly confirmed",
    evidence=f"Le agrees with {BOOK_TABLE}; the load is as printed; the rule for short bonds is unconfirmed.",
    note="It overpredicts stiff plates. "
    "The original may cap Ef tf at 38,400 N/mm; the table does not, nor do we.",
)
def sato(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = 1.89 * (Ef * tf) ** 0.4
    tau = 2.68e-5 * fc**0.2 * Ef * tf
    return {"Le": Le, "tau": tau, "P": tau * (bf + 7.4) * np.minimum(Lf, Le)}


@FAMILY.add(
    "iso",
    "Iso",
    problems=("sheet", "masonry"),
    source="Iso (an author, not the standards body)",
    read_in=MASONRY_TABLE,
    confirmation="partly confirmed",
    evidence=f"Le agrees with {BOOK_TABLE}; the load is as printed; the rule for short bonds is unconfirmed.",
)
def iso(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = 0.125 * (Ef * tf) ** 0.57
    tau = 0.93 * fc**0.44
    return {"Le": Le, "tau": tau, "P": tau * bf * np.minimum(Lf, Le)}


@FAMILY.add(
    "yang",
    "Yang et al.",
    problems=("sheet", "masonry"),
    source="Yang et al.",
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence=f"Under the root, {BOOK_TABLE} has Ef tf / 1000 instead. The conflict is unresolved.",
    limits=(LONG_BOND,),
)
def yang(*, ft: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    Le = 100.0
    tau = (0.5 + 0.08 * np.sqrt(0.01 * Ef * tf / ft)) * ft / 2
    return {"Le": Le, "tau": tau, "P": tau * bf * Le}
