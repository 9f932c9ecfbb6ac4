"""One battery for all nine estimators: scikit-learn's contract, saving, and hard inputs."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from frpbond import learn
from frpbond.learn.base import NotFittedError

# Settings for quick fits, and a setting with a poor and a good value for a grid search.
QUICK = {
    "BackpropNet": ({"hidden": 4, "epochs": 60, "learning_rate": 0.1}, "epochs", [1, 60]),
    "BayesianNet": ({"hidden": 3, "epochs": 15}, "epochs", [1, 15]),
    "ELM": ({"hidden": 20}, "hidden", [1, 20]),
    "GABP": ({"hidden": 3, "population": 6, "generations": 3, "epochs": 15}, "epochs", [0, 15]),
    "LMNet": ({"hidden": 3, "epochs": 15}, "epochs", [1, 15]),
    "M5Tree": ({}, "smoothing", [1e6, 0]),
    "MAML": ({"hidden": 4, "epochs": 40, "inner_steps": 1, "learning_rate": 0.1}, "epochs", [1, 40]),
    "MARS": ({}, "max_terms", [1, 21]),
    "PSOELM": ({"hidden": 20, "particles": 3, "iterations": 3}, "hidden", [1, 20]),
}

INAPPLICABLE = {
    "check_estimators_unfitted": "demands scikit-learn's own NotFittedError class; ours has the same bases",
    "check_supervised_y_2d": "demands scikit-learn's own warning class; a column of targets needs no warning",
}


@pytest.fixture(params=[name for name in learn.__all__ if name != "fit_many"])
def model(request):
    estimator = getattr(learn, request.param)(**QUICK[request.param][0])
    return estimator.set_params(random_state=0) if hasattr(estimator, "random_state") else estimator


def table(rows=60, seed=0):
    X = np.random.default_rng(seed).uniform(size=(rows, 3))
    return X, 2 * X[:, 0] + 4 * np.maximum(X[:, 1] - 0.5, 0)


def through_json(model):
    return type(model).from_state(json.loads(json.dumps(model.to_state(), allow_nan=False)))


class Frame:
    """The least of a data frame: named columns that convert to rows."""

    def __init__(self, columns):
        self.columns, self.data = list(columns), columns

    def __getitem__(self, name):
        return self.data[name]

    def __array__(self, dtype=None, copy=None):
        return np.column_stack(list(self.data.values()))


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit from")
def test_scikit_learns_checks_pass_except_those_that_cannot_apply(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    assert failed.keys() == INAPPLICABLE.keys(), failed
    assert sum(result["status"] == "passed" for result in results) >= 40


def test_works_in_a_pipeline_under_cross_validation(model):
    assert cross_val_score(make_pipeline(StandardScaler(), model), *table(90), cv=3).min() > 0.75


def test_a_grid_search_finds_the_better_setting(model):
    _, name, values = QUICK[type(model).__name__]
    search = GridSearchCV(model, {name: values}, cv=2, error_score="raise").fit(*table(120))
    assert search.best_params_ == {name: values[1]}


def test_the_defaults_learn_a_plain_table(model):
    default = type(model)(**({"random_state": 0} if hasattr(model, "random_state") else {}))
    X, y = table(100)
    noise = 0.05 * np.random.default_rng(2).normal(size=100)
    assert default.fit(X, y + noise).score(*table(seed=1)) > 0.9


def test_a_saved_model_predicts_the_very_same(model):
    X, _ = table(seed=1)
    loaded = through_json(model.fit(*table()))
    assert np.array_equal(loaded.predict(3 * X - 1), model.predict(3 * X - 1))
    assert loaded.get_params() == model.get_params()
    assert loaded.to_state() == model.to_state()


def test_the_formula_is_the_prediction(model):
    X, _ = table(seed=1)
    np.testing.assert_allclose(model.fit(*table()).formula(X), model.predict(X), atol=1e-10)


def test_a_seed_repeats_the_fit_and_another_seed_changes_it(model):
    X, y = table()
    first = model.fit(X, y).predict(X)
    assert np.array_equal(clone(model).fit(X, y).predict(X), first)
    if hasattr(model, "random_state"):
        assert not np.array_equal(model.set_params(random_state=1).fit(X, y).predict(X), first)


def test_an_unseeded_fit_leaves_the_global_random_states_and_its_arguments_alone(model):
    def states():
        _, keys, *rest = np.random.get_state()  # noqa: NPY002
        return keys.tolist(), rest, random.getstate()

    if hasattr(model, "random_state"):
        model.set_params(random_state=None)
    X, y = table()
    X.flags.writeable = y.flags.writeable = False
    before = states()
    model.fit(X, y).predict(X)
    assert states() == before


def test_use_before_fit_is_refused(model):
    with pytest.raises(NotFittedError, match="call fit first"):
        model.predict(table()[0])


def test_dependent_columns_give_sound_predictions(model):
    x, new = np.random.default_rng(0).uniform(size=30), np.linspace(0.1, 0.9, 9)
    assert model.fit(np.c_[x, 2 * x, 3 * x], 1 + x).score(np.c_[new, 2 * new, 3 * new], 1 + new) > 0.9


def test_three_thicknesses_and_a_flag_give_one_prediction_for_tied_rows(model):
    levels = np.array([(thickness, flag) for thickness in (0.111, 0.167, 0.333) for flag in (0, 1)])
    X, y = np.tile(levels, (10, 1)), np.tile(levels @ [30, 4], 10)
    model.fit(X, y + 0.1 * np.random.default_rng(0).normal(size=60))
    assert np.ptp(model.predict(X).reshape(10, 6), axis=0).max() < 1e-10
    assert model.score(X, y) > 0.9


def test_other_units_and_offsets_give_the_same_model(model):
    (X, y), (new, _) = table(), table(seed=1)
    y = y + 0.1 * np.random.default_rng(2).normal(size=len(y))
    unit, offset = np.array([230_000, 1e-3, 25.4]), np.array([1e5, -1, 273.15])
    expected = model.fit(X, y).predict(new)
    moved = model.fit(X * unit + offset, 1000 * y - 50).predict(new * unit + offset)
    np.testing.assert_allclose((moved + 50) / 1000, expected, atol=1e-5)


@pytest.mark.parametrize("model", ["BackpropNet", "BayesianNet", "ELM", "M5Tree", "MARS"], indirect=True)
def test_another_order_of_rows_gives_the_same_model_where_no_rows_are_drawn(model):
    (X, y), (new, _) = table(), table(seed=1)
    expected = model.fit(X, y).predict(new)
    np.testing.assert_allclose(model.fit(X[::-1], y[::-1]).predict(new), expected, atol=1e-6)


@pytest.mark.parametrize("informative", [1, 2])
def test_a_column_that_varies_by_1e_12_or_about_1e8_is_not_taken_for_constant(model, informative):
    noise = np.random.default_rng(0).normal(size=(60, 3))
    X = [0.1, 0.1, 1e8] + noise * [0, 1e-12, 1]
    assert model.fit(X, noise[:, informative]).score(X, noise[:, informative]) > 0.9


def test_an_input_that_never_varied_moves_no_prediction(model):
    X, y = table()
    X[:, 2] = 0.1
    assert np.array_equal(model.fit(X, y).predict(X + np.array([0, 0, 25])), model.predict(X))


def test_a_constant_target_is_predicted(model):
    X, _ = table()
    np.testing.assert_allclose(model.fit(X, np.full(60, 0.001)).predict(X), 0.001)


def test_a_column_of_targets_is_the_same_as_flat_targets_and_several_are_refused(model):
    X, y = table()
    flat = model.fit(X, y).predict(X)
    assert np.array_equal(model.fit(X, y[:, None]).predict(X), flat)
    assert model.score(X, y[:, None]) == model.score(X, y)
    with pytest.raises(ValueError, match="one target"):
        model.fit(X, np.c_[y, y])


@pytest.mark.parametrize("named", [dict, Frame])
def test_named_columns_are_matched_by_name_even_after_saving(model, named):
    X, y = table()
    a, b, c = X.T
    model.fit(named({"a": a, "b": b, "c": c}), y)
    for fitted in (model, through_json(model)):
        assert np.array_equal(fitted.predict(named({"c": c, "a": a, "b": b})), model.predict(X))
        with pytest.raises(ValueError, match=r"lacks the columns \['b'\]"):
            fitted.predict(named({"a": a, "B": b, "c": c}))


def test_twenty_rows_with_an_unscaled_modulus_give_a_stable_fit(model):
    X, y = table(20)
    X = X * [50, 1, 10_000] + [20, 0, 225_000]
    predicted = model.fit(X, y).predict(X)
    assert model.score(X, y) > 0.7
    np.testing.assert_allclose(model.predict(X * (1 + 1e-9)), predicted, atol=1e-4)


def test_a_refit_with_other_columns_forgets_the_first_fit(model):
    X, y = table()
    fresh = clone(model).fit(X[:, :2], y)
    model.fit(dict(zip("abc", X.T, strict=True)), -y).fit(X[:, :2], y)
    assert model.to_state() == fresh.to_state()
    with pytest.raises(ValueError, match="expecting 2 features"):
        model.predict(X)


def test_the_folder_works_when_copied_alone(tmp_path):
    folder = Path(learn.__file__).parent
    shutil.copytree(folder, tmp_path / "borrowed", ignore=shutil.ignore_patterns("__pycache__"))
    script = f"""
import sys
sys.modules.update(frpbond=None, sklearn=None, matplotlib=None)  # importing any of these now fails
import numpy as np
import borrowed
X = np.random.default_rng(0).uniform(size=(40, 2))
for name, (settings, *_) in {QUICK!r}.items():
    print(np.isfinite(getattr(borrowed, name)(**settings).fit(X, X[:, 0]).predict(X)).all())
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == ["True"] * 9, result.stderr
    assert not [path.name for path in folder.glob("*.py") if "frp" in path.read_text("utf-8").lower()]
