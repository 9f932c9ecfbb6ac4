"""Choose the inputs of a custom table: its numeric columns, but not those that only label the rows."""

import re
from collections.abc import Mapping, Sequence

from frpbond.errors import InputError
from frpbond.problems.text import name_key
from frpbond.tables.cells import Cell, column_letter, quoted, tidy
from frpbond.tables.headers import (
    NO_COLUMN,
    SERIES,
    chosen_column,
    describe,
    find_series,
    find_title,
    only_one,
)
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import is_absent, is_number

LABEL_TITLE = re.compile(r"(specimen|sample|test|row|run|case|serial|s)?(id|no|nr|number|index)?|unnamed\d+")
RESULT_TITLE = re.compile(r"(predicted|lower|upper|in_domain)( \(.*\))?")


def choose_columns(
    layout: Layout, target: str, renames: Mapping[str, str]
) -> tuple[list[str], str, dict[str, str], list[str]]:
    """The inputs' names, the target's, the title of each renamed column, and notes on the choice.

    `renames` gives a column another name, which makes it an input; `title=none` leaves one out.
    """
    titles = layout.titles
    target_index = only_one(layout, target, find_title(renames.get(target, target), titles))
    if target_index is None:
        raise InputError(f"--target {target}: {layout.sheet.name} has no such column. {describe(layout)}")
    names, left_out = {}, {}
    for ours, theirs in renames.items():
        if (index := chosen_column(layout, ours, theirs)) is not None:
            names[index] = ours
        elif ours != SERIES:
            left_out[chosen_column(layout, ours, ours)] = "as asked"
    series = find_series(layout, renames, [target_index])
    chosen = {name: titles[index] for index, name in names.items()}
    chosen[SERIES] = NO_COLUMN if series is None else titles[series]

    inputs, block = [], next(layout.blocks(), None)
    has_results = bool(find_title("in_domain", titles))
    for index, title in enumerate(titles):
        cells = [cell for cell in (block.column(index) if block else ()) if not is_absent(cell)]
        if index in (target_index, series) or index in left_out or not (cells or tidy(title)):
            continue
        if index not in names and (reason := _why_no_input(title, cells, has_results)):
            left_out[index] = reason
        else:
            inputs.append(names.get(index, tidy(title)))
    target_name = names.get(target_index, tidy(titles[target_index]))
    if SERIES in (*inputs, target_name):
        del chosen[SERIES]
    notes = [f"predicting {target_name} from {', '.join(inputs)}"]
    if series is not None:
        left_out[series] = "the series"
    if left_out:
        shown = (f"{_name(titles, index)} ({why})" for index, why in left_out.items() if index is not None)
        notes.append(f"not used as inputs: {', '.join(shown)}")
    return inputs, target_name, chosen, notes


def _why_no_input(title: str, cells: Sequence[Cell], has_results: bool) -> str:
    """Empty for an input. A column of mostly numbers is one, so that a mistyped cell is reported."""
    if not tidy(title):
        return "no title"
    if has_results and RESULT_TITLE.fullmatch(tidy(title).casefold()):
        return "an earlier result"
    if not cells:
        return "empty"
    if 2 * sum(map(is_number, cells)) < len(cells):
        return "text"
    key = name_key(title)
    whole = all(tidy(cell).removesuffix(".0").isdecimal() for cell in cells)
    return "labels the rows" if key != "s" and whole and LABEL_TITLE.fullmatch(key) else ""


def _name(titles: Sequence[str], index: int) -> str:
    return quoted(titles[index]) if tidy(titles[index]) else f"column {column_letter(index)}"
