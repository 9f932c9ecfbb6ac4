"""Average bond stress of an FRP bar in concrete. A category is passed as its index in the tuples below."""

import numpy as np

from frpbond.equations.environment import ACI_440_11, FIBRES, GLASS_MODULUS, GLASS_ONLY, bar_factor
from frpbond.equations.equation import Family, Limit, Terms, Value
from frpbond.equations.specimens import BAR
from frpbond.equations.substrate import ACI_440_11_CONCRETE

FAMILY = Family("bar", code=True)
POSITIONS = ("bottom", "top")
SURFACES = ("sand-coated", "braided", "spiral", "ribbed", "indented")
MIN_EMBEDMENT = 20  # diameters, in both ACI documents

_KUMAR = "a public re-implementation of Table 1 of Kumar, Arora and Nehdi (2024)"
_ORDINARY_CONCRETE = Limit("fc", None, 70, "it overestimates the bond in stronger concrete")
_GLASS_FIBRE = Limit("fibre", None, FIBRES.index("glass"), GLASS_ONLY)
_GLASS_MODULUS = Limit("Ef", None, GLASS_MODULUS, GLASS_ONLY)
_AT_600_MPA = BAR.but(load=120.6372)
_DESIGN_FACTS = {
    "requirements": (Limit("le", "le_min", None, "least embedment"),),
    "shown": {"f": "stress to develop", "ffd": "design strength of the bar", "ld": "development length"},
}


@FAMILY.add(
    "aci-440",
    "ACI 440.1R-15",
    source="ACI 440.1R-15, bond regression",
    read_in=_KUMAR,
    confirmation="confirmed",
    evidence="Agrees with that program, and with three values in a published pull-out study.",
    limits=(_ORDINARY_CONCRETE,),
    earlier=({"limits": ()},),
    note="This is the regression, with the cover uncapped, and not the guide's development length.",
    checks=(BAR.gives(tau=5.19689),),
)
def aci_440(*, fc: Value, l_db: Value, c_db: Value) -> Terms:
    return {"tau": 0.083 * np.sqrt(fc) * (4 + 0.3 * c_db + 100 / l_db)}


@FAMILY.add(
    "aci-440-1r",
    "ACI 440.1R-15",
    source="ACI 440.1R-15, development length, as a bond stress",
    read_in="a textbook that follows the 2006 edition",
    basis="design",
    confirmation="partly confirmed",
    evidence="340 and 13.6 agree with a second source.",
    unconfirmed="the cap of 3.5, and the limits on the embedment",
    limits=(Limit("l_db", MIN_EMBEDMENT, 100, "the guide allows no other embedment"), _ORDINARY_CONCRETE),
    checks=(BAR.gives(tau=4.40948, fe=352.758),),
)
def aci_440_1r(*, fc: Value, l_db: Value, c_db: Value, position: Value = 0) -> Terms:
    alpha = np.where(position == POSITIONS.index("top"), 1.5, 1.0)
    R = 0.083 * np.sqrt(fc)
    k = 13.6 + np.minimum(c_db, 3.5)
    fe = R / alpha * (k * l_db + 340)
    return {"alpha": alpha, "R": R, "k": k, "fe": fe, "tau": fe / (4 * l_db)}


@FAMILY.add(
    "aci-440-11",
    "ACI CODE-440.11-22",
    source="ACI CODE-440.11-22, development length, as a bond stress",
    read_in="a program that cites it by clause",
    basis="design",
    confirmation="partly confirmed",
    evidence="Its core agrees with ACI 440.1R.",
    limits=(
        Limit("l_db", MIN_EMBEDMENT, None, "the code allows no shorter embedment"),
        _GLASS_FIBRE,
        _GLASS_MODULUS,
    ),
    checks=(BAR.gives(tau=4.40948),),
)
def aci_440_11(*, fc: Value, l_db: Value, c_db: Value, position: Value = 0) -> Terms:
    psi = np.where(position == POSITIONS.index("top"), 1.5, 1.0)
    R = 0.083 * np.minimum(np.sqrt(fc), 8.3)
    k = 13.6 + np.minimum(c_db, 3.5)
    fe = R * (k * l_db / psi + 340)
    return {"psi": psi, "R": R, "k": k, "fe": fe, "tau": fe / (4 * l_db)}


@FAMILY.add(
    "csa-s806",
    "CSA S806-12",
    source="CSA S806-12, development length, as a bond stress",
    read_in=_KUMAR,
    basis="design",
    confirmation="partly confirmed",
    evidence="The expression and k3 agree with that program.",
    unconfirmed="the caps, and the factors other than k3",
    limits=(
        Limit("fibre", None, FIBRES.index("aramid"), "it has factors for glass, carbon and aramid only"),
    ),
    note="Assumes normal-density concrete (k2 = 1) and that the cover, not the spacing, governs.",
    checks=(BAR.gives(tau=4.32486),),
)
def csa_s806(
    *, db: Value, fc: Value, c_db: Value, position: Value = 0, surface: Value = 0, fibre: Value = 0
) -> Terms:
    dcs = np.minimum(c_db, 2.5) * db
    k1 = np.where(position == POSITIONS.index("top"), 1.3, 1.0)
    k3 = np.where(np.pi * db**2 / 4 <= 300, 0.8, 1.0)
    k4 = np.where(fibre == FIBRES.index("aramid"), 1.25, 1.0)
    deformed = (surface == SURFACES.index("spiral")) | (surface == SURFACES.index("ribbed"))
    k5 = np.where(surface == SURFACES.index("indented"), 1.8, np.where(deformed, 1.05, 1.0))
    tau = dcs * np.minimum(np.sqrt(fc), 5) / (1.15 * k1 * k3 * k4 * k5 * np.pi * db)
    return {"dcs": dcs, "k1": k1, "k3": k3, "k4": k4, "k5": k5, "tau": tau}


def _demand(db: Value, load: Value, ffd: Value) -> Terms:
    """The stress to develop: that of the load, or without one the bar's design strength."""
    Ab = np.pi * db**2 / 4
    return {"ffd": ffd, "Ab": Ab, "f": np.where(np.isnan(load), ffd, load / Ab)}


def _developed(bar: Terms, le: Value, le_min: Value, ld: Value, fe: Value) -> Terms:
    """The force that an embedment le develops. Where the strength is NaN, only bond counts."""
    P = np.where(bar["ffd"] < fe, bar["ffd"], fe) * bar["Ab"]
    return bar | {"le_min": le_min, "ld": np.maximum(ld, le_min), "le": le, "fe": fe, "P": P}


@FAMILY.design(
    "aci-440-11",
    "aci-440-11",
    source="ACI CODE-440.11-22, development length",
    limits=(_GLASS_FIBRE, _GLASS_MODULUS, ACI_440_11_CONCRETE),
    factors=("CE",),
    checks=(_AT_600_MPA.gives(ld=773.968, P=70926.2), _AT_600_MPA.but(position="top").gives(ld=1160.95)),
    **_DESIGN_FACTS,
)
def aci_440_11_design(*, db: Value, l_db: Value, ffu: Value, load: Value, **rest: Value) -> Terms:
    psi, R, k, fe, _ = aci_440_11(l_db=l_db, **rest).values()
    bar = _demand(db, load, ACI_440_11 * ffu)
    ld = psi * db * (bar["f"] / R - 340) / k
    le_min = np.maximum(MIN_EMBEDMENT * db, 300)
    return {"CE": ACI_440_11, "psi": psi, "R": R, "k": k} | _developed(bar, l_db * db, le_min, ld, fe)


@FAMILY.design(
    "aci-440",
    "aci-440-1r",
    source="ACI 440.1R-15, development length",
    unconfirmed="CE, the cap of 3.5, and the limits on the embedment",
    limits=(_ORDINARY_CONCRETE,),
    factors=("CE",),
    requirements=(
        Limit("le", "le_min", None, "least embedment"),
        Limit("l_db", None, 100, "greatest embedment"),
    ),
    shown=_DESIGN_FACTS["shown"],
    note="Where bond keeps a bar below the stress that its section needs, that section takes a factor of 0.55.",
    checks=(_AT_600_MPA.gives(ld=773.968, fe=352.758), _AT_600_MPA.but(position="top").gives(ld=1324.81)),
)
def aci_440_1r_design(
    *, db: Value, l_db: Value, ffu: Value, fibre: Value, exposure: Value, load: Value, **rest: Value
) -> Terms:
    CE = bar_factor(fibre, exposure)
    alpha, R, k, fe, _ = aci_440_1r(l_db=l_db, **rest).values()
    bar = _demand(db, load, CE * ffu)
    ld = db * (alpha * bar["f"] / R - 340) / k
    return {"CE": CE, "alpha": alpha, "R": R, "k": k} | _developed(bar, l_db * db, MIN_EMBEDMENT * db, ld, fe)


@FAMILY.design(
    "csa-s806",
    "csa-s806",
    source="CSA S806-12, development length",
    unconfirmed="the caps, the 300 mm, and the factors other than k3",
    factors=("phi_f",),
    checks=(_AT_600_MPA.gives(ld=554.931),),
    **_DESIGN_FACTS,
)
def csa_s806_design(*, db: Value, l_db: Value, ffu: Value, load: Value, **rest: Value) -> Terms:
    phi_f = 0.75
    bond = csa_s806(db=db, **rest)
    bar = _demand(db, load, phi_f * ffu)
    ld = bar["f"] * db / (4 * bond["tau"])
    return {"phi_f": phi_f} | bond | _developed(bar, l_db * db, 300, ld, 4 * bond["tau"] * l_db)
