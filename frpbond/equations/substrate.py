"""The strength of the substrate that was not measured, from the one that was."""

from frpbond.equations.equation import Terms, Value


def concrete_tensile_strength(*, fc: Value) -> Terms:
    """Applied to the cylinder strength itself: only so does Table 6 of the sheet paper follow.

    >>> round(concrete_tensile_strength(fc=40.1)["ft"], 3)
    3.008
    """
    return {"ft": 0.395 * fc**0.55}


def masonry_compressive_strength(*, ft: Value) -> Terms:
    """Equation 1 of the masonry paper, ft = 0.53 √fc, solved for fc."""
    return {"fc": (ft / 0.53) ** 2}
