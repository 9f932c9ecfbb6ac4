"""The effects of the user's own variables: a shrunken weight for each number, and for each level of a category.

The weights have normal priors about 0, so a variable on which the tests say little changes little. They are fitted
with a level for each series, so a variable that only differs between laboratories gets a wide interval.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from frpbond.arrays import Array, Columns, Indices
from frpbond.models.predictors import predictor_from_state, predictor_to_state
from frpbond.models.predictors.features import (
    ABSENT,
    Feature,
    absence_variance,
    features_of,
    input_names,
    matrix,
)
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.models.random_effects import regress
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

LEVEL_SPREAD = 0.4  # the prior deviation of a level's effect on the logarithm of a strength
NUMBER_SPREAD = 0.2  # the same for one standard deviation of a number
EXPONENT_SPREAD = 0.15  # how far the base's own exponents may be at fault in place of an extra
FEW_LEVELS = 4  # more of them are shrunk harder, since some would stand out by chance
WIDE_RANGE = 4  # a positive number whose ends differ by this factor acts through its logarithm
REACH = 1.645  # standard deviations, for a 90% interval


class Effect(NamedTuple):
    """A factor on the prediction or, unless `relative`, a summand, with its 90% interval."""

    name: str
    label: str  # what changes
    value: float
    low: float
    high: float
    relative: bool

    def __str__(self) -> str:
        if self.relative:
            digits = 2 if self.high - self.low >= 0.03 else 3
            return f"{self.label}: x{self.value:.{digits}f}, {self.low:.{digits}f} to {self.high:.{digits}f}"
        return f"{self.label}: {self.value:+.3g}, {self.low:+.3g} to {self.high:+.3g}"


@dataclass(frozen=True)
class Effects:
    """Σ weight (feature − centre), which is added to the logarithm of a prediction or, unless `relative`, to it."""

    features: tuple[Feature, ...]
    centres: Array
    weights: Array
    errors: Array  # the weights' standard errors
    relative: bool

    @classmethod
    def fitted(
        cls, features: Sequence[Feature], columns: Columns, weights: Array, errors: Array, relative: bool
    ) -> Self:
        """Centred on these tests. An optional input learns how far it moves those that have it."""
        shifts = matrix(features, columns) * weights if features else np.empty((1, 0))
        marked, names = list(features), [feature.name for feature in features]
        for name in input_names(feature for feature in features if feature.typical is not None):
            own = shifts[~np.isnan(columns[name])][:, np.equal(names, name)].sum(axis=1)
            marked[names.index(name)] = replace(
                features[names.index(name)], absence_variance=float(own.var())
            )
        return cls(tuple(marked), centres(features, columns), weights, errors, relative)

    def shifts(self, columns: Columns) -> dict[str, Array]:
        """By input, in operations that the tracer follows."""
        shifts: dict[str, Any] = {}
        for feature, centre, weight in zip(
            self.features, self.centres.tolist(), self.weights.tolist(), strict=True
        ):
            shifts[feature.name] = shifts.get(feature.name, 0.0) + weight * (feature.values(columns) - centre)
        return shifts

    def variance(self, columns: Columns) -> Array | float:
        """From absent inputs, and from the uncertainty of a level's weight, which is large for a rare one."""
        levels = [(f, error) for f, error in zip(self.features, self.errors.tolist(), strict=True) if f.word]
        uncertain = sum(np.square(error * feature.values(columns)) for feature, error in levels)
        return absence_variance(self.features, columns) + uncertain

    def records(self, problem: Problem) -> list[Effect]:
        records = []
        for feature, weight, error in zip(self.features, self.weights, self.errors, strict=True):
            label, step = self._change(feature, problem.quantity(feature.name))
            shifts = step * (weight + REACH * error * np.array([0, -1, 1]))
            value, low, high = (np.exp(shifts) if self.relative else shifts).tolist()
            records.append(Effect(feature.name, label, value, low, high, self.relative))
        return records

    def _change(self, feature: Feature, quantity: Quantity) -> tuple[str, float]:
        """A change of one input in words, and the step that its feature then takes."""
        if feature.level == ABSENT:
            return f"{feature.name} absent", 1.0
        if feature.level is not None:
            return f"{feature.name} = {feature.word}{self._reference(quantity)}", 1.0
        if feature.offset:
            longer = 10 * feature.offset
            return f"{feature.name} from 0 to {quantity.show(longer)}", float(np.log1p(10))
        if feature.log:
            return f"{feature.name} doubled", float(np.log(2))
        assert feature.low is not None and feature.high is not None
        step = float(10 ** np.floor(np.log10((feature.high - feature.low) / 3)))  # the tested range, or less
        return f"{feature.name} up by {quantity.show(step)}", step

    def _reference(self, quantity: Quantity) -> str:
        own = [f for f in self.features if f.name == quantity.name and f.level != ABSENT]
        others = [word for word in quantity.choices if word not in {feature.word for feature in own}]
        return f", against {others[0]}" if len(others) == 1 else ""

    def formula(self) -> list[str]:
        """A summand a line."""
        lines = []
        for feature, centre, weight in zip(self.features, self.centres, self.weights, strict=True):
            term = (
                f"({feature.label} {'+' if centre < 0 else '-'} {abs(centre):.4g})"
                if centre
                else feature.label
            )
            remark = f"  # {feature.remark}" if feature.remark else ""
            lines.append(f"{'-' if weight < 0 else '+'} {abs(weight):.4g} * {term}{remark}")
        return lines

    def to_state(self) -> dict[str, Any]:
        arrays = {key: getattr(self, key).tolist() for key in ("centres", "weights", "errors")}
        return {"features": [f.to_state() for f in self.features], **arrays, "relative": self.relative}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        centres, weights, errors = (np.array(state[key], float) for key in ("centres", "weights", "errors"))
        features = tuple(Feature(*feature) for feature in state["features"])
        return cls(features, centres, weights, errors, bool(state["relative"]))


@dataclass(frozen=True)
class AdjustedPredictor(Predictor):
    """A base, times a factor for each of the user's own variables."""

    kind: ClassVar[str] = "adjusted"

    problem: Problem
    base: Predictor = field()
    own: Effects

    def estimate(self, columns: Columns) -> Estimate:
        median, variance, terms = self.base.estimate(columns)
        for name, shift in self.own.shifts(columns).items():
            part = np.exp(shift) if self.relative else shift
            median = median * part if self.relative else median + part
            terms = {**terms, f"{name} {'factor' if self.relative else 'shift'}": part}
        return Estimate(median, variance + self.own.variance(columns), terms)

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.base.inputs, *input_names(self.own.features)]))

    @property
    def method(self) -> str:
        return f"{self.base.method}, with the effects of {', '.join(input_names(self.own.features))}"

    @property
    def effects(self) -> list[Effect]:
        return [*self.base.effects, *self.own.records(self.problem)]

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return self.base.recipe()

    def describe(self) -> str:
        heading = "ln(factor of your own variables) =" if self.relative else "shift by your own variables ="
        return "\n".join([self.base.describe(), "\n    ".join([heading, *self.own.formula()])]).strip()

    def to_state(self) -> dict[str, Any]:
        return {"base": predictor_to_state(self.base), "effects": self.own.to_state()}

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        return cls(
            problem, predictor_from_state(problem, state["base"]), Effects.from_state(state["effects"])
        )


def with_effects(
    problem: Problem, columns: Columns, series: Indices, base: Predictor, names: Iterable[str]
) -> Predictor:
    """`base` as it is, with the effects that the inputs `names` have on its errors. Just `base` if none varies."""
    errors = base.errors(columns[problem.target.name], base.median(columns))
    scale = 1.0 if base.relative else float(errors.std()) / NUMBER_SPREAD
    features, spreads = effect_features(map(problem.quantity, names), columns, scale)
    if not features:
        return base
    # An extra may go along with an input whose effect the base has wrong, so those effects are left free too.
    sizes = [name for name in base.inputs if columns[name].min() > 0 and not problem.quantity(name).choices]
    rows = matrix([*features, *(Feature(name, log=True) for name in sizes)], columns)
    all_spreads = np.concatenate([spreads, np.full(len(sizes), EXPONENT_SPREAD * scale)])
    fit = regress(rows, errors, series, np.zeros_like(all_spreads), all_spreads, scale)
    own = slice(len(features))
    return AdjustedPredictor(
        problem, base, Effects.fitted(features, columns, fit.weights[own], fit.errors[own], base.relative)
    )


def effect_features(
    quantities: Iterable[Quantity], columns: Columns, scale: float = 1.0
) -> tuple[list[Feature], Array]:
    """The features that vary among these tests, and the prior deviations of their weights."""
    features, spreads = [], []
    for quantity in quantities:
        values = columns[quantity.name]
        if np.isnan(values).all():
            continue
        own = linear_features(quantity, values, bool(np.nanmax(values) >= WIDE_RANGE * np.nanmin(values)))
        for feature in own:
            if (deviation := feature.values(columns).std()) > 0 and np.ptp(feature.values(columns)):
                level_spread = LEVEL_SPREAD * min(1.0, FEW_LEVELS / len(own)) ** 0.25
                features.append(feature)
                spreads.append(NUMBER_SPREAD / deviation if feature.level is None else level_spread)
    return features, scale * np.array(spreads)


def linear_features(quantity: Quantity, values: Array, log: bool) -> list[Feature]:
    """A category's commonest level is the reference, and has none.

    A number may go as far again beyond its tested range, or a tenfold if it acts through its logarithm.
    """
    first, *others = features = features_of(quantity, values, log)
    if quantity.choices:
        commonest = np.bincount(values[~np.isnan(values)].astype(int)).argmax()
        return [feature for feature in features if feature.level != commonest]
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    low, high = (low / 10, high * 10) if first.log else (2 * low - high, 2 * high - low)
    return [replace(first, low=low, high=high), *others]


def centres(features: Sequence[Feature], columns: Columns) -> Array:
    """Where each feature has no effect: at a number's mean, and at a category's reference."""
    return np.array([f.values(columns).mean() if f.level is None else 0.0 for f in features])
