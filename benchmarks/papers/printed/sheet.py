"""The sheet paper's counts, its printed weights (Table 5), its six specimens (Table 6) and Table 7."""

from itertools import permutations, product

import numpy as np

from benchmarks.papers.ledger import Ledger, listed
from frpbond.arrays import Array
from frpbond.evaluate import metrics
from frpbond.learn import GABP
from frpbond.learn.network import Network
from frpbond.learn.scaling import Scaler
from frpbond.workflows.papers import sheet
from frpbond.workflows.papers.published import Printed

# Table 6's columns of loads, by their names in Table 7.
LOADS = {"test": "Pu", "network": "network", "chen_teng": "chen_teng", "neubauer_rostasy": "neubauer_rostasy"}
MODELS = ("network", "chen_teng", "neubauer_rostasy")


def check(ledger: Ledger) -> None:
    _settings(ledger)
    _weights(ledger)
    _specimens(ledger)
    _closest(ledger)


def _settings(ledger: Ledger) -> None:
    ours = GABP().get_params()
    for name, printed in Printed("sheet/table3").rows[0].items():
        value = ours[name.replace("generation_gap", "gap")]
        ledger.same("Table 3", f"{name.replace('_', ' ')}, against GABP's default", printed, value)
    weights = Network(len(sheet.INPUTS), 13).size
    ledger.same("Table 3", "weights of 6-13-1", 105, weights)
    ledger.same("Table 3", "bits in a chromosome", 1050, weights * ours["bits"])
    scores = Printed("sheet/table4")
    loads = 100 * scores["mad"] / scores["iae"]
    item = "mean load that MAD and IAE imply: greatest of the four groups over least"
    ledger.compare("Table 4", item, "1.00", loads.max() / loads.min())


def _weights(ledger: Ledger) -> None:
    """Table 5's weights are evaluated only to show that they do not give the paper's predictions."""
    weights, ranges, specimens = (Printed(f"sheet/table{number}") for number in (5, 1, 6))
    ends = np.array([ranges["min"], ranges["max"]])
    inputs, target = Scaler.to_range(ends[:, :-1]), Scaler.to_range(ends[:, -1])
    rows = inputs.apply(np.column_stack([specimens[name] for name in sheet.INPUTS]))
    IW, b1, LW, b2 = (
        np.array([weights[n] for n in sheet.INPUTS]),
        weights["b1"],
        weights["LW"],
        weights["b2"][0],
    )

    def loads(order: tuple[int, ...], signs: tuple[int, ...]) -> Array:
        return target.undo(np.tanh(rows[:, order] @ IW + signs[0] * b1) @ LW + signs[1] * b2)

    orders, printed = list(permutations(range(6))), specimens["network"]
    for word, sign in [("added", 1), ("subtracted", -1)]:
        for number, (row, load) in enumerate(
            zip(specimens.rows, loads(orders[0], (sign, sign)), strict=True), 1
        ):
            ledger.compare("Table 5", f"biases {word}: load of specimen {number}, kN", row["network"], load)
    errors = [
        metrics.rmse(printed, loads(*reading)) for reading in product(orders, product((1, -1), repeat=2))
    ]
    item = f"least RMSE against its own predictions, of {len(errors):,} input orders and bias signs, kN"
    ledger.compare("Table 5", item, "0.00", min(errors))
    every = np.concatenate([IW.ravel(), b1, LW, [b2]])
    ledger.remark(
        "Table 5", "largest size of a weight (an untrained start stays within 0.5)", "", abs(every).max()
    )


def _specimens(ledger: Ledger) -> None:
    table = Printed("sheet/table6")
    columns = {name: table[name] for name in sheet.INPUTS}
    loads = {source: table[column] for source, column in LOADS.items()}
    equations = sheet.equation_loads(columns)
    for model in MODELS[1:]:
        name = model.replace("_", "-")
        loads[model] = equations[name]
        for number, (row, load) in enumerate(zip(table.rows, loads[model], strict=True), 1):
            ledger.compare("Table 6", f"{name}: specimen {number}, kN", row[model], load, tolerance=0.005)
    ledger.missing("Table 6", "the network's column", "the trained weights are not printed")
    printed = Printed("sheet/table7").row(factor="Lf > Le")
    for source, sets in sheet.sensitivities(columns, loads)["Lf > Le"].items():
        ledger.compare("Table 7", f"Lf > Le: {source}, from Table 6", printed[source], sets.mean())


def _closest(ledger: Ledger) -> None:
    table = Printed("sheet/table7")
    for row in table.rows:
        closest = sheet.closest_models(float(row["test"]), {model: float(row[model]) for model in MODELS})
        ledger.same("Table 7", f"{row['factor']}: closest model", row["closest"], listed(closest))
    leader = table.rows[table["network"].argmax()]
    ledger.same(
        "Table 7", f"factor with the greatest coefficient, {leader['network']}", "fc", leader["factor"]
    )
