"""The forward pass of MARS: add the pair of hinges that lowers the residual sum of squares most, and repeat.

Symbols

    B       the terms' columns, of which the first is the constant
    Q, R    B = Q R, with Q orthonormal and R upper triangular, grown a column at a time by Gram-Schmidt
    z       Qᵀy, so that the residual is r = y − Q z

Each term with room for another factor is a parent, and keeps its knot searches (mars_knots.py) from step
to step. A step shows them the new columns of Q only.

Departures from Friedman (1991)

- A hinge that adds no rank is skipped, and does not count as a term.
- If the best pair is hardly better than a straight line, the line is added instead. This saves a term,
  and a knot that noise would have placed.
- Gains that differ only by rounding are a tie, which goes to the oldest parent, the first input and the
  lowest knot, so that the order, units and offsets of the rows do not decide.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .base import Array
from .mars_knots import BLOCK, NO_RANK, KnotSearch, default_endspan, default_minspan
from .mars_terms import ABOVE, BELOW, LINEAR, Factor, Term

TIE = 1e-9  # gains within this share of each other are equal


class Basis:
    """The terms so far, as B = Q R, and the least-squares fit of y on them."""

    def __init__(self, y: Array) -> None:
        self.terms: list[Term] = []
        self.residual = y.copy()
        self.z = np.empty(0)
        self._directions = np.empty((32, len(y)))  # Qᵀ, with room to grow
        self._triangle: list[Array] = []  # the columns of R
        self.add((), np.ones(len(y)))

    @property
    def directions(self) -> Array:
        return self._directions[: len(self.terms)]

    @property
    def rss(self) -> float:
        return float(self.residual @ self.residual)

    @property
    def R(self) -> Array:
        R = np.zeros((len(self.terms), len(self.terms)))
        for j, column in enumerate(self._triangle):
            R[: j + 1, j] = column
        return R

    def add(self, term: Term, column: Array) -> bool:
        """Add a term, unless it adds no rank."""
        Qt = self.directions
        along = Qt @ column
        across = column - along @ Qt
        across -= (Qt @ across) @ Qt  # a second pass removes what rounding left of the first
        length = np.sqrt(across @ across)
        if length**2 <= NO_RANK * (column @ column):
            return False
        if len(Qt) == len(self._directions):
            self._directions = np.concatenate([Qt, np.empty_like(Qt)])
        q = self._directions[len(Qt)] = across / length
        self.terms.append(term)
        self._triangle.append(np.append(along, length))
        self.z = np.append(self.z, q @ self.residual)
        self.residual -= self.z[-1] * q
        return True


class Parent:
    """A term that can take another factor, with a knot search for each group of inputs."""

    def __init__(self, term: Term, column: Array) -> None:
        self.term, self.column = term, column
        self.searches: list[tuple[list[int], KnotSearch]] = []
        self.seen = 0  # directions that the searches have projected out


class Candidate(NamedTuple):
    gain: float
    parent: Parent
    input: int
    knot: float
    linear: bool


class ForwardPass:
    """The state of the pass between its steps. A span of None is Friedman's."""

    def __init__(self, X: Array, y: Array, max_degree: int, minspan: int | None, endspan: int | None) -> None:
        self.X, self.y = np.asfortranarray(X), y
        self.max_degree, self.minspan, self.endspan = max_degree, minspan, endspan
        self.basis = Basis(y)
        self._varying = np.flatnonzero(np.ptp(self.X, axis=0) > 0).tolist()
        self._order = np.argsort(-self.X.T, axis=1)  # the only sort
        self._parents = [Parent((), np.ones(len(y)))]

    def best(self, least_gain: float = 0.0) -> Candidate | None:
        """The pair of hinges that gains most, if any gains. Its knot must add `least_gain` to a line's."""
        scored = [
            (search.gains().max(), parent, inputs, search)
            for parent in self._parents
            for inputs, search in self._current_searches(parent)
        ]
        enough = (1 - TIE) * max((entry[0] for entry in scored), default=0.0)
        if enough <= 0:
            return None
        _, parent, inputs, search = next(entry for entry in scored if entry[0] >= enough)
        gains, knots = search.gains()[:, ::-1], search.knots[:, ::-1]  # from the linear term upwards
        i, k = np.argwhere(gains >= enough)[0]
        if gains[i, k] - gains[i, 0] < least_gain <= gains[i, 0]:
            k = 0
        return Candidate(float(gains[i, k]), parent, inputs[i], float(knots[i, k]), linear=k == 0)

    def add(self, candidate: Candidate) -> bool:
        """Add those of the candidate's terms that add rank, and say whether any did."""
        parent, before = candidate.parent, len(self.basis.terms)
        for side in [LINEAR] if candidate.linear else [ABOVE, BELOW]:
            factor = Factor(candidate.input, candidate.knot, side)
            term, column = (*parent.term, factor), parent.column * factor.values(self.X)
            if self.basis.add(term, column) and len(term) < self.max_degree:
                self._parents.append(Parent(term, column))
        return len(self.basis.terms) > before

    def _current_searches(self, parent: Parent) -> list[tuple[list[int], KnotSearch]]:
        """A parent's searches, begun on first use, and shown the directions that they have not seen."""
        if not parent.seen:
            parent.searches = list(self._begin_searches(parent))
        new = slice(parent.seen, None)
        Bq = parent.column * self.basis.directions[new]
        for _, search in parent.searches:
            search.project_out(Bq, self.basis.z[new])
        parent.seen = len(self.basis.terms)
        return parent.searches

    def _begin_searches(self, parent: Parent) -> Iterator[tuple[list[int], KnotSearch]]:
        support = parent.column > 0
        count, used = int(np.count_nonzero(support)), {factor.input for factor in parent.term}
        free = [j for j in self._varying if j not in used]
        if count < 2 or not free:
            return
        minspan = self.minspan or default_minspan(len(self._varying), count)
        endspan = self.endspan or default_endspan(len(self._varying), interaction=bool(used))
        step = max(1, BLOCK // count)
        for start in range(0, len(free), step):
            inputs = free[start : start + step]
            order = self._order[inputs].ravel()
            rows = order.compress(support.take(order)).reshape(len(inputs), count)
            x = self.X.T.take(rows + len(self.y) * np.array(inputs)[:, None])
            yield inputs, KnotSearch(parent.column, self.y, rows, x, minspan, endspan)
