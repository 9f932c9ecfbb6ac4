"""The moment of a beam strengthened with FRP: one section analysis, under each code's limit on the FRP's strain."""

import numpy as np

from frpbond.equations import aci_bond, cnr, fib
from frpbond.equations.bond_codes import width_factor
from frpbond.equations.environment import bonded_factor, bonded_strength
from frpbond.equations.equation import SYMBOL_UNITS, Family, Limit, Terms, Value
from frpbond.equations.section import (
    MODES,
    STEEL_MODULUS,
    Concrete,
    Section,
    bare,
    peak_strain,
    strain_at_bonding,
    strengthened,
)
from frpbond.equations.specimens import PLATED, TEE
from frpbond.equations.substrate import weaker_strength

LOADINGS = ("concentrated", "distributed")
GAMMA_C, GAMMA_S, ALPHA_CC = 1.5, 1.15, 0.85  # of the Eurocode, on which CNR and fib build
SHOWN = {
    "mode": "governing failure",
    "eps_fd": "strain limit of the FRP",
    "ff": "stress in the FRP",
    "Le": "anchorage beyond the critical section",
}
DESCRIBED = {
    "c": "depth of the neutral axis, at which C + As2 fs2 = As fs + Af ff",
    "kdf": "depth of the cracked elastic section's neutral axis, if it lies in the flange",
    "kdw": "the same, if it lies in the web",
    "Icr": "second moment of area of that section",
    "Ic": "integral of the concrete's stress (its peak times u (2 - u)) up to the strain at the top",
    "Iw": "the same, up to the strain under the flange",
    "Jc": "integral of that stress times the strain, up to the strain at the top",
    "Jw": "the same, up to the strain under the flange",
    "M_bare": "the same analysis without the FRP",
}
FAMILY = Family(
    "flexure",
    code=True,
    confirmation="partly confirmed",
    solved=("c",),
    words={"mode": MODES},
    shown=SHOWN,
    described=DESCRIBED,
    passed_on=Section._fields,
)
_DESIGN_FACTS = {"solved": ("c", "M_bare"), "shown": SHOWN | {"M_bare": "design resistance without FRP"}}
_EUROPEAN_FACTORS = ("gamma_c", "gamma_s", "gamma_b", "eta", "gamma_f")
_BONDED = ("b", "fc", "ft", "bf", "tf", "Ef")


def aci_concrete(fc: Value) -> Concrete:
    """The parabola behind the guide's factors alpha_1 and beta_1. Below 17 MPa it ends before a strain of 0.003."""
    eps_0 = peak_strain(fc)
    return Concrete(fc, eps_0, np.minimum(2 * eps_0, 0.003), plateau=2)


def eurocode_concrete(fc: Value, share: float = 1) -> Concrete:
    """The parabola-rectangle, with its peak at a share of fc. Concrete above 50 MPa is more brittle."""
    strong = np.clip(fc, 50, 90)
    eps_0 = 0.002 + 0.000085 * (strong - 50) ** 0.53
    eps_cu = np.where(fc > 50, 0.0026 + 0.035 * ((90 - strong) / 100) ** 4, 0.0035)
    return Concrete(share * fc, eps_0, eps_cu, plateau=1)


def _section(beam: Terms) -> Section:
    return Section(*(beam[name] for name in Section._fields)).completed()


def _aci_phi(eps_s: Value, fy: Value) -> Value:
    """From 0.65 as the steel yields to 0.9 at a strain of 0.005."""
    eps_y = fy / STEEL_MODULUS
    return np.clip(0.65 + 0.25 * (eps_s - eps_y) / (0.005 - eps_y), 0.65, 0.9)


def _aci(fc: Value, fe: Value, bf: Value, tf: Value, Ef: Value, ffu: Value, M0: Value, s: Section) -> Terms:
    """The bond has the concrete strength fe."""
    eps_db = aci_bond.debonding_strain(fc=fe, Ef=Ef, tf=tf)["eps_fd"]
    eps_fu = aci_bond.RUPTURE_SHARE * ffu / Ef
    t = strengthened(s, aci_concrete(fc), bf * tf, Ef, eps_db, eps_fu, strain_at_bonding(s, fc, M0))
    return t | {"Le": aci_bond.development_length(fc=fe, Ef=Ef, tf=tf)["ld"]}


def _bonded(beam: Terms) -> Terms:
    """What a design's bond depends on, with the weaker of fc and ft."""
    return {name: beam[name] for name in _BONDED} | {"fc": weaker_strength(beam["fc"], beam["ft"])}


def _european(bond: Terms, fc: Value, Af: Value, Ef: Value, ffu: Value, M0: Value, section: Terms) -> Terms:
    s = _section(section)
    t = strengthened(
        s, eurocode_concrete(fc), Af, Ef, bond["fdb"] / Ef, ffu / Ef, strain_at_bonding(s, fc, M0)
    )
    return bond | t | {"M": t["Ms"] + t["Mf"]}


def _european_design(bond: Terms, gamma_b: float, strength: Terms, beam: Terms) -> Terms:
    s = _section(beam)
    fc, Ef, Af = beam["fc"], beam["Ef"], beam["bf"] * beam["tf"]
    concrete, factored = eurocode_concrete(fc, ALPHA_CC / GAMMA_C), s.factored(GAMMA_S)
    eps_db, eps_fu = bond["fdb"] / (gamma_b * Ef), strength["ffd"] / Ef
    t = strengthened(factored, concrete, Af, Ef, eps_db, eps_fu, strain_at_bonding(s, fc, beam["M0"]))
    factors = {"gamma_c": GAMMA_C, "gamma_s": GAMMA_S, "gamma_b": gamma_b, "fcd": concrete.fc}
    return factors | bond | strength | t | {"M_bare": bare(factored, concrete)["Ms"], "M": t["Ms"] + t["Mf"]}


def cnr_bond(kq: Value, *, b: Value, confidence_factor: Value, **sheet: Value) -> Terms:
    """The stress at which FRP debonds at a crack, before its partial factor, and the length that anchors its end."""
    end = cnr.concrete(bc=b, Lf=0, confidence_factor=confidence_factor, **sheet)
    Gc = end["kb"] * 0.10 * np.sqrt(sheet["fc"] * sheet["ft"]) / confidence_factor
    fdb = kq * np.sqrt(2 * sheet["Ef"] * Gc / sheet["tf"])
    return {name: end[name] for name in ("kb", "kG", "Gf", "fbd", "Le")} | {"Gc": Gc, "fdb": fdb}


def fib_bond(k: float, *, b: Value, fc: Value, ft: Value, bf: Value, tf: Value, Ef: Value) -> Terms:
    kb = width_factor(bf / b)
    return {
        "kb": kb,
        "Le": fib.effective_length(ft, Ef, tf),
        "fdb": k * kb * np.sqrt(2 * Ef * fc ** (2 / 3) / tf),
    }


@FAMILY.add(
    "aci-440-2r",
    aci_bond.TITLE,
    read_in="a research program, an engineers' forum and a maker's worked example",
    basis="nominal",
    evidence="The strain limit agrees with all three.",
    unconfirmed="the stress block and the anchorage length",
    checks=(PLATED.gives(M=420.537e6, c=150.805), TEE.gives(M=961.510e6, c=141.072)),
)
def aci_440_2r(
    *, fc: Value, bf: Value, tf: Value, Ef: Value, ffu: Value, M0: Value, **section: Value
) -> Terms:
    t = _aci(fc, fc, bf, tf, Ef, ffu, M0, _section(section))
    return t | {"M": t["Ms"] + t["Mf"]}


@FAMILY.add(
    "cnr-dt200",
    "CNR-DT 200 R1/2013",
    source="CNR-DT 200 R1/2013, debonding at cracks",
    read_in="two Italian programs for concrete sections",
    basis="nominal",
    evidence="The debonding stress agrees with both.",
    unconfirmed="the stress block",
    note="Assumes concentrated loads.",
    units={"Gc": "N/mm"},
    checks=(PLATED.gives(M=371.458e6, c=172.745), TEE.gives(M=908.352e6, c=167.977)),
)
def cnr_dt200(
    *,
    fc: Value,
    ft: Value,
    bf: Value,
    tf: Value,
    Ef: Value,
    ffu: Value,
    M0: Value,
    layup: Value,
    confidence_factor: Value,
    **section: Value,
) -> Terms:
    bond = cnr_bond(
        1, b=section["b"], fc=fc, ft=ft, bf=bf, tf=tf, Ef=Ef, layup=layup, confidence_factor=confidence_factor
    )
    return _european(bond, fc, bf * tf, Ef, ffu, M0, section)


@FAMILY.add(
    "fib-mc2010",
    "fib Model Code 2010",
    source="fib Model Code 2010, simplified law, debonding at cracks",
    read_in="a research program that compares codes",
    evidence="The debonding stress agrees with that program.",
    unconfirmed="the edition and the stress block",
    checks=(PLATED.gives(M=417.957e6, c=151.958), TEE.gives(M=958.717e6, c=142.546)),
)
def mc2010(
    *, fc: Value, ft: Value, bf: Value, tf: Value, Ef: Value, ffu: Value, M0: Value, **section: Value
) -> Terms:
    bond = fib_bond(2.0 * fib.K_MEAN, b=section["b"], fc=fc, ft=ft, bf=bf, tf=tf, Ef=Ef)
    return _european(bond, fc, bf * tf, Ef, ffu, M0, section)


@FAMILY.design(
    "aci-440-2r",
    "aci-440-2r",
    unconfirmed="phi, psi_f, the stress block, the anchorage length and the limit on strengthening",
    factors=("CE", "psi_f", "phi"),
    requirements=(Limit("M_bare", "M_min", None, "least resistance without FRP"),),
    units={"M_min": SYMBOL_UNITS["M"]},
    note="The bare beam must carry 1.1 times its dead load and 0.75 times its live load. M_min takes the dead "
    "load as M0 and the design moment as 1.2 D + 1.6 L: check it yourself if the dead load is greater.",
    checks=(PLATED.gives(M=345.841e6, c=150.805), TEE.gives(M=850.346e6, c=141.072)),
    **_DESIGN_FACTS,
)
def aci_440_2r_design(*, ft: Value, fibre: Value, exposure: Value, load: Value, **beam: Value) -> Terms:
    CE, psi_f = bonded_factor(fibre, exposure), 0.85
    fc, M0 = beam["fc"], beam["M0"]
    t = _aci(
        fc, weaker_strength(fc, ft), beam["bf"], beam["tf"], beam["Ef"], CE * beam["ffu"], M0, _section(beam)
    )
    M_min = 1.1 * M0 + 0.75 * (load - 1.2 * M0) / 1.6
    phi = _aci_phi(t["eps_s"], beam["fy"])
    plain = bare(_section(beam), aci_concrete(beam["fc"]))
    M_bare = _aci_phi(plain["eps_s"], beam["fy"]) * plain["Ms"]
    return (
        {"CE": CE, "psi_f": psi_f}
        | t
        | {"phi": phi, "M_bare": M_bare, "M_min": M_min, "M": phi * (t["Ms"] + psi_f * t["Mf"])}
    )


@FAMILY.design(
    "cnr-dt200",
    "cnr-dt200",
    unconfirmed="the stress block, and the factors on concrete and steel",
    factors=_EUROPEAN_FACTORS,
    note="",
    checks=(PLATED.gives(M=307.609e6, c=225.668), TEE.gives(M=761.980e6, c=234.342)),
    **_DESIGN_FACTS,
)
def cnr_dt200_design(*, fibre: Value, exposure: Value, loading: Value, **beam: Value) -> Terms:
    kq = np.where(loading == LOADINGS.index("distributed"), 1.25, 1.0)
    bond = cnr_bond(kq, layup=beam["layup"], confidence_factor=beam["confidence_factor"], **_bonded(beam))
    strength = bonded_strength(beam["ffu"], fibre, exposure, cnr.GAMMA_RUPTURE)
    return _european_design({"kq": kq} | bond, cnr.GAMMA, strength, beam)


@FAMILY.design(
    "fib-mc2010",
    "fib-mc2010",
    unconfirmed="the edition, the stress block and the partial factors",
    factors=_EUROPEAN_FACTORS,
    checks=(PLATED.gives(M=239.134e6, c=229.317), TEE.gives(M=738.520e6, c=257.701)),
    **_DESIGN_FACTS,
)
def mc2010_design(*, fibre: Value, exposure: Value, **beam: Value) -> Terms:
    bond = fib_bond(1.5 * fib.K_CHARACTERISTIC, **_bonded(beam))
    strength = bonded_strength(beam["ffu"], fibre, exposure, fib.GAMMA_RUPTURE)
    return _european_design(bond, fib.GAMMA, strength, beam)
