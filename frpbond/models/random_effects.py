"""Errors that tests share: how to weigh tests in spite of them, and how to measure them.

A test's error in logarithms is the sum of three independent parts. All tests of a series share the first (its
rig, its concrete, its way of measuring), the replicates of one design share the second (what the form misses
there), and the third is the test's own. Plain least squares would take 300 tests of one laboratory for 300
witnesses. Generalised least squares first *whitens* the errors: it makes them independent, with variance 1.

Apart from its series' part, the mean error of a design's n replicates has the variance

    1 / w² = design² + replicate² / n                                                          (1)

So the weighted errors x = w e of one series have the covariance I + Z Zᵀ. The first column of Z is w times
the series' deviation, and any others are trends that differ between series. With ZᵀZ = U diag(r² − 1) Uᵀ,

    (I + Z Zᵀ)^(−1/2) = I − B Bᵀ,    B = Z U / √(r (1 + r))                                    (2)

which takes one sum over each series for each column of B. No matrix of tests by tests is ever formed.
"""

from typing import NamedTuple, Self

import numpy as np

from frpbond.arrays import Array, Columns, Indices, take
from frpbond.evaluate.splits import replicate_groups
from frpbond.problems.forms.form import Deviations

# Usual for tests on concrete. Measured deviations lean on them as on this many more observations.
USUAL = Deviations(series=0.2, design=0.15, replicate=0.1)
USUAL_WEIGHT = 4
ROUNDS = 3  # of a regression, which measures the deviations anew from each


class Designs:
    """The distinct specimens of each series, series by series."""

    def __init__(self, columns: Columns, series: Indices) -> None:
        self.of_test = replicate_groups({"series": series.astype(float), **columns})
        _, self.first_tests, self.replicates = np.unique(self.of_test, return_index=True, return_counts=True)
        self.columns = take(columns, self.first_tests)
        _, self.starts, self.series_sizes = np.unique(
            series[self.first_tests], return_index=True, return_counts=True
        )

    @classmethod
    def of_any(cls, columns: Columns, series: Indices) -> Self:
        """Series of one specimen each have no levels that could be told apart, so they count as one series."""
        designs = cls(columns, series)
        if designs.series_sizes.max() == 1:
            designs.starts, designs.series_sizes = np.zeros(1, np.intp), np.array([len(designs.starts)])
        return designs

    @property
    def series(self) -> Indices:
        """A label from 0 for each design."""
        return np.repeat(np.arange(len(self.starts)), self.series_sizes)

    def means(self, per_test: Array) -> Array:
        return np.bincount(self.of_test, per_test) / self.replicates

    def sum_by_series(self, per_design: Array, axis: int = 0) -> Array:
        return np.add.reduceat(per_design, self.starts, axis)

    def spread_out(self, per_series: Array, axis: int = 0) -> Array:
        """Each series' value, for each of its designs."""
        return np.repeat(per_series, self.series_sizes, axis)


class Whitening:
    """Call it on the designs' mean errors, or on a stack of their derivatives."""

    def __init__(self, designs: Designs, deviations: Deviations, trends: list[Array]) -> None:
        self.designs, self.deviations = designs, deviations
        self.w = 1 / np.sqrt(deviations.design**2 + deviations.replicate**2 / designs.replicates)  # (1)
        Z = np.column_stack([np.full_like(self.w, deviations.series), *trends]) * self.w[:, None]
        if len(designs.starts) == 1:
            Z = Z[:, :0]  # there is no other series to differ from: the form itself should follow this one
        eigenvalues, U = np.linalg.eigh(designs.sum_by_series(Z[:, :, None] * Z[:, None, :]))
        r = np.sqrt(1 + eigenvalues)
        scaled = designs.spread_out(U / np.sqrt(r * (1 + r))[:, None, :])
        self.B_columns = np.einsum("dj,djk->kd", Z, scaled, order="C")

    def __call__(self, errors: Array) -> Array:
        x = self.w * errors
        for b in self.B_columns:  # (2), a column at a time, since they are at right angles
            x -= b * self.designs.spread_out(self.designs.sum_by_series(b * x, axis=-1), axis=-1)
        return x

    def levels(self, errors: Array) -> Array:
        """The shrunken mean of each series' errors, for each of its designs. A lone series has none."""
        sums, weights = (self.designs.sum_by_series(self.w**2 * x) for x in (errors, 1.0))
        return self.designs.spread_out((len(sums) > 1) * sums / (weights + self.deviations.series**-2))


class Regression(NamedTuple):
    intercept: float
    weights: Array
    errors: Array  # the weights' standard errors


def regress(
    rows: Array, targets: Array, series: Indices, priors: Array, spreads: Array, scale: float | None
) -> Regression:
    """Generalised least squares, with a normal prior on each weight and a free intercept.

    `scale` is that of the errors, in units of USUAL. If it is None, the errors themselves give it.
    """
    designs = Designs.of_any({str(j): column for j, column in enumerate(rows.T)}, series)
    centres, errors = rows.mean(axis=0), targets - rows @ priors
    level = errors.mean()
    # Each weight is its prior plus u times its spread, so that u has the prior N(0, 1).
    basis = np.vstack([np.ones(len(targets)), ((rows - centres) * spreads).T])
    of_designs, u = np.array([designs.means(column) for column in basis]), np.zeros(len(basis))
    for _ in range(ROUNDS):
        left = errors - level - u @ basis
        whiten = Whitening(designs, measure_deviations(designs, left, scale or usual_scale(left)), [])
        B = np.hstack([whiten(of_designs), np.eye(len(basis))[:, 1:]])
        inverse = np.linalg.pinv(B.T)
        u = inverse[:, : len(whiten.w)] @ whiten(designs.means(errors - level))
    shifts = u[1:] * spreads
    intercept = float(level + u[0] - centres @ shifts)
    return Regression(intercept, priors + shifts, spreads * np.linalg.norm(inverse[1:], axis=1))


def usual_scale(errors: Array) -> float:
    """The size of some errors of any kind, in units of USUAL."""
    return float(np.sqrt(np.mean(errors**2)) / np.linalg.norm(USUAL)) or 1e-30


def measure_deviations(designs: Designs, errors: Array, scale: float = 1.0) -> Deviations:
    """From each test's error, by analysis of variance: a level's scatter, less what the one below adds."""
    errors = errors / scale
    means, sizes = designs.means(errors), designs.series_sizes
    replicate = _variance(
        np.sum((errors - means[designs.of_test]) ** 2), len(errors) - len(means), USUAL.replicate
    )

    levels, from_replicates = designs.sum_by_series(means) / sizes, replicate / designs.replicates
    scatter = np.sum(
        (means - designs.spread_out(levels)) ** 2 - from_replicates * designs.spread_out(1 - 1 / sizes)
    )
    design = _variance(scatter, len(means) - len(sizes), USUAL.design)

    telling = sizes > 1  # a series of one design cannot tell its own part from the design's
    from_designs = designs.sum_by_series(design + from_replicates) / sizes**2
    series = _variance(
        np.sum((levels**2 - from_designs)[telling]), max(int(telling.sum()) - 1, 0), USUAL.series
    )
    return Deviations(scale * series**0.5, scale * design**0.5, scale * replicate**0.5)


def _variance(squares: float, freedom: float, usual: float) -> float:
    return float((max(squares, 0.0) + USUAL_WEIGHT * usual**2) / (freedom + USUAL_WEIGHT))
