"""A user's tests, from a file or from columns in memory."""

from pathlib import Path

from frpbond.errors import InputError
from frpbond.problems import get_problem
from frpbond.problems.problem import Problem
from frpbond.tables.source import Source
from frpbond.tables.specimens import ReadOptions, Specimens, read_custom, read_specimens


def read_tests(
    problem: str | Problem, source: Source, target: str | None, options: ReadOptions
) -> tuple[Problem, Specimens]:
    """`target` names the column to predict in a custom table, whose other numeric columns are its inputs."""
    known = get_problem(problem) if isinstance(problem, str) else problem
    if not known.inputs:
        if target is None:
            raise InputError("a custom table needs --target, the name of the column to predict")
        return read_custom(source, target, options)
    if target not in (None, known.target.name):
        raise InputError(
            f"the target of {known.name} is {known.target.name}: for a column of another name, "
            f"use --column {known.target.name}={target}"
        )
    return known, read_specimens(source, known, with_target=True, options=options)


def table_name(source: object) -> str:
    """What a model's card calls the table. It keeps no folder names."""
    if not isinstance(source, str | Path):
        return "a table in memory"
    return "standard input" if source == "-" else Path(source).name
