"""The user's own variables, the durability power law and masonry's form, on generated tests."""

import numpy as np
import pytest

import frpbond
from frpbond import InputError
from frpbond.models.catalogue import find_model
from frpbond.models.random_effects import regress
from frpbond.problems import get_problem
from frpbond.problems.quantity import Quantity, choice
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

PRIMER = choice("primer", "", ("no", "yes"), extra=True)
HEAT = Quantity("heat", "", "°C", required=False, extra=True)
PROBLEM = get_problem("sheet").with_extras([PRIMER, HEAT])
SPECIMEN = {"bc": 150, "fc": 35, "bf": 50, "Ef": 230, "tf": 0.167, "Lf": 200}


def laboratories(seed, by_series=False):
    """No primer costs 30%, and 10 °C cost 5%."""
    rng, series = np.random.default_rng(seed), np.arange(200) // 10
    primer = (np.arange(20) % 3 > 0)[series] if by_series else rng.random(200) < 0.7
    given = {
        "bf": rng.uniform(25, 100, 200),
        "Lf": rng.uniform(80, 300, 200),
        "heat": rng.uniform(-10, 60, 200),
    }
    tests = PROBLEM.prepare(SPECIMEN | given | {"primer": primer.astype(float)})
    noise = rng.lognormal(0, 0.15, 20)[series] * rng.lognormal(0, 0.12, 200)
    effects = np.where(primer, 1, 0.7) * 0.95 ** (tests["heat"] / 10)
    return tests | {"Pu": find_model("sheet").predictor.median(tests) * effects * noise}, series


@pytest.mark.parametrize("by_series", [False, True])
def test_nine_intervals_in_ten_hold_the_planted_effects(by_series):
    fits = [Recipe().fit(PROBLEM, *laboratories(seed, by_series)).effects for seed in range(40)]
    for effects, truth in zip(zip(*fits, strict=True), (0.7, 0.95), strict=True):
        assert 31 <= sum(effect.low <= truth <= effect.high for effect in effects) < 40
        assert np.mean([effect.value for effect in effects]) == pytest.approx(truth, abs=0.025)
    primer = fits[0][0]
    assert str(primer).startswith("primer = no, against yes: x0.")
    assert (
        primer.high / primer.low > 1.15
    ) == by_series  # a laboratory is one witness, however many its tests


@pytest.mark.parametrize("name", ["recommended", "mars", "chen-teng"])
def test_a_saved_model_applies_the_effect_that_it_prints(name, tmp_path):
    train(PROBLEM, *laboratories(0), Recipe(name), folds=2).save(tmp_path / "model.json")
    model = frpbond.load(tmp_path / "model.json")
    no, yes, unknown = (model.predict(**SPECIMEN, heat=20, primer=word) for word in ("no", "yes", None))
    assert no.predicted / yes.predicted == pytest.approx(model.predictor.effects[0].value, rel=0.02)
    assert no.predicted < unknown.predicted < yes.predicted
    assert unknown.upper / unknown.lower > 1.1 * yes.upper / yes.lower
    with pytest.raises(InputError, match="maybe"):
        model.predict(**SPECIMEN, primer="maybe")


def test_a_regression_agrees_with_least_squares_and_falls_back_on_its_prior():
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.normal(size=(500, 2)), np.ones(500)])
    targets = 4 + rows @ [1.0, -2.0, 0.5] + rng.normal(0, 0.2, 500)
    fit = regress(rows, targets, np.arange(500), np.array([0, 0, 0.5]), np.array([100, 100, 0.3]), None)
    *slopes, level = np.linalg.lstsq(rows, targets)[0]
    assert [*fit.weights, fit.intercept] == pytest.approx([*slopes, 0.5, level - 0.5], abs=1e-5)
    assert fit.errors == pytest.approx([0.2 / 500**0.5, 0.2 / 500**0.5, 0.3], rel=0.1)


def test_custom_takes_categories_and_absent_values():
    rng = np.random.default_rng(1)
    table = {"a": rng.uniform(1, 5, 90), "kind": rng.choice(["p", "q", "r"], 90), "b": rng.normal(size=90)}
    table["y"] = (
        table["a"] * np.where(table["kind"] == "q", 2, 1) * np.exp(0.2 * table["b"] + rng.normal(0, 0.02, 90))
    )
    table["b"][::6] = np.nan
    model = frpbond.train("custom", table, target="y", model="mars", folds=2)
    assert model.predict(a=2, kind=["p", "q", "r"], b=1).predicted == pytest.approx(
        [2.44, 4.89, 2.44], rel=0.05
    )
    known, absent = model.predict(a=2, kind="p", b=0), model.predict(a=2, kind="p")
    assert absent.upper / absent.lower > 1.2 * known.upper / known.lower


def exposed(durations):
    """A year leaves 80%. The table has four of the factors."""
    rng, problem, series = np.random.default_rng(2), get_problem("durability"), np.arange(120) // 12
    sizes = {"bf": rng.uniform(25, 100, 10)[series], "paste_length": rng.uniform(100, 300, 10)[series]}
    tests = problem.prepare(sizes | {"concrete_strength": 30, "cycles": np.resize(durations, 120)})
    kept = 0.8 ** (np.log1p(tests["cycles"] / 30) / np.log1p(365 / 30))
    noise = rng.lognormal(0, 0.1, 10)[series] * rng.lognormal(0, 0.03, 120)
    return train(problem, tests | {"Pu": 0.25 * tests["bf"] * kept * noise}, series, Recipe("mars"), folds=2)


def test_durability_needs_only_the_factors_of_its_table_and_reports_the_retention():
    model, specimen = exposed([0, 90, 365]), {"bf": 50, "paste_length": 200, "concrete_strength": 30}
    fresh, aged = (model.predict(**specimen, cycles=days) for days in (0, 365))
    assert aged.terms["retention"] == pytest.approx(aged.predicted / fresh.predicted)
    assert aged.terms["retention"] == pytest.approx(0.8, abs=0.02)
    assert "40 unexposed controls" in model.card.notes[0]
    stronger = model.predict(
        **specimen | {"concrete_strength": 60}
    )  # the tests are silent, so the prior speaks
    assert stronger.predicted / fresh.predicted == pytest.approx(2**0.25)
    with pytest.raises(InputError, match="paste_length"):
        model.predict(bf=50, concrete_strength=30)
    assert "retention" not in exposed([90, 365]).predict(**specimen).terms


@pytest.mark.parametrize("level", [1.0, 0.55])
def test_masonry_starts_at_chen_teng_and_follows_tests_that_contradict_it(level):
    rng, problem, series = np.random.default_rng(3), get_problem("masonry"), np.arange(48) // 4
    given = {"fut": rng.uniform(1, 3.5, 48), "bp": rng.uniform(25, 60, 48), "lb": rng.uniform(150, 300, 48)}
    tests = problem.prepare(given | {"bm": 200, "Ep": 230, "tp": 0.17})
    truth = level * problem.evaluate(problem.equation("chen-teng"), tests).value
    fit = Recipe().fit(problem, tests | {"Pmax": truth * rng.lognormal(0, 0.08, 48)}, series)
    assert fit.median(tests) == pytest.approx(truth, rel=0.12)


def test_an_exposure_that_is_left_out_counts_as_the_mildest_tested():
    problem, days, heat = get_problem("durability"), np.resize([0, 360, 360], 60), np.resize([23, 20, 50], 60)
    tests = problem.prepare({"cycles": days, "temperature": heat, "bf": np.repeat(np.arange(30, 70, 2), 3)})
    kept = np.resize([1, 0.87, 0.75], 60) * np.random.default_rng(4).lognormal(0, 0.02, 60)
    model = train(problem, tests | {"Pu": tests["bf"] * kept / 4}, recipe=Recipe("mars"), folds=2)
    assert (
        model.predict(bf=50, cycles=360).predicted
        == model.predict(bf=50, cycles=360, temperature=20).predicted
    )
    assert model.predict(bf=50, cycles=0).terms["retention"] == 1
