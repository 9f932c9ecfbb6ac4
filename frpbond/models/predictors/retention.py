"""The share of its strength that a specimen keeps after an exposure, where the tests include unexposed controls."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask
from frpbond.evaluate.splits import replicate_groups
from frpbond.models.predictors import predictor_from_state, predictor_to_state
from frpbond.models.predictors.protocol import Estimate, Predictor
from frpbond.problems.problem import Problem


@dataclass(frozen=True)
class RetentionPredictor(Predictor):
    """It predicts as its base does, and adds the terms `unexposed` and `retention`."""

    kind: ClassVar[str] = "retention"

    problem: Problem
    base: Predictor = field()
    control: dict[str, float]  # each exposure of a typical control

    def estimate(self, columns: Columns) -> Estimate:
        median, variance, terms = self.base.estimate(columns)
        unexposed = self.base.median({**columns, **{n: 0 * columns[n] + x for n, x in self.control.items()}})
        if (duration := self.problem.exposures[0]) in self.control:
            unexposed = np.where(columns[duration] == 0, median, unexposed)
        return Estimate(median, variance, {**terms, "unexposed": unexposed, "retention": median / unexposed})

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.base.inputs, *self.control]))

    @property
    def method(self) -> str:
        return self.base.method

    def unit(self, term: str) -> str:
        return self.problem.target.unit if term == "unexposed" else self.base.unit(term)

    def fine_tuned(self, columns: Columns, measured: Array, **settings: Any) -> Self:
        return replace(self, base=self.base.fine_tuned(columns, measured, **settings))

    def recipe(self) -> tuple[str, dict[str, Any]]:
        return self.base.recipe()

    def describe(self) -> str:
        control = ", ".join(f"{name} = {value:g}" for name, value in self.control.items())
        return f"{self.base.describe()}\n# the retention is the prediction over that for {control}".strip()

    def to_state(self) -> dict[str, Any]:
        return {"base": predictor_to_state(self.base), "control": self.control}

    @classmethod
    def from_state(cls, problem: Problem, state: dict[str, Any]) -> Self:
        control = {name: float(value) for name, value in state["control"].items()}
        return cls(problem, predictor_from_state(problem, state["base"]), control)


def controls(problem: Problem, columns: Columns) -> Mask:
    """The tests of no duration or, in a table without durations, of no exposure at all."""
    exposed = np.array([columns[name] != 0 for name in problem.exposures])
    return ~exposed[0] if exposed[0].any() else exposed.sum(axis=0) == 0


def with_retention(problem: Problem, columns: Columns, predictor: Predictor) -> Predictor:
    """Just `predictor`, unless these tests hold both controls and exposed specimens."""
    if not problem.exposures or (unexposed := controls(problem, columns)).all() or not unexposed.any():
        return predictor
    varying = [name for name in problem.exposures if np.ptp(columns[name])]
    control = {name: float(np.quantile(columns[name][unexposed], 0.5, method="lower")) for name in varying}
    return RetentionPredictor(problem, predictor, control)


def retention_notes(
    problem: Problem, columns: Columns, series: Indices | None, predictor: Predictor
) -> list[str]:
    """The retention of the exposed tests: as predicted, and as measured on those that have controls of their own."""
    if not problem.exposures or (predicted := predictor.estimate(columns).terms.get("retention")) is None:
        return []
    unexposed, logarithms = controls(problem, columns), np.log(columns[problem.target.name])
    alike = {
        q.name: columns[q.name] for q in problem.inputs if q.name not in problem.exposures and not q.extra
    }
    groups = replicate_groups(alike | ({} if series is None else {"series": series.astype(float)}))
    counts = np.bincount(groups, unexposed)[groups]
    matched = ~unexposed & (counts > 0)
    control_means = np.bincount(groups, logarithms * unexposed)[groups[matched]] / counts[matched]
    note = (
        f"Retention, from {unexposed.sum():,} unexposed controls: the model gives the exposed tests "
        f"{_span(np.asarray(predicted)[~unexposed])}."
    )
    if matched.any():
        measured = _span(np.exp(logarithms[matched] - control_means))
        note += f" The {matched.sum():,} that have controls of their own kept {measured}."
    return [note]


def _span(ratios: Array) -> str:
    return f"a median of {np.median(ratios):.0%} ({ratios.min():.0%} to {ratios.max():.0%})"
