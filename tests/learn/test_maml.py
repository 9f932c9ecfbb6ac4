import numpy as np
import pytest

from frpbond.learn import MAML, BackpropNet
from frpbond.learn.maml import MetaLoss
from frpbond.learn.network import Network
from frpbond.learn.tasks import Rows


def sinusoids(tasks, rows, rng):
    """Finn's tasks: amplitudes from 0.1 to 5, phases from 0 to π, and x from −5 to 5."""
    amplitude, phase = rng.uniform(0.1, 5, (tasks, 1)), rng.uniform(0, np.pi, (tasks, 1))
    x = rng.uniform(-5, 5, (tasks, rows))
    return x[..., None], amplitude * np.sin(x + phase)


def plane(rows=40, seed=0):
    X = np.random.default_rng(seed).uniform(size=(rows, 2))
    return X, X @ [1.0, -2.0]


def even_rows(X, y):
    return Rows(np.array(X), np.array(y), np.full(np.shape(y), 1 / np.shape(y)[1]))


def meta_loss(network, theta, support, query, steps, second_order):
    settings = {"inner_rate": 0.1, "inner_steps": steps, "second_order": second_order}
    return MetaLoss(network, theta, support, query, **settings)(theta, support, query)


@pytest.mark.parametrize(("second_order", "expected"), [(False, -4.4), (True, -3.52)])
def test_one_meta_gradient_by_hand(second_order, expected):
    # The one ReLU unit is off, so ŷ is the output's bias c = 0. Support y = 4, query y = 3, α = 0.1.
    # φ = c − 0.1 × 2 (c − 4) = 0.8, L = (0.8 − 3)² = 4.84, ∂L/∂φ = −4.4, ∂φ/∂c = 1 − 0.2.
    support, query = even_rows([[[1.0]]], [[4.0]]), even_rows([[[1.0]]], [[3.0]])
    theta = np.array([-1.0, 0.0, 1.0, 0.0])
    loss, gradient = meta_loss(Network(1, 1, "relu"), theta, support, query, 1, second_order)
    assert loss == pytest.approx(4.84)
    assert gradient == pytest.approx([0, 0, 0, expected])


def test_second_order_matches_central_differences_and_first_order_does_not():
    rng, network = np.random.default_rng(0), Network(1, 3, "tanh")
    theta = rng.normal(size=network.size)
    tasks = [even_rows(rng.uniform(-1, 1, (2, 5, 1)), rng.normal(size=(2, 5))) for _ in range(2)]

    def L(theta):
        return meta_loss(network, theta, *tasks, 3, False)[0]

    differences = np.array([L(theta + h) - L(theta - h) for h in 1e-5 * np.eye(network.size)]) / 2e-5
    first, second = (meta_loss(network, theta, *tasks, 3, order)[1] for order in (False, True))
    assert np.linalg.norm(second - differences) < 1e-6 * np.linalg.norm(differences)
    assert np.linalg.norm(first - differences) > 0.1 * np.linalg.norm(differences)


def test_rows_that_pad_a_task_change_nothing():
    rng, network = np.random.default_rng(0), Network(2, 3)
    theta, X, y = rng.normal(size=network.size), rng.normal(size=(1, 4, 2)), rng.normal(size=(1, 4))
    padded, bare = Rows(X, y, np.array([[0.5, 0.5, 0, 0]])), even_rows(X[:, :2], y[:, :2])
    results = [meta_loss(network, theta, rows, rows, 2, True) for rows in (padded, bare)]
    np.testing.assert_allclose(np.hstack(results[0]), np.hstack(results[1]), atol=1e-12)


def test_after_ten_shots_maml_has_under_a_third_of_the_error_of_joint_training():
    rng = np.random.default_rng(0)
    X, y = sinusoids(200, 20, rng)
    X, y, groups = X.reshape(-1, 1), y.ravel(), np.repeat(np.arange(200), 20)
    meta = MAML(task_size=20, support_fraction=0.5, random_state=0).fit(X, y, groups)
    joint = BackpropNet(meta.hidden, epochs=30, batch_size=200, learning_rate=0.01, random_state=0).fit(X, y)
    joint.set_params(optimizer="gd", schedule="constant", batch_size=None, weight_decay=0)
    unseen = list(zip(*sinusoids(50, 110, rng), strict=True))

    def error(model):
        adapted = (model.adapt(X[:10], y[:10], epochs=5, learning_rate=0.01) for X, y in unseen)
        return np.mean([(a.predict(X[10:]) - y[10:]) ** 2 for a, (X, y) in zip(adapted, unseen, strict=True)])

    assert error(meta) < error(joint) / 3


def test_adapt_takes_the_very_steps_that_the_meta_loss_assumes():
    (X, y), (X_query, y_query) = plane(6), plane(4, seed=1)
    model = MAML(4, epochs=3, inner_steps=3, inner_rate=0.1, random_state=0).fit(*plane())
    support, query = (
        even_rows([model.x_scaler_.apply(rows)], [model.y_scaler_.apply(target)])
        for rows, target in ((X, y), (X_query, y_query))
    )
    loss, _ = meta_loss(Network(2, 4), Network.flatten(model.layers_), support, query, 3, True)
    errors = model.adapt(X, y).predict(X_query) - y_query
    assert np.mean((errors / model.y_scaler_.spread) ** 2) == pytest.approx(loss)


@pytest.mark.parametrize("frozen", [0, 1, 2])
def test_adapt_leaves_the_meta_model_and_the_frozen_layers_untouched(frozen):
    X, y = plane()
    model = MAML((4, 4), epochs=20, random_state=0).fit(X, y)
    before, history = model.to_state(), model.history_["loss"].copy()
    adapted = model.adapt(X[:5], y[:5] + 1, epochs=30, frozen=frozen)
    assert model.to_state() == before and np.array_equal(model.history_["loss"], history)
    for layer, (old, new) in enumerate(zip(model.layers_, adapted.layers_, strict=True)):
        assert np.array_equal(old[0], new[0]) == (layer < frozen)
        assert not np.shares_memory(old[0], new[0])
    assert adapted.score(X, y + 1) > model.score(X, y + 1)


def test_predictions_before_fine_tuning_are_unbiased_when_groups_differ_by_an_offset():
    (X, y), groups = plane(60), np.arange(60) % 6
    y = y + 0.3 * groups
    model = MAML(epochs=30, random_state=0).fit(X, y, groups)
    assert model.predict(X).mean() == pytest.approx(y.mean())


@pytest.mark.parametrize("activation", ["tanh", "logistic", "relu"])
def test_first_order_on_random_tasks_learns_a_table(activation):
    model = MAML(8, activation=activation, epochs=300, inner_steps=2, second_order=False, random_state=0)
    assert model.fit(*plane()).score(*plane(seed=1)) > 0.95


def test_a_callback_sees_each_epoch_and_can_stop_the_fit():
    seen = []
    model = MAML(4, callback=lambda *call: seen.append(call) or len(seen) == 3).fit(*plane())
    assert model.stop_reason_ == "callback"
    assert seen == list(zip([1, 2, 3], model.history_["loss"], strict=True))


@pytest.mark.parametrize("epochs", [1, 20])
@pytest.mark.parametrize("second_order", [False, True])
@pytest.mark.parametrize(("name", "rate"), [("inner_rate", 1), ("inner_rate", 1e99), ("learning_rate", 1e3)])
def test_a_diverging_rate_is_an_error_that_says_so(name, rate, second_order, epochs):
    with pytest.raises(ValueError, match=f"diverged.*{name}"):
        MAML(epochs=epochs, second_order=second_order, random_state=0, **{name: rate}).fit(*plane())


def test_diverging_fine_tuning_is_an_error_too():
    with pytest.raises(ValueError, match="diverged"):
        MAML(epochs=1, random_state=0).fit(*plane()).adapt(*plane(), learning_rate=5.0)


@pytest.mark.parametrize(
    "setting",
    [
        {"tasks": 0},
        {"task_size": 1},
        {"support_fraction": 2},
        {"inner_steps": 0},
        {"inner_rate": -1},
        {"second_order": "yes"},
        {"precision": "half"},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
        MAML(**setting).fit(*plane())
