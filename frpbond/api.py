"""The functions of `frpbond` itself. Each does what the command of its name does, and raises InputError alike.

`tests` is the path of a CSV file or a workbook, or a mapping or data frame of columns. `reading` takes the fields of
`ReadOptions`: sheet, encoding, columns, decimal and skip_bad_rows.
"""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from frpbond.models.catalogue import find_model
from frpbond.models.model import Model, Prediction
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.problem import Problem

if TYPE_CHECKING:
    from frpbond.tables.source import Source
    from frpbond.tables.specimens import Specimens
    from frpbond.workflows.compare import Comparison
    from frpbond.workflows.design import Design


def predict(
    problem: str,
    specimens: "Source | None" = None,
    /,
    *,
    model: str | Path | Model = RECOMMENDED,
    reading: Mapping[str, Any] | None = None,
    **inputs: Any,
) -> Prediction:
    """Predict from numbers, arrays or text such as "5800psi", which broadcast together, or from a table.

    >>> predict("sheet", model="chen-teng", bc=200, fc=40.1, bf=100, Ef=240, tf=0.1178, Lf=[50, 150]).predicted.round(1)
    array([16.7, 18.1])
    """
    found = find_model(problem, model)
    if specimens is None:
        return found.predict(**inputs)
    from frpbond.tables.specimens import ReadOptions, read_specimens

    table = read_specimens(specimens, found.problem, options=ReadOptions(**reading or {}), given=inputs)
    _warn(table)
    return found.predict_columns(table.columns, row_numbers=table.rows)


def train(
    problem: str,
    tests: "Source",
    *,
    model: str = RECOMMENDED,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    folds: int = 10,
    target: str | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Model:
    """Fit a model. Its card has its error on held-out tests. `target` names a custom table's."""
    from frpbond.workflows.reading import table_name
    from frpbond.workflows.recipes import Recipe
    from frpbond.workflows.train import train

    found, table = _read(problem, tests, target, reading)
    recipe = Recipe(model, settings or {}, seed)
    return train(found, table.columns, table.series, recipe, folds=folds, data=table_name(tests))


def calibrate(
    problem: str,
    tests: "Source",
    *,
    model: str | Path | Model = RECOMMENDED,
    method: str = "bayes",
    settings: Mapping[str, Any] | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Model:
    """Adapt a model to one laboratory's tests, however few."""
    from frpbond.workflows.calibrate import calibrate
    from frpbond.workflows.reading import table_name

    found = find_model(problem, model)
    table = _read(found.problem, tests, None, reading)[1]
    return calibrate(found, table.columns, method, settings, data=table_name(tests))


def compare(
    problem: str,
    tests: "Source",
    *,
    models: Mapping[str, str | Path | Model] | None = None,
    refit: Sequence[str] | None = None,
    seed: int = 0,
    target: str | None = None,
    reading: Mapping[str, Any] | None = None,
) -> "Comparison":
    """Score every equation and shipped model, your own `models` by name, and those in `refit` (default: all)."""
    from frpbond.workflows.compare import REFIT, compare

    found, table = _read(problem, tests, target, reading)
    refit = [refit] if isinstance(refit, str) else refit
    own = {name: find_model(problem, model) for name, model in (models or {}).items()}
    return compare(
        found, table.columns, table.series, models=own, refit=REFIT if refit is None else refit, seed=seed
    )


def design(
    problem: str,
    /,
    *,
    load: float | str,
    gamma: float,
    ffu: float | str | None = None,
    model: str | Path | Model = RECOMMENDED,
    **inputs: Any,
) -> "Design":
    """The least value of the input left out whose 5% fractile, over `gamma`, carries `load` (kN)."""
    from frpbond.workflows.design import design

    return design(find_model(problem, model), inputs, load=load, gamma=gamma, ffu=ffu)


def _read(
    problem: str | Problem, tests: "Source", target: str | None, reading: Mapping[str, Any] | None
) -> "tuple[Problem, Specimens]":
    from frpbond.tables.specimens import ReadOptions
    from frpbond.workflows.reading import read_tests

    found, table = read_tests(problem, tests, target, ReadOptions(**reading or {}))
    _warn(table, depth=4)
    return found, table


def _warn(table: "Specimens", depth: int = 3) -> None:
    for note in table.notes:
        warnings.warn(note, stacklevel=depth)
