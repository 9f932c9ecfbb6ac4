"""Every method of `frpbond calibrate` on unseen series, after a few of their tests.

    python benchmarks/calibration.py [--problem sheet] [--tests 5] [--first] [--quick]

Series are held out in ten folds. The model, the prior and the networks learn from the other series alone. From each
held-out series with at least 8 designs, one test each of a few designs is drawn; the method sees those, and is scored
on all tests of the other designs. Every method meets the same draws. Scores are averaged per series.
With --first the method sees the first rows of each series, as a laboratory does at the start of its programme.
"""

import argparse
from collections import defaultdict
from dataclasses import replace

import numpy as np

from frpbond.arrays import take
from frpbond.cli.terminal import format_table
from frpbond.evaluate.metrics import mape
from frpbond.evaluate.resampling import bootstrap_interval
from frpbond.evaluate.splits import series_folds
from frpbond.models.catalogue import find_model
from frpbond.problems import PROBLEMS, get_problem
from frpbond.tables.databases import literature
from frpbond.workflows.calibrate.literature import LiteraturePrior
from frpbond.workflows.calibrate.methods import METHODS, adapt
from frpbond.workflows.holdout import specimen_labels
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

MIN_SPECIMENS = 8


def episodes(designs, shots, draws, rng):
    """The rows seen and the rows scored, for each draw from one series. With no draws, its first rows are seen."""
    if not draws:
        yield np.arange(shots), np.flatnonzero(~np.isin(designs, designs[:shots]))
    for _ in range(draws):
        chosen = rng.choice(np.unique(designs), shots, replace=False)
        seen = np.array([rng.choice(np.flatnonzero(designs == design)) for design in chosen])
        yield seen, np.flatnonzero(~np.isin(designs, chosen))


def predictions(model, literature_prior, seen, scored):
    """Each method's results for the scored tests."""
    problem = model.problem
    yield "uncalibrated", model.formula(scored)
    for method in METHODS:
        predictor, interval = adapt(model, seen, method, literature=literature_prior)
        yield method, replace(model, predictor=predictor, interval=interval).formula(scored)
    if problem.name != "bar":  # its equation needs the cover, which many series lack
        name = problem.reference
        rescaled = Recipe(name).fit(problem, seen, specimen_labels(problem, seen))
        yield name, {"predicted": find_model(problem.name, name).predictor.median(scored)}
        yield f"{name}, rescaled", {"predicted": rescaled.median(scored)}


def scores(measured, results):
    """MAPE, the mean logarithm of test over predicted, and the shares below `lower` and inside the interval."""
    lower, upper = (results.get(key, np.nan) for key in ("lower", "upper"))
    shares = [np.mean(measured < lower), np.mean((lower <= measured) & (measured <= upper))]
    bias = np.mean(np.log(measured / results["predicted"]))
    return [mape(measured, results["predicted"]), bias, *(shares if "lower" in results else [np.nan] * 2)]


def measure(name, shots, draws, folds):
    """For each method, series by scores."""
    problem, tests, rng = get_problem(name), literature(name), np.random.default_rng(0)
    by_method = defaultdict(list)
    for training, held in series_folds(tests.series, 10)[:folds]:
        known = take(tests.columns, training), tests.series[training]
        model = train(problem, *known)
        literature_prior = LiteraturePrior.learn(model, *known)
        for label in np.unique(tests.series[held]):
            series = take(tests.columns, tests.series == label)
            designs, runs = specimen_labels(problem, series), defaultdict(list)
            if designs.max() + 1 < MIN_SPECIMENS:
                continue
            for seen, scored in episodes(designs, shots, draws, rng):
                for method, results in predictions(
                    model, literature_prior, take(series, seen), take(series, scored)
                ):
                    runs[method].append(scores(series[problem.target.name][scored], results))
            for method, values in runs.items():
                by_method[method].append(np.mean(values, axis=0))
    return {method: np.array(values) for method, values in by_method.items()}


def table(by_method):
    rows = []
    for method, values in by_method.items():
        error, bias, below, inside = values.mean(axis=0)
        gap = values[:, 0] - by_method["bayes"][:, 0]
        low, high = bootstrap_interval(lambda series, gap=gap: gap[series].mean(), np.arange(len(gap)))
        shares = [f"{100 * share:.1f}" if share >= 0 else "-" for share in (below, inside)]
        difference = "" if method == "bayes" else f"{gap.mean():+.1f} ({low:+.1f} to {high:+.1f})"
        rows.append((method, f"{error:.1f}", difference, f"{np.exp(bias):.2f}", *shares))
    return format_table(("", "MAPE %", "against bayes (90%)", "test/predicted", "below %", "inside %"), rows)


def report(problem, shots, quick, first=False):
    by_method = measure(problem, shots, 0 if first else 2 if quick else 50, 2 if quick else 10)
    return f"{problem}: {len(by_method['bayes'])} unseen series, after {shots} of their tests\n{table(by_method)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--problem", choices=[name for name in PROBLEMS if get_problem(name).shipped], default="sheet"
    )
    parser.add_argument("--tests", type=int, choices=range(1, MIN_SPECIMENS), default=5)
    parser.add_argument("--quick", action="store_true", help="two folds and two draws, to show that it runs")
    parser.add_argument("--first", action="store_true", help="calibrate on the first rows of each series")
    args = parser.parse_args()
    print(report(args.problem, args.tests, args.quick, args.first))


if __name__ == "__main__":
    main()
