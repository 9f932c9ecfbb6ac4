"""`recommended` beside XGBoost, CatBoost, a power law and every equation, on the same folds of real tests.

    python benchmarks/accuracy.py             the tables of docs/accuracy.md
    python benchmarks/accuracy.py sheet       those of one problem
    python benchmarks/accuracy.py learners    those of the nine learners, or name one of these tables
    python benchmarks/accuracy.py --quick     few folds, trees and draws: only to show that it runs

It needs the literature databases. XGBoost and CatBoost are reported as missing unless they are installed.
"""

import argparse
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import accuracy_learners
import calibration
import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask, row_count, take
from frpbond.cli.terminal import format_table
from frpbond.errors import InputError
from frpbond.evaluate.metrics import geometric_mean_test_over_predicted, mape
from frpbond.evaluate.resampling import bootstrap_interval
from frpbond.evaluate.splits import Fold, random_folds, series_folds
from frpbond.problems import get_problem
from frpbond.problems.problem import Problem
from frpbond.tables.databases import literature, load_database
from frpbond.workflows.recipes import Recipe, held_out
from frpbond.workflows.train import train

PEER_INPUTS = {
    "sheet": ("bc", "bf", "tf", "Lf", "fc", "Ef"),
    "shear": ("bw", "d", "a_d", "fc", "rho_f", "Ef", "rho_v", "Ev", "fv"),
    "bar": ("db", "fc", "Ef", "l_db", "c_db", "rib_height", "test"),
    "flexure": ("b", "h", "d", "bf", "tf", "As", "As2", "fc", "fy", "ffu", "Ef"),
}
WHERE_ABSENT = {"c_db": 5.0, "rib_height": 0.0}  # for the peers and the equations
NOT_LOGGED = ("rib_height", "test")


class Effort(NamedTuple):
    series_folds: int
    random_folds: int
    trees: dict[str, int]
    draws: int


FULL = Effort(10, 5, {"XGBoost": 100, "CatBoost": 500}, 2000)
QUICK = Effort(3, 2, {"XGBoost": 5, "CatBoost": 5}, 20)

Peer = Callable[
    [Columns, Array, Columns], Array
]  # (training inputs, their ln target, new inputs) -> ln target


def power_law(known: Columns, logarithms: Array, new: Columns) -> Array:
    """Least squares on logarithms. Beams with stirrups and beams without get a law each."""

    def terms(columns: Columns) -> Array:
        parts = [x if name in NOT_LOGGED else np.log(np.where(x > 0, x, 1)) for name, x in columns.items()]
        rows = np.column_stack([np.ones(row_count(columns)), *parts])
        stirrups = columns["rho_v"][:, None] > 0 if "rho_v" in columns else False
        return np.hstack([rows * stirrups, rows * np.logical_not(stirrups)])

    return terms(new) @ np.linalg.lstsq(terms(known), logarithms, rcond=None)[0]


def boosted_trees(name: str, trees: int, known: Columns, logarithms: Array, new: Columns) -> Array:
    """With the library's defaults, but for the number of trees."""
    X, X_new = (np.column_stack(list(columns.values())) for columns in (known, new))
    if name == "XGBoost":
        from xgboost import DMatrix
        from xgboost import train as boost

        return boost({"nthread": 1}, DMatrix(X, logarithms), trees).predict(DMatrix(X_new))
    from catboost import CatBoostRegressor

    model = CatBoostRegressor(iterations=trees, thread_count=1, verbose=False, allow_writing_files=False)
    return model.fit(X, logarithms).predict(X_new)


def peer_predictions(
    problem: Problem, columns: Columns, folds: list[Fold], effort: Effort
) -> dict[str, Array]:
    """Held-out predictions of the installed peers, then each equation as published."""
    filled = {name: np.nan_to_num(x, nan=WHERE_ABSENT.get(name, np.nan)) for name, x in columns.items()}
    inputs = {name: filled[name] for name in PEER_INPUTS[problem.name]}
    logarithms = np.log(columns[problem.target.name])
    peers: dict[str, Peer] = {"power law": power_law}
    for name, trees in effort.trees.items():
        if find_spec(name.lower()):
            peers[name] = partial(boosted_trees, name, trees)
    predictions = {name: np.empty_like(logarithms) for name in peers}
    for name, peer in peers.items():
        for known, new in folds:
            predictions[name][new] = np.exp(peer(take(inputs, known), logarithms[known], take(inputs, new)))
    return predictions | {e.name: problem.evaluate(e, filled).value for e in problem.equations}


def our_predictions(
    problem: Problem, columns: Columns, series: Indices, folds: list[Fold], withheld: Sequence[str] = ()
) -> dict[str, Array]:
    """The median and its fractiles. `train` sets the interval from inner folds of the training rows alone."""
    results = {key: np.empty(len(series)) for key in ("predicted", "lower", "upper")}
    asked = {**columns, **{name: np.full(len(series), np.nan) for name in withheld}}
    for known, new in folds:
        prediction = train(problem, take(columns, known), series[known]).predict_columns(take(asked, new))
        for key, values in results.items():
            values[new] = prediction.results[key]
    return results


def scored_sets(problem: str, columns: Columns) -> dict[str, Mask]:
    """Every model learns from all of a problem's tests. These parts of them are scored apart."""
    row = np.arange(row_count(columns))
    if problem == "shear":
        return {"shear with stirrups": columns["rho_v"] > 0, "shear without stirrups": columns["rho_v"] == 0}
    if problem == "bar":
        pullout = row < len(load_database("bar-pullout").series)
        return {"bar, the bar-pullout database": pullout, "bar, the bar-beam database": ~pullout}
    return {problem: row >= 0}


def scores(measured: Array, predicted: Array, ours: Array, series: Indices, draws: int) -> list[str]:
    """MAPE, geometric mean, and MAPE less ours on the same tests, with its interval."""

    def excess(rows: Indices | slice) -> float:
        return mape(measured[rows], predicted[rows]) - mape(measured[rows], ours[rows])

    cells = [
        f"{mape(measured, predicted):.1f}",
        f"{geometric_mean_test_over_predicted(measured, predicted):.3f}",
    ]
    if np.array_equal(predicted, ours):
        return [*cells, ""]
    low, high = bootstrap_interval(excess, series, draws=draws)
    return [*cells, f"{excess(slice(None)):+.1f} ({low:+.1f} to {high:+.1f})"]


def score_table(
    measured: Array, series: Indices, protocols: list[dict[str, Array]], scored: Mask, effort: Effort
) -> str:
    """A row for each model, best first by the first protocol, on the scored tests to which it applies."""
    rows = []
    for name, predicted in protocols[0].items():
        if (at := scored & ~np.isnan(predicted)).any():
            rows.append([name, str(at.sum())])
            for models in protocols:
                rows[-1] += scores(
                    measured[at], models[name][at], models["recommended"][at], series[at], effort.draws
                )
    rows.sort(key=lambda row: float(row[2]))
    rows += [[name, "missing", *[""] * 6] for name in effort.trees if name not in protocols[0]]
    header = ["model", "tests", "unseen MAPE", "test/pred", "less ours (90%)"]
    return format_table([*header, "random MAPE", *header[3:]], rows)


def report(name: str, effort: Effort) -> Iterator[str]:
    problem, tests = get_problem(name), literature(name)
    columns, series, measured = tests.columns, tests.series, tests.columns[problem.target.name]
    by_series = series_folds(series, effort.series_folds)
    at_random = random_folds(len(series), effort.random_folds, seed=0)
    ours = our_predictions(problem, columns, series, by_series)
    protocols = [
        {"recommended": predicted} | peer_predictions(problem, columns, folds, effort)
        for folds, predicted in (
            (by_series, ours["predicted"]),
            (at_random, held_out(Recipe(), problem, columns, series, at_random)),
        )
    ]
    sets = scored_sets(name, columns)
    for title, scored in sets.items():
        yield f"\n== {title}: {scored.sum():,} tests in {len(set(series[scored]))} series"
        yield score_table(measured, series, protocols, scored, effort)
        yield summary("these tests", measured[scored], take(ours, scored))
    if len(sets) > 1:
        yield summary(f"all {name} tests", measured, ours)
    if name == "bar":
        bare = our_predictions(
            problem, columns, series, by_series, [q.name for q in problem.inputs if not q.required]
        )
        yield summary("all bar tests, given no optional input", measured, bare)


def summary(which: str, measured: Array, ours: Columns) -> str:
    below, above = measured < ours["lower"], measured > ours["upper"]
    return (
        f"Ours, unseen, on {which}: MAPE {mape(measured, ours['predicted']):.2f}, "
        f"test/pred {geometric_mean_test_over_predicted(measured, ours['predicted']):.3f}, "
        f"{below.mean():.1%} below `lower`, {np.mean(~below & ~above):.1%} inside the interval."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = [*PEER_INPUTS, "learners", *accuracy_learners.PARTS]
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    effort = QUICK if args.quick else FULL
    print("QUICK MODE: these are not the published figures.\n" * args.quick, end="")
    print(
        f"unseen: {effort.series_folds}-fold with whole series held out. random: {effort.random_folds}-fold by row."
    )
    for name in effort.trees:
        print(f"{name}: {import_module(name.lower()).__version__ if find_spec(name.lower()) else 'missing'}")
    try:
        for name in args.parts or [*PEER_INPUTS, "learners"]:
            if name not in parts:
                parser.error(f"there is no part {name!r}")
            for text in (
                report(name, effort) if name in PEER_INPUTS else accuracy_learners.report(name, args.quick)
            ):
                print(text, flush=True)
            if name == "sheet":
                print(f"\n{calibration.report(name, 5, args.quick)}", flush=True)
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
