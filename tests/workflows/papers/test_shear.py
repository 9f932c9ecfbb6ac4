import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.problems import get_problem
from frpbond.workflows.papers import shear
from frpbond.workflows.papers.trial import Repeats, Trial, outcomes
from frpbond.workflows.study import run_study

BEAM = dict(zip(shear.INPUTS, (200, 300, 3, 40, 0.015, 50, 0.005, 700, 45), strict=True))
RNG = np.random.default_rng(0)
COLUMNS = get_problem("shear").prepare({name: v * RNG.uniform(0.7, 1.3, 125) for name, v in BEAM.items()})
COLUMNS["V"] = outcomes("shear", COLUMNS, ["nehdi"])["nehdi"].value * RNG.lognormal(0, 0.03, 125)


def test_the_default_search_is_the_papers():
    study = shear.plan_search(COLUMNS)
    assert len(study.recipes) * study.repeats == 66_000
    assert [len(rows) for rows in study.fold(0)] == [87, 38]


def test_the_search_finds_the_best_of_each_depth():
    results = run_study(shear.plan_search(COLUMNS, hidden=[(1,), (2,), (1, 1), (2, 2)], runs=2))
    means = results.scores("r2").mean(axis=1)
    assert shear.best_architectures(results) == {1: means[:2].argmax(), 2: 2 + means[2:].argmax()}
    assert means.max() > 0.9


def test_the_typical_network_learns_a_known_law():
    trial = shear.typical_network(COLUMNS, hidden=2, repeats=Repeats(1, 1, 2))
    assert trial.scores(metrics.r2, "unseen") > 0.9


def test_errors_by_type_by_hand():
    errors, is_test = np.array([[1.0, 1, 1, 5, 2, 2, 2]]), np.array([[0, 1, 1, 1, 0, 1, 1]], dtype=bool)
    trial = Trial(np.ones((7, 1)), np.zeros(7), [], is_test, errors, errors)
    types = ["glass"] * 4 + ["carbon"] * 3
    assert shear.errors_by_type(trial, types, metrics.mae) == {"glass": [2], "carbon": [2]}
    held = shear.errors_by_type(trial, types, metrics.mae, "test")
    assert held["glass"] == pytest.approx(7 / 3) and np.isnan(held["carbon"])
    with pytest.raises(InputError, match="each of 7 beams"):
        shear.errors_by_type(trial, types[1:], metrics.mae)
