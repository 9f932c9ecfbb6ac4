"""The nine learners as corrections, and the defaults of the problems that ship no model, on unseen series.

Each figure is the median, and the worst, over random partitions of the series into folds. Five seeds take turns.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Indices, take
from frpbond.cli.terminal import format_table
from frpbond.evaluate.metrics import mape, rmse
from frpbond.evaluate.splits import Fold, series_folds
from frpbond.models.domain import Domain
from frpbond.models.predictors.corrected.fitting import usual_candidates
from frpbond.models.predictors.learned import ESTIMATORS
from frpbond.problems import get_problem
from frpbond.problems.custom import custom_problem
from frpbond.problems.problem import Problem
from frpbond.tables.databases import literature, load_database
from frpbond.workflows.holdout import group_tests
from frpbond.workflows.recipes import Folded, Recipe
from frpbond.workflows.train import held_out_interval
from frpbond.workflows.training import Training


class Effort(NamedTuple):
    partitions: int
    folds: int
    learners: Sequence[str]


FULL, QUICK = Effort(20, 10, tuple(ESTIMATORS)), Effort(1, 2, ("elm",))
SEEDS = 5
PROBLEMS = ("sheet", "shear", "bar")


def bell(values: Array, centre: float, width: float) -> Array:
    return np.exp(-((np.log(values / centre) / width) ** 2))


def side(values: Array, centre: float) -> Array:
    return np.tanh(3 * np.log(values / centre))


# Each is added to the logarithms of a problem's real strengths.
PLANTED: dict[str, tuple[str, Callable[[Columns], Array]]] = {
    "a dip in Lf": ("sheet", lambda c: -0.5 * bell(c["Lf"], 180, 0.35)),
    "bf by fc": ("sheet", lambda c: 0.35 * side(c["bf"], 50) * side(c["fc"], 35)),
    "a peak in fc": ("shear", lambda c: 0.5 * bell(c["fc"], 40, 0.2)),
    "d by fc": ("shear", lambda c: 0.35 * side(c["d"], 260) * side(c["fc"], 40)),
}
TABLES = {
    "sheet": ("Pu", ("bc", "bf", "tf", "Lf", "fc", "Ef")),
    "aged": ("Pu", ()),
    "flexure": ("M", ("b", "h", "d", "bf", "tf", "As", "As2", "fc", "fy", "ffu", "Ef")),
}
FRIEDMAN = ((200, 10, 1.0), (500, 10, 1.0), (2000, 10, 1.0), (500, 5, 0.0))  # rows, inputs, noise


def partition(series: Indices, folds: int, number: int) -> list[Fold]:
    """The series in a random order, each into the lightest fold."""
    _, labels, sizes = np.unique(series, return_inverse=True, return_counts=True)
    loads, fold_of = np.zeros(min(folds, len(sizes))), np.empty(len(sizes), dtype=int)
    for label in np.random.default_rng(number).permutation(len(sizes)):
        fold_of[label] = loads.argmin()
        loads[fold_of[label]] += sizes[label]
    return [
        (np.flatnonzero(fold_of[labels] != f), np.flatnonzero(fold_of[labels] == f))
        for f in range(len(loads))
    ]


def errors(
    problem: Problem, columns: Columns, series: Indices, names: Sequence[str], effort: Effort
) -> Array:
    """MAPE, partitions by models."""
    table = []
    for number in range(effort.partitions):
        folded = Folded(problem, columns, series, partition(series, effort.folds, number))
        predicted = (folded.held_out(Recipe(name, seed=number % SEEDS)) for name in names)
        table.append([mape(columns[problem.target.name], values) for values in predicted])
    return np.array(table)


def published(name: str) -> tuple[Problem, dict[str, Array], Indices]:
    problem, tests = get_problem(name), literature(name)
    return problem, problem.without_missing_parts(tests.columns), tests.series


def by_learner(columns: dict[str, Sequence[str]], rows: Sequence[str]) -> str:
    return format_table(["model", *columns], list(zip(rows, *columns.values(), strict=True)))


def excess(effort: Effort) -> Iterator[str]:
    yield "MAPE of recommended, and each learner's less that on the same partition: median (worst)"
    names, columns = ["recommended", *effort.learners], {}
    for problem in PROBLEMS:
        table = errors(*published(problem), names, effort)
        own = f"{np.median(table[:, 0]):.1f} ({table[:, 0].max():.1f})"
        columns[problem] = [
            own,
            *(f"{np.median(x):+.1f} ({x.max():+.1f})" for x in (table - table[:, :1]).T[1:]),
        ]
    yield by_learner(columns, names)


def planted(effort: Effort) -> Iterator[str]:
    yield "MAPE that a planted effect adds to recommended, and the share that each learner wins back: median (worst)"
    names, columns = ["recommended", *effort.learners], {}
    for title, (name, effect) in PLANTED.items():
        problem, tests, series = published(name)
        before, target = errors(problem, tests, series, names[:1], effort), problem.target.name
        after = errors(
            problem, tests | {target: tests[target] * np.exp(effect(tests))}, series, names, effort
        )
        shares = (after[:, :1] - after[:, 1:]) / (added := after[:, :1] - before)
        columns[f"{name}, {title}"] = [
            f"{np.median(added):+.1f}",
            *(f"{np.median(x):.0%} ({x.min():.0%})" for x in shares.T),
        ]
    yield by_learner(columns, names)


def coverage(name: str, number: int, effort: Effort) -> Array:
    """For each learner, the % below `lower` and inside. Each fold is trained as `train` does, with inner folds."""
    problem, tests, series = published(name)
    below, above = np.zeros((2, len(effort.learners)))
    for seen, rest in partition(series, effort.folds, number):
        known, new = take(tests, seen), take(tests, rest)
        folded = Folded(problem, known, series[seen], series_folds(series[seen], effort.folds))
        remoteness = Domain.of_tests(problem, known, ()).remoteness(new)
        for index, learner in enumerate(effort.learners):
            predictor, unseen = folded.with_final(Recipe(learner, seed=number % SEEDS))
            interval = held_out_interval(problem, known, predictor, unseen, learner)
            assert interval is not None
            median, variance, _ = predictor.estimate(new)
            lower, upper = interval.fractiles(median, remoteness, variance)
            below[index] += np.sum(new[problem.target.name] < lower)
            above[index] += np.sum(new[problem.target.name] > upper)
    return 100 * np.array([below, len(series) - below - above]) / len(series)


def intervals(effort: Effort) -> Iterator[str]:
    yield "% of the tests below `lower`, and inside the interval: median (least to most)"
    for name in PROBLEMS:
        shares = np.array([coverage(name, number, effort) for number in range(effort.partitions)])
        columns = {
            f"{name}, {title}": [
                f"{np.median(x):.1f} ({x.min():.1f} to {x.max():.1f})" for x in shares[:, row].T
            ]
            for row, title in enumerate(("below", "inside"))
        }
        yield by_learner(columns, effort.learners)


def one_series(effort: Effort) -> Iterator[str]:
    yield "Fitted to one series: the greatest factor from its base, at 1,000 random points inside its ranges"
    rng, columns = np.random.default_rng(0), {}
    for name in PROBLEMS:
        problem, tests, series = published(name)
        shifts = []
        for label in np.unique(series):
            own = take(tests, series == label)
            if len(own[problem.target.name]) < Recipe("elm").least_rows(problem, own):
                continue
            training = Training(problem, own, group_tests(problem, own, None).labels)
            points = problem.without_missing_parts(
                {q.name: _inside(own[q.name], rng) for q in problem.inputs}
            )
            fits = (Recipe(n, seed=len(shifts) % SEEDS).fit_each([training])[0] for n in effort.learners)
            shifts.append(
                [np.abs(np.log(f.median(points) / training.base().median(points))).max() for f in fits]
            )
        columns[f"{name}, {len(shifts)} series"] = [f"{x:.2f}" for x in np.exp(np.max(shifts, axis=0))]
    yield by_learner(columns, effort.learners)


def _inside(values: Array, rng: np.random.Generator) -> Array:
    """Half are tested values, which keeps the ends in. An input that is sometimes absent or 0 takes no others."""
    tested = rng.choice(values, 1000)
    if not values.min() > 0:
        return tested
    return np.where(rng.random(1000) < 0.5, tested, rng.uniform(values.min(), values.max(), 1000))


def tables(effort: Effort) -> Iterator[str]:
    yield "MAPE of the default: median (worst)"
    scored = {}
    for name, (target, inputs) in TABLES.items():
        tests = load_database(name)
        inputs = inputs or [key for key, x in tests.columns.items() if key != target and np.ptp(x) > 0]
        columns = {key: tests.columns[key] for key in (*inputs, target)}
        scored[f"custom, {name}"] = custom_problem(inputs, target), columns, tests.series
    aged = load_database("aged")
    problem, given = get_problem("durability"), aged.columns
    named = {
        q.name: x for title, x in given.items() if (q := problem.match(title)) and q is not problem.target
    }
    columns = problem.prepare(named | {"cycles": given["D"] / 24}) | {"Pu": given["Pu"]}
    scored["durability, aged"] = problem, columns, aged.series
    figures = {title: errors(*table, ["recommended"], effort) for title, table in scored.items()}
    yield format_table(
        ["table", "MAPE"], [(t, f"{np.median(x):.1f} ({x.max():.1f})") for t, x in figures.items()]
    )


def friedman(effort: Effort) -> Iterator[str]:
    yield "Friedman's function (generated): the default's RMSE over that of the best learner alone: median (worst)"
    rows = []
    for count, inputs, noise in FRIEDMAN:
        problem, ratios = custom_problem([f"x{j}" for j in range(inputs)], "y"), []
        for number in range(effort.partitions):
            draw = partial(_friedman_table, inputs=inputs, noise=noise, rng=np.random.default_rng(number))
            known, new, seed = draw(count), draw(3000), number % SEEDS
            folded = Folded(problem, known, np.arange(count), series_folds(np.arange(count), 3))
            alone = [
                Recipe(c.algorithm, {**c.settings, "base": "none"}, seed) for c in usual_candidates(inputs)
            ]
            best = min(alone, key=lambda recipe: rmse(known["y"], folded.held_out(recipe)))
            ours, theirs = (r.fit_each([folded.whole])[0].median(new) for r in (Recipe(seed=seed), best))
            ratios.append(rmse(new["y"], ours) / rmse(new["y"], theirs))
        rows.append((f"{count:,}", str(inputs), f"{noise:g}", f"{np.median(ratios):.2f} ({max(ratios):.2f})"))
    yield format_table(["rows", "inputs", "noise", "ratio"], rows)


def _friedman_table(count: int, inputs: int, noise: float, rng: np.random.Generator) -> dict[str, Array]:
    x = rng.random((inputs, count))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return {f"x{j}": x[j] for j in range(inputs)} | {"y": y + noise * rng.normal(size=count)}


def masonry(effort: Effort) -> Iterator[str]:
    """SUBSTITUTE data: no tests of masonry are at hand."""
    problem, (_, sheet, series) = get_problem("masonry"), published("sheet")
    names = {"bm": "bc", "bp": "bf", "Ep": "Ef", "tp": "tf", "lb": "Lf"}
    given = {ours: sheet[theirs] for ours, theirs in names.items()} | {"fut": 0.53 * np.sqrt(sheet["fc"])}
    tests, gaps = problem.prepare(given) | {"Pmax": sheet["Pu"]}, []
    for number in range(SEEDS * effort.partitions):
        rows = np.isin(series, np.random.default_rng(number).choice(np.unique(series), 12, replace=False))
        own, labels = take(tests, rows), series[rows]
        ours = Folded(problem, own, labels, series_folds(labels, effort.folds)).held_out(Recipe())
        theirs = problem.evaluate(problem.equation("chen-teng"), own).value
        gaps.append(mape(own["Pmax"], ours) - mape(own["Pmax"], theirs))
    yield (
        f"masonry, on the sheet tests relabelled, twelve series at a time: it beats chen-teng on "
        f"{np.sum(np.less(gaps, 0))} of {len(gaps)} tables. MAPE less chen-teng's: median {np.median(gaps):+.1f}, "
        f"worst {max(gaps):+.1f}, over 3 on {np.sum(np.greater(gaps, 3))}."
    )


PARTS = {part.__name__: part for part in (excess, planted, one_series, tables, friedman, masonry, intervals)}


def report(name: str, quick: bool) -> Iterator[str]:
    """One of PARTS, or all of them."""
    effort = QUICK if quick else FULL
    yield f"\n== {name}: {effort.partitions} partitions into {effort.folds} folds of unseen series"
    for part in [PARTS[name]] if name in PARTS else PARTS.values():
        for text in part(effort):
            yield f"\n{text}"
