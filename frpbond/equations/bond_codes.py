"""What the codes' rules for bonded FRP share."""

import numpy as np

from frpbond.equations.equation import Limit, Terms, Value

LAYUPS = ("auto", "precured", "wet")

DESIGN_FACTS = {
    "factors": ("gamma_b", "eta", "gamma_f"),
    "requirements": (Limit("Lf", "Le", None, "effective bond length"),),
    "words": {"mode": ("debonding", "rupture")},
    "shown": {
        "Le": "effective bond length",
        "ffd": "design strength of the FRP",
        "mode": "governing failure",
    },
}


def width_factor(r: Value) -> Value:
    return np.maximum(np.sqrt((2 - r) / (1 + r)), 1)


def debond_or_rupture(bond: Terms, gamma_b: float, Pb: Value, strength: Terms, Af: Value) -> Terms:
    """The design load of an anchorage, from its debonding load Pb. Where the strength is NaN, only Pb counts."""
    ruptures = strength["ffd"] * Af < Pb
    P = np.where(ruptures, strength["ffd"] * Af, Pb)
    working = {name: term for name, term in bond.items() if name != "P"}
    return {"gamma_b": gamma_b, **working, "Pb": Pb, **strength, "mode": np.where(ruptures, 1.0, 0.0), "P": P}


def is_precured(layup: Value, Ef: Value, tf: Value) -> Value:
    """As stated, or else the weaker kind if it may be a carbon plate: thick, or less stiff than dry carbon fibre."""
    plate = (Ef >= 100_000) & ((tf >= 1) | (Ef < 200_000))
    return (layup == LAYUPS.index("precured")) | (layup == LAYUPS.index("auto")) & plate
