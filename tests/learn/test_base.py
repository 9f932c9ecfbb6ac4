"""The shared base classes, through one estimator. test_estimators.py holds all nine to the contract."""

import json

import numpy as np
import pytest

from frpbond.learn import BackpropNet
from frpbond.learn.base import PREDICT_BLOCK
from frpbond.learn.network_regressor import hold_out

X = np.random.default_rng(0).uniform(size=(20, 2))


@pytest.fixture
def model():
    return BackpropNet(3, epochs=5, random_state=0).fit(X, X[:, 0])


def test_blocks_of_rows_join_up(model):
    rows = np.random.default_rng(1).uniform(size=(2 * PREDICT_BLOCK + 1, 2))
    np.testing.assert_allclose(model.predict(rows), model.formula(rows), atol=1e-14)


def test_score_is_one_minus_sse_over_sst_and_not_a_squared_correlation(model):
    predicted = model.predict(X)
    assert model.score(X, predicted + 2 * predicted.std()) == pytest.approx(1 - 4)
    assert model.score(X, np.ones(20)) == 0


def test_repr_shows_the_changed_settings(model):
    assert repr(model) == "BackpropNet(hidden=3, epochs=5, random_state=0)"


def test_an_unknown_setting_is_refused_with_the_known_ones(model):
    with pytest.raises(ValueError, match=r"'units'.*hidden"):
        model.set_params(units=3)


def test_callbacks_and_generators_are_left_out_of_the_state():
    model = BackpropNet((3, 2), epochs=2, callback=lambda *_: False, random_state=np.random.default_rng(0))
    loaded = BackpropNet.from_state(json.loads(json.dumps(model.fit(X, X[:, 0]).to_state())))
    assert (loaded.hidden, loaded.callback, loaded.random_state) == ((3, 2), None, None)


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state.update(activation="sine"),
        lambda state: state.update(x_scaler={"centre": [0], "spread": [1]}),
        lambda state: state["layers"].pop(),
        lambda state: state["layers"][0]["biases"].pop(),
        lambda state: state["layers"][1].update(biases=[np.nan]),
    ],
)
def test_a_damaged_network_is_refused(model, damage):
    state = model.to_state()
    damage(state["fitted"])
    with pytest.raises(ValueError, match=r"activation|scalers|Layer|network"):
        BackpropNet.from_state(state)


@pytest.mark.parametrize("fraction", [0.01, 0.15, 0.5, 0.75, 0.9])
def test_holding_out_needs_just_the_rows_that_its_refusal_names(fraction):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=r"at least \d+ rows") as error:
        hold_out(2, fraction, rng)
    needed = int(str(error.value).split("at least ")[1].split()[0])
    for rows in range(needed, needed + 30):
        train, held = hold_out(rows, fraction, rng)
        assert len(train) >= 2 and len(held) >= 1
        assert sorted([*train, *held]) == list(range(rows))
