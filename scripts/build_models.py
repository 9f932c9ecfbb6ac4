"""Rebuild every shipped model from the literature databases.

python scripts/build_models.py           replace the shipped files
python scripts/build_models.py --check   only compare: fail unless each rebuilt model predicts as the shipped one
"""

import argparse
import json
import os

os.environ.setdefault(
    "OPENBLAS_NUM_THREADS", "1"
)  # threads change the rounding, which a network's fit amplifies

import numpy as np

from frpbond.models.catalogue import SHIPPED, find_model, shipped_path
from frpbond.models.model import Model
from frpbond.problems import get_problem
from frpbond.tables.databases import DATABASES, literature
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

SOURCES = {"sheet": ["sheet"], "bar": ["bar-pullout", "bar-beam"], "shear": ["shear"]}
PAPER_NETWORKS = {"ga-bp": {"hidden": 13}, "pso-elm": {"hidden": 35}, "bayes": {"hidden": 17}}

FORM_NOTE = "Its form was chosen on these tests, so the measured error flatters it somewhat."
SUBSTITUTE_NOTE = (
    "This is the paper's network fitted to substitute data, because the paper's own database is not available. "
    "Prefer `recommended`."
)


def build(problem: str, name: str) -> Model:
    tests = literature(problem)
    sources = [DATABASES[source] for source in SOURCES[problem]]
    return train(
        get_problem(problem),
        tests.columns,
        tests.series,
        Recipe(name, PAPER_NETWORKS.get(name, {})),
        data=" and ".join(SOURCES[problem]) + (" databases" if len(sources) > 1 else " database"),
        credit="; ".join(source.credit for source in sources),
        notes=[SUBSTITUTE_NOTE if name in PAPER_NETWORKS else FORM_NOTE],
    )


def deviation(rebuilt: Model) -> float:
    """The largest relative difference from the shipped model, over the database's specimens."""
    problem = rebuilt.problem.name
    new, old = (
        m.predict_columns(literature(problem).columns) for m in (rebuilt, find_model(problem, rebuilt.name))
    )
    return max(
        np.max(np.abs(new.results[key] / old.results[key] - 1)) for key in ("predicted", "lower", "upper")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    checksums, worst = {}, 0.0
    for problem, names in SHIPPED.items():
        for name in names:
            model, path = build(problem, name), shipped_path(problem, name)
            if check:
                worst = max(worst, difference := deviation(model))
                print(f"{problem} {name}: differs by {difference:.1e}")
            else:
                model.save(path)
                checksums[path.name] = model.checksum
                print(f"{problem} {name}: {model.card.summary()}")
    if not check:
        path.with_name("checksums.json").write_text(json.dumps(checksums, indent=1) + "\n")
    if worst > 1e-6:
        raise SystemExit("The rebuilt models differ from the shipped ones.")


if __name__ == "__main__":
    main()
