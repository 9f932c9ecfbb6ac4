"""A design: the answer, its limits with their verdicts, and what must be said beside it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.arrays import Columns
from frpbond.equations.equation import Equation
from frpbond.models.assumptions import unused_inputs
from frpbond.models.model import Prediction
from frpbond.problems.figure import Figure
from frpbond.problems.quantity import Quantity
from frpbond.problems.units import SYSTEM, display_unit, display_value
from frpbond.results import COLUMN_WIDTH, Tabular
from frpbond.workflows.design.method import Method
from frpbond.workflows.design.search import DOMAIN, STRENGTH, STRESS, Check, Search, Trials

GOVERNS = {
    STRENGTH: "Strength governs.",
    STRESS: "The limit on the FRP's stress governs.",
    DOMAIN: "The model's domain governs: less might do, but has no tests behind it.",
    "least value": "The least value that there can be is enough.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Design(Tabular):
    """Forces are in kN, moments in kN·m, lengths in mm and stresses in MPa."""

    search: Search
    value: float  # 0 where the member needs no FRP
    governs: str  # "strength", "FRP stress", "domain", "least value", or the name of a limit

    @cached_property
    def _answer(self) -> Trials:
        return self.search.trials(np.array([self.value]))

    @property
    def method(self) -> Method:
        return self.search.method

    @property
    def code(self) -> Equation | None:
        """The code that it follows, unless it rests on a fitted model."""
        return self.method.code

    @property
    def solved(self) -> str:
        return self.search.unknown.name

    @property
    def columns(self) -> Columns:
        """The member's inputs, with the answer among them."""
        return self._answer.columns

    @property
    def load(self) -> float:
        return self.search.load

    @property
    def resistance(self) -> float:
        return float(self._answer.resistance[0])

    @property
    def utilisation(self) -> float:
        return self.load / self.resistance

    @property
    def gamma(self) -> float | None:
        """What divides a model's 5% fractile, or a further factor on a code's resistance."""
        return self.method.gamma if self.code else float(self._answer.strength.gamma[0])

    @property
    def beta(self) -> float | None:
        """The reliability index from which `gamma` was found."""
        return self.method.beta

    @property
    def stress(self) -> float | None:
        """In the FRP under the load."""
        return _number(self._answer.stress[0])

    @property
    def area(self) -> float:
        """Of the FRP that carries that stress, in mm²."""
        return float(self._answer.area[0])

    @property
    def ffu(self) -> float | None:
        """The cap on that stress, apart from a code's own."""
        return _number(self._answer.allowed[0])

    @cached_property
    def prediction(self) -> Prediction:
        """Of a test of this member: by the model, or by the code without its factors."""
        model = self.method.model
        return model.predict_columns({q.name: self.columns[q.name] for q in model.problem.inputs}, ())

    @property
    def fractiles(self) -> tuple[float, float] | None:
        """A fitted model's 5% fractile and median, as loads."""
        if self.code or self.without_frp:
            return None
        force = float(np.squeeze(self.method.force(self.columns)))
        return self.prediction.lower * force, self.prediction.predicted * force

    @cached_property
    def without_minimum(self) -> float | None:
        """What would do without the least length or ratio, where that governs."""
        found = None if self.governs in GOVERNS else replace(self.search, minimum=False).solve()
        return found[0] if found and found[0] != self.value else None

    @property
    def checks(self) -> list[Check]:
        """The limits that apply, each with its value, bound and verdict."""
        checks = (check.at(0) for check in self._answer.checks)
        return [c for c in checks if not math.isnan(c.value - c.bound) and (c.value or c.bound)]

    @property
    def without_frp(self) -> bool:
        """Whether the resistance is that of the bare member, to which the method's other terms do not apply."""
        return self.value == 0 and bool(self.method.subject.sizing.bare)

    @property
    def figures(self) -> list[Figure]:
        """What else an engineer needs of the answer, such as an effective length or the mode of failure."""
        unknown, rule, figures = self.search.unknown, self.method.rule, []
        if unknown.derivation and self.value:
            quantity = self.method.problem.quantity(unknown.input)
            label = f"input {unknown.input} = {unknown.derivation.rule}"
            figures.append(Figure(replace(quantity, meaning=label), float(self.columns[unknown.input][0])))
        if rule and not self.without_frp:
            for name, label in rule.shown.items():
                quantity, values = self._answer.symbol(name)
                quantity = Quantity(name, label, quantity.unit, choices=rule.words.get(name, ()))
                figures += [Figure(quantity, float(values[0]))] * bool(quantity.choices or values[0] > 0)
        form = None if self.code or self.without_frp else self.method.model.predictor.form
        for name, words in (form.words if form else {}).items():
            quantity = Quantity(name, "governing failure", choices=words)
            figures.append(Figure(quantity, float(self._answer.strength.terms[name][0])))
        return figures

    @property
    def unused(self) -> list[str]:
        """The inputs that were given, and have no effect on the resistance."""
        return unused_inputs(self.method.problem, self.inputs_read, self.columns)

    @cached_property
    def inputs_read(self) -> set[str]:
        method, sizing = self.method, self.method.subject.sizing
        capped = {"ffu"} if method.caps_stress and sizing.area else set()
        derived = self.search.unknown.derivation.uses if self.search.unknown.derivation else ()
        return {"load", *derived} | capped | method.inputs_read(self.columns)

    @property
    def assumptions(self) -> list[str]:
        method, unknown = self.method, self.search.unknown
        given = (d for d in method.problem.derivations if d is not unknown.derivation)
        derived = [f"{d.gives} = {d.rule}" for d in given if all(name in self.columns for name in d.names)]
        return derived + method.assumptions(self.columns)

    @property
    def unconfirmed(self) -> list[str]:
        """The parts of the method that rest on no source that was opened."""
        parts = [self.method.rule.unconfirmed] if self.method.rule else []
        if equation := (None if self.code else self.method.model.predictor.equation):
            parts.append(equation.unconfirmed)
        return [part for part in (*parts, "EN 1990's method for gamma" * bool(self.beta)) if part]

    def show(self, value: float) -> str:
        """A value of the unknown, in the user's units and rounded to the safe side."""
        unknown, system = self.search.unknown, SYSTEM.get()
        number = unknown.rounded(display_value(value, unknown.quantity.unit, system))
        return f"{number:g} {display_unit(unknown.quantity.unit, system)}".strip()

    @property
    def extreme(self) -> str:
        return "Greatest" if self.search.unknown.falling else "Least"

    def headline(self) -> str:
        unknown = self.search.unknown
        if self.value == 0:
            return f"Least {unknown.input} = 0: the member needs none"
        return f"{self.extreme} {unknown.name} = {self.show(self.value)}  ({unknown.meaning})"

    def what_governs(self) -> str:
        text = GOVERNS.get(self.governs, f"The {self.governs} governs.")
        if self.without_minimum is None:
            return text
        if self.without_minimum == 0:
            return f"{text} Strength alone needs none."
        return f"{text} Strength alone needs {self.solved} = {self.show(self.without_minimum)}."

    def basis(self) -> str:
        """What the design rests on."""
        return " ".join(
            filter(None, (self.method.basis(), self.method.rule.note if self.method.rule else ""))
        )

    def cautions(self) -> list[str]:
        """What the engineer must still see to."""
        method, texts = self.method, []
        if method.subject.sizing.area and self.ffu is None and self.value and not self.code_checks_rupture:
            texts.append("Rupture is not checked, since no ffu is given.")
        unmeasured = (
            c for c in self._answer.checks if c.quantity.setting and np.isnan(c.value[0]) and self.value
        )
        texts += [f"The {c.name} is not checked, since no {c.quantity.name} is given." for c in unmeasured]
        texts += [f"The {c.name} is waived, and not met." for c in self.checks if c.verdict == "waived"]
        texts += [f"Unconfirmed: {'; '.join(self.unconfirmed)}."] * bool(self.unconfirmed)
        return [*texts, method.subject.caution]

    @property
    def code_checks_rupture(self) -> bool:
        """It does so from ffu or, where the FRP is a part with a strength of its own, from that."""
        return self.code is not None and bool(self.method.problem.part_of or self.columns["ffu"][0] > 0)

    def table(self) -> dict[str, Any]:
        checks = self.checks
        return {
            "check": [check.name for check in checks],
            "quantity": [check.quantity.name for check in checks],
            **{
                field: [getattr(check, field) for check in checks] for field in ("value", "relation", "bound")
            },
            "unit": [check.quantity.unit for check in checks],
            "verdict": [check.verdict for check in checks],
        }

    def summary(self) -> str:
        caution = ", in part unconfirmed" * bool(self.unconfirmed)
        answer = f"{self.solved} = {self.show(self.value)} by {self.method.name}{caution}"
        return f"{answer}; utilisation {self.utilisation:.2f}, {self.governs} governs"

    def remarks(self) -> list[str]:
        return [self.what_governs(), self.basis(), *self.cautions()]

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Values of the unknown around the answer, ascending, and their design resistances or NaN."""
        scan = self.search.scan
        reach = 2.5 * self.value or np.median(scan.values)
        rows = np.flatnonzero((scan.values > 0) & (scan.values <= reach))
        rows = rows[np.argsort(scan.values[rows])]
        return scan.values[rows], np.where(scan.possible & scan.strength.in_domain, scan.resistance, np.nan)[
            rows
        ]

    def plot(self, path: str | Path | None = None, *, width: float = COLUMN_WIDTH) -> Any:
        """A matplotlib figure of the design resistance against the solved input, saved if there is a path."""
        from frpbond.report.prediction_figure import draw_resistance

        load = self.method.problem.quantity("load")
        return draw_resistance(
            path, self.search.unknown.quantity, load, self.curve(), self.load, self.value, width
        )


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
