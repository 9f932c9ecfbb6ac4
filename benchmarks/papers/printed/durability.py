"""The durability paper's predictions (Table 5), weights (Table 6), and what they imply for its other tables."""

import numpy as np

from benchmarks.papers.ledger import Ledger, listed
from frpbond.arrays import Array
from frpbond.equations.durability import elongation, surface_density
from frpbond.evaluate import metrics
from frpbond.evaluate.importance import ranking, remove_in_order
from frpbond.workflows.papers import durability
from frpbond.workflows.papers.published import Printed

RANKING = "6 7 2 10 18 11 5 1 12 4 13 17 19 9 15 3 16 8 14"  # section 4
FIGURE_4 = {3: "0.9137", 4: "0.9472"}  # the R² quoted, by the run that gives it


def check(ledger: Ledger) -> None:
    _materials(ledger)
    true = _predictions(ledger)
    _scale(ledger, true)
    _weights(ledger)
    _removal(ledger, true)


def _materials(ledger: Ledger) -> None:
    """Equations 1 and 3 on the sample columns of Tables 1 and 3."""
    for number in (1, 3):
        table, name = Printed(f"durability/table{number}"), f"Table {number}"
        strength, modulus, strain = (
            table.row(factor=f"cfrp_{factor}")
            for factor in ("tensile_strength", "elastic_modulus", "elongation")
        )
        for sample in ("first", "last"):
            ours = 100 * elongation(ffu=float(strength[sample]), Ef=1000 * float(modulus[sample]))["epsilon"]
            ledger.compare(name, f"elongation % by equation 1, {sample} sample", strain[sample], ours)
        density = table.row(factor="cfrp_surface_density")["last"]
        ledger.compare(name, "surface density by equation 3, last sample", density, surface_density()["xi"])
    ledger.same("Table 3", "samples: the text's count against the last column's number", 65, 80)


def _predictions(ledger: Ledger) -> Array:
    """Returns the 20 true values."""
    table, means = Printed("durability/table5"), Printed("durability/table5_means")
    true, predicted, error = (table[column].reshape(6, 20) for column in ("true", "predicted", "error"))
    agreeing = np.sum(np.abs(100 * np.abs(predicted / true - 1) - error) <= 0.005 + 1e-9)
    ledger.same("Table 5", "errors that follow from their prediction, without sign", error.size, agreeing)
    for run, (row, t, p) in enumerate(zip(means.rows, true, predicted, strict=True), 1):
        ledger.compare("Table 5", f"run {run}: mean error %", row["error"], metrics.mape(t, p))
        if run in FIGURE_4:
            quoted = FIGURE_4[run]
            ledger.compare(
                "Figure 4", f"run {run}: squared correlation", quoted, metrics.squared_correlation(t, p)
            )
            ledger.compare("Figure 4", f"run {run}: R² by equation 5", quoted, durability.clipped_r2(t, p))
    mean = np.mean([durability.clipped_r2(t, p) for t, p in zip(true, predicted, strict=True)])
    ledger.remark(
        "Text",
        "test R², beside the mean of Table 5's six runs",
        Printed("durability/text").quoted("test_r2"),
        mean,
    )
    return true[0]


def _scale(ledger: Ledger, true: Array) -> None:
    """The loads were divided by a constant. The right one puts them all back on a grid of 0.01 kN."""
    candidates = np.arange(2000, 40001) / 100
    loads = np.outer(candidates, true)
    on_grid = np.abs(loads - loads.round(2)) <= candidates[:, None] * 0.5e-5  # five decimals are printed
    constant = candidates[on_grid.all(axis=1)][0]
    greatest = Printed("durability/table2").rows[0]["max"]
    ledger.remark("Table 2", "greatest load, beside the constant that scales Table 5", greatest, constant)
    printed, loads = Printed("durability/table4").rows[0], constant * true
    for sample in ("first", "last"):
        nearest = loads[np.argmin(np.abs(loads - float(printed[sample])))]
        ledger.compare("Table 4", f"{sample} load, recovered from Table 5", printed[sample], nearest)
    ledger.within(
        "Table 4", "range of Table 5's loads, kN", float(printed["min"]), float(printed["max"]), loads
    )


def _weights(ledger: Ledger) -> None:
    table = Printed("durability/table6")
    runs, printed = np.array([table[f"run{run}"] for run in range(1, 5)]), table["average"]
    for count, whose in [(4, "all four runs"), (3, "three runs, as the text says")]:
        gap = np.abs(runs[:count].mean(axis=0) - printed).max()
        ledger.compare("Table 6", f"largest gap between the averages and the mean of {whose}", "0.0000", gap)
    rounding = 0.00005 * len(printed)
    ledger.within("Table 6", "sum of each run's weights", 1 - rounding, 1 + rounding, runs.sum(axis=1))
    order = ranking(runs.mean(axis=0))
    ledger.same("Table 6", "ranking of the factors", RANKING, listed(order + 1))
    ledger.compare("Table 6", "share of the top five, %", "56.43", 100 * printed[order[:5]].sum())


def _removal(ledger: Ledger, true: Array) -> None:
    table, target = Printed("durability/table7"), Printed("durability/table3")
    lacking = np.flatnonzero(target["max"] == 0).tolist()
    steps = remove_in_order(len, Printed("durability/table6")["average"], first=lacking, keep=7)
    ours = ", ".join(listed(np.add(removed, 1)) for removed, _ in steps if removed)
    ledger.same("Table 7", "order of removal", ", ".join(row["removed"] for row in table.rows[1:]), ours)
    implied = table["test_rmse"] / np.sqrt(1 - table["test_r2"])
    item = "sd of the test loads that R² and RMSE imply, against that of Table 5's"
    ledger.compare("Table 7", item, f"{implied.min():.2f}", true.std())
    item = "test loss that counts as convergence, beside the least that its RMSE implies"
    ledger.remark("Table 7", item, "0.002", table["test_rmse"].min() ** 2)
