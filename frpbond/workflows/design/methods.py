"""The two ways to a design resistance: a code's own rule, or a fitted model's 5% fractile over a partial factor."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from frpbond.arrays import Array, Columns, Mask, row_count
from frpbond.equations.equation import Equation, Terms
from frpbond.equations.scores import score
from frpbond.errors import InputError, option
from frpbond.evaluate.reliability import BETA, MANY_TESTS, MIN_TESTS, ModelError, input_cov
from frpbond.models.assumptions import read_by_equation, read_by_predictor, stand_ins
from frpbond.models.catalogue import find_model, ready_names
from frpbond.models.model import Model
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.units import equation_unit, factor

STRESS_LIMIT = Quantity("ffu", "stress allowed in the FRP", "MPa", (10, 10_000), required=False)
K_FRACTILE = 1.645  # deviations from the median to the 5% fractile


class Resistance(NamedTuple):
    value: Array  # in the load's unit; NaN where the method gives none
    in_domain: Mask
    gamma: Array
    terms: Terms  # a code's in N, mm and MPa; a model's own


@dataclass(frozen=True, eq=False)
class Method(ABC):
    subject: Problem  # as `predict` knows it
    model: Model  # what predicts a test of the member
    gamma: float | None
    beta: float | None
    code: Equation | None

    @property
    @abstractmethod
    def stated(self) -> Problem:
        """The member as this method knows it."""

    @cached_property
    def problem(self) -> Problem:
        """With the load, and whatever else only a design takes, among its inputs."""
        return with_design_inputs(self.stated)

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def rule(self) -> Equation | None:
        """What holds the method's requirements, and the terms to show."""

    @abstractmethod
    def resistance(self, columns: Columns) -> Resistance: ...

    @abstractmethod
    def rule_terms(self, columns: Columns, resistance: Resistance, bare: Array) -> Terms:
        """The terms of `rule`, given the resistance with and without the FRP."""

    @abstractmethod
    def inputs_read(self, columns: Columns) -> set[str]: ...

    @abstractmethod
    def basis(self) -> str:
        """What its resistance is, in words."""

    def assumptions(self, columns: Columns) -> list[str]:
        """A problem starts those that concern a single equation with its name."""
        own = {quantity.name: columns[quantity.name] for quantity in self.stated.inputs}
        others = tuple(f"{e.name}: " for e in self.problem.equations if e.name != self.name)
        assumed = (text for text in self.stated.assumptions(own) if not text.startswith(others))
        return [text.removeprefix(f"{self.name}: ") for text in assumed]

    def force(self, columns: Columns) -> Array | float:
        """From the target's unit to the load's."""
        force = self.subject.sizing.force
        return force(columns) if force else 1.0

    @property
    def caps_stress(self) -> bool:
        """Whether ffu is a stress that the engineer allows, and not a strength that the method reads."""
        return STRESS_LIMIT in self.problem.inputs

    @property
    def load_scale(self) -> float:
        """From the load's unit to the equations'."""
        unit = self.problem.quantity("load").unit
        return factor(unit, equation_unit(unit))


@dataclass(frozen=True, eq=False)
class ByCode(Method):
    """`gamma` is a further factor, beside the code's own."""

    code: Equation

    @classmethod
    def of(cls, problem: Problem, code: Equation, gamma: float | None = None) -> Self:
        unfactored = code.unfactored if code.unfactored in ready_names(problem) else RECOMMENDED
        return cls(problem, find_model(problem.name, unfactored), gamma, None, code)

    @property
    def stated(self) -> Problem:
        assert self.subject.by_code is not None
        return self.subject.by_code

    @property
    def name(self) -> str:
        return self.code.name

    @property
    def rule(self) -> Equation:
        return self.code

    def resistance(self, columns: Columns) -> Resistance:
        outcome, rows = self.problem.evaluate(self.code, columns), row_count(columns)
        value, gamma = outcome.value, np.full(rows, self.gamma or 1.0)
        if bare := self.subject.sizing.bare:
            without = np.logical_or.reduce([columns[name] == 0 for name in self.subject.solvable])
            value = np.where(without & ~np.isnan(value), outcome.terms[bare] / self.load_scale, value)
        return Resistance(value / gamma, np.ones(rows, dtype=bool), gamma, outcome.terms)

    def rule_terms(self, columns: Columns, resistance: Resistance, bare: Array) -> Terms:
        return resistance.terms

    def inputs_read(self, columns: Columns) -> set[str]:
        return read_by_equation(self.problem, self.code, columns)

    def basis(self) -> str:
        text = f"By {self.code.title}, with its own factors, from specified strengths"
        text += f", and a further factor of {self.gamma:g}." if self.gamma else "."
        if measured := score(self.subject.name, self.code):
            text += (
                f" Of {measured.tests:,} published tests, {measured.below:.1%} fell below its design value."
            )
        return f"{text} The code itself was not at hand: check this against it."


@dataclass(frozen=True, eq=False)
class FromTests(Method):
    """Either `gamma` is given, or it is found for each member so as to reach the reliability index `beta`."""

    scatter: Mapping[str, float] = field(default_factory=dict)  # the inputs' CoVs

    def __post_init__(self) -> None:
        if self.model.interval is None:
            raise InputError(
                f"{self.name} has no 5% fractile to design with: use a model that was fitted to tests"
                + _or_a_code(self.subject)
            )
        if self.models[-1].interval is None:
            raise InputError(
                f"{self.name} is a learner with no mechanics behind it, which is no basis for a design: "
                f"train it again with its default base{_or_a_code(self.subject)}"
            )

    @property
    def stated(self) -> Problem:
        return self.model.problem

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def rule(self) -> Equation | None:
        return self.subject.sizing.rules

    @cached_property
    def models(self) -> tuple[Model, ...]:
        """A learner with no form or equation under it can be far out, so `recommended` must agree with it."""
        predictor = self.model.predictor
        if predictor.form or predictor.equation or not ready_names(self.subject):
            return (self.model,)
        return self.model, find_model(self.subject.name)

    @np.errstate(all="ignore")
    def resistance(self, columns: Columns) -> Resistance:
        results = [model.formula(columns) for model in self.models]
        gamma = np.full(row_count(columns), self.gamma) if self.gamma else self._gamma(columns, results[0])
        lower = np.min([result["lower"] for result in results], axis=0)
        value = lower * self.force(columns) / gamma
        terms = self.models[-1].predictor.estimate(columns).terms
        sound = self.model.is_sound(results[0], columns)
        return Resistance(np.where(sound, value, np.nan), results[0]["in_domain"], gamma, dict(terms))

    def _gamma(self, columns: Columns, results: Columns) -> Array:
        """The 5% fractile over EN 1990's design value."""
        model, card = self.model, self.model.card
        assert model.interval is not None
        assert self.beta is not None
        # A Bayesian update's interval allows for the number of its tests already.
        tests = MANY_TESTS if model.predictor.posterior is not None else card.rows
        if tests < MIN_TESTS:
            raise InputError(
                f"{self.name} has too few tests for a reliability index: give {option('--gamma G')}"
            )
        level = math.log(card.accuracy[0].bias or 1.0) if card.accuracy else 0.0
        share = results["lower"] / results["predicted"]
        variance = max(model.interval.variance - level**2, 0.0) + model.predictor.estimate(columns).variance
        # Where the measured fractile lies lower than a lognormal's, it sets the deviation.
        deviation = np.maximum(np.sqrt(variance), (level - np.log(share)) / K_FRACTILE)
        error = ModelError(np.exp(level + deviation**2 / 2), deviation, tests)
        cov = input_cov(lambda c: model.predictor.median(c) * self.force(c), columns, self.scatter)
        return share / error.factor(self.beta, cov)

    @np.errstate(all="ignore")
    def rule_terms(self, columns: Columns, resistance: Resistance, bare: Array) -> Terms:
        if self.rule is None:
            return {}
        supplied = {"gamma": resistance.gamma, "R0": bare * self.load_scale}
        if "Le" in self.rule.parameters:
            supplied["Le"] = (resistance.terms if "Le" in resistance.terms else self._reference(columns))[
                "Le"
            ]
        return self.rule.function(
            **{
                s: supplied[s] if s in supplied else self.problem.symbol(s, columns)
                for s in self.rule.parameters
            }
        )

    def _reference(self, columns: Columns) -> Terms:
        return self.problem.evaluate(self.subject.equation(self.subject.reference), columns).terms

    def inputs_read(self, columns: Columns) -> set[str]:
        read = read_by_equation(self.problem, self.rule, columns) if self.rule else set()
        return read.union(*(read_by_predictor(self.problem, m.predictor, columns) for m in self.models))

    def assumptions(self, columns: Columns) -> list[str]:
        return [*stand_ins(self.problem, self.model.predictor, columns), *super().assumptions(columns)]

    def basis(self) -> str:
        text = f"By the model {self.name}, from mean strengths. {self.model.card.summary()}"
        if len(self.models) > 1:
            text += (
                f" It has no mechanics behind it, so the fractile of {RECOMMENDED} holds where that is lower."
            )
        if self.beta:
            covs = ", ".join(f"{name} {cov:g}" for name, cov in self.scatter.items())
            text += f" Its factor gamma reaches a reliability index of {self.beta:g} by EN 1990, Annex D"
            text += f", with these CoVs: {covs}." if covs else "."
        return text


def codes(problem: Problem) -> dict[str, Equation]:
    """By name, and by the name of the unfactored equation."""
    rules = problem.by_code.equations if problem.by_code else ()
    return {code.unfactored: code for code in rules} | {code.name: code for code in rules}


def usable_codes(problem: Problem) -> list[Equation]:
    return [code for code in (problem.by_code.equations if problem.by_code else ()) if not code.unavailable]


def with_design_inputs(problem: Problem) -> Problem:
    """Where the problem has no ffu of its own, that is the stress allowed."""
    load = Quantity("load", "design load", problem.target.unit, (0.001, 20_000), required=False)
    inputs = {q.name: q for q in problem.inputs}
    for quantity in (STRESS_LIMIT, *(problem.by_code.inputs if problem.by_code else ()), load):
        inputs.setdefault(quantity.name, quantity)
    return replace(problem, inputs=tuple(inputs.values()))


def find_method(
    problem: Problem,
    model: str | Path | Model | None,
    gamma: float | None,
    beta: float | None,
    scatter: Mapping[str, float],
) -> Method:
    if gamma and beta:
        raise InputError(f"give {option('--gamma G')} or {option('--beta B')}, not both")
    if model is None:
        from_tests = (gamma or beta) and problem.shipped
        model = RECOMMENDED if from_tests else problem.sizing.code or RECOMMENDED
    if not isinstance(model, str) or model not in codes(problem):
        beta = None if gamma else beta or BETA
        return FromTests(
            problem, find_model(problem.name, model), gamma, beta, None, {**problem.sizing.scatter, **scatter}
        )
    code = codes(problem)[model]
    if code.unavailable:
        raise InputError(f"{code.name} gives no design for {problem.name}: {code.unavailable}")
    if beta or scatter:
        raise InputError(
            f"{code.name} has its own factors: a reliability index needs a model fitted to tests"
        )
    return ByCode.of(problem, code, gamma)


def _or_a_code(problem: Problem) -> str:
    names = ", ".join(code.name for code in usable_codes(problem))
    return f", or a code ({names})" * bool(names)
