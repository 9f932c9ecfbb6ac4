"""Shear strength of FRP-reinforced beams: the concrete's share Vc and the stirrups' share Vf."""

import numpy as np

from frpbond.equations.equation import Family, Terms, Value
from frpbond.equations.specimens import S1

FAMILY = Family("shear")
STEEL_MODULUS = 200_000  # MPa


@FAMILY.add(
    "aci-440",
    "ACI 440.1R-15",
    read_in="a research program for the shear of FRP-reinforced beams (Vc only)",
    basis="design",
    confirmation="partly confirmed",
    evidence="Vc agrees with that program, which has 4730 for 4700; Vf is unconfirmed.",
    units={"ffb": "MPa", "ffv": "MPa"},
    note="The nominal strength, before the guide's factor of 0.75. "
    "Assumes a bend radius of 3 diameters unless told.",
    checks=(S1.gives(V=81602.1, k=0.200819, Vc=30482.1, Vf=51120.0),),
)
def aci_440(
    *,
    bw: Value,
    d: Value,
    fc: Value,
    rho_f: Value,
    Ef: Value,
    rho_v: Value = 0,
    Ev: Value = 0,
    fv: Value = 0,
    bend_radius: Value = 3,
) -> Terms:
    n = Ef / (4700 * np.sqrt(fc))
    k = np.sqrt(2 * rho_f * n + (rho_f * n) ** 2) - rho_f * n
    Vc = 0.4 * np.sqrt(fc) * bw * k * d
    ffb = np.minimum(0.05 * bend_radius + 0.3, 1) * fv
    ffv = np.minimum(0.004 * Ev, ffb)
    Vf = rho_v * ffv * bw * d
    return {"n": n, "k": k, "Vc": Vc, "ffb": ffb, "ffv": ffv, "Vf": Vf, "V": Vc + Vf}


@FAMILY.add(
    "nehdi",
    "Nehdi et al.",
    source="Nehdi et al. (2007), design form",
    read_in="no printed source: it is written from memory",
    basis="design",
    confirmation="unconfirmed",
    evidence="The shear paper cites the model without printing it.",
    note="No safety factor is applied.",
    checks=(S1.gives(V=105901.1, Vc=51293.4, Vf=54607.7),),
)
def nehdi(
    *, bw: Value, d: Value, a_d: Value, fc: Value, rho_f: Value, Ef: Value, rho_v: Value = 0, fv: Value = 0
) -> Terms:
    k_arch = np.maximum(2.5 / a_d, 1)
    Vc = 2.1 * k_arch * (fc * rho_f / a_d * Ef / STEEL_MODULUS) ** 0.3 * bw * d
    Vf = 0.5 * np.sqrt(rho_v * fv) * bw * d
    return {"k_arch": k_arch, "Vc": Vc, "Vf": Vf, "V": Vc + Vf}
