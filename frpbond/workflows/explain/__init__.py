"""How a model's inputs act: sensitivity, importance, Shapley values, response curves, and removal of inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.errors import InputError, option
from frpbond.evaluate import importance, sensitivity
from frpbond.models.model import Model
from frpbond.results import COLUMN_WIDTH, Table, Tabular
from frpbond.tables.account import Reading
from frpbond.tables.faults import counted
from frpbond.workflows.explain.probe import Probe
from frpbond.workflows.explain.removal import remove_inputs
from frpbond.workflows.explain.shapley import MAX_INPUTS, ShapleyValues, sample_size
from frpbond.workflows.recipes import Progress

if TYPE_CHECKING:
    from frpbond.tables.specimens import Specimens

MAX_SPECIMENS = 5000  # more are thinned: they would not change the summaries
CURVES, CURVE_POINTS = 200, 60
FIGURES = ("shapley", "importance", "responses")
CORRECTIONS = {"correction", "calibration"}  # the terms by which a predictor adjusts its base

MEANINGS = {
    "sensitivity": "the % change in the prediction for 1% more of the input",
    "base": "the part of that which comes from the base",
    "correction": "the part that the correction adds",
    "effect": "its signed share of the change that the inputs' spread makes",
    "shapley": "its mean absolute Shapley value, in the target's unit",
    "weights": "its share of the network's weights",
    "shuffled": "the rise in RMSE when it is shuffled among the tests",
}


class Response(NamedTuple):
    values: Array  # across the input's range
    curves: Array  # specimens by values
    base: Array | None  # the same without the correction


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Tabular):
    """A model seen at some tests or, without them, at typical specimens of its domain. Arrays follow `names`."""

    model: Model
    tests: Columns | None = None  # the inputs and the target
    series: Indices | None = None
    reading: Reading | None = None
    seed: int = 0
    removal: Table | None = None  # if it was asked for

    @cached_property
    def names(self) -> list[str]:
        """The inputs that the model reads and that these specimens have. A setting counts only if it varies."""
        inputs = self.model.predictor.inputs if row_count(self._specimens) else ()
        read = [(q, self._specimens[q.name]) for q in self.model.problem.inputs if q.name in inputs]
        return [q.name for q, v in read if (len(np.unique(v)) > 1 if q.setting else not np.isnan(v).all())]

    @cached_property
    def sensitivity(self) -> Array:
        """The median of S = (ΔA/A) / (ΔF/F) over the specimens. NaN for a category."""
        return self.probe.sensitivity()

    @cached_property
    def base_sensitivity(self) -> Array | None:
        """The same for the base alone, if the model corrects one."""
        return self._base.sensitivity() if self._base else None

    @cached_property
    def correction(self) -> Array | None:
        """At each specimen, the prediction over the base's or, for a target that may be negative, less the base's."""
        if not self._base:
            return None
        whole, base = (probe.predict(probe.rows) for probe in (self.probe, self._base))
        return whole / base if self.model.predictor.relative else whole - base

    @cached_property
    def effect(self) -> Array:
        """Each input's signed share of the change that its spread makes to the prediction."""
        return importance.signed_importance(
            self.probe.predict_or_mean, self.probe.rows, self.probe.categories
        )

    @cached_property
    def weight_importance(self) -> Array | None:
        """Each input's share by the weights, if the model holds a network."""
        predictor = self.model.predictor
        if (layers := getattr(predictor.estimator, "layers_", None)) is None:
            return None
        shares, owners = importance.weight_importance(layers), np.array(predictor.estimator_inputs)
        return np.array([shares[owners == name].sum() for name in self.names])

    @cached_property
    def permutation_importance(self) -> Array | None:
        """Repeats by inputs: the rise in RMSE when an input is shuffled among the tests, if there are tests."""
        if self.tests is None:
            return None
        measured, probe = self._specimens[self.model.problem.target.name], self.probe
        return importance.permutation_importance(probe.predict_or_mean, probe.rows, measured, seed=self.seed)

    @cached_property
    def shapley(self) -> ShapleyValues:
        """The Shapley values of every test."""
        if self.tests is None or row_count(self.tests) == len(self.shapley_sample.values):
            return self.shapley_sample
        return ShapleyValues.at(self.probe, self.probe.matrix(self.tests), self.seed)

    @cached_property
    def shapley_sample(self) -> ShapleyValues:
        """Those of enough tests for the table and the figure."""
        rows = _thinned(len(self.probe.rows), sample_size(len(self.names)))
        return ShapleyValues.at(self.probe, self.probe.rows[rows], self.seed)

    @property
    def has_shapley(self) -> bool:
        return len(self.names) <= MAX_INPUTS

    @cached_property
    def responses(self) -> dict[str, Response]:
        """For each numeric input that varies, the most effective first."""
        rows, responses = self.probe.rows[_thinned(len(self.probe.rows), CURVES)], {}
        for place in map(int, importance.ranking(self.effect)):
            name, seen = self.names[place], self.probe.rows[:, place]
            low, high = self.model.domain.ranges.get(name, (np.nanmin(seen), np.nanmax(seen)))
            if low < high and place not in self.probe.categories:
                sweep = rows, place, np.linspace(low, high, CURVE_POINTS)
                base = sensitivity.response_curves(self._base.predict, *sweep) if self._base else None
                responses[name] = Response(
                    sweep[2], sensitivity.response_curves(self.probe.predict, *sweep), base
                )
        return responses

    @property
    def effects(self) -> Sequence[Any]:
        """What each of the user's own inputs does to the prediction, with its interval."""
        return self.model.predictor.effects

    def table(self) -> dict[str, Any]:
        """A row for each input, with the measures that this model and these specimens allow."""
        if not self.names:
            return {"input": []}
        shuffled, base = self.permutation_importance, self.base_sensitivity
        measures = {
            "input": self.names,
            "sensitivity": self.sensitivity,
            "base": base,
            "correction": None if base is None else np.round(self.sensitivity - base, 10) + 0.0,
            "effect": self.effect,
            "shapley": self.shapley_sample.importance if self.has_shapley else None,
            "weights": self.weight_importance,
            "shuffled": None if shuffled is None else shuffled.mean(axis=0),
        }
        return {name: values for name, values in measures.items() if values is not None}

    def summary(self) -> str:
        order = importance.ranking(self.effect)[:3].tolist() if self.names else []
        leaders = ", ".join(self.names[place] for place in order if self.effect[place])
        subject = f"{self.model.name} for {self.model.problem.name}, at {self._where}"
        return subject + f", moved most by {leaders}" * bool(leaders)

    @property
    def notes(self) -> list[str]:
        """What the table's columns mean, and how large the correction is."""
        if not self.names:
            return [f"{self._no_value}."]
        table = self.table()
        meanings = "; ".join(f"`{name}` is {meaning}" for name, meaning in MEANINGS.items() if name in table)
        shapley = self.shapley_sample.summary() if self.has_shapley else f"none for over {MAX_INPUTS} inputs"
        notes = [f"At {self._where}: {meanings}.", f"Shapley values: {shapley}."]
        if self._base and self.correction is not None:
            size = _correction_size(self.correction, self.model.predictor.relative)
            notes.append(f"The base is {self._base.predictor.method}. {size}")
        if (equation := self.model.predictor.equation) and equation.caution:
            notes.append(equation.caution)
        return notes

    def remarks(self) -> list[str]:
        return [*self.notes, *(f"Effect of {effect} (a 90% interval)." for effect in self.effects)]

    def plot(
        self, path: str | Path | None = None, *, figure: str | None = None, width: float = COLUMN_WIDTH
    ) -> Any:
        """A matplotlib figure, `width` mm wide, saved if there is a path (.png, .svg or .pdf).

        `figure` is "shapley", "importance" or "responses". By default it has all three.
        """
        from frpbond.report.explanation_figure import draw_explanation

        return draw_explanation(path, self, figure, width)

    @property
    def _where(self) -> str:
        return (
            "typical specimens of the domain"
            if self.tests is None
            else counted(row_count(self.tests), "test")
        )

    @property
    def _no_value(self) -> str:
        return f"{self.model.name} has no value at {self._where}: give tests to which it applies"

    @cached_property
    def _specimens(self) -> Columns:
        """Those for which the model has a value."""
        specimens = self.model.typical_specimens() if self.tests is None else self.tests
        with np.errstate(all="ignore"):
            known = np.flatnonzero(np.isfinite(self.model.predictor.median(specimens)))
        return take(specimens, known[_thinned(len(known), MAX_SPECIMENS)])

    @cached_property
    def probe(self) -> Probe:
        if not self.names:
            raise InputError(self._no_value)
        return Probe(self.model.problem, self.model.predictor, self._specimens, self.names)

    @cached_property
    def _base(self) -> Probe | None:
        """What lies under the outermost correction or calibration."""
        predictor, one = self.model.predictor, take(self._specimens, slice(1))
        while base := predictor.base:
            if CORRECTIONS & (predictor.estimate(one).terms.keys() - base.estimate(one).terms.keys()):
                return replace(self.probe, predictor=base)
            predictor = base
        return None


def explain(
    model: Model,
    tests: "Specimens | None" = None,
    *,
    removal: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Explanation:
    if tests is None:
        if removal:
            raise InputError(
                f"{option('--removal')} refits the model, so it needs tests: name them after the model"
            )
        return Explanation(model, seed=seed)
    found = Explanation(model, tests.columns, tests.series, tests.reading, seed)
    if not removal:
        return found
    return replace(
        found, removal=remove_inputs(model, found.probe, tests.columns, tests.series, found.effect, progress)
    )


def _correction_size(correction: Array, relative: bool) -> str:
    if np.allclose(correction, float(relative), rtol=0, atol=1e-12):
        return "The correction changes nothing."
    low, high = np.quantile(correction, (0.05, 0.95))
    change = f"multiplies it by {low:.3f} to {high:.3f}" if relative else f"adds {low:+.3g} to {high:+.3g}"
    return f"For nine specimens in ten, the correction {change}."


def _thinned(count: int, most: int) -> Indices:
    """At random, since a table's rows often repeat a pattern. Every call gives the same rows."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
