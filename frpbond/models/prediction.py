"""What a model says about some specimens."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, take

if TYPE_CHECKING:
    from frpbond.models.model import Model
    from frpbond.problems.problem import Outcome

UNUSUAL_BLOCK = 2**14  # specimens at a time, which bounds the memory for their distances


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """Values are in the target's unit and in the shape of the inputs: scalars if every input was one."""

    model: "Model"
    columns: Columns  # the inputs, flat
    results: dict[str, Any]  # what `Model.formula` gave, flat
    shape: tuple[int, ...]

    @property
    def predicted(self) -> Any:
        """The median."""
        return self._shaped(self.results["predicted"])

    @property
    def lower(self) -> Any:
        """The 5% fractile, or None where no tests support one."""
        return self._shaped(self.results.get("lower"))

    @property
    def upper(self) -> Any:
        """The 95% fractile, or None where no tests support one."""
        return self._shaped(self.results.get("upper"))

    @property
    def in_domain(self) -> Any:
        """Whether the model's tests include some like the specimen."""
        return self._shaped(self.results["in_domain"])

    @property
    def equations(self) -> dict[str, Any]:
        """Each published equation's value, NaN where it does not apply."""
        return {name: self._shaped(outcome.value) for name, outcome in self.outcomes.items()}

    @cached_property
    def outcomes(self) -> "dict[str, Outcome]":
        """Each equation's flat values, with its terms and its reasons for not applying."""
        problem = self.model.problem
        return {equation.name: problem.evaluate(equation, self.columns) for equation in problem.equations}

    @property
    def effective_length(self) -> Any:
        """The model's own effective bond length, in mm, or None if it has none."""
        length = getattr(self.model.predictor, "effective_length", None)
        return self._shaped(length(self.columns) if length else None)

    @property
    def effective_lengths(self) -> dict[str, Any]:
        """The effective bond length, in mm, of each equation that has one."""
        return {name: self._shaped(o.terms["Le"]) for name, o in self.outcomes.items() if "Le" in o.terms}

    def left_out(self, row: int = 0) -> dict[str, str]:
        """The equations that do not apply to one specimen, each with the reason."""
        return {name: reason for name, outcome in self.outcomes.items() if (reason := outcome.reason(row))}

    def mean_values(self, row: int = 0) -> list[float]:
        """What each mean-value equation that applies gives for one specimen."""
        values = (
            outcome.value[row] for outcome in self.outcomes.values() if outcome.equation.basis == "mean"
        )
        return [value for value in values if not np.isnan(value)]

    def part(self, rows: slice, shape: tuple[int, ...] = (-1,)) -> "Prediction":
        """Some of the specimens: flat, or with `shape=()` a single one as scalars."""
        return Prediction(self.model, take(self.columns, rows), take(self.results, rows), shape)

    def unusual(self, row: int = 0) -> list[str]:
        """The inputs that put one specimen outside the domain."""
        return self._unusual(np.array([row]))[0]

    def all_unusual(self) -> list[list[str]]:
        """`unusual` for every specimen."""
        blocks = (slice(start, start + UNUSUAL_BLOCK) for start in range(0, len(self), UNUSUAL_BLOCK))
        return [names for block in blocks for names in self._unusual(block)]

    def _unusual(self, rows: Indices | slice) -> list[list[str]]:
        return self.model.domain.unusual(self.model.problem.without_missing_parts(take(self.columns, rows)))

    def domain_remark(self, row: int = 0) -> str:
        """The domain check of one specimen, in words."""
        names, domain = self.unusual(row), self.model.domain
        if not names:
            return "tests lie near this specimen" if domain.clusters else "every input is in range"
        beyond = []
        for name in names:
            (low, high), value = domain.span(name), self.columns[name][row]
            # The span leaves out the 0 of a missing part.
            tested_zero = value == 0 and domain.ranges[name][0] == 0
            if not (low <= value <= high or tested_zero):
                unit = self.model.problem.quantity(name).unit
                beyond.append(
                    f"{name} = {value:.4g} is outside the tested {low:.4g} to {high:.4g} {unit}".strip()
                )
        return "; ".join(beyond) or f"no test has such {' and '.join(names)} together with the other inputs"

    def _shaped(self, flat: Array | None) -> Any:
        if flat is None:
            return None
        return flat.reshape(self.shape) if self.shape else flat.item()

    def __len__(self) -> int:
        return len(self.results["predicted"])

    def __repr__(self) -> str:
        shown = ", ".join(f"{key}={self._shaped(values)!r}" for key, values in self.results.items())
        return f"Prediction({shown})"
