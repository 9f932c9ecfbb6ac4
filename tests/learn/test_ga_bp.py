import numpy as np
import pytest

from frpbond.learn import GABP, descent, ga_bp, lm_net
from frpbond.learn.ga_bp import ErrorNorm
from frpbond.learn.network import Network
from frpbond.learn.network_regressor import hold_out


def table(rows, inputs=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, inputs))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.05 * rng.normal(size=rows)


@pytest.mark.parametrize("rows", [30, 4500])  # one pass, and several
def test_the_objective_is_the_norm_of_each_networks_error(rows):
    X, y = table(rows)
    network = Network(3, (5, 4))
    objective = ErrorNorm(network, X, y)
    for members in 11, 4:  # the second call reuses the first's passes
        thetas = np.random.default_rng(members).uniform(-1, 1, (members, network.size))
        expected = [np.linalg.norm(network.output(theta, X) - y) for theta in thetas]
        assert objective(thetas) == pytest.approx(expected, rel=1e-5)


def test_without_training_the_weights_are_the_papers_105_on_their_grid():
    X, y = table(50, inputs=6)
    model = GABP(generations=5, epochs=0, validation_fraction=0, random_state=0).fit(X, y)
    steps = (Network.flatten(model.layers_) + 0.5) * 1023
    assert len(steps) == 105
    assert steps == pytest.approx(np.clip(steps.round(), 0, 1023))
    assert np.linalg.norm(model.predict(X) - y) / model.y_scaler_.spread == pytest.approx(model.search_.value)


@pytest.mark.parametrize("trainer", ["lm", "backprop"])
def test_training_goes_on_from_the_best_chromosome(trainer):
    model = GABP(trainer=trainer, random_state=0).fit(*table(200))
    assert model.history_["loss"][0] <= model.search_.value**2 / 170 * (1 + 1e-5)
    assert model.score(*table(500, seed=1)) > 0.9


@pytest.mark.parametrize("trainer", ["lm", "backprop"])
def test_both_stages_hold_out_the_same_rows(trainer, monkeypatch):
    held = []

    def noted(*arguments):
        split = hold_out(*arguments)
        held.append(split[1].tolist())
        return split

    for module in ga_bp, lm_net, descent:
        monkeypatch.setattr(module, "hold_out", noted)
    GABP(trainer=trainer, generations=2, epochs=1).fit(*table(40))
    assert held[0] == held[1]
    assert len(held[0]) == 6


@pytest.mark.parametrize(
    ("settings", "rows", "message"),
    [
        ({}, 2, "at least 3 rows"),
        ({"hidden": (400, 400)}, 20, "too many for Levenberg-Marquardt"),
        ({"trainer": "newton"}, 20, "trainer must be"),
        ({"patience": 0}, 20, "patience must be"),
    ],
)
def test_refusals_come_before_the_search(settings, rows, message):
    model = GABP(**settings)
    with pytest.raises(ValueError, match=message):
        model.fit(*table(rows))
    assert not hasattr(model, "search_")
