import pytest

from frpbond.errors import InputError
from frpbond.problems.units import SPELLINGS, UNITS, US_UNITS, display_unit, factor, find_unit


@pytest.mark.parametrize(
    ("source", "target", "value"),  # the US factors are those of NIST Special Publication 811
    [
        ("psi", "MPa", 6.894757e-3),
        ("ksi", "MPa", 6.894757),
        ("Msi", "GPa", 6.894757),
        ("lbf", "N", 4.448222),
        ("kip", "kN", 4.448222),
        ("ft", "m", 0.3048),
        ("in³", "cm³", 16.38706),
        ("oz/yd²", "g/m²", 33.90575),
        ("N/mm²", "GPa", 1e-3),
        ("kN/m2", "Pa", 1e3),
        ("cm", "mm", 10),
        ("%", "", 0.01),
        ("weeks", "d", 7),
        ("min", "s", 60),
        ("℃", "°C", 1),
    ],
)
def test_factors(source, target, value):
    assert factor(source, target) == pytest.approx(value, rel=1e-6)


def test_no_spelling_hides_another_unit():
    for unit in (unit for units in UNITS.values() for unit in units):
        for spelling in (unit, *SPELLINGS.get(unit, ())):
            assert find_unit(spelling) == find_unit(f" {spelling.upper()}\xa0") == unit


@pytest.mark.parametrize(("source", "target"), [("kN", "MPa"), ("cubit", "mm"), ("°F", "°C"), ("mm", "")])
def test_a_unit_of_another_kind_is_refused(source, target):
    with pytest.raises(InputError, match=f"'{source}' is not a unit of"):
        factor(source, target)


def test_display_units():
    assert [display_unit(unit, "us") for unit in ("kN", "mm", "MPa", "%")] == ["kip", "in", "psi", "%"]
    assert all(factor(unit, display_unit(unit, "us")) != 1 for unit in US_UNITS)
    assert display_unit("kN", "si") == "kN"
    with pytest.raises(InputError, match="si or us"):
        display_unit("kN", "imperial")


@pytest.mark.parametrize("text", ["kNm", "kN-m", "kN.m", "kN m", "KN*M", "kN·m"])
def test_a_moment_in_any_spelling(text):
    assert factor(text, "kip-ft") == pytest.approx(0.737562)
