"""Equations 1 to 4 of Wang et al., Appl. Sci. 2024, 14(13), 5474, which fill gaps in a table of tests.

They predict nothing, so they have no `Equation` record. The paper writes σ for two things: the FRP's tensile
strength in equations 1 and 2, and the average bond stress in equation 4.
"""

from frpbond.equations.equation import Terms, Value

CARBON_DENSITY = 1.8e6  # g/m³
PLY_THICKNESS = 0.167  # mm


def elongation(*, ffu: Value, Ef: Value) -> Terms:
    """Equation 1, as a fraction. The elongations in the paper's own tables do not follow from it."""
    return {"epsilon": ffu / Ef}


def tensile_strength(*, Ef: Value, epsilon: Value) -> Terms:
    """Equation 2, in MPa."""
    return {"ffu": Ef * epsilon}


def surface_density(*, tf: Value = PLY_THICKNESS, density: Value = CARBON_DENSITY) -> Terms:
    """Equation 3, in g/m².

    >>> round(surface_density()["xi"], 1)
    300.6
    """
    return {"xi": density * tf / 1000}


def ultimate_load(*, tau: Value, area: Value) -> Terms:
    """Equation 4, in N, from the average bond stress and the bonded area."""
    return {"P": tau * area}
