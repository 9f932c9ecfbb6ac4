"""Multivariate adaptive regression splines (Friedman, 1991): a weighted sum of products of hinges.

Symbols

    β₀      intercept_
    β_m     coefficients_
    B_m     terms_            products of hinges (x − t)₊ and (t − x)₊, each of another input x
    t                         a knot, which is one of the training values of x

    ŷ = β₀ + Σ_m β_m B_m(x)                                                                   (1)

For given terms this is linear least squares, so the work is to choose them:

1. The forward pass (forward.py) starts from the constant. Each step tries every term as a parent B,
   every input that B lacks, and every knot, and adds the best pair B (x − t)₊ and B (t − x)₊. Cumulative
   sums score all the knots of an input in one sweep (knots.py). It overfits on purpose.
2. The backward pass (backward.py) drops terms one by one, and keeps the size whose generalised
   cross-validation error is least. A ridge penalty then steadies its coefficients.

reference/mars.py does the same by refitting for every candidate: read it first.

Departures from the paper, besides those that each part lists: the forward pass also ends when a step would
gain little, and the hinges stay piecewise linear, without the cubic rounding of their corners. Products
of hinges grow without limit on new combinations of inputs, so each B_m, and then ŷ, is held in its training
range.
"""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..base import Array, Regressor, State
from ..mars_m5 import Limits, check_widths, input_names, summands
from ..result import Callback
from ..scaling import Scaler
from ..threads import one_blas_thread
from ..validation import check_choice, check_count, check_number
from .backward import ROUNDING, backward_pass, gcv, ridge_coefficients
from .forward import ForwardPass
from .terms import Term, term_from_state, term_limits


class MARS(Regressor):
    """Multivariate adaptive regression splines.

    max_terms    the most terms in the model, with the constant; the forward pass ends on reaching them
    max_degree   the most factors in a term; 1 gives an additive model
    penalty      GCV's charge for a knot; None is 2, or 3 with interactions
    minspan      rows from one candidate knot to the next; None is Friedman's rule
    endspan      rows that a knot needs on each side; None is Friedman's rule, tripled in interactions
    min_gain     the least gain in R² that is worth a forward step, or a knot in place of a straight line
    ridge        the weight of the penalty on the coefficients; 0 is least squares
    bounded      whether each term, and the prediction, is held in its training range
    distinct     whether `endspan` must also be met by distinct rows
    callback     called with (step, mean squared error) after each forward step; a true result ends the pass

    `MARS(**MARS.TEXTBOOK)` turns off the three safeguards `ridge`, `bounded` and `distinct`.

    After `fit`, `history_` has the "terms", "mse" and "gcv" of each model on the way up, as "forward_terms"
    and so on, and on the way down, as "backward_terms" and so on. `stop_reason_` is "max_terms", "min_gain"
    or "callback".

    >>> x = np.arange(41.0)
    >>> print(MARS(minspan=1).fit(x[:, None], 5 + 2 * np.maximum(0, x - 25)).describe(digits=6))
    y = min(35, max(5,
        5
        + 2 * min(15, max(0, x0 - 25))
    ))
    """

    TEXTBOOK: ClassVar[dict[str, Any]] = {"ridge": 0.0, "bounded": False, "distinct": False}

    intercept_: float
    coefficients_: Array
    terms_: list[Term]
    term_limits_: list[Limits]
    limits_: Limits
    history_: dict[str, Array]
    stop_reason_: str

    def __init__(
        self,
        max_terms: int = 21,
        max_degree: int = 2,
        *,
        penalty: float | None = None,
        minspan: int | None = None,
        endspan: int | None = None,
        min_gain: float = 0.001,
        ridge: float = 10.0,
        bounded: bool = True,
        distinct: bool = True,
        callback: Callback | None = None,
    ) -> None:
        self.max_terms = max_terms
        self.max_degree = max_degree
        self.penalty = penalty
        self.minspan = minspan
        self.endspan = endspan
        self.min_gain = min_gain
        self.ridge = ridge
        self.bounded = bounded
        self.distinct = distinct
        self.callback = callback

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_settings()
        rows, target = self._begin_fit(X, y)
        check_widths(rows, self.max_degree)
        scaler = Scaler.standard(target)  # the inputs need none: see knots.py
        variance = float(scaler.spread) ** 2
        forward = ForwardPass(
            rows, scaler.apply(target), self.max_degree, self.minspan, self.endspan, self.distinct
        )
        steps, self.stop_reason_ = self._grow(forward, variance)
        subsets = backward_pass(forward.basis.R, forward.basis.z, forward.basis.rss)

        self.history_ = {}
        self._record("forward", steps, len(rows), variance)
        scores = self._record("backward", [(len(s.kept), s.rss) for s in subsets], len(rows), variance)
        # The last pair may have gone one term past the limit.
        small_enough = [m for m, subset in enumerate(subsets) if len(subset.kept) <= self.max_terms]
        best = subsets[min(reversed(small_enough), key=lambda m: scores[m])]  # of equals, the smallest
        self.terms_ = [forward.basis.terms[m] for m in best.kept[1:]]
        coefficients = best.coefficients
        if self.ridge:
            coefficients = ridge_coefficients(forward.basis.R, forward.basis.z, best, self.ridge, len(rows))
        self.intercept_ = float(scaler.undo(coefficients[0]))
        self.coefficients_ = coefficients[1:] * scaler.spread
        self.term_limits_ = [
            term_limits(term, forward.X) if self.bounded else Limits() for term in self.terms_
        ]
        self.limits_ = Limits.of(target) if self.bounded else Limits()
        return self

    def formula(self, X: Array) -> Array:
        factors = {factor: factor.values(X) for factor in dict.fromkeys(sum(self.terms_, ()))}
        total = X[:, :0].sum(axis=1) + self.intercept_  # one for each row
        for weight, term, limits in zip(
            self.coefficients_.tolist(), self.terms_, self.term_limits_, strict=True
        ):
            values = [factors[factor] for factor in term]
            if limits != Limits():
                values = [limits.hold(reduce(operator.mul, values))]
            total = total + reduce(operator.mul, values, weight)  # (1), multiplied in the printed order
        return self.limits_.hold(total)

    def describe(self, names: Sequence[str] | None = None, digits: int | None = None) -> str:
        """The formula, a term to a line. It is exact unless `digits` rounds the coefficients and limits."""
        names = input_names(self, names)
        products = [
            limits.text(" * ".join(factor.text(names) for factor in term), digits)
            for term, limits in zip(self.terms_, self.term_limits_, strict=True)
        ]
        parts = summands(self.intercept_, zip(self.coefficients_, products, strict=True), digits)
        total = "\n    ".join(parts)
        if self.limits_ != Limits():
            total = self.limits_.text(f"\n    {total}\n", digits).replace(" \n", "\n")
        return f"y = {total}"

    def _grow(self, forward: ForwardPass, variance: float) -> tuple[list[tuple[int, float]], str]:
        """Run the forward pass. Returns the terms and RSS of each model on the way, and why it ended."""
        basis = forward.basis
        steps, min_gain = [(1, basis.rss)], max(self.min_gain, ROUNDING) * basis.rss
        while len(basis.terms) < self.max_terms:
            candidate = forward.best(min_gain) if basis.rss > min_gain else None
            if candidate is None or candidate.gain < min_gain or not forward.add(candidate):
                return steps, "min_gain"
            steps.append((len(basis.terms), basis.rss))
            if self.callback and self.callback(len(steps) - 1, variance * basis.rss / len(forward.y)):
                return steps, "callback"
        return steps, "max_terms"

    def _record(self, name: str, steps: list[tuple[int, float]], rows: int, variance: float) -> Array:
        """Put a pass into the history, in the target's unit, and return its GCV."""
        terms, rss = map(np.array, zip(*steps, strict=True))
        penalty = self.penalty if self.penalty is not None else 2 if self.max_degree == 1 else 3
        scores = gcv(variance * rss, terms, rows, penalty)
        self.history_ |= {f"{name}_terms": terms, f"{name}_mse": variance * rss / rows, f"{name}_gcv": scores}
        return scores

    def _check_settings(self) -> None:
        check_count("max_terms", self.max_terms)
        check_count("max_degree", self.max_degree)
        check_number("min_gain", self.min_gain, most=1.0)
        check_number("ridge", self.ridge, most=1e9)
        check_choice("bounded", self.bounded, (True, False))
        check_choice("distinct", self.distinct, (True, False))
        for name, check in (("penalty", check_number), ("minspan", check_count), ("endspan", check_count)):
            if getattr(self, name) is not None:
                check(name, getattr(self, name))

    def _fitted_state(self) -> State:
        return {
            "intercept": self.intercept_,
            "coefficients": self.coefficients_.tolist(),
            "terms": [[list(factor) for factor in term] for term in self.terms_],
            "term_limits": [limits.to_state() for limits in self.term_limits_],
            "limits": self.limits_.to_state(),
        }

    def _restore(self, state: State) -> None:
        self.terms_ = [term_from_state(term, self.n_features_in_) for term in state["terms"]]
        self.intercept_ = float(state["intercept"])
        self.coefficients_ = np.array(state["coefficients"], dtype=float)
        self.term_limits_, self.limits_ = [Limits()] * len(self.terms_), Limits()
        if "limits" in state:
            self.term_limits_ = [Limits.from_state(limits) for limits in state["term_limits"]]
            self.limits_ = Limits.from_state(state["limits"])
        else:  # saved before there were safeguards
            self.set_params(**self.TEXTBOOK)
        if not self.coefficients_.shape == (len(self.terms_),) == (len(self.term_limits_),):
            raise ValueError("A MARS model needs one coefficient and one range for each term.")
        if not np.isfinite([self.intercept_, *self.coefficients_]).all():
            raise ValueError("The coefficients of a MARS model must be finite.")
