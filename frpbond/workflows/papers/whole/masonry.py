"""The masonry paper: its two searches over networks, MARS, M5 and the equations, on the load per width."""

from collections.abc import Mapping
from typing import Any

from frpbond.evaluate import metrics
from frpbond.workflows.papers import masonry
from frpbond.workflows.papers.published import Printed, as_printed
from frpbond.workflows.papers.result import DEFAULT, EQUATION, LEARNER, Findings, ResultTable, quartiles
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Repeats
from frpbond.workflows.papers.whole import scoring
from frpbond.workflows.papers.whole.job import Job
from frpbond.workflows.papers.whole.scoring import MAPE, R2, SQUARED_R, Score

RMSE = Score("RMSE (kN/mm)", metrics.rmse, "rmse")
SCORES = [
    MAPE,
    RMSE,
    Score("MAE (kN/mm)", metrics.mae, "mae"),
    Score("R", metrics.correlation, "correlation"),
    SQUARED_R,
    R2._replace(key=""),
]
REGROUPING = (
    "The models predict F = Pmax/bp from a = tp Ep, b = bp/bm, c = lb and d = fut (Table 2). The paper scores "
    "all rows, training rows included, and what it prints as R² is the squared correlation."
)


def run(job: Job) -> Findings:
    tests, repeats = job.tests, job.repeats(Repeats(splits=10, rounds=3), Repeats(splits=100, rounds=10))
    holdouts, width = job.holdouts(masonry.TRAINING + masonry.VALIDATION, repeats), tests.columns["bp"]
    neurons = (2, 6, 10) if job.quick else masonry.NEURONS
    learners = masonry.compare_models(
        tests.columns, tests.series, neurons=neurons, repeats=repeats, runner=job.runner
    )
    defaults = job.defaults(["lm", "mars", "m5"], holdouts, width)
    equations = job.equations(learners["ANN"], width)
    trials = {LEARNER: learners, DEFAULT: defaults, EQUATION: equations}
    fits: dict[str, list[Any]] = {name: trial.estimators for name, trial in learners.items()}
    formulas = {
        f"{name} on the first split ({where})": fits[name][0].describe(masonry.REGROUPED, digits=5)
        for name, where in [("MARS", "equations 4 and 5"), ("M5MT", "equation 7")]
    }
    tables = _tables(tests, trials, _choices(fits))
    protocol = f"Every score is of the load per width, F. {job.protocol(holdouts)}"
    return Findings("F (kN/mm)", trials, tables, protocol, formulas=formulas)


def _tables(tests: PaperTests, trials: scoring.Kinds, choices: ResultTable) -> dict[str, ResultTable]:
    four, five = (Printed(f"masonry/table{number}").by("model") for number in (4, 5))
    five["ANN"] = {"correlation": Printed("masonry/text").quoted("ann_correlation")}
    published = {(name, "all"): four[name] | five[name] for name in trials[LEARNER]}
    by_equation = {name.lower().replace(" and ", "-").replace(" ", "-"): row for name, row in four.items()}
    errors = {name: row.get("mape", "") for name, row in five.items()}
    ranges = Printed("masonry/table3").by("quantity")
    models, parts = {**trials[LEARNER], **trials[DEFAULT]}, ("all", "test", "unseen")
    return {
        "scores": scoring.summary(tests, trials, (MAPE, "all"), errors),
        "statistics": scoring.statistics("The tests (Table 3)", tests, list(ranges)[:-1], ranges),
        "searches": choices,
        "models": scoring.by_model(
            "The models (Tables 4 and 5)", tests, models, SCORES, parts, published, REGROUPING
        ),
        "equations": scoring.equations(
            "The equations, on F (Table 4)", tests, trials[EQUATION], [MAPE, RMSE, SQUARED_R], by_equation
        ),
    }


def _choices(fits: Mapping[str, list[Any]]) -> ResultTable:
    text, folded = Printed("masonry/text"), fits["ANN-KFCV"]
    chosen = [
        ("ANN", "hidden neurons", "ann_neurons", [net.hidden_ for net in fits["ANN"]]),
        ("ANN-KFCV", "hidden neurons", "kfcv_neurons", [net.hidden_ for net in folded]),
        ("ANN-KFCV", "optimal epoch", "kfcv_epoch", [net.epoch_ for net in folded]),
        ("ANN-KFCV", "AUCCF %", "kfcv_auccf", [net.auccf_.max() for net in folded]),
    ]
    rows = [[model, what, as_printed(text.quoted(key)), quartiles(runs)] for model, what, key, runs in chosen]
    note = (
        "Each search runs anew inside every split. ANN takes the least validation error, and ANN-KFCV the "
        "greatest area under the CCF (AUCCF). The paper does not define the CCF. Here it is the percentage of "
        "held-out tests that are predicted within 0.1, with F scaled from 0.1 to 0.9."
    )
    return ResultTable(
        "What the searches choose", ["Model", "Choice", "Published", "These tests"], rows, note
    )
