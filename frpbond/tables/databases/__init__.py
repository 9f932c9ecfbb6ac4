"""The tests of the literature databases. The files are other people's, so none ships with frpbond."""

from dataclasses import replace

import numpy as np

from frpbond.errors import InputError
from frpbond.problems import get_problem
from frpbond.tables.databases.cleaning import PublishedTests, both_bar_databases
from frpbond.tables.databases.origins import DATABASES, FOLDER_VARIABLE, Database, data_folder

__all__ = ["DATABASES", "NAMES", "PublishedTests", "export_table", "literature", "load_database", "sources"]

# What `load_database` takes: each database, and `bar` for both of that problem's.
NAMES = (*DATABASES, "bar")


def sources(name: str) -> list[Database]:
    """The databases that one of `NAMES` stands for."""
    if name not in NAMES:
        raise InputError(f"there is no database {name!r}; choose from {', '.join(NAMES)}")
    return [database for database in DATABASES.values() if name in (database.name, database.problem)]


def load_database(name: str) -> PublishedTests:
    """The cleaned tests. Where they belong to a problem, the columns are as `Problem.prepare` gives them."""
    databases = sources(name)
    parts = [_read(database) for database in databases]
    return both_bar_databases(*parts) if name == "bar" else parts[0]


def literature(problem: str) -> PublishedTests:
    """All the published tests of a problem."""
    if not any(database.problem == problem for database in DATABASES.values()):
        raise InputError(f"there is no literature database for {problem}: use a table of your own tests")
    return load_database(problem)


def export_table(name: str) -> dict[str, np.ndarray]:
    """The columns that some test has, with choices as words, then `series` and `flags`."""
    tests, problem = load_database(name), sources(name)[0].problem
    table: dict[str, np.ndarray] = {key: v for key, v in tests.columns.items() if not np.isnan(v).all()}
    for quantity in get_problem(problem).inputs if problem else ():
        if quantity.setting and len(np.unique(tests.columns[quantity.name])) == 1:
            table.pop(quantity.name, None)
        elif quantity.name in table:
            table[quantity.name] = quantity.cells(table[quantity.name])
    return table | {"series": tests.series, "flags": np.array(tests.flag_words())}


def _read(database: Database) -> PublishedTests:
    if not database.present:
        raise InputError(
            f"the {database.name} database is not in {data_folder()}: run `frpbond data fetch`, "
            f"or set {FOLDER_VARIABLE} to a folder that holds {database.file_name}"
        )
    if not database.intact:
        raise InputError(
            f"{database.path} does not match its checksum: move it away, then run `frpbond data fetch`"
        )
    tests = database.clean(database.path)
    if database.problem is None:
        return tests
    problem, inputs = get_problem(database.problem), dict(tests.columns)
    measured = inputs.pop(problem.target.name)
    return replace(tests, columns=problem.prepare(inputs) | {problem.target.name: measured})
