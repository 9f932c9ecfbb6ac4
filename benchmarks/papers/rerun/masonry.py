"""The masonry paper's procedures on the lap-shear tests on concrete, since no tests on masonry are at hand."""

from pathlib import Path

import numpy as np

from benchmarks.papers.ledger import Ledger, Printed
from benchmarks.papers.rerun.common import QUICK, panels, parities, record
from frpbond.arrays import Array, Columns
from frpbond.equations.substrate import masonry_compressive_strength
from frpbond.evaluate import metrics
from frpbond.problems import get_problem
from frpbond.report import plots
from frpbond.tables.databases import literature
from frpbond.workflows.papers import masonry
from frpbond.workflows.papers.trial import Repeats, Trial, score_known

FULL = Repeats(splits=20, rounds=3)
TITLE = "Substitute data: lap-shear tests on concrete, not masonry"
FROM_SHEET = {"bm": "bc", "bp": "bf", "Ep": "Ef", "tp": "tf", "lb": "Lf", "Pmax": "Pu"}
TABLE_5 = {
    "mape": ("MAPE %", metrics.mape),
    "rmse": ("RMSE kN/mm", metrics.rmse),
    "mae": ("MAE kN/mm", metrics.mae),
    "correlation": ("R", metrics.correlation),
}


def run(ledger: Ledger, folder: Path, quick: bool) -> None:
    tests = literature("sheet")
    columns = {name: tests.columns[source] for name, source in FROM_SHEET.items()}
    columns["fut"] = np.sqrt(tests.columns["fc"] / masonry_compressive_strength(ft=1.0)["fc"])  # equation 1
    X, F = masonry.regroup(columns)
    for name, values in zip((*masonry.REGROUPED, "F"), (*X.T, F), strict=True):
        ledger.rerun("Table 2", name, "", f"{values.min():.3g} to {values.max():.4g}")
    for row in Printed("masonry/table3").rows:
        ledger.rerun("Table 3", f"{row['quantity']}: mean", row["mean"], columns[row["quantity"]].mean())
    _equations(ledger, columns, F)
    neurons, repeats = ((2, 6, 10), QUICK) if quick else (masonry.NEURONS, FULL)
    trials = masonry.compare_models(columns, tests.series, neurons=neurons, repeats=repeats)
    _scores(ledger, trials)
    _choices(ledger, trials)
    searches = {k: masonry.KFoldSearch(neurons, folds=k, random_state=0).fit(X, F) for k in (2, 3, 4, 5)}
    with panels(folder / "masonry_models.png", TITLE, 2, 4) as axes:
        parities(axes[:4], axes[4:], trials, "F (kN/mm)")
    _draw_searches(folder, trials["ANN"], searches)


def _equations(ledger: Ledger, columns: Columns, F: Array) -> None:
    """Each equation is scored on the tests to which it applies."""
    problem, forces = get_problem("masonry"), masonry.equation_forces(columns)
    for row in Printed("masonry/table4").rows:
        name = row["model"].lower().replace(" and ", "-").replace(" ", "-")
        if name not in forces:
            continue
        if reason := problem.equation(name).unavailable:
            ledger.missing("Table 4", name, reason)
            continue
        count = np.sum(~np.isnan(forces[name]))
        for label, key, metric in [
            ("squared R", "r2", metrics.squared_correlation),
            ("RMSE", "rmse", metrics.rmse),
        ]:
            ledger.rerun(
                "Table 4", f"{name}: {label}, {count} tests", row[key], score_known(metric, F, forces[name])
            )


def _scores(ledger: Ledger, trials: dict[str, Trial]) -> None:
    for name, trial in trials.items():
        printed = Printed("masonry/table4").row(model=name)
        record(
            ledger, "Table 4", f"{name}: squared R", printed["r2"], trial, metrics.squared_correlation, "all"
        )
        record(ledger, "Table 4", f"{name}: RMSE", printed["rmse"], trial, metrics.rmse, "all")
        record(ledger, "Table 4", f"{name}: R²", "", trial, metrics.r2, "test")
        record(ledger, "Table 5", f"{name}: MAPE %", "", trial, metrics.mape, "test")
    for row in Printed("masonry/table5").rows:
        for key, (label, metric) in TABLE_5.items() if row["model"] in trials else ():
            record(
                ledger, "Table 5", f"{row['model']}: {label}", row[key], trials[row["model"]], metric, "all"
            )


def _choices(ledger: Ledger, trials: dict[str, Trial]) -> None:
    folded = trials["ANN-KFCV"].estimators
    ledger.rerun(
        "Figures 3-4", "ANN: hidden neurons", "10", [net.hidden_ for net in trials["ANN"].estimators]
    )
    ledger.rerun("Figures 8-9", "ANN-KFCV: hidden neurons", "6", [net.hidden_ for net in folded])
    ledger.rerun("Figures 8-9", "ANN-KFCV: optimal epoch", "3", [net.epoch_ for net in folded])
    ledger.rerun("Figures 8-9", "ANN-KFCV: AUCCF %", "99.4", [net.auccf_.max() for net in folded])


def _draw_searches(folder: Path, trial: Trial, searches: dict[int, masonry.KFoldSearch]) -> None:
    first, folded = trial.estimators[0], searches[5]
    with panels(folder / "masonry_searches.png", TITLE, 2, 4) as axes:
        for panel, key, label in [
            (axes[0], "correlation", "R"),
            (axes[1], "largest_error", "Largest error (kN/mm)"),
        ]:
            runs = [net.search_[key] for net in trial.estimators[:5]]
            plots.curves(panel, {"": runs}, "Hidden neurons, a line for each split", label, x=first.neurons)
        losses = {name: first.history_[name] for name in ("loss", "validation_loss")}
        plots.curves(axes[2], losses, f"Epoch of 4-{first.hidden_}-1", "Scaled MSE", log=True)
        plots.curves(axes[3], {"": first.history_["damping"]}, "Epoch", "Damping", log=True)
        test, predicted = trial.pairs("all")[0]
        axes[4].hist(test - predicted, bins=30)
        axes[4].set(xlabel="Test - predicted (kN/mm)", ylabel="Tests")
        areas = {f"K = {k}": search.auccf_ for k, search in searches.items()}
        plots.curves(axes[5], areas, "Hidden neurons", "AUCCF %", x=folded.neurons)
        chosen, epochs = folded.ccf_[folded.auccf_.argmax()], np.arange(1, folded.epochs + 1)
        plots.curves(axes[6], {"": chosen}, f"Epoch of 4-{folded.hidden_}-1, K = 5", "CCF %", x=epochs)
        plots.heat_map(
            axes[7],
            folded.ccf_[:, :10],
            folded.neurons,
            epochs[:10],
            row_label="Hidden neurons",
            column_label="Epoch",
            label="CCF %",
            higher_is_better=True,
        )
