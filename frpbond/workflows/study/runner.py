"""Hand a study's runs to an executor, and keep each as it finishes."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, nullcontext
from itertools import islice, product
from pathlib import Path
from queue import SimpleQueue

from frpbond.errors import InputError
from frpbond.workflows.recipes import Progress
from frpbond.workflows.study import journal
from frpbond.workflows.study.plan import Run, Study
from frpbond.workflows.study.results import Results

MAX_IN_FLIGHT = 1024  # enough to keep a large cluster busy, without a queue of the whole study


def run_study(
    study: Study,
    executor: Executor | None = None,
    *,
    file: str | Path | None = None,
    progress: Progress | None = None,
) -> Results:
    """Run here, or on any `concurrent.futures.Executor`. With `file`, runs are saved there and resumed from it."""
    keeping: AbstractContextManager[tuple[Results, Callable[[Run], None] | None]] = (
        journal.appending(file, study.settings()) if file else nullcontext((Results(study.settings()), None))
    )
    with keeping as (results, save):
        # Split by split, so that an unfinished study already compares its models fairly.
        everything = product(range(study.repeats), range(len(study.recipes)))
        wanted = [(model, repeat) for repeat, model in everything if (model, repeat) not in results.runs]
        finished = _as_finished(study, executor, wanted) if executor else (study.run(*key) for key in wanted)
        for run in finished:
            if save:
                save(run)
            results.add(run)
            if progress:
                progress(len(results.runs), study.repeats * len(study.recipes))
    if all("error" in run for run in results.runs.values()):
        raise InputError(f"every run failed: {results.failures()[0][0]}")
    return results


def open_study(path: str | Path) -> Results:
    """The runs in a study file, finished or not."""
    return journal.read(path)[0]


def _as_finished(study: Study, executor: Executor, wanted: Iterable[tuple[int, int]]) -> Iterator[Run]:
    waiting, in_flight = iter(wanted), set[Future[Run]]()
    finished = SimpleQueue[Future[Run]]()
    try:
        while True:
            # A few at a time, so that finished runs are saved while the queue is still filling.
            for key in islice(waiting, min(16, MAX_IN_FLIGHT - len(in_flight))):
                in_flight.add(future := executor.submit(study.run, *key))
                future.add_done_callback(finished.put)
            if not in_flight:
                return
            in_flight.remove(future := finished.get())
            yield future.result()
    finally:
        for future in in_flight:
            future.cancel()
