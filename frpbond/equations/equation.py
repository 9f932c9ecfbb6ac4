"""What is known about a published equation, as data beside its function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

Value: TypeAlias = Any  # a number, an array, or the tracer's stand-in for one
Terms = dict[str, Value]
Function = TypeVar("Function", bound=Callable[..., Terms])

SHEET_PAPER = "Buildings 2025, 15(16), 2939"
MASONRY_PAPER = "Kamgar et al., Appl. Sci. 2023, 13(12), 6955"
SHEET_TABLE = f"Table 2 of {SHEET_PAPER}"
MASONRY_TABLE = f"Table 1 of {MASONRY_PAPER}"
BOTH_TABLES = f"{SHEET_TABLE}, and {MASONRY_TABLE}"
BOOK_TABLE = "a book chapter's table of bond models"

# No original paper or standard was opened, so even the first grade rests on secondary sources.
CONFIRMATIONS = {
    "confirmed": "agrees with another secondary source, or with published values",
    "partly confirmed": "agrees in part with another secondary source",
    "as printed": "follows one printed source, with nothing to check it against",
    "unconfirmed": "rests, in whole or in a part that matters, on no source that was opened",
}

# The symbols that several equations share.
_UNITS = {
    **dict.fromkeys(("bc", "bf", "tf", "Lf", "Le", "Lmin", "Lper", "db", "bw", "d"), "mm"),
    **dict.fromkeys(("fc", "ft", "Ef", "Ev", "fv", "tau"), "MPa"),
    **dict.fromkeys(("P", "V", "Vc", "Vf"), "N"),
    **dict.fromkeys(("K", "Gf"), "N/mm"),
}


class Limit(NamedTuple):
    """An equation applies while `symbol` lies from `low` to `high`, each a number, another symbol or None."""

    symbol: str
    low: float | str | None
    high: float | str | None
    why: str

    def broken(self, value_of: Callable[[str], Value]) -> Value:
        """False where the symbol is absent."""
        value = value_of(self.symbol)
        low, high = (value_of(end) if isinstance(end, str) else end for end in (self.low, self.high))
        if low is None or high is None:
            return value > high if low is None else value < low
        return (value < low) | (value > high)


@dataclass(frozen=True, eq=False, repr=False)
class Equation:
    name: str
    title: str
    function: Callable[..., Terms]
    problems: tuple[str, ...]
    source: str  # the original
    read_in: str  # where we read it
    confirmation: str  # a key of CONFIRMATIONS
    evidence: str  # what was checked, and against what
    basis: Literal["mean", "design"] = "mean"
    limits: tuple[Limit, ...] = ()
    units: Mapping[str, str] = field(default_factory=dict)  # of its own terms: see `unit`
    note: str = ""  # repairs, assumptions and cautions
    unavailable: str = ""  # why it cannot be evaluated at all

    def __repr__(self) -> str:
        return f"<Equation {self.name!r}>"

    @property
    def confirmed(self) -> bool:
        return self.confirmation == "confirmed"

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the function's arguments."""
        code = self.function.__code__
        return code.co_varnames[: code.co_kwonlyargcount]

    def unit(self, symbol: str) -> str:
        """The unit of an argument or a term; empty for a pure number."""
        return self.units.get(symbol, _UNITS.get(symbol, ""))


class Family(list[Equation]):
    """The equations of one module."""

    def add(self, name: str, title: str, **facts: Any) -> Callable[[Function], Function]:
        """A decorator that records an `Equation` and leaves the function as it is."""

        def record(function: Function) -> Function:
            self.append(Equation(name, title, function, **facts))
            return function

        return record
