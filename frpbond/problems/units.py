"""The one table of units."""

import re
from contextvars import ContextVar
from typing import Any
from unicodedata import normalize

from frpbond.errors import InputError

_INCH = 25.4
_POUND = 4.4482216152605
_GRAVITY = 9.80665
_PSI = _POUND / _INCH**2

# Each kind's units, as multiples of its first: the one that the equations use. Likelier slips come first.
UNITS: dict[str, dict[str, float]] = {
    "force": {
        "N": 1.0,
        "kN": 1e3,
        "lbf": _POUND,
        "kip": 1e3 * _POUND,
        "kgf": _GRAVITY,
        "tonne": 1e3 * _GRAVITY,
    },
    "length": {"mm": 1.0, "m": 1e3, "in": _INCH, "cm": 10.0, "ft": 12 * _INCH, "µm": 1e-3},
    "stress": {
        "MPa": 1.0,
        "GPa": 1e3,
        "psi": _PSI,
        "ksi": 1e3 * _PSI,
        "Pa": 1e-6,
        "kPa": 1e-3,
        "Msi": 1e6 * _PSI,
    },
    "area": {"mm²": 1.0, "in²": _INCH**2, "cm²": 100.0, "m²": 1e6},
    "moment": {
        "N·mm": 1.0,
        "kN·m": 1e6,
        "N·m": 1e3,
        "kip·ft": 12e3 * _POUND * _INCH,
        "kip·in": 1e3 * _POUND * _INCH,
        "lbf·in": _POUND * _INCH,
    },
    "ratio": {"": 1.0, "%": 0.01},
    "time": {"h": 1.0, "d": 24.0, "min": 1 / 60, "s": 1 / 3600, "week": 168.0, "year": 8766.0},
    "temperature": {"°C": 1.0},  # no other scale: 0 also marks an exposure that did not act
    "volume": {"mm³": 1.0, "cm³": 1e3, "in³": _INCH**3},
    "areal density": {"g/m²": 1.0, "kg/m²": 1e3, "oz/yd²": 28.349523125 / 0.9144**2},
}

SPELLINGS = {
    "MPa": ("N/mm²", "MN/m²"),
    "GPa": ("kN/mm²",),
    "kPa": ("kN/m²",),
    "Pa": ("N/m²",),
    **{
        f"{symbol}m": tuple(f"{prefix}met{ending}" for ending in ("re", "res", "er", "ers"))
        for symbol, prefix in (("m", "milli"), ("c", "centi"), ("", ""))
    },
    "N": ("newton", "newtons"),
    "kN": ("kilonewton", "kilonewtons"),
    "tonne": ("tonnes",),
    "lbf": ("lb", "lbs", "pounds"),
    "kip": ("kips",),
    "in": ("inch", "inches", '"'),
    "µm": ("um",),
    "kip·ft": ("k·ft", "ft·kip"),
    "kip·in": ("k·in", "in·kip"),
    "lbf·in": ("lb·in", "in·lb"),
    "": ("-", "–", "—", "fraction"),
    "%": ("percent",),
    "h": ("hr", "hrs", "hour", "hours"),
    "d": ("day", "days"),
    "week": ("weeks",),
    "year": ("years",),
    "°C": ("C", "degC"),
    "g/m²": ("gsm",),
}

US_UNITS = {
    "N": "lbf",
    "kN": "kip",
    "mm": "in",
    "MPa": "psi",
    "GPa": "ksi",
    "mm²": "in²",
    "N·mm": "lbf·in",
    "kN·m": "kip·ft",
    "mm³": "in³",
    "g/m²": "oz/yd²",
}

# The system in which messages show values. The command sets it from --units.
SYSTEM = ContextVar("system", default="si")


def _key(text: str) -> str:
    """Without case, spaces, a power's caret, or the mark between the two units of a product."""
    return re.sub(r"[\s^]|(?<=[a-z])[-.·⋅*](?=[a-z])", "", normalize("NFKC", text).casefold()).rstrip(".")


_KIND = {unit: kind for kind, units in UNITS.items() for unit in units}
_BY_KEY = {_key(spelling): unit for unit in _KIND for spelling in (unit, *SPELLINGS.get(unit, ()))}


def find_unit(text: str) -> str | None:
    """The table's name for a unit in any case or spelling, or None. A pure number's unit is "".

    >>> find_unit("n/mm^2"), find_unit("KN"), find_unit("furlong")
    ('MPa', 'kN', None)
    """
    return _BY_KEY.get(_key(text))


def same_kind(unit: str) -> list[str]:
    """Every unit that converts to this one, itself included."""
    return list(UNITS[_KIND[unit]])


def factor(from_unit: str, to_unit: str) -> float:
    """What turns a value in one unit into the other.

    >>> factor("in", "mm")
    25.4
    """
    if from_unit == to_unit:
        return 1.0
    source, target = find_unit(from_unit), find_unit(to_unit)
    if target is None:
        raise InputError(f"{to_unit!r} is not a known unit")
    sizes = UNITS[_KIND[target]]
    if source is None or source not in sizes:
        known = ", ".join(unit or "no unit" for unit in sizes)
        raise InputError(f"{from_unit!r} is not a unit of {_KIND[target]}: use one of {known}")
    return sizes[source] / sizes[target]


def equation_unit(unit: str) -> str:
    """The unit of the same kind that the equations use: N, mm, MPa or none."""
    return same_kind(unit)[0]


def display_unit(unit: str, system: str) -> str:
    """The unit in which to show a value under "si" or "us"."""
    if system not in ("si", "us"):
        raise InputError(f"there is no system of units {system!r}: choose si or us")
    return US_UNITS.get(unit, unit) if system == "us" else unit


def display_value(value: Any, unit: str, system: str) -> Any:
    """A number or an array that is held in `unit`, in its `display_unit`. None stays None."""
    shown = display_unit(unit, system)
    return value if value is None or shown == unit else value * factor(unit, shown)


def heading(name: str, unit: str, system: str = "si") -> str:
    """
    >>> heading("bf", "mm", "us"), heading("a_d", "")
    ('bf (in)', 'a_d')
    """
    return f"{name} ({display_unit(unit, system)})" if unit else name
