import numpy as np
import pytest

from frpbond.learn.validation import as_matrix, as_target, check_choice, check_count, check_number


def test_lists_and_mappings_become_float_rows():
    for X in ([[1, 3], [2, 4]], {"a": [1, 2], "b": [3, 4]}):
        assert as_matrix(X).dtype == np.float64
        assert as_matrix(X).tolist() == [[1, 3], [2, 4]]


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([1.0, 2.0], "rows by columns"),
        (np.empty((0, 2)), "0 sample"),
        (np.empty((2, 0)), "0 feature"),
        ([[np.nan]], "NaN"),
        ([[None]], "NaN"),
        ([[np.inf]], "infinity"),
        ([[1j]], "Complex"),
        ([["wide"]], "wide"),
    ],
)
def test_bad_rows_are_refused(X, message):
    with pytest.raises(ValueError, match=message):
        as_matrix(X)


@pytest.mark.parametrize("y", [None, 1.0, [1.0], [[1.0, 2.0]], [[1, 2], [3, 4]], [1.0, np.nan]])
def test_bad_targets_for_two_rows_are_refused(y):
    with pytest.raises(ValueError, match=r"\by\b"):
        as_target(y, 2)


@pytest.mark.parametrize(
    ("check", "value"),
    [(check_count, value) for value in (0, 1.0, True, "1", None)]
    + [(check_number, value) for value in (-0.1, np.nan, True, "1", None)]
    + [(lambda name, value: check_choice(name, value, {"a": 1}), value) for value in ("b", ["a"], None)],
)
def test_a_bad_setting_is_named_with_its_value(check, value):
    with pytest.raises(ValueError, match="knob must be") as error:
        check("knob", value)
    assert repr(value) in str(error.value)
