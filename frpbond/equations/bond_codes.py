"""End anchorage of FRP on concrete, as design guides give it. None of the guides themselves was opened."""

import numpy as np

from frpbond.equations.equation import BOOK_TABLE, Family, Terms, Value
from frpbond.equations.short_bond import parabolic
from frpbond.equations.specimens import A, B

FAMILY = Family("sheet")
LAYUPS = ("wet", "precured")
CNR_GAMMA = 1.2


@FAMILY.add(
    "fib-14",
    "fib Bulletin 14",
    source="fib Bulletin 14, end anchorage",
    read_in=BOOK_TABLE,
    basis="design",
    confirmation="partly confirmed",
    evidence="0.64 and the form of kb agree with that table, whose short-bond factor is linear; "
    "the rest is unconfirmed.",
    note="Assumes alpha = 0.9 for inclined cracks and kc = 1 for a well compacted face. "
    "No partial factor is applied.",
    checks=(A.gives(P=19505.7), B.gives(P=5874.12)),
)
def fib_14(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    alpha = 0.9
    Le = np.sqrt(Ef * tf / (2 * ft))
    kb = np.maximum(1.06 * np.sqrt((2 - np.maximum(bf / bc, 0.33)) / (1 + bf / 400)), 1)
    beta_L = parabolic(Lf, Le)
    return {
        "Le": Le,
        "kb": kb,
        "beta_L": beta_L,
        "P": kb * alpha * 0.64 * beta_L * bf * np.sqrt(Ef * tf * ft),
    }


@FAMILY.add(
    "fib-90",
    "fib Bulletin 90",
    source="fib Bulletin 90, bilinear law, mean values for sheets",
    read_in="a research program for FRP shear strengthening",
    confirmation="partly confirmed",
    evidence="The constants, Le and the long-bond load agree with that program; "
    "the short-bond rule is unconfirmed.",
    note="The constants are those for sheets. Pre-cured strips have lower ones.",
    checks=(A.gives(P=23164.2, Le=46.0119),),
)
def fib_90(*, fc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    s0 = 0.24
    tau = 0.72 * np.sqrt(fc * ft)
    Le = np.pi / 2 * np.sqrt(Ef * tf * s0 / tau)
    beta_L = parabolic(Lf, Le)
    return {"tau": tau, "Le": Le, "beta_L": beta_L, "P": beta_L * bf * np.sqrt(Ef * tf * s0 * tau)}


@FAMILY.add(
    "cnr-dt200",
    "CNR-DT 200 R1/2013",
    source="CNR-DT 200 R1/2013, end debonding",
    read_in="an Italian spreadsheet program for concrete sections",
    basis="design",
    confirmation="partly confirmed",
    evidence="The stress and Le agree with that program, and the constants with a second; "
    "the step from stress to load is unconfirmed.",
    units={"kG": "mm", "fbd": "MPa", "ffdd": "MPa"},
    note=f"Includes a partial factor of {CNR_GAMMA}, the least that the guide allows. "
    "Assumes wet lay-up and a confidence factor of 1 unless told.",
    checks=(A.gives(P=11842.7, Gf=0.406385, Le=200, ffdd=1072.35),),
)
def cnr_dt200(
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
    r = np.maximum(bf / bc, 0.25)
    kb = np.maximum(np.sqrt((2 - r) / (1 + r)), 1)
    kG = np.where(layup == LAYUPS.index("precured"), 0.023, 0.037)
    Gf = kb * kG * np.sqrt(fc * ft) / confidence_factor
    fbd = 2 * Gf / 0.25
    Le = np.maximum(np.pi * np.sqrt(Ef * tf * Gf / 2) / (1.25 * fbd), 200)
    ffdd = np.sqrt(2 * Ef * Gf / tf) / CNR_GAMMA
    beta_L = parabolic(Lf, Le)
    P = beta_L * ffdd * bf * tf
    return {
        "r": r,
        "kb": kb,
        "kG": kG,
        "Gf": Gf,
        "fbd": fbd,
        "Le": Le,
        "ffdd": ffdd,
        "beta_L": beta_L,
        "P": P,
    }
