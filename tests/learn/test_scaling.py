import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn.scaling import Scaler

KINDS = [Scaler.to_range, Scaler.standard]


def test_by_hand():
    values = np.array([2.0, 4.0, 10.0])
    assert Scaler.to_range(values).apply(values).tolist() == [-1, -0.5, 1]
    assert Scaler.to_range(values, 0, 1).apply(values).tolist() == [0, 0.25, 1]
    assert Scaler.standard(values[:2]).apply(values).tolist() == [-1, 1, 7]


@pytest.mark.parametrize("kind", KINDS)
def test_only_an_exactly_constant_column_counts_as_constant(kind):
    noise = np.random.default_rng(0).normal(size=30)
    X = np.column_stack([np.full(30, 0.1), 1 + 1e-12 * noise, 1e8 + noise])
    scaled = kind(X).apply(X)
    assert not scaled[:, 0].any()
    for column in scaled.T[1:]:
        np.testing.assert_allclose(column, kind(noise).apply(noise), atol=1e-3)


@given(st.sampled_from(KINDS), st.floats(1e-3, 1e6), st.floats(-1e4, 1e4))
def test_unit_and_offset_do_not_matter_and_undo_undoes(kind, unit, offset):
    X = np.random.default_rng(0).normal(size=(10, 2))
    moved = X * unit + offset
    scaler = Scaler.from_state(kind(moved).to_state())
    np.testing.assert_allclose(scaler.apply(moved), kind(X).apply(X), atol=1e-7)
    np.testing.assert_allclose(scaler.undo(scaler.apply(moved)), moved, atol=1e-9 * unit)


@pytest.mark.parametrize(("centre", "spread"), [([0], [0]), ([0], [1, 1]), ([np.nan], [1]), ([0], [np.inf])])
def test_a_damaged_state_is_refused(centre, spread):
    with pytest.raises(ValueError, match="spread"):
        Scaler.from_state({"centre": centre, "spread": spread})
