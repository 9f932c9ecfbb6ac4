"""What the problems check and assume about a concrete member."""

import math
from collections.abc import Iterator
from typing import cast

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations.substrate import ACI_SUBSTRATE, concrete_tensile_strength
from frpbond.problems import materials
from frpbond.problems.problem import Rule, Specimen

DEPTH_RULE = Rule(("d", "h"), np.greater, "d is {d} but h is {h}: the bars must lie within the section")


def tensile_strength(columns: Columns) -> Array:
    """The concrete's, as measured or else as estimated."""
    return np.where(np.isnan(columns["ft"]), concrete_tensile_strength(fc=columns["fc"])["ft"], columns["ft"])


def assume_substrate(specimen: Specimen) -> Iterator[str]:
    """For FRP bonded to concrete."""
    if math.isnan(specimen["ft"]):
        ft = concrete_tensile_strength(fc=specimen["fc"])["ft"]
        yield f"ft = 0.395 fc^0.55 = {materials.CONCRETE_TENSILE_STRENGTH.show(ft, 3)}"
    for limit in ACI_SUBSTRATE:
        if limit.broken(specimen.__getitem__):
            least = materials.CONCRETE_STRENGTH.show(cast(float, limit.low))
            yield f"a substrate fit to bond to, though {limit.symbol} is below ACI 440.2R's least of {least}"
    yield from materials.assume_layup(specimen["layup"], specimen["Ef"], specimen["tf"])
    if specimen["confidence_factor"] == 1:
        yield "a confidence factor of 1"
