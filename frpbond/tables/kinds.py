"""Recognise the columns that describe no specimen: names, dates, notes, earlier results and the failure mode."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from frpbond.arrays import Array
from frpbond.problems.problem import Problem
from frpbond.problems.text import name_key
from frpbond.tables.cells import Cell, tidy
from frpbond.tables.columns import find_title
from frpbond.tables.numbers import is_date, is_number
from frpbond.tables.titles import split_title, words

LABEL_TITLE = re.compile(
    r"(specimen|sample|test|row|run|case|serial|s)?(id|no?|nr|number|index|name)?|unnamed\d+"
)
RESULT_TITLE = re.compile(r"(predicted|lower|upper|in_domain|unusual|unit)( \(.*\))?")
NOTE_WORDS = {"note", "remark", "comment", "flag", "reference", "ref", "author", "year", "date"}
GROUP_WORDS = {"batch", "group", "replicate"}
MIN_COUNTED = 5
MIN_NAMES = 5  # in a custom table, fewer words under a title such as "test" are a category


def purpose(title: str, cells: Collection[Cell], titles: Sequence[str], problem: Problem) -> str:
    """What a column is for, if it is plainly one of these; otherwise "".

    In a custom table any numbers may be an input, so there a title alone excuses only labels and results.
    """
    name = split_title(title).name
    key, own = name_key(name), words(name)
    numeric = 2 * sum(map(is_number, cells)) >= len(cells)
    if all(map(is_date, cells)):
        return "dates"
    if RESULT_TITLE.fullmatch(tidy(title).casefold()) and find_title("in_domain", titles):
        return "an earlier result"
    whole = all(tidy(cell).removesuffix(".0").isdecimal() for cell in cells)
    labels = whole if numeric else len(cells) >= MIN_NAMES or not problem.from_table
    if labels and name and key not in ("s", "n") and LABEL_TITLE.fullmatch(key):
        return "labels the rows"
    if problem.from_table and numeric:
        return ""
    if whole and own & GROUP_WORDS:
        return "labels the rows"
    if own & {"predicted", "/predicted"} or key in {
        name_key(equation.name) for equation in problem.equations
    }:
        return "an earlier result"
    if "failure" in own and own <= {"failure", "mode", "type"}:
        return "the failure mode"
    return "notes" if own & NOTE_WORDS and (whole or not numeric) else ""


def counts_rows(values: Array, first: bool = False) -> bool:
    """Whether numbers are a row counter: whole, all different, and nearly consecutive, in any order.

    A few may be a variable's values, unless they stand in order in the `first` column.
    """
    distinct = np.unique(values)
    if len(distinct) < len(values) or (values % 1 != 0).any():
        return False
    if len(values) < MIN_COUNTED:
        return first and bool(values[0] <= 1 and (np.diff(values) == 1).all())
    return bool(np.mean(np.diff(distinct) == 1) >= 0.8)
