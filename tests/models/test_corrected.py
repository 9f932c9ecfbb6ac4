"""A learner as a bounded correction, on generated tests whose truth is known."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frpbond.arrays import take
from frpbond.models.catalogue import find_model
from frpbond.models.predictors.corrected.screening import screen
from frpbond.models.predictors.learned import ESTIMATORS
from frpbond.models.random_effects import USUAL, Designs, Whitening
from frpbond.problems import get_problem
from frpbond.problems.custom import custom_problem
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.training import Training

SHEET = get_problem("sheet")


def specimens(count, rng):
    ranges = {"fc": (20, 60), "bf": (25, 100), "Ef": (80, 240), "tf": (0.1, 1), "Lf": (60, 500)}
    return SHEET.prepare(
        {name: np.exp(rng.uniform(*np.log(ends), count)) for name, ends in ranges.items()} | {"bc": 150}
    )


def form(columns):
    return find_model("sheet").predictor.median(columns)


def dip(columns):
    return np.exp(-0.5 * np.exp(-((np.log(columns["Lf"] / 180) / 0.35) ** 2)))


@cache
def planted():
    rng = np.random.default_rng(0)
    tests, series = specimens(400, rng), np.arange(400) // 10
    noise = rng.lognormal(0, 0.15, 40)[series] * rng.lognormal(0, 0.1, 400)
    return Training(SHEET, tests | {"Pu": form(tests) * dip(tests) * noise}, series)


def log_error(predicted, truth):
    return np.std(np.log(predicted / truth))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_learner_finds_a_planted_effect(name):
    new = specimens(500, np.random.default_rng(1))
    (fit,) = Recipe(name).fit_each([planted()])
    truth = form(new) * dip(new)
    assert log_error(fit.median(new), truth) < 0.6 * log_error(fit.base.median(new), truth)
    assert "Lf" in fit.read
    assert "fc" not in fit.read
    median, _, terms = fit.estimate(new)
    np.testing.assert_allclose(terms["base"], planted().base().median(new))
    np.testing.assert_allclose(terms["base"] * terms["correction"], median)


def test_a_laboratorys_level_is_not_learned_as_an_effect_of_its_frp():
    rng = np.random.default_rng(2)
    tests, series = specimens(400, rng), np.arange(400) // 20
    tests["Ef"] = rng.uniform(80, 240, 20)[series]
    tests["Pu"] = form(tests) * rng.lognormal(0, 0.3, 20)[series] * rng.lognormal(0, 0.05, 400)
    new = specimens(500, rng)
    corrected, alone = (Recipe("lm", own).fit(SHEET, tests, series) for own in ({}, {"base": "none"}))
    assert log_error(corrected.median(new), corrected.base.median(new)) < 0.04
    assert log_error(alone.median(new), corrected.base.median(new)) > 0.15


@given(
    st.sampled_from(["lm", "elm", "mars", "m5"]), st.integers(1, 30), st.integers(1, 4), st.integers(0, 99)
)
def test_no_table_takes_a_correction_past_a_factor_of_three(name, distinct, laboratories, seed):
    rng = np.random.default_rng(seed)
    tests = take(specimens(distinct, rng), rng.integers(distinct, size=30))
    tests["Pu"] = form(tests) * np.exp(2 * np.sin(tests["Lf"] / 100))
    fit = Recipe(name, seed=seed).fit(SHEET, tests, rng.integers(laboratories, size=30))
    anywhere = {key: x * rng.lognormal(0, 2, 200) for key, x in specimens(200, rng).items()}
    assert np.abs(np.log(fit.median(anywhere) / fit.base.median(anywhere))).max() < np.log(3)


def test_a_stack_of_tables_gives_each_its_own_fit():
    whole = planted()
    parts = [
        Training(SHEET, take(whole.columns, rows), whole.series[rows])
        for rows in (slice(150), slice(150, 400))
    ]
    recipe = Recipe("backprop", {"precision": "double", "epochs": 50})
    for part, seed, stacked in zip(parts, (3, 4), recipe.fit_each(parts, (3, 4)), strict=True):
        alone = Recipe(recipe.name, recipe.settings, seed).fit(SHEET, part.columns, part.series)
        np.testing.assert_allclose(stacked.median(whole.columns), alone.median(whole.columns), rtol=1e-6)


@pytest.mark.parametrize("name", ["backprop", "maml"])
def test_fine_tuning_starts_from_the_prediction_and_learns_an_input_that_was_not_shown(name):
    (fit,) = Recipe(name).fit_each([planted()])
    new = specimens(60, np.random.default_rng(3))
    before = fit.median(new)
    still = fit.fine_tuned(new, 0.8 * before, epochs=1, learning_rate=1e-9)
    assert np.median(np.abs(still.median(new) / before - 0.8)) < 1e-3
    measured = 0.8 * before * (new["fc"] / 35) ** 0.4
    tuned = fit.fine_tuned(new, measured, epochs=200)
    assert log_error(tuned.median(new), measured) < 0.9 * log_error(before, measured)
    stronger = new | {"fc": 1.1 * new["fc"]}
    assert np.median(tuned.shift(stronger) - tuned.shift(new)) > 0.002


def test_a_correction_learns_from_at_most_max_rows():
    fit = Recipe("m5", {"max_rows": 50}).fit_each([planted()])[0]
    assert fit.estimator.tree_.size[0] == 50
    assert fit.base is planted().base()


def test_screening_finds_a_pair_of_which_neither_acts_alone():
    rng = np.random.default_rng(4)
    designs = Designs(dict(zip("abcde", rng.uniform(-1, 1, (5, 300)), strict=True)), np.arange(300) // 10)
    rows = np.column_stack(list(designs.columns.values()))
    effect = 0.5 * rows[:, 1] * rows[:, 3]
    matters, trend = screen(rows, effect + rng.normal(0, 0.15, 300), Whitening(designs, USUAL, []), 0.15)
    assert matters.tolist() == [False, True, False, True, False]
    assert np.std(trend - effect) < 0.05


def test_a_custom_power_law_is_recovered_and_goes_on_beyond_its_tests():
    rng = np.random.default_rng(5)
    tests = {name: rng.uniform(1, 3, 60) for name in "ab"}
    tests["y"] = 3 * tests["a"] ** 2 / np.sqrt(tests["b"]) * rng.lognormal(0, 0.01, 60)
    fit = Recipe().fit(custom_problem("ab", "y"), tests, np.arange(60))
    assert fit.median({"a": np.array([10.0]), "b": np.array([0.25])}) == pytest.approx(600, rel=0.03)


def test_a_custom_target_of_either_sign_gets_a_linear_fit():
    rng = np.random.default_rng(6)
    tests = {name: rng.normal(size=60) for name in "ab"}
    tests["y"] = 1e4 * (1 + 2 * tests["a"] - tests["b"])
    fit = Recipe().fit(custom_problem("ab", "y"), tests, np.arange(60))
    assert fit.median({"a": np.array([-4.0]), "b": np.array([3.0])}) == pytest.approx(-1e5, rel=1e-3)


def test_a_poor_base_costs_nothing_on_friedmans_function():
    rng = np.random.default_rng(7)
    x = rng.random((10, 1400))
    y = (
        10 * np.sin(np.pi * x[0] * x[1])
        + 20 * (x[2] - 0.5) ** 2
        + 10 * x[3]
        + 5 * x[4]
        + rng.normal(size=1400)
    )
    table = dict(zip("abcdefghij", x, strict=True)) | {"y": y}
    known, new, problem = (
        take(table, slice(400)),
        take(table, slice(400, None)),
        custom_problem("abcdefghij", "y"),
    )
    ours, alone = (
        np.std(Recipe("mars", own).fit(problem, known, np.arange(400)).median(new) - new["y"])
        for own in ({}, {"base": "none"})
    )
    assert ours < 1.05 * alone < 1.3


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from(["auto", "none"]), st.booleans())
def test_a_positive_target_never_gets_a_negative_prediction_or_fractile(seed, base, log):
    from frpbond.workflows.train import train

    rng = np.random.default_rng(seed)
    tests = {"a": rng.uniform(0, 10, 40), "b": rng.lognormal(size=40)}
    tests["y"] = np.abs(tests["a"] + rng.normal(size=40))
    recipe = Recipe("mars", {"base": base, "log": log})
    model = train(custom_problem("ab", "y"), tests, recipe=recipe, folds=2, force=True)
    prediction = model.predict(a=rng.uniform(-20, 20, 50), b=rng.uniform(-5, 50, 50))
    assert (prediction.lower > 0).all()
    assert (prediction.lower <= prediction.predicted).all()
