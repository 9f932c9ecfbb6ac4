"""End anchorage of FRP on concrete and on masonry by CNR-DT 200 R1/2013. The guide itself was not opened."""

import numpy as np

from frpbond.equations.bond_codes import DESIGN_FACTS, LAYUPS, debond_or_rupture, is_precured, width_factor
from frpbond.equations.environment import bonded_strength
from frpbond.equations.equation import Family, Terms, Value
from frpbond.equations.short_bond import parabolic
from frpbond.equations.specimens import A50, THIN, A, N

CONCRETE = Family("sheet", code=True, basis="design")
MASONRY = Family("masonry", code=True, basis="design")
BLOCKS = ("brick", "tuff", "calcarenite")
JOINTS = ("none", "close")
TENSILE_SHARE = 0.1  # of a unit's compressive strength, where only one of the two was measured
GAMMA = 1.2  # on debonding: the least that the guide allows
GAMMA_RUPTURE = 1.1


def _bond(Gf: Value, su: Value, m: Value, floor: float, Ef: Value, tf: Value) -> Terms:
    """The effective length and the debonding stress that follow from a fracture energy."""
    fbd = 2 * Gf / su
    Le = np.maximum(np.pi * np.sqrt(Ef * tf * Gf / 2) / (m * fbd), floor)
    return {"Gf": Gf, "fbd": fbd, "Le": Le, "ffdd": np.sqrt(2 * Ef * Gf / tf) / GAMMA}


def _design(bond: Terms, sheet: Terms, ffu: Value, fibre: Value, exposure: Value) -> Terms:
    strength = bonded_strength(ffu, fibre, exposure, GAMMA_RUPTURE)
    return debond_or_rupture(bond, GAMMA, bond["P"], strength, sheet["bf"] * sheet["tf"])


def _wet_unless_stated(
    *,
    bc: Value,
    fc: Value,
    ft: Value,
    bf: Value,
    Ef: Value,
    tf: Value,
    Lf: Value,
    layup: Value,
    confidence_factor: Value,
) -> Terms:
    layup = np.where(layup == LAYUPS.index("auto"), LAYUPS.index("wet"), layup)
    return concrete(
        bc=bc, fc=fc, ft=ft, bf=bf, Ef=Ef, tf=tf, Lf=Lf, layup=layup, confidence_factor=confidence_factor
    )


@CONCRETE.add(
    "cnr-dt200",
    "CNR-DT 200 R1/2013",
    source="CNR-DT 200 R1/2013, end debonding",
    read_in="an Italian spreadsheet program for concrete sections",
    confirmation="partly confirmed",
    evidence="The stress and Le agree with that program, and the constants with a second.",
    unconfirmed="the rule for short bonds",
    note=f"Includes a partial factor of {GAMMA}, the least that the guide allows.",
    checks=(A.gives(P=11842.7, Gf=0.406385, Le=200, ffdd=1072.35), A50.gives(P=5526.6)),
    earlier=({"function": _wet_unless_stated},),
)
def concrete(
    *,
    bc: Value,
    fc: Value,
    ft: Value,
    bf: Value,
    Ef: Value,
    tf: Value,
    Lf: Value,
    layup: Value = 0,
    confidence_factor: Value = 1,
) -> Terms:
    kb = width_factor(np.maximum(bf / bc, 0.25))
    kG = np.where(is_precured(layup, Ef, tf), 0.023, 0.037)
    bond = _bond(kb * kG * np.sqrt(fc * ft) / confidence_factor, 0.25, 1.25, 200, Ef, tf)
    beta_L = parabolic(Lf, bond["Le"])
    return {"kb": kb, "kG": kG, **bond, "beta_L": beta_L, "P": beta_L * bond["ffdd"] * bf * tf}


@CONCRETE.design("cnr-dt200", "cnr-dt200", checks=(A.gives(P=11842.7), THIN.gives(P=4551.36)), **DESIGN_FACTS)
def concrete_design(*, ffu: Value, fibre: Value, exposure: Value, **sheet: Value) -> Terms:
    return _design(concrete(**sheet), sheet, ffu, fibre, exposure)


@MASONRY.add(
    "cnr-dt200",
    "CNR-DT 200 R1/2013",
    source="CNR-DT 200 R1/2013, section 5.3.2",
    read_in="the notes of an Italian calculator",
    confirmation="unconfirmed",
    evidence="kG, su and m agree with those notes.",
    unconfirmed="the formulas",
    note=f"Includes a partial factor of {GAMMA}. On a wall, bm is bp plus the size of one unit across the fibres.",
    checks=(
        N.but(fut=1.5).gives(P=5440.39, Gf=0.224616, Le=150, ffdd=659.442),
        N.but(fut=0.4, fb=4, block="tuff").gives(P=3344.17, Gf=0.0927448, Le=189.467),
        N.but(fut=1.5, block="calcarenite").gives(P=3310.44, Le=176.113),
    ),
)
def masonry(
    *,
    bc: Value,
    fb: Value,
    ft: Value,
    bf: Value,
    Ef: Value,
    tf: Value,
    Lf: Value,
    block: Value = 0,
    layup: Value = 0,
    joints: Value = 0,
    confidence_factor: Value = 1,
) -> Terms:
    stone = block == BLOCKS.index("calcarenite")
    kb = np.sqrt((3 - bf / bc) / (1 + bf / bc))
    kG = np.where(stone, 0.012, np.where(block == BLOCKS.index("tuff"), 0.048, 0.031))
    kl = np.where(is_precured(layup, Ef, tf), 0.4, 1.0)
    su = np.where(stone, 0.3, 0.4)
    m = np.where(stone, 1.25, 1.5)
    bond = _bond(kb * kl * kG * np.sqrt(fb * ft) / confidence_factor, su, m, 150, Ef, tf)
    kj = np.where(joints == JOINTS.index("close"), 0.85, 1.0)
    beta_L = parabolic(Lf, bond["Le"])
    P = kj * beta_L * bond["ffdd"] * bf * tf
    return {"kb": kb, "kG": kG, "kl": kl, "su": su, "m": m, **bond, "kj": kj, "beta_L": beta_L, "P": P}


@MASONRY.design("cnr-dt200", "cnr-dt200", checks=(N.but(fut=1.5).gives(P=4624.33),), **DESIGN_FACTS)
def masonry_design(*, ffu: Value, fibre: Value, exposure: Value, **sheet: Value) -> Terms:
    return _design(masonry(**sheet), sheet, ffu, fibre, exposure)
