"""Run a study, or read one back."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from frpbond.errors import InputError
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.tables.specimens import Specimens
from frpbond.workflows.compare import ranking_metric
from frpbond.workflows.executors import executor_for
from frpbond.workflows.recipes import Progress
from frpbond.workflows.study import versions
from frpbond.workflows.study.grid import recipe_grid
from frpbond.workflows.study.journal import appending, read
from frpbond.workflows.study.plan import Study
from frpbond.workflows.study.results import Results, check_metric
from frpbond.workflows.study.tasks import keep_results, resumable
from frpbond.workflows.study.versions import STUDY

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor


def study_tests(
    tests: Specimens,
    *,
    model: "str | Regressor | Sequence[str | Regressor]" = RECOMMENDED,
    settings: Mapping[str, Any] | None = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    metric: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    study_file: str | Path | bool | None = None,
    progress: Progress | None = None,
    **splits: Any,
) -> Results:
    """Plan a study and run it: in this process, in `workers` others, or on a Dask `scheduler`.

    `splits` are the keywords of `Study.plan`. `study_file=True` takes the study's own file in the current folder.
    """
    metric = metric or ranking_metric(tests.problem)
    check_metric(metric)
    values = {name: [value] for name, value in (settings or {}).items()}
    if both := values.keys() & (grid or {}).keys():
        raise InputError(f"{min(both)} is in both the settings and the grid: give it once")
    models = [model] if isinstance(model, str) or not isinstance(model, Sequence) else model
    recipes = recipe_grid(models, {**values, **(grid or {})})
    study = Study.plan(tests.problem, tests.columns, tests.series, recipes, **splits)
    file = default_file(study) if study_file is True else Path(study_file) if study_file else None
    with executor_for(workers, scheduler) as executor:
        results = run_study(study, executor, file=file, progress=progress)
    return replace(results, metric=metric, file=file, reading=tests.reading)


def run_study(
    study: Study,
    executor: Executor | None = None,
    *,
    file: str | Path | None = None,
    progress: Progress | None = None,
) -> Results:
    """Run here, or on any `concurrent.futures.Executor`. With `file`, runs are saved there and resumed from it."""
    with resumable(file), appending(file, STUDY, study.settings()) as journal:
        study = versions.resumed(study, journal, file)
        jobs = (partial(study.run_batch, *batch) for batch in study.batches(done=set(journal.records)))
        keep_results(jobs, executor, journal, progress, total=study.repeats * len(study.recipes))
    results = replace(versions.results_of(journal), metric=ranking_metric(study.problem))
    if all("error" in run for run in results.runs.values()):
        raise InputError(f"every run failed: {results.failures()[0][0]}")
    return results


def open_study(path: str | Path) -> Results:
    """The runs in a study file, finished or not."""
    return versions.results_of(read(path, STUDY))


def default_file(study: Study) -> Path:
    """A file in the current folder that the same study finds again, whichever version of frpbond began it."""
    digest = hashlib.sha256(json.dumps(STUDY.header(study.settings())).encode()).hexdigest()
    named = Path(f"study-{digest[:8]}.jsonl")
    for path in [] if named.exists() else sorted(Path().glob("study-????????.jsonl")):
        with suppress(InputError, OSError, LookupError, TypeError):  # not a file of this study
            if not versions.differences(read(path, STUDY, header_only=True), study):
                return path
    return named
