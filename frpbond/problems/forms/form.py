"""A formula whose shape comes from mechanics, and whose constants come from tests."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Mask
from frpbond.equations.equation import Terms, Value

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


def capped(value: Value, limit: Value) -> Value:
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


class Factor(NamedTuple):
    """One factor of a form, whose power a calibration may change."""

    value: Value  # 1 is typical
    power: float
    knots: tuple[float, ...]  # across the values that its logarithm takes in tests


def _no_trends(columns: Columns) -> list[Array]:
    return []


def _no_factors(terms: Mapping[str, Value], c: Constants) -> dict[str, Factor]:
    return {}


class Form(NamedTuple):
    """Model files hold a form's name and its constants. So a changed formula is a new form, and the old one stays."""

    name: str  # with its version, as in "sheet-1"
    formula: Callable[..., Terms]  # of the constants and, by keyword, the inputs. The last term is the result
    constants: dict[str, Constant]
    weighting: Deviations  # what the fit assumes when it weighs the tests
    units: Mapping[str, str] = {}  # of the terms
    words: Mapping[str, tuple[str, ...]] = {}  # for a term that is a choice, such as what governs
    solved: tuple[str, ...] = ()  # the terms that are found by iteration, and so are not printed in full
    stands_for: Mapping[
        str, str
    ] = {}  # inputs that the form replaces by a term, which the domain then judges
    loose_spreads: Mapping[
        str, float
    ] = {}  # of some priors, for tests that plainly contradict the tight ones
    # Further ways in which series differ: for each, the shift of every test's logarithm at one deviation.
    series_trends: Callable[[Columns], list[Array]] = _no_trends
    stand_ins: Mapping[str, float] = {}  # for each optional input, its value where it is absent
    parts: tuple[str, ...] = ()  # inputs that are 0 where a part is absent, and tests may then scatter more
    # From the terms, if the result is a product of factors that each obey mechanics.
    factors: Callable[[Mapping[str, Value], Constants], dict[str, Factor]] = _no_factors

    @property
    def inputs(self) -> tuple[str, ...]:
        code = self.formula.__code__
        return code.co_varnames[1 : 1 + code.co_kwonlyargcount]

    def terms(self, columns: Columns, constants: Constants) -> Terms:
        return self.formula(constants, **{name: columns[name] for name in self.inputs})

    def median(self, columns: Columns, constants: Constants) -> Array:
        return next(reversed(self.terms(columns, constants).values()))

    def absent(self, name: str, columns: Columns) -> Mask:
        return columns[name] == 0 if name in self.parts else np.isnan(columns[name])

    def completed(self, columns: Columns) -> dict[str, Array]:
        """The inputs, with stand-ins for those that are absent."""
        filled = {
            name: np.where(np.isnan(columns[name]), x, columns[name]) for name, x in self.stand_ins.items()
        }
        return {name: columns[name] for name in self.inputs} | filled
