"""Average bond stress of an FRP bar in concrete. A category is passed as its index in the tuples below."""

import numpy as np

from frpbond.equations.equation import Family, Limit, Terms, Value
from frpbond.equations.specimens import BAR

FAMILY = Family("bar")
POSITIONS = ("bottom", "top")
SURFACES = ("sand-coated", "braided", "spiral", "ribbed", "indented")
FIBRES = ("glass", "carbon", "aramid", "basalt", "hybrid")

_KUMAR = "a public re-implementation of Table 1 of Kumar, Arora and Nehdi (2024)"


@FAMILY.add(
    "aci-440",
    "ACI 440.1R-15",
    source="ACI 440.1R-15, bond regression",
    read_in=_KUMAR,
    confirmation="confirmed",
    evidence="Agrees with that program, and with three values in a published pull-out study.",
    note="This is the regression, with the cover uncapped, and not the guide's development length.",
    checks=(BAR.gives(tau=5.19689),),
)
def aci_440(*, fc: Value, l_db: Value, c_db: Value) -> Terms:
    return {"tau": 0.083 * np.sqrt(fc) * (4 + 0.3 * c_db + 100 / l_db)}


@FAMILY.add(
    "csa-s806",
    "CSA S806-12",
    source="CSA S806-12, development length, as a bond stress",
    read_in=_KUMAR,
    basis="design",
    confirmation="partly confirmed",
    evidence="The expression and k3 agree with that program; the caps and the other factors are unconfirmed.",
    limits=(
        Limit("fibre", None, FIBRES.index("aramid"), "it has factors for glass, carbon and aramid only"),
    ),
    units={"dcs": "mm"},
    note="Assumes normal-density concrete (k2 = 1) and that the cover, not the spacing, governs; "
    "and a bottom-cast, sand-coated glass bar unless told.",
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
