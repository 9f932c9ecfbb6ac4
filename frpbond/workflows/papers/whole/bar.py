"""The bar paper: ELM against PSO-ELM, their predictions row by row, and the inputs' importance."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from frpbond.arrays import Array
from frpbond.evaluate import metrics
from frpbond.workflows.papers import bar
from frpbond.workflows.papers.published import Printed, as_printed
from frpbond.workflows.papers.result import DEFAULT, EQUATION, LEARNER, Cell, Findings, ResultTable, quartiles
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Repeats, Trial
from frpbond.workflows.papers.whole import scoring
from frpbond.workflows.papers.whole.job import Job
from frpbond.workflows.papers.whole.scoring import MAPE, MEAN_RATIO, R2, SQUARED_R, Score

MODELS = {"elm": "ELM", "pso_elm": "PSO-ELM"}  # by their names in the published tables
SCORES = [
    SQUARED_R,
    Score("MSE (MPa²)", metrics.mse, "mse"),
    Score("RMSE (MPa)", metrics.rmse, "rmse"),
    Score("MAE (MPa)", metrics.mae, "mae"),
    MAPE,
    MEAN_RATIO,
    R2._replace(key=""),
]


def run(job: Job) -> Findings:
    tests, repeats = job.tests, job.repeats(Repeats(splits=20, rounds=3), Repeats(splits=200, rounds=10))
    holdouts, inputs = job.holdouts(bar.TRAINING_SHARE, repeats), [n for n in bar.INPUTS if tests.has(n)]
    machines = bar.machines(iterations=10) if job.quick else bar.machines()
    learners = bar.compare_machines(
        tests.columns, tests.series, inputs=inputs, models=machines, repeats=repeats, runner=job.runner
    )
    defaults, equations = job.defaults(["elm", "pso-elm"], holdouts), job.equations(learners["ELM"])
    trials = {LEARNER: learners, DEFAULT: defaults, EQUATION: equations}

    published = {(MODELS[row["model"]], row["phase"]): row for row in Printed("bar/table3").rows}
    errors = {name: published[name, "test"]["mape"] for name in learners}
    codes = [index for index, name in enumerate(inputs) if tests.problem.quantity(name).choices]
    importance = {name: 100 * bar.relative_importance(trial, codes) for name, trial in learners.items()}
    plain, swarm = (trial.scores(metrics.rmse, "test") for trial in learners.values())
    note = (
        f"PSO-ELM has a lower test RMSE than ELM in {np.sum(swarm < plain)} of the {len(plain)} splits. The paper "
        "reports one split, and what it prints as R² is the squared correlation."
    )
    parts = ("training", "test", "unseen")
    tables = {
        "scores": scoring.summary(tests, trials, (MAPE, "test"), errors),
        "statistics": scoring.statistics(
            "The tests (Table 1)", tests, inputs, Printed("bar/table1").by("quantity")
        ),
        "test-rows": _test_rows(tests, learners),
        "models": scoring.by_model(
            "The models (Table 3)", tests, learners | defaults, SCORES, parts, published, note
        ),
        "cross-validation": _cross_validation(job, learners, repeats),
        "importance": _importance(inputs, importance),
        "equations": scoring.equations("The equations", tests, equations, SCORES[2:]),
    }
    details = {"inputs": inputs, "importance": importance}
    return Findings(
        "tau (MPa)", trials, tables, job.protocol(holdouts), _notes(inputs, learners["ELM"]), details
    )


def _notes(inputs: Sequence[str], trial: Trial) -> list[str]:
    notes = []
    if absent := ", ".join(name for name in bar.INPUTS if name not in inputs):
        notes.append(f"The paper's learners go without {absent}, which not every test gives.")
    if (distinct := len(np.unique(trial.X, axis=0))) < 2 * bar.HIDDEN:
        notes.append(
            f"{distinct} sets of inputs are few for the paper's {bar.HIDDEN} hidden units, which have no ridge. "
            "Its learners may pass through every training test, and err wildly between them."
        )
    return notes


def _test_rows(tests: PaperTests, learners: Mapping[str, Trial]) -> ResultTable:
    held = learners["ELM"].is_test[0]
    header, columns = ["Row", "Test (MPa)"], [tests.numbers[held], tests.measured[held]]
    for name, trial in learners.items():
        test, predicted = trial.pairs("test")[0]
        header += [f"{name} (MPa)", f"{name} error %"]
        columns += [predicted, 100 * np.abs(predicted / test - 1)]
    rows = list(zip(*(values.tolist() for values in columns), strict=True))
    return ResultTable("The test rows of the first split (Table 2)", header, rows)


def _cross_validation(job: Job, learners: Mapping[str, Trial], repeats: Repeats) -> ResultTable:
    repeats, rows = replace(repeats, rounds=repeats.rounds if job.size == "full" else 1), []
    for name, trial in learners.items():
        pairs = bar.cross_validated_pairs(trial, repeats, job.runner, f"{name} in folds")
        rows.append([name, *(quartiles([score.metric(*pair) for pair in pairs]) for score in SCORES)])
    title = f"Random {repeats.folds}-fold cross-validation within the training rows (section 3.3)"
    return ResultTable(title, ["Model", *(score.label for score in SCORES)], rows)


def _importance(inputs: Sequence[str], importance: Mapping[str, Array]) -> ResultTable:
    published = {"l_db": Printed("bar/text").quoted("l_db_importance")}
    rows: list[list[Cell]] = [
        [name, *(quartiles(runs[:, index]) for runs in importance.values()), as_printed(published.get(name))]
        for index, name in enumerate(inputs)
    ]
    note = (
        "The paper prints no formula. Here an input's importance is its share of the change in the prediction as "
        "each input moves by one standard deviation. It is negative where more gives less. A category is coded by "
        "number, as in the paper, so its sign means nothing."
    )
    return ResultTable(
        "Relative importance in % (Figure 8)", ["Input", *importance, "PSO-ELM, published"], rows, note
    )
