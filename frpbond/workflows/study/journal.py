"""The study file: a line of JSON with the settings, then a line for each run, appended as it finishes."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from frpbond.errors import InputError
from frpbond.files import replacing
from frpbond.workflows.study.plan import METRICS, Run
from frpbond.workflows.study.results import Results

FORMAT = "frpbond-study"
VERSION = 1
MAX_LINE_BYTES = 2**24


def read(path: str | Path) -> tuple[Results, int]:
    """The saved runs, and the bytes that hold them. A last line cut short by a crash is left out."""
    with Path(path).open("rb") as file:
        lines = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
        results = Results(_settings(path, next(lines, b"")))
        whole = file.tell()
        for number, line in enumerate(lines, 2):
            if not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                break
            try:
                results.add(_checked(json.loads(line), results))
            except (ValueError, LookupError, TypeError, RecursionError) as error:
                raise InputError(
                    f"line {number} of the study file {path} is damaged: delete that line, and its run is repeated"
                ) from error
            whole += len(line)
    return results, whole


@contextmanager
def appending(path: str | Path, settings: dict[str, Any]) -> Iterator[tuple[Results, Callable[[Run], None]]]:
    """Begin the file or take it up again. Yields the runs so far, and a function that saves one more."""
    if not Path(path).exists():
        with replacing(path) as temporary:
            temporary.write_bytes(_line({"format": FORMAT, "version": VERSION, "study": settings}))
    results, whole = read(path)
    # The protocol only puts the other settings into words.
    differing = [key for key in settings if key != "protocol" and settings[key] != results.settings.get(key)]
    if differing:
        raise InputError(
            f"{path} holds a study with other {' and '.join(differing)}: repeat the command that began it, "
            "or name another study file"
        )
    with Path(path).open("ab") as file:
        file.truncate(whole)

        def save(run: Run) -> None:
            file.write(_line(run))
            file.flush()

        yield results, save


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, allow_nan=False).encode() + b"\n"


def _settings(path: str | Path, first_line: bytes) -> dict[str, Any]:
    try:
        header = json.loads(first_line)
        is_ours, is_newer, settings = header["format"] == FORMAT, header["version"] > VERSION, header["study"]
    except (ValueError, LookupError, TypeError, RecursionError):
        is_ours = False
    if not is_ours:
        raise InputError(f"{path} is not a frpbond study file: name another")
    if is_newer:
        raise InputError(
            f"{path} has format version {header['version']}, newer than this frpbond: upgrade frpbond"
        )
    return settings


def _checked(run: Run, results: Results) -> Run:
    if run["model"] not in range(len(results.settings["models"])):
        raise ValueError("no such model")
    if run["repeat"] not in range(results.settings["repeats"]):
        raise ValueError("no such split")
    if "error" not in run:
        for side in ("train", "test"):
            if not all(isinstance(run[side][metric], float | None) for metric in METRICS):
                raise ValueError("a score is no number")
    return run
