"""Small models of every kind, fitted to generated tests, each with specimens to try and what `predict` says."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.models.catalogue import find_model
from frpbond.models.model import Model
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.custom import custom_problem
from frpbond.problems.quantity import Quantity, choice
from frpbond.workflows.calibrate import calibrate
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

AWKWARD = [
    "class",
    "a/d",
    "a d",
    "强度",
    "=1+1",
    '*/ """ \\',
    "tanh",
    "what??/\nnext \u202e{0} %(x)s",
    "1st",
    "predicted",
]

SETTINGS = {
    "backprop": {"hidden": (4, 3), "epochs": 20, "activation": "relu"},
    "lm": {"hidden": 3, "epochs": 5, "activation": "logistic"},
    "bayes": {"hidden": 2, "epochs": 5},
    "ga-bp": {"hidden": 3, "epochs": 5, "generations": 2},
    "elm": {"hidden": 12},
    "pso-elm": {"hidden": 5, "iterations": 2},
    "maml": {"hidden": 4, "epochs": 3},
    "mars": {"max_degree": 2},
    "m5": {"base": "none"},
}

LEVELS = {"glue": ("=1+1", 'say "no", */', "强度"), "batch": ("1", "2", "7")}

SHEAR_RANGES = {
    "bw": (100, 400),
    "d": (150, 600),
    "a_d": (1, 5),
    "fc": (20, 60),
    "rho_f": (0.004, 0.03),
    "Ef": (35, 150),
    "rho_v": (0.001, 0.01),
    "Ev": (35, 150),
    "fv": (500, 1500),
}
FLEXURE_RANGES = {"b": (200, 300), "h": (400, 450), "d": (340, 380), "bf": (50, 200), "tf": (0.2, 2)}
FLEXURE_RANGES |= {"As": (400, 2000), "fc": (20, 60), "fy": (400, 500), "ffu": (900, 3500), "M0": (1, 30)}
FLEXURE_RANGES |= {
    "As2": (50, 300),
    "d2": (30, 50),
    "fy2": (300, 500),
    "b_flange": (400, 900),
    "h_flange": (50, 120),
}


class Case(NamedTuple):
    model: Model
    specimens: list[dict]  # of the model's inputs; an absent one is left out

    def check(self, rows):
        """Each row holds the four results, or is a message."""
        assert len(rows) == len(self.specimens)
        refused = 0
        for specimen, row in zip(self.specimens, rows, strict=True):
            try:
                expected = self.model.predict(**specimen)
            except InputError:
                assert isinstance(row, str), (self.model, specimen)
                refused += 1
                continue
            wanted = (expected.predicted, expected.lower, expected.upper, expected.in_domain)
            assert agree(row, wanted), (self.model, specimen, row, wanted)
        assert 0 < refused < len(rows)


def agree(found, wanted):
    """Floats to 1e-9, and anything else exactly."""
    return list(found) == [
        pytest.approx(x, rel=1e-9, abs=1e-12) if isinstance(x, float) else x for x in wanted
    ]


def generated(name, rows, rng):
    """Specimens with some optional inputs absent, and a strength that jumps with the last required input."""
    problem = custom_problem(AWKWARD, "y <b>") if name == "custom" else get_problem(name)
    ranges = {"shear": SHEAR_RANGES, "flexure": FLEXURE_RANGES}.get(name, problem.tested_ranges)
    columns = {}
    for q in problem.inputs:
        if q.choices:
            columns[q.name] = rng.integers(len(q.choices), size=rows).astype(float)
        elif name == "custom":
            columns[q.name] = rng.normal(size=rows)
        else:
            ends = ranges.get(q.name, (30, 200) if q.name == "Ef" else (1, 2))
            columns[q.name] = np.exp(rng.uniform(*np.log(ends), rows))
        if not q.required and q.default is None:
            columns[q.name][rng.random(rows) < 0.3] = np.nan
    if name == "sheet":
        columns["bc"] = np.maximum(columns["bc"], columns["bf"])
    if name == "shear":
        for stirrups in ("rho_v", "Ev", "fv"):
            columns[stirrups][::3] = 0
    first, *_, last = (columns[q.name] for q in problem.inputs if q.required)
    trend = first / np.abs(first).max() + (last > np.median(last)) + rng.normal(0, 0.05, rows)
    return problem, columns, trend if name == "custom" else 8 * np.exp(trend)


def with_own_variables(problem, columns, rng):
    """A number, a category of awkward words, and one whose levels are numbers. Each is absent in some tests."""
    own = [choice(name, "own", words, extra=True) for name, words in LEVELS.items()]
    own.append(Quantity("age", "own", required=False, extra=True))
    added = {q.name: np.where(rng.random(80) < 0.1, np.nan, rng.integers(3, size=80)) for q in own}
    gain = np.exp(0.2 * np.nansum(list(added.values()), axis=0))
    return problem.with_extras(own), columns | added | {
        problem.target.name: gain * columns[problem.target.name]
    }


def specimens_for(model, rng):
    """Ordinary ones, each input in turn far out and impossible, and a tree's thresholds."""
    _, columns, _ = generated(model.problem.name, 12, rng)
    columns = {name: np.append(rng.integers(3, size=11), np.nan) for name in model.inputs} | columns
    rows = [{n: float(columns[n][i]) for n in model.inputs if not np.isnan(columns[n][i])} for i in range(12)]
    rows = [{n: LEVELS[n][int(x)] if n in LEVELS else x for n, x in row.items()} for row in rows]
    for name in (name for name in model.inputs if name not in LEVELS):
        low, high = model.problem.quantity(name).plausible
        rows += [rows[1] | {name: value} for value in (max(low, -40.0), min(high, 1e4), low - abs(low) - 0.5)]
    rows.append(rows[1] | {model.inputs[-1]: 0.5})
    return rows + at_thresholds(model, rows[:4])


def at_thresholds(model, rows):
    """The floats around each split. Several may share a logarithm, so there are more than three."""
    if model.name == "kamgar-m5":
        return [rows[0] | {"lb": float(x)} for x in 225.5 + np.spacing(225.5) * np.arange(-1, 2)]
    if model.name != "m5" or model.predictor.base:
        return []
    tree, found = model.predictor.estimator.tree_, []
    for place, threshold in zip(tree.input, tree.threshold, strict=True):
        if place >= 0:
            feature = model.predictor.features[place]
            middle, reach = (np.exp(threshold), 8) if feature.log else (threshold, 1)
            near = middle + np.spacing(middle) * np.arange(-reach, reach + 1)
            found += [rows[0] | {feature.name: float(x)} for x in near]
    jumps = np.abs(np.diff([model.predict(**row).predicted for row in found[: 2 * reach + 1]]))
    assert jumps.max() > 0.01  # or these rows could not tell the two sides apart
    return found


@cache
def case_named(name):
    origin, problem, recipe = name.split("/")
    rng = np.random.default_rng(0)
    if origin == "ready":
        model = find_model(problem, recipe)
    elif origin == "calibrated":
        problem, columns, target = generated(problem, 8, rng)
        base = find_model(problem.name, recipe)
        target = base.predict_columns(columns).predicted * rng.lognormal(0.2, 0.2, len(target))
        model = calibrate(base, columns | {problem.target.name: target})
    else:
        problem, columns, target = generated(problem, 80, rng)
        columns[problem.target.name] = target
        settings = SETTINGS.get(recipe, {}) if origin != "corrected" else {}
        if origin == "extra":
            problem, columns = with_own_variables(problem, columns, rng)
        model = train(
            problem,
            columns,
            np.arange(80) % 8,
            Recipe(recipe, settings),
            folds=2,
            force=True,
            data='*/ """ \\',
        )
    return Case(model, specimens_for(model, rng))


NAMES = [
    *(f"fitted/sheet/{name}" for name in (*SETTINGS, "chen-teng")),
    *("fitted/bar/m5", "fitted/custom/m5", "fitted/custom/mars"),
    *("corrected/sheet/m5", "corrected/custom/mars", "extra/sheet/recommended", "extra/shear/elm"),
    *("calibrated/sheet/recommended", "calibrated/shear/recommended", "calibrated/masonry/chen-teng"),
    *(f"ready/{problem}/{name}" for problem in PROBLEMS for name in get_problem(problem).shipped),
    *(f"ready/sheet/{name}" for name in ("lu", "wu-jiang", "cnr-dt200", "maeda")),
    *("ready/masonry/kamgar-m5", "ready/masonry/kamgar-mars", "ready/bar/csa-s806", "ready/shear/aci-440"),
]


@pytest.fixture(params=NAMES)
def case(request):
    return case_named(request.param)


@pytest.fixture
def cases():
    return {name: case_named(name) for name in NAMES}


@pytest.fixture
def named():
    return case_named
