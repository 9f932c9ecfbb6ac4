"""The bar paper's procedures on the published beam bond tests whose bar surface is known. None gives a position."""

from pathlib import Path

import numpy as np

from benchmarks.papers.ledger import Ledger, Printed
from benchmarks.papers.printed.bar import MEAN_RATIOS, MODELS, SCORES
from benchmarks.papers.rerun.common import QUICK, panels, parities, record
from frpbond.arrays import Array, Columns
from frpbond.evaluate import metrics
from frpbond.problems import get_problem
from frpbond.report import plots
from frpbond.tables.databases import literature
from frpbond.workflows.papers import bar
from frpbond.workflows.papers.trial import Repeats, Trial

FULL = Repeats(splits=30, rounds=3)
TITLE = "Substitute data: published beam bond tests"
INPUTS = tuple(name for name in bar.INPUTS if name != "position")


def run(ledger: Ledger, folder: Path, quick: bool) -> None:
    tests, beam = literature("bar"), get_problem("bar").quantity("test").choices.index("beam")
    tests = tests.only((tests.columns["test"] == beam) & ~np.isnan(tests.columns["surface"]))
    _statistics(ledger, tests.columns)
    repeats, iterations = (QUICK, 10) if quick else (FULL, 100)

    def compare(ridge: float | str) -> dict[str, Trial]:
        models = bar.machines(ridge=ridge, iterations=iterations)
        return bar.compare_machines(
            tests.columns, tests.series, inputs=INPUTS, models=models, repeats=repeats
        )

    trials = compare(ridge=0.0)
    _scores(ledger, trials, repeats)
    ridged = compare(ridge="auto")
    for name, trial in ridged.items():
        record(ledger, "Table 3", f"{name} with a ridge: MAPE %", "", trial, metrics.mape, "test")
    _importance(ledger, "PSO-ELM", trials["PSO-ELM"])
    importance = _importance(ledger, "PSO-ELM with a ridge", ridged["PSO-ELM"])
    with panels(folder / "bar_models.png", TITLE, 2, 3) as axes:
        parities(axes[:2], axes[3:5], trials, "tau (MPa)")
        swarms = [swarm.history_["loss"] for swarm in trials["PSO-ELM"].estimators[:5]]
        plots.curves(axes[2], {"": swarms}, "Iteration, a line for each split", "Best scaled RMSE")
        plots.importance_bars(axes[5], INPUTS, importance, "Relative importance %, mean ± sd")
        axes[5].set_title("PSO-ELM with a ridge")
    _draw_table_2(folder)


def _statistics(ledger: Ledger, columns: Columns) -> None:
    ledger.rerun("Table 1", "tests", "222", len(columns["tau"]))
    ledger.missing(
        "Table 1", "position and surface", "no substitute gives a position, and the surface codes have no key"
    )
    for name, ours in bar.statistics(columns, INPUTS[1:]).items():
        printed = Printed("bar/table1").row(quantity=name)
        for statistic, value in ours.items():
            ledger.rerun("Table 1", f"{name}: {statistic}", printed[statistic], value)


def _scores(ledger: Ledger, trials: dict[str, Trial], repeats: Repeats) -> None:
    for row in Printed("bar/table3").rows:
        name = MODELS[row["model"]]
        for key, (label, metric) in SCORES.items():
            record(ledger, "Table 3", f"{name}: {label}", row[key], trials[name], metric, row["phase"])
    for model, name in MODELS.items():
        folded = bar.cross_validate(trials[name], metrics.mape, repeats)
        ledger.rerun("Table 3", f"{name}: MAPE %, {repeats.folds}-fold within the training rows", "", folded)
        ratio = metrics.mean_predicted_over_test
        record(ledger, "Figure 6", f"{name}: mean ratio", MEAN_RATIOS[model], trials[name], ratio, "all")
    plain, swarm = (trial.scores(metrics.rmse, "test") for trial in trials.values())
    ledger.rerun(
        "Table 3",
        "splits in which PSO-ELM has the lower test RMSE",
        "1 of 1",
        f"{np.sum(swarm < plain)} of {len(plain)}",
    )


def _importance(ledger: Ledger, model: str, trial: Trial) -> Array:
    importance = 100 * bar.relative_importance(trial)
    for name, shares in zip(INPUTS, importance.T, strict=True):
        ledger.rerun("Figure 8", f"{model}: importance of {name}, %", "-88" if name == "l_db" else "", shares)
    return importance


def _draw_table_2(folder: Path) -> None:
    table = Printed("bar/table2")
    tau, rows = table["tau"], table["row"].astype(int)
    predicted = {name: table[model] for model, name in MODELS.items()}
    with panels(folder / "bar_table2.png", "The paper's own 44 test predictions (Table 2)", 1, 4) as axes:
        plots.curves(axes[0], predicted | {"test": tau}, "Row", "tau (MPa)", x=rows)
        plots.parity(axes[1], {name: (tau, values) for name, values in predicted.items()}, "tau (MPa)")
        plots.curves(
            axes[2], {name: p / tau for name, p in predicted.items()}, "Row", "Predicted / test", x=rows
        )
        errors = {name: 100 * np.abs(p / tau - 1) for name, p in predicted.items()}
        plots.curves(axes[3], errors, "Row", "Relative error %", x=rows)
