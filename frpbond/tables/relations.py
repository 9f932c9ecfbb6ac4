"""Find columns that were calculated from others, by their numbers."""

from collections.abc import Iterator, Mapping

import numpy as np

from frpbond.arrays import Array

ROUNDING = 0.006  # the relative scatter that rounded numbers leave round an exact formula
SPARE_ROWS = 5  # distinct rows beyond a formula's constants, without which any formula fits
MIN_VALUES = 8  # a column with fewer may follow others by chance
SAMPLE_ROWS = 1000
MAX_TERMS = 60

Terms = Mapping[str, Array]


def is_calculated(values: Array, others: Terms) -> bool:
    """Whether a column is a product of powers of the others."""
    return bool((values > 0).all()) and _exact_fit(np.log(values), _logarithms(others)) is not None


def is_line(y: Array, x: Array) -> bool:
    """Whether one column is a straight line in another, or a power of it."""
    if not np.isfinite([x, y]).all():
        return False
    return _exact_fit(y / (np.abs(y).mean() or 1), {"x": x}) is not None or is_calculated(y, {"x": x})


def holders(target: Array, inputs: Terms) -> list[str]:
    """The inputs from which plain arithmetic gives the target back, as a ratio and its divisor do.

    That is a sum, a product of whole and half powers, or the target's logarithm, with a term of power ±1 that is as
    irregular as a measurement. A table that was generated from some other formula is thus left alone.
    """
    step = -(-len(target) // SAMPLE_ROWS)
    target = target[::step]
    inputs = {name: values[::step] for name, values in inputs.items() if np.isfinite(values).all()}
    size = np.abs(target).mean() or 1.0
    sums = _formulas(target / size, {name: values / size for name, values in inputs.items()})
    formulas = [weights for weights in sums if all(map(_is_one, weights.values()))]
    if (target > 0).all():
        products = _formulas(np.log(target), _logarithms(inputs))
        formulas += [f for f in products if all(abs(2 * p - round(2 * p)) < 0.04 for p in f.values())]
        for logarithm in (np.log, np.log10):
            formulas += [f for f in _formulas(logarithm(target), inputs) if len(f) == 1]
    for formula in formulas:
        if any(_is_one(power) and _is_irregular(inputs[name], target) for name, power in formula.items()):
            return [name for name in inputs if name in formula]
    return []


def _formulas(y: Array, terms: Terms) -> Iterator[dict[str, float]]:
    """Exact fits with no needless term. Of two columns that say the same, each is dropped in turn."""
    if (weights := _exact_fit(y, terms)) is not None:
        for order in (list(terms), list(terms)[::-1]):
            formula = weights
            for name in order:
                formula = _exact_fit(y, {kept: terms[kept] for kept in formula if kept != name}) or formula
            yield formula


def _exact_fit(y: Array, terms: Terms) -> dict[str, float] | None:
    """The terms' weights, if they and a constant give y but for rounding."""
    if not 0 < len(terms) <= MAX_TERMS or len(np.unique(y)) < MIN_VALUES:
        return None
    X = np.column_stack([*terms.values(), np.ones(len(y))])
    weights, _, rank, _ = np.linalg.lstsq(X, y)
    if len(np.unique(X, axis=0)) < rank + SPARE_ROWS or np.std(y - X @ weights) > min(
        ROUNDING, 0.03 * y.std()
    ):
        return None
    return dict(zip(terms, weights.tolist(), strict=False))


def _logarithms(columns: Terms) -> dict[str, Array]:
    return {name: np.log(values) for name, values in columns.items() if (values > 0).all()}


def _is_one(weight: float) -> bool:
    return abs(abs(weight) - 1) < 0.02


def _is_irregular(values: Array, target: Array) -> bool:
    distinct = np.unique(values)
    evenly_spaced = np.allclose(np.diff(distinct, 2), 0)
    return not evenly_spaced and (bool((values % 1).any()) or len(distinct) >= 0.9 * len(np.unique(target)))
