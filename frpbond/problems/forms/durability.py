"""The priors of a power law for the load after exposure, from the mechanics of the sheet's form.

A table may give the FRP's size in several ways. So each factor takes the exponent of the first size that it can
stand for, and a factor that only repeats what others say is held near 0.
"""

from collections.abc import Collection

# Each exponent's mean and standard deviation.
WIDTH = (0.85, 0.15)
STIFFNESS = (0.45, 0.12)
LENGTH = (0.2, 0.12)
CONCRETE = (0.25, 0.12)
BLOCK = (0.1, 0.1)
IDLE = (0.0, 0.08)

THICKNESSES = ("tf", "paste_layers", "cfrp_surface_density")  # the best measure first


def exponents(names: Collection[str]) -> dict[str, tuple[float, float]]:
    """For a table that has the factors `names`.

    >>> priors = exponents(["paste_length", "tf", "cfrp_dimensions"])
    >>> {name: round(priors[name][0], 2) for name in ("cfrp_dimensions", "paste_length", "tf")}
    {'cfrp_dimensions': 0.85, 'paste_length': -0.65, 'tf': -0.4}
    """
    thickness = next((name for name in THICKNESSES if name in names), None)
    priors = dict.fromkeys(
        (*THICKNESSES, "cfrp_tensile_strength", "cfrp_elongation", "cfrp_dimensions"), IDLE
    )
    priors |= {"bf": WIDTH, "bc": BLOCK, "paste_length": LENGTH}
    priors |= {"cfrp_elastic_modulus": STIFFNESS, "concrete_strength": CONCRETE}
    if thickness:
        priors[thickness] = STIFFNESS
    if "cfrp_dimensions" in names and not (thickness and "bf" in names):
        # The volume is length by width by thickness, so those that the table has give up what it takes.
        share, spread = WIDTH if thickness else STIFFNESS
        priors["cfrp_dimensions"] = share, 2 * spread
        for name in ("paste_length", "bf", thickness):
            if name:
                priors[name] = priors[name][0] - share, priors[name][1]
    return priors
