"""The codes' environmental factors. They multiply the FRP's strength, and leave its modulus and its bond alone.

A category is passed as its index in the tuples below. A fibre that is absent, or that a table lacks, takes the
factor of glass, which is the lowest.
"""

import numpy as np

from frpbond.equations.equation import Terms, Value

FIBRES = ("glass", "carbon", "aramid", "basalt", "hybrid")
EXPOSURES = ("interior", "exterior", "aggressive")

# By exposure, for glass, carbon and aramid.
BONDED = ((0.75, 0.95, 0.85), (0.65, 0.85, 0.75), (0.50, 0.85, 0.70))  # ACI 440.2R-17 and CNR-DT 200 R1 alike
BARS = ((0.8, 1.0, 0.9), (0.7, 0.9, 0.8), (0.7, 0.9, 0.8))  # ACI 440.1R-15: sheltered, or in earth or weather
ACI_440_11 = 0.85  # glass bars, in any exposure
GLASS_ONLY = "it covers glass bars only"
GLASS_MODULUS = 80_000  # MPa: a stiffer bar is not of glass

# The shares of the design strength that lasting loads may use. No design here checks them.
SERVICE = {
    "ACI 440.2R-17, service stress": (0.20, 0.55, 0.30),
    "CNR-DT 200 R1, sustained load": (0.30, 0.80, 0.50),
    "CNR-DT 200 R1, cyclic load": (0.50, 0.50, 0.50),
    "ACI 440.11-22, sustained stress": (0.30,),
}


def bonded_factor(fibre: Value, exposure: Value) -> Value:
    """ACI's C_E and CNR's eta_a, for sheets and plates.

    >>> float(128 * bonded_factor(FIBRES.index("carbon"), EXPOSURES.index("exterior")))
    108.8
    """
    return _pick(exposure, [_pick(fibre, row) for row in BONDED])


def bar_factor(fibre: Value, exposure: Value) -> Value:
    """C_E of ACI 440.1R, for bars and stirrups."""
    return _pick(exposure, [_pick(fibre, row) for row in BARS])


def bonded_strength(ffu: Value, fibre: Value, exposure: Value, gamma_f: float) -> Terms:
    """The design strength of a sheet or plate under a European code."""
    eta = bonded_factor(fibre, exposure)
    return {"eta": eta, "gamma_f": gamma_f, "ffd": eta * ffu / gamma_f}


def _pick(index: Value, options: Value) -> Value:
    return np.where(index == 1, options[1], np.where(index == 2, options[2], options[0]))
