"""What the user may say about how a table is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from shlex import quote
from typing import Any

from frpbond.errors import InputError, option

NO_COLUMN = "none"  # as in --column ft=none
HIDDEN_ROWS = ("keep", "skip")


@dataclass(frozen=True)
class ReadOptions:
    """A column is named by its title or by its letter."""

    sheet: str | None = None
    encoding: str | None = None  # UTF-8 unless named
    columns: Mapping[str, str] = field(default_factory=dict)  # our name -> their column, or "none"
    decimal: str | None = None
    skip_bad_rows: bool = False
    ignore_unused: bool = False  # ask nothing about columns and text that are not used
    hidden_rows: str | None = None
    keep_rows: Sequence[int] = ()  # tests, although they seem to sum up other rows
    extra: Sequence[str] = ()  # further inputs: COLUMN, or NAME=COLUMN
    categories: Sequence[str] = ()  # the same, for columns whose numbers are codes
    where: Mapping[str, Any] = field(default_factory=dict)  # column -> value or values; "column!" excludes
    by: str | None = None  # the column that names each row's group

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{flag('--decimal', self.decimal)} is not known: give '.' or ','")
        if self.hidden_rows not in (None, *HIDDEN_ROWS):
            raise InputError(f"{flag('--hidden-rows', self.hidden_rows)} is not known: give keep or skip")
        for name in ("extra", "categories"):
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, (one,))

    @classmethod
    def of(cls, reading: Mapping[str, Any]) -> "ReadOptions":
        """From Python's `reading=`."""
        known = [each.name for each in fields(cls)]
        if unknown := [name for name in reading if name not in known]:
            raise InputError(f"reading has no option {unknown[0]!r}; it has {', '.join(known)}")
        return cls(**reading)


def flag(name: str, value: object = None) -> str:
    """An option of reading, as this user would write it.

    >>> flag("--skip-bad-rows"), flag("--sheet", "May")
    ("reading={'skip_bad_rows': True}", "reading={'sheet': 'May'}")
    """
    keyword = {name.removeprefix("--").replace("-", "_"): True if value is None else value}
    typed = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return option(name if value is None else f"{name} {quote(typed)}", f"reading={keyword}")


def column_flag(ours: str, theirs: str = NO_COLUMN) -> str:
    return option(f"--column {quote(f'{ours}={theirs}')}", f"reading={ {'columns': {ours: theirs}} }")
