"""The shear paper's search, on a coarser grid and with fewer runs, on the published beams with stirrups."""

from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.papers.ledger import Ledger, Printed
from benchmarks.papers.rerun.common import QUICK, panels, parities, record
from frpbond.arrays import Array, Columns
from frpbond.cli.terminal import number
from frpbond.evaluate import metrics
from frpbond.evaluate.convergence import runs_to_settle
from frpbond.report import plots
from frpbond.tables.databases import DATABASES, literature
from frpbond.tables.workbook import read_sheet
from frpbond.workflows.papers import shear
from frpbond.workflows.papers.trial import Repeats, Trial, outcomes, score_known
from frpbond.workflows.study import Results, run_study

FULL = Repeats(splits=500, rounds=5)
TITLE = "Substitute data: published beams with FRP stirrups"
SCORES = {"r2": ("R²", metrics.r2), "rmse": ("RMSE kN", metrics.rmse), "mae": ("MAE kN", metrics.mae)}
TYPES = {"Figure 10": "FRP longitudinal type", "Figure 11": "FRP web type"}  # the database's headers
PUBLISHED_BY_TYPE = {("Figure 10", "AFRP"): {"r2": "0.90", "rmse": "24.40", "mae": "18.13"}}


def run(ledger: Ledger, folder: Path, quick: bool) -> None:
    tests = literature("shear")
    tests = tests.only(tests.columns["rho_v"] > 0)
    ledger.rerun("Table 5", "beams", "125", len(tests.series))
    single, double, runs = ((10, 17), (10, 20), 3) if quick else (shear.NEURONS, (10, 15, 20), 50)
    hidden = [*product(single), *product(double, double)]
    random, unseen = (
        run_study(shear.plan_search(tests.columns, tests.series, hidden=hidden, runs=runs, split=split))
        for split in ("random", "series")
    )
    _search(ledger, random, unseen)
    trial = shear.typical_network(tests.columns, tests.series, repeats=QUICK if quick else FULL)
    _typical(ledger, trial)
    nehdi = outcomes("shear", tests.columns, ["nehdi"])["nehdi"].value
    ledger.rerun(
        "Table 5", "Nehdi's equation: MAPE %", "22.42", score_known(metrics.mape, trial.measured, nehdi)
    )
    _by_type(ledger, folder, trial, _types(tests.columns))
    _draw_search(folder, random, len(single), double)
    with panels(folder / "shear_network.png", TITLE, 2, 3) as axes:
        parities(axes[:1], axes[1:2], {"9-17-1": trial}, "V (kN)")
        test, predicted = trial.pairs("test")[0]
        plots.curves(
            axes[2], {"test": test, "predicted": predicted}, "Test beam of the first split", "V (kN)"
        )
        for panel, (label, metric) in zip(axes[3:], SCORES.values(), strict=True):
            plots.convergence(
                panel, {part: trial.scores(metric, part) for part in ("training", "test")}, label
            )


def _mean(scores: Array) -> str:
    """The paper reports means, so these do too."""
    return f"{number(np.nanmean(scores), 3)} ± {number(np.nanstd(scores, ddof=1), 3)}"


def _search(ledger: Ledger, random: Results, unseen: Results) -> None:
    """Each protocol's best mean is chosen on its own test scores, as the paper's is."""
    best, best_unseen = shear.best_architectures(random), shear.best_architectures(unseen)
    size = f"{len(random.recipes)} architectures, {random.settings['repeats']} runs"
    for layers, model in best.items():
        chosen = (str(random.recipes[index].settings["hidden"]) for index in (model, best_unseen[layers]))
        ledger.rerun(
            "Table 4", f"best with {layers} hidden layers ({size})", "17" if layers == 1 else "", *chosen
        )
        printed = Printed("shear/section5").row(layers=str(layers), part="test")
        for key, (label, _) in SCORES.items():
            scores = _mean(random.scores(key)[model]), _mean(unseen.scores(key)[best_unseen[layers]])
            ledger.rerun(
                "Table 4", f"best with {layers} hidden layers: test {label}, mean ± sd", printed[key], *scores
            )
    failed = (sum(map(len, results.failures().values())) for results in (random, unseen))
    ledger.rerun("Table 4", "fits that failed", "", *failed)


def _typical(ledger: Ledger, trial: Trial) -> None:
    picked = trial.scores(metrics.r2, "test").argmax()
    for part, (key, (label, metric)) in product(("training", "test", "all"), SCORES.items()):
        scores, printed = trial.scores(metric, part), Printed("shear/table5").row(part=part)[key]
        ledger.rerun(
            "Table 5", f"9-17-1, the run picked by test R²: {label}, {part} rows", printed, scores[picked]
        )
        record(ledger, "Table 5", f"9-17-1, {len(scores)} runs: {label}", "", trial, metric, part)
        if part != "all":
            printed = Printed("shear/section5").row(layers="1", part=part)[key]
            ledger.rerun("Figure 5", f"9-17-1: {label}, {part} rows, mean ± sd", printed, _mean(scores))
    record(ledger, "Table 5", "9-17-1: MAPE %", "", trial, metrics.mape, "test")
    for (label, metric), tolerance in zip(SCORES.values(), (0.01, 0.02, 0.02), strict=True):
        runs = runs_to_settle(trial.scores(metric, "test"), tolerance)
        ledger.rerun(
            "Figure 4", f"9-17-1: runs until the mean test {label} stays within {tolerance:.0%}", "300", runs
        )


def _types(columns: Columns) -> dict[str, list[str]]:
    """Each beam's fibres. They are no input of the problem, so they are looked up in the workbook."""
    header, *rows = read_sheet(DATABASES["shear"].path)
    beams = [dict(zip(header, row, strict=True)) for row in rows]
    by_key = {(beam["V"], beam["d"], beam["rohfl"], beam["ffuw"]): beam for beam in beams}
    keys = list(zip(*(columns[name] for name in ("V", "d", "rho_f", "fv")), strict=True))
    return {figure: [by_key[key][title] for key in keys] for figure, title in TYPES.items()}


def _by_type(ledger: Ledger, folder: Path, trial: Trial, types: dict[str, list[str]]) -> None:
    with panels(folder / "shear_types.png", f"{TITLE}. 9-17-1 on all rows, mean ± sd", 2, 3) as axes:
        for panel, (figure, key) in zip(axes, product(types, SCORES), strict=True):
            label, metric = SCORES[key]
            ours, unseen = (
                shear.errors_by_type(trial, types[figure], metric, part) for part in ("all", "unseen")
            )
            ours = {name: runs for name, runs in ours.items() if not np.isnan(runs).all()}
            for name, runs in ours.items():
                item = f"{TYPES[figure]} {name}, {types[figure].count(name)} beams: {label}, all rows"
                ledger.rerun(
                    figure, item, PUBLISHED_BY_TYPE.get((figure, name), {}).get(key, ""), runs, unseen[name]
                )
            runs = np.array(list(ours.values()))
            plots.bars(panel, list(ours), runs.mean(axis=1), label, spread=runs.std(axis=1, ddof=1))
            panel.set_title(TYPES[figure])


def _draw_search(folder: Path, results: Results, singles: int, double: tuple[int, ...]) -> None:
    neurons = [recipe.settings["hidden"][0] for recipe in results.recipes[:singles]]
    with panels(folder / "shear_search.png", f"{TITLE}. Random splits", 3, 3) as axes:
        for column, (key, (label, _)) in enumerate(SCORES.items()):
            for side in ("train", "test"):
                found = results.statistics(key, side)
                axes[column].errorbar(
                    neurons, found["mean"][:singles], found["sd"][:singles], fmt="o-", label=side
                )
            axes[column].set(xlabel="Neurons in one hidden layer", ylabel=f"{label}, mean ± sd")
            axes[column].legend()
            for panel, statistic in [(axes[3 + column], "mean"), (axes[6 + column], "sd")]:
                grid = results.statistics(key)[statistic][singles:].reshape(len(double), -1)
                rising = key == "r2" and statistic == "mean"
                plots.heat_map(
                    panel, grid, double, double, label=f"Test {label}, {statistic}", higher_is_better=rising
                )
