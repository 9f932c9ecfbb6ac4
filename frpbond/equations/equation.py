"""What is known about a published equation, as data beside its function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias, TypeVar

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

BASES = {
    "mean": "Each estimates the mean result of tests, with no margin of safety.",
    "nominal": "Each is a design rule with every safety factor set to 1, so it is no safe value.",
    "characteristic": "Each is meant as the 5% fractile of tests, before any safety factor.",
    "design": "Each includes its code's margin of safety, so it is no estimate of a test.",
}

# The symbols that several equations share.
_SYMBOLS = {
    "mm": "b bc bf bo bw c d d2 db dc dcs dv h b_flange h_flange kG kd kdf kdw tf "
    "Lf Le Lmin Lper ld le le_min s0 su s_max yc",
    "mm²": "Ab Af As As2 At",
    "mm³": "St",
    "mm⁴": "Icr",
    "MPa": "f fb fbd fc fcd fdb fe ff ffb ffd ffdd ffu ffv fs fs2 ft fv fvc fy fy2 fyc Ec Ef Ev Ic Iw Jc Jw R tau vc",
    "N": "C P Pb Pk V V0 Vc Vf Vmax load",
    "N·mm": "M M0 M_bare Mf Ms",
    "N/mm": "K Gf",
    "1/mm": "kappa",
}
SYMBOL_UNITS = {symbol: unit for unit, symbols in _SYMBOLS.items() for symbol in symbols.split()}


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

    def __str__(self) -> str:
        low, high = (f"{end:g}" if isinstance(end, int | float) else end for end in (self.low, self.high))
        return " ≤ ".join(filter(None, (low, self.symbol, high))) if high else f"{self.symbol} ≥ {low}"


class Example(NamedTuple):
    """A specimen in its problem's units, and the terms worked out for it apart from this code, in N, mm and MPa."""

    problem: str
    inputs: Mapping[str, float | str]
    terms: Mapping[str, float] = {}

    def but(self, **inputs: float | str) -> "Example":
        return self._replace(inputs={**self.inputs, **inputs})

    def gives(self, **terms: float) -> "Example":
        return self._replace(terms=terms)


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
    unconfirmed: str = ""  # the parts that rest on no source that was opened
    basis: str = "mean"  # a key of BASES
    code: bool = False  # whether it comes from a design code or guide
    limits: tuple[Limit, ...] = ()
    units: Mapping[str, str] = field(default_factory=dict)  # of its own terms: see `unit`
    note: str = ""  # repairs, assumptions and cautions
    unavailable: str = ""  # why it cannot be evaluated at all
    checks: tuple[Example, ...] = ()  # the audit and the tests run them
    earlier: tuple[Mapping[str, Any], ...] = ()  # how versions 1, 2 and so on differed: saved models use them
    passed_on: tuple[str, ...] = ()  # the arguments that the function gathers with **
    solved: tuple[str, ...] = ()  # terms found by iteration, whose working is too long to show
    described: Mapping[str, str] = field(
        default_factory=dict
    )  # terms that words explain better than a formula
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # for terms that index a category
    shown: Mapping[str, str] = field(default_factory=dict)  # terms to give beside the result, with labels

    # Only a design rule has these.
    unfactored: str = ""  # the equation that it builds on
    factors: tuple[str, ...] = ()  # the terms that are safety or environmental factors
    requirements: tuple[Limit, ...] = ()  # what the member must meet; `why` is a label

    def __post_init__(self) -> None:
        symbols = (
            *self.parameters,
            *self.function.__code__.co_varnames,
            *(s for check in self.checks for s in check.terms),
        )
        facts = {
            "Source": f"{self.source}; read in {self.read_in}.",
            "Status": f"A {self.basis} value, {self.confirmation}. {self.evidence} {self.caution}".strip(),
            "Units": ", ".join(f"{s} in {self.unit(s)}" for s in dict.fromkeys(symbols) if self.unit(s)),
            "Limits": self.unavailable or "; ".join(f"{limit} ({limit.why})" for limit in self.limits),
            "Note": self.note,
        }
        lines = (f"{label}: {text}" for label, text in facts.items() if text)
        object.__setattr__(self, "__doc__", "\n".join((f"{self.title}\n", *lines)))

    def __repr__(self) -> str:
        return f"<Equation {self.name!r}>"

    @property
    def confirmed(self) -> bool:
        return self.confirmation == "confirmed"

    @property
    def caution(self) -> str:
        """What to say wherever a result appears; empty if every part was seen in a source."""
        return f"Unconfirmed: {self.unconfirmed}." if self.unconfirmed else ""

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the function's arguments."""
        code = self.function.__code__
        return tuple(
            dict.fromkeys((*self.passed_on, *code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]))
        )

    @property
    def version(self) -> int:
        return len(self.earlier) + 1

    def at_version(self, version: int) -> "Equation":
        """The equation as a saved model knew it."""
        if version not in range(1, self.version + 1):
            raise ValueError(f"{self.name} has no version {version!r} in this release")
        changes = {} if version == self.version else self.earlier[version - 1]
        return replace(self, earlier=self.earlier[: version - 1], **changes)

    def unit(self, symbol: str) -> str:
        """The unit of an argument or a term; empty for a pure number."""
        return self.units.get(symbol, SYMBOL_UNITS.get(symbol, ""))


class Family(list[Equation]):
    """The equations of one module, with the problems and facts that they have unless they state others."""

    def __init__(self, *problems: str, **facts: Any) -> None:
        self.facts = {"problems": problems, **facts}
        self.designs: list[Equation] = []

    def add(self, name: str, title: str, **facts: Any) -> Callable[[Function], Function]:
        """A decorator that records an `Equation`, and gives the function its facts as a docstring."""
        facts = {"source": title, **self.facts, **facts}
        return _recorder(self, lambda function: Equation(name, title, function, **facts))

    def design(self, name: str, unfactored: str, **facts: Any) -> Callable[[Function], Function]:
        """Like `add`, for a code's design rule. It takes the facts and arguments of the equation it builds on."""
        (base,) = (equation for equation in self if equation.name == unfactored)
        own = {"name": name, "unfactored": unfactored, "basis": "design", "passed_on": base.parameters}
        facts = {**own, "earlier": (), "checks": (), **facts}
        return _recorder(self.designs, lambda function: replace(base, function=function, **facts))


def _recorder(records: list[Equation], make: Callable[[Any], Equation]) -> Callable[[Function], Function]:
    def record(function: Function) -> Function:
        records.append(make(function))
        function.__doc__ = records[-1].__doc__
        return function

    return record
