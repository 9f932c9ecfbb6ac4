import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.learn import ELM, M5Tree
from frpbond.learn.base import Regressor
from frpbond.workflows.papers.trial import Holdouts, Repeats, matrix, run_trials, score_known, whole_groups


class Memory(Regressor):
    """Gives 1 for a row whose first input it was fitted on, else 0."""

    def __init__(self):
        pass

    def fit(self, X, y):
        self.seen_ = self._begin_fit(X, y)[0][:, 0]
        return self

    def formula(self, X):
        return np.isin(X[:, 0], self.seen_).astype(float)

    _fitted_state = _restore = None


def run_trial(estimator, X, y, groups, share, repeats):
    return run_trials({"": (estimator, X)}, y, Holdouts.draw(groups, share, repeats))[""]


@given(st.integers(0, 1000), st.integers(2, 6))
def test_no_fit_sees_its_test_rows_or_the_series_that_it_predicts(seed, folds):
    series = np.random.default_rng(seed).integers(8, size=40)
    repeats = Repeats(splits=2, rounds=1, folds=folds, seed=seed)
    by_row = run_trial(Memory(), np.arange(40.0)[:, None], np.ones(40), series, 0.7, repeats)
    assert by_row.scores(metrics.mae, "training").tolist() == [0, 0]
    assert by_row.scores(metrics.mae, "test").tolist() == [1, 1]
    assert by_row.scores(metrics.mae, "all") == pytest.approx(0.3)
    by_series = run_trial(Memory(), series[:, None].astype(float), np.ones(40), series, 0.7, repeats)
    assert not by_series.unseen.any()


def test_models_share_their_splits_and_only_those_that_draw_are_repeated():
    X = np.random.default_rng(0).random((40, 2))
    arguments = X, X.sum(axis=1), np.arange(40) % 4, 0.8, Repeats(splits=3, rounds=2)
    elm, again, tree = (run_trial(model, *arguments) for model in (ELM(3), ELM(3), M5Tree()))
    assert np.array_equal(elm.is_test, tree.is_test) and len(np.unique(elm.is_test, axis=0)) == 3
    assert np.array_equal(elm.unseen, again.unseen) and not np.array_equal(*elm.unseen)
    assert len(tree.unseen) == 1
    with pytest.raises(InputError, match="choose from training"):
        elm.pairs("validation")


def test_without_series_replicates_stay_together():
    columns = {name: np.ones(3) for name in ("bm", "bp", "tp", "fut", "Ep")} | {"lb": np.array([9.0, 8, 9])}
    assert whole_groups("masonry", columns, None).tolist() == [1, 0, 1]


def test_absent_values():
    assert score_known(metrics.mae, np.array([1.0, 2]), np.array([np.nan, 5])) == 3
    assert np.isnan(score_known(metrics.mae, np.ones(1), np.full(1, np.nan)))
    with pytest.raises(InputError, match="position is absent"):
        matrix({"position": np.array([0, np.nan])}, ["position"])
    with pytest.raises(InputError, match="at least 1 split"):
        Repeats(splits=0)
