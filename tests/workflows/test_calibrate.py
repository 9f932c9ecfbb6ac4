import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond import InputError, load
from frpbond.arrays import take
from frpbond.models.catalogue import find_model
from frpbond.models.predictors.calibrated import bayes
from frpbond.models.predictors.calibrated.trends import Trends
from frpbond.problems.quantity import choice
from frpbond.workflows.calibrate import METHODS, calibrate
from frpbond.workflows.calibrate.literature import literature_prior
from frpbond.workflows.calibrate.methods import adapt

RISING = {"sheet": ("fc", "Ef", "tf", "bf", "Lf"), "shear": ("fc", "rho_f", "rho_v")}


def laboratory(model, rng, count, factor=1.0, noise=0.0):
    """Generated tests near the model's own, whose results are the model's times a factor and noise."""
    typical = model.typical_specimens()
    columns = take(typical, rng.integers(len(typical["fc"]), size=count))
    columns |= {name: columns[name] * rng.uniform(0.85, 1, count) for name in RISING[model.problem.name]}
    results = model.predictor.median(columns) * factor * np.exp(noise * rng.normal(size=count))
    return columns | {model.problem.target.name: results}


@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns_a_laboratorys_level_and_saves(method, tmp_path):
    model, rng = find_model("sheet"), np.random.default_rng(0)
    calibrated = calibrate(model, laboratory(model, rng, 8, 1.3, 0.05), method)
    new = laboratory(model, rng, 50, 1.3)
    calibrated.save(tmp_path / "lab.json")
    predicted = load(tmp_path / "lab.json").predict_columns(new).predicted
    assert np.median(predicted / new["Pu"]) == pytest.approx(1, abs=0.08)
    np.testing.assert_allclose(predicted, calibrated.predict_columns(new).predicted, rtol=1e-12)


def test_one_test_moves_the_prediction_part_way_and_more_narrow_the_interval():
    model = find_model("sheet")
    tests = laboratory(model, np.random.default_rng(1), 20, 1.3, 0.05)
    first = take(tests, slice(1))
    before, one, many = (
        m.predict_columns(first, ()) for m in (model, calibrate(model, first), calibrate(model, tests))
    )
    assert before.predicted < one.predicted < first["Pu"][0]
    assert many.upper / many.lower < one.upper / one.lower < before.upper / before.lower


def test_the_update_equals_the_textbook_posterior(sheet_tests):
    model, tests = find_model("sheet"), sheet_tests.columns
    trends, prior = Trends.of(model.problem, model.predictor, model.domain), literature_prior("sheet").prior
    posterior = bayes.update(prior, bayes.Laboratory(model.problem, trends, tests))[0]

    features, median = trends.features(tests, model.predictor.estimate(tests)), model.predictor.median(tests)
    rows = np.nan_to_num(np.column_stack([tests[name] for name in model.inputs]))
    noise = prior.replicate**2 * np.eye(len(rows))
    noise += prior.design**2 * (rows[:, None] == rows).all(axis=2)
    precision = np.diag(prior.spreads(trends) ** -2) + features.T @ np.linalg.solve(noise, features)
    mean = np.linalg.solve(precision, features.T @ np.linalg.solve(noise, np.log(tests["Pu"] / median)))
    np.testing.assert_allclose(posterior.mean, mean, atol=1e-10)
    np.testing.assert_allclose(
        posterior.root.T @ posterior.root * prior.noise / posterior.noise,
        np.linalg.inv(precision),
        atol=1e-10,
    )


def test_the_prior_recovers_planted_deviations():
    model, rng = find_model("sheet"), np.random.default_rng(2)
    series = np.repeat(np.arange(60), 12)
    tests = take(laboratory(model, rng, 360, noise=0.1), np.repeat(np.arange(360), 2))
    tests["Pu"] *= np.exp(0.25 * rng.normal(size=60)[series] + 0.05 * rng.normal(size=720))
    prior = bayes.learn_prior(
        model.problem, Trends.of(model.problem, model.predictor, model.domain), tests, series
    )
    assert prior.level == pytest.approx(0.25, rel=0.2)
    assert prior.design == pytest.approx(0.1, rel=0.2)
    assert prior.replicate == pytest.approx(0.05, rel=0.1)


@given(st.sampled_from(list(RISING)), st.sampled_from(list(METHODS)), st.integers(0, 2**32), st.floats(0, 4))
def test_no_tests_can_make_strength_fall(problem, method, seed, perversity):
    model, rng = find_model(problem), np.random.default_rng(seed)
    tests = laboratory(model, rng, 15, noise=0.4)
    against = RISING[problem][seed % len(RISING[problem])]
    tests[model.problem.target.name] /= (
        (tests[against] + 1e-4) / (tests[against].mean() + 1e-4)
    ) ** perversity
    predictor = adapt(model, tests, method)[0]
    for name in RISING[problem]:
        low, high = model.problem.quantity(name).plausible
        columns = take(tests, np.repeat(np.arange(15), 60))
        columns[name] = np.tile(np.geomspace(low or 1e-5, high, 60), 15)
        if name == "rho_v":
            columns |= {"Ev": np.full(900, 45.0), "fv": np.full(900, 700.0)}
        if name == "bf":
            columns["bf"] = np.minimum(columns["bf"], columns["bc"])
        curves = predictor.median(columns).reshape(15, 60)
        assert curves.min() > 0
        assert np.all(np.diff(curves) >= -1e-12 * curves[:, 1:])
        if name == "Lf":
            assert np.all(curves[:, -1] < 1.02 * curves[:, -5])


def test_several_tests_outside_the_domain_extend_it_and_one_does_not():
    model = find_model("sheet")
    tests = laboratory(model, np.random.default_rng(3), 6) | {"fc": np.linspace(100, 120, 6)}
    assert calibrate(model, tests).predict_columns(tests).in_domain.all()
    assert not calibrate(model, take(tests, slice(1))).predict_columns(tests).in_domain.any()


def test_an_equation_gets_fractiles_only_from_enough_tests(sheet_tests):
    equation = find_model("sheet", "chen-teng")
    assert calibrate(equation, take(sheet_tests.columns, slice(10))).interval is None
    assert calibrate(equation, sheet_tests.columns).interval is not None
    with pytest.raises(InputError, match="cannot adapt chen-teng"):
        calibrate(equation, sheet_tests.columns, "maml")


def test_many_tests_of_few_designs_are_told_why_they_get_no_fractiles(sheet_tests):
    replicates = take(sheet_tests.columns, np.repeat([0, 10, 20, 30], 6))
    calibrated = calibrate(find_model("sheet", "chen-teng"), replicates)
    assert calibrated.interval is None
    assert any("19 tests of 10 distinct specimens" in note for note in calibrated.card.notes)


def test_calibrating_twice_is_much_like_pooling():
    model = find_model("sheet")
    tests = laboratory(model, np.random.default_rng(4), 61, 1.2, 0.12)
    tests["Pu"][-1] *= 1.3
    twice = calibrate(calibrate(model, take(tests, slice(60))), take(tests, slice(60, None)))
    stepwise, pooled = (m.predict_columns(tests) for m in (twice, calibrate(model, tests)))
    np.testing.assert_allclose(stepwise.predicted, pooled.predicted, rtol=0.02)
    np.testing.assert_allclose(stepwise.lower, pooled.lower, rtol=0.1)


def test_a_slip_is_refused_and_an_odd_result_is_named():
    model = find_model("sheet")
    tests = laboratory(model, np.random.default_rng(5), 3)
    with pytest.raises(InputError, match="test 2 has"):
        calibrate(model, tests | {"Pu": tests["Pu"] * [1, 10, 1]})
    assert any(
        "test 3 has" in note for note in calibrate(model, tests | {"Pu": tests["Pu"] * [1, 1, 3]}).card.notes
    )
    once = calibrate(model, tests)
    twice = calibrate(once, take(tests, slice(1)) | {"Pu": 1.1 * tests["Pu"][:1]})
    assert calibrate(twice, tests).predictor is twice.predictor


def test_tests_count_once_in_any_order_file_or_unit(tmp_path):
    model = find_model("sheet")
    tests = laboratory(model, np.random.default_rng(6), 9, 1.3, 0.1)
    calibrate(model, take(tests, slice(6))).save(tmp_path / "lab.json")
    first = load(tmp_path / "lab.json")

    in_inches_and_back = tests | {"bf": np.round(tests["bf"] / 25.4, 9) * 25.4}
    assert calibrate(first, take(in_inches_and_back, [5, 3, 0])).predictor is first.predictor
    overlapping, new = (calibrate(first, take(tests, rows)) for rows in (slice(None, 2, -1), slice(6, None)))
    np.testing.assert_allclose(overlapping.predictor.weights, new.predictor.weights, atol=1e-9)
    assert overlapping.card.rows == 3
    assert calibrate(overlapping, tests).predictor is overlapping.predictor


def test_a_replicate_with_an_equal_result_is_a_further_test():
    model = find_model("sheet")
    tests = laboratory(model, np.random.default_rng(7), 1, 1.3)
    once = calibrate(model, tests)
    assert calibrate(once, take(tests, [0, 0])).predictor.weights[0] > once.predictor.weights[0]


def test_the_reported_error_is_that_of_tests_left_out():
    model = find_model("sheet")
    tests = laboratory(model, np.random.default_rng(8), 6, 1.2, 0.2)
    ratios = tests["Pu"] / model.predictor.median(tests)
    others = np.exp((np.log(ratios).sum() - np.log(ratios)) / 5)  # the scale that the other five give
    expected = 100 * np.mean(np.abs(others / ratios - 1))
    assert calibrate(model, tests, "scale").card.accuracy[0].mape == pytest.approx(expected)


def test_the_fractiles_hold_nine_in_ten_tests_of_laboratories_drawn_from_the_prior():
    model, prior, rng = find_model("sheet"), literature_prior("sheet").prior, np.random.default_rng(9)
    trends = Trends.of(model.problem, model.predictor, model.domain)
    below, above = [], []
    for _ in range(300):
        tests = laboratory(model, rng, 45)
        features = trends.features(tests, model.predictor.estimate(tests))
        errors = features @ rng.normal(0, prior.spreads(trends)) + rng.normal(0, prior.noise**0.5, 45)
        tests["Pu"] *= np.exp(errors * np.sqrt(prior.freedom / rng.chisquare(prior.freedom)))
        predictor, interval = adapt(model, take(tests, slice(5)), "bayes")
        median, variance, _ = predictor.estimate(new := take(tests, slice(5, None)))
        lower, upper = interval.fractiles(median, 0.0, variance)
        below.append(np.mean(new["Pu"] < lower))
        above.append(np.mean(new["Pu"] > upper))
    assert (np.mean(below), np.mean(above)) == pytest.approx((0.05, 0.05), abs=0.015)


def test_a_users_own_variable_is_learned_and_saved(tmp_path):
    model, rng = find_model("sheet"), np.random.default_rng(10)
    problem = model.problem.with_extras([choice("primer", "own", ("no", "yes"), extra=True)])
    tests = laboratory(model, rng, 40, 1.2, 0.05) | {"primer": np.float64(np.arange(40) % 3 > 0)}
    tests["Pu"] *= np.where(tests["primer"] == 0, 0.7, 1.0)
    calibrated = calibrate(model, tests, problem=problem)
    (effect,) = calibrated.predictor.effects
    assert effect.low < 0.7 < effect.high < 0.8
    assert calibrated.card.accuracy[0].mape < 7

    calibrated.save(tmp_path / "lab.json")
    specimen = {name: tests[name][0] for name in model.inputs}
    no, yes = load(tmp_path / "lab.json").predict(**specimen, primer=["no", "yes"]).predicted
    assert (no / yes, yes / model.predict(**specimen).predicted) == pytest.approx((0.7, 1.2), rel=0.08)
    with pytest.raises(InputError, match=r"maybe.*no or yes"):
        calibrated.predict(**specimen, primer="maybe")
