"""Settle where each of a problem's inputs comes from: a column, a given value, a rule, or an assumption."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from frpbond.errors import InputError, option
from frpbond.problems.problem import Problem
from frpbond.problems.recorded import Derivation, started
from frpbond.tables.columns import place, reference
from frpbond.tables.headers import Column, Matcher
from frpbond.tables.layout import Layout
from frpbond.tables.options import column_flag


class Inputs(NamedTuple):
    problem: Problem
    columns: list[Column]  # in the problem's order, with the target last
    derivations: list[Derivation]
    given: dict[str, float]  # for all rows
    absent: list[str]  # the optional inputs that come from nowhere

    @property
    def constants(self) -> dict[str, float]:
        defaults = {name: self.problem.quantity(name).default for name in self.absent}
        return {name: math.nan if value is None else value for name, value in defaults.items()} | self.given


def find_inputs(layout: Layout, matcher: Matcher, given: Mapping[str, Any]) -> Inputs:
    """All that is wrong with the header is told at once."""
    problem, positions, values = (
        matcher.problem,
        matcher.positions(layout),
        _given_values(matcher.problem, given),
    )
    errors: list[str] = []
    derivations: list[Derivation] = []
    for derivation in started(problem, [*positions, *values]):
        try:
            if _applies(layout, matcher, derivation, positions, {*values, *(d.gives for d in derivations)}):
                derivations.append(derivation)
        except InputError as error:
            errors.append(str(error))
            derivations.append(derivation)
    derived = {derivation.gives for derivation in derivations}
    unused = derived | {q.name for q in problem.recorded} - {name for d in derivations for name in d.names}
    columns = []
    for name in (q.name for q in matcher.wanted if q.name in positions and q.name not in unused):
        try:
            columns.append(matcher.column(layout, name, positions[name]))
        except InputError as error:
            errors.append(str(error))
    lacking = [q for q in matcher.wanted if q.name not in (*positions, *values, *derived)]
    lacking = [quantity for quantity in lacking if quantity not in problem.recorded]
    if missing := [quantity for quantity in lacking if quantity.required]:
        errors.append(matcher.missing(layout, missing, positions.values()))
    if errors:
        raise InputError("\n".join(errors))
    return Inputs(problem, columns, derivations, values, [quantity.name for quantity in lacking])


def _given_values(problem: Problem, given: Mapping[str, Any]) -> dict[str, float]:
    values = {}
    for name, value in given.items():
        quantity = problem.quantity(name)
        if quantity is problem.target or quantity.read(value).size != 1:
            raise InputError(f"{name} cannot be given beside a file, except as one value of an input")
        if not math.isnan(number := quantity.checked(value).item()):
            values[name] = number
    return values


def _applies(
    layout: Layout, matcher: Matcher, derivation: Derivation, positions: Mapping[str, int], supplied: set[str]
) -> bool:
    """What the user names comes before what a title names, and an input before what is recorded in its place."""
    gives, sheet = derivation.gives, layout.sheet.name
    present = [name for name in derivation.names if name in positions or name in supplied]
    asked = [name for name in present if name in matcher.given or name in matcher.chosen]
    if gives in positions or gives in supplied:
        if not asked:
            return False
        if gives in supplied or gives in matcher.chosen or set(asked) & set(matcher.given):
            raise InputError(_twice(layout, derivation, positions))
    if lacking := [name for name in derivation.names if name not in present]:
        if not asked and not matcher.problem.quantity(gives).required:
            return False  # its columns stay unused, and are asked about
        has = (
            place(index := positions[present[0]], layout.titles[index])
            if present[0] in positions
            else "a value"
        )
        raise InputError(
            f"{sheet} has {has} for {present[0]}, but nothing for {lacking[0]}, and {gives} = {derivation.rule}: "
            f"add {option(f'--{lacking[0]} VALUE')} or {column_flag(lacking[0], 'COLUMN')}"
        )
    return bool(asked) or gives not in matcher.chosen or matcher.problem.quantity(gives).required


def _twice(layout: Layout, derivation: Derivation, positions: Mapping[str, int]) -> str:
    gives = derivation.gives
    if gives not in positions:
        return f"{gives} is given in two ways. {derivation.need}, or else {gives} alone"
    index = positions[gives]
    remedy = column_flag(gives)
    if other := derivation.mistaken_for:
        remedy += f" or, if it holds {other}, {column_flag(other, reference(index, layout.titles))}"
    where = place(index, layout.titles[index])
    return f"{gives} is given both as {derivation.rule} and by {where} of {layout.sheet.name}: add {remedy}"
