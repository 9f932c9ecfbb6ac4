import json
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.reduction import ForkingPickler

import numpy as np
import pytest

import frpbond
from frpbond import InputError
from frpbond.arrays import take
from frpbond.learn import MARS
from frpbond.problems import get_problem
from frpbond.problems.custom import custom_problem
from frpbond.tables.databases import literature
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

SHEET = get_problem("sheet")


def test_a_model_cannot_score_by_remembering_replicates():
    rng = np.random.default_rng(0)
    noise = {name: np.repeat(rng.normal(size=30), 4) for name in "aby"}
    model = train(
        custom_problem("ab", "y"),
        noise,
        recipe=Recipe("elm", {"hidden": 60, "ridge": 0.0, "base": None}),
        force=True,
    )
    assert model.predict_columns(noise).predicted == pytest.approx(noise["y"], abs=0.05)
    assert model.card.accuracy[0].r2 < 0
    assert "unseen specimens" in model.card.protocol


def test_too_few_tests_give_no_fractiles_or_no_model(sheet_tests):
    model = train(SHEET, take(sheet_tests.columns, slice(18)))
    assert model.predict_columns(sheet_tests.columns).lower is None
    with pytest.raises(InputError, match="too few"):
        train(SHEET, take(sheet_tests.columns, slice(6)), recipe=Recipe("bayes"))


def test_the_seed_alone_decides_a_fit(sheet_tests):
    first, again, other = (train(SHEET, sheet_tests.columns, recipe=Recipe("elm", seed=s)) for s in (0, 0, 1))
    assert first.checksum == again.checksum != other.checksum


def test_explaining_a_planted_power_law():
    rng = np.random.default_rng(1)
    tests = {name: rng.uniform(1, 3, 80) for name in "abc"}
    tests["y"] = tests["a"] ** 2 / np.sqrt(tests["b"])
    model = train(custom_problem("abc", "y"), tests, recipe=Recipe("lm", {"hidden": 4, "log": True}), folds=2)
    explanation = frpbond.explain(model, tests, removal=True)
    assert explanation.sensitivity == pytest.approx([2, -0.5, 0], abs=0.05)
    assert np.argsort(explanation.permutation_importance.mean(axis=0)).tolist() == [2, 1, 0]
    assert list(explanation.removal["removed"][1:]) == ["c", "b"]
    everything, without_c, without_b = explanation.removal["mape"]
    assert max(everything, without_c) < 2 < 10 < without_b


def test_the_default_model_beats_chen_teng_on_unseen_series(databases):
    tests = literature("sheet")
    own, published = train(SHEET, tests.columns, tests.series).card.accuracy
    assert published.mape == pytest.approx(21.6, abs=0.05)
    assert own.mape < published.mape - 2


def test_a_custom_model_of_logarithms_has_a_relative_interval():
    x = np.linspace(0.5, 6, 80)
    tests = {"x": x, "y": np.exp(x + np.random.default_rng(2).normal(0, 0.2, 80))}
    model = train(custom_problem("x", "y"), tests, recipe=Recipe("mars", {"log": True}))
    prediction = model.predict(x=[1, 5])
    assert prediction.lower / prediction.predicted == pytest.approx([0.72, 0.72], abs=0.08)


def test_one_stray_row_is_no_second_series(sheet_tests):
    model = train(SHEET, sheet_tests.columns, np.arange(40) // 39, Recipe("lm"))
    assert "unseen specimens" in model.card.protocol


def test_a_model_can_be_sent_to_another_process(sheet_tests):
    model = train(SHEET, sheet_tests.columns)
    assert ForkingPickler.loads(ForkingPickler.dumps(model)).checksum == model.checksum


def test_an_executor_changes_nothing(sheet_tests, monkeypatch):
    monkeypatch.setattr("frpbond.workflows.recipes.SLOW_FIT", -1)
    with ThreadPoolExecutor(2) as threads:
        spread = train(SHEET, sheet_tests.columns, recipe=Recipe("elm"), executor=threads)
    assert spread.checksum == train(SHEET, sheet_tests.columns, recipe=Recipe("elm")).checksum


def test_a_learner_far_worse_than_its_base_is_refused_unless_forced(command, examples, tmp_path):
    words = "train sheet --model elm --set base=none --set ridge=0 --set hidden=15 -o model.json"
    message = command(words, examples / "sheet_tests.csv", status=2)
    assert "over twice" in message
    assert "--force" in message
    assert not (tmp_path / "model.json").exists()
    own, *_, base = json.loads(command(words, examples / "sheet_tests.csv", "--force", "--json"))["accuracy"]
    assert own["mape"] > 2 * base["mape"]
    assert (tmp_path / "model.json").exists()


def test_an_estimator_and_a_numpy_seed_make_a_recipe(sheet_tests, tmp_path):
    model = train(
        SHEET, sheet_tests.columns, recipe=Recipe.named(MARS(max_terms=7), seed=np.int64(3)), folds=2
    )
    model.save(tmp_path / "model.json")
    assert (model.name, model.predictor.estimator.max_terms, model.card.seed) == ("mars", 7, 3)


@pytest.mark.parametrize("settings", [{}, {"base": None, "hidden": 5}, {"log": False, "max_rows": 30}])
def test_a_models_recipe_fits_it_again(sheet_tests, settings):
    tests, series = sheet_tests.columns, sheet_tests.series
    model = train(SHEET, tests, series, Recipe("elm", settings, seed=2), folds=2, force=True)
    again = Recipe.of(model).fit(SHEET, tests, series)
    np.testing.assert_array_equal(again.median(tests), model.predictor.median(tests))


@pytest.mark.parametrize("settings", [{"base": "form"}, {"log": 1}, {"max_rows": 2.5}, {"hidden": 0}])
def test_a_bad_setting_is_named(sheet_tests, settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        train(SHEET, sheet_tests.columns, recipe=Recipe("elm", settings))
