"""The shear paper: the search over Bayesian networks, the network that it picks, and errors by reinforcement."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from frpbond.arrays import Array
from frpbond.evaluate import metrics
from frpbond.evaluate.convergence import runs_to_settle
from frpbond.workflows.papers import shear
from frpbond.workflows.papers.published import Printed, as_printed
from frpbond.workflows.papers.result import DEFAULT, EQUATION, LEARNER, Cell, Findings, ResultTable, moments
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Repeats, Trial
from frpbond.workflows.papers.whole import scoring
from frpbond.workflows.papers.whole.job import Job
from frpbond.workflows.papers.whole.scoring import MAPE, MEAN_RATIO, R2, Score
from frpbond.workflows.study import Results

SEARCHED = [R2, Score("RMSE (kN)", metrics.rmse, "rmse"), Score("MAE (kN)", metrics.mae, "mae")]
SCORES = [*SEARCHED, MAPE]
SMALL = 160  # beams; the time of a fit grows with about the square of their number
MODULUS_BANDS = (60, 100)  # GPa: roughly where glass gives way to aramid, and aramid to carbon


def run(job: Job) -> Findings:
    tests, thorough = job.tests, job.size == "full" or len(job.tests) <= SMALL
    default = Repeats(splits=30, rounds=3) if thorough else Repeats(splits=10, rounds=1)
    repeats = job.repeats(default, Repeats(splits=shear.RUNS, rounds=10))
    holdouts = job.holdouts(shear.SPLIT[0], repeats)
    hidden, runs = search_size(job.size, len(tests))
    study = shear.plan_search(tests.columns, tests.series, hidden=hidden, runs=runs, seed=job.seed)
    search = job.runner.study("search", study)
    best = [hidden[model] for model in shear.best_architectures(search).values()]
    learners = {
        shear.network_name(layers): shear.typical_network(
            tests.columns, tests.series, hidden=layers, repeats=repeats, runner=job.runner
        )
        for layers in (best if thorough else best[:1])
    }
    defaults, equations = job.defaults(["bayes"], holdouts), job.equations(next(iter(learners.values())))
    trials = {LEARNER: learners, DEFAULT: defaults, EQUATION: equations}

    notes = []
    if job.size != "full":
        notes.append(
            f"The search tried {len(hidden)} of the paper's 132 networks, on {runs} of its 500 splits."
        )
    if bare := np.sum(tests.columns["rho_v"] == 0):
        notes.append(f"{bare:,} of these beams have no stirrups, whereas all of the paper's have them.")
    types = tests.types or modulus_bands(tests)
    tables, details = _tables(tests, trials, search, types), {"search": search, "types": types}
    return Findings("V (kN)", trials, tables, job.protocol(holdouts), notes, details)


def _tables(
    tests: PaperTests, trials: scoring.Kinds, search: Results, types: Mapping[str, Any]
) -> dict[str, ResultTable]:
    """The learners are the best network with one hidden layer, and perhaps the best with two."""
    published = {
        (name, part): Printed("shear/section5").row(layers=str(depth), part=part)
        for (depth, name), part in product(enumerate(trials[LEARNER], 1), ("training", "test"))
    }
    note = (
        "These are the search's best networks, fitted again on new splits so that being chosen does not flatter "
        "them. The published means are those of the paper's own best network of the same depth."
    )
    models, parts = {**trials[LEARNER], **trials[DEFAULT]}, ("training", "test", "unseen")
    name, typical = next(iter(models.items()))
    nehdi = {"nehdi": {"mape": Printed("shear/table5").row(model="Nehdi GA")["aae"]}}
    headline = {network: published[network, "test"]["r2"] for network in trials[LEARNER]}
    return {
        "scores": scoring.summary(tests, trials, (R2, "test"), headline),
        "statistics": scoring.statistics("The tests", tests, shear.INPUTS, {}),
        "search": _search(search),
        "networks": scoring.by_model(
            "The best networks (section 5.2)", tests, models, SCORES, parts, published, note, moments
        ),
        "convergence": _convergence(name, typical),
        "best-run": _best_run(name, typical),
        "types": _by_type(name, tests, typical, types),
        "equations": scoring.equations(
            "The equations (Table 5)", tests, trials[EQUATION], [*SCORES, MEAN_RATIO], nehdi
        ),
    }


def search_size(size: str, beams: int) -> tuple[list[tuple[int, ...]], int]:
    """The networks to try, and the number of splits. Only the full size is the paper's."""
    if size == "full":
        return shear.architectures(), shear.RUNS
    if size == "quick":
        return shear.architectures((3, 5)), 2
    if beams <= SMALL:
        return [*product(shear.NEURONS), *product((10, 15, 20), repeat=2)], 10
    runs = max(2, round(10 * (SMALL / beams) ** 2))
    return [*product((10, 13, 17, 20)), *product((10, 15), repeat=2)], runs


def modulus_bands(tests: PaperTests) -> dict[str, Any]:
    """What stands in for the fibres where the tests do not name them."""
    low, high = MODULUS_BANDS
    words = np.array(["none", f"below {low} GPa", f"{low} to {high} GPa", f"{high} GPa or more"])
    return {
        title: words[np.digitize(tests.columns[modulus], (1e-9, low, high))]
        for title, modulus in [("Flexural bars", "Ef"), ("Stirrups", "Ev")]
    }


def _search(search: Results) -> ResultTable:
    sides = list(product(("train", "test"), SEARCHED))
    scores, recipes = [search.scores(score.key, side) for side, score in sides], search.recipes
    rows: list[list[Cell]] = [
        [shear.network_name(recipes[model].settings["hidden"]), *(moments(runs[model]) for runs in scores)]
        for model in search.ranking("r2")
    ]
    header = [f"{score.label}, {'training' if side == 'train' else side} rows" for side, score in sides]
    note = f"Each network meets the same {search.settings['repeats']} random splits. The best mean test R² is first."
    chance = 2 * search.statistics("r2")["sd"][search.ranking("r2")[0]] / np.sqrt(search.settings["repeats"])
    note += f" Twice its standard error is {chance:.2g}, so the order of close networks may be chance."
    if failed := sum(map(len, search.failures().values())):
        note += f" {failed:,} fits failed, and their networks come last."
    return ResultTable("The search (Table 4)", ["Network", *header], rows, note)


def _convergence(name: str, trial: Trial) -> ResultTable:
    published = as_printed(Printed("shear/text").quoted("runs_to_settle"))
    rows: list[list[Cell]] = [
        [score.label, percent, runs_to_settle(trial.scores(score.metric, "test"), percent / 100), published]
        for score, percent in zip(SEARCHED, (1, 2, 2), strict=True)
    ]
    note = (
        f"The number of runs after which the running mean stays near the mean of all {len(trial.is_test)}. "
        "A number close to that total shows that the mean has not settled."
    )
    return ResultTable(
        f"Convergence of {name} (Figure 4)", ["Test score", "Within %", "Runs", "Runs, published"], rows, note
    )


def best_run(trial: Trial) -> int:
    """The split that the paper would pick."""
    return int(np.nan_to_num(trial.scores(metrics.r2, "test"), nan=-np.inf).argmax())


def _best_run(name: str, trial: Trial) -> ResultTable:
    rows: list[list[Cell]] = []
    for part in ("training", "test", "all"):
        rows.append(
            [
                f"{part} rows",
                "published",
                *scoring.printed_cells(Printed("shear/table5").row(part=part), SEARCHED),
            ]
        )
        rows.append(
            [f"{part} rows", name, *(float(trial.scores(s.metric, part)[best_run(trial)]) for s in SEARCHED)]
        )
    note = (
        f"The paper's headline is the run with the best test R². This is the best of {len(trial.is_test)}. It is "
        "picked by the score that it reports, so it is no estimate of the error on new beams."
    )
    return ResultTable(
        "The best single run (Table 5)", ["Scored on", "Network", *(s.label for s in SEARCHED)], rows, note
    )


def _by_type(name: str, tests: PaperTests, trial: Trial, types: Mapping[str, Any]) -> ResultTable:
    columns = [*((score, "all") for score in SEARCHED), (SEARCHED[1], "unseen"), (MAPE, "unseen")]
    rows: list[list[Cell]] = []
    for title, labels in types.items():
        errors: list[dict[str, Array]] = [
            shear.errors_by_type(trial, labels, s.metric, p) for s, p in columns
        ]
        for label, count in zip(*np.unique(labels, return_counts=True), strict=True):
            rows.append([title, str(label), int(count), *(moments(runs[label]) for runs in errors)])
    text = Printed("shear/text")
    r2, rmse, mae = (text.quoted(f"aramid_{score.key}") for score in SEARCHED)
    note = (
        f"A type needs {shear.MIN_OF_A_TYPE} beams for a score. The paper finds aramid flexural bars the hardest, "
        f"with an R² of {r2}, an RMSE of {rmse} kN and an MAE of {mae} kN."
    )
    header = [
        "Reinforcement",
        "Type",
        "Beams",
        *(f"{s.label}, {scoring.part_name(p, tests)}" for s, p in columns),
    ]
    return ResultTable(f"Errors of {name} by type (Figures 10 and 11)", header, rows, note)
