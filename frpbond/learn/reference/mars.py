"""MARS in its plain form (Friedman, 1991): every candidate is judged by refitting the whole model.

A factor is (input, knot, side), and a term is a tuple of factors, whose values are multiplied. The model is a
weighted sum of terms, of which the first is the empty product, 1. `learn/mars/` finds the same model quickly,
and lists the departures from the paper that both make.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..base import Array

Term = tuple[tuple[int, float, str], ...]

TIE = 1e-9  # sums of squares within this share of each other are equal


def column(term: Term, X: Array) -> Array:
    values = np.ones(len(X))
    for j, t, side in term:
        x = X[:, j]
        values *= {"above": np.maximum(0, x - t), "below": np.maximum(0, t - x), "linear": x - t}[side]
    return values


def columns(terms: list[Term], X: Array) -> Array:
    return np.column_stack([column(term, X) for term in terms])


def least_squares(B: Array, y: Array) -> tuple[Array, float, int]:
    """The coefficients, the residual sum of squares and the rank."""
    lengths = np.where(B.any(axis=0), np.linalg.norm(B, axis=0), 1.0)  # so that units do not decide the rank
    scaled, _, rank, _ = np.linalg.lstsq(B / lengths, y, rcond=1e-7)
    return scaled / lengths, float(np.sum((y - B / lengths @ scaled) ** 2)), int(rank)


@dataclass
class PlainMARS:
    """The settings are those of `MARS`."""

    max_terms: int = 21
    max_degree: int = 2
    penalty: float | None = None
    minspan: int | None = None
    endspan: int | None = None
    min_gain: float = 0.001
    ridge: float = 10.0
    bounded: bool = True
    distinct: bool = True

    def fit(self, X: Array, y: Array) -> "PlainMARS":
        self.X, self.y = X, y
        self.varying = [j for j, x in enumerate(X.T) if x.min() < x.max()]
        models = [terms for terms in self.backward(self.forward()) if len(terms) <= self.max_terms]
        self.terms = min(reversed(models), key=self.gcv)  # of equals, the smallest
        self.coefficients = self.ridge_regression(self.terms)
        return self

    def predict(self, X: Array) -> Array:
        B, seen = columns(self.terms, X), columns(self.terms, self.X)
        if not self.bounded:
            return B @ self.coefficients
        return (B.clip(seen.min(axis=0), seen.max(axis=0)) @ self.coefficients).clip(
            self.y.min(), self.y.max()
        )

    def rss(self, terms: list[Term]) -> float:
        return least_squares(columns(terms, self.X), self.y)[1]

    def forward(self) -> list[Term]:
        """From the constant, add the pair of hinges that lowers the RSS most, until it gains too little."""
        terms: list[Term] = [()]
        min_gain = max(self.min_gain, 1e-12) * self.rss(terms)
        while len(terms) < self.max_terms:
            rss = self.rss(terms)
            trials = [(rss - self.rss(terms + new), new, line) for new, line in self.candidates(terms)]
            best = max((gain for gain, _, _ in trials), default=0.0)
            if best <= min_gain:
                break
            gain, new, line = next(trial for trial in trials if trial[0] >= (1 - TIE) * best)
            line_gain = rss - self.rss(terms + line)
            for term in line if gain - line_gain < min_gain <= line_gain else new:  # is the knot worth it?
                if least_squares(columns([*terms, term], self.X), self.y)[2] > len(terms):
                    terms.append(term)
        return terms

    def candidates(self, terms: list[Term]) -> Iterator[tuple[list[Term], list[Term]]]:
        """Each parent times a line in an input that it lacks, or times two hinges. Each comes with that line."""
        for parent in terms:
            support = column(parent, self.X) > 0
            for j in self.varying:
                if len(parent) < self.max_degree and all(factor[0] != j for factor in parent):
                    line = [(*parent, (j, self.X[support, j].min(), "linear"))]
                    yield line, line
                    for t in self.knots(self.X[support], j, interaction=bool(parent)):
                        yield [(*parent, (j, t, "above")), (*parent, (j, t, "below"))], line

    def knots(self, X: Array, j: int, interaction: bool) -> list[float]:
        """Every `minspan`-th value of input j from the top, if it has `endspan` rows on each side."""
        x, p, alpha = X[:, j], len(self.varying), 0.05
        minspan = self.minspan or max(1, int(-math.log2(-math.log(1 - alpha) / (p * len(x))) / 2.5))
        endspan = self.endspan or int(3 - math.log2(alpha / p)) * (3 if interaction else 1)
        spaced = np.unique(np.sort(x)[::-1][minspan::minspan])
        knots = [t for t in spaced if min(np.sum(x < t), np.sum(x > t)) >= endspan]
        if self.distinct:  # replicates count once
            x = np.unique(X, axis=0)[:, j]
            knots = [t for t in knots if min(np.sum(x < t), np.sum(x > t)) >= min(endspan, len(x) // 3)]
        return knots

    def backward(self, terms: list[Term]) -> list[list[Term]]:
        """Drop the term whose loss raises the RSS least, down to the constant. Returns each model on the way."""
        models = [terms]
        while len(terms) > 1:
            fewer = [terms[:m] + terms[m + 1 :] for m in reversed(range(1, len(terms)))]
            enough = (1 + TIE) * min(map(self.rss, fewer))
            terms = next(model for model in fewer if self.rss(model) <= enough)  # of equals, the newest goes
            models.append(terms)
        return models

    def gcv(self, terms: list[Term]) -> float:
        """Generalised cross-validation, which charges 1 for a term and `penalty` for a knot."""
        penalty = self.penalty if self.penalty is not None else 2 if self.max_degree == 1 else 3
        n, cost = len(self.y), len(terms) + penalty * (len(terms) - 1) / 2
        rss = max(self.rss(terms), 1e-12 * self.rss([()]))  # all exact fits are equal
        return rss / n / (1 - cost / n) ** 2 if cost < n else math.inf

    def ridge_regression(self, terms: list[Term]) -> Array:
        """Least squares with a further row for each term, which pulls its coefficient towards 0."""
        B, unexplained = columns(terms, self.X), self.rss(terms) / (self.rss([()]) or 1.0)
        penalty = np.diag(np.sqrt(self.ridge * unexplained * B.var(axis=0)))
        return least_squares(np.vstack([B, penalty]), np.append(self.y, np.zeros(len(terms))))[0]
