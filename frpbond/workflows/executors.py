"""Where fits can run: on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from frpbond.errors import InputError, option
from frpbond.workflows import cluster

ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
MAX_WORKERS = 1024
MAX_WINDOWS_WORKERS = 61  # all that one process can wait for there


class _PoolOnDemand(Executor):
    """Work that turns out to be quick asks nothing of the system: no processes, and no semaphores."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.pool: Executor | None = None

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if self.pool is None:
            self.pool = ProcessPoolExecutor(
                self.workers, multiprocessing.get_context("spawn"), _follow_parent
            )
        with _ctrl_c_deferred():  # a worker inherits this, and so cannot be interrupted while it starts
            future = self.pool.submit(function, *args, **kwargs)
        # When a worker dies, Python 3.11's pool fails the cancelled futures too, and prints a traceback for it.
        future.set_exception = partial(cluster.fail, future)  # type: ignore[method-assign]
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self.pool:
            self.pool.shutdown(wait, cancel_futures=cancel_futures)


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_WORKERS)


def failure_reason(error: BrokenExecutor) -> str:
    if isinstance(error, cluster.ClusterError):
        return str(error)
    return "a worker died, perhaps for lack of memory: free some, or use fewer workers"


def executor_for(workers: int | None, scheduler: str | None) -> AbstractContextManager[Executor | None]:
    """A cluster, a pool, or with neither None, which means this process."""
    if scheduler and workers is not None:
        raise InputError(f"give {option('--workers N')} or {option('--scheduler ADDRESS')}, but not both")
    if scheduler:
        return dask_cluster(scheduler)
    return nullcontext() if workers is None else local_pool(workers)


@contextmanager
def local_pool(workers: int | None = None) -> Iterator[Executor]:
    """One process for each core, with one BLAS thread each.

    The processes start afresh and import the main module, so a script needs `if __name__ == "__main__":`.
    """
    if workers is None:
        workers = core_count()
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers is {workers}: give 1 to {MAX_WORKERS}")
    if sys.platform == "win32":
        workers = min(workers, MAX_WINDOWS_WORKERS)
    environment, others = os.environ.copy(), set(multiprocessing.active_children())
    os.environ.update(ONE_THREAD)  # BLAS reads these once, as a process loads it
    pool = _PoolOnDemand(workers)
    try:
        yield pool
    except BrokenExecutor as error:
        raise InputError(failure_reason(error)) from error
    finally:
        children = set(multiprocessing.active_children()) - others
        pool.shutdown(wait=False, cancel_futures=True)
        for child in children:  # a fit that nobody waits for may take minutes
            child.terminate()
        for name in ONE_THREAD:
            del os.environ[name]
        os.environ.update({name: environment[name] for name in ONE_THREAD if name in environment})


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """The workers of a running Dask scheduler, which hands a dead worker's runs to the others."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("a scheduler needs the dask extra: pip install 'frpbond[dask]'") from error
    with cluster.without_dask_logs():
        try:
            client = Client(address, timeout=cluster.CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {address}: start one with `dask scheduler`, and the study "
                "begins or resumes"
            ) from error
        try:
            with cluster.Cluster(client, address) as executor:
                yield executor
        except BrokenExecutor as error:
            raise InputError(failure_reason(error)) from error
        finally:
            with suppress(OSError):  # a scheduler that is gone cannot be told
                client.close()  # type: ignore[no-untyped-call]
