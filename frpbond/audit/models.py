"""The shipped files against the checksums recorded when they were built."""

import json
from collections.abc import Iterator
from pathlib import Path

from frpbond.audit.check import Check
from frpbond.models.catalogue import LABORATORIES, SHIPPED_FOLDER, shipped_path
from frpbond.models.storage import checksum
from frpbond.problems import PROBLEMS, get_problem

CHECKSUMS = SHIPPED_FOLDER / "checksums.json"


def shipped_files() -> list[Path]:
    problems = [problem for problem in map(get_problem, PROBLEMS) if problem.shipped]
    return [shipped_path(p.name, name) for p in problems for name in (*p.shipped, LABORATORIES)]


def content_checksum(path: Path) -> str:
    """Computed anew, whatever checksum the file itself claims."""
    return checksum(json.loads(path.read_bytes()))


def checks() -> Iterator[Check]:
    """The deviation is 0 for the very file that was built, and 1 for any other, or none."""
    for path in shipped_files():
        try:
            intact = content_checksum(path) == json.loads(CHECKSUMS.read_bytes())[path.name]
        except (OSError, ValueError, LookupError, AttributeError):
            intact = False
        yield Check(f"{path.stem}: checksum", float(not intact), 0.0)
