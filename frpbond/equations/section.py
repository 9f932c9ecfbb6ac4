"""The moment that a reinforced concrete section carries with FRP bonded to its soffit.

Plane sections stay plane, the concrete carries no tension, the steel is elastic and then plastic, and the FRP is
elastic. The section fails when the FRP reaches its strain limit or the concrete crushes, whichever comes first.
So a depth c of the neutral axis fixes the curvature,

    kappa = min((eps_fd + eps_bi) / (h - c), eps_cu / c),

and with it every strain and force. The net compression rises with c, and its root is the neutral axis.

The concrete's stress is fc u (2 - u), with u = min(strain / eps_0, plateau). Its force and moment are exact
integrals. A flanged section is a block as wide as the flange, less the missing concrete below the flange.

    bo            the flange's width beyond the web       dc, fyc     the compression steel's depth and strength
    At, St        the steel's transformed area, and its first moment about the top
    kdf, kdw, kd  the elastic neutral axis if in the flange, if in the web, and as it is
    eps_bi        the soffit's strain at bonding          eps_fd      the FRP's strain limit
    I, J          the integrals of the concrete's stress, and of stress times strain, up to the strain at the top (c)
                  and under the flange (w)
    C, yc         the concrete's force and its depth      Ms, Mf      the moments of the steel and the FRP about it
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

    def u(self, strain: Value) -> Value:
        return np.minimum(strain / self.eps_0, self.plateau)

    def area(self, strain: Value) -> Value:
        """The integral of the stress from 0 to a strain."""
        x, u = strain / self.eps_0, self.u(strain)
        return self.fc * self.eps_0 * u * (u - u * u / 3 + (2 - u) * (x - u))

    def first_moment(self, strain: Value) -> Value:
        """The integral of the stress times the strain."""
        x, u = strain / self.eps_0, self.u(strain)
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
    given = {"dc": s.d2, "bo": s.overhang, "Ec": Ec, "n": n, "At": area, "St": moment}
    return given | {
        "kdf": in_flange,
        "kdw": in_web,
        "kd": kd,
        "Icr": Icr,
        "eps_bi": M0 * (s.h - kd) / (Ec * Icr),
    }


def at_failure(s: Section, concrete: Concrete, Af: Value, Ef: Value, eps_fd: Value, eps_bi: Value) -> Terms:
    """The strains, stresses and moments as the section fails."""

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
        }

    def compression(t: Terms) -> Terms:
        Ic, Iw = concrete.area(t["eps_c"]), concrete.area(t["eps_w"])
        return {"Ic": Ic, "Iw": Iw, "C": (top * Ic - overhang * Iw) / t["kappa"]}

    def net_compression(c: Value) -> Value:
        t = state(c)
        return compression(t)["C"] + s.As2 * t["fs2"] - s.As * t["fs"] - Af * t["ff"]

    overhang = s.overhang
    top = s.b + overhang
    c = rising_root(net_compression, EDGE * s.h, (1 - EDGE) * s.h)
    t = {"fyc": s.fy2, "c": c} | state(c)
    t |= {"uc": concrete.u(t["eps_c"]), "uw": concrete.u(t["eps_w"])} | compression(t)
    Jc, Jw = concrete.first_moment(t["eps_c"]), concrete.first_moment(t["eps_w"])
    yc = c - (top * Jc - overhang * Jw) / (t["kappa"] ** 2 * t["C"])
    Ms = s.As * t["fs"] * (s.d - yc) + s.As2 * t["fs2"] * (yc - s.d2)
    return t | {"Jc": Jc, "Jw": Jw, "yc": yc, "Ms": Ms, "Mf": Af * t["ff"] * (s.h - yc)}


def strengthened(
    s: Section, concrete: Concrete, Af: Value, Ef: Value, eps_db: Value, eps_fu: Value, bonding: Terms
) -> Terms:
    """`at_failure` under the lesser of a debonding and a rupture strain, with the index in MODES of what governs."""
    eps_fd = np.minimum(eps_db, eps_fu)
    t = at_failure(s, concrete, Af, Ef, eps_fd, bonding["eps_bi"])
    crushes = concrete.eps_cu / t["c"] < (eps_fd + bonding["eps_bi"]) / (s.h - t["c"])
    mode = np.where(crushes, 2.0, np.where(eps_fu < eps_db, 1.0, 0.0))
    limits = {"Af": Af, "eps_db": eps_db, "eps_fu": eps_fu, "eps_fd": eps_fd}
    return bonding | {"eps_0": concrete.eps_0, "eps_cu": concrete.eps_cu} | limits | t | {"mode": mode}


def bare(s: Section, concrete: Concrete) -> Terms:
    """The section without FRP, which fails by crushing."""
    return at_failure(s, concrete, 0.0, 0.0, 1e3, 0.0)
