"""A value to show beside a result."""

from typing import NamedTuple

from frpbond.problems.quantity import Quantity


class Figure(NamedTuple):
    """Such as an effective length, or the index of a mode of failure among the quantity's choices."""

    quantity: Quantity
    value: float

    @property
    def label(self) -> str:
        """With its symbol, by which the working and the cautions know it."""
        name, meaning = self.quantity.name, self.quantity.meaning
        return sentence_case(meaning) + f", {name}" * (not self.quantity.choices and name not in meaning)


def sentence_case(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "FRP" alone."""
    return text[:1].upper() + text[1:]
