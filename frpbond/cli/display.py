"""Values in the units that the user asked for."""

from typing import Any

from frpbond.cli.terminal import number
from frpbond.problems.units import display_unit, display_value, heading


class Display:
    """Each method takes the unit that a value is held in."""

    def __init__(self, system: str) -> None:
        self.system = system

    def unit(self, unit: str) -> str:
        return display_unit(unit, self.system)

    def value(self, value: Any, unit: str) -> Any:
        return display_value(value, unit, self.system)

    def number(self, value: float | None, unit: str) -> str:
        return number(self.value(value, unit))

    def text(self, value: float | None, unit: str) -> str:
        return f"{self.number(value, unit)} {self.unit(unit)}".strip()

    def heading(self, name: str, unit: str) -> str:
        return heading(name, unit, self.system)
