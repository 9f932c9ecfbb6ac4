"""The masonry paper's tables against each other, and MARS and M5 refitted to samples of its own formulas."""

from collections.abc import Callable

import numpy as np

from benchmarks.papers.ledger import NOT_REPRODUCIBLE, Ledger
from frpbond.arrays import Array
from frpbond.equations.equation import Terms
from frpbond.equations.masonry_fits import TESTED, kamgar_m5, kamgar_mars
from frpbond.equations.substrate import masonry_compressive_strength
from frpbond.evaluate import metrics
from frpbond.learn import MARS, M5Tree
from frpbond.learn.mars.terms import Factor
from frpbond.problems import get_problem
from frpbond.workflows.papers.masonry import REGROUPED
from frpbond.workflows.papers.published import Printed

TESTS = int(Printed("masonry/text").quoted("tests"))
SAMPLES, SEEDS = 5000, range(5)
NEAR = 0.01  # of an input's range for a knot, and of a coefficient


def check(ledger: Ledger) -> None:
    _models(ledger)
    _statistics(ledger)
    _scores(ledger)
    _refit_mars(ledger)
    _refit_m5(ledger)
    for table, formula in [("Equations 4-5", kamgar_mars), ("Equation 7", kamgar_m5)]:
        F = sample(formula, SAMPLES, seed=0)[1]
        ledger.within(table, "F within Table 3's ranges, kN/mm", 0, np.inf, F)


def sample(formula: Callable[..., Terms], count: int, seed: int) -> tuple[Array, Array]:
    """The inputs a, b, c, d and a formula's F, for specimens drawn evenly within Table 3's ranges."""
    generator = np.random.default_rng(seed)
    specimens = {symbol: generator.uniform(*ends, count) for symbol, ends in TESTED.items()}
    terms = formula(**specimens)
    return np.column_stack([terms["a"], terms["r"], specimens["Lf"], specimens["ft"]]), terms["F"]


def _models(ledger: Ledger) -> None:
    equations = [e for e in get_problem("masonry").equations if not (e.code or e.name.startswith("kamgar"))]
    ledger.same("Table 1", "models", 17, len(equations))
    for equation in equations:
        if equation.unavailable:
            ledger.missing("Table 1", equation.title, equation.unavailable)


def _statistics(ledger: Ledger) -> None:
    table = Printed("masonry/table3")
    for row, mean, sd in zip(table.rows, table["mean"], table["sd"], strict=True):
        variation = sd * np.sqrt((TESTS - 1) / TESTS) / mean
        ledger.compare(
            "Table 3", f"{row['quantity']}: CoV, with the population deviation", row["cov"], variation
        )
    fc = masonry_compressive_strength(ft=float(table.row(quantity="fut")["min"]))["fc"]
    ledger.compare("Table 3", "least fut: equation 1 gives it from a rounded fc, MPa", f"{fc:.2f}", fc, 1e-5)


def _scores(ledger: Ledger) -> None:
    four, five = Printed("masonry/table4"), Printed("masonry/table5")
    for row in [
        {"model": "ANN", "correlation": Printed("masonry/text").quoted("ann_correlation")},
        *five.rows,
    ]:
        model, R = row["model"], float(row["correlation"])
        printed = four.row(model=model)
        # Half a last digit of R, doubled by squaring, and half a last digit of R².
        ledger.compare("Table 4", f"{model}: R² as the square of R", printed["r2"], R**2, tolerance=0.00015)
        if "rmse" in row:
            ledger.compare("Table 5", f"{model}: RMSE, against Table 4", row["rmse"], float(printed["rmse"]))
    deviation = np.mean((four["rmse"] / np.sqrt(1 - four["r2"]))[-4:])
    item = "sd of the load in kN, beside the sd that the four new models' R² and RMSE imply"
    ledger.remark("Table 4", item, Printed("masonry/table3").row(quantity="Pmax")["sd"], deviation)
    sato = four.row(model="Sato")
    ledger.remark(
        "Table 4", "Sato: R² as 1 - SSE/SST", sato["r2"], 1 - (float(sato["rmse"]) / deviation) ** 2
    )


def _refit_mars(ledger: Ledger) -> None:
    """The forward pass cannot move a knot, so it often shares one printed term among near neighbours."""

    def refit(count: int, seed: int) -> MARS:
        return MARS(31, minspan=1, endspan=1, min_gain=1e-9, **MARS.TEXTBOOK).fit(
            *sample(kamgar_mars, count, seed)
        )

    table, fits = "Equations 4-5", [refit(SAMPLES, seed) for seed in SEEDS]
    X, F = sample(kamgar_mars, SAMPLES, seed=len(SEEDS))
    reach = NEAR * np.ptp(X, axis=0)
    for row in Printed("masonry/equation4").rows[1:]:
        words = [factor.split() for factor in row["factors"].split(";")]
        term = [Factor(REGROUPED.index(name), float(knot), side) for name, side, knot in words]
        coefficient, *knots = np.nanmedian([_gathered(fit, term, reach) for fit in fits], axis=0)
        _recovered(ledger, table, f"{row['term']}: coefficient", row["coefficient"], coefficient)
        for (name, _, printed), factor, knot in zip(words, term, knots, strict=True):
            _recovered(ledger, table, f"{row['term']}: knot of {name}", printed, knot, reach[factor.input])
    for count in (SAMPLES, TESTS):
        scores = [metrics.r2(F, refit(count, seed).predict(X)) for seed in SEEDS]
        ledger.rerun(table, f"R² on new samples of a refit to {count:,}", "", scores, generated=True)


def _gathered(fit: MARS, printed: list[Factor], reach: Array) -> list[float]:
    """The summed coefficient of the fitted terms near a printed one, then the knots of the largest of them."""
    near = []
    for coefficient, term in zip(fit.coefficients_, map(sorted, fit.terms_), strict=True):
        if len(term) == len(printed) and all(
            (ours.input, ours.side) == (theirs.input, theirs.side)
            and abs(ours.knot - theirs.knot) <= reach[ours.input]
            for ours, theirs in zip(term, printed, strict=True)
        ):
            near.append((coefficient, [factor.knot for factor in term]))
    knots = max(near, key=lambda found: abs(found[0]))[1] if near else [np.nan] * len(printed)
    return [sum(coefficient for coefficient, _ in near), *knots]


def _refit_m5(ledger: Ledger) -> None:
    """Without smoothing, which would blend each leaf with its parent a second time."""
    trees = [
        M5Tree(smoothing=0, **M5Tree.TEXTBOOK).fit(*sample(kamgar_m5, TESTS, seed)).tree_ for seed in SEEDS
    ]
    table, printed = "Equation 7", Printed("masonry/equation7").rows
    length = REGROUPED.index("c")
    _recovered(ledger, table, f"leaves from {TESTS} samples", "2", np.median([len(t.models) for t in trees]))
    _recovered(
        ledger,
        table,
        "share of trees that split first on c",
        "1",
        np.mean([t.input[0] == length for t in trees]),
    )
    threshold = np.median([tree.threshold[0] for tree in trees])
    _recovered(ledger, table, "threshold", printed[0]["threshold"], threshold, NEAR * np.ptp(TESTED["Lf"]))
    for row, leaf in zip(printed, np.median([tree.models[[0, -1]] for tree in trees], axis=0), strict=True):
        for name, value in zip((*REGROUPED, "constant"), leaf, strict=True):
            _recovered(ledger, table, f"{row['side']} it: {name}", row[name], value)


def _recovered(ledger: Ledger, table: str, item: str, printed: str, ours: float, reach: float = 0.0) -> None:
    """A refit that misses says nothing against the paper."""
    tolerance = reach or NEAR * abs(float(printed))
    ledger.compare(table, f"refit, {item}", printed, ours, tolerance, otherwise=NOT_REPRODUCIBLE)
