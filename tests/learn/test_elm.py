import numpy as np
import pytest
import scipy.special
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn import ELM, elm


def table(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=(rows, 4))
    return X, np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.1 * rng.normal(size=rows)


def centred(model, X, y):
    """H and the scaled target, less their means."""
    weights, biases = model.layers_[0]
    H, target = scipy.special.expit(model.x_scaler_.apply(X) @ weights + biases), model.y_scaler_.apply(y)
    return H - H.mean(axis=0), target - target.mean()


@pytest.mark.parametrize("rows", [8, 21, 200, 9000])  # fewer than the units, to several blocks
def test_the_output_weights_are_the_pseudoinverses(rows):
    X, y = table(rows)
    model = ELM(20, ridge=0, random_state=0).fit(X, y)
    H, target = centred(model, X, y)
    assert model.layers_[1][0][:, 0] == pytest.approx(np.linalg.pinv(H, 1e-8) @ target, rel=1e-6)
    assert model.rank_ == min(20, rows - 1)
    assert model.predict(X).mean() == pytest.approx(y.mean())


@given(st.integers(2, 60), st.integers(1, 40), st.floats(1e-4, 100))
def test_ridge_solves_the_normal_equations(rows, hidden, ridge):
    X, y = table(rows)
    model = ELM(hidden, ridge=ridge, random_state=0).fit(X, y)
    H, target = centred(model, X, y)
    expected = np.linalg.solve(H.T @ H + ridge * np.eye(hidden), H.T @ target)
    assert model.layers_[1][0][:, 0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("rows", [25, 120])
def test_the_automatic_ridge_has_the_greatest_evidence(rows):
    X, y = table(rows)
    model = ELM(40, random_state=0).fit(X, y)
    H, target = centred(model, X, y)

    def deviance(ridge):
        covariance = np.eye(rows) + H @ H.T / ridge
        return (rows - 1) * np.log(target @ np.linalg.solve(covariance, target)) + np.linalg.slogdet(
            covariance
        )[1]

    assert model.ridge_ == min(elm.RIDGES, key=deviance)


@pytest.mark.parametrize("rows", [40, 200, 3000])  # with as many rows as units, a plain ELM is at its worst
def test_the_defaults_beat_a_plane_on_small_and_large_tables(rows):
    (X, y), (X_new, y_new) = table(rows), table(500, seed=1)
    plane = np.linalg.lstsq(np.c_[X, np.ones(rows)], y)[0]
    plane_error = np.mean((X_new @ plane[:-1] + plane[-1] - y_new) ** 2)
    assert np.mean((ELM(random_state=0).fit(X, y).predict(X_new) - y_new) ** 2) < 0.6 * plane_error


def test_twenty_rows_35_units_and_an_unscaled_modulus():
    X, y = table(20)
    raw = X * [1, 1, 1, 5000] + [0, 0, 0, 230_000]
    model = ELM(35, ridge=0, random_state=0).fit(raw, y)
    assert model.rank_ == 19
    assert model.predict(raw) == pytest.approx(y)
    between = (raw[1:] + raw[:-1]) / 2
    nudged = ELM(35, ridge=0, random_state=0).fit(raw * (1 + 1e-13 * table(20, seed=1)[0]), y)
    assert nudged.predict(between) == pytest.approx(model.predict(between), abs=1e-6)


def test_the_cutoff_sets_the_rank():
    X, y = table(100)
    model = ELM(35, ridge=0, cutoff=0.01, random_state=0).fit(X, y)
    s = np.linalg.svd(centred(model, X, y)[0], compute_uv=False)
    assert model.rank_ == np.sum(s > 0.01 * s[0]) < 35


def test_dependent_and_constant_columns_add_no_rank():
    x, y = np.tile([0.1, 0.2, 0.5], 10), table(30)[1]
    X = np.column_stack([x, 2 * x, 3 * x])
    model = ELM(ridge=0, random_state=0).fit(X, y)
    assert model.rank_ == 2
    assert model.predict(X[:3]) == pytest.approx(y.reshape(10, 3).mean(axis=0))
    constant = ELM(ridge=0, random_state=0).fit(np.full((30, 2), 0.1), y)
    assert constant.rank_ == 0
    assert constant.predict([[5, 5]]) == pytest.approx(y.mean())


@given(st.integers(0, 1000), st.floats(1e-3, 1e3), st.floats(-1e3, 1e3))
def test_order_unit_and_offset_do_not_change_the_model(seed, unit, offset):
    X, y = table(50, seed)
    order = np.random.default_rng(seed).permutation(50)
    moved = ELM(random_state=1).fit(X[order] * unit + offset, y[order] * unit + offset)
    expected = ELM(random_state=1).fit(X, y).predict(X)
    assert (moved.predict(X * unit + offset) - offset) / unit == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "setting", [{"hidden": (3, 3)}, {"hidden": 10**6}, {"ridge": -1}, {"ridge": "gcv"}, {"weight_range": 0}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ELM(**setting).fit(*table(10))
