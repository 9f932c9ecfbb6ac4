"""What a model needs from the function at its heart, and the scale on which that errs."""

from typing import Any, ClassVar, Protocol, Self

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.problems.problem import Problem


class Predictor(Protocol):
    """A function from named inputs to the target. The tracer must be able to follow `median` and `added_variance`."""

    kind: ClassVar[str]  # its name in a model file

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that it reads."""

    def median(self, columns: Columns) -> Array:
        """The central prediction, in the target's unit."""

    def added_variance(self, columns: Columns) -> Array | float:
        """What a specimen adds to the variance of the interval's errors: by an absent optional input, say."""

    def describe(self) -> str:
        """Its formula or rules in print, if they are short enough to read."""

    def to_state(self) -> dict[str, Any]:
        """JSON values, with no training rows among them."""

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self: ...


def has_relative_errors(problem: Problem, predictor: Predictor) -> bool:
    """True for strengths, and for a custom model that learns logarithms."""
    return problem.name != "custom" or getattr(predictor, "log_target", False)


def prediction_errors(measured: Array, predicted: Array, relative: bool) -> Array:
    return np.log(measured / predicted) if relative else measured - predicted
