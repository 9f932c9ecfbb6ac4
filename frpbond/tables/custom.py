"""Choose the inputs of a custom table: its numbers and categories, but not what labels rows or holds the target."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array
from frpbond.errors import InputError, option
from frpbond.problems.custom import INPUT_MEANING, PROBLEM, custom_problem
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.tables.cells import column_letter, quoted, tidy
from frpbond.tables.columns import SERIES, find_series, locate, means_none
from frpbond.tables.kinds import counts_rows, purpose
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import as_number
from frpbond.tables.options import NO_COLUMN, ReadOptions, column_flag
from frpbond.tables.own_columns import Survey, named_columns, survey
from frpbond.tables.relations import holders, is_line
from frpbond.tables.titles import split_title

MAX_UNASKED_LEVELS = 30


class Choice(NamedTuple):
    problem: Problem
    columns: dict[str, str]  # as --column would name them
    left_out: dict[int, str]  # by position, with the reason
    asked_for: set[str]  # the inputs that the user named


def choose_columns(layout: Layout, target: str, options: ReadOptions) -> Choice:
    """`--column name=theirs` makes a column an input under that name, and `title=none` leaves one out."""
    titles, renames = layout.titles, options.columns
    target_index = locate(layout, renames.get(target, target), option(f"--target {target}"))
    series = find_series(layout, renames, [target_index])
    named = named_columns(layout, options)
    names, left_out = {index: name or tidy(titles[index]) for index, (name, _) in named.items()}, {}
    for ours, theirs in renames.items():
        if ours != SERIES and means_none(theirs, titles):
            left_out[locate(layout, ours, column_flag(ours))] = "as asked"
        elif ours != SERIES:
            names[locate(layout, theirs, column_flag(ours, theirs))] = ours
    free = [i for i in range(len(titles)) if i not in (target_index, series, *left_out, *layout.beside)]
    surveys, inputs = survey(layout, free), {}
    for index, found in surveys.items():
        name = names.get(index, tidy(titles[index]))
        if index not in names and (reason := _why_no_input(layout, index, found)):
            left_out[index] = reason
        elif (found.numeric and not named.get(index, ("", False))[1]) or not found.levels:
            inputs[index] = Quantity(name, INPUT_MEANING, required=False)
        else:
            inputs[index] = found.category(name, INPUT_MEANING)
    counters = [i for i in inputs if i not in names and _is_counter(layout, i, surveys[i], target_index)]
    for index in counters if len(counters) < len(inputs) else ():  # alone, it is the variable
        left_out[index] = "labels the rows"
        del inputs[index]
    problem = custom_problem(list(inputs.values()), names.get(target_index, tidy(titles[target_index])))
    positions = {quantity.name: index for index, quantity in inputs.items()} | {
        problem.target.name: target_index
    }
    columns = {name: f"{column_letter(index)}:{column_letter(index)}" for name, index in positions.items()}
    if SERIES not in columns:
        columns[SERIES] = NO_COLUMN if series is None else f"{column_letter(series)}:{column_letter(series)}"
    return Choice(problem, columns, left_out, set(names.values()))


def _why_no_input(layout: Layout, index: int, found: Survey) -> str:
    title, levels = layout.titles[index], found.levels
    if not found.values:
        return "empty"
    if not tidy(title):
        return "no title"
    if reason := purpose(title, found.values, layout.titles, PROBLEM):
        return reason
    if found.numeric:
        return ""
    if len(levels) > min(MAX_UNASKED_LEVELS, levels.total() / 2):
        return "text that seldom repeats"
    return "the same text in every row" if len(levels) == 1 else ""


def _is_counter(layout: Layout, index: int, found: Survey, target: int) -> bool:
    """Consecutive numbers are a variable only if they have a unit, or if the target is a formula in them."""
    if (
        not found.numeric
        or split_title(layout.titles[index]).unit
        or any(found.cells[cell] > 1 for cell in found.values)
    ):
        return False
    rows = [row for row in layout.sample if len(row) > max(index, target)]
    x, y = (np.array([as_number(row[column]) for row in rows]) for column in (index, target))
    return counts_rows(np.array(list(map(as_number, found.values)))) and not is_line(y, x)


def check_leak(name: str, choice: Choice, columns: Mapping[str, Array]) -> None:
    """Ask about inputs that were calculated from the target, since a new specimen will not have them."""
    target = choice.problem.target.name
    inputs = {q.name: columns[q.name] for q in choice.problem.inputs if not q.choices}
    symbol = re.escape(split_title(target).name or target)
    formula = re.compile(rf"(?<!\w){symbol}\s*[/*×÷^]|([/*×÷]|\b(ln|log|sqrt)\b\W*)\s*{symbol}(?!\w)")
    by_title = [each for each in inputs if formula.search(each)]
    found = holders(columns[target], inputs) or by_title
    if found and not choice.asked_for & set(by_title or found):
        first = next((each for each in found if each in by_title), found[-1])
        raise InputError(
            f"{name}: {target} can be calculated from {' and '.join(map(quoted, found))}, so a model would seem "
            f"better than it is. Leave out what was derived from {target}, as with {column_flag(first)}; if it is "
            f"known before the test, keep it with {column_flag(first, first)}"
        )
