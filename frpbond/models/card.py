"""What a model says about itself: where its tests came from, how it was fitted, and how well it did."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self, get_origin

from frpbond import __version__


@dataclass(frozen=True)
class Score:
    """One predictor's errors on held-out tests. None marks a figure that those tests cannot give."""

    name: str
    tests: int
    mape: float | None  # %
    rmse: float
    r2: float | None
    bias: float | None  # the geometric mean of test over predicted


@dataclass(frozen=True)
class Card:
    recipe: str
    data: str = ""
    data_checksum: str = ""  # SHA-256 of each table learned from, the latest first
    credit: str = ""
    rows: int = 0
    series: int = 0
    seed: int = 0
    protocol: str = ""  # how tests were held out for `accuracy` and the interval
    accuracy: tuple[Score, ...] = ()  # the model's own first, then its published reference
    notes: tuple[str, ...] = ()
    version: str = __version__

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """The card that `dataclasses.asdict` described. Raises TypeError for a value of the wrong kind."""
        scores = tuple(Score(**score) for score in state["accuracy"])
        card = replace(cls(**state), accuracy=scores, notes=tuple(map(str, state["notes"])))
        records: list[Any] = [card, *scores]
        for record in records:
            for entry in fields(record):
                kind: Any = get_origin(entry.type) if get_origin(entry.type) is tuple else entry.type
                if not isinstance(getattr(record, entry.name), kind):
                    raise TypeError(f"its card's {entry.name} is of the wrong kind")
        return card

    def summary(self) -> str:
        """The measured accuracy, in a sentence."""
        if not self.accuracy and self.rows:
            return f"It has learned from {self.rows} of your tests, too few to measure its accuracy on."
        if not self.accuracy:
            return f"It is {self.recipe}."
        own = self.accuracy[0]
        error = f"RMSE {own.rmse:.3g}" if own.mape is None else f"MAPE {own.mape:.1f}%"
        return f"{error} on {own.tests:,} tests ({self.protocol})."
