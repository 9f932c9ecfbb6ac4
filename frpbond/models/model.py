"""A model: named inputs, a predictor, an interval, a domain and a card."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Columns, row_count, take
from frpbond.errors import InputError
from frpbond.models.card import Card
from frpbond.models.domain import Domain
from frpbond.models.interval import Interval
from frpbond.models.prediction import Prediction
from frpbond.models.predictor import Predictor
from frpbond.models.published import EquationPredictor
from frpbond.problems.problem import Problem

BLOCK = 2048  # specimens at a time, so that the intermediate arrays stay in the cache


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    problem: Problem
    name: str
    predictor: Predictor
    interval: Interval | None  # None where no tests support fractiles
    domain: Domain
    card: Card

    def __repr__(self) -> str:
        return f"<Model {self.name!r} for {self.problem.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the model as a file would hold it."""
        from frpbond.models.storage import from_document, to_document

        return from_document, (to_document(self),)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The inputs that the prediction or the domain depends on, in the problem's order."""
        used = {*self.predictor.inputs, *self.domain.ranges}
        return tuple(quantity.name for quantity in self.problem.inputs if quantity.name in used)

    def typical_specimens(self) -> dict[str, Array]:
        """A few made-up specimens amid the model's tests, with the optional inputs absent."""
        typical = self.domain.typical()
        absent = {q.name: np.nan if q.default is None else q.default for q in self.problem.inputs}
        return {name: np.full(row_count(typical), value) for name, value in absent.items()} | typical

    def formula(self, columns: Columns) -> dict[str, Any]:
        """The whole prediction, in operations that the tracer follows."""
        columns = self.problem.without_missing_parts(columns)
        results = {"predicted": self.predictor.median(columns)}
        remoteness = self.domain.remoteness(columns)
        if self.interval:
            results["lower"], results["upper"] = self.interval.fractiles(
                results["predicted"], remoteness, self.predictor.added_variance(columns)
            )
        return results | {"in_domain": self.domain.contains(columns, remoteness)}

    def predict(self, /, **inputs: ArrayLike) -> Prediction:
        """Predict from numbers, arrays, or text with a unit such as "5800psi". The inputs broadcast together."""
        columns = self.problem.prepare(inputs)
        return self.predict_columns(columns, np.broadcast_shapes(*map(np.shape, inputs.values())))

    def predict_columns(
        self, columns: Columns, shape: tuple[int, ...] = (-1,), row_numbers: Sequence[int] | Any = None
    ) -> Prediction:
        """Predict from checked columns. `row_numbers` are the specimens' rows in a file, for messages."""
        with np.errstate(all="ignore"):  # an overflow far out of range is refused below
            blocks = [
                self.formula(take(columns, slice(start, start + BLOCK)))
                for start in range(0, row_count(columns), BLOCK)
            ]
        results = {key: np.concatenate([block[key] for block in blocks]) for key in blocks[0]}
        self._refuse_nonsense(columns, results, row_numbers)
        return Prediction(self, columns, results, shape)

    def _refuse_nonsense(self, columns: Columns, results: dict[str, Array], row_numbers: Any) -> None:
        sound = np.isfinite(results.get("upper", results["predicted"]))
        if self.problem.name != "custom":
            sound &= results.get("lower", results["predicted"]) > 0
        if sound.all():
            return
        row = int(np.argmin(sound))
        reason = "it lies too far from the model's tests; use another model, or train on tests like it"
        if isinstance(self.predictor, EquationPredictor):
            outcome = self.problem.evaluate(self.predictor.equation, columns)
            reason = f"{outcome.reason(row)}; use another model"
        where = f"row {row_numbers[row]}" if row_numbers is not None else f"specimen {row + 1}"
        raise InputError(f"{self.name} gives no {self.problem.target.name} for {where}: {reason}")

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of all that a model file holds."""
        from frpbond.models.storage import to_document

        return to_document(self)["checksum"]

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, for `frpbond.load` or `--model`."""
        from frpbond.models.storage import save

        save(self, path)
