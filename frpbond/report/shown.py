"""Values and names as a page shows them."""

from typing import Any, NamedTuple

from frpbond.problems.figure import Figure
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.units import display_unit, display_value, heading
from frpbond.report.mathml import digits, symbol
from frpbond.report.page import Html, tag

RESULT_DIGITS = 4


class Shown(NamedTuple):
    """One problem's quantities under one system of units."""

    problem: Problem
    system: str

    def unit(self, quantity: Quantity) -> str:
        return display_unit(quantity.unit, self.system)

    def value(self, quantity: Quantity, value: Any) -> Any:
        return display_value(value, quantity.unit, self.system)

    def number(self, quantity: Quantity, value: float, count: int = RESULT_DIGITS) -> str:
        return quantity.show(value) if quantity.choices else digits(self.value(quantity, value), count)

    def text(self, quantity: Quantity, value: float) -> str:
        """A value with its unit, or a choice's word."""
        if quantity.choices:
            return quantity.show(value)
        return (
            f"{digits(self.value(quantity, value), RESULT_DIGITS, zeros=True)} {self.unit(quantity)}".strip()
        )

    def result(self, value: float) -> str:
        return self.text(self.problem.target, value)

    def figure(self, figure: Figure) -> str:
        return self.text(*figure)

    def name(self, quantity: Quantity) -> Html:
        """A symbol, unless the name is the user's own."""
        if self.problem.from_table or quantity.extra:
            return tag("span.text", quantity.name)
        return Html(f"<math>{symbol(quantity.name)}</math>")

    def heading(self, quantity: Quantity) -> str:
        return heading(quantity.name, quantity.unit, self.system)
