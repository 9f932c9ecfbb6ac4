"""The durability paper's learners on two real databases, with each series as the target in turn."""

from benchmarks.papers.ledger import Ledger
from frpbond.evaluate import metrics
from frpbond.tables.databases import load_database
from frpbond.workflows.papers import durability, sheet
from frpbond.workflows.papers.trial import score_known

INPUTS = {"aged": (*sheet.INPUTS, "ff", "EtEC", "TRH", "D"), "sheet": sheet.INPUTS}
QUICK = durability.Settings(meta_epochs=40, steps=10, folds=2)
RUNS = {"quick": 1, "default": 3, "full": 10}


def run(ledger: Ledger, size: str) -> None:
    settings = QUICK if size == "quick" else durability.DEFAULTS
    for name, inputs in INPUTS.items():
        tests = load_database(name)
        table = durability.table(tests.columns, tests.series, inputs)
        for learner in durability.LEARNERS:
            runs = [durability.across_series(table, learner, settings, seed) for seed in range(RUNS[size])]
            errors = {key: [score_known(metrics.mape, table.y, run[key]) for run in runs] for key in runs[0]}
            item = f"{name} tests, {learner}: mean error %"
            ledger.rerun(
                "Table 5", f"{item} (unseen: not fine-tuned)", "", errors["random"], errors["unseen"]
            )
            ledger.rerun("Table 5", f"{item}, replicates kept together", "", errors["designs"])
