"""Values in the units that the user asked for."""

from collections.abc import Iterable
from typing import Any

from frpbond.cli.terminal import number, paragraph
from frpbond.problems.figure import Figure
from frpbond.problems.units import display_unit, display_value, heading


def paragraphs(texts: Iterable[str]) -> str:
    """Remarks, each on lines of its own."""
    return "\n".join(paragraph(text, "  ") for text in texts)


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

    def figure(self, figure: Figure) -> str:
        quantity, value = figure
        return quantity.show(value) if quantity.choices else self.text(value, quantity.unit)

    def records(self, figures: Iterable[Figure]) -> dict[str, dict[str, Any]]:
        """For JSON."""
        return {
            q.name: {
                "meaning": q.meaning,
                "value": q.show(value) if q.choices else self.value(value, q.unit),
                "unit": self.unit(q.unit),
            }
            for q, value in figures
        }
