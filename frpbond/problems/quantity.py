"""The one statement of an input: flags, help, column matching, validation and the docs all come from it."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import reduce
from numbers import Number
from operator import or_
from typing import Any, Self

import numpy as np

from frpbond.arrays import Array, Mask
from frpbond.errors import InputError
from frpbond.problems.text import level_key, name_key, split_number
from frpbond.problems.units import SYSTEM, display_unit, display_value, factor, same_kind

LARGEST = 1e100  # squares of larger numbers would overflow


@dataclass(frozen=True, eq=False, repr=False)
class Quantity:
    """`plausible` is wide enough for any real test, and narrow enough to catch a wrong unit."""

    name: str
    meaning: str
    unit: str = ""
    plausible: tuple[float, float] = (-LARGEST, LARGEST)
    aliases: tuple[str, ...] = ()
    required: bool = True
    default: float | None = None  # for an optional input; without one, an absent value is NaN
    choices: tuple[str, ...] = ()  # a choice is held as its index here
    setting: bool = False  # only equations read it: models do not learn from it
    extra: bool = False  # a user's own addition to a problem's inputs
    least_nonzero: float = 0.0  # where 0 means "none", the least plausible value above it
    synonyms: Mapping[str, str] = field(default_factory=dict)  # other words for the choices

    def __repr__(self) -> str:
        return f"<Quantity {self.name!r}>"

    def to_state(self) -> dict[str, Any]:
        """The fields that differ from a plain number's."""
        plain = asdict(Quantity("", ""))
        return {"meaning": ""} | {key: value for key, value in asdict(self).items() if value != plain[key]}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        fields: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in state.items()}
        quantity = cls(**fields)
        if not all(
            isinstance(text, str)
            for text in (quantity.name, quantity.meaning, quantity.unit, *quantity.choices)
        ):
            raise TypeError("an input's name, meaning, unit or level is no text")
        return quantity

    def parse(self, text: str) -> float:
        """A number with an optional unit, in this quantity's unit, or the code of a choice's word."""
        try:
            if self.choices:
                if (code := self.code(text)) is None:
                    raise InputError(f"give {self.expected}")
                return code
            number, unit = split_number(text)
            return number * factor(unit, self.unit) if unit else number
        except InputError as error:
            raise InputError(f"{self.name} is {_quoted(text)}: {error}") from None

    def read(self, given: Any) -> Array:
        """Numbers, text or arrays of them as floats of the same shape, unchecked. None becomes NaN."""
        if hasattr(given, "filled"):  # a masked array, told without the slow import of numpy.ma
            given = np.where(np.ma.getmaskarray(given), None, given.data)
        try:
            cells = np.asarray(given) if hasattr(given, "__array__") else np.array(given, dtype=object)
        except ValueError:
            raise InputError(f"{self.name} has rows of unequal length: give a regular array") from None
        if cells.dtype.kind in "fiu" and not self.numbered:
            return cells.astype(float, copy=False)
        if set(map(type, cells.flat)) == {float} and not self.numbered:
            return cells.astype(float)
        return np.array([self._read_cell(cell) for cell in cells.flat], dtype=float).reshape(cells.shape)

    def checked(self, given: Any, suggest_unit: bool = True) -> Array:
        """As `read`, but the first value at fault is refused."""
        values = self.read(given)
        if (faulty := values[self.faults(values)]).size:
            raise InputError(self.explain(faulty[0], suggest_unit))
        return values

    def single(self, given: Any) -> float:
        """One checked value."""
        if np.ndim(given):
            raise InputError(f"give a single {self.name}")
        return float(self.checked(given))

    def accepts(self, values: Array) -> Mask:
        """Which values can be used, in operations that the tracer follows. NaN is absence."""
        low, high = self.plausible
        if self.choices:
            sound = reduce(or_, (values == code for code in range(len(self.choices))))
        elif self.least_nonzero:
            sound = (values == 0) | (values >= self.least_nonzero) & (values <= high)
        else:
            sound = (values >= low) & (values <= high)
        return sound if self.required else sound | np.isnan(values)

    def faults(self, values: Array) -> Mask:
        return ~self.accepts(values)

    def explain(self, value: float, suggest_unit: bool = True) -> str:
        """Why a value is at fault, with the remedy and the unit that it is likely to be in."""
        if math.isnan(value):
            return f"{self.name} is missing or not a number: give the {self.meaning} ({self.expected})"
        if self.choices:
            return f"{self.name} is {value:g}: give {self.expected}"
        verdict = "impossible" if math.isinf(value) or value <= 0 <= self.plausible[0] else "implausible"
        typed = f"{value:.10g} {self.unit}".rstrip()
        message = f"{self.name} is {typed}, which is {verdict}: give {self.expected}"
        units = self.likely_units(value)[:2] if suggest_unit else []
        if not units:
            return message
        if units[0] == "":
            return f"{message}. If it is a fraction, write {value * factor('', self.unit):.10g}"
        named = " or ".join("inches" if unit == "in" else unit for unit in units)
        written = " or ".join(f"{value:.10g}{unit}" for unit in units)
        return f"{message}. If it is in {named}, write {written}, or put the unit in its column's header"

    def likely_units(self, value: float) -> list[str]:
        """The other units in which a value would be plausible, the likeliest first."""
        if not self.unit and self.plausible[1] > 1:
            return []  # a count, or a ratio that nobody gives in per cent
        units = [unit for unit in same_kind(self.unit) if unit != self.unit]
        faults = self.faults(np.array([float(value) * factor(unit, self.unit) for unit in units]))
        return [unit for unit, fault in zip(units, faults, strict=True) if not fault]

    @property
    def expected(self) -> str:
        """The values that are accepted, in words."""
        if self.choices:
            return " or ".join(filter(None, (", ".join(self.choices[:-1]), self.choices[-1])))
        low, high = self.plausible
        if self.least_nonzero:
            return f"0, or {self.span(self.least_nonzero, high, 7)}"
        return self.span(low, high, 7)

    def show(self, value: float, digits: int = 4) -> str:
        """A value with its unit in the user's system, or a choice's word."""
        if self.choices:
            return self.choices[int(value)]
        system = SYSTEM.get()
        return f"{_digits(display_value(value, self.unit, system), digits)} {display_unit(self.unit, system)}".rstrip()

    def cells(self, values: Array) -> Any:
        """A column for a table: the numbers, or the choices' words with "" where one is absent."""
        if not self.choices:
            return values
        return np.take([*self.choices, ""], np.nan_to_num(values, nan=-1).astype(int))

    def span(self, low: float, high: float, digits: int = 4) -> str:
        return f"{_digits(display_value(low, self.unit, SYSTEM.get()), digits)} to {self.show(high, digits)}"

    def code(self, text: str) -> float | None:
        """The index of the choice that a text names. Digits are no index: each laboratory has its own codes."""
        words = {word: word for word in self.choices} | dict(self.synonyms)
        # A number's punctuation matters, and so does any that tells two levels apart.
        for key in (level_key, name_key) if any(map(str.isalpha, text)) else (level_key,):
            found = {choice for word, choice in words.items() if key(word) == key(text)}
            if len(found) == 1:
                return float(self.choices.index(found.pop()))
        return None

    @property
    def numbered(self) -> bool:
        """Whether a user's category has numbers for levels. A number then names a level, and is no index."""
        return any(re.fullmatch(r"-?[0-9]+([.,][0-9]+)?|true|false", level) for level in self.choices)

    def _read_cell(self, cell: Any) -> float:
        if cell is None:
            return math.nan
        if isinstance(cell, str):
            return self.parse(str(cell)) if cell.strip() else math.nan
        if isinstance(cell, Number | np.bool_) and self.numbered:
            return self.parse(str(cell)) if cell == cell else math.nan
        if isinstance(cell, Number) and not isinstance(
            cell, bool | complex | np.complexfloating | np.timedelta64
        ):
            try:
                return float(cell)  # type: ignore[arg-type]
            except OverflowError:
                return math.inf
        raise InputError(f"{self.name} is {_quoted(cell)}, which is not a number: give {self.expected}")


def choice(name: str, meaning: str, choices: tuple[str, ...], **options: Any) -> Quantity:
    """An optional input that is one of some words."""
    return Quantity(name, meaning, "", (0, len(choices) - 1), required=False, choices=choices, **options)


def _digits(value: float, digits: int) -> str:
    """
    >>> _digits(36259.4, 3), _digits(0.11784, 3)
    ('36300', '0.118')
    """
    text = f"{value:.{digits}g}"
    return f"{float(text):.0f}" if 1 <= abs(value) < 1e9 and "e" in text else text


def _quoted(value: object) -> str:
    text = repr(value.item() if isinstance(value, np.bool_) else value)
    return text if len(text) <= 40 else f"{text[:37]}..."
