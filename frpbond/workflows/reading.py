"""A user's table, from a file or from columns in memory."""

import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from frpbond.errors import InputError, option
from frpbond.problems import get_problem
from frpbond.problems.problem import Problem
from frpbond.tables.options import ReadOptions, column_flag
from frpbond.tables.source import Source, table_name
from frpbond.tables.specimens import Specimens, read_custom, read_specimens

__all__ = ["read_table", "read_tests", "table_name"]


def read_tests(
    problem: str | Problem,
    source: Source,
    target: str | None,
    options: ReadOptions,
    given: Mapping[str, Any] | None = None,
) -> Specimens:
    """`target` names the column to predict in a custom table, whose other columns are its inputs."""
    known = get_problem(problem) if isinstance(problem, str) else problem
    if not known.inputs:
        if target is None:
            raise InputError(f"a custom table needs {option('--target NAME')}, the column to predict")
        if given:
            raise InputError(f"a custom table's inputs are its columns: leave out {', '.join(given)}")
        return read_custom(source, target, options)[1]
    if target not in (None, known.target.name):
        raise InputError(
            f"the target of {known.name} is {known.target.name}: for a column of another name, "
            f"use {column_flag(known.target.name, str(target))}"
        )
    return read_specimens(source, known, with_target=True, options=options, given=given)


def read_table(
    problem: str | Problem,
    source: Source,
    reading: Mapping[str, Any] | None = None,
    target: str | None = None,
    extra: str | Sequence[str] = (),
    where: Mapping[str, Any] | None = None,
    by: str | None = None,
    inputs: Mapping[str, Any] | None = None,
    with_target: bool = True,
) -> Specimens:
    """Read for a function of `frpbond`, from that function's keywords. It warns of rows and sheets left out."""
    keywords = {"extra": extra, "where": where, "by": by}
    options = ReadOptions.of(
        {**(reading or {}), **{name: value for name, value in keywords.items() if value}}
    )
    if with_target:
        table = read_tests(problem, source, target, options, inputs)
    else:
        known = get_problem(problem) if isinstance(problem, str) else problem
        table = read_specimens(source, known, options=options, given=inputs)
    for note in table.notes:
        warnings.warn(note, stacklevel=_callers_level())
    return table


def _callers_level() -> int:
    """The `stacklevel` at which a warning from this function's caller points at the user's line."""
    package, level, frame = str(Path(__file__).parents[1]), 1, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(package + os.sep):
        level, frame = level + 1, frame.f_back
    return level
