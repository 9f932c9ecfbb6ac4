import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.problems import get_problem
from frpbond.problems.quantity import Quantity

ANY = Quantity("x", "anything")


def quantity(path):
    problem, name = path.split(".")
    return get_problem(problem).quantity(name)


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        ("sheet.fc", "5800psi", 39.98959),
        ("sheet.fc", " 40\xa0N/mm² ", 40),
        ("sheet.fc", "40,1", 40.1),
        ("sheet.bf", "4in", 101.6),
        ("sheet.Ef", "240 GPa", 240),
        ("sheet.Ef", "2.4e5 mpa", 240),
        ("sheet.Ef", "240 000 MPa", 240),
        ("sheet.tf", "0,167", 0.167),
        ("sheet.tf", ".167", 0.167),
        ("sheet.tf", "1.200", 1.2),
        ("sheet.Lf", "1,200.5", 1200.5),
        ("sheet.Lf", "1.200,5", 1200.5),
        ("sheet.Lf", "1200,500", 1200.5),
        ("sheet.Ef", "33,000,000 psi", 227.527),
        ("shear.rho_f", "1.2%", 0.012),
        ("durability.temperature", "−18 °C", -18),
        ("durability.cycles", "48 h", 2),
        ("bar.test", "Pull-out", 0),
        ("bar.surface", "Sand coated", 0),
        ("bar.fibre", "CFRP", 1),
    ],
)
def test_text_parses(path, text, value):
    assert quantity(path).parse(text) == pytest.approx(value, rel=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "nan",
        "inf",
        "1e999",
        "1_000",
        "10²",
        "1.2.3",
        "1,2,3",
        "4 5",
        "1/2",
        "40-50",
        "=1+1",
        "5 kN",
        "<3",
    ],
)
def test_other_text_is_refused_by_name(text):
    with pytest.raises(InputError, match=r"^fc is '"):
        quantity("sheet.fc").parse(text)


@pytest.mark.parametrize("text", ["1,200", "1,200 mm", "-12,345"])
def test_a_number_that_reads_two_ways_is_refused(text):
    with pytest.raises(InputError, match=r"reads two ways; write -?\d+ or -?\d+\.\d+"):
        quantity("sheet.Lf").parse(text)


def test_a_category_is_never_read_from_digits():
    with pytest.raises(InputError, match="give bottom or top"):
        quantity("bar.position").parse("1")


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_survives_as_text(number):
    assert ANY.parse(repr(number)) == number


@settings(max_examples=300)
@given(st.text("0123456789.,eE+- %²m\n", max_size=10) | st.text(max_size=6))
def test_any_text_gives_a_finite_number_or_our_error(text):
    try:
        assert math.isfinite(ANY.parse(text))
    except InputError as error:
        assert str(error).startswith("x is ")


@pytest.mark.parametrize(
    ("path", "value", "remedy"),
    [
        ("sheet.Ef", 240_000, "write 240000MPa"),
        ("sheet.Ef", 2.4e11, "in Pa"),
        ("sheet.fc", 5800, "write 5800psi"),
        ("sheet.fc", 4, "in ksi"),
        ("sheet.tf", 0.0065, "or 0.0065in"),
        ("sheet.bf", 0.1, "in m"),
        ("sheet.Pu", 1575, "in N"),
        ("shear.V", 9800, "in N"),
        ("shear.rho_f", 0.12, "write 0.12%"),
        ("shear.rho_v", 0.04, "write 0.04%"),
        ("shear.fv", 1.2, "in GPa"),
        ("bar.rib_height", 0.06, "fraction, write 6"),
        ("durability.cfrp_elongation", 0.015, "fraction, write 1.5"),
        ("durability.humidity", 0.95, "fraction, write 95"),
    ],
)
def test_a_wrong_unit_is_caught_and_named(path, value, remedy):
    assert quantity(path).faults(np.array([value])).all()
    assert remedy in quantity(path).explain(value)


@pytest.mark.parametrize(("path", "value"), [("sheet.Lf", 0), ("sheet.fc", -40), ("shear.a_d", 300)])
def test_no_unit_is_suggested_where_none_would_help(path, value):
    assert "If it is" not in quantity(path).explain(value)


def test_reading_keeps_shapes_and_marks_absence():
    np.testing.assert_equal(ANY.read([[1, "2,5"], [None, Decimal("4")]]), [[1, 2.5], [np.nan, 4]])
    np.testing.assert_equal(ANY.read(np.array(["1", ""])), [1, np.nan])
    np.testing.assert_equal(ANY.read(np.ma.array([1, 2], mask=[False, True])), [1, np.nan])
    np.testing.assert_equal(ANY.read(range(2)), [0, 1])


@pytest.mark.parametrize(
    "given", [True, np.True_, [40, True], np.array([True]), 1j, np.array([1j]), b"4", {4}, [[1], [2, 3]]]
)
def test_what_is_not_a_number_is_refused(given):
    with pytest.raises(InputError, match=r"^x is .*not a number"):
        ANY.read(given)
