"""A value to show beside a result."""

from typing import NamedTuple

from frpbond.problems.quantity import Quantity


class Figure(NamedTuple):
    """Such as an effective length, or the index of a mode of failure among the quantity's choices."""

    quantity: Quantity
    value: float

    @property
    def label(self) -> str:
        return sentence_case(self.quantity.meaning)


def sentence_case(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "FRP" alone."""
    return text[:1].upper() + text[1:]
