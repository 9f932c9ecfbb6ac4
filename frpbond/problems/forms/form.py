"""A formula whose shape comes from mechanics, and whose constants come from tests."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Mask

Constants = Mapping[str, float]


class Constant(NamedTuple):
    """A constant's normal prior, and the bounds within which its form obeys mechanics."""

    prior: float
    spread: float  # the prior's standard deviation
    bounds: tuple[float, float]
    meaning: str
    log: bool = False  # whether the prior is normal in the constant's logarithm


def size(prior: float, spread: float, meaning: str) -> Constant:
    """A positive constant, known to within a factor of about exp(spread)."""
    return Constant(prior, spread, (prior / 1000, prior * 1000), meaning, log=True)


def capped(value: Array, limit: Array | float) -> Array:
    """A smooth minimum, (value⁻² + limit⁻²)^(−1/2). It rises with both, and stays below both.

    >>> print(capped(np.array([0.01, 3.0, 1000.0]), 4.0).round(3))
    [0.01 2.4  4.  ]
    """
    return value / np.sqrt(1 + np.square(value / limit))


class Deviations(NamedTuple):
    """Standard deviations of the three parts of ln(test / predicted)."""

    series: float  # shared by all tests of a series
    design: float  # shared by the replicates of one design in that series
    replicate: float  # a test's own

    @property
    def noise(self) -> float:
        """Of one test, about its series' level."""
        return (self.design**2 + self.replicate**2) ** 0.5


class Axis(NamedTuple):
    """One factor of a form, whose power a calibration may change."""

    knots: tuple[float, ...]  # across the values that its logarithm takes in tests; 0 is typical
    power: float


class Form(NamedTuple):
    inputs: tuple[str, ...]
    constants: dict[str, Constant]
    median: Callable[[Columns, Constants], Array]  # in operations that the tracer follows
    text: str  # the same in print: an assignment a line, with each constant's name in braces
    weighting: Deviations  # what the fit assumes when it weighs the tests
    # Further ways in which series differ: for each, the shift of every test's logarithm at one deviation.
    series_trends: Callable[[Columns], list[Array]] = lambda columns: []
    stand_ins: Constants = MappingProxyType({})  # for each optional input, its value where it is absent
    parts: tuple[str, ...] = ()  # inputs that are 0 where a part is absent, and tests may then scatter more
    effective_length: Callable[[Columns, Constants], Array] | None = None
    # If the form is a product of factors that each obey mechanics: their logarithms, and their axes.
    factors: Callable[[Columns, Constants], dict[str, Array]] = lambda columns, c: {}
    factor_axes: Callable[[Constants], dict[str, Axis]] = lambda c: {}

    def absent(self, name: str, columns: Columns) -> Mask:
        return columns[name] == 0 if name in self.parts else np.isnan(columns[name])

    def completed(self, columns: Columns) -> dict[str, Array]:
        """The inputs, with stand-ins for those that are absent."""
        filled = {
            name: np.where(np.isnan(columns[name]), x, columns[name]) for name, x in self.stand_ins.items()
        }
        return {name: columns[name] for name in self.inputs} | filled
