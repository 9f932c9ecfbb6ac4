"""The functions of `frpbond` itself. Each does what the command of its name does, and raises InputError alike.

`tests` is the path of a CSV file or a workbook, or a mapping or data frame of columns. With it go:

    reading     how to read it: the fields of `ReadOptions`, such as {"sheet": "Tests", "columns": {"Pu": "Load"}}
    where       the rows to keep, as {column: a value, or a list of values}
    extra       further columns to learn from, numbers or categories
    target      the column to predict, in a custom table
    **inputs    the value, for every row, of an input that has no column

A workflow is imported only when it is called, which keeps a first prediction quick.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from frpbond.errors import InputError
from frpbond.models.catalogue import find_model, load
from frpbond.models.model import Model, Prediction
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.results import COLUMN_WIDTH

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor
    from frpbond.tables.source import Source
    from frpbond.workflows.compare import Comparison
    from frpbond.workflows.design import Design
    from frpbond.workflows.explain import Explanation
    from frpbond.workflows.nearest import NearestTests
    from frpbond.workflows.papers.result import PaperResult
    from frpbond.workflows.study import Results

Keywords = Mapping[str, Any] | None
Names = str | Sequence[str]
AnyModel = str | Path | Model


def predict(
    problem: str,
    specimens: "Source | None" = None,
    /,
    *,
    model: AnyModel = RECOMMENDED,
    where: Keywords = None,
    reading: Keywords = None,
    **inputs: Any,
) -> Prediction:
    """Predict from numbers, arrays or text such as "5800psi", which broadcast together, or from a table.

    >>> predict("sheet", model="chen-teng", bc=200, fc=40.1, bf=100, Ef=240, tf=0.1178, Lf=[50, 150]).predicted.round(1)
    array([16.7, 18.1])
    """
    found = find_model(problem, model)
    if specimens is None:
        if where or reading:
            raise InputError("where and reading apply to a table: give one after the problem")
        return found.predict(**inputs)
    from frpbond.workflows.reading import read_table

    table = read_table(found.problem, specimens, reading, where=where, inputs=inputs, with_target=False)
    return found.predict_specimens(table)


def nearest(prediction: Prediction, row: int = 0, count: int = 5) -> "NearestTests":
    """The published tests most like one specimen of a prediction. It needs the literature databases.

    For example, `nearest(predict("bar", db=12, fc=40, Ef=50, l_db=5)).to_frame()` has a row for each of five tests.
    """
    from frpbond.workflows.nearest import nearest_tests

    return nearest_tests(prediction.model.problem, prediction.columns, row, count)


def train(
    problem: str,
    tests: "Source",
    *,
    model: "str | Regressor" = RECOMMENDED,
    settings: Keywords = None,
    seed: int = 0,
    folds: int = 10,
    force: bool = False,
    target: str | None = None,
    extra: Names = (),
    where: Keywords = None,
    reading: Keywords = None,
    **inputs: Any,
) -> Model:
    """Fit a model, named or given as an estimator such as `MARS(max_terms=7)`. Its card has its held-out error.

    A model that errs over twice as much as its base is refused, unless `force` is true.

    >>> tests = {"Lf": [50, 100, 150, 200], "Pu": [14.1, 19.0, 20.2, 20.9]}
    >>> train("sheet", tests, model="chen-teng", bc=200, fc=40, bf=100, Ef=240, tf=0.117).card.rows
    4
    """
    from frpbond.workflows.reading import read_table, table_name
    from frpbond.workflows.recipes import Recipe
    from frpbond.workflows.train import train

    recipe = Recipe.named(model, settings or {}, _whole("seed", seed))
    table = read_table(problem, tests, reading, target, extra, where, inputs=inputs)
    choices: dict[str, Any] = {"folds": _whole("folds", folds), "force": force, "data": table_name(tests)}
    return replace(
        train(table.problem, table.columns, table.series, recipe, **choices), reading=table.reading
    )


def calibrate(
    problem: str,
    tests: "Source",
    *,
    model: AnyModel = RECOMMENDED,
    method: str = "bayes",
    settings: Keywords = None,
    extra: Names = (),
    where: Keywords = None,
    reading: Keywords = None,
    **inputs: Any,
) -> Model:
    """Adapt a model to one laboratory's tests, however few.

    >>> calibrate("sheet", {"Lf": [100, 200], "Pu": [22.5, 25.1]}, bc=200, fc=40, bf=100, Ef=240, tf=0.117)
    <Model 'recommended, calibrated' for sheet>
    """
    from frpbond.workflows.calibrate import calibrate
    from frpbond.workflows.reading import read_table, table_name

    found = find_model(problem, model)
    table = read_table(found.problem, tests, reading, None, extra, where, inputs=inputs)
    adapted = calibrate(
        found,
        table.columns,
        method,
        settings,
        data=table_name(tests),
        problem=table.problem,
        series=table.series,
    )
    return replace(adapted, reading=table.reading)


def compare(
    problem: str,
    tests: "Source",
    *,
    methods: Names | None = None,
    models: Mapping[str, AnyModel] | None = None,
    refit: Names | None = None,
    by: str | None = None,
    beta: float | None = None,
    seed: int = 0,
    target: str | None = None,
    extra: Names = (),
    where: Keywords = None,
    reading: Keywords = None,
    **inputs: Any,
) -> "Comparison":
    """Score the equations, the shipped models, your own `models` by name, and models refitted to these tests.

    `methods` keeps only some. `refit` names those to refit, or is "none". `by` names a column, and scores each
    group of tests apart too. `beta` is a reliability index, for which each method gets a resistance factor.

    >>> tests = {"Lf": [50, 100, 150, 200], "Pu": [14.1, 19.0, 20.2, 20.9]}
    >>> compare("sheet", tests, methods="chen-teng", bc=200, fc=40, bf=100, Ef=240, tf=0.117)
    <Comparison: 1 method on 4 tests, the best being chen-teng with MAPE 12.0%>
    """
    from frpbond.workflows.compare import compare
    from frpbond.workflows.reading import read_table

    if not isinstance(models or {}, Mapping):
        raise InputError('models gives each of your models a name, as in models={"mine": model}')
    own = {str(name): find_model(problem, model) for name, model in (models or {}).items()}
    target = target or next((model.problem.target.name for model in own.values()), None)
    table = read_table(problem, tests, reading, target, extra, where, by, inputs)
    return compare(table, models=own, methods=methods, refit=refit, beta=beta, seed=_whole("seed", seed))


def explain(
    model: AnyModel,
    tests: "Source | None" = None,
    *,
    removal: bool = False,
    seed: int = 0,
    where: Keywords = None,
    reading: Keywords = None,
    **inputs: Any,
) -> "Explanation":
    """How a model's inputs act, at some tests or at typical specimens. `model` is a Model, or what `load` takes.

    `removal` also fits or calibrates the model again with ever fewer inputs.

    >>> explain("sheet/chen-teng").to_frame().set_index("input").sensitivity[["fc", "Ef"]].round(2).tolist()
    [0.25, 0.5]
    """
    from frpbond.workflows.explain import explain
    from frpbond.workflows.reading import read_table

    found = _loaded(model)
    if tests is None and (given := [*inputs, *["where"] * bool(where), *["reading"] * bool(reading)]):
        raise InputError(f"{given[0]} applies to a table of tests: give one after the model")
    table = None if tests is None else read_table(found.problem, tests, reading, where=where, inputs=inputs)
    return explain(found, table, removal=removal, seed=_whole("seed", seed))


def study(
    problem: str,
    tests: "Source",
    *,
    model: "str | Regressor | Sequence[str | Regressor]" = RECOMMENDED,
    settings: Keywords = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    repeats: int = 20,
    split: str = "series",
    test_fraction: float = 0.3,
    seed: int = 0,
    metric: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    study_file: str | Path | None = None,
    target: str | None = None,
    extra: Names = (),
    where: Keywords = None,
    reading: Keywords = None,
    **inputs: Any,
) -> "Results":
    """Score each model, with every combination of the settings in `grid`, over repeated splits.

    It runs in this process, in `workers` others, or on a Dask `scheduler`. With `study_file` it saves its runs
    there, and resumes from them.

    >>> tests = {"Lf": range(50, 250, 10), "Pu": [14 + row / 3 for row in range(20)]}
    >>> specimen = {"bc": 200, "fc": 40, "bf": 100, "Ef": 240, "tf": 0.117}
    >>> study("sheet", tests, model="elm", grid={"hidden": [2, 4]}, repeats=3, **specimen).scores("mape").shape
    (2, 3)
    """
    from frpbond.workflows.reading import read_table
    from frpbond.workflows.study import study_tests

    table = read_table(problem, tests, reading, target, extra, where, inputs=inputs)
    results = study_tests(
        table,
        model=model,
        settings=settings,
        grid=grid,
        repeats=_whole("repeats", repeats),
        split=split,
        test_fraction=test_fraction,
        seed=_whole("seed", seed),
        metric=metric,
        workers=workers,
        scheduler=scheduler,
        study_file=study_file,
    )
    for note in results.notes:
        warnings.warn(note, stacklevel=2)
    return results


def design(
    problem: str,
    /,
    *,
    load: float | str | None = None,
    model: AnyModel | None = None,
    gamma: float | None = None,
    beta: float | None = None,
    solve: str | None = None,
    ffu: float | str | None = None,
    stress: float | str | None = None,
    minimum: bool = True,
    scatter: Keywords = None,
    **inputs: Any,
) -> "Design":
    """The least value of the input left out, or named in `solve`, whose design resistance carries `load`.

    `model` is a code, or a fitted model. Its 5% fractile is divided by `gamma`, or else by the factor that reaches
    the reliability index `beta`.

    >>> design("sheet", load=10, model="cnr-dt200", bc=200, fc=30, bf=100, Ef=240, tf=0.167).solved
    'Lf'
    """
    from frpbond.workflows.design import design

    return design(
        problem,
        inputs,
        load=load,
        model=model,
        gamma=gamma,
        beta=beta,
        solve=solve,
        ffu=ffu,
        stress=stress,
        minimum=minimum,
        scatter=scatter,
    )


def paper(
    name: str,
    *tests: "Source",
    output: str | Path | None = None,
    size: str = "default",
    seed: int = 0,
    figures: str | None = None,
    width: float = COLUMN_WIDTH,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    by: str | None = None,
    where: Keywords = None,
    reading: Keywords = None,
    **inputs: Any,
) -> "PaperResult":
    """Run a paper's whole procedure on your tests, or on substitutes if you give none.

    `durability` takes the prior tests and then the target tests. `output` is a folder for the page and its tables.
    `size` is "quick", "default" or "full", and a full run resumes. `progress` is called with (stage, done, total).

    >>> paper("durability", size="quick")
    <PaperResult: the durability paper on 65 rows of generated data, not measurements>
    """
    from frpbond.report.papers import paper_report
    from frpbond.workflows.papers.sources import PaperTests
    from frpbond.workflows.papers.whole import find_paper
    from frpbond.workflows.reading import read_table

    find_paper(name, len(tests), reading_options=bool(by or where or reading or inputs))
    tables = [
        PaperTests.of_user(read_table(name, t, reading, where=where, by=by, inputs=inputs), t) for t in tests
    ]
    return paper_report(
        name,
        tables,
        output=output,
        size=size,
        seed=_whole("seed", seed),
        figures=figures,
        width=width,
        workers=workers,
        scheduler=scheduler,
        progress=progress,
    )


def export(model: AnyModel, to: str, path: str | Path | None = None) -> str | None:
    """A model as "python", "c" or "excel". It is written to `path` or, without one, returned as text.

    >>> "def predict(" in export("sheet/chen-teng", to="python")
    True
    """
    from frpbond.files import refuse_overwrite
    from frpbond.models.export import export_model

    refuse_overwrite([path], [] if isinstance(model, Model) else [model])
    source = export_model(_loaded(model), to, path)
    return source if path is None else None


def write_report(
    result: "Prediction | Design",
    path: str | Path,
    *,
    units: str = "si",
    project: str = "",
    title: str = "",
    prepared_by: str = "",
    checked_by: str = "",
    date: str = "",
    working: bool = False,
) -> None:
    """Write the calculation sheet of a prediction or a design, as one page of HTML. `units` is "si" or "us".

    `working` adds that of every published equation. The other keywords fill the title block.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     result = predict("sheet", bc=200, fc=40, bf=100, Ef=240, tf=0.117, Lf=150)
    ...     write_report(result, f"{folder}/sheet.html", project="Footbridge")
    """
    from frpbond.report.calculation import write_calculation

    block = {
        "project": project,
        "title": title,
        "prepared_by": prepared_by,
        "checked_by": checked_by,
        "date": date,
    }
    write_calculation(path, result, units, working=working, **block)


def _loaded(model: AnyModel) -> Model:
    return model if isinstance(model, Model) else load(model)


def _whole(name: str, value: int) -> int:
    """NumPy's integers too, which a model file could not hold."""
    if not isinstance(value, Integral) or value < 0:
        raise InputError(f"{name} is {value!r}: give a whole number of 0 or more")
    return int(value)
