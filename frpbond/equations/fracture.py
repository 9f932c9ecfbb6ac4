"""Bond models from fracture mechanics, in which the load grows with the root of the FRP's stiffness."""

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
from frpbond.equations.short_bond import parabolic, sine
from frpbond.equations.specimens import A50, A, B, M, N

FAMILY = Family("sheet", "masonry")

# Some models hold for long bonds but do not say how long. Chen and Teng's effective length decides for them.
LONG_BOND = Limit("Lf", "Lmin", None, "it holds for long bonds only")
_LMIN = "Lmin is borrowed from Chen and Teng."
_ROOT_REPAIR = (
    "Repaired: the root holds the width where the length is printed, and Lper is bf + 4, not bf + 2."
)


def chen_teng_length(fc: Value, Ef: Value, tf: Value) -> Value:
    return np.sqrt(Ef * tf / np.sqrt(fc))


@FAMILY.add(
    "chen-teng",
    "Chen and Teng",
    read_in=BOTH_TABLES,
    confirmation="confirmed",
    evidence="Reproduces Table 6 of the sheet paper; "
    "Le and both factors agree with independent research code.",
    note="0.427 is the mean fit. The authors' design value has 0.315 in its place.",
    checks=(A.gives(P=18067.3, Le=66.8178), A50.gives(P=16673.5), B.gives(P=6041.2), M.gives(P=12332.9)),
)
def chen_teng(*, bc: Value, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = chen_teng_length(fc, Ef, tf)
    beta_w = np.sqrt((2 - bf / bc) / (1 + bf / bc))
    beta_L = sine(Lf, Le)
    P = 0.427 * beta_w * beta_L * np.sqrt(fc) * bf * Le
    return {"Le": Le, "beta_w": beta_w, "beta_L": beta_L, "P": P}


@FAMILY.add(
    "neubauer-rostasy",
    "Neubauer and Rostásy",
    read_in=BOTH_TABLES,
    confirmation="confirmed",
    evidence=f"Reproduces Table 6 of the sheet paper and agrees with {BOOK_TABLE}; "
    "both papers print this Le.",
    checks=(A.gives(P=21686.4, Le=68.5488), A50.gives(P=20098.6), B.gives(P=6842.79), M.gives(P=14355.6)),
)
def neubauer_rostasy(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = np.sqrt(Ef * tf / (2 * ft))
    kw = np.sqrt(1.125 * (2 - bf / bc) / (1 + bf / 400))
    beta_L = parabolic(Lf, Le)
    return {"Le": Le, "kw": kw, "beta_L": beta_L, "P": 0.64 * kw * beta_L * bf * np.sqrt(Ef * tf * ft)}


@FAMILY.add(
    "matthys",
    "Matthys",
    problems=("sheet",),
    read_in=SHEET_TABLE,
    confirmation="partly confirmed",
    evidence=f"kb agrees with the fib entry of {BOOK_TABLE}.",
    unconfirmed="that Matthys's model is the fib one",
    note="Repaired: kb divides by 1 + bf/400, where 1 + bf/bc is printed.",
    checks=(A.gives(P=19505.7), A50.gives(P=18077.4), B.gives(P=6154.68)),
)
def matthys(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = np.sqrt(Ef * tf / (2 * ft))
    kb = np.maximum(1.06 * np.sqrt((2 - bf / bc) / (1 + bf / 400)), 1)
    beta_L = parabolic(Lf, Le)
    return {"Le": Le, "kb": kb, "beta_L": beta_L, "P": 0.576 * kb * beta_L * bf * np.sqrt(Ef * tf * ft)}


@FAMILY.add(
    "monti",
    "Monti et al.",
    problems=("sheet",),
    read_in=SHEET_TABLE,
    confirmation="as printed",
    evidence="The nested root in Le is kept: without it the average bond stress would exceed its own peak.",
    checks=(A.gives(P=23265.1, Le=76.8015), A50.gives(P=19856.4), B.gives(P=7239.39)),
)
def monti(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    kb = np.sqrt(1.5 * (2 - bf / bc) / (1 + bf / 100))
    tau = 1.8 * kb * ft
    Le = np.sqrt(Ef * tf / np.sqrt(4 * tau))
    beta_L = sine(Lf, Le)
    return {"kb": kb, "tau": tau, "Le": Le, "beta_L": beta_L, "P": beta_L * bf * np.sqrt(Ef * tf * tau / 3)}


@FAMILY.add(
    "de-lorenzis",
    "De Lorenzis et al.",
    read_in=MASONRY_TABLE,
    confirmation="confirmed",
    evidence=f"Agrees with {BOOK_TABLE}.",
    limits=(LONG_BOND,),
    note=f"The fracture energy is 1.43 N/mm, whatever the substrate. {_LMIN}",
    checks=(A.gives(P=28435.5), M.gives(P=18038.2)),
)
def de_lorenzis(*, fc: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    return {"Lmin": chen_teng_length(fc, Ef, tf), "P": bf * np.sqrt(2 * Ef * tf * 1.43)}


def _dai_any_width(*, fc: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    terms = dai(fc=fc, bf=bf, Ef=Ef, tf=tf)
    return terms | {"be": bf + 7.4, "P": terms["P"] * (bf + 7.4) / terms["be"]}


@FAMILY.add(
    "dai",
    "Dai et al.",
    read_in=MASONRY_TABLE,
    confirmation="partly confirmed",
    evidence=f"Agrees with {BOOK_TABLE}.",
    unconfirmed="the condition on the 7.4 mm",
    units={"be": "mm"},
    earlier=({"function": _dai_any_width},),
    limits=(LONG_BOND,),
    note=f"It overpredicts. Repaired: the table adds the 7.4 mm to every width. {_LMIN}",
    checks=(A.gives(P=28304.2), M.gives(P=15183.4)),
)
def dai(*, fc: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    Gf = 0.514 * fc**0.236
    be = np.where(bf >= 100, bf + 7.4, bf)
    return {"Lmin": chen_teng_length(fc, Ef, tf), "Gf": Gf, "be": be, "P": be * np.sqrt(2 * Ef * tf * Gf)}


@FAMILY.add(
    "accardi",
    "Accardi et al.",
    problems=("masonry",),
    read_in=MASONRY_TABLE,
    confirmation="as printed",
    evidence="On the paper's mean specimen it gives 75.8 kN in MPa and 2.4 kN in GPa; "
    "the mean load is 15.6 kN.",
    unavailable="the unit of its constant 12 is not printed, and neither MPa nor GPa gives a sensible load",
)
def accardi(*, fc: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    return {"P": bf * np.sqrt(12 * Ef * tf * np.sqrt(fc))}


def failure_plane(bf: Value) -> tuple[Value, Value]:
    """Depth over width, and perimeter, of a crack that runs 1 mm outside the FRP."""
    return 1 / (bf + 2), bf + 4


@FAMILY.add(
    "seracino",
    "Seracino et al.",
    problems=("sheet",),
    read_in=SHEET_TABLE,
    confirmation="partly confirmed",
    evidence="The form agrees with a third-hand version from HB 305, whose constants are rounded.",
    units={"delta": "mm"},
    note="Repaired: tau takes fc^0.6, not fc^0.5, "
    "and phi takes the width of the failure plane, not of the FRP.",
    checks=(A.gives(P=15506.1, Le=31.2042), A.but(Lf=20).gives(P=9938.45), B.gives(P=5830.6)),
)
def seracino(*, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    phi, Lper = failure_plane(bf)
    tau = (0.802 + 0.078 * phi) * fc**0.6
    delta = 0.976 * phi**0.526 * fc**0.6 / tau
    Le = np.pi / 2 * np.sqrt(delta * Ef * tf * bf / (tau * Lper))
    P = 0.85 * phi**0.25 * fc**0.33 * np.sqrt(Lper * Ef * tf * bf) * np.minimum(Lf / Le, 1)
    return {"phi": phi, "Lper": Lper, "tau": tau, "delta": delta, "Le": Le, "P": P}


@FAMILY.add(
    "willis",
    "Willis et al.",
    problems=("masonry",),
    read_in=MASONRY_TABLE,
    confirmation="unconfirmed",
    evidence="The repairs follow from Seracino's model, which gives its 1.45.",
    unconfirmed="the repairs",
    limits=(LONG_BOND,),
    note=f"{_ROOT_REPAIR} {_LMIN}",
    checks=(M.gives(P=10428.5), N.gives(P=7869.82)),
)
def willis(*, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    phi, Lper = failure_plane(bf)
    Lmin = chen_teng_length(fc, Ef, tf)
    P = 1.45 * phi**0.263 * ft**0.6 * np.sqrt(Lper * Ef * tf * bf)
    return {"Lmin": Lmin, "phi": phi, "Lper": Lper, "P": P}


@FAMILY.add(
    "kashyap",
    "Kashyap et al.",
    problems=("masonry",),
    read_in=MASONRY_TABLE,
    confirmation="unconfirmed",
    evidence="It shares the form of Willis's model.",
    unconfirmed="the repairs",
    limits=(LONG_BOND,),
    note=f"{_ROOT_REPAIR} {_LMIN}",
    checks=(M.gives(P=16162.6), N.gives(P=9357.84)),
)
def kashyap(*, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value) -> Terms:
    phi, Lper = failure_plane(bf)
    Lmin = chen_teng_length(fc, Ef, tf)
    P = 13.69 * phi**0.84 * ft**0.9 * np.sqrt(Lper * Ef * tf * bf)
    return {"Lmin": Lmin, "phi": phi, "Lper": Lper, "P": P}
