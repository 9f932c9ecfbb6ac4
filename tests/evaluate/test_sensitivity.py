import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.evaluate.sensitivity import (
    matched_coefficients,
    predictor_coefficients,
    response_curves,
    sensitivity_coefficient,
)
from frpbond.workflows.papers.published import FOLDER


@pytest.mark.parametrize(("column", "expected"), [(7, 0.277894), (8, 0.118249), (9, 0), (10, 0)])
def test_the_sheet_papers_table_7_follows_from_its_table_6(column, expected):
    table = np.loadtxt(FOLDER / "sheet/table6.csv", delimiter=",", skiprows=1)
    found = matched_coefficients(table[:, 1:7], table[:, column], column=5)
    assert len(found) == 2
    assert found.mean() == pytest.approx(expected, abs=1e-6)


def test_replicates_are_averaged_and_order_does_not_matter():
    assert sensitivity_coefficient([4, 2, 3, 2], [15, 9, 99, 11]) == pytest.approx(0.5)


@pytest.mark.parametrize("factor", [[2, 2], [0, 1], [np.nan, np.nan]])
def test_no_coefficient_without_a_relative_change(factor):
    assert np.isnan(sensitivity_coefficient(factor, [1, 2]))


def test_sets_stay_within_a_series():
    X, result = np.array([[1.0], [2.0], [4.0]]), np.array([1.0, 3.0, 4.0])
    assert matched_coefficients(X, result, 0).tolist() == [1.0]
    assert matched_coefficients(X, result, 0, series=[0, 0, 1]).tolist() == [2.0]


@given(st.lists(st.floats(-2, 2), min_size=3, max_size=3))
def test_a_power_law_gives_its_exponents(exponents):
    X = np.random.default_rng(0).uniform(0.1, 100, (5, 3))
    found = predictor_coefficients(lambda rows: np.prod(rows**exponents, axis=1), X, step=1e-6)
    assert found == pytest.approx(np.tile(exponents, (5, 1)), abs=1e-4)


def test_zero_and_absent_inputs_have_no_coefficient():
    found = predictor_coefficients(lambda rows: rows[:, 0], np.array([[3.0, 0.0, np.nan]]))
    assert found[0] == pytest.approx([1, np.nan, np.nan], nan_ok=True)


def test_response_curves_hold_the_other_inputs():
    X = np.array([[1.0, 10.0], [2.0, 20.0]])
    assert response_curves(lambda rows: rows.sum(axis=1), X, 0, [0, 5]).tolist() == [[10, 15], [20, 25]]
    assert X[:, 0].tolist() == [1, 2]


def test_no_rows_give_no_coefficients():
    assert matched_coefficients(np.empty((0, 3)), np.empty(0), 1).size == 0
