"""The durability paper's procedures on generated tables of its shape, and its learners on two real databases."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.papers.ledger import Ledger, Printed, listed
from benchmarks.papers.rerun.common import panels
from frpbond.arrays import Array
from frpbond.evaluate import metrics
from frpbond.evaluate.importance import permutation_importance, ranking
from frpbond.problems.generated import LABEL, durability_tables
from frpbond.report import plots
from frpbond.tables.databases import load_database
from frpbond.workflows.papers import durability, sheet
from frpbond.workflows.papers.durability import FACTORS, LEARNERS, Settings, Table, Transfer, clipped_r2
from frpbond.workflows.papers.trial import score_known

QUICK = Settings(meta_epochs=40, steps=40, folds=2)
RUNS, REMOVAL_RUNS, REAL_RUNS = 6, 3, 3
TITLE = LABEL.capitalize()
REAL_INPUTS = {"aged": (*sheet.INPUTS, "ff", "EtEC", "TRH", "D"), "sheet": sheet.INPUTS}


def run(ledger: Ledger, folder: Path, quick: bool) -> None:
    settings = QUICK if quick else durability.DEFAULTS
    prior, target = (durability.table(made.columns, made.series) for made in durability_tables())
    for tables, printed, tests in [((1, 2), "436", prior), ((3, 4), "65", target)]:
        ledger.rerun(f"Table {tables[0]}", "rows", printed, len(tests.y), generated=True)
        loads = Printed(f"durability/table{tables[1]}").rows[0]
        ranges = f"{loads['min']} to {loads['max']}", f"{tests.y.min():g} to {tests.y.max():g}"
        ledger.rerun(f"Table {tables[1]}", "loads, kN", *ranges, generated=True)
    runs = {
        learner: [
            durability.transfer(prior, target, learner, settings, seed)
            for seed in range(2 if quick else RUNS)
        ]
        for learner in LEARNERS
    }
    _predictions(ledger, runs)
    importance = _importance(ledger, runs["MAML"], prior)
    removals = [
        list(durability.remove_factors(prior, target, importance.mean(axis=0), settings, seed=seed))
        for seed in range(1 if quick else REMOVAL_RUNS)
    ]
    _removal(ledger, removals)
    for name in REAL_INPUTS:
        _real(ledger, name, replace(settings, steps=10) if quick else settings, 1 if quick else REAL_RUNS)
    _draw_learners(folder, runs)
    _draw_factors(folder, importance, removals)


def _predictions(ledger: Ledger, runs: dict[str, list[Transfer]]) -> None:
    errors = Printed("durability/table5_means")["error"]
    for learner, transfers in runs.items():
        unseen = [(run.target.y, run.unseen()) for run in transfers]
        for label, metric, published in [
            ("mean error %", metrics.mape, f"{errors.min()} to {errors.max()}"),
            ("R² by equation 5", clipped_r2, "0.88"),
        ]:
            scores = [metric(*run.pair()) for run in transfers], [metric(*pair) for pair in unseen]
            ledger.rerun(
                "Table 5",
                f"{learner}: {label}",
                published if learner == "MAML" else "",
                *scores,
                generated=True,
            )


def _importance(ledger: Ledger, transfers: list[Transfer], prior: Table) -> Array:
    runs, printed = np.array([run.importance() for run in transfers]), Printed("durability/table6")
    for row, shares in zip(printed.rows, runs.T, strict=True):
        ledger.rerun("Table 6", row["factor"], row["average"], shares, generated=True)
    tops = (listed(ranking(shares)[:5] + 1) for shares in (printed["average"], runs.mean(axis=0)))
    ledger.rerun("Table 6", "top five", *tops, generated=True)
    share = 100 * np.sort(runs.mean(axis=0))[-5:].sum()
    ledger.rerun("Table 6", "share of the top five, %", "56.43", share, generated=True)
    shuffled = [permutation_importance(run.learner.start.predict, prior.X, prior.y) for run in transfers]
    top = listed(ranking(np.mean(shuffled, axis=(0, 1)))[:5] + 1)
    ledger.rerun("Table 6", "top five by shuffling the prior tests instead", "", top, generated=True)
    return runs


def _removal(ledger: Ledger, removals: list[list[tuple[list[int], Transfer]]]) -> None:
    """Our order of removal follows our own weights, so the rows agree only in the number of factors left."""
    for row, steps in zip(Printed("durability/table7").rows, zip(*removals, strict=True), strict=True):
        removed, transfers = steps[0][0], [run for _, run in steps]
        item = f"{transfers[0].target.X.shape[1]} factors" + (
            f", less {listed(np.add(removed, 1))}" if removed else ""
        )
        scores = [clipped_r2(*run.pair()) for run in transfers]
        ledger.rerun("Table 7", f"{item}: test R²", row["test_r2"], scores, generated=True)
        rmse = [run.curve(metrics.rmse)[-1] for run in transfers]
        ledger.rerun("Table 7", f"{item}: scaled test RMSE", row["test_rmse"], rmse, generated=True)
        counts = listed(["never" if (count := run.convergence()) is None else count for run in transfers])
        ledger.rerun("Table 7", f"{item}: steps in each run", row["steps"], counts, generated=True)


def _real(ledger: Ledger, name: str, settings: Settings, runs: int) -> None:
    tests = load_database(name)
    rows: Table = durability.table(tests.columns, tests.series, REAL_INPUTS[name])
    for learner in LEARNERS:
        found = [durability.across_series(rows, learner, settings, seed) for seed in range(runs)]
        errors = {key: [score_known(metrics.mape, rows.y, run[key]) for run in found] for key in found[0]}
        item = f"{name} tests, {learner}: mean error %"
        ledger.rerun("Table 5", f"{item} (unseen: not fine-tuned)", "", errors["random"], errors["unseen"])
        ledger.rerun("Table 5", f"{item}, replicates kept together", "", errors["designs"])


def _draw_learners(folder: Path, runs: dict[str, list[Transfer]]) -> None:
    first = {learner: transfers[0] for learner, transfers in runs.items()}
    steps = first["MAML"].steps
    with panels(folder / "durability_learners.png", TITLE, 2, 3) as axes:
        for column, part in enumerate(("training", "test")):
            for panel, metric, label in [
                (axes[column], clipped_r2, "R²"),
                (axes[3 + column], metrics.mse, "loss"),
            ]:
                lines = {name: [run.curve(metric, part) for run in each] for name, each in runs.items()}
                plots.curves(
                    panel,
                    lines,
                    "Fine-tuning step",
                    f"{part.capitalize()} {label}",
                    x=steps,
                    log=label == "loss",
                )
        lines = {name: run.pair()[1] for name, run in first.items()} | {"test": first["MAML"].pair()[0]}
        plots.curves(axes[2], lines, "Test row of the first run", "Pu (kN)")
        plots.parity(axes[5], {name: run.pair() for name, run in first.items()}, "Pu (kN)")
    table = Printed("durability/table5")
    true, predicted = (table[column].reshape(6, 20) for column in ("true", "predicted"))
    with panels(folder / "durability_table5.png", "The paper's own six runs (Table 5)", 1, 2) as axes:
        plots.curves(axes[0], {"runs": predicted, "test": true[0]}, "Row", "Scaled load", x=np.arange(1, 21))
        plots.parity(
            axes[1], {f"run {n}": pair for n, pair in enumerate(zip(true, predicted, strict=True), 1)}
        )


def _draw_factors(folder: Path, importance: Array, removals: list[list[tuple[list[int], Transfer]]]) -> None:
    weights = Printed("durability/table6")
    left = [run.target.X.shape[1] for _, run in removals[0]]
    with panels(
        folder / "durability_factors.png", f"Left: the paper's Table 6. The others: {LABEL}", 1, 3
    ) as axes:
        axes[0].figure.set_size_inches(12, 4)
        plots.importance_bars(axes[0], FACTORS, [weights[f"run{n}"] for n in range(1, 5)], "Share, mean ± sd")
        plots.importance_bars(axes[1], FACTORS, importance, "Share, mean ± sd")
        lines = {
            part: [[clipped_r2(*run.pair(part)) for _, run in steps] for steps in removals]
            for part in ("training", "test")
        }
        plots.curves(axes[2], lines, "Factors left", "R², a line for each run", x=left)
        axes[2].invert_xaxis()
