"""`fit_many` leaves each estimator as its own `fit` would, and single precision costs no accuracy."""

import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frpbond.learn import ELM, MAML, BackpropNet, M5Tree, fit_many
from frpbond.learn.descent import Descent
from frpbond.learn.stack import in_stacks


def table(rows, seed=0, inputs=3):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1 + seed % 3, (rows, inputs))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + seed % 5 + 0.3 * rng.normal(size=rows)


def assert_as_alone(jobs):
    alone = [copy.deepcopy(estimator).fit(*rest) for estimator, *rest in jobs]
    assert fit_many(iter(jobs)) == [job[0] for job in jobs]
    for (stacked, X, *_), single in zip(jobs, alone, strict=True):
        np.testing.assert_allclose(stacked.predict(X), single.predict(X), atol=1e-9)
        assert getattr(stacked, "stop_reason_", None) == getattr(single, "stop_reason_", None)
        for name, values in getattr(single, "history_", {}).items():
            np.testing.assert_allclose(stacked.history_[name], values, rtol=1e-6)


@pytest.mark.parametrize(
    "estimator",
    [
        BackpropNet(5, epochs=30),
        BackpropNet((40, 3), epochs=10, activation="relu", precision="double"),
        BackpropNet(5, epochs=40, learning_rate=0.1, validation_fraction=0.3, patience=3),
        BackpropNet(5, epochs=3, batch_size=8),
        MAML(12, epochs=5, tasks=3),
    ],
    ids=repr,
)
@settings(max_examples=8)
@given(st.lists(st.sampled_from([9, 20, 21, 30, 70]), min_size=2, max_size=5))
def test_a_stacked_fit_is_the_fit_alone(estimator, sizes):
    estimators = [copy.copy(estimator).set_params(random_state=k) for k in range(len(sizes))]
    assert_as_alone([(each, *table(sizes[k], k)) for k, each in enumerate(estimators)])


def test_classes_settings_inputs_and_groups_may_be_mixed():
    X, y = table(40)
    assert_as_alone(
        [
            (BackpropNet(3, epochs=5, random_state=0), X, y),
            (MAML(4, epochs=3, random_state=0), X, y, np.arange(40) % 8),
            (ELM(5, random_state=0), X, y),
            (BackpropNet(3, epochs=6, random_state=0), X, y),
            (MAML(4, epochs=3, random_state=0), X, y, np.arange(40) % 2),
            (BackpropNet(3, epochs=5, random_state=0), X[:, :2], y),
            (MAML(4, epochs=3, random_state=0), X[:, :2], y),
            (M5Tree(), X, y),
        ]
    )


def test_folds_share_one_descent(monkeypatch):
    stacks, descend = [], Descent._descend
    monkeypatch.setattr(
        Descent, "_descend", lambda self, stack: stacks.append(len(stack)) or descend(self, stack)
    )
    fit_many((BackpropNet(epochs=1, random_state=rows), *table(rows)) for rows in range(80, 90))
    assert stacks == [10]


def test_stacks_are_even_and_results_keep_their_order():
    seen = []
    results = in_stacks(range(9), lambda k: k < 7, lambda _: 3, lambda stack: seen.append(stack) or stack)
    assert results == list(range(9))
    assert sorted(map(len, seen)) == [2, 2, 2, 3]


def test_each_estimator_calls_back_for_its_own_fit():
    seen = []

    def note(epoch, loss):
        seen.append(loss)
        return epoch == 2

    nets = fit_many((BackpropNet(callback=note, random_state=k), *table(20, k)) for k in range(2))
    assert seen == [loss for net in nets for loss in net.history_["loss"]]
    assert len(seen) == 4


def test_an_estimator_that_appears_twice_is_refused():
    with pytest.raises(ValueError, match="appears twice"):
        fit_many([(ELM(), *table(9))] * 2)


@pytest.mark.parametrize("estimator", [BackpropNet(), MAML(8, epochs=100)], ids=repr)
def test_single_precision_has_the_error_of_double_and_keeps_double_weights(estimator):
    single, double = (
        copy.copy(estimator).set_params(precision=precision, random_state=0).fit(*table(200))
        for precision in ("single", "double")
    )
    assert single.score(*table(500, 15)) == pytest.approx(double.score(*table(500, 15)), abs=1e-3)
    weights = single.layers_[0][0]
    assert not np.array_equal(weights, double.layers_[0][0])
    assert not np.array_equal(weights, weights.astype(np.float32))


def test_a_state_from_before_precision_was_a_setting_loads():
    X, y = table(20)
    net = BackpropNet(3, epochs=2).fit(X, y)
    state = net.to_state()
    del state["params"]["precision"]
    assert np.array_equal(BackpropNet.from_state(state).predict(X), net.predict(X))
