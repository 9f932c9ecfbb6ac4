"""End anchorage of FRP on concrete by the fib's bulletins and Model Code. None of them was opened."""

import numpy as np

from frpbond.equations.bond_codes import DESIGN_FACTS, debond_or_rupture, is_precured, width_factor
from frpbond.equations.environment import bonded_strength
from frpbond.equations.equation import BOOK_TABLE, Family, Terms, Value
from frpbond.equations.short_bond import parabolic
from frpbond.equations.specimens import A50, STRIP, THIN, A, B

FAMILY = Family("sheet", code=True, confirmation="partly confirmed")
GAMMA = 1.5  # on debonding
GAMMA_RUPTURE = 1.25
K_MEAN, K_CHARACTERISTIC = 0.25, 0.17  # of the simplified law

_BILINEAR = {
    "source": "fib Bulletin 90, bilinear law",
    "read_in": "a research program for shear strengthening",
}
_SIMPLIFIED = {
    "source": "fib Model Code 2010, simplified law",
    "read_in": "a research program that compares codes",
}


def effective_length(ft: Value, Ef: Value, tf: Value) -> Value:
    return np.sqrt(Ef * tf / (2 * ft))


def _bilinear(tau: Value, s0: Value, bf: Value, K: Value, Lf: Value) -> Terms:
    Le = np.pi / 2 * np.sqrt(K * s0 / tau)
    beta_L = parabolic(Lf, Le)
    return {"tau": tau, "s0": s0, "Le": Le, "beta_L": beta_L, "P": beta_L * bf * np.sqrt(K * s0 * tau)}


def _simplified(
    k: float, bc: Value, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value
) -> Terms:
    kb = width_factor(bf / bc)
    Le = effective_length(ft, Ef, tf)
    beta_L = parabolic(Lf, Le)
    P = k * kb * beta_L * bf * np.sqrt(2 * Ef * tf * fc ** (2 / 3))
    return {"kb": kb, "Le": Le, "beta_L": beta_L, "P": P}


def _design(bond: Terms, sheet: Terms, ffu: Value, fibre: Value, exposure: Value) -> Terms:
    strength = bonded_strength(ffu, fibre, exposure, GAMMA_RUPTURE)
    return debond_or_rupture(bond, GAMMA, bond["P"] / GAMMA, strength, sheet["bf"] * sheet["tf"])


@FAMILY.add(
    "fib-14",
    "fib Bulletin 14",
    source="fib Bulletin 14, end anchorage",
    read_in=f"a textbook on strengthening, and {BOOK_TABLE}",
    evidence="0.64 and kb agree in both.",
    unconfirmed="alpha",
    note="It has no safety factor, and behaves as a mean. Assumes inclined cracks and a well compacted face.",
    checks=(A.gives(P=19505.7, Le=68.5488), A50.gives(P=18077.4), B.gives(P=5874.12)),
)
def fib_14(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    alpha = 0.9
    Le = effective_length(ft, Ef, tf)
    kb = np.maximum(1.06 * np.sqrt((2 - np.maximum(bf / bc, 0.33)) / (1 + bf / 400)), 1)
    beta_L = parabolic(Lf, Le)
    P = kb * alpha * 0.64 * beta_L * bf * np.sqrt(Ef * tf * ft)
    return {"alpha": alpha, "Le": Le, "kb": kb, "beta_L": beta_L, "P": P}


def _fib_90_as_sheet(*, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    return fib_90(fc=fc, ft=ft, bf=bf, Ef=Ef, tf=tf, Lf=Lf)


@FAMILY.add(
    "fib-90",
    "fib Bulletin 90",
    evidence="The form and the constants for sheets agree with that program.",
    unconfirmed="the constants for pre-cured strips, and the rule for short bonds",
    checks=(A.gives(P=23164.2, Le=46.0119), STRIP.gives(P=18590.6, Le=50.1652)),
    earlier=({"function": _fib_90_as_sheet},),
    **_BILINEAR,
)
def fib_90(*, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value, layup: Value = 0) -> Terms:
    strip = is_precured(layup, Ef, tf)
    return _bilinear(
        np.where(strip, 0.53, 0.72) * np.sqrt(fc * ft), np.where(strip, 0.21, 0.24), bf, Ef * tf, Lf
    )


@FAMILY.add(
    "fib-90-char",
    "fib Bulletin 90",
    basis="characteristic",
    confirmation="unconfirmed",
    evidence="The form agrees with that program.",
    unconfirmed="the constants, and the rule for short bonds",
    checks=(A.gives(P=17727.0, Le=57.6193), A50.gives(P=17417.1), STRIP.gives(P=15158.7, Le=58.5928)),
    **_BILINEAR,
)
def fib_90_char(
    *, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value, layup: Value = 0
) -> Terms:
    strip = is_precured(layup, Ef, tf)
    return _bilinear(
        np.where(strip, 0.37, 0.44) * np.sqrt(fc * ft), np.where(strip, 0.20, 0.23), bf, Ef * tf, Lf
    )


@FAMILY.add(
    "fib-mc2010",
    "fib Model Code 2010",
    evidence="Agrees with that program.",
    unconfirmed="the edition",
    checks=(A.gives(P=20347.7, Le=68.5488), A50.gives(P=18857.8)),
    **_SIMPLIFIED,
)
def mc2010(*, bc: Value, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    return _simplified(K_MEAN, bc, fc, ft, bf, Ef, tf, Lf)


@FAMILY.add(
    "fib-mc2010-char",
    "fib Model Code 2010",
    basis="characteristic",
    evidence="Agrees with that program.",
    unconfirmed="the edition",
    checks=(A.gives(P=13836.4), A50.gives(P=12823.3)),
    **_SIMPLIFIED,
)
def mc2010_char(*, bc: Value, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    return _simplified(K_CHARACTERISTIC, bc, fc, ft, bf, Ef, tf, Lf)


@FAMILY.design(
    "fib-90",
    "fib-90-char",
    unconfirmed="the constants and the partial factors",
    checks=(A.gives(P=11818.0), THIN.gives(P=4005.2)),
    **DESIGN_FACTS,
)
def fib_90_design(*, ffu: Value, fibre: Value, exposure: Value, **sheet: Value) -> Terms:
    return _design(fib_90_char(**sheet), sheet, ffu, fibre, exposure)


@FAMILY.design(
    "fib-mc2010",
    "fib-mc2010-char",
    unconfirmed="the edition and the partial factors",
    checks=(A.gives(P=9224.27),),
    **DESIGN_FACTS,
)
def mc2010_design(*, ffu: Value, fibre: Value, exposure: Value, **sheet: Value) -> Terms:
    return _design(mc2010_char(**sheet), sheet, ffu, fibre, exposure)


@FAMILY.design(
    "fib-14",
    "fib-14",
    unconfirmed="alpha and the partial factors",
    note="Assumes inclined cracks and a well compacted face.",
    checks=(A.gives(P=13003.8),),
    **DESIGN_FACTS,
)
def fib_14_design(*, ffu: Value, fibre: Value, exposure: Value, **sheet: Value) -> Terms:
    return _design(fib_14(**sheet), sheet, ffu, fibre, exposure)
