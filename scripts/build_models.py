"""Rebuild every shipped model from the literature databases.

python scripts/build_models.py           replace the shipped files
python scripts/build_models.py --check   only compare: fail unless each rebuilt model predicts as the shipped one
python scripts/build_models.py --quick   compare only the recommended models
"""

import argparse
import json
import os

# Threads change the rounding, which a network's fit amplifies.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from frpbond.audit.models import CHECKSUMS, content_checksum, shipped_files
from frpbond.learn.network import Network
from frpbond.models.catalogue import LABORATORIES, find_model, shipped_path
from frpbond.models.model import Model
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems import PROBLEMS, get_problem
from frpbond.tables.databases import literature, sources
from frpbond.workflows.calibrate.literature import LiteraturePrior, literature_prior
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

PAPER_NETWORKS = {"ga-bp": {"hidden": 13}, "pso-elm": {"hidden": 35}, "bayes": {"hidden": 17}}

FORM_NOTE = "Its form was chosen on these tests, so the measured error flatters it somewhat."
SUBSTITUTE_NOTE = (
    "This is the paper's network, as a correction to the form. It is fitted to substitute data, because the "
    "paper's own database is not available."
)
FORM_NOTES = {
    "flexure": "It is ACI 440.2R's analysis with a measured level, and no more accurate than the codes beyond that. "
    "No test failed by crushing or at the plate's end, and another compilation scatters more, so the interval is if "
    "anything too narrow."
}


def build(problem: str, name: str) -> Model:
    tests = literature(problem)
    databases = sources(problem)
    return train(
        get_problem(problem),
        tests.columns,
        tests.series,
        Recipe(name, PAPER_NETWORKS.get(name, {})),
        data=" and ".join(f"the {database.name} database" for database in databases),
        credit="; ".join(database.credit for database in databases),
        notes=[SUBSTITUTE_NOTE if name in PAPER_NETWORKS else FORM_NOTES.get(problem, FORM_NOTE)],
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


def prior_deviation(rebuilt: LiteraturePrior, problem: str) -> float:
    """The largest difference in the prior's deviations and the networks' weights."""

    def numbers(prior: LiteraturePrior) -> np.ndarray:
        level, slopes, *noise = prior.prior
        weights = [Network.flatten(network.layers_) for network in prior.networks.values()]
        return np.concatenate([[level, *slopes.values(), *noise], *weights])

    return np.max(np.abs(numbers(rebuilt) - numbers(literature_prior(problem))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--quick", action="store_true", help="check only the recommended models")
    args, differences = parser.parse_args(), {}
    check = args.check or args.quick
    for problem in PROBLEMS:
        if not (names := get_problem(problem).shipped):
            continue
        if args.quick:
            differences[f"{problem} {RECOMMENDED}"] = deviation(build(problem, RECOMMENDED))
            continue
        models, tests = {name: build(problem, name) for name in names}, literature(problem)
        prior = LiteraturePrior.learn(models[RECOMMENDED], tests.columns, tests.series)
        if check:
            differences |= {f"{problem} {name}": deviation(model) for name, model in models.items()}
            differences[f"{problem} {LABORATORIES}"] = prior_deviation(prior, problem)
            continue
        for name, model in models.items():
            model.save(shipped_path(problem, name))
            print(f"{problem} {name}: {model.card.summary()}")
        shipped_path(problem, LABORATORIES).write_text(prior.to_json())
    if not check:
        CHECKSUMS.write_text(
            json.dumps({path.name: content_checksum(path) for path in shipped_files()}, indent=1)
        )
    for name, difference in differences.items():
        print(f"{name}: differs by {difference:.1e}")
    if not all(difference <= 1e-6 for difference in differences.values()):
        raise SystemExit("The rebuilt models differ from the shipped ones.")


if __name__ == "__main__":
    main()
