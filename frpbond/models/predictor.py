"""What a model needs from the function at its heart."""

from typing import Any, ClassVar, Protocol, Self

from frpbond.arrays import Array, Columns
from frpbond.problems.problem import Problem


class Predictor(Protocol):
    """A function from named inputs to the target. Both methods use only operations that the tracer follows."""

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
