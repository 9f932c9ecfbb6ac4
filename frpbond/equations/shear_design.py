"""The design shear strength by each code: its equation under its factors, with its rules for the stirrups."""

import numpy as np

from frpbond.equations.environment import ACI_440_11, FIBRES, GLASS_ONLY, bar_factor
from frpbond.equations.equation import Limit, Terms, Value
from frpbond.equations.shear import (
    ACI_440_11_SCOPE,
    FAMILY,
    MEMBERS,
    aci_440,
    aci_440_11,
    csa_s806,
    jsce,
    stirrup_limits,
)
from frpbond.equations.specimens import S1, S2, S3

DESIGNS = FAMILY.designs
ACI_PHI = 0.75

_LEAST_RATIO = Limit("rho_v", "rho_least", None, "least stirrup ratio")
_LEAST_BEND = Limit("bend_radius", 3, None, "least bend radius, in diameters")
_SHOWN = {"Vc": "share of the concrete", "Vf": "share of the stirrups", "ffv": "stress in the stirrups"}
_DESCRIBED = {"rho_least": "the least ratio, where there are stirrups or the load on a beam exceeds V0"}
_ACI_FACTS = {
    "described": _DESCRIBED,
    "factors": ("phi", "CE"),
    "requirements": (_LEAST_RATIO, _LEAST_BEND),
    "shown": {
        "Vc": "nominal share of the concrete",
        "Vf": "nominal share of the stirrups",
        "ffv": _SHOWN["ffv"],
        "s_max": "greatest spacing of the stirrups",
    },
}


def _needed(rho_min: Value, V0: Value, rho_v: Value, load: Value, member: Value) -> Terms:
    """A beam may go without stirrups up to the load V0, and a slab for as long as it is strong enough."""
    needed = (rho_v > 0) | ((member != MEMBERS.index("slab")) & (load > V0))
    # Stirrups that are not described have no least ratio, and no ratio of them will do.
    return {"V0": V0, "rho_least": np.where(needed, np.where(rho_min > 0, rho_min, 1.0), 0.0)}


def _aci_spacing(d: Value) -> Terms:
    return {"s_max": np.minimum(d / 2, 600)}


def _factored(factors: Terms, nominal: Terms, detailing: Terms, V: Value) -> Terms:
    return factors | {name: term for name, term in nominal.items() if name != "V"} | detailing | {"V": V}


@FAMILY.design(
    "aci-440-11",
    "aci-440-11",
    limits=(*ACI_440_11_SCOPE, Limit("fibre", None, FIBRES.index("glass"), GLASS_ONLY)),
    checks=(S1.gives(V=71929.7, rho_least=0.00174277), S2.gives(V=37429.5)),
    **_ACI_FACTS,
)
def aci_440_11_design(*, fv: Value, member: Value, load: Value, **beam: Value) -> Terms:
    phi, CE = ACI_PHI, ACI_440_11
    nominal = aci_440_11(fv=CE * fv, **beam)
    V0 = phi * 0.21 * nominal["k"] * np.minimum(np.sqrt(beam["fc"]), 8.3) * beam["bw"] * beam["d"]
    detailing = _needed(nominal["rho_min"], V0, beam["rho_v"], load, member)
    heavy = load / phi - nominal["Vc"] > 0.33 * np.sqrt(beam["fc"]) * beam["bw"] * beam["d"]
    detailing["s_max"] = np.where(heavy, 0.5, 1.0) * _aci_spacing(beam["d"])["s_max"]
    return _factored({"phi": phi, "CE": CE}, nominal, detailing, phi * nominal["V"])


@FAMILY.design(
    "aci-440",
    "aci-440",
    unconfirmed="the stirrups' share, the factors and the limits",
    checks=(S1.gives(V=61201.6, ffb=220.5, rho_least=0.00194444), S1.but(fv=500).gives(V=56409.1)),
    **_ACI_FACTS,
)
def aci_440_design(
    *, fv: Value, fibre: Value, exposure: Value, member: Value, load: Value, **beam: Value
) -> Terms:
    phi, CE = ACI_PHI, bar_factor(fibre, exposure)
    nominal = aci_440(fv=CE * fv, **beam)
    Vmax = nominal["Vc"] + 0.66 * np.sqrt(beam["fc"]) * beam["bw"] * beam["d"]
    detailing = _needed(nominal["rho_min"], phi * nominal["Vc"] / 2, beam["rho_v"], load, member)
    detailing |= _aci_spacing(beam["d"]) | {"Vmax": Vmax}
    return _factored({"phi": phi, "CE": CE}, nominal, detailing, phi * np.minimum(nominal["V"], Vmax))


@FAMILY.design(
    "csa-s806",
    "csa-s806",
    unconfirmed="the formulas, the factors and the limits",
    factors=("phi_c", "phi_f"),
    requirements=(_LEAST_RATIO,),
    shown=_SHOWN,
    described=_DESCRIBED,
    checks=(S2.gives(V=73148.9),),
)
def csa_s806_design(*, member: Value, load: Value, **beam: Value) -> Terms:
    phi_c, phi_f = 0.65, 0.75
    terms = csa_s806(phi_c, phi_f, **beam)
    detailing = _needed(terms["rho_min"], terms["Vc"] / 2, beam["rho_v"], load, member)
    return _factored({"phi_c": phi_c, "phi_f": phi_f}, terms, detailing, terms["V"])


@FAMILY.design(
    "jsce",
    "jsce",
    unconfirmed="the stirrups' share, and the factors but for that on Vc",
    factors=("gamma_m", "gamma_c", "gamma_f"),
    requirements=(_LEAST_RATIO,),
    described=_DESCRIBED,
    shown={"ffv": _SHOWN["ffv"]},
    note="Its own rule for the least stirrups was not found, so that of ACI 440.1R stands in.",
    checks=(S3.but(fc=52).gives(V=28555.2),),
)
def jsce_design(*, fc: Value, fv: Value, member: Value, load: Value, **beam: Value) -> Terms:
    gamma_m, gamma_c, gamma_f = 1.3, 1.3, 1.15
    fcd, fvd = fc / gamma_m, fv / gamma_m
    terms = jsce(fc=fcd, fv=fvd, **beam)
    rho_min = stirrup_limits(Ev=beam["Ev"], fv=fvd, bend_radius=beam["bend_radius"])["rho_min"]
    detailing = _needed(rho_min, terms["Vc"] / gamma_c / 2, beam["rho_v"], load, member)
    factors = {"gamma_m": gamma_m, "gamma_c": gamma_c, "gamma_f": gamma_f, "fcd": fcd}
    return _factored(factors, terms, detailing, terms["Vc"] / gamma_c + terms["Vf"] / gamma_f)
