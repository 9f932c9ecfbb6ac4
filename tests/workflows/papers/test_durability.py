import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.workflows.papers import durability
from frpbond.workflows.papers.durability import LEARNERS, Learner, Settings, Table

SETTINGS = Settings(hidden=(6, 6), meta_epochs=60, steps=100, every=20, folds=2)


def generated(rows, offsets, seed):
    """The load follows input 0, plus an offset for each series."""
    rng = np.random.default_rng(seed)
    X, series = rng.random((rows, 4)), np.arange(rows) % len(offsets)
    return Table(X, 10 + 8 * X[:, 0] + np.array(offsets)[series], series)


PRIOR, TARGET = generated(120, [-1, 0, 1], seed=0), generated(65, [-3], seed=1)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_curve_ends_where_one_fine_tuning_does_and_never_sees_the_test_rows(learner):
    run = durability.transfer(PRIOR, TARGET, learner, SETTINGS)
    training, test = run.parts.values()
    assert (len(training), len(test), run.steps.tolist()) == (45, 20, [0, 20, 40, 60, 80, 100])
    assert run.pair()[1] == pytest.approx(
        run.learner.fine_tune(TARGET.rows(training)).predict(TARGET.X[test])
    )
    loss = run.curve(metrics.mse)
    assert loss[-1] == pytest.approx(metrics.mse(*run.pair()) / PRIOR.y.max() ** 2)
    assert loss[-1] < loss[0] / 3
    assert (run.convergence(loss[1] * 1.001), run.convergence(0)) == (20, None)
    assert metrics.r2(TARGET.y, run.unseen()) > 0.5


def test_fine_tuning_holds_the_frozen_layer():
    learner = Learner.prepare("MAML", PRIOR, SETTINGS)
    layers = zip(learner.start.layers_, learner.fine_tune(TARGET).layers_, strict=True)
    assert [np.array_equal(before[0], after[0]) for before, after in layers] == [True, False, False]


def test_removal_begins_with_what_the_target_lacks_and_loses_the_fit_with_the_true_factor():
    target = TARGET._replace(X=TARGET.X * [1, 1, 0, 1])
    importance = np.array([0.2, 0.1, 0.4, 0.3])
    removed, runs = zip(*durability.remove_factors(PRIOR, target, importance, SETTINGS, keep=1), strict=True)
    assert removed == ([], [2], [1], [0])
    assert durability.clipped_r2(*runs[2].pair()) > 0.8 > 0.1 > durability.clipped_r2(*runs[3].pair())


def test_across_series_scores_each_large_series_and_fine_tuning_learns_its_offset():
    tests = generated(80, [-4, -2, 2, 4], seed=2)
    tests.series[:2] = 9  # too small to be a target
    found = durability.across_series(tests, "MAML", SETTINGS)
    assert [np.isnan(found[key]).sum() for key in ("designs", "unseen")] == [2, 2]
    assert np.sum(~np.isnan(found["random"])) == 6 + 6 + 7 + 7
    tuned, untuned = (metrics.rmse(tests.y[2:], found[key][2:]) for key in ("designs", "unseen"))
    assert tuned < untuned / 2


def test_bad_input():
    with pytest.raises(InputError, match="no learner 'maml'"):
        durability.transfer(PRIOR, TARGET, "maml")
    with pytest.raises(InputError, match="name no series"):
        durability.across_series(PRIOR._replace(series=None), "MAML")
    with pytest.raises(InputError, match="multiple"):
        Settings(steps=25)
