"""What stands beside a prediction, for the terminal and the page alike: the equations, and the model's own figures."""

import math
from typing import NamedTuple

from frpbond.equations.equation import BASES, Equation
from frpbond.equations.scores import Score, score
from frpbond.models.model import Model, Prediction
from frpbond.problems.figure import Figure
from frpbond.problems.quantity import Quantity

BEST = 3  # research equations in a short list
RETENTION = "retention"  # the term of a model whose tests had unexposed controls
NOT_CONFIRMED = "* Not confirmed in full by a second source. No equation was checked against its original."


class Entry(NamedTuple):
    equation: Equation
    value: float
    length: float | None  # its Le
    score: Score | None

    @property
    def mark(self) -> str:
        return "" if self.equation.confirmed and not self.equation.unconfirmed else " *"

    @property
    def below(self) -> str:
        """The share of the published tests that failed below it."""
        return f"{self.score.below:.0%}" if self.score else "-"

    @property
    def mape(self) -> str:
        return f"{self.score.mape:.0f}%" if self.score else "-"


def entries(specimen: Prediction) -> list[Entry]:
    """The equations that apply to one specimen, by basis, and within each the most accurate first."""
    problem = specimen.model.problem
    found = [
        Entry(
            o.equation,
            o.value[0],
            o.terms["Le"][0] if "Le" in o.terms else None,
            score(problem.name, o.equation),
        )
        for o in specimen.outcomes.values()
        if not math.isnan(o.value[0])
    ]
    return sorted(
        found, key=lambda e: (list(BASES).index(e.equation.basis), e.score.mape if e.score else math.inf)
    )


def short_list(specimen: Prediction, listed: list[Entry]) -> list[Entry]:
    """The codes, the reference and the few best of the rest. Those that no tests have ranked all stay."""
    model = specimen.model
    research = [entry for entry in listed if entry.score and not entry.equation.code]
    dropped = {entry.equation.name for entry in research[BEST:]} - {model.problem.reference, model.name}
    return [entry for entry in listed if entry.equation.name not in dropped]


def basis(model: Model) -> str:
    """That of a model which is a published equation as it stands; empty for one fitted to tests."""
    equation = model.predictor.equation
    return equation.basis if equation and not model.card.rows else ""


def model_parts(specimen: Prediction) -> list[Figure]:
    """A corrected model's base and correction, after the factor of each extra input."""
    problem, predictor = specimen.model.problem, specimen.model.predictor
    parts = {f"{q.name} factor": (f"the {q.name} factor", "") for q in problem.inputs if q.extra}
    parts["base"] = ("base", problem.target.unit)
    parts["correction"] = ("the learner's correction, " + ("a factor" if predictor.relative else "added"), "")
    terms = specimen.terms
    return [
        Figure(Quantity(name, *facts), float(terms[name])) for name, facts in parts.items() if name in terms
    ]


def model_figures(specimen: Prediction) -> list[Figure]:
    """The model's terms that matter to an engineer. A form's go by the labels of the reference equation."""
    problem, predictor = specimen.model.problem, specimen.model.predictor
    equation = predictor.equation or (problem.equation(problem.reference) if problem.reference else None)
    labels = {"Le": "effective bond length", **(equation.shown if equation else {})}
    labels[RETENTION] = "retention, as a share of the unexposed strength"
    words = {**(equation.words if equation else {}), **(predictor.form.words if predictor.form else {})}
    terms = predictor.estimate(specimen.columns).terms
    return [
        Figure(
            Quantity(name, label, predictor.unit(name), choices=words.get(name, ())), float(terms[name][0])
        )
        for name, label in labels.items()
        if name in terms
    ]


def related_figures(specimen: Prediction) -> list[tuple[Equation, Figure]]:
    """Published values that are not the target, such as a code's limit on the strain."""
    problem = specimen.model.problem
    outcomes = (problem.evaluate(equation, specimen.columns) for equation in problem.related)
    return [
        (o.equation, Figure(Quantity(name, label, o.equation.unit(name)), float(o.terms[name][0])))
        for o in outcomes
        for name, label in o.equation.shown.items()
    ]
