"""The moment that a reinforced concrete section carries with FRP bonded to its soffit.

Plane sections stay plane, the concrete carries no tension, the steel is elastic and then plastic, and the FRP is
elastic. The section fails when the FRP reaches its strain limit or the concrete crushes, whichever comes first.
So a depth c of the neutral axis fixes the curvature,

    kappa = min((eps_fd + eps_bi) / (h - c), eps_cu / c),

and with it every strain and force. The net compression rises with c, and its root is the neutral axis.

The concrete's stress is fc u (2 - u), with u = min(strain / eps_0, plateau). Its force and moment are exact
integrals. A flanged section is a block as wide as the flange, less the missing concrete below the flange.
"""

from typing import NamedTuple

import numpy as np

from frpbond.equations.equation import Terms, Value
from frpbond.equations.roots import rising_root

STEEL_MODULUS = 200_000  # MPa
MODES = ("debonding", "rupture", "crushing")
EDGE = 1e-6  # of h: the neutral axis is sought this far inside the faces


def concrete_modulus(fc: Value) -> Value:
    return 4700 * np.sqrt(fc)


def peak_strain(fc: Value) -> Value:
    """As ACI 440.2R takes it."""
    return 1.7 * fc / concrete_modulus(fc)


class Concrete(NamedTuple):
    fc: Value  # the peak stress
    eps_0: Value  # the strain at the peak
    eps_cu: Value  # the strain at crushing
    plateau: (
        float  # the multiple of eps_0 beyond which the stress stays level: 1 gives the parabola-rectangle
    )

    def area(self, strain: Value) -> Value:
        """The integral of the stress from 0 to a strain."""
        x = strain / self.eps_0
        u = np.minimum(x, self.plateau)
        return self.fc * self.eps_0 * u * (u - u * u / 3 + (2 - u) * (x - u))

    def first_moment(self, strain: Value) -> Value:
        """The integral of the stress times the strain."""
        x = strain / self.eps_0
        u = np.minimum(x, self.plateau)
        return self.fc * self.eps_0**2 * (u**3 * (2 / 3 - u / 4) + u * (2 - u) * (x**2 - u**2) / 2)


class Section(NamedTuple):
    """Depths run from the compression face. A part that is absent has an area or a size of 0."""

    b: Value
    h: Value
    d: Value
    As: Value
    fy: Value
    As2: Value
    d2: Value
    fy2: Value
    b_flange: Value
    h_flange: Value

    def completed(self) -> "Section":
        """Compression steel that is not described mirrors the tension steel."""
        d2 = np.where(self.d2 > 0, self.d2, self.h - self.d)
        return self._replace(d2=d2, fy2=np.where(self.fy2 > 0, self.fy2, self.fy))

    @property
    def overhang(self) -> Value:
        return np.maximum(self.b_flange - self.b, 0)

    def factored(self, gamma_s: float) -> "Section":
        return self._replace(fy=self.fy / gamma_s, fy2=self.fy2 / gamma_s)


def strain_at_bonding(s: Section, fc: Value, M0: Value) -> Terms:
    """The soffit's strain under the moment that acts when the FRP is bonded, from the cracked elastic section."""
    Ec = concrete_modulus(fc)
    n = STEEL_MODULUS / Ec
    area, moment = n * (s.As + s.As2), n * (s.As * s.d + s.As2 * s.d2)

    def axis(width: Value, area: Value, moment: Value) -> Value:
        return (np.sqrt(area**2 + 2 * width * moment) - area) / width

    in_flange = axis(s.b + s.overhang, area, moment)
    in_web = axis(s.b, area + s.overhang * s.h_flange, moment + s.overhang * s.h_flange**2 / 2)
    kd: Value = np.where(in_flange <= s.h_flange, in_flange, in_web)
    concrete = ((s.b + s.overhang) * kd**3 - s.overhang * np.maximum(kd - s.h_flange, 0) ** 3) / 3
    Icr = concrete + n * (s.As * (s.d - kd) ** 2 + s.As2 * (kd - s.d2) ** 2)
    return {"kd": kd, "Icr": Icr, "eps_bi": M0 * (s.h - kd) / (Ec * Icr)}


def at_failure(s: Section, concrete: Concrete, Af: Value, Ef: Value, eps_fd: Value, eps_bi: Value) -> Terms:
    """The strains, stresses and moments as the section fails. Ms is the steel's moment and Mf the FRP's."""

    def state(c: Value) -> Terms:
        kappa = np.minimum((eps_fd + eps_bi) / (s.h - c), concrete.eps_cu / c)
        eps_c, eps_w = kappa * c, kappa * np.maximum(c - s.h_flange, 0)  # at the top, and under the flange
        eps_s = kappa * (s.d - c)
        eps_f = np.maximum(kappa * (s.h - c) - eps_bi, 0)
        return {
            "kappa": kappa,
            "eps_c": eps_c,
            "eps_w": eps_w,
            "eps_s": eps_s,
            "eps_f": eps_f,
            "fs": np.clip(STEEL_MODULUS * eps_s, -s.fy, s.fy),
            "fs2": np.clip(STEEL_MODULUS * kappa * (c - s.d2), -s.fy2, s.fy2),
            "ff": Ef * eps_f,
            "C": (top * concrete.area(eps_c) - overhang * concrete.area(eps_w)) / kappa,
        }

    def net_compression(c: Value) -> Value:
        t = state(c)
        return t["C"] + s.As2 * t["fs2"] - s.As * t["fs"] - Af * t["ff"]

    overhang = s.overhang
    top = s.b + overhang
    c = rising_root(net_compression, EDGE * s.h, (1 - EDGE) * s.h)
    t = state(c)
    about_axis = top * concrete.first_moment(t["eps_c"]) - overhang * concrete.first_moment(t["eps_w"])
    yc = c - about_axis / (t["kappa"] ** 2 * t["C"])  # the depth of the concrete's force
    Ms = s.As * t["fs"] * (s.d - yc) + s.As2 * t["fs2"] * (yc - s.d2)
    return {"c": c, **t, "yc": yc, "Ms": Ms, "Mf": Af * t["ff"] * (s.h - yc)}


def strengthened(
    s: Section, concrete: Concrete, Af: Value, Ef: Value, eps_db: Value, eps_fu: Value, bonding: Terms
) -> Terms:
    """`at_failure` under the lesser of a debonding and a rupture strain, with the index in MODES of what governs."""
    eps_fd = np.minimum(eps_db, eps_fu)
    t = at_failure(s, concrete, Af, Ef, eps_fd, bonding["eps_bi"])
    crushes = concrete.eps_cu / t["c"] < (eps_fd + bonding["eps_bi"]) / (s.h - t["c"])
    mode = np.where(crushes, 2.0, np.where(eps_fu < eps_db, 1.0, 0.0))
    limits = {"Af": Af, "eps_db": eps_db, "eps_fu": eps_fu, "eps_fd": eps_fd}
    return {"eps_0": concrete.eps_0, "eps_cu": concrete.eps_cu} | limits | bonding | t | {"mode": mode}


def bare(s: Section, concrete: Concrete) -> Terms:
    """The section without FRP, which fails by crushing."""
    return at_failure(s, concrete, 0.0, 0.0, 1e3, 0.0)
