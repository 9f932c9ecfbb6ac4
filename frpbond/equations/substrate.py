"""The strength of the substrate that was not measured, from the one that was, and the least that is fit to bond."""

import numpy as np

from frpbond.equations.equation import Limit, Terms, Value

# ACI 440.2R-17, section 1.2.1.4.
ACI_SUBSTRATE = (
    Limit("fc", 17, None, "least compressive strength of the substrate"),
    Limit("ft", 1.378, None, "least pull-off strength of the substrate"),  # 200 psi
)
ACI_440_11_CONCRETE = Limit("fc", 20.68, None, "the code allows no weaker concrete")  # 3,000 psi


def concrete_tensile_strength(*, fc: Value) -> Terms:
    """Applied to the cylinder strength itself: only so does Table 6 of the sheet paper follow.

    >>> round(concrete_tensile_strength(fc=40.1)["ft"], 3)
    3.008
    """
    return {"ft": 0.395 * fc**0.55}


def weaker_strength(fc: Value, ft: Value) -> Value:
    """fc, or the lower compressive strength that a measured ft stands for. ft is NaN where it was not measured.

    >>> print(weaker_strength(40.1, np.array([np.nan, 5, 1.5])).round(1))
    [40.1 40.1 11.3]
    """
    return np.where(np.isnan(ft), fc, np.minimum(fc, (ft / 0.395) ** (1 / 0.55)))


def masonry_compressive_strength(*, ft: Value) -> Terms:
    """Equation 1 of the masonry paper, ft = 0.53 √fc, solved for fc."""
    return {"fc": (ft / 0.53) ** 2}
