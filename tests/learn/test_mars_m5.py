"""What holds for both MARS and M5, which choose among candidates and so can be tipped by rounding."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn import MARS, M5Tree

pytestmark = pytest.mark.parametrize("estimator", [MARS, M5Tree])

SHAPES = {
    "even": lambda U: U,
    "tied": lambda U: np.floor(4 * U),
    "skewed": lambda U: np.exp(8 * U - 4),
    "dependent": lambda U: np.column_stack([U[:, 0], 2 * U[:, 0], 3 * U[:, 0], U[:, 1], U[:, 0] + U[:, 1]]),
}


@st.composite
def tables(draw):
    """Rows, targets that may tie, new rows that lie on no threshold, and a generator."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape, rows = SHAPES[draw(st.sampled_from(list(SHAPES)))], draw(st.sampled_from([30, 150, 8, 60]))
    U, new = rng.random((rows, 3)), shape(rng.random((50, 3)))
    y = 2 * np.sin(4 * U[:, 0]) + 3 * U[:, 1] * U[:, 2] + rng.normal(0, 0.2, rows)
    return shape(U), np.round(y) if draw(st.booleans()) else y, new + rng.normal(0, 0.01, new.shape), rng


@given(tables())
def test_the_order_of_the_rows_does_not_matter(estimator, table):
    X, y, new, rng = table
    order = rng.permutation(len(y))
    expected = estimator().fit(X, y).predict(new)
    np.testing.assert_allclose(estimator().fit(X[order], y[order]).predict(new), expected, atol=1e-8)


@given(tables())
def test_units_do_not_matter(estimator, table):
    X, y, new, rng = table
    units, unit = 10 ** rng.uniform(-20, 20, X.shape[1]), 10 ** rng.uniform(-20, 20)
    expected = estimator().fit(X, y).predict(new)
    np.testing.assert_allclose(
        estimator().fit(X * units, y * unit).predict(new * units) / unit, expected, atol=1e-8
    )


@given(tables())
def test_offsets_do_not_matter(estimator, table):
    X, y, new, rng = table
    offsets, offset = rng.normal(0, 1000, X.shape[1]), rng.normal(0, 1000)
    moved = estimator().fit(X + offsets, y + offset).predict(new + offsets) - offset
    np.testing.assert_allclose(moved, estimator().fit(X, y).predict(new), atol=1e-6)


@given(tables())
def test_no_prediction_leaves_the_range_of_the_targets(estimator, table):
    X, y, new, rng = table
    predicted = estimator().fit(X, y).predict(new * rng.uniform(-100, 100, new.shape))
    assert y.min() <= predicted.min() <= predicted.max() <= y.max()


def test_a_state_without_the_safeguards_is_the_textbook_method(estimator):
    X = np.random.default_rng(0).random((60, 2))
    textbook = estimator(**estimator.TEXTBOOK).fit(X, np.sin(4 * X[:, 0]) + X[:, 1])
    state = textbook.to_state()
    state["params"] = {
        name: value for name, value in state["params"].items() if name not in estimator.TEXTBOOK
    }
    state["fitted"] = {name: value for name, value in state["fitted"].items() if "limits" not in name}
    loaded = estimator.from_state(state)
    assert loaded.get_params() == textbook.get_params()
    assert loaded.predict(9 * X).tolist() == textbook.predict(9 * X).tolist()
    assert loaded.describe() == textbook.describe()


def test_only_the_constant_column_is_left_out(estimator):
    noise = np.random.default_rng(0).normal(size=(200, 3))
    X, y = [0.1, 0.1, 1e8] + noise * [0, 1e-12, 1], np.abs(noise[:, 1]) + noise[:, 2]
    model = estimator().fit(X, y)
    assert [name in model.describe() for name in ("x0", "x1", "x2")] == [False, True, True]
    plain = noise * [0, 1, 1]
    assert model.score(X, y) == pytest.approx(estimator().fit(plain, y).score(plain, y), abs=1e-3)


@pytest.mark.parametrize("rows", [1, 2])
def test_too_few_rows_give_their_mean(estimator, rows):
    X, y = np.eye(2)[:rows], np.array([1.0, 4.0])[:rows]
    np.testing.assert_allclose(estimator().fit(X, y).predict(X), y.mean())


@pytest.mark.parametrize("inputs_vary", [True, False])
def test_a_model_without_terms_gives_a_value_for_each_row(estimator, inputs_vary):
    steps, ones = np.arange(1.0, 21), np.full(20, 10.5)
    x, y = (steps, ones) if inputs_vary else (ones, steps)
    assert estimator().fit(x[:, None], y).formula(np.zeros((3, 1))).tolist() == pytest.approx([10.5] * 3)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_column_whose_squares_would_overflow_or_vanish_is_refused(estimator, unit):
    X = np.random.default_rng(0).random((30, 2))
    with pytest.raises(ValueError, match="Column 1 of X spans"):
        estimator().fit(X * [1, unit], X[:, 1])


def test_the_size_of_the_batches_does_not_matter(estimator, monkeypatch):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.random((200, 2)), rng.integers(0, 4, 200)])
    y = np.sin(5 * X[:, 0]) * X[:, 2] + X[:, 1] + rng.normal(0, 0.1, 200)
    expected = estimator().fit(X, y).predict(X)
    for name in ("mars.knots.MAX_VALUES", "m5.models.BATCH", "m5.models.MAX_VALUES", "m5.splits.MAX_VALUES"):
        monkeypatch.setattr(f"frpbond.learn.{name}", 50)
    np.testing.assert_allclose(estimator().fit(X, y).predict(X), expected, atol=1e-10)


def test_memory_is_linear_in_the_rows(estimator):
    def peak(rows):
        X = np.random.default_rng(0).random((rows, 3))
        y = np.sin(6 * X[:, 0]) * X[:, 1] + X[:, 2]
        tracemalloc.start()
        try:
            estimator().fit(X, y)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(20_000) < 12 * peak(2_000)
