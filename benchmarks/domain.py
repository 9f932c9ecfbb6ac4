"""How much the joint domain admits: of real tests from unseen series, and of points drawn inside every range."""

import numpy as np

from frpbond.arrays import take
from frpbond.evaluate.splits import series_folds
from frpbond.models.catalogue import find_model
from frpbond.models.domain import Domain
from frpbond.problems import PROBLEMS, get_problem
from frpbond.tables.databases import literature


def inside(domain, columns):
    return domain.contains(columns, domain.remoteness(columns))


def shares(problem):
    tests, shipped = literature(problem), find_model(problem).domain
    names, parts = list(shipped.clusters.offsets), shipped.least_nonzero
    columns = {name: tests.columns[name] for name in names}
    folds = series_folds(tests.series, 10)
    unseen = [
        inside(Domain.fit(take(columns, training), names, parts), take(columns, test))
        for training, test in folds
    ]
    domain, rng = Domain.fit(columns, names, parts), np.random.default_rng(0)
    drawn = {name: rng.uniform(*domain.ranges[name], 20_000) for name in names}
    possible = take(drawn, drawn["bf"] <= drawn["bc"]) if problem == "sheet" else drawn
    return np.concatenate(unseen).mean(), inside(domain, possible).mean()


if __name__ == "__main__":
    print("| Problem | Tests of unseen series | Points drawn evenly inside every range |\n|---|--:|--:|")
    for problem in [name for name in PROBLEMS if get_problem(name).shipped]:
        print("| `{}` | {:.0%} | {:.0%} |".format(problem, *shares(problem)))
