"""Make inputs of the user's own columns: those of --extra, and all of a custom table's."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from frpbond.arrays import Array
from frpbond.errors import InputError, option
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity, choice
from frpbond.problems.text import level_key
from frpbond.tables.cells import Cell, column_letter, tidy
from frpbond.tables.columns import find_title, locate, place
from frpbond.tables.labels import numbers_first
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import as_number, is_absent, is_date
from frpbond.tables.options import ReadOptions
from frpbond.tables.titles import split_title

MAX_LEVELS = 100
EXTRA_MEANING = "further input from your table"


class Survey:
    """The cells of one column, counted until they are too varied for a category."""

    def __init__(self) -> None:
        self.cells: Counter[Cell] = Counter()

    @property
    def open(self) -> bool:
        return len(self.cells) <= 3 * MAX_LEVELS

    @property
    def values(self) -> list[Cell]:
        return [cell for cell in self.cells if not is_absent(cell)]

    @property
    def levels(self) -> Counter[str]:
        """How often each occurs, in any letter case. Among words, "none" is a level like any other."""
        spellings: dict[str, str] = {}
        levels: Counter[str] = Counter()
        for cell, count in self.cells.items():
            if not is_absent(cell) or tidy(cell).casefold() == "none":
                key = level_key(tidy(cell))  # which makes 2 of 2.0
                levels[spellings.setdefault(key, key if key.isdecimal() else tidy(cell))] += count
        return levels

    @property
    def numeric(self) -> bool:
        """A slip among numbers is to be reported, while a 0 among words is one more word."""
        words = [cell for cell in self.values if np.isnan(as_number(cell))]
        numbers = len(self.values) - len(words)
        return numbers > len(words) or (numbers > 0 and sum(self.cells[cell] for cell in words) == 1)

    def category(self, name: str, meaning: str, extra: bool = False) -> Quantity:
        return choice(name, meaning, tuple(sorted(self.levels, key=numbers_first)), extra=extra)


def survey(layout: Layout, indices: Collection[int]) -> dict[int, Survey]:
    surveys = {index: Survey() for index in indices}
    for block in layout.blocks():
        if not (wanted := [index for index, found in surveys.items() if found.open]):
            break
        for index in wanted:
            surveys[index].cells.update(block.column(index))
    return surveys


def named_columns(layout: Layout, options: ReadOptions) -> dict[int, tuple[str, bool]]:
    """The columns of --extra and --category: the name given to each, if any, and whether it is a category."""
    found = {}
    for flag, entries in (("--extra", options.extra), ("--category", options.categories)):
        for entry in map(str, entries):
            whole = "=" not in entry or find_title(entry, layout.titles)
            name, wanted = ("", entry) if whole else map(str.strip, entry.split("=", 1))
            index = locate(layout, wanted, option(f"{flag} {entry}"))
            found[index] = name, flag == "--category" or index in layout.sheet.categories
    return found


def extra_inputs(
    layout: Layout, problem: Problem, options: ReadOptions
) -> tuple[list[Quantity], dict[str, str]]:
    """The further inputs that the problem lacks, and the column of each that was asked for."""
    named, quantities, chosen = named_columns(layout, options), [], {}
    for index, found in survey(layout, named).items():
        (name, coded), title = named[index], split_title(layout.titles[index])
        where = f"{layout.sheet.name}, {place(index, layout.titles[index])}"
        unit = title.unit if found.numeric and not coded and len(title.brackets) == 1 else None
        name = name or (title.name if unit else tidy(layout.titles[index])) or column_letter(index)
        chosen[name] = f"{column_letter(index)}:{column_letter(index)}"
        known = {q.name: q for q in (*problem.recorded, *problem.inputs, problem.target)}
        if name in known:
            if known[name].extra or problem.from_table:
                continue
            example = option(
                f"--extra own_{name}={column_letter(index)}", f"extra=['own_{name}={column_letter(index)}']"
            )
            raise InputError(
                f"{where}: {problem.name} has {name} already. Give yours another name, as in {example}"
            )
        if found.numeric and not coded:
            quantities.append(Quantity(name, EXTRA_MEANING, unit or "", required=False, extra=True))
        elif not 0 < len(found.levels) <= MAX_LEVELS or (found.values and all(map(is_date, found.values))):
            raise InputError(
                f"{where} can be no input: it must hold numbers, or up to {MAX_LEVELS} different words"
            )
        else:
            quantities.append(found.category(name, EXTRA_MEANING, extra=True))
    return quantities, chosen


def without_idle_levels(quantity: Quantity, codes: Array) -> tuple[Quantity, Array]:
    """A category without the levels that stood only in rows that were left out."""
    present = np.unique(codes[~np.isnan(codes)])
    if not 0 < len(present) < len(quantity.choices):
        return quantity, codes
    levels = tuple(quantity.choices[int(code)] for code in present)
    renumbered = np.where(np.isnan(codes), np.nan, np.searchsorted(present, codes))
    return replace(quantity, choices=levels, plausible=(0, len(levels) - 1)), renumbered


def settle(
    problem: Problem, own: Collection[str], columns: Mapping[str, Array]
) -> tuple[Problem, dict[str, Array]]:
    """Fit the inputs that were made from this table to the rows that were kept."""
    columns, inputs = dict(columns), []
    for quantity in problem.inputs:
        if quantity.name in own and quantity.choices:
            quantity, columns[quantity.name] = without_idle_levels(quantity, columns[quantity.name])
        if quantity.name in own and not quantity.extra:
            quantity = replace(quantity, required=not np.isnan(columns[quantity.name]).any())
        inputs.append(quantity)
    return replace(problem, inputs=tuple(inputs)) if own else problem, columns
