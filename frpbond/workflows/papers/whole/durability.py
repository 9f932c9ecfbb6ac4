"""The durability paper: learn from the prior tests, fine-tune on the target tests, and remove factors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from frpbond.arrays import Array, Indices, take
from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.workflows.calibrate.methods import adapt
from frpbond.workflows.papers import durability
from frpbond.workflows.papers.durability import LEARNERS, Settings, Table, Transfer, clipped_r2
from frpbond.workflows.papers.published import Printed, as_printed
from frpbond.workflows.papers.result import (
    DEFAULT,
    EQUATION,
    LEARNER,
    Cell,
    Findings,
    ResultTable,
    moments,
    quartiles,
)
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Holdouts, Repeats, Trial
from frpbond.workflows.papers.whole import scoring
from frpbond.workflows.papers.whole.job import Job, default_names
from frpbond.workflows.papers.whole.scoring import MAPE, SQUARED_R, Score
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

Record = dict[str, Any]  # of one transfer, as JSON values

QUICK = Settings(meta_epochs=40, steps=40)
SMALL = 120  # target tests; beyond this the default size makes fewer fits
SHARE_KEPT = 7 / 19  # of the factors, at the end of Table 7
ADAPTED_BY = {"maml": "maml", RECOMMENDED: "bayes"}  # each default's method of calibration
PROTOCOL = (
    "Every model but backprop first learns from the prior tests. Only target tests are scored, and none of the "
    "equations predicts a load after exposure."
)
CURVES = {"R²": clipped_r2, "loss": metrics.mse}
SCORES = [
    MAPE,
    Score("RMSE (kN)", metrics.rmse),
    Score("R² by equation 5", clipped_r2, "r2"),
    SQUARED_R._replace(key=""),
]


def run(job: Job) -> Findings:
    settings, repeats, removal_runs = _effort(job)
    tests, holdouts = job.tests, job.holdouts(durability.SPLIT[0], repeats)
    factors, notes = usable_factors(*job.tables)
    prior = durability.table(job.tables[0].columns, job.tables[0].series, factors)
    target = durability.table(tests.columns, tests.grouping.labels, factors)
    seeds = repeats.seeds(repeats.splits)
    tasks = [
        partial(_transfer, prior, target, name, settings, seed) for name, seed in product(LEARNERS, seeds)
    ]
    done = iter(job.runner.run("learners", tasks))
    runs = {name: _stacked([next(done) for _ in seeds]) for name in LEARNERS}
    learners = {
        name: Trial(target.X, target.y, [], holdouts.is_test, run["predicted"], run["unseen"])
        for name, run in runs.items()
    }
    importance = runs["MAML"]["importance"]
    removing = partial(_removal, prior, target, importance.mean(axis=0), settings)
    removals = job.runner.run("removal", [partial(removing, seed) for seed in seeds[:removal_runs]])
    defaults, untuned = _defaults(job, holdouts)
    untuned = {name: runs[name]["untuned"] for name in ("MAML", "pretrained")} | untuned
    trials = {LEARNER: learners, DEFAULT: defaults, EQUATION: {}}
    error = f"{Printed('durability/table5_means')['error'].mean():.2f}"
    tables = {
        "scores": _with_untuned(
            scoring.summary(tests, trials, (MAPE, "test"), {"MAML": error}), target.y, untuned
        ),
        "prior-statistics": _statistics("prior", job.tables[0], factors, 1),
        "target-statistics": _statistics("target", tests, factors, 3),
        "learners": _learners(tests, learners | defaults, error),
        "runs": _runs(learners),
        "weights": _weights(factors, importance),
        "removal": _removal_table(tests, factors, removals),
    }
    details = {"factors": factors, "runs": runs, "removals": removals}
    return Findings("Pu (kN)", trials, tables, f"{PROTOCOL} {job.protocol(holdouts)}", notes, details)


def _effort(job: Job) -> tuple[Settings, Repeats, int]:
    """The settings, the runs of each learner, and the number of runs in which factors are removed."""
    small = len(job.tests) <= SMALL
    default = Repeats(splits=6, rounds=1, folds=5) if small else Repeats(splits=3, rounds=1, folds=3)
    repeats = job.repeats(default, Repeats(splits=60, rounds=1, folds=5))
    settings = replace(QUICK if job.quick else durability.DEFAULTS, folds=repeats.folds)
    return settings, repeats, max(1, repeats.splits // 3)


def usable_factors(prior: PaperTests, target: PaperTests) -> tuple[list[str], list[str]]:
    """The inputs that every test of both tables gives and that vary, and a note on those that only some give."""
    values = {
        quantity.name: np.concatenate([prior.columns[quantity.name], target.columns[quantity.name]])
        for quantity in prior.problem.inputs
        if not quantity.setting
    }
    factors = [name for name, both in values.items() if np.ptp(both) > 0]  # false for NaN
    if not factors:
        raise InputError("no factor varies and is given for every test of both tables: complete a column")
    partial_ones = [name for name, both in values.items() if 0 < np.isnan(both).sum() < len(both)]
    note = f"The paper's learners go without {', '.join(partial_ones)}, which not every test gives."
    return factors, [note] if partial_ones else []


def _transfer(prior: Table, target: Table, learner: str, settings: Settings, seed: int) -> Record:
    run = durability.transfer(prior, target, learner, settings, seed)
    arrays = {
        "steps": run.steps,
        "predicted": run.predicted[-1],
        "unseen": run.unseen(),
        "untuned": run.predicted[0],
    }
    arrays |= {
        f"{part} {name}": run.curve(metric, part) for part in run.parts for name, metric in CURVES.items()
    }
    arrays["importance"] = run.importance()
    return {name: _listed(values) for name, values in arrays.items()}


def _listed(values: Any) -> Any:
    """As JSON values, which have no NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()


def _stacked(records: Sequence[Record]) -> dict[str, Array]:
    return {name: np.array([record[name] for record in records], dtype=float) for name in records[0]}


def _removal(prior: Table, target: Table, importance: Array, settings: Settings, seed: int) -> list[Record]:
    def scores(run: Transfer) -> Record:
        values = {f"{part} R²": clipped_r2(*run.pair(part)) for part in run.parts}
        unseen = run.unseen()
        values |= {"unseen R²": clipped_r2(target.y, unseen), "unseen MAPE": metrics.mape(target.y, unseen)}
        values["RMSE"] = metrics.rmse(*run.pair())
        return {name: _listed(value) for name, value in values.items()} | {"steps": run.convergence()}

    keep = max(1, round(SHARE_KEPT * len(importance)))
    steps = durability.remove_factors(prior, target, importance, settings, keep=keep, seed=seed)
    return [{"removed": removed, "left": run.target.X.shape[1]} | scores(run) for removed, run in steps]


def _defaults(job: Job, holdouts: Holdouts) -> tuple[dict[str, Trial], dict[str, Array]]:
    """Trained on the prior tests and calibrated on each set of training rows; and the predictions before that."""
    names, (prior, tests) = default_names(["maml"]), job.tables
    trainings = [rows for batch in holdouts.batches(1) for rows, _ in batch]
    tasks = [partial(_calibrated, Recipe(model, {}, job.seed), prior, tests, trainings) for model in names]
    done = dict(zip(names.values(), map(np.array, job.runner.run("defaults", tasks)), strict=True))
    trials = {name: holdouts.trial(tests.measured, predicted[1:]) for name, predicted in done.items()}
    return trials, {name: predicted[:1] for name, predicted in done.items()}


def _calibrated(recipe: Recipe, prior: PaperTests, target: PaperTests, trainings: list[Indices]) -> list[Any]:
    model = train(prior.problem, prior.columns, prior.series, recipe, folds=2, force=True)
    adapted = (adapt(model, take(target.columns, rows), ADAPTED_BY[recipe.name])[0] for rows in trainings)
    return [predictor.median(target.columns).tolist() for predictor in (model.predictor, *adapted)]


def _statistics(which: str, tests: PaperTests, factors: Sequence[str], number: int) -> ResultTable:
    published = Printed(f"durability/table{number}").by("factor")
    published |= Printed(f"durability/table{number + 1}").by("quantity")
    return scoring.statistics(
        f"The {which} tests (Tables {number} and {number + 1})", tests, factors, published
    )


def _learners(tests: PaperTests, trials: Mapping[str, Trial], published_error: str) -> ResultTable:
    published = {
        ("MAML", "test"): {"mape": published_error, "r2": Printed("durability/text").quoted("test_r2")}
    }
    note = (
        "MAML is meta-trained on the prior tests, and fine-tuned with its first layer frozen. Backprop starts from "
        "random weights. Pretrained is our control: an ordinary fit to the prior tests, fine-tuned as MAML is. "
        "frpbond's defaults are trained on the prior tests and then calibrated: `maml` by fine-tuning, and "
        "`recommended` by a Bayesian update. The published error is the mean of the paper's six runs."
    )
    parts = ("training", "test", "unseen")
    return scoring.by_model("The learners (Figures 3 and 4)", tests, trials, SCORES, parts, published, note)


def _runs(learners: Mapping[str, Trial]) -> ResultTable:
    published = Printed("durability/table5_means").by("run")
    errors = np.transpose([trial.scores(metrics.mape, "test") for trial in learners.values()]).tolist()
    rows = [
        [run, *ours, as_printed(published.get(str(run), {}).get("error"))]
        for run, ours in enumerate(errors, 1)
    ]
    note = "Each of our runs has its own split. The paper's six share one."
    return ResultTable(
        "MAPE % of the test rows in each run (Table 5)", ["Run", *learners, "MAML, published"], rows, note
    )


def _with_untuned(summary: ResultTable, measured: Array, predicted: Mapping[str, Array]) -> ResultTable:
    """With a column for the predictions of the models that have seen only the prior tests."""
    errors = {
        name: quartiles([metrics.mape(measured, run) for run in runs]) for name, runs in predicted.items()
    }
    return replace(
        summary,
        header=[*summary.header, "MAPE %, unseen series, not tuned"],
        rows=[[*row, errors.get(str(row[1]))] for row in summary.rows],
        note=f"{summary.note} In the last column a model has seen the prior tests, and no target test.",
    )


def _weights(factors: Sequence[str], importance: Array) -> ResultTable:
    published = Printed("durability/table6").by("factor")
    rows: list[list[Cell]] = [
        [factors[i], moments(importance[:, i]), as_printed(published.get(factors[i], {}).get("average"))]
        for i in np.argsort(-importance.mean(axis=0), kind="stable")
    ]
    note = (
        "The paper prints no formula. These are the shares of MAML's fine-tuned weights by Garson's rule. They "
        "describe the network, and are no measure of a factor's effect on the load."
    )
    return ResultTable("The factors' weights (Table 6)", ["Factor", "Share", "Share, published"], rows, note)


def _removal_table(tests: PaperTests, factors: Sequence[str], removals: list[list[Record]]) -> ResultTable:
    left, published = len(durability.FACTORS), {}
    for row in Printed("durability/table7").rows:
        left -= len(row["removed"].split())
        published[left] = row["test_r2"]
    rows: list[list[Cell]] = []
    for runs in zip(*removals, strict=True):
        removed = ", ".join(factors[index] for index in runs[0]["removed"]) or "none"
        cells = [
            quartiles([run[key] for run in runs])
            for key in ("training R²", "test R²", "RMSE", "steps", "unseen MAPE")
        ]
        rows.append([removed, runs[0]["left"], *cells, as_printed(published.get(runs[0]["left"]))])
    header = ["Removed", "Left", "R², training rows", "R², test rows", "RMSE (kN), test rows", "Steps"]
    header += [f"MAPE %, {tests.unseen}", "R², test rows, published"]
    note = (
        "MAML is repeated without the factors that are 0 in every target test, and then without one more each "
        "time, least weight first. Steps count the fine-tuning until the scaled test loss is below 0.002, in the "
        "runs that get there. The published R² is for as many factors left, but not the same ones."
    )
    return ResultTable("Removing factors (Table 7)", header, rows, note)
