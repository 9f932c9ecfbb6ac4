"""The one way in which a contender is timed."""

import resource
import time
from collections.abc import Callable
from importlib.metadata import version
from statistics import fmean
from typing import Any

Measurement = dict[str, Any]

SEEDS = range(3)  # one timing each
MIN_SECONDS = 0.2  # a shorter call is repeated until this has passed, and the time shared out
LONG_JOB = 3.0  # seconds, after which a whole job is not repeated


class Missing(Exception):
    """A peer that is not a Python package is not installed, or a database has not been fetched."""


def cpu_seconds() -> float:
    """Of all this process's threads, and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(
    work: Callable[[int], Any],
    error: Callable[[Any], float] | None = None,
    package: str | None = None,
    units: Callable[[Any], int] = lambda _: 1,
) -> Measurement:
    """The least time of `work(seed)`, the mean `error` of what it returns, and the package's version.

    The time is for one of the result's `units` of work.
    """
    times, errors = [], []
    for seed in SEEDS:
        start, calls = cpu_seconds(), 0
        while not calls or cpu_seconds() - start < MIN_SECONDS:
            result = None  # so that two results never add up in the peak memory
            result, calls = work(seed), calls + 1
        times.append((cpu_seconds() - start) / calls / units(result))
        if error:
            errors.append(error(result))
    measured = {"seconds": min(times), "versions": {package: version(package)} if package else {}}
    return measured | ({"error": fmean(errors)} if errors else {})


def waited(job: Callable[[], Any], repeats: int = 3) -> Measurement:
    """The least time by the clock that a user waits for a whole job, which may start other processes."""
    times: list[float] = []
    while len(times) < min(repeats, len(SEEDS)) and sum(times) < LONG_JOB:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return {"seconds": min(times)}
