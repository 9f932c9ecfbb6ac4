"""A model traced into named steps and requirements: all that the three writers need, in no one's language."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from frpbond.errors import InputError
from frpbond.models.export.naming import identifiers, one_line
from frpbond.models.model import Model
from frpbond.models.tracing import Graph, Node, evaluate, needed_for, node_of, row, steps
from frpbond.problems.quantity import Quantity
from frpbond.problems.units import heading

RESULTS = ("predicted", "lower", "upper", "in_domain")

_TITLES = {
    "inputs": "Fill in the defaults, and refuse an impossible specimen",
    "median": "The median",
    "remoteness": "Remoteness: the distance to the nearest cluster of tests, 1 at the domain's edge",
    "fractiles": "The 5% and 95% fractiles",
    "domain": "The domain: every input within its tested range, and remoteness at most 1",
    "soundness": "Refuse a result that means nothing",
}
_RESULT_NAMES = {"predicted": "median", "lower": "fractile_5", "upper": "fractile_95", "in_domain": "inside"}


class Input(NamedTuple):
    quantity: Quantity
    node: Node  # as it is given: NaN if absent
    example: float

    @property
    def label(self) -> str:
        return heading(self.quantity.name, self.quantity.unit)

    @property
    def numbers(self) -> list[float]:
        """What stands for each choice where only numbers can be given: itself if all are numbers, else its place."""
        try:
            return [float(word) for word in self.quantity.choices]
        except ValueError:
            return [float(place) for place in range(len(self.quantity.choices))]

    @property
    def typed_example(self) -> float | str | None:
        if math.isnan(self.example):
            return None
        return self.quantity.show(self.example) if self.quantity.choices else self.example


class Requirement(NamedTuple):
    condition: Node
    message: str  # for when it does not hold

    @property
    def breach(self) -> Node:
        return self.condition.graph.apply("logical_not", self.condition)


class Part(NamedTuple):
    """Some steps, and what must hold after them."""

    title: str
    steps: list[Node]
    requirements: list[Requirement]


@dataclass(frozen=True)
class Program:
    model: Model
    inputs: list[Input]
    parts: list[Part]
    results: dict[str, Node]  # without `lower` and `upper` where the model has no fractiles
    names: dict[Node, str]  # of the inputs and the steps
    omitted: Sequence[Quantity]

    @property
    def title(self) -> str:
        return one_line(f"{self.model.problem.title}: the model {self.model.name}")

    def requirements(self) -> list[Requirement]:
        return [requirement for part in self.parts for requirement in part.requirements]

    @cached_property
    def example_values(self) -> dict[Node, Any]:
        """Every node's value for the example specimen."""
        wanted = [*self.results.values(), *(requirement.condition for requirement in self.requirements())]
        values = evaluate(wanted, {given.node: given.example for given in self.inputs})
        return {node: np.asarray(value).item() for node, value in values.items()}

    def switches(self) -> set[Node]:
        """The conditions at which the median may jump, or cease to apply."""
        median = needed_for([self.results["predicted"]])
        return {node for node in median if node.is_condition}


def trace_model(model: Model, omitted: Sequence[Quantity] = ()) -> Program:
    """`omitted` are optional inputs that the program is to take as absent."""
    if (equation := model.predictor.equation) and (why := equation.unavailable):
        raise InputError(f"{model.name} cannot be evaluated, so it cannot be exported: {why}")
    graph = Graph()
    if clusters := model.domain.clusters:  # each weight brings a product and a sum
        graph.refuse_beyond_limit(3 * int(np.count_nonzero(clusters.whitening)))
    example = _example(model)
    quantities = [model.problem.quantity(name) for name in model.inputs]
    quantities = [quantity for quantity in quantities if quantity not in omitted]
    inputs = [Input(q, graph.input(q.name, q.plausible[0] > 0), example[q.name]) for q in quantities]
    columns = {given.quantity.name: _filled(given) for given in inputs}
    absent = {
        q.name: row(graph.constant(np.nan if q.default is None else q.default)) for q in model.problem.inputs
    }
    used: dict[str, Any] = model.problem.without_missing_parts(absent | columns)
    traced = model.formula(used)
    results = {name: node_of(value, graph) for name, value in traced.items()}

    # Tracing a part of the formula again finds the same nodes, since equal expressions are one.
    remoteness = node_of(model.domain.remoteness(model.predictor.as_tested(used)), graph)
    preferred = {given.node: given.quantity.name for given in inputs}
    for node, name in [
        *((column.node, f"{name}_used") for name, column in used.items()),
        *((column.node, f"{name}_given") for name, column in columns.items()),
        *((node, _RESULT_NAMES[result]) for result, node in results.items()),
        (remoteness, "remoteness"),
        *((node, f"to_cluster{number}") for number, node in enumerate(_squared_distances(remoteness), 1)),
        *_own_terms(model, used, graph),
    ]:
        if not node.is_constant:
            preferred.setdefault(node, name)

    needed = set(needed_for(results.values()))
    filled = [column.node for column in used.values() if column.node in needed]
    outline = {
        "inputs": (filled, list(_checks(model, inputs, columns))),
        "median": ([results["predicted"]], []),
        "remoteness": ([remoteness], []),
        "fractiles": ([results[name] for name in ("lower", "upper") if name in results], []),
        "domain": ([results["in_domain"]], []),
        "soundness": ([], [_soundness(model, model.is_sound(traced, used), graph)]),
    }
    parts = _parts(outline, preferred)
    ordered = [*(given.node for given in inputs), *(node for part in parts for node in part.steps)]
    return Program(model, inputs, parts, results, identifiers(ordered, preferred), omitted)


def _filled(given: Input) -> Any:
    column, default = row(given.node), given.quantity.default
    return column if default is None else np.where(np.isnan(column), default, column)


def _example(model: Model) -> dict[str, float]:
    """Round numbers amid the model's tests: if there is one, a specimen that it predicts and has in its domain."""
    columns = model.typical_specimens()
    for name, (low, high) in model.domain.ranges.items():
        middle = low if model.problem.quantity(name).choices else (low + high) / 2
        columns[name] = np.array([float(f"{x:.3g}") + 0.0 for x in np.nan_to_num(columns[name], nan=middle)])
    with np.errstate(all="ignore"):
        results = model.formula(model.problem.without_missing_parts(columns))
    usable = model.is_sound(results, columns) & ~model.problem.faulty_rows(columns)
    oddness: Any = sum(
        np.abs(x - np.median(x)) / (np.ptp(x) or 1) for x in columns.values() if not np.isnan(x[0])
    )
    best = np.lexsort((oddness, ~results["in_domain"], ~usable))[0]
    return {name: float(values[best]) for name, values in columns.items()}


def _checks(model: Model, inputs: list[Input], columns: dict[str, Any]) -> Iterator[Requirement]:
    """What `Problem.prepare` requires."""
    for quantity, node, _ in inputs:
        allowed = node_of(quantity.accepts(row(node)), node.graph)
        yield Requirement(allowed, one_line(f"{quantity.name} must be {quantity.expected}"))
        if not quantity.required and quantity.default is None and quantity.name in model.domain.needed:
            yield Requirement(
                node_of(~np.isnan(row(node)), node.graph), one_line(f"{quantity.name} is needed")
            )
    for names, broken, message in model.problem.rules:
        if set(names) <= set(columns):
            sound = node_of(~broken(*(columns[name] for name in names)), inputs[0].node.graph)
            yield Requirement(sound, f"{' and '.join(names)} do not agree: {message.partition(': ')[2]}")


def _soundness(model: Model, sound: Any, graph: Graph) -> Requirement:
    published = model.predictor.equation
    reason = "the equation does not apply to it" if published else "it lies too far from the model's tests"
    return Requirement(node_of(sound, graph), f"there is no prediction for this specimen: {reason}")


def _squared_distances(remoteness: Node) -> list[Node]:
    """Remoteness is the root of the least of these, one for each cluster."""
    found = list(remoteness.operands)
    while found and found[0].operation == "minimum":
        found[:1] = found[0].operands
    return found


def _own_terms(model: Model, columns: dict[str, Any], graph: Graph) -> Iterator[tuple[Node, str]]:
    """The predictor's own names."""
    for name, value in model.predictor.estimate(columns).terms.items():
        yield node_of(value, graph), f"{name} {model.predictor.unit(name)}"


def _parts(outline: dict[str, tuple[list[Node], list[Requirement]]], named: Iterable[Node]) -> list[Part]:
    """Each step goes in the first part that needs it."""
    roots = [[*wanted, *(condition for condition, _ in checks)] for wanted, checks in outline.values()]
    waiting = set(steps([node for part in roots for node in part], set(named)))
    parts = []
    for (key, (_, requirements)), wanted in zip(outline.items(), roots, strict=True):
        own = [node for node in needed_for(wanted) if node in waiting]
        waiting.difference_update(own)
        if own or requirements:
            parts.append(Part(_TITLES[key], own, requirements))
    return parts
