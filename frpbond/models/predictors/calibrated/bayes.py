"""The Bayesian update of a laboratory's correction, and the prior that it starts from.

With the features Φ of `trends`, the errors of a model on one laboratory's designs are

    e = Φ w + noise,    w ~ N(0, diag(s²)),    noise ~ N(0, N)                                  (1)

The noise has three parts: one that a batch of concrete shares (here, tests of equal strength), one that the replicates
of a design share, and a test's own. With A = N^(−1/2) Φ diag(s) and b = N^(−1/2) e, the weights u = w / s have

    covariance C = (I + AᵀA)⁻¹,    mean C Aᵀ b                                                  (2)

The weights used are the most probable ones within the bounds that keep mechanics. A laboratory may also scatter more
or less than the prior says, so all variances share an unknown factor. If the prior counts as ν designs, then after n

    factor = (ν + |b − A u|² + |u|²) / (ν + n)                                                  (3)

and the next test follows Student's t with ν + n degrees of freedom.

The prior's variances v are those that make the literature's series most probable. A series' errors have the
covariance K = Σⱼ vⱼ Kⱼ by (1), and this step never lowers their likelihood (Zhou, Hu, Zhou and Lange's MM algorithm):

    vⱼ ← vⱼ √(Σ eᵀK⁻¹KⱼK⁻¹e / Σ tr K⁻¹Kⱼ),    with each sum over the series                     (4)
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.learn.levenberg_marquardt import least_squares
from frpbond.models.predictors.calibrated.trends import FAR, PREDICTION, Trends
from frpbond.models.random_effects import Designs, Whitening
from frpbond.problems.forms.form import Deviations
from frpbond.problems.problem import Problem

PRIOR_DESIGNS = 12  # ν
UNKNOWN_SCATTER = 0.3  # in logarithms, for a model whose error was never measured
STEPS = 60  # of (4)


class Prior(NamedTuple):
    """Standard deviations."""

    level: float
    slopes: dict[str, float]  # for each trend, by name
    batch: float
    design: float
    replicate: float

    @classmethod
    def from_scatter(cls, trends: Trends, scatter: float) -> "Prior":
        """For want of a literature: the level may be off by the model's own scatter, and an input's ends by half."""
        slopes = {
            t.name: 0.15 if t.kind.endswith(PREDICTION) else scatter / np.ptp(t.knots) for t in trends.trends
        }
        return cls(2 * scatter, slopes, 0.3 * scatter, 0.5 * scatter, 0.5 * scatter)

    def spreads(self, trends: Trends) -> Array:
        return np.array([self.level, *(self.slopes[trend.name] for trend in trends.owners)])

    @property
    def noise(self) -> float:
        """The variance of a new test about its laboratory's true curve."""
        return self.batch**2 + self.design**2 + self.replicate**2

    def with_noise(self, variance: float) -> "Prior":
        share = np.sqrt(variance / self.noise)
        return self._replace(
            batch=share * self.batch, design=share * self.design, replicate=share * self.replicate
        )


class Laboratory:
    """Some tests as designs, each with its features and its mean error."""

    def __init__(self, problem: Problem, trends: Trends, tests: Columns) -> None:
        # Tests of equal concrete or masonry strength count as a batch, which `Designs` treats as a series.
        strength = tests.get("fc", tests.get("fut", np.zeros(row_count(tests))))
        batches = np.unique_inverse(strength).inverse_indices
        self.designs = Designs({q.name: tests[q.name] for q in problem.inputs}, batches)
        self.features = trends.features(self.designs.columns, trends.base.estimate(self.designs.columns))
        self.test_errors = trends.base.errors(tests[problem.target.name], trends.base.median(tests))
        self.errors = self.designs.means(self.test_errors)


class Posterior(NamedTuple):
    weights: Array  # the most probable within the bounds
    mean: Array  # without the bounds
    root: Array  # R, with RᵀR the covariance of the weights
    factor: float
    freedom: int


def update(
    prior: Prior,
    trends: Trends,
    laboratory: Laboratory,
    least_factor: float = 0.0,
    earlier: Sequence[Array] = (),
) -> Posterior:
    """`earlier` is the mean and root of a posterior from other tests, which takes the place of N(0, diag(s²))."""
    whiten = Whitening(laboratory.designs, Deviations(prior.batch, prior.design, prior.replicate), [])
    s = prior.spreads(trends)
    mean, root = earlier or (np.zeros(len(s)), np.diag(s))
    known = np.linalg.inv(root.T)  # what is known beforehand, as further observations
    A = np.vstack([whiten(laboratory.features.T).T, known]) * s
    b = np.concatenate([whiten(laboratory.errors), known @ mean])
    root = np.linalg.inv(np.linalg.cholesky(A.T @ A))
    u = root.T @ root @ A.T @ b  # (2)
    freedom = PRIOR_DESIGNS + len(laboratory.errors)
    factor = max((PRIOR_DESIGNS + np.sum((b - A @ u) ** 2)) / freedom, least_factor)  # (3)
    weights = bounded_weights(A, b, s, trends)
    return Posterior(weights, s * u, np.sqrt(factor) * root * s, float(factor), freedom)


def bounded_weights(A: Array, b: Array, s: Array, trends: Trends) -> Array:
    """w = s u, for the u that minimises |A u − b| with no slope below its trend's least."""
    least = np.array([-FAR, *(trend.least_slope for trend in trends.owners)])
    u = least_squares(lambda u: A @ u - b, lambda u: A, np.zeros(len(s)), (least / s, np.inf)).point
    return np.maximum(s * u, least)


def learn_prior(problem: Problem, trends: Trends, tests: Columns, series: Indices) -> Prior:
    """How the series of a literature depart from a model that was fitted to them all."""
    laboratories = [Laboratory(problem, trends, take(tests, series == label)) for label in np.unique(series)]
    within = [lab.test_errors - lab.errors[lab.designs.of_test] for lab in laboratories]
    repeats = len(series) - sum(len(lab.errors) for lab in laboratories)
    replicate = np.sum(np.concatenate(within) ** 2) / repeats
    parts = [_covariance_parts(trends, lab) for lab in laboratories]
    v = np.full(len(trends.trends) + 3, 0.01)
    for _ in range(STEPS):
        explained, expected = np.zeros((2, len(v)))
        for lab, K in zip(laboratories, parts, strict=True):
            inverse = np.linalg.inv(np.tensordot(v, K, 1) + np.diag(replicate / lab.designs.replicates))
            a = inverse @ lab.errors
            explained += K @ a @ a
            expected += np.tensordot(K, inverse, 2)
        v *= np.sqrt(explained / expected)  # (4)
    level, *slopes, batch, design = np.sqrt(v).tolist()
    names = [trend.name for trend in trends.trends]
    level = max(level, batch)  # most series have too few batches to tell the two apart
    return Prior(level, dict(zip(names, slopes, strict=True)), batch, design, float(np.sqrt(replicate)))


def _covariance_parts(trends: Trends, laboratory: Laboratory) -> Array:
    """Each Kⱼ: of the level, of each trend, of the batch and of the design."""
    features, designs = laboratory.features, laboratory.designs
    blocks = [features[:, 1:][:, [owner is trend for owner in trends.owners]] for trend in trends.trends]
    batches = designs.spread_out(np.eye(len(designs.starts)))
    return np.array([block @ block.T for block in (features[:, :1], *blocks, batches, np.eye(len(features)))])
