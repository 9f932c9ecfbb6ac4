"""A design resistance from tests: a fitted model's 5% fractile over a partial factor."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, row_count
from frpbond.equations.equation import Equation, Terms
from frpbond.errors import InputError, option
from frpbond.evaluate.reliability import MANY_TESTS, MIN_TESTS, ModelError, input_cov
from frpbond.models.assumptions import read_by_equation, read_by_predictor, stand_ins
from frpbond.models.catalogue import find_model, ready_names
from frpbond.models.model import Model
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.problem import Problem
from frpbond.workflows.design.by_code import usable_codes
from frpbond.workflows.design.method import Method, Resistance

K_FRACTILE = 1.645  # deviations from the median to the 5% fractile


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
        results = [self._results(model, columns) for model in self.models]
        gamma = np.full(row_count(columns), self.gamma) if self.gamma else self._gamma(columns, results[0])
        lower = np.min([result["lower"] for result in results], axis=0)
        value = lower * self.force(columns) / gamma
        terms = self.models[-1].predictor.estimate(columns).terms
        sound = self.model.is_sound(results[0], columns)
        return Resistance(np.where(sound, value, np.nan), results[0]["in_domain"], gamma, dict(terms))

    def _results(self, model: Model, columns: Columns) -> dict[str, Any]:
        """Without its FRP a beam is plain reinforced concrete, which the form's analysis covers untested."""
        results = model.formula(columns)
        if self.subject.sizing.bare and model.interval and model.predictor.form:
            plain = self.without_frp(columns)
            lower = model.interval.fractiles(results["predicted"], 0.0, 0.0)[0]
            results |= {
                "lower": np.where(plain, lower, results["lower"]),
                "in_domain": plain | results["in_domain"],
            }
        return results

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
            text += f" Its factor gamma is set for a reliability index of {self.beta:g} by EN 1990, Annex D"
            text += f", with these CoVs: {covs}." if covs else "."
        return text


def _or_a_code(problem: Problem) -> str:
    names = ", ".join(code.name for code in usable_codes(problem))
    return f", or a code ({names})" * bool(names)
