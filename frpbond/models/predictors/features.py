"""How a problem's named inputs become the columns of a matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.problems.quantity import Quantity

ABSENT = -1  # the level of the specimens that lack an input
FLOOR_SHARE = 0.1  # of the least of a positive target: no model predicts below that


@dataclass(frozen=True)
class Feature:
    """One column: a number or its logarithm or, with a `level`, 1 for the specimens of that level and else 0."""

    name: str
    log: bool = False
    typical: float | None = None  # stands in where an optional input is absent
    absence_variance: float = 0.0  # what the error's variance then gains
    low: float | None = None  # a number is held between these two
    high: float | None = None
    offset: float = 0.0  # is added before the logarithm is taken
    level: int | None = None
    word: str = ""  # for the level

    def to_state(self) -> tuple[Any, ...]:
        """Its fields, but for the last five where they are all unused."""
        fields = astuple(self)
        return fields[:4] if Feature(*fields[:4]) == self else fields

    @property
    def label(self) -> str:
        if self.level is not None:
            return f"[{self.name} is {self.word}]"
        shifted = f"{self.name} + {self.offset:g}" if self.offset else self.name
        return f"ln({shifted})" if self.log else shifted

    @property
    def remark(self) -> str:
        """What its label leaves out."""
        held = [] if self.low is None else [f"{self.name} held within {self.low:.4g} to {self.high:.4g}"]
        return ", ".join(held + ([] if self.typical is None else [f"{self.typical:.4g} if absent"]))

    def values(self, columns: Columns) -> Array:
        """In operations that the tracer follows."""
        given = columns[self.name]
        if self.level == ABSENT:
            return np.where(np.isnan(given), 1.0, 0.0)
        values = given if self.level is None else np.where(given == self.level, 1.0, 0.0)
        if self.typical is not None:
            values = np.where(np.isnan(given), self.typical, values)
        if self.low is not None:
            values = np.clip(values, self.low, self.high)
        return np.log(values + self.offset if self.offset else values) if self.log else values

    def held(self, columns: Columns, tail: float = 0.0) -> "Feature":
        """Held within the range of these specimens, less the share `tail` of them at each end."""
        if self.level is not None:
            return self
        known = columns[self.name][~np.isnan(columns[self.name])]
        low, high = np.quantile(known, [tail, 1 - tail]).tolist()
        return replace(self, low=low, high=high)


def features_of(quantity: Quantity, values: Array, log: bool) -> list[Feature]:
    """One for a number, and one for each level of a category that these tests have. Absence is a level too."""
    known = values[~np.isnan(values)]
    optional = not quantity.required and quantity.default is None
    features = []
    if quantity.choices:
        levels, counts = np.unique(known, return_counts=True)
        features = [
            Feature(
                quantity.name, typical=share if optional else None, level=level, word=quantity.choices[level]
            )
            for level, share in zip(levels.astype(int).tolist(), (counts / len(known)).tolist(), strict=True)
        ]
    elif len(known):
        typical = float(np.quantile(known, 0.5, method="lower")) if optional else None
        features = [Feature(quantity.name, bool(log and known.min() > 0), typical)]
    return features + [Feature(quantity.name, level=ABSENT, word="absent")] * (len(known) < len(values))


def matrix(features: Iterable[Feature], columns: Columns) -> Array:
    """Specimens by features."""
    return np.column_stack([feature.values(columns) for feature in features])


def input_names(features: Iterable[Feature]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(feature.name for feature in features))


def absence_variance(features: Sequence[Feature], columns: Columns) -> Array | float:
    optional = [feature for feature in features if feature.absence_variance]
    return sum(np.where(np.isnan(columns[f.name]), f.absence_variance, 0.0) for f in optional)


def positive_floor(measured: Array) -> float | None:
    return FLOOR_SHARE * float(measured.min()) if measured.min() > 0 else None


def floored(values: Array, floor: float | None) -> Array:
    return values if floor is None else np.maximum(values, floor)
