"""The Bayesian update of a laboratory's correction, and the prior that it starts from.

With the features Φ of `trends`, the mean errors of a model on one laboratory's n distinct specimens are

    e = Φ w + noise,    w ~ N(0, diag(s²)),    noise ~ N(0, N)                                  (1)

N is diagonal: a part that a specimen's replicates share, and a test's own over their number. With
A = N^(−1/2) Φ diag(s) and b = N^(−1/2) e, the weights u = w / s have

    covariance C = (I + AᵀA)⁻¹,    mean C Aᵀ b                                                  (2)

The weights used are the most probable ones within the bounds that keep mechanics. Laboratories also differ in their
scatter, so all variances share an unknown factor, with an inverse chi-squared prior of ν degrees of freedom. Then

    factor = (ν + |b − A u|² + |u|²) / (ν + n)                                                  (3)

and the next test follows Student's t with ν + n degrees of freedom.

The prior's variances v, and ν, are those that make the literature's series most probable. By (1) a series' errors have
the covariance K = Σⱼ vⱼ Kⱼ times its factor. This step (Zhou, Hu, Zhou and Lange's MM algorithm) moves towards them:

    vⱼ ← vⱼ √(Σ eᵀK⁻¹KⱼK⁻¹e / factor  /  Σ tr K⁻¹Kⱼ),    with each sum over the series           (4)

Few series vary some inputs, and would leave those slopes no variance at all. So each sum also has a term for a
few imagined series, whose slopes are those of `Prior.from_scatter`.
"""

from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.learn.levenberg_marquardt import least_squares
from frpbond.models.predictors.calibrated.trends import FAR, PREDICTION, Trends
from frpbond.models.random_effects import USUAL_WEIGHT, Designs
from frpbond.problems.problem import Problem

FREEDOMS = np.geomspace(4, 64, 13)  # the values of ν that are tried
UNKNOWN_SCATTER = 0.3  # in logarithms, for a model whose error was never measured
STEPS = 60  # of (4)


class Prior(NamedTuple):
    """Standard deviations."""

    level: float
    slopes: dict[str, float]  # for each trend, by name
    design: float
    replicate: float
    freedom: float = 12.0  # ν

    @classmethod
    def from_scatter(cls, trends: Trends, scatter: float) -> "Prior":
        """For want of a literature: the level may be off by the model's own scatter, and an input's ends by half."""
        slopes = {
            t.name: 0.15
            if t.kind.endswith(PREDICTION)
            else scatter * (len(t.knots) - 1) ** 0.5 / np.ptp(t.knots)
            for t in trends.trends
        }
        return cls(2 * scatter, slopes, 0.6 * scatter, 0.5 * scatter)

    def spreads(self, trends: Trends) -> Array:
        return np.array([self.level, *(self.slopes[trend.name] for trend in trends.owners)])

    @property
    def noise(self) -> float:
        """The variance of a new test about its laboratory's true curve."""
        return self.design**2 + self.replicate**2

    def with_noise(self, variance: float) -> "Prior":
        share = np.sqrt(variance / self.noise)
        return self._replace(design=share * self.design, replicate=share * self.replicate)


class Laboratory:
    """Some tests as designs, each with its features and its mean error."""

    def __init__(self, problem: Problem, trends: Trends, tests: Columns) -> None:
        self.trends = trends
        inputs = {quantity.name: tests[quantity.name] for quantity in problem.inputs}
        self.designs = Designs(inputs, np.zeros(row_count(tests), np.intp))
        self.features = trends.features(self.designs.columns, trends.base.estimate(self.designs.columns))
        self.test_errors = trends.base.errors(tests[problem.target.name], trends.base.median(tests))
        self.errors = self.designs.means(self.test_errors)


class Posterior(NamedTuple):
    """What some tests have shown. The variances are those of Student's t: ν / (ν − 2) times its scale."""

    trends: Trends
    mean: Array  # of the weights, without the bounds
    root: Array  # R, with RᵀR the covariance of the weights
    noise: float  # the variance of a new test about the laboratory's true curve; 0 if it is not known
    freedom: float

    def reach(self, share: float) -> float:
        """The error that this share of new tests stay below, where the weights are certain."""
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, share) * np.sqrt(self.noise * (1 - 2 / self.freedom)))


def update(
    prior: Prior, laboratory: Laboratory, earlier: Posterior | None = None, min_factor: float = 0.0
) -> tuple[Posterior, Array]:
    """The posterior, and the most probable weights within the bounds. `earlier` takes the place of the prior."""
    trends, s = laboratory.trends, prior.spreads(laboratory.trends)
    mean, root = np.zeros(len(s)), np.diag(s)
    if earlier:
        scale = 1 - 2 / earlier.freedom
        mean, root = earlier.mean, np.sqrt(scale) * earlier.root
        prior = prior.with_noise(scale * earlier.noise or prior.noise)._replace(freedom=earlier.freedom)
    whiten = 1 / np.sqrt(prior.design**2 + prior.replicate**2 / laboratory.designs.replicates)
    known = np.linalg.inv(root.T)  # what is known beforehand, as further observations
    A = np.vstack([whiten[:, None] * laboratory.features, known]) * s
    b = np.concatenate([whiten * laboratory.errors, known @ mean])
    root = np.linalg.inv(np.linalg.cholesky(A.T @ A))
    u = root.T @ root @ A.T @ b  # (2)
    freedom = prior.freedom + len(laboratory.errors)
    factor = max((prior.freedom + np.sum((b - A @ u) ** 2)) / freedom, min_factor)  # (3)
    variance = float(factor * freedom / (freedom - 2))
    posterior = Posterior(trends, s * u, np.sqrt(variance) * root * s, variance * prior.noise, freedom)
    return posterior, bounded_weights(A, b, s, trends)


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
    sizes = np.array([len(lab.errors) for lab in laboratories])
    scatter = np.std(np.concatenate([lab.errors for lab in laboratories]))
    imagined = np.square([0.0, *Prior.from_scatter(trends, scatter).slopes.values(), 0.0])
    v, freedom = np.full(len(imagined), 0.01), FREEDOMS[-1]
    for _ in range(STEPS):
        explained, expected, misfits = USUAL_WEIGHT * imagined / v**2, USUAL_WEIGHT * (imagined > 0) / v, []
        for lab, K in zip(laboratories, parts, strict=True):
            inverse = np.linalg.inv(np.tensordot(v, K, 1) + np.diag(replicate / lab.designs.replicates))
            a = inverse @ lab.errors
            misfits.append(a @ lab.errors)
            explained += K @ a @ a * (freedom + len(a)) / (freedom + misfits[-1])
            expected += np.tensordot(K, inverse, 2)
        v *= np.sqrt(explained / expected)  # (4)
        freedom = _likeliest_freedom(np.array(misfits), sizes)
    level, *slopes, design = np.sqrt(v).tolist()
    names = [trend.name for trend in trends.trends]
    return Prior(level, dict(zip(names, slopes, strict=True)), design, float(np.sqrt(replicate)), freedom)


def _likeliest_freedom(misfits: Array, sizes: Array) -> float:
    """From each series' eᵀK⁻¹e and n, by the density of the multivariate t."""
    from scipy.special import gammaln

    nu = FREEDOMS[:, None]
    constant = gammaln((nu + sizes) / 2) - gammaln(nu / 2) - sizes / 2 * np.log(nu)
    return float(FREEDOMS[np.argmax(np.sum(constant - (nu + sizes) / 2 * np.log1p(misfits / nu), axis=1))])


def _covariance_parts(trends: Trends, laboratory: Laboratory) -> Array:
    """Each Kⱼ: of the level, of each trend, and of the part that replicates share."""
    features = laboratory.features
    blocks = [features[:, 1:][:, [owner is trend for owner in trends.owners]] for trend in trends.trends]
    return np.array([block @ block.T for block in (features[:, :1], *blocks, np.eye(len(features)))])
