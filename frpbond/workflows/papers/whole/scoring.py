"""The tables that every paper has: the summary, the tests' statistics, scores by model, and the equations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array
from frpbond.evaluate import metrics
from frpbond.evaluate.metrics import Metric
from frpbond.problems.units import heading
from frpbond.workflows.papers.published import as_printed
from frpbond.workflows.papers.result import EQUATION, Cell, ResultTable, quartiles
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Trial

Trials = Mapping[str, Trial]
Kinds = Mapping[str, Trials]  # by kind of method
Row = Mapping[str, str]  # of a published table

EQUATIONS_IN_SUMMARY = 3
MIN_COVERAGE = 0.9  # of the tests, for an equation to stand in the summary


class Score(NamedTuple):
    label: str
    metric: Metric
    key: str = ""  # its column in a published table


MAPE, R2 = Score("MAPE %", metrics.mape, "mape"), Score("R²", metrics.r2, "r2")
SQUARED_R = Score("Squared correlation", metrics.squared_correlation, "r2")
MEAN_RATIO = Score("Mean predicted/test", metrics.mean_predicted_over_test, "mean_ratio")
SUMMARY = ((MAPE, "all"), (MAPE, "test"), (MAPE, "unseen"), (R2, "test"), (R2, "unseen"))


def part_name(part: str, tests: PaperTests) -> str:
    return tests.unseen if part == "unseen" else f"{part} rows"


def coverage(trial: Trial) -> int:
    """The number of tests that have a prediction."""
    return int(np.sum(~np.isnan(trial.unseen[0])))


def unseen_error(trial: Trial) -> float:
    return float(np.median(trial.scores(metrics.mape, "unseen")))


def best_equations(equations: Trials) -> dict[str, Trial]:
    """Those with the least error, of the ones that apply to nearly every test."""
    broad = [name for name, t in equations.items() if coverage(t) >= MIN_COVERAGE * len(t.measured)]
    ranked = sorted(broad, key=lambda name: unseen_error(equations[name]))
    return {name: equations[name] for name in ranked[:EQUATIONS_IN_SUMMARY]}


def summary(
    tests: PaperTests, trials: Kinds, headline: tuple[Score, str], published: Mapping[str, str]
) -> ResultTable:
    """Every method's error both ways. `published` holds the paper's own `headline` score for its learners."""
    header = [f"{score.label}, {part_name(part, tests)}" for score, part in SUMMARY]
    place = SUMMARY.index(headline)
    header.insert(place, f"{header[place]}, published")
    rows: list[list[Cell]] = []
    for kind, methods in trials.items():
        for name, trial in (best_equations(methods) if kind == EQUATION else methods).items():
            cells = [quartiles(trial.scores(score.metric, part)) for score, part in SUMMARY]
            cells.insert(place, as_printed(published.get(name)))
            rows.append([kind, name, coverage(trial), *cells])
    note = (
        "The paper's learners are fitted alone, as it fits them. frpbond's defaults are the same algorithms as "
        "`frpbond train` fits them, each as a bounded correction to a base, with every input that "
        "the tests give. `recommended` is the model that it fits "
        f"when none is named{', which is that base alone' if tests.problem.form else ''}. "
        "R² is 1 − SSE/SST."
    )
    if trials.get(EQUATION):
        note += " The equations are not fitted, and those shown are the best that apply to nearly every test."
    return ResultTable(
        "Scores, the paper's way and on unseen tests", ["Kind", "Method", "Tests", *header], rows, note
    )


def by_model(
    title: str,
    tests: PaperTests,
    trials: Trials,
    scores: Sequence[Score],
    parts: Sequence[str],
    published: Mapping[tuple[str, str], Row],
    note: str = "",
    spread: Callable[[Array], Cell] = quartiles,
) -> ResultTable:
    """A row for each model and part, after the published row for that (model, part) if there is one."""
    rows: list[list[Cell]] = []
    for name, trial in trials.items():
        for part in parts:
            if (name, part) in published:
                rows.append([name, f"{part} rows, published", *printed_cells(published[name, part], scores)])
            rows.append(
                [name, part_name(part, tests), *(spread(trial.scores(s.metric, part)) for s in scores)]
            )
    return ResultTable(title, ["Model", "Scored on", *(score.label for score in scores)], rows, note)


def printed_cells(row: Row, scores: Sequence[Score]) -> list[Cell]:
    return [as_printed(row.get(score.key)) for score in scores]


def cautions(tests: PaperTests, equations: Iterable[str]) -> list[str]:
    """For each of these equations that has unconfirmed parts, a sentence."""
    doubtful = [equation for equation in map(tests.problem.equation, equations) if equation.unconfirmed]
    return [f"Unconfirmed in {equation.name}: {equation.unconfirmed}." for equation in doubtful]


def equations(
    title: str,
    tests: PaperTests,
    trials: Trials,
    scores: Sequence[Score],
    published: Mapping[str, Row] | None = None,
) -> ResultTable:
    """Each equation on the tests to which it applies, from the least MAPE up."""
    published = published or {}
    quoted = [score for score in scores if any(row.get(score.key) for row in published.values())]
    rows: list[list[Cell]] = [
        [
            name,
            tests.problem.equation(name).basis,
            coverage(trials[name]),
            *(quartiles(trials[name].scores(score.metric, "unseen")) for score in scores),
            *printed_cells(published.get(name, {}), quoted),
        ]
        for name in sorted(trials, key=lambda name: unseen_error(trials[name]))
    ]
    header = [
        "Equation",
        "Value",
        "Tests",
        *(s.label for s in scores),
        *(f"{s.label}, published" for s in quoted),
    ]
    used = [tests.problem.equation(name) for name in trials]
    note = "Each is scored on the tests to which it applies."
    if any(equation.basis != "mean" for equation in used):
        note += " Only a mean value is meant as an estimate of a test."
    if mended := [equation.name for equation in used if equation.version > 1 and not equation.code]:
        note += f" These follow the papers, where `predict` has a later repair: {', '.join(mended)}."
    if absent := [equation.name for equation in tests.problem.equations if equation.name not in trials]:
        note += f" These apply to none of the tests: {', '.join(absent)}."
    return ResultTable(title, header, rows, note, " ".join(cautions(tests, trials)))


def statistics(
    title: str, tests: PaperTests, inputs: Sequence[str], published: Mapping[str, Row]
) -> ResultTable:
    """Each input's and the target's range, centre and sample deviation, beside the paper's."""
    quoted = [key for key in ("min", "max", "mean") if any(key in row for row in published.values())]
    rows: list[list[Cell]] = []
    for quantity in map(tests.problem.quantity, [*inputs, tests.problem.target.name]):
        if not quantity.choices:
            values, theirs = tests.columns[quantity.name], published.get(quantity.name, {})
            ours = [values.min(), values.max(), values.mean(), np.median(values), values.std(ddof=1)]
            ours.append(metrics.correlation(values, tests.measured))
            name = heading(quantity.name, quantity.unit)
            rows.append([name, *map(float, ours), *(as_printed(theirs.get(key)) for key in quoted)])
    header = [
        "Quantity",
        "Min",
        "Max",
        "Mean",
        "Median",
        "SD",
        f"Correlation with {tests.problem.target.name}",
    ]
    return ResultTable(title, [*header, *(f"{key.capitalize()}, published" for key in quoted)], rows)


def predictions(tests: PaperTests, quantity: str, trials: Kinds) -> ResultTable:
    """Each test's prediction by each method, from the first round of folds in which it was held out."""
    methods = {name: trial for kind in trials.values() for name, trial in kind.items()}
    columns = [tests.numbers, next(iter(methods.values())).measured, *(t.unseen[0] for t in methods.values())]
    rows = list(zip(*(values.tolist() for values in columns), strict=True))
    return ResultTable(f"Predictions for {tests.unseen}", ["Row", f"Test {quantity}", *methods], rows)
