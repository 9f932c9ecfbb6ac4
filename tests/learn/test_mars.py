import json

import numpy as np
import pytest

from frpbond.learn import MARS
from frpbond.learn.base import NotFittedError
from frpbond.learn.mars.backward import gcv
from frpbond.learn.mars.knots import default_endspan, default_minspan
from frpbond.learn.mars.terms import ABOVE, BELOW, LINEAR, Factor


def hinge(u):
    return np.maximum(0, u)


def planted(X):
    return 3 + 4 * hinge(X[:, 0] - 0.3) - 5 * hinge(0.6 - X[:, 1]) * hinge(X[:, 0] - 0.3) + 2 * X[:, 2]


def friedman(rows, inputs=6, seed=0):
    """Friedman's first generated function, with unit noise."""
    rng = np.random.default_rng(seed)
    X = rng.random((rows, inputs))
    a, b, c, d, e = X.T[:5]
    return X, 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e + rng.normal(size=rows)


def rmse(model, X, y):
    return np.sqrt(np.mean((model.predict(X) - y) ** 2))


def columns_of(model, X):
    return np.column_stack([np.prod([f.values(X) for f in term], axis=0) for term in model.terms_])


def test_a_planted_model_is_recovered_term_for_term():
    levels = np.arange(11) / 10
    X = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
    model = MARS().fit(X, planted(X))
    expected = {
        (Factor(0, 0.3, ABOVE),): 4,
        (Factor(0, 0.3, ABOVE), Factor(1, 0.6, BELOW)): -5,
        (Factor(2, 0.0, LINEAR),): 2,
    }
    assert dict(zip(model.terms_, model.coefficients_, strict=True)) == pytest.approx(expected)
    assert model.intercept_ == pytest.approx(3)


def test_a_planted_model_is_found_among_noise_and_idle_inputs():
    rng = np.random.default_rng(0)
    X, new = rng.random((2, 1000, 8))
    model = MARS().fit(X, planted(X) + rng.normal(0, 0.1, 1000))
    assert {factor.input for term in model.terms_ for factor in term} == {0, 1, 2}
    assert rmse(model, new, planted(new)) < 0.03


@pytest.mark.parametrize("inputs", [6, 50])
def test_friedmans_function_is_learned_nearly_to_its_noise(inputs):
    assert rmse(MARS().fit(*friedman(1000, inputs)), *friedman(2000, inputs, seed=1)) < 1.12


def test_a_skewed_input_is_followed_over_four_decades():
    x = np.exp(np.random.default_rng(0).normal(0, 1.5, (2000, 1)))
    assert MARS().fit(x, np.log(x)).score(x, np.log(x)) > 0.99


def test_a_straight_line_has_no_knot_and_goes_on_past_the_rows():
    X = np.random.default_rng(0).random((100, 2))
    model = MARS(bounded=False).fit(X, X @ [2, -3])
    np.testing.assert_allclose(model.predict([[-5, 9], [9, -5]]), [-37, 33])


def test_the_coefficients_and_traces_are_those_of_least_squares():
    X, y = friedman(200)
    model = MARS(ridge=0).fit(X, y)
    B = np.column_stack([np.ones(200), columns_of(model, X)])
    coefficients, (rss,), *_ = np.linalg.lstsq(B, y)
    np.testing.assert_allclose([model.intercept_, *model.coefficients_], coefficients, rtol=1e-8)

    history, terms = model.history_, B.shape[1]
    best = history["backward_gcv"].argmin()
    assert history["backward_terms"][best] == terms < history["forward_terms"][-1]
    assert history["backward_mse"][best] == pytest.approx(rss / 200)
    assert history["backward_gcv"][best] == pytest.approx(rss / 200 / (1 - (2.5 * terms - 1.5) / 200) ** 2)
    assert history["forward_mse"][[0, -1]] == pytest.approx(history["backward_mse"][[-1, 0]])
    assert history["forward_mse"][0] == pytest.approx(y.var())
    assert (np.diff(history["forward_mse"]) < 0).all()


def test_gcv_and_the_spans_by_hand():
    # 5 terms and 2 knots at 3 each cost 11 of 20 rows; 9 terms cost 21.
    scores = gcv(np.array([40.0, 8.1, 1.0]), np.array([1, 5, 9]), rows=20, penalty=3)
    np.testing.assert_allclose(scores, [2 / 0.95**2, 0.405 / 0.45**2, np.inf])
    assert default_minspan(inputs=10, rows=1000) == 7  # log₂(10,000 / 0.0513) / 2.5 = 7.03
    assert default_endspan(10, interaction=False) == 10  # 3 + log₂(200) = 10.6
    assert default_endspan(10, interaction=True) == 30


@pytest.mark.parametrize(("terms", "degree"), [(1, 1), (2, 1), (6, 1), (12, 2), (45, 3)])
def test_the_limits_on_terms_and_degree_are_reached_and_kept(terms, degree):
    X = np.random.default_rng(0).random((600, 3))
    model = MARS(terms, degree, min_gain=0, penalty=0).fit(
        X, np.sin(4 * X).prod(axis=1) + np.sin(6 * X).sum(axis=1)
    )
    assert terms - 3 <= 1 + len(model.terms_) <= terms
    assert max(map(len, model.terms_), default=1) == degree
    assert model.stop_reason_ == "max_terms"


def test_a_callback_sees_each_step_and_can_end_the_pass():
    seen = []
    model = MARS(callback=lambda *step: seen.append(step) or len(seen) == 2).fit(*friedman(100))
    assert model.stop_reason_ == "callback"
    np.testing.assert_allclose(seen, list(enumerate(model.history_["forward_mse"]))[1:])


def test_the_pass_ends_when_a_step_would_gain_too_little():
    X, y = friedman(300)
    model = MARS(min_gain=0.05).fit(X, y)
    assert model.stop_reason_ == "min_gain"
    assert -np.diff(model.history_["forward_mse"]).max() >= 0.05 * y.var()


def test_no_knot_is_placed_for_a_few_rows_beyond_many_tied_ones():
    x = np.repeat([1.0, 3.55, 3.57], [40, 40, 2])[:, None]
    y = np.repeat([1.0, 2.0, 9.0], [40, 40, 2])
    assert MARS().fit(x, y).terms_ == [(Factor(0, 1.0, LINEAR),)]
    assert MARS(endspan=2).fit(x, y).score(x, y) == pytest.approx(1)


def test_replicates_of_one_specimen_do_not_fill_an_end_span():
    x = np.append(np.arange(60.0), [61] * 12)[:, None]
    y = x[:, 0] + 40 * (x[:, 0] == 61)

    def highest_knot(**settings):
        return max(term[0].knot for term in MARS(minspan=1, **settings).fit(x, y).terms_)

    assert highest_knot(distinct=False) == 59
    assert highest_knot() == 53  # the end span for one input is 7: 54 to 59, and 61


def test_a_product_of_hinges_is_held_in_its_training_range():
    """The rows lie in a triangle, where a·b is at most 1/4. At its missing corner the product would be 1."""
    X = np.random.default_rng(0).random((2000, 3))
    X = X[X[:, 0] + X[:, 1] < 1]
    y = 20 * X[:, 0] * X[:, 1] + 30 * X[:, 2]
    assert MARS(bounded=False).fit(X, y).predict([[1, 1, 0]]) == pytest.approx(20, abs=1)
    assert MARS().fit(X, y).predict([[1, 1, 0]]) < 10  # well inside the range of y, which reaches 33


def test_three_thicknesses_and_a_flag_have_their_one_knot_on_the_middle_thickness():
    X = np.tile([(t, flag) for t in (0.111, 0.167, 0.333) for flag in (0, 1)], (10, 1))
    y = 50 * np.abs(X[:, 0] - 0.167) + 4 * X[:, 1]
    factors = {factor for term in MARS().fit(X, y).terms_ for factor in term}
    assert factors == {Factor(0, 0.167, ABOVE), Factor(0, 0.167, BELOW), Factor(1, 0.0, LINEAR)}


def test_terms_that_add_no_rank_are_skipped():
    rng = np.random.default_rng(0)
    x = rng.random(30)
    X = np.column_stack([x, 2 * x, 3 * x])
    model = MARS(max_degree=1, min_gain=0, penalty=0, minspan=2, endspan=2, ridge=0).fit(X, np.sin(9 * x))
    assert np.diff(model.history_["forward_terms"]).tolist()[:4] == [2, 1, 1, 1]
    assert np.linalg.matrix_rank(np.c_[np.ones(30), columns_of(model, X)]) == 1 + len(model.terms_)
    assert {term[0].input for term in model.terms_} == {0}
    assert model.score(X, np.sin(9 * x)) > 0.99


def test_the_printed_formula_and_the_saved_state_give_the_very_predictions():
    X, y = friedman(300)
    X -= 0.5
    model = MARS().fit(X, y)
    loaded = MARS.from_state(json.loads(json.dumps(model.to_state())))
    text, new = model.describe(list("abcdef")), 2 * X[:50]
    printed = [eval(f"({text.removeprefix('y =')})", dict(zip("abcdef", row, strict=True))) for row in new]
    assert printed == model.predict(new).tolist() == loaded.predict(new).tolist()
    assert loaded.describe(list("abcdef")) == text


def test_names_come_from_the_call_or_the_fit():
    x = np.arange(-3.0, 30)
    with pytest.raises(NotFittedError):
        MARS().describe()
    model = MARS(bounded=False).fit({"depth": x}, x / 3)
    assert model.describe(digits=3) == "y = -1\n    + 0.333 * (depth + 3)"
    assert "(d + 3)" in model.describe(["d"])
    with pytest.raises(ValueError, match="each of the 1 inputs"):
        model.describe(["a", "b"])


@pytest.mark.parametrize(
    "damage",
    [
        {"terms": [[[2, 0.5, ABOVE]]]},
        {"terms": [[[-1, 0.5, ABOVE]]]},
        {"terms": [[[0.5, 0.5, ABOVE]]]},
        {"terms": [[[0, np.nan, ABOVE]]]},
        {"terms": [[[0, 0.5, "sideways"]]]},
        {"terms": [[[0, 0.5]]]},
        {"terms": [[[0, 0.5, ABOVE], [0, 0.7, BELOW]]]},
        {"terms": [[]]},
        {"coefficients": [1.0, 2.0]},
        {"coefficients": [np.inf]},
        {"intercept": np.nan},
        {"limits": [2, 1], "term_limits": [[None, None]]},
        {"limits": [np.nan, 1], "term_limits": [[None, None]]},
        {"limits": [None, None], "term_limits": []},
    ],
)
def test_a_state_that_is_nonsense_is_refused(damage):
    def load(fitted):
        return MARS.from_state({"params": {}, "features": 2, "names": None, "fitted": fitted})

    sound = {"intercept": 1.0, "coefficients": [2.0], "terms": [[[1, 0.5, ABOVE]]]}
    assert load(sound).predict([[0, 2]]) == 4
    with pytest.raises(ValueError):
        load(sound | damage)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("max_terms", 0),
        ("max_degree", 1.5),
        ("penalty", -1),
        ("minspan", 0),
        ("endspan", 0),
        ("min_gain", 2),
        ("ridge", -1),
        ("bounded", "no"),
        ("distinct", None),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        MARS(**{name: value}).fit(*friedman(20))
