"""Write the folder of saved files for the present format version."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

import frpbond
from frpbond.models.catalogue import find_model
from frpbond.models.predictors.learned import ESTIMATORS
from frpbond.models.storage import VERSION
from frpbond.tables.specimens import ReadOptions
from frpbond.workflows.reading import read_tests
from frpbond.workflows.study import Study, recipe_grid, run_study

EXAMPLES = Path(__file__).parents[2] / "data" / "examples"
INPUTS = {
    "sheet": {"bc": 150, "fc": [35, 110], "bf": 50, "Ef": 230, "tf": 0.167, "Lf": [60, 200]},
    "masonry": {"bm": 200, "bp": 50, "tp": 0.165, "lb": [60, 200], "fut": 2, "Ep": 230},
    "bar": {"db": 12, "fc": 40, "Ef": 50, "l_db": [5, 40], "c_db": [3, None], "test": "beam"},
    "shear": {
        "bw": 200,
        "d": 250,
        "a_d": [2, 3],
        "fc": 40,
        "rho_f": 0.012,
        "Ef": 50,
        "rho_v": [0, 0.004],
        "Ev": 45,
        "fv": 700,
    },
    "flexure": {"b": 200, "h": 300, "d": 260, "bf": 100, "tf": [0.3, 1.2], "As": 400, "fc": 35, "fy": 450}
    | {"ffu": 2800, "Ef": 165},
    "custom": {"x1": [2, 8], "x2": 3, "x3": [5, 50]},
}


def generated(problem):
    """Tests scattered about the shipped model."""
    rng, model = np.random.default_rng(0), find_model(problem)
    inputs = {
        name: values[-1] if isinstance(values, list) else values for name, values in INPUTS[problem].items()
    }
    inputs |= {"fc": rng.uniform(25, 60, 30), "Ef": rng.uniform(40, 140, 30)}
    inputs |= {"c_db": rng.uniform(2, 5, 30)} if problem == "bar" else {}
    return inputs | {model.problem.target.name: model.predict(**inputs).predicted * rng.lognormal(0, 0.1, 30)}


def models():
    sheets = EXAMPLES / "sheet_tests.csv"
    yield "sheet-recommended", frpbond.train("sheet", sheets)
    yield "sheet-calibrated", frpbond.calibrate("sheet", sheets)
    yield "masonry-equation", frpbond.train("masonry", EXAMPLES / "masonry_tests.csv", model="chen-teng")
    yield "bar-recommended", frpbond.train("bar", generated("bar"))
    yield "bar-mars", frpbond.train("bar", generated("bar"), model="mars")
    yield "shear-calibrated", frpbond.calibrate("shear", generated("shear"))
    yield "flexure-recommended", frpbond.train("flexure", generated("flexure"))
    yield "masonry-recommended", frpbond.train("masonry", EXAMPLES / "masonry_tests.csv", folds=2)
    glued = generated("sheet") | {"glue": ["epoxy", "flexible"] * 15}
    yield "sheet-extra", frpbond.train("sheet", glued, extra=["glue"])
    yield (
        "sheet-alone",
        frpbond.train("sheet", sheets, model="elm", settings={"hidden": 3, "base": "none"}, force=True),
    )
    aged = frpbond.train(
        "durability", EXAMPLES / "durability_single.csv", model="maml", settings={"hidden": 3}, folds=2
    )
    yield "durability-maml", aged
    yield (
        "durability-tuned",
        frpbond.calibrate("durability", EXAMPLES / "durability_coupled.csv", model=aged, method="maml"),
    )
    for name in ESTIMATORS:
        small = {} if name in ("mars", "m5") else {"hidden": 3}
        yield (
            f"custom-{name}",
            frpbond.train("custom", EXAMPLES / "custom.csv", target="y", model=name, settings=small, folds=2),
        )


def main():
    folder, expected = Path(__file__).with_name(f"format{VERSION}"), {}
    folder.mkdir()
    for name, model in models():
        replace(model, card=replace(model.card, data="generated tests")).save(folder / f"{name}.json")
        typical = {name: model.typical_specimens()[name][:2].tolist() for name in model.domain.needed}
        inputs = INPUTS.get(model.problem.name, typical) | (
            {"glue": "flexible"} if "glue" in model.inputs else {}
        )
        results = {key: values.tolist() for key, values in model.predict(**inputs).results.items()}
        expected[f"{name}.json"] = {"inputs": inputs, "results": results}
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
    tests = read_tests("sheet", EXAMPLES / "sheet_tests.csv", None, ReadOptions())
    study = Study.plan(
        tests.problem, tests.columns, tests.series, recipe_grid(["elm"], {"hidden": [3, 5]}), repeats=2
    )
    run_study(study, file=folder / "study.jsonl")


if __name__ == "__main__":
    main()
