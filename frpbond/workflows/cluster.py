"""An executor on a Dask cluster that fails when the cluster does, where Dask's own would wait for ever."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

CONNECT_SECONDS = 10  # for the scheduler to answer
WORKER_SECONDS = 30  # for a worker to start, or to be restarted
POLL_SECONDS = 0.5


class ClusterError(BrokenExecutor):
    """The message says what failed, and the remedy."""


class Cluster(Executor):
    """While there is work, a thread asks the scheduler for its workers. Without them, all pending work fails."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._scheduler_lost = f"the Dask scheduler at {address} no longer answers: start it again"
        self._pending: set[Future[Any]] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future = Future[Any]()
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        try:
            remote = self._client.submit(partial(function, *args, **kwargs), pure=False)
        except Exception:
            if self._client.status == "running":
                future.cancel()
                raise
            fail(future, ClusterError(self._scheduler_lost))  # results that came earlier can still be read
        else:
            self._client.loop.add_callback(self._pass_on, future, remote)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Closing the client then withdraws whatever work is left."""
        self._closed.set()

    async def _pass_on(self, future: Future[Any], remote: Any) -> None:
        """Dask's own executor misreads a result whose worker dies just after it is fetched."""
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        try:
            result = await remote
        except (CancelledError, asyncio.CancelledError, CommClosedError):
            fail(future, ClusterError(self._scheduler_lost))
        except KilledWorker as error:
            reason = (
                f"one task killed its worker {error.allowed_failures + 1} times, perhaps for lack of memory"
            )
            fail(future, ClusterError(f"{reason}: give the workers more"))
        except BaseException as error:
            fail(future, error)
        else:
            with suppress(InvalidStateError):
                future.set_result(result)

    def _watch(self) -> None:
        last_worker = time.monotonic()
        while not self._closed.wait(POLL_SECONDS):
            try:
                if not self._pending or self._client.nthreads(callback_timeout=CONNECT_SECONDS):
                    last_worker = time.monotonic()
                reason = f"the Dask scheduler has no workers: start some with `dask worker {self._address}`"
            except Exception:  # a closed client and a broken connection raise many kinds
                reason = self._scheduler_lost
            if time.monotonic() - last_worker > WORKER_SECONDS:
                for future in self._pending.copy():
                    fail(future, ClusterError(reason))


def fail(future: Future[Any], error: BaseException) -> None:
    """`set_exception`, unless the future was cancelled or has failed already."""
    with suppress(InvalidStateError):
        Future.set_exception(future, error)


@contextmanager
def without_dask_logs() -> Iterator[None]:
    """The client logs a lost scheduler with tracebacks, which say no more than our one message."""
    loggers = [
        logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado.application")
    ]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
