"""Shear strength of FRP-reinforced beams: the concrete's share Vc and the stirrups' share Vf."""

import numpy as np

from frpbond.equations.environment import GLASS_MODULUS, GLASS_ONLY
from frpbond.equations.equation import Family, Limit, Terms, Value
from frpbond.equations.roots import rising_root
from frpbond.equations.section import STEEL_MODULUS, concrete_modulus
from frpbond.equations.specimens import S1, S2
from frpbond.equations.substrate import ACI_440_11_CONCRETE

FAMILY = Family("shear", code=True, basis="nominal")
MEMBERS = ("beam", "slab")

_PROGRAM = "a research program for the shear of FRP-reinforced beams"
ACI_440_11_SCOPE = (
    ACI_440_11_CONCRETE,
    *(Limit(modulus, None, GLASS_MODULUS, GLASS_ONLY) for modulus in ("Ef", "Ev")),
)


def bend_strength(fv: Value, bend_radius: Value) -> Value:
    return np.minimum(0.05 * bend_radius + 0.3, 1) * fv


def stirrup_limits(*, Ev: Value, fv: Value, bend_radius: Value = 3) -> Terms:
    """By ACI 440.1R: the strength of a bend, the stress allowed, and the least ratio."""
    ffb = bend_strength(fv, bend_radius)
    ffv = np.minimum(0.004 * Ev, ffb)
    return {"ffb": ffb, "ffv": ffv, "rho_min": _per(0.35, ffv)}


@np.errstate(divide="ignore", invalid="ignore")
def _per(value: Value, stirrups: Value) -> Value:
    """A value over a property of the stirrups; 0 where there are none."""
    return np.where(stirrups > 0, np.divide(value, stirrups), 0.0)


def _cracked(fc: Value, rho_f: Value, Ef: Value) -> Terms:
    """The modular ratio, and the depth of the neutral axis over d."""
    n = Ef / concrete_modulus(fc)
    return {"n": n, "k": np.sqrt(2 * rho_f * n + (rho_f * n) ** 2) - rho_f * n}


@FAMILY.add(
    "aci-440",
    "ACI 440.1R-15",
    read_in="two research programs (Vc), and a textbook (the bend)",
    confirmation="partly confirmed",
    evidence="Vc agrees with both, and with a published value that takes 4730 for 4700.",
    unconfirmed="the stirrups' share",
    checks=(S1.gives(V=81602.1, k=0.200819, Vc=30482.1, Vf=51120.0), S2.gives(V=48806.9)),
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
    section = _cracked(fc, rho_f, Ef)
    Vc = 0.4 * np.sqrt(fc) * bw * section["k"] * d
    stirrups = stirrup_limits(Ev=Ev, fv=fv, bend_radius=bend_radius)
    Vf = rho_v * stirrups["ffv"] * bw * d
    return {**section, "Vc": Vc, **stirrups, "Vf": Vf, "V": Vc + Vf}


@FAMILY.add(
    "aci-440-11",
    "ACI CODE-440.11-22",
    read_in="no printed source",
    confirmation="unconfirmed",
    evidence="Its factors of 0.75 and 0.85 agree with a program that cites it.",
    unconfirmed="the formulas and their limits",
    limits=ACI_440_11_SCOPE,
    note="The code takes the maker's bend strength; this is ACI 440.1R's estimate of it.",
    checks=(S1.gives(Vc=32006.3, Vf=63900.0), S2.gives(V=49906.0)),
)
def aci_440_11(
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
    ffv = np.minimum(0.005 * Ev, bend_strength(fv, bend_radius))
    rho_min = _per(np.maximum(0.062 * np.sqrt(fc), 0.35), ffv)
    size = np.minimum(np.sqrt(2 / (1 + 0.004 * d)), 1)
    lambda_s = np.where((rho_min > 0) & (rho_v >= rho_min), 1.0, size)
    section = _cracked(fc, rho_f, Ef)
    Vc = np.maximum(0.42 * section["k"], 0.066) * lambda_s * np.minimum(np.sqrt(fc), 8.3) * bw * d
    Vf = rho_v * ffv * bw * d
    Vmax = 0.2 * fc * bw * d
    V = np.minimum(Vc + Vf, Vmax)
    return {
        "ffv": ffv,
        "rho_min": rho_min,
        "lambda_s": lambda_s,
        **section,
        "Vc": Vc,
        "Vf": Vf,
        "Vmax": Vmax,
        "V": V,
    }


@FAMILY.add(
    "csa-s806",
    "CSA S806-12",
    read_in="no printed source",
    confirmation="unconfirmed",
    evidence="Of two remembered readings of the stirrups' stress, this is the lower.",
    unconfirmed="the whole formula",
    solved=("e",),
    units={"theta": "°"},
    note="e is the strain at mid-depth under V itself. Away from a point load, a_d stands for M / (V d).",
    checks=(S1.gives(Vc=53768.1, Vf=16838.3), S2.gives(V=112536.7)),
)
def csa_s806(
    phi_c: float = 1,
    phi_f: float = 1,
    *,
    bw: Value,
    d: Value,
    h: Value,
    a_d: Value,
    fc: Value,
    rho_f: Value,
    Ef: Value,
    rho_v: Value = 0,
    Ev: Value = 0,
    fv: Value = 0,
) -> Terms:
    dv = np.maximum(0.9 * d, 0.72 * h)
    f = np.minimum(fc, 60)
    km = np.minimum(np.sqrt(1 / a_d), 1)
    kr = 1 + (Ef * rho_f) ** (1 / 3)
    vc = np.clip(0.05 * km * kr * f ** (1 / 3), 0.11 * np.sqrt(f), 0.22 * np.sqrt(f))
    ka = np.clip(2.5 / a_d, 1, 2.5)
    ffv = 0.4 * np.minimum(fv, 0.005 * Ev)
    rho_min = _per(0.07 * np.sqrt(fc), ffv)
    ks = np.where((rho_min > 0) & (rho_v >= rho_min), 1.0, np.minimum(750 / (450 + d), 1))
    Vc = phi_c * vc * ka * ks * bw * dv
    concrete = {"dv": dv, "f": f, "km": km, "kr": kr, "vc": vc, "ka": ka, "ffv": ffv, "rho_min": rho_min}

    def truss(e: Value) -> Terms:
        theta = np.clip(30 + 7000 * e, 30, 60)
        return {"theta": theta, "Vf": phi_f * rho_v * ffv * bw * dv / np.tan(np.pi / 180 * theta)}

    def strain(e: Value) -> Value:
        return (Vc + truss(e)["Vf"]) * (a_d * d / dv + 1) / (2 * Ef * rho_f * bw * d)

    e = rising_root(lambda e: e - strain(e), 0.0, 2 * strain(0.0))
    stirrups = truss(e)
    Vmax = phi_c * 0.22 * fc * bw * dv
    V = np.minimum(Vc + stirrups["Vf"], Vmax)
    return concrete | {"ks": ks, "Vc": Vc, "e": e, **stirrups, "Vmax": Vmax, "V": V}


@FAMILY.add(
    "jsce",
    "JSCE 1997",
    read_in=_PROGRAM,
    confirmation="partly confirmed",
    evidence="Vc agrees with that program's published value.",
    unconfirmed="the stirrups' share",
    checks=(S1.gives(Vc=39988.2, Vf=13087.5), S2.gives(V=61355.8)),
)
def jsce(
    *,
    bw: Value,
    d: Value,
    h: Value,
    fc: Value,
    rho_f: Value,
    Ef: Value,
    rho_v: Value = 0,
    Ev: Value = 0,
    fv: Value = 0,
    bend_radius: Value = 3,
) -> Terms:
    beta_d = np.minimum((1000 / d) ** (1 / 4), 1.5)
    beta_p = np.minimum((100 * rho_f * Ef / STEEL_MODULUS) ** (1 / 3), 1.5)
    fvc = np.minimum(0.2 * fc ** (1 / 3), 0.72)
    Vc = beta_d * beta_p * fvc * bw * d
    e = 0.0001 * np.sqrt(_per((h / 300) ** -0.1 * fc * rho_f * Ef, rho_v * Ev))
    ffv = np.minimum(Ev * e, bend_strength(fv, bend_radius))
    Vf = rho_v * ffv * bw * d / 1.15
    return {
        "beta_d": beta_d,
        "beta_p": beta_p,
        "fvc": fvc,
        "Vc": Vc,
        "e": e,
        "ffv": ffv,
        "Vf": Vf,
        "V": Vc + Vf,
    }


@FAMILY.add(
    "nehdi",
    "Nehdi et al.",
    source="Nehdi et al. (2007), design form",
    read_in="no printed source",
    code=False,
    confirmation="unconfirmed",
    evidence="The shear paper cites the model without printing it.",
    unconfirmed="the whole formula",
    checks=(S1.gives(V=105901.1, Vc=51293.4, Vf=54607.7),),
)
def nehdi(
    *, bw: Value, d: Value, a_d: Value, fc: Value, rho_f: Value, Ef: Value, rho_v: Value = 0, fv: Value = 0
) -> Terms:
    k_arch = np.maximum(2.5 / a_d, 1)
    Vc = 2.1 * k_arch * (fc * rho_f / a_d * Ef / STEEL_MODULUS) ** 0.3 * bw * d
    Vf = 0.5 * np.sqrt(rho_v * fv) * bw * d
    return {"k_arch": k_arch, "Vc": Vc, "Vf": Vf, "V": Vc + Vf}
