"""The shear paper's search over Bayesian networks, on a substitute: the 131 published beams with stirrups.

    python benchmarks/shear_search.py           the 11 one-layer networks at 500 splits, and the 121 two-layer at 20
    python benchmarks/shear_search.py --all     all 132 at 500 splits: the paper's 66,000 fits

Each split holds out 30% of the rows at random, as the paper does. Runs are saved in out/, and resumed from there.
"""

import argparse
import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from frpbond.cli.terminal import Progress
from frpbond.report import plots
from frpbond.report.figure import figure
from frpbond.tables.databases import literature
from frpbond.workflows.executors import dask_cluster, local_pool
from frpbond.workflows.papers import shear
from frpbond.workflows.study import open_study, run_study


def search(hidden, runs, executor):
    """The results, and the seconds for each fit made now."""
    tests = literature("shear")
    tests = tests.only(tests.columns["rho_v"] > 0)
    study = shear.plan_search(tests.columns, tests.series, hidden=hidden, runs=runs)
    file = Path("out", f"shear-{len(hidden[0])}-layer-{len(hidden)}x{runs}.jsonl")
    before, start = len(open_study(file).runs) if file.exists() else 0, time.perf_counter()
    results = run_study(study, executor, file=file, progress=Progress(file.stem))
    made = len(results.runs) - before
    return results, (time.perf_counter() - start) / made if made else np.nan


def report(results, seconds):
    best = results.ranking("r2")[0]
    r2, rmse = (results.statistics(metric) for metric in ("r2", "rmse"))
    name = "-".join(map(str, (9, *results.recipes[best].settings["hidden"], 1)))
    took = "from the journal" if np.isnan(seconds) else f"in {seconds * len(results.runs):.0f} s"
    print(
        f"{len(results.runs):,} fits {took}. Best: {name}, "
        f"R² {r2['mean'][best]:.3f} ± {r2['sd'][best]:.3f}, RMSE {rmse['mean'][best]:.1f} ± {rmse['sd'][best]:.1f} kN. "
        f"Mean R² runs from {r2['mean'].min():.3f} to {r2['mean'].max():.3f}, with a median of "
        f"{np.median(r2['mean']):.3f}; {sum(map(len, results.failures().values()))} fits failed."
    )


def draw(path, neurons, one, two):
    with figure(path, 1, 3) as (line, *maps):
        line.figure.suptitle("Substitute data: 131 beams with stirrups, random 70/30 splits", fontsize=10)
        r2 = one.statistics("r2")
        line.errorbar(
            neurons, r2["mean"], r2["sd"] / np.sqrt(one.settings["repeats"]), marker="o", markersize=4
        )
        line.set(xlabel="Units in one hidden layer", ylabel="Mean test R², ± its standard error")
        for axes, metric, label in zip(
            maps, ("r2", "rmse"), ("Mean test R²", "Mean test RMSE (kN)"), strict=True
        ):
            means = two.statistics(metric)["mean"].reshape(len(neurons), -1)
            plots.heat_map(axes, means, neurons, neurons, label=label, higher_is_better=metric == "r2")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--all", action="store_true")
    parser.add_argument(
        "--quick", action="store_true", help="six small networks, twice, to show that it runs"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.add_argument("--workers", type=int, help="processes; by default one for each core")
    args = parser.parse_args()
    neurons = [2, 3] if args.quick else list(shear.NEURONS)
    runs = (2, 2) if args.quick else (shear.RUNS, shear.RUNS if args.all else 20)
    networks = shear.architectures(neurons)
    Path("out").mkdir(exist_ok=True)
    local = nullcontext() if args.workers == 1 else local_pool(args.workers)
    with dask_cluster(args.scheduler) if args.scheduler else local as executor:
        one, one_seconds = search(networks[: len(neurons)], runs[0], executor)
        report(one, one_seconds)
        two, two_seconds = search(networks[len(neurons) :], runs[1], executor)
        report(two, two_seconds)
    minutes = (5_500 * one_seconds + 60_500 * two_seconds) / 60
    if np.isfinite(minutes) and not args.quick:
        print(f"At these rates all 66,000 fits take {minutes:.0f} minutes.")
    draw("out/shear-search.png", neurons, one, two)


if __name__ == "__main__":
    main()
