"""Hand work to an executor, keep each result as it comes, and say how to resume if anything fails."""

import errno
import json
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from frpbond.errors import InputError
from frpbond.workflows.executors import failure_reason
from frpbond.workflows.recipes import Progress
from frpbond.workflows.study.journal import Format, Journal, Key, Record, appending

Result = TypeVar("Result")

MAX_IN_FLIGHT = 1024  # enough to keep a large cluster busy, without a queue of the whole study
DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
TASKS = Format("frpbond-tasks", 1, lambda record, _: _task_key(**record))


def run_tasks(
    function: Callable[..., Any],
    keys: Sequence[Key],
    executor: Executor | None = None,
    *,
    file: str | Path | None = None,
    settings: Record | None = None,
    progress: Progress | None = None,
) -> dict[Key, Any]:
    """`function(*key)` for each key. It returns JSON values, without NaN.

    With `file`, each result is saved there and is not computed again. A file begun with other `settings` is refused.

    >>> run_tasks(pow, [(2, 3), (3, 2)])
    {(2, 3): 8, (3, 2): 9}
    """
    described = json.loads(json.dumps(settings or {}))
    with resumable(file), appending(file, TASKS, described) as journal:
        refuse_other_settings(file, journal.differences(described))
        jobs = [partial(_task, function, key) for key in keys if key not in journal.records]
        keep_results(jobs, executor, journal, progress, total=len(keys))
    return {key: journal.records[key]["result"] for key in keys}


def keep_results(
    jobs: Iterable[Callable[[], dict[Key, Record]]],
    executor: Executor | None,
    journal: Journal,
    progress: Progress | None,
    total: int,
) -> None:
    """Run the jobs, and append those of their records that the journal lacks."""
    with closing(_as_finished(jobs, executor) if executor else (job() for job in jobs)) as finished:
        for records in finished:
            for key, record in records.items():
                if key not in journal.records:
                    journal.append(key, record)
                    if progress:
                        progress(len(journal.records), total)


@contextmanager
def resumable(file: str | Path | None) -> Iterator[None]:
    """Turn a failure of the disk or of the workers into one message, which says what is kept."""
    kept = f"The finished runs are saved in {file}: repeat the same command, and the study resumes"
    if not file:
        kept = "Nothing was saved: with a study file, a study resumes where it stopped"
    try:
        yield
    except BrokenExecutor as error:
        raise InputError(f"{failure_reason(error)}. {kept}") from error
    except MemoryError as error:
        raise InputError(f"out of memory: use fewer workers. {kept}") from error
    except OSError as error:
        if error.errno not in DISK_FAILURES:
            raise
        raise InputError(
            f"cannot write {error.filename or 'to the disk'}: {error.strerror}. {kept}"
        ) from error


def refuse_other_settings(file: str | Path | None, differences: list[str]) -> None:
    if differences:
        raise InputError(
            f"{file} holds a study with other {' and '.join(differences)}: repeat the command that began it, "
            "or name another study file"
        )


def _task(function: Callable[..., Any], key: Key) -> dict[Key, Record]:
    return {key: {"key": key, "result": function(*key)}}


def _task_key(key: list[int], result: Any) -> Key:
    return tuple(map(int, key))


def _as_finished(jobs: Iterable[Callable[[], Result]], executor: Executor) -> Generator[Result, None, None]:
    waiting, in_flight = iter(jobs), set[Future[Result]]()
    finished = SimpleQueue[Future[Result]]()
    try:
        while True:
            # A few at a time, so that finished runs are saved while the queue is still filling.
            for job in islice(waiting, min(16, MAX_IN_FLIGHT - len(in_flight))):
                in_flight.add(future := executor.submit(job))
                future.add_done_callback(finished.put)
            if not in_flight:
                return
            in_flight.remove(future := finished.get())
            yield future.result()
    finally:
        for future in in_flight:
            future.cancel()
