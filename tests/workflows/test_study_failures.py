"""Whatever fails under a study, there is one message, and the study resumes. Dask stays on the loopback address."""

import errno
import io
import os
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor
from functools import partial
from types import SimpleNamespace

import pytest

from frpbond import InputError
from frpbond.problems import get_problem
from frpbond.workflows import cluster, executors
from frpbond.workflows.study import (
    Study,
    dask_cluster,
    journal,
    local_pool,
    open_study,
    recipe_grid,
    run_study,
)
from frpbond.workflows.study.tasks import run_tasks

RESUMES = "repeat the same command, and the study resumes"


@pytest.fixture(scope="module")
def plan(sheet_tests):
    recipes = recipe_grid(["elm"], {"base": ["none"]})
    return partial(
        Study.plan, get_problem("sheet"), sheet_tests.columns, sheet_tests.series, recipes, repeats=60
    )


@pytest.fixture
def file(tmp_path):
    return tmp_path / "study.jsonl"


def when(count, action):
    """A progress callback that acts once."""
    return lambda done, total: action() if done == count else None


def assert_resumes(study, file):
    assert len(open_study(file).runs) < study.repeats
    assert run_study(study, file=file).runs == run_study(study).runs
    assert len(file.read_text().splitlines()) == 1 + study.repeats


@pytest.mark.parametrize("room", [100, 3000])
def test_a_full_disk(plan, file, monkeypatch, room):
    class Filling(io.FileIO):
        def write(self, data):
            if (left := room - os.fstat(self.fileno()).st_size) <= 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[:left])

    with monkeypatch.context() as patch, pytest.raises(InputError, match=f"jsonl: No space left.*{RESUMES}"):
        patch.setattr(journal, "FileIO", Filling)
        run_study(plan(), file=file)
    assert file.read_bytes()[-1:] in (b"", b"\n")
    assert run_study(plan(), file=file).runs == run_study(plan()).runs == open_study(file).runs


def test_a_disk_that_fills_with_the_table(command, examples, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    words = f"study sheet {examples}/sheet_tests.csv --model chen-teng --repeats 2 --workers 1 -o scores.csv"
    last = command(words, status=2).splitlines()[-1]
    assert last.startswith("frpbond: cannot write scores.csv: No space left") and last.endswith(RESUMES)


def test_a_second_study_is_refused_while_the_first_has_the_file(plan, file):
    def start_others():
        for seed in (0, 1):
            with pytest.raises(InputError, match="in use"):
                run_study(plan(seed=seed), file=file)
        assert len(open_study(file).runs) == 3  # reading is allowed

    assert run_study(plan(), file=file, progress=when(3, start_others)).runs == open_study(file).runs
    with pytest.raises(InputError, match="other seed"):
        run_study(plan(seed=1), file=file)


def test_the_lock_on_windows_is_on_a_byte_beyond_the_records(plan, file, monkeypatch):
    locked = []

    def locking(descriptor, mode, count):
        if locked:
            raise PermissionError(errno.EACCES, "Permission denied")
        locked.append(os.lseek(descriptor, 0, os.SEEK_CUR))

    monkeypatch.setattr(journal, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    assert run_study(plan(), file=file).runs == open_study(file).runs
    assert locked[0] > 1000 * file.stat().st_size
    with pytest.raises(InputError, match="in use"):
        run_study(plan(), file=file)


@pytest.mark.parametrize(
    ("platform", "asked", "given"), [("win32", None, 61), ("win32", 99, 61), ("linux", None, 128)]
)
def test_windows_gets_at_most_61_workers(monkeypatch, platform, asked, given):
    monkeypatch.setattr(executors, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(128), raising=False)
    with local_pool(asked) as pool:
        assert pool.workers == given


def test_a_task_that_kills_a_local_worker(file):
    with local_pool(1) as pool, pytest.raises(InputError, match=f"a worker died.*{RESUMES}"):
        run_tasks(os._exit, [(1,)], pool, file=file)


def test_a_worker_that_dies_beside_cancelled_work_prints_no_traceback(monkeypatch):
    monkeypatch.setattr(threading, "excepthook", (uncaught := []).append)
    with local_pool(1) as pool:
        pool.submit(os._exit, 1)
        *_, cancelled, last = [pool.submit(abs, number) for number in range(9)]
        assert cancelled.cancel()
        assert isinstance(last.exception(timeout=60), BrokenExecutor)
    assert uncaught == []


@pytest.fixture
def dask(tmp_path, monkeypatch):
    """Starts a scheduler. `dask.worker()` starts a worker, which nothing restarts, and waits for it."""
    from distributed import Client

    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.05)
    started, contact = [], tmp_path / "scheduler.json"

    def start(*words):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *common, "--scheduler-file", contact]
        settings = {
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1",
            "DASK_TEMPORARY_DIRECTORY": str(tmp_path),
        }
        started.append(subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.DEVNULL))
        return started[-1]

    def workers(count):
        processes = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(count)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return processes

    try:
        scheduler = start("scheduler", "--port", "0")
        with Client(scheduler_file=str(contact), set_as_default=False, timeout=120) as client:
            address = client.scheduler.address
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_no_workers_then_the_last_one_dying_then_a_killed_scheduler(plan, file, dask, monkeypatch, capfd):
    """One cluster serves all three, as it is slow to start."""
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.5)
    study = plan(repeats=300)

    def fails(reason, progress=None):
        with pytest.raises(InputError, match=f"{reason}.*{RESUMES}"), dask_cluster(dask.address) as executor:
            run_study(study, executor, file=file, progress=progress)
        return len(open_study(file).runs)

    assert fails("has no workers") == 0
    saved = fails("has no workers", when(3, dask.workers(1)[0].kill))
    assert saved >= 3
    dask.workers(1)
    assert fails("no longer answers", when(saved + 3, dask.scheduler.kill)) >= saved + 3
    assert capfd.readouterr().err == ""
    assert_resumes(study, file)


def test_one_dead_worker_is_survived_but_not_a_task_that_keeps_killing_them(plan, file, dask, tmp_path):
    victim, *_ = dask.workers(3)
    with dask_cluster(dask.address) as executor:
        assert run_study(plan(), executor, progress=when(3, victim.kill)).runs == run_study(plan()).runs
        with pytest.raises(ZeroDivisionError):
            executor.submit(divmod, 1, 0).result()
        with pytest.raises(InputError, match=f"killed its worker 2 times.*{RESUMES}"):
            run_tasks(os._exit, [(1,)], executor, file=file)
