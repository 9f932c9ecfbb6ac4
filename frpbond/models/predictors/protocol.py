"""What a model needs from the function at its heart."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations.equation import Equation, Value
from frpbond.problems.forms.form import Constants, Factor, Form
from frpbond.problems.problem import Problem

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor

RECOMMENDED = "recommended"


class Estimate(NamedTuple):
    median: Array  # in the target's unit
    variance: Array | float = 0.0  # what each specimen adds to the interval's: by an absent input, say
    terms: Mapping[str, Value] = {}  # the named steps towards the median, in order


class Predictor(ABC):
    """A function from named inputs to the target.

    One that adjusts another names it as its `base`, and is then described by the base wherever it says nothing itself.
    A dataclass may hold any cached property below as a field, with `= field()`.
    """

    kind: ClassVar[str]  # its name in a model file

    @abstractmethod
    def estimate(self, columns: Columns) -> Estimate:
        """In operations that the tracer follows. The columns are as `Problem.prepare` gives them."""

    @property
    @abstractmethod
    def inputs(self) -> tuple[str, ...]:
        """The columns that it reads."""

    @property
    @abstractmethod
    def method(self) -> str:
        """What it is, in a phrase."""

    @abstractmethod
    def recipe(self) -> tuple[str, dict[str, Any]]:
        """The model name and the settings that would fit its like to other tests."""

    @abstractmethod
    def describe(self) -> str:
        """Its formula or rules in print, if they are short enough to read."""

    @abstractmethod
    def to_state(self) -> dict[str, Any]:
        """JSON values, with no training rows among them."""

    @classmethod
    @abstractmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self: ...

    def median(self, columns: Columns) -> Array:
        return self.estimate(columns).median

    def as_tested(self, columns: Columns, terms: Columns | None = None) -> Columns:
        """The specimens as a domain holds and judges them: with the concrete that a weak `ft` stands for, say."""
        if not self.form or not self.form.stands_for:
            return columns
        terms = terms or self.estimate(columns).terms
        return {**columns, **{name: terms[term] for name, term in self.form.stands_for.items()}}

    def errors(self, measured: Array, predicted: Array) -> Array:
        return prediction_errors(measured, predicted, self.relative)

    @cached_property
    def base(self) -> "Predictor | None":
        return None

    @property
    def relative(self) -> bool:
        """Whether its errors are ratios, and its predictions therefore positive."""
        return self.base.relative if self.base else True

    @cached_property
    def form(self) -> Form | None:
        """The mechanics-shaped form that it rests on."""
        return self.base.form if self.base else None

    @cached_property
    def constants(self) -> Constants:
        """Those of `form`."""
        return self.base.constants if self.base else {}

    @cached_property
    def equation(self) -> Equation | None:
        """The published equation that it rests on."""
        return self.base.equation if self.base else None

    @cached_property
    def estimator(self) -> "Regressor | None":
        """The learner in it."""
        return self.base.estimator if self.base else None

    @cached_property
    def posterior(self) -> Any:
        """What a calibration has learned so far, for further tests to update."""
        return None

    @property
    def effects(self) -> list[Any]:
        """What the user's own variables do, each with an interval."""
        return self.base.effects if self.base else []

    @property
    def estimator_inputs(self) -> tuple[str, ...]:
        """The input behind each of `estimator`'s columns. A category has several."""
        return self.base.estimator_inputs if self.base else ()

    def unit(self, term: str) -> str:
        return self.base.unit(term) if self.base else ""

    def factors(self, terms: Mapping[str, Value]) -> dict[str, Factor]:
        """The factors of its median whose powers a calibration may change."""
        return self.base.factors(terms) if self.base else {}

    def fine_tuned(self, columns: Columns, measured: Array, **settings: Any) -> "Predictor":
        """A copy whose network has taken further steps on some tests. Only where `estimator` has `adapt`."""
        raise NotImplementedError


def prediction_errors(measured: Array, predicted: Array, relative: bool) -> Array:
    return np.log(measured / predicted) if relative else measured - predicted
