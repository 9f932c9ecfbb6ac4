"""A problem: named inputs in engineers' units, their checks, and the way from them to the equations."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from frpbond.arrays import Array, Columns, Mask, row_count, take
from frpbond.equations.equation import BASES, Equation, Limit, Terms, Value
from frpbond.errors import InputError
from frpbond.problems.forms.form import Form
from frpbond.problems.quantity import Quantity
from frpbond.problems.recorded import Derivation, derive
from frpbond.problems.sizing import Sizing
from frpbond.problems.text import name_key, split_number
from frpbond.problems.units import equation_unit, factor

Specimen = Mapping[str, float]


class Rule(NamedTuple):
    """A check across inputs. `broken` takes their values in order; `message` names them in braces."""

    names: tuple[str, ...]
    broken: Callable[..., Mask]
    message: str


class ForEquation(str):
    """An assumption that a single equation makes. It reads as that equation's name and the text."""

    equation: str
    text: str

    def __new__(cls, equation: str, text: str) -> Self:
        assumption = super().__new__(cls, f"{equation}: {text}")
        assumption.equation, assumption.text = equation, text
        return assumption


class Fault(NamedTuple):
    row: int  # from 0
    names: tuple[str, ...]
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    name: str
    title: str
    inputs: tuple[Quantity, ...]
    target: Quantity
    equations: tuple[Equation, ...] = ()
    related: tuple[Equation, ...] = ()  # published values that are not the target
    by_code: "Problem | None" = None  # the member as design codes see it: its equations are the codes
    reference: str = ""  # the equation that fitted models are held against, and the default if none ships
    forms: tuple[Form, ...] = ()  # every version that a model file may name, the one to fit last
    database: str = ""  # of its published tests
    shipped: tuple[str, ...] = ()  # the models that were fitted to those tests, and ship
    # Without a form: from the inputs that a table has, the prior mean and deviation of each exponent of a power law.
    exponents: Callable[[Collection[str]], Mapping[str, tuple[float, float]]] | None = None
    exposures: tuple[str, ...] = ()  # inputs that are 0 in an unexposed control, the duration first
    # A target that no such specimen can reach, whatever a model says. The tracer must be able to follow it.
    ceiling: Callable[[Columns], Value] | None = None
    rising: tuple[str, ...] = ()  # the inputs with which strength must not fall
    by_range: tuple[
        str, ...
    ] = ()  # inputs whose effect mechanics settles: the domain checks only their range
    solvable: tuple[str, ...] = ()  # the inputs that `design` can find
    sizing: Sizing = field(default_factory=Sizing)  # the limits and defaults of its designs
    natural_input: str = ""  # to plot a prediction against
    caution: str = "A predicted value is no member check: the governing code decides."
    remarks: tuple[str, ...] = ()  # further cautions
    tested_ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # in the problem's paper
    rules: tuple[Rule, ...] = ()
    derivations: tuple[Derivation, ...] = ()  # inputs that may be worked out from what engineers record
    # Where an equation's symbol is not the input of that name: another input, or a function of the inputs.
    symbols: Mapping[str, str | Callable[[Columns], Value]] = field(default_factory=dict)
    # Inputs that describe a part, each with the input that is 0 where a specimen lacks that part.
    part_of: Mapping[str, str] = field(default_factory=dict)
    assume: Callable[[Specimen], Iterator[str]] | None = None
    from_table: bool = False  # its inputs are a user's columns, under their own titles and with no units

    def __repr__(self) -> str:
        return f"<Problem {self.name!r}>"

    @property
    def form(self) -> Form | None:
        return self.forms[-1] if self.forms else None

    @property
    def notes(self) -> tuple[str, ...]:
        """To show with every result."""
        return () if self.from_table else (self.caution, *self.remarks)

    @property
    def recorded(self) -> tuple[Quantity, ...]:
        """What may be given in place of some inputs."""
        return tuple(quantity for derivation in self.derivations for quantity in derivation.recorded)

    @cached_property
    def _quantities(self) -> dict[str, Quantity]:
        return {quantity.name: quantity for quantity in (*self.recorded, *self.inputs, self.target)}

    @cached_property
    def _by_key(self) -> dict[str, Quantity]:
        return {name_key(name): q for q in self._quantities.values() for name in (q.name, *q.aliases)}

    def with_extras(self, quantities: Iterable[Quantity]) -> "Problem":
        """With further inputs of the user's own."""
        inputs = (*self.inputs, *quantities)
        if repeated := [
            name
            for name, count in Counter(q.name for q in (*self.recorded, *inputs, self.target)).items()
            if count > 1
        ]:
            raise InputError(f"the name {repeated[0]!r} stands for two columns: give each its own")
        return replace(self, inputs=inputs) if len(inputs) > len(self.inputs) else self

    def quantity(self, name: str) -> Quantity:
        """An input, or the target."""
        if name not in self._quantities:
            raise InputError(self._unknown_input(name))
        return self._quantities[name]

    def match(self, header: str) -> Quantity | None:
        """The quantity that a name or an alias stands for, whatever its case and punctuation."""
        return self._quantities.get(header) or self._by_key.get(name_key(header))

    def equation(self, name: str) -> Equation:
        for equation in self.equations:
            if equation.name == name:
                return equation
        names = ", ".join(equation.name for equation in self.equations) or "none"
        raise InputError(f"there is no equation {name!r} for {self.name}; it has: {names}")

    def prepare(self, given: Mapping[str, Any]) -> dict[str, Array]:
        """Checked flat columns of every input, from numbers, arrays or text that broadcast together.

        Nothing is copied that need not be, so treat the columns as read-only.
        """
        given = derive(self, given)
        self._check_names(given)
        values = {q.name: _filled(q, given.get(q.name)) for q in self.inputs}
        shape = _common_shape(values)
        columns = {name: _flat(array, shape) for name, array in values.items()}
        if all(q.accepts(values[q.name]).all() for q in self.inputs) and not any(
            rule.broken(*(values[name] for name in rule.names)).any() for rule in self.rules
        ):
            return self.without_missing_parts(columns)
        row, names, message = next(self.faults(columns))
        if len(names) == 1 and _states_unit(self.quantity(names[0]), given.get(names[0])):
            message = self.quantity(names[0]).explain(columns[names[0]][row], suggest_unit=False)
        varies = any(values[name].size > 1 for name in names)
        raise InputError(f"specimen {row + 1}: {message}" if varies else message)

    def without_missing_parts(self, columns: Columns) -> dict[str, Array]:
        """With 0 for whatever describes a part that a specimen lacks, such as the modulus of no stirrups.

        Whatever makes specimens applies this, and models rely on it.
        """
        zeroed = {
            name: np.where(columns[part] > 0, columns[name], 0.0) for name, part in self.part_of.items()
        }
        return {**columns, **zeroed}

    def usable_inputs(self, columns: Columns) -> list[Quantity]:
        """The inputs that describe a specimen, and that at least one of these tests has."""
        return [q for q in self.inputs if not q.setting and not np.isnan(columns[q.name]).all()]

    def possible_range(self, columns: Columns) -> tuple[float, Value]:
        """Of the target. A hundredth of the weakest plausible test is as good as no strength at all."""
        low, high = self.target.plausible
        return low / 100 if low > 0 else low, self.ceiling(columns) if self.ceiling else 10 * high

    def faulty_rows(self, columns: Columns) -> Mask:
        """Which rows have any of `faults`."""
        return np.logical_or.reduce([mask for _, mask in self._fault_masks(columns)])

    def faults(self, columns: Columns) -> Iterator[Fault]:
        """Every bad value and impossible combination in the columns, row by row, worded on demand."""
        masks = [(check, mask) for check, mask in self._fault_masks(columns) if mask.any()]
        for row in map(int, np.flatnonzero(np.logical_or.reduce([mask for _, mask in masks]))):
            for check in (check for check, mask in masks if mask[row]):
                if isinstance(check, Quantity):
                    yield Fault(row, (check.name,), check.explain(columns[check.name][row]))
                else:
                    values = {name: self.quantity(name).show(columns[name][row], 6) for name in check.names}
                    yield Fault(row, check.names, check.message.format(**values))

    def assumptions(self, columns: Columns, row: int = 0) -> list[str]:
        """What the equations assume about one specimen, in words."""
        if self.assume is None:
            return []
        return list(self.assume({name: float(values[row]) for name, values in columns.items()}))

    def symbol(self, name: str, columns: Columns) -> Value:
        """One of the equations' symbols, in N, mm and MPa."""
        source = self.symbols.get(name, name)
        if callable(source):
            return source(columns)
        scale = _equation_scale(self.quantity(source))
        return columns[source] if scale == 1 else scale * columns[source]

    def input_for(self, symbol: str) -> Quantity | None:
        """The input that an equation's symbol is, if it is one."""
        source = self.symbols.get(symbol, symbol)
        return self._quantities.get(source if isinstance(source, str) else symbol)

    def arguments(self, equation: Equation, columns: Columns) -> Terms:
        """The keyword arguments of the equation's function, in N, mm and MPa."""
        return {name: self.symbol(name, columns) for name in equation.parameters}

    def equation_value(self, equation: Equation, columns: Columns) -> Array:
        """In the target's unit, with NaN where the equation does not apply. The tracer can follow this."""
        return self.value_and_terms(equation, columns)[0]

    def evaluate(self, equation: Equation, columns: Columns) -> "Outcome":
        value, terms = self.value_and_terms(equation, columns)
        terms = {name: np.broadcast_to(term, row_count(columns)) for name, term in terms.items()}
        return Outcome(self, equation, columns, value, terms)

    @np.errstate(all="ignore")  # past its limits an equation may take the root of a negative number
    def value_and_terms(self, equation: Equation, columns: Columns) -> tuple[Array, Terms]:
        if equation.unavailable:
            return np.nan * columns[self.inputs[0].name], {}
        arguments = self.arguments(equation, columns)
        terms = equation.function(**arguments)
        known = arguments | terms
        result = next(reversed(terms.values()))
        applies = result > 0
        for limit in equation.limits:
            applies = applies & ~limit.broken(lambda s: known[s] if s in known else self.symbol(s, columns))
        return np.where(applies, result / _equation_scale(self.target), np.nan), terms

    def _fault_masks(self, columns: Columns) -> list[tuple[Quantity | Rule, Mask]]:
        bad = {name: q.faults(columns[name]) for name, q in self._quantities.items() if name in columns}
        masks: list[tuple[Quantity | Rule, Mask]] = [(self._quantities[name], bad[name]) for name in bad]
        for rule in self.rules:
            if all(name in columns for name in rule.names):
                reported = np.logical_or.reduce([bad[name] for name in rule.names])
                masks.append((rule, rule.broken(*(columns[name] for name in rule.names)) & ~reported))
        return masks

    def _check_names(self, given: Mapping[str, Any]) -> None:
        for name in given:
            if self.quantity(name) is self.target:
                raise InputError(f"{name} is what {self.name} predicts, not an input: leave it out")
        if missing := [q for q in self.inputs if q.required and given.get(q.name) is None]:
            listed = "; ".join(f"{q.name} ({', '.join(filter(None, (q.meaning, q.unit)))})" for q in missing)
            raise InputError(f"{self.name} needs a value for {listed}")

    def _unknown_input(self, name: str) -> str:
        from difflib import get_close_matches

        near = get_close_matches(name_key(str(name)), self._by_key, n=1)
        hint = f" (did you mean {self._by_key[near[0]].name}?)" if near else ""
        names = ", ".join(quantity.name for quantity in self.inputs)
        return f"{self.name} has no input {name!r}{hint}; its inputs are {names}"


class Outcome(NamedTuple):
    """What one equation gives for some specimens."""

    problem: Problem
    equation: Equation
    columns: Columns
    value: Array  # in the target's unit; NaN where the equation does not apply
    terms: dict[str, Array]  # in the units of `Equation.unit`, the result last; none if it is unavailable

    def reason(self, row: int = 0) -> str:
        """Why the equation does not apply to one specimen; empty if it does."""
        if not math.isnan(self.value[row]):
            return ""
        if self.equation.unavailable:
            return self.equation.unavailable
        for limit in self.equation.limits:
            if limit.broken(lambda symbol: self._number(symbol, row)):
                return self._breach(limit, row)
        for symbol in self.equation.parameters:
            quantity = self.problem.input_for(symbol)
            if quantity and not quantity.choices and math.isnan(self._number(symbol, row)):
                return f"it needs {quantity.name}, the {quantity.meaning}"
        return "it gives no positive strength for this specimen"

    def _number(self, symbol: str, row: int) -> float:
        if symbol in self.terms:
            return self.terms[symbol][row]
        return self.problem.symbol(symbol, take(self.columns, np.array([row])))[0]

    def _breach(self, limit: Limit, row: int) -> str:
        """In the user's names and units."""
        quantity = self.problem.input_for(limit.symbol)
        quantity = quantity or Quantity(limit.symbol, "", self.equation.unit(limit.symbol))
        value, scale = self._number(limit.symbol, row), _equation_scale(quantity)
        if quantity.choices:
            return f"{quantity.name} is {quantity.show(value)}: {limit.why}"
        below = limit.low is not None and limit._replace(high=None).broken(lambda s: self._number(s, row))
        end: Any = limit.low if below else limit.high
        label, bound = (f"{end} = ", self._number(end, row)) if isinstance(end, str) else ("", end)
        side = "below" if below else "above"
        shown = f"{quantity.show(value / scale)} is {side} {label}{quantity.show(bound / scale)}"
        return f"{quantity.name} = {shown}: {limit.why}"


def equations_for(problem: str, *families: list[Equation]) -> tuple[Equation, ...]:
    """From mean values to design values, then what cannot be evaluated; each group by name."""
    chosen = [equation for family in families for equation in family if problem in equation.problems]
    return tuple(sorted(chosen, key=lambda e: (bool(e.unavailable), list(BASES).index(e.basis), e.name)))


def no_wider(frp: str, block: str) -> Rule:
    message = f"{frp} is {{{frp}}} but {block} is {{{block}}}: the FRP cannot be wider than its block"
    return Rule((frp, block), _exceeds, f"{message}; check both widths and their units")


def _exceeds(value: Array, limit: Array) -> Mask:
    return value > limit * (1 + 1e-12)  # equal widths may differ by rounding after a change of unit


def _equation_scale(quantity: Quantity) -> float:
    return factor(quantity.unit, equation_unit(quantity.unit))


def _filled(quantity: Quantity, given: Any) -> Array:
    values = quantity.read(given)
    if values.size == 0:
        raise InputError(f"{quantity.name} is empty: give at least one value")
    if quantity.default is not None and np.isnan(values.min()):
        return np.where(np.isnan(values), quantity.default, values)
    return values


def _common_shape(values: Columns) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*{array.shape for array in values.values()})
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in values.items() if array.size > 1)
        raise InputError(f"the inputs' shapes do not fit together ({shapes}): give equal lengths") from None


def _flat(array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape == shape:
        return array.reshape(-1)
    if array.size == 1:
        return np.broadcast_to(array.reshape(()), math.prod(shape))
    return np.broadcast_to(array, shape).reshape(-1)


def _states_unit(quantity: Quantity, given: Any) -> bool:
    return isinstance(given, str) and not quantity.choices and bool(given.strip() and split_number(given)[1])
