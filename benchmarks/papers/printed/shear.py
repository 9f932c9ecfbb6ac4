"""The counts of the shear paper's search (Table 4), and the split that its scores imply (Table 5)."""

import numpy as np

from benchmarks.papers.ledger import Ledger
from frpbond.evaluate.splits import random_split
from frpbond.learn.network import Network
from frpbond.workflows.papers import shear
from frpbond.workflows.papers.published import Printed

DEVIATIONS = {"training": "18.56", "test": "23.37", "all": "20.05"}  # of the errors, in section 5.3


def check(ledger: Ledger) -> None:
    ledger.missing("Tables 1-3", "the database", "these tables are not in the part of the paper that we have")
    _search(ledger)
    _split(ledger)
    abbasloo = [Printed("shear/table5").row(model=f"Abbasloo {model}") for model in ("MARS", "M5")]
    mars, m5 = (float(row["rmse"]) / np.sqrt(1 - float(row["r2"])) for row in abbasloo)
    item = f"Abbasloo: sd of the tests implied by M5 ({m5:.0f}) over that implied by MARS ({mars:.0f})"
    ledger.compare("Table 5", item, "1.0", m5 / mars)
    ledger.missing("Table 5", "Abbasloo's models", "neither their formulas nor their tests are printed")


def _search(ledger: Ledger) -> None:
    printed = {row["setting"]: row["value"] for row in Printed("shear/table4").rows}
    neurons = range(int(printed["fewest_neurons"]), int(printed["most_neurons"]) + 1)
    depths = [len(hidden) for hidden in shear.architectures(neurons)]
    ledger.same("Table 4", "inputs", printed["inputs"], len(shear.INPUTS))
    ledger.same("Table 4", "architectures with one hidden layer", 11, depths.count(1))
    ledger.same("Table 4", "architectures with two", 121, depths.count(2))
    ledger.same("Table 4", "fits", 66000, len(depths) * int(printed["runs"]))
    ledger.same("Text", "one-layer networks that 17 neurons is compared with", 11, depths.count(1) - 1)


def _split(ledger: Ledger) -> None:
    """Scores of the parts pool to the scores of all only with the right sizes of the parts."""
    rows = {part: Printed("shear/table5").row(part=part) for part in DEVIATIONS}
    beams = int(rows["all"]["beams"])
    sizes = [len(part) for part in random_split(beams, shear.SPLIT, seed=0)]
    rmse, mae = (np.array([float(rows[p][score]) for p in ("training", "test")]) for score in ("rmse", "mae"))
    split = f"pooled over {sizes[0]} training and {sizes[1]} test beams"
    pooled = np.sqrt(np.average(rmse**2, weights=sizes))
    ledger.compare("Table 5", f"RMSE of all, {split}", rows["all"]["rmse"], pooled)
    ledger.compare("Table 5", f"MAE of all, {split}", rows["all"]["mae"], np.average(mae, weights=sizes))
    for (part, printed), n in zip(DEVIATIONS.items(), [*sizes, beams], strict=True):
        deviation = float(rows[part]["rmse"]) * np.sqrt(n / (n - 1))
        ledger.compare("Figure 9", f"sd of the errors from their RMSE, {part}", printed, deviation)
    mean = Printed("shear/section5").row(layers="1", part="test")
    weights = Network(len(shear.INPUTS), 17).size
    item = f"test R² of the best run of 9-17-1 ({weights} weights), beside the paper's own mean of 500 runs"
    ledger.remark("Table 5", item, rows["test"]["r2"], float(mean["r2"]))
