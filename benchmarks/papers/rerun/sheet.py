"""The sheet paper's procedures on the published lap-shear tests that lie within its Table 1."""

from pathlib import Path

import numpy as np

from benchmarks.papers.ledger import Ledger, Printed
from benchmarks.papers.rerun.common import QUICK, panels, parities, record
from frpbond.arrays import Array, Columns
from frpbond.evaluate import metrics
from frpbond.evaluate.sensitivity import response_curves
from frpbond.learn import GABP, LMNet
from frpbond.report import plots
from frpbond.tables.databases import PublishedTests, literature
from frpbond.workflows.papers import sheet
from frpbond.workflows.papers.trial import Repeats, Trial

FULL = Repeats(splits=20, rounds=3)
TITLE = "Substitute data: published lap-shear tests on concrete"
LABELS = {"mad": "MAD kN", "rmse": "RMSE kN", "mape": "MAPE %", "iae": "IAE %", "cov": "CoV %"}
SOURCES = ("test", "network", "chen_teng", "neubauer_rostasy")  # Table 7's columns


def run(ledger: Ledger, folder: Path, quick: bool) -> None:
    tests = _within_table_1(ledger)
    loads = sheet.equation_loads(tests.columns)
    _equations(ledger, folder, tests.columns["Pu"], loads)
    trials = _networks(ledger, tests, quick)
    _sensitivity(ledger, tests, trials[1], loads)
    with panels(folder / "sheet_groups.png", TITLE, 2, 4) as axes:
        parities(axes[:4], axes[4:], {f"Group {group}": trial for group, trial in trials.items()}, "Pu (kN)")
    _draw_network(folder, tests.columns, trials[1])


def _within_table_1(ledger: Ledger) -> PublishedTests:
    tests, ranges = literature("sheet"), Printed("sheet/table1")
    ends = zip(ranges.rows, ranges["min"], ranges["max"], strict=True)
    values = [(tests.columns[row["quantity"]], low, high) for row, low, high in ends]
    tests = tests.only(np.all([(low <= column) & (column <= high) for column, low, high in values], axis=0))
    ledger.rerun("Table 1", "tests within its ranges", "1032", len(tests.series))
    for row in ranges.rows:
        column = tests.columns[row["quantity"]]
        ledger.rerun(
            "Table 1",
            row["quantity"],
            f"{row['min']} to {row['max']}",
            f"{column.min():g} to {column.max():g}",
        )
    return tests


def _equations(ledger: Ledger, folder: Path, measured: Array, loads: dict[str, Array]) -> None:
    scores = {name: sheet.scores(measured, predicted) for name, predicted in loads.items()}
    for name, score in scores.items():
        ledger.rerun("Table 2", f"{name}: MAPE %", "", score["mape"])
        ledger.rerun(
            "Table 2",
            f"{name}: mean ratio",
            "1.06" if name == "neubauer-rostasy" else "",
            score["mean_ratio"],
        )
    with panels(folder / "sheet_equations.png", TITLE, 2, 4) as axes:
        for panel, (name, predicted) in zip(axes, loads.items(), strict=True):
            plots.parity(panel, {name: (measured, predicted)}, "Pu (kN)")
            panel.set_title(f"{name}: mean ratio {scores[name]['mean_ratio']:.2f}")
    with panels(folder / "sheet_equation_scores.png", TITLE, 1, len(LABELS)) as axes:
        for panel, (key, label) in zip(axes, LABELS.items(), strict=True):
            plots.bars(panel, list(scores), [score[key] for score in scores.values()], label)


def _networks(ledger: Ledger, tests: PublishedTests, quick: bool) -> dict[int, Trial]:
    repeats, network = (QUICK, GABP(generations=5, epochs=30)) if quick else (FULL, GABP())
    trials = sheet.compare_input_groups(tests.columns, tests.series, estimator=network, repeats=repeats)
    for row, (group, trial) in zip(Printed("sheet/table4").rows, trials.items(), strict=True):
        for key, label in LABELS.items():
            record(ledger, "Table 4", f"group {group}: {label}", row[key], trial, sheet.SCORES[key], "all")
        record(ledger, "Table 4", f"group {group}: MAPE %", "", trial, metrics.mape, "test")
    record(ledger, "Text", "group 1: R²", "0.93", trials[1], metrics.r2, "all")
    record(ledger, "Text", "group 1: R²", "", trials[1], metrics.r2, "test")
    record(ledger, "Text", "group 1: mean ratio", "1.04", trials[1], sheet.SCORES["mean_ratio"], "all")
    plain = LMNet(13, epochs=network.epochs)
    (trial,) = sheet.compare_input_groups(
        tests.columns, tests.series, groups=(1,), estimator=plain, repeats=repeats
    ).values()
    record(ledger, "Text", "group 1 without the genetic algorithm: MAPE %", "", trial, metrics.mape, "test")
    return trials


def _sensitivity(ledger: Ledger, tests: PublishedTests, trial: Trial, equations: dict[str, Array]) -> None:
    """The network's load is the median of its fits. The spread here is over the sets of tests."""
    network = np.median(trial.predicted, axis=0)
    loads = (trial.measured, network, equations["chen-teng"], equations["neubauer-rostasy"])
    # No series are given: they are inferred from bc and Ef, so those two never vary within one.
    found = sheet.sensitivities(tests.columns, dict(zip(SOURCES, loads, strict=True)))
    for row in Printed("sheet/table7").rows:
        if not found[row["factor"]]["test"].size:
            ledger.missing("Table 7", row["factor"], "no two of the substitute tests differ in it alone")
            continue
        for source, sets in found[row["factor"]].items():
            ledger.rerun("Table 7", f"{row['factor']}: {source}, {len(sets)} sets", row[source], sets)


def _draw_network(folder: Path, columns: Columns, trial: Trial) -> None:
    units = {row["quantity"]: row["unit"] for row in Printed("sheet/table1").rows}
    network, specimens = trial.estimators[0], Printed("sheet/table6")
    with panels(folder / "sheet_network.png", f"{TITLE}. Group 1, first split", 3, 3) as axes:
        for panel, name in zip(axes, sheet.INPUTS, strict=False):
            plots.ratio_against_input(panel, columns[name], *trial.pairs("all")[0], f"{name} ({units[name]})")
        plots.curves(axes[6], {"": network.search_.history["loss"]}, "Generation", "Best error norm")
        losses = {name: network.history_[name] for name in ("loss", "validation_loss")}
        plots.curves(axes[7], losses, "Epoch", "Scaled MSE", log=True)
        lengths, first = np.linspace(50, 250, 41), {name: specimens[name][:1] for name in sheet.INPUTS}
        lines = {"network": response_curves(network.predict, sheet.input_group(first, 1), 5, lengths)[0]}
        swept = sheet.equation_loads(first | {"Lf": lengths})
        lines |= {name: swept[name] for name in ("chen-teng", "neubauer-rostasy")}
        axes[8].plot(specimens["Lf"][:3], specimens["Pu"][:3], "ko", markersize=4, label="Table 6, group 1")
        plots.curves(axes[8], lines, "Lf (mm)", "Pu (kN)", x=lengths)
