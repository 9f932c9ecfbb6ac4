"""The bar paper's 44 test predictions (Table 2), and the scores that follow from them (Table 3)."""

import numpy as np

from benchmarks.papers.ledger import NOT_REPRODUCIBLE, Ledger
from frpbond.evaluate import metrics
from frpbond.evaluate.splits import replicate_groups
from frpbond.workflows.papers.published import Printed
from frpbond.workflows.papers.whole.bar import MODELS, SCORES

ROUNDING = 0.005  # of a printed prediction in MPa, and of a printed error in %


def check(ledger: Ledger) -> None:
    tests, scores = Printed("bar/table2"), Printed("bar/table3")
    tau = tests["tau"]
    for model, name in MODELS.items():
        predicted, printed = tests[model], scores.row(model=model, phase="test")
        gaps = np.abs(100 * np.abs(predicted / tau - 1) - tests[f"{model}_error"])
        agreeing = np.sum(gaps <= 100 * ROUNDING / tau + ROUNDING)
        ledger.same("Table 2", f"{name}: errors that follow from their prediction", len(tau), agreeing)
        for label, metric, key in SCORES:
            if key in printed:
                ledger.compare("Table 3", f"{name}, test: {label}", printed[key], metric(tau, predicted))
        ledger.remark(
            "Table 3", f"{name}, test: R² as 1 - SSE/SST", printed["r2"], metrics.r2(tau, predicted)
        )
        for label, metric in [
            ("predicted/test", metrics.mean_predicted_over_test),
            ("test/predicted", metrics.mean_test_over_predicted),
        ]:
            item = f"{name}: mean ratio, read as {label} of the test rows"
            ledger.compare(
                "Figure 6",
                item,
                Printed("bar/text").quoted(f"{model}_mean_ratio"),
                metric(tau, predicted),
                otherwise=NOT_REPRODUCIBLE,
            )
    closer = np.sum(tests["pso_elm_error"] < tests["elm_error"])
    ledger.remark("Table 2", "rows on which PSO-ELM is closer", "", closer)
    distinct = replicate_groups({model: tests[model] for model in MODELS}).max() + 1
    ledger.remark(
        "Table 2", "rows that repeat both predictions of another, as replicates do", "", len(tau) - distinct
    )
    ledger.missing("Table 3", "training rows", "the 178 training tests are not printed")
