import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.audit.derivatives import complex_step
from frpbond.learn import BackpropNet, descent
from frpbond.learn.descent import Descent
from frpbond.learn.network import Network
from frpbond.learn.network_regressor import hold_out


def wave(rows, noise=0.0, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 2))
    return X, np.sin(3 * X[:, 0]) + X[:, 1] ** 2 + noise * rng.normal(size=rows)


def descend(network, theta, X, y, **settings):
    settings = {"epochs": 1, "optimizer": "gd", "schedule": "constant"} | settings
    return Descent(**settings).run(network, theta, X, y, np.random.default_rng(0))


def test_one_step_by_hand():
    # A 1-1-1 logistic network with θ = (w, b, v, c) = (ln 3, 0, 2, 0.5), and the one row x = 1, y = 1.
    # Forward: a = 1 / (1 + 1/3) = 0.75, ŷ = 2 × 0.75 + 0.5 = 2, E = 1.
    # Back: ∂E/∂c = 2 (ŷ − y) = 2, ∂E/∂v = 2 a = 1.5, ∂E/∂b = ∂E/∂w = 2 v a (1 − a) = 0.75.
    theta = np.array([np.log(3), 0.0, 2.0, 0.5])
    trained = descend(Network(1, 1, "logistic"), theta, np.ones((1, 1)), np.ones(1), learning_rate=0.1)
    assert trained.theta == pytest.approx([np.log(3) - 0.075, -0.075, 1.85, 0.3])
    assert trained.history["loss"] == pytest.approx([1.0])


def test_weight_decay_follows_the_gradient_of_the_stated_objective():
    (X, y), network, rng = wave(12), Network(2, 3), np.random.default_rng(0)
    theta, anchor = rng.normal(size=(2, network.size))

    def E(t):
        return np.mean((network.output(t, X) - y) ** 2)

    gradient = complex_step(lambda t: E(t) + 5 * E(theta) / 12 * np.log(1 + (t - anchor) ** 2).sum(), theta)
    trained = descend(network, theta, X, y, learning_rate=0.01, weight_decay=5.0, anchor=anchor)
    np.testing.assert_allclose(trained.theta, theta - 0.01 * gradient, atol=1e-12)


def test_blocks_of_rows_add_up_to_the_whole(monkeypatch):
    (X, y), network = wave(900), Network(2, 3)
    theta = network.start(np.random.default_rng(0))
    whole = descend(network, theta, X, y, epochs=3, validation_fraction=0.3)
    monkeypatch.setattr(descent, "MAX_SIGNALS", 0)  # the smallest blocks
    in_blocks = descend(network, theta, X, y, epochs=3, validation_fraction=0.3)
    np.testing.assert_allclose(in_blocks.theta, whole.theta, atol=1e-14)
    for name in "loss", "validation_loss":
        assert in_blocks.history[name] == pytest.approx(whole.history[name])


def test_an_epoch_of_batches_sees_each_row_once():
    (X, y), network, rate = wave(20), Network(2, 3), 1e-7
    theta = network.start(np.random.default_rng(0))
    four_steps = descend(network, theta, X, y, learning_rate=rate, batch_size=5).theta - theta
    one_step = descend(network, theta, X, y, learning_rate=4 * rate).theta - theta
    np.testing.assert_allclose(four_steps, one_step, atol=1e-5 * rate)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"activation": "logistic"},
        {"activation": "relu", "start": "he", "hidden": (16, 16), "epochs": 300},
        {"hidden": (6, 6, 6)},
        {"optimizer": "momentum", "learning_rate": 0.05},
        {"optimizer": "gd", "learning_rate": 0.05, "batch_size": 16, "epochs": 200},
    ],
)
def test_learns_a_smooth_function(settings):
    assert BackpropNet(random_state=0, **settings).fit(*wave(150)).score(*wave(300, seed=1)) > 0.97


def test_weight_decay_keeps_a_network_from_learning_noise_through_idle_inputs():
    rng = np.random.default_rng(0)
    X, X_new = rng.uniform(-1, 1, (2, 150, 8))
    y = X[:, 0] + 0.25 * rng.normal(size=150)
    default, bare = (
        BackpropNet(random_state=0, **settings).fit(X, y) for settings in ({}, {"weight_decay": 0})
    )
    assert 1 - default.score(X_new, X_new[:, 0]) < (1 - bare.score(X_new, X_new[:, 0])) / 2


def test_early_stopping_returns_the_weights_of_the_least_validation_loss():
    (X, y), network = wave(40, noise=0.5), Network(2, 20)
    theta = network.start(np.random.default_rng(0))
    trained = descend(
        network, theta, X, y, epochs=2000, optimizer="adam", validation_fraction=0.3, patience=7
    )
    _, held = hold_out(40, 0.3, np.random.default_rng(0))
    losses = trained.history["validation_loss"]
    assert trained.stop_reason == "validation"
    assert len(losses) == len(trained.history["loss"]) == losses.argmin() + 1 + 7
    assert np.mean((network.output(trained.theta, X[held]) - y[held]) ** 2) == pytest.approx(losses.min())


def test_a_callback_sees_each_epoch_and_can_stop_the_fit():
    seen = []
    model = BackpropNet(callback=lambda *call: seen.append(call) or len(seen) == 3).fit(*wave(20))
    assert model.stop_reason_ == "callback"
    assert seen == list(zip([1, 2, 3], model.history_["loss"], strict=True))


@pytest.mark.parametrize("frozen", [0, 1, 2])
def test_adapt_moves_only_the_free_layers_of_a_copy(frozen):
    X, y = wave(40)
    model = BackpropNet((5, 4), epochs=100, random_state=0).fit(X, y)
    before = model.to_state()
    adapted = model.adapt(X, y + 0.5, frozen=frozen)
    same = [np.array_equal(a[0], b[0]) for a, b in zip(model.layers_, adapted.layers_, strict=True)]
    assert same == [layer < frozen for layer in range(3)]
    assert adapted.score(X, y + 0.5) > model.score(X, y + 0.5) + 0.2
    assert model.to_state() == before and len(model.history_["loss"]) == 100


def test_a_loaded_model_adapts_as_the_original_does():
    X, y = wave(20)
    model = BackpropNet(4, epochs=20, random_state=0).fit(X, y)
    loaded = BackpropNet.from_state(model.to_state())
    assert loaded.adapt(X, -y, epochs=9).to_state() == model.adapt(X, -y, epochs=9).to_state()


def test_freezing_every_layer_is_refused():
    with pytest.raises(ValueError, match="frozen must be less than the 2 layers"):
        BackpropNet(epochs=1).fit(*wave(9)).adapt(*wave(9), frozen=2)


def test_two_rows_with_early_stopping_are_refused_with_the_number_needed():
    with pytest.raises(ValueError, match="at least 3 rows"):
        BackpropNet(validation_fraction=0.2).fit(*wave(2))


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
@pytest.mark.parametrize("epochs", [1, 50])
@pytest.mark.parametrize("rate", [1e3, 1e200])
def test_a_diverging_rate_is_an_error_that_says_so(optimizer, epochs, rate):
    with pytest.raises(ValueError, match=r"diverged.*Lower learning_rate"):
        BackpropNet(optimizer=optimizer, epochs=epochs, learning_rate=rate, random_state=0).fit(*wave(30))


@pytest.mark.parametrize(
    "setting",
    [
        {"activation": "sine"},
        {"start": "zeros"},
        {"epochs": -1},
        {"optimizer": "lbfgs"},
        {"learning_rate": -0.1},
        {"schedule": "steps"},
        {"batch_size": 0},
        {"weight_decay": -1},
        {"validation_fraction": 1},
        {"patience": 0},
        {"precision": "half"},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
        BackpropNet(**setting).fit(*wave(9))


@given(st.floats(1e-3, 1e5), st.floats(-1e3, 1e3), st.permutations(range(20)))
def test_order_unit_and_offset_of_the_rows_do_not_change_a_seeded_fit(unit, offset, order):
    X, y = wave(20)
    model = BackpropNet(4, epochs=10, precision="double", random_state=0)
    expected = model.fit(X, y).predict(X)
    moved = model.fit(X[order] * unit + offset, y[order] * unit - offset).predict(X * unit + offset)
    np.testing.assert_allclose((moved + offset) / unit, expected, atol=1e-6)
