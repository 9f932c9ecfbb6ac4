"""The base of a problem that has no form: a power law, or a linear fit, with priors and a level for each series."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Columns, Indices
from frpbond.models.predictors.effects import Effect, Effects, effect_features, linear_features
from frpbond.models.predictors.features import Feature, floored, input_names, matrix, positive_floor
from frpbond.models.predictors.protocol import RECOMMENDED, Estimate, Predictor
from frpbond.models.random_effects import regress
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

MAX_SPREAD = 0.5  # of an exponent of a table's power law, and of what any other input does to the logarithm
EXPOSURE_SPREAD = 0.5  # an exposure's effect is expected to be this share of an extra's
# Damage slows with time: ln(strength) follows ln(duration + DURATION_OFFSET), with this prior exponent.
DURATION_OFFSET, DURATION_PRIOR = 30.0, (-0.05, 0.06)
MIN_ADVANTAGE = 4.0  # in log-likelihood, for a positive target to take a linear fit in place of a power law

Priors = dict[Feature, tuple[float, float]]  # each weight's mean and deviation


@dataclass(frozen=True)
class PowerLawPredictor(Predictor):
    """`level` plus the effects of all the inputs is the target's logarithm or, unless `relative`, the target."""

    kind: ClassVar[str] = "power-law"

    problem: Problem
    level: float
    own: Effects
    floor: float | None = None  # keeps a linear fit to a positive target positive

    @classmethod
    def fit(cls, problem: Problem, columns: Columns, series: Indices, log: bool | None = None) -> Self:
        """With `log` None a positive target gets the power law, unless a linear fit is plainly the likelier."""
        measured = columns[problem.target.name]
        if log is None and measured.min() > 0:
            power, linear = (cls.fit(problem, columns, series, choice) for choice in (True, False))
            advantage = linear._log_likelihood(columns) - power._log_likelihood(columns)
            return linear if advantage > MIN_ADVANTAGE + 0.02 * len(measured) else power
        relative = bool(log)
        targets = np.log(measured) if relative else measured
        priors = _priors(problem, columns, relative, float(targets.std()) or 1.0)
        features = list(priors)
        rows = matrix(features, columns) if features else np.empty((len(measured), 0))
        means, spreads = np.reshape(list(priors.values()), (-1, 2)).T
        fit = regress(rows, targets, series, means, spreads, None if problem.from_table else 1.0)
        own = Effects.fitted(features, columns, fit.weights, fit.errors, relative)
        level = fit.intercept + float(own.centres @ fit.weights)
        return cls(problem, level, own, None if relative else positive_floor(measured))

    def estimate(self, columns: Columns) -> Estimate:
        shifts = self.own.shifts(columns)
        # The first summand gives a law of no inputs its number of rows.
        total = sum(shifts.values(), np.where(np.isnan(columns[self.inputs[0]]), self.level, self.level))
        median = np.exp(total) if self.relative else floored(total, self.floor)
        extras = {name: shift for name, shift in shifts.items() if self.problem.quantity(name).extra}
        terms = {f"{name} factor": np.exp(shift) for name, shift in extras.items()} if self.relative else {}
        return Estimate(median, self.own.variance(columns), terms)

    def _log_likelihood(self, columns: Columns) -> float:
        """Of the tests, but for a constant, if the errors on its scale are normal."""
        measured = columns[self.problem.target.name]
        variance = float(np.mean(self.errors(measured, self.median(columns)) ** 2))
        jacobian = np.log(measured).sum() if self.relative else 0.0
        return float(-len(measured) / 2 * np.log(max(variance, 1e-300)) - jacobian)

    @property
    def relative(self) -> bool:
        return self.own.relative

    @property
    def inputs(self) -> tuple[str, ...]:
        return input_names(self.own.features) or (self.problem.inputs[0].name,)

    @property
    def method(self) -> str:
        if not self.relative:
            return "a linear fit with series effects"
        return f"a power law with {'priors from mechanics and ' * bool(self.problem.exponents)}series effects"

    @property
    def effects(self) -> list[Effect]:
        """Those of the exposures, the extras and the categories."""
        problem = self.problem
        shown = {q.name for q in problem.inputs if q.extra or q.choices or q.name in problem.exposures}
        return [effect for effect in self.own.records(problem) if effect.name in shown]

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return RECOMMENDED, {}

    def describe(self) -> str:
        result = f"ln({self.problem.target.name})" if self.relative else self.problem.target.name
        floor = [] if self.floor is None else [f"# and at least {self.floor:.4g}"]
        return "\n    ".join([f"{result} = {self.level:.4g}", *self.own.formula(), *floor])

    def to_state(self) -> dict[str, Any]:
        return {"level": self.level, "effects": self.own.to_state(), "floor": self.floor}

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        return cls(problem, float(state["level"]), Effects.from_state(state["effects"]), state["floor"])


def _priors(problem: Problem, columns: Columns, relative: bool, deviation: float) -> Priors:
    """`deviation` is that of what is fitted."""
    usable = problem.usable_inputs(columns)
    exponents: Mapping[str, tuple[float, float]] = {}
    if problem.exponents:
        exponents = problem.exponents([quantity.name for quantity in usable])
    priors: Priors = {}
    for quantity in usable:
        name, values = quantity.name, columns[quantity.name]
        if name in exponents:
            priors[linear_features(quantity, values, log=True)[0]] = exponents[name]
        elif name in problem.exposures[:1]:
            priors |= (
                {Feature(name, log=True, offset=DURATION_OFFSET): DURATION_PRIOR} if values.any() else {}
            )
        elif problem.from_table:
            priors |= _table_priors(quantity, columns, relative, deviation)
        elif quantity.extra:
            features, spreads = effect_features([quantity], columns)
            priors |= {feature: (0.0, spread) for feature, spread in zip(features, spreads, strict=True)}
        else:
            # An exposure that is left out is 0, and must not count for less than the mildest that was tested.
            features, spreads = effect_features([quantity], columns, EXPOSURE_SPREAD)
            held = (replace(feature, low=float(values.min())) for feature in features)
            priors |= {feature: (0.0, spread) for feature, spread in zip(held, spreads, strict=True)}
    return priors


def _table_priors(quantity: Quantity, columns: Columns, relative: bool, deviation: float) -> Priors:
    """Any one input might account for all of the target's deviation."""
    priors = {}
    for feature in linear_features(quantity, columns[quantity.name], relative):
        if np.ptp(values := feature.values(columns)):
            step = float(values.std()) if feature.level is None else 1.0
            limit = MAX_SPREAD / (1.0 if feature.log else step) if relative else np.inf
            priors[feature] = 0.0, min(deviation / step, limit)
    return priors
