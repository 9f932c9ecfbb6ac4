"""The sheet paper from its Table 1 to its Table 7."""

import numpy as np

from frpbond.arrays import Array
from frpbond.evaluate.sensitivity import response_curves
from frpbond.learn import GABP, LMNet
from frpbond.workflows.papers import sheet
from frpbond.workflows.papers.published import Printed, as_printed
from frpbond.workflows.papers.result import DEFAULT, EQUATION, LEARNER, Cell, Findings, ResultTable, quartiles
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Repeats, Trial, run_trials
from frpbond.workflows.papers.whole import scoring
from frpbond.workflows.papers.whole.job import Job
from frpbond.workflows.papers.whole.scoring import MAPE, MEAN_RATIO, R2, Score

LABELS = {"mad": "MAD (kN)", "rmse": "RMSE (kN)", "mape": "MAPE %", "iae": "IAE %", "cov": "CoV %"}
SCORES = [*(Score(label, sheet.SCORES[key], key) for key, label in LABELS.items()), MEAN_RATIO, R2]
NAMES = {group: f"GA-BP, group {group}" for group in sheet.GROUPS}
PLAIN = "group 1 without the GA"
RIVALS = {
    "chen_teng": "chen-teng",
    "neubauer_rostasy": "neubauer-rostasy",
}  # by their columns in Tables 6 and 7
LENGTHS = np.linspace(50, 250, 41)  # mm, around those of Table 6


def run(job: Job) -> Findings:
    tests, repeats = job.tests, job.repeats(Repeats(splits=10, rounds=3), Repeats(splits=100, rounds=10))
    holdouts = job.holdouts(sheet.TRAINING_SHARE, repeats)
    network = GABP(generations=5, epochs=30) if job.quick else GABP()
    groups = sheet.compare_input_groups(
        tests.columns, tests.series, estimator=network, repeats=repeats, runner=job.runner
    )
    plain = {PLAIN: (LMNet(2 * len(sheet.INPUTS) + 1, epochs=network.epochs), groups[1].X)}
    learners = {NAMES[group]: trial for group, trial in groups.items()}
    learners |= run_trials(plain, tests.measured, holdouts, job.runner, "plain network")
    defaults, equations = job.defaults(["ga-bp"], holdouts), job.equations(groups[1])
    trials = {LEARNER: learners, DEFAULT: defaults, EQUATION: equations}
    details = {"length curves": _length_curves(groups[1])}
    return Findings("Pu (kN)", trials, _tables(tests, trials), job.protocol(holdouts), details=details)


def _tables(tests: PaperTests, trials: scoring.Kinds) -> dict[str, ResultTable]:
    first, equations = trials[LEARNER][NAMES[1]], trials[EQUATION]
    text = Printed("sheet/text")
    published = {(NAMES[int(row["group"])], "all"): row for row in Printed("sheet/table4").rows}
    published[NAMES[1], "all"] |= {key: text.quoted(key) for key in ("r2", "mean_ratio")}
    ratio = {"neubauer-rostasy": {"mean_ratio": text.quoted("neubauer_rostasy_mean_ratio")}}
    note = (
        "Group 1 has the six inputs. Group 2 replaces Ef and tf by √(Ef tf), group 3 replaces Lf and bf by "
        "their product, and group 4 replaces bf and bc by bf/bc. The paper scores all rows, training rows included."
    )
    models, parts = {**trials[LEARNER], **trials[DEFAULT]}, ("all", "test", "unseen")
    return {
        "scores": scoring.summary(
            tests, trials, (MAPE, "all"), {n: r["mape"] for (n, _), r in published.items()}
        ),
        "statistics": scoring.statistics(
            "The tests (Table 1)", tests, sheet.INPUTS, Printed("sheet/table1").by("quantity")
        ),
        "equations": scoring.equations("The equations (Table 2, Figure 3)", tests, equations, SCORES, ratio),
        "networks": scoring.by_model("The networks (Table 4)", tests, models, SCORES, parts, published, note),
        "weights": _weights(first),
        "specimens": _specimens(first),
        "sensitivity": _sensitivity(tests, first),
    }


def _weights(trial: Trial) -> ResultTable:
    network = trial.estimators[0]
    assert isinstance(network, GABP)
    (weights, biases), (outgoing, (bias,)) = network.layers_
    values = np.column_stack([weights.T, biases, outgoing]).tolist()
    rows: list[list[Cell]] = [[str(unit), *cells] for unit, cells in enumerate(values, 1)]
    training = np.column_stack([trial.X, trial.measured])[~trial.is_test[0]]
    rows.append(["output", *[None] * len(sheet.INPUTS), float(bias), None])
    for name, ends in [("scaled to −1", training.min(axis=0)), ("scaled to +1", training.max(axis=0))]:
        rows.append([name, *ends[:-1].tolist(), None, float(ends[-1])])
    note = (
        "These are of group 1 on the first split. The units are tanh, and biases are added. The last two rows "
        "give the scaling of each input, and of the load under “To output”. The paper's own weights do not "
        "give its predictions, so they are not shown."
    )
    return ResultTable(
        "A network's weights (Table 5)", ["Unit", *sheet.INPUTS, "Bias", "To output"], rows, note
    )


def _specimens(trial: Trial) -> ResultTable:
    table = Printed("sheet/table6")
    X = sheet.input_group({name: table[name] for name in sheet.INPUTS}, 1)
    loads = np.array([network.predict(X) for network in trial.estimators])
    keys = (*sheet.INPUTS, "Pu", *RIVALS, "network")
    rows = [
        [*(as_printed(row[k]) for k in keys), quartiles(ours)]
        for row, ours in zip(table.rows, loads.T, strict=True)
    ]
    header = [*sheet.INPUTS, "Test", *RIVALS.values(), "Network, published", "Network, group 1"]
    note = "The paper's six specimens, with loads in kN. They may lie outside the tests that trained our networks."
    return ResultTable("Bond length and load (Table 6)", header, rows, note)


def _length_curves(trial: Trial) -> list[dict[str, Array]]:
    """Figure 11: for each of Table 6's two groups, the load by each model at LENGTHS."""
    table, curves = Printed("sheet/table6"), []
    for first in np.unique(table["series"], return_index=True)[1]:
        specimen = {name: table[name][[first]] for name in sheet.INPUTS}
        X, column = sheet.input_group(specimen, 1), sheet.INPUTS.index("Lf")
        ours = np.vstack([response_curves(fit.predict, X, column, LENGTHS) for fit in trial.estimators])
        loads = sheet.equation_loads(specimen | {"Lf": LENGTHS})
        curves.append({NAMES[1]: ours} | {name: loads[name] for name in RIVALS.values()})
    return curves


def _sensitivity(tests: PaperTests, trial: Trial) -> ResultTable:
    equations = sheet.equation_loads(tests.columns)
    loads = {"test": trial.measured, "network": np.median(trial.predicted, axis=0)}
    found = sheet.sensitivities(tests.columns, loads | {key: equations[name] for key, name in RIVALS.items()})
    names = {"network": "network"} | RIVALS
    rows: list[list[Cell]] = []
    for factor, printed in Printed("sheet/table7").by("factor").items():
        closest = ", ".join(names[key] for key in printed["closest"].split())
        rows.append(
            [factor, "published", None, *(as_printed(printed[key]) for key in found[factor]), closest]
        )
        medians = {names.get(key, key): float(np.median(s)) for key, s in found[factor].items() if len(s)}
        closest = ", ".join(sheet.closest_models(medians.pop("test"), medians)) if medians else ""
        sets = len(found[factor]["test"])
        rows.append([factor, "these tests", sets, *map(quartiles, found[factor].values()), closest])
    note = (
        "A coefficient is the relative change of the load over that of the factor. It is found in every set of "
        "tests that differ in that factor alone, and the spread is over those sets. The network's load is the "
        "median of group 1's fits, which were trained on most of these tests."
    )
    header = ["Factor", "From", "Sets", "Tests", "Network", *RIVALS.values(), "Closest to the tests"]
    return ResultTable("Sensitivity coefficients (Table 7)", header, rows, note)
