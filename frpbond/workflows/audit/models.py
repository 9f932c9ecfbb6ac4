"""The shipped models against the checksums recorded when they were built."""

import json
from collections.abc import Iterator

from frpbond.errors import InputError
from frpbond.models import catalogue
from frpbond.models.storage import load
from frpbond.workflows.audit.check import Check


def checks() -> Iterator[Check]:
    """The deviation is 0 for the very model that was built, and 1 for any other, or none."""
    for problem, names in catalogue.SHIPPED.items():
        for name in names:
            path = catalogue.shipped_path(problem, name)
            try:
                recorded = json.loads(path.with_name("checksums.json").read_bytes())[path.name]
                intact = load(path).checksum == recorded
            except (InputError, OSError, ValueError, KeyError):
                intact = False
            yield Check(f"{problem} {name}: checksum", float(not intact), 0.0)
