"""The forward pass of MARS: add the pair of hinges that lowers the residual sum of squares most, and repeat.

Symbols

    B       the terms' columns, of which the first is the constant
    Q, R    B = Q R, with Q orthonormal and R upper triangular, grown a column at a time by Gram-Schmidt
    z       Qᵀy, so that the residual is r = y − Q z

Each term with room for another factor is a parent, and keeps its knot search (knots.py) from step
to step. A step shows it the new columns of Q only.

Departures from Friedman (1991)

- A hinge that adds no rank is skipped, and does not count as a term.
- If the best pair is hardly better than a straight line, the line is added instead. This saves a term,
  and a knot that noise would have placed.
- Gains that differ only by rounding are a tie, which goes to the oldest parent, the first input and the
  lowest knot, so that the order, units and offsets of the rows do not decide.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import Array
from .knots import RANK_TOLERANCE, KnotSearch, default_endspan, default_minspan, distinct_span_ends, span_ends
from .terms import ABOVE, BELOW, LINEAR, Factor, Term

TIE = 1e-9  # gains within this share of each other are equal


class Basis:
    """The terms so far, as B = Q R, and the least-squares fit of y on them."""

    def __init__(self, y: Array) -> None:
        self.terms: list[Term] = []
        self.Qt, self.R, self.z = np.empty((0, len(y))), np.empty((0, 0)), np.empty(0)
        self.residual = y.copy()
        self.add((), np.ones(len(y)))

    @property
    def rss(self) -> float:
        return float(self.residual @ self.residual)

    def add(self, term: Term, column: Array) -> bool:
        """One step of Gram-Schmidt. Returns False, and adds nothing, if the column adds no rank."""
        along = self.Qt @ column
        across = column - along @ self.Qt
        across -= (self.Qt @ across) @ self.Qt  # a second pass removes what rounding left of the first
        length = np.sqrt(across @ across)
        if length**2 <= RANK_TOLERANCE * (column @ column):
            return False
        q = across / length
        self.terms.append(term)
        self.Qt = np.vstack([self.Qt, q])
        self.R = np.vstack([np.column_stack([self.R, along]), np.append(np.zeros_like(along), length)])
        self.z = np.append(self.z, q @ self.residual)
        self.residual -= self.z[-1] * q
        return True


@dataclass
class Parent:
    """A term that can take another factor, of one of `inputs`."""

    term: Term
    column: Array
    inputs: list[int]
    search: KnotSearch
    seen: int = 0  # the columns of Q that the search has projected out


class Candidate(NamedTuple):
    gain: float
    parent: Parent
    input: int
    knot: float
    linear: bool


class ForwardPass:
    """The state of the pass between its steps. A span of None is Friedman's."""

    def __init__(
        self, X: Array, y: Array, max_degree: int, minspan: int | None, endspan: int | None, distinct: bool
    ) -> None:
        self.X, self.y = np.asfortranarray(X), y
        self.max_degree, self.minspan, self.endspan = max_degree, minspan, endspan
        self.basis = Basis(y)
        self._varying = np.flatnonzero(np.ptp(self.X, axis=0) > 0).tolist()
        self._order = np.argsort(-self.X.T, axis=1)  # the only sort
        self._is_first = first_replicates(X) if distinct else None
        self._parents: list[Parent] = []
        self._new_terms: list[tuple[Term, Array]] = [((), np.ones(len(y)))]

    def best(self, min_gain: float) -> Candidate | None:
        """The pair of hinges that gains most, if any gains. Its knot must add `min_gain` to a line's gain."""
        self._update_parents()
        gains_by_parent = [parent.search.gains() for parent in self._parents]
        maxima = np.array([gains.max() for gains in gains_by_parent])
        enough = (1 - TIE) * maxima.max(initial=0.0)
        if enough <= 0:
            return None
        m = int(np.argmax(maxima >= enough))
        parent = self._parents[m]
        gains, knots = (
            gains_by_parent[m][:, ::-1],
            parent.search.knots[:, ::-1],
        )  # the line, then rising knots
        i, k = np.argwhere(gains >= enough)[0]
        if gains[i, k] - gains[i, 0] < min_gain <= gains[i, 0]:
            k = 0
        return Candidate(float(gains[i, k]), parent, parent.inputs[i], float(knots[i, k]), linear=k == 0)

    def add(self, candidate: Candidate) -> bool:
        """Add those of the candidate's terms that add rank, and say whether any did."""
        parent, before = candidate.parent, len(self.basis.terms)
        for side in [LINEAR] if candidate.linear else [ABOVE, BELOW]:
            factor = Factor(candidate.input, candidate.knot, side)
            term, column = (*parent.term, factor), parent.column * factor.values(self.X)
            if self.basis.add(term, column):
                self._new_terms.append((term, column))
        return len(self.basis.terms) > before

    def _update_parents(self) -> None:
        """Make parents of the new terms, and show each parent the columns of Q that it has not seen."""
        for term, column in self._new_terms:
            inputs = [j for j in self._varying if all(factor.input != j for factor in term)]
            if len(term) < self.max_degree and inputs and np.count_nonzero(column > 0) >= 2:
                self._parents.append(Parent(term, column, inputs, self._search(term, column, inputs)))
        self._new_terms = []
        for parent in self._parents:
            new = slice(parent.seen, None)
            parent.search.project_out(parent.column * self.basis.Qt[new], self.basis.z[new])
            parent.seen = len(self.basis.terms)

    def _search(self, term: Term, column: Array, inputs: list[int]) -> KnotSearch:
        order = self._order[inputs].ravel()
        rows = order.compress((column > 0).take(order)).reshape(len(inputs), -1)  # still sorted
        x = np.array([self.X[:, j].take(sorted_rows) for j, sorted_rows in zip(inputs, rows, strict=True)])
        minspan = self.minspan or default_minspan(len(self._varying), rows.shape[1])
        endspan = self.endspan or default_endspan(len(self._varying), interaction=bool(term))
        if self._is_first is None:
            return KnotSearch(column, self.y, rows, x, minspan, span_ends(x, endspan))
        return KnotSearch(
            column, self.y, rows, x, minspan, distinct_span_ends(x, self._is_first[rows], endspan)
        )


def first_replicates(X: Array) -> NDArray[np.bool_] | None:
    """Whether each row is the first with its inputs. None if one input alone tells all the rows apart."""
    if any(np.diff(np.sort(x)).all() for x in X.T):
        return None
    is_first = np.zeros(len(X), dtype=bool)
    is_first[np.unique(X, axis=0, return_index=True)[1]] = True
    return is_first
