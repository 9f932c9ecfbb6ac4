from types import SimpleNamespace

import numpy as np
import pytest

from frpbond.evaluate import metrics
from frpbond.workflows.papers import bar
from frpbond.workflows.papers.trial import Repeats, Trial

RNG = np.random.default_rng(0)
COLUMNS = {name: RNG.uniform(0, 1, 222) for name in bar.INPUTS}
COLUMNS["tau"] = 10 - 6 * COLUMNS["l_db"] + 2 * COLUMNS["fc"] + RNG.normal(0, 0.05, 222)
REPEATS = Repeats(splits=2, rounds=1, folds=3)


@pytest.fixture(scope="module")
def trials():
    return bar.compare_machines(
        COLUMNS, np.arange(222) % 9, models=bar.machines(iterations=5), repeats=REPEATS
    )


def test_the_swarm_lowers_the_training_error_on_the_papers_split(trials):
    plain, swarm = trials.values()
    assert plain.is_test.sum(axis=1).tolist() == [44, 44]
    assert swarm.estimators[0].layers_[0][0].shape == (6, 35)
    assert np.all(swarm.scores(metrics.rmse, "training") < plain.scores(metrics.rmse, "training"))


def test_importance_recovers_known_shares_and_signs(trials):
    shares = bar.relative_importance(trials["PSO-ELM"]).mean(axis=0)
    assert shares[[3, 5]] == pytest.approx([0.25, -0.75], abs=0.06)


def test_what_a_fit_does_between_two_codes_has_no_importance():
    X = np.column_stack([np.arange(30) % 3, np.linspace(0, 1, 30)])
    wavy = SimpleNamespace(predict=lambda X: X[:, 1] + 50 * np.sin(np.pi * X[:, 0]))
    trial = Trial(X, None, [wavy], np.zeros((1, 30), dtype=bool), None, None)
    assert abs(bar.relative_importance(trial)[0, 0]) > 0.9
    assert bar.relative_importance(trial, [0])[0] == pytest.approx([0, 1], abs=1e-9)


def test_cross_validation_scores_held_out_rows_and_leaves_the_fits_alone(trials):
    trial = trials["ELM"]
    (score,) = bar.cross_validate(trial, metrics.rmse, REPEATS)
    assert trial.scores(metrics.rmse, "training")[0] < score < 0.3
    assert np.array_equal(trial.estimators[0].predict(trial.X), trial.predicted[0])
