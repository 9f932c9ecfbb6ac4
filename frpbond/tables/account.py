"""The account of how a table was read. Every command prints it, and every result carries it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class UsedColumn(NamedTuple):
    name: str  # of the input, or the part that the column plays, such as "series"
    column: str  # its letter
    title: str
    unit: str  # in which its bare numbers were read
    levels: Sequence[str] = ()  # of a category of the user's own


class UnusedColumn(NamedTuple):
    column: str
    title: str
    reason: str


class UnusedRows(NamedTuple):
    rows: str  # as a spreadsheet numbers them, such as "3-5, 9"
    reason: str


class UnusedSheet(NamedTuple):
    sheet: str
    reason: str


class Supplied(NamedTuple):
    """An input that has no column of its own."""

    name: str
    value: str  # in words


_ENTRIES: dict[str, Any] = {
    "columns": UsedColumn,
    "derived": Supplied,
    "given": Supplied,
    "assumed": Supplied,
    "unused_columns": UnusedColumn,
    "unused_rows": UnusedRows,
    "unused_sheets": UnusedSheet,
}
MAX_LISTED = 30  # entries on one line; `to_dict` has them all


@dataclass(frozen=True, repr=False)
class Reading:
    source: str  # the file's name without its folder, and the sheet's
    header_row: int  # 0 if there is none
    rows: int  # how many were used
    columns: tuple[UsedColumn, ...] = ()
    derived: tuple[Supplied, ...] = ()  # from what was recorded in their place
    given: tuple[Supplied, ...] = ()  # by a flag or a keyword, for every row
    assumed: tuple[Supplied, ...] = ()
    unused_columns: tuple[UnusedColumn, ...] = ()
    unused_rows: tuple[UnusedRows, ...] = ()
    unused_sheets: tuple[UnusedSheet, ...] = ()

    def lines(self) -> list[str]:
        listed = {
            "Columns": list(map(_used, self.columns)),
            "Derived": [f"{name} = {value}" for name, value in self.derived],
            "Given for every row": [f"{name} = {value}" for name, value in self.given],
            "Assumed": _grouped(self.assumed, "{} = {}"),
            "Columns not used": _grouped((_titled(c.column, c.title), c.reason) for c in self.unused_columns),
            "Rows not used": _grouped(self.unused_rows),
            "Sheets not used": _grouped((repr(sheet), reason) for sheet, reason in self.unused_sheets),
        }
        header = f"under the header in row {self.header_row}" if self.header_row else "which has no header"
        details = [f"{label}: {'; '.join(_capped(entries))}." for label, entries in listed.items() if entries]
        return [f"{self._summary}, {header}.", *details]

    def to_dict(self) -> dict[str, Any]:
        entries = {key: [_plain(entry) for entry in getattr(self, key)] for key in _ENTRIES}
        return {"source": self.source, "header_row": self.header_row, "rows": self.rows, **entries}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Reading":
        entries = {
            key: tuple(kind(**_frozen(entry)) for entry in saved[key]) for key, kind in _ENTRIES.items()
        }
        return cls(saved["source"], saved["header_row"], saved["rows"], **entries)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        return f"<Reading: {self._summary}>"

    @property
    def _summary(self) -> str:
        return f"Read {self.rows:,} row{'s' * (self.rows != 1)} of {self.source}"


def _plain(entry: Any) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in entry._asdict().items()}


def _frozen(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}


def _used(entry: UsedColumn) -> str:
    text = f"{entry.name} from {_titled(entry.column, '' if entry.title == entry.name else entry.title)}"
    if entry.levels:
        return f"{text} as a category ({', '.join(_capped(entry.levels))})"
    stated = not entry.unit or entry.title.endswith((f"({entry.unit})", f"[{entry.unit}]"))
    return text if stated else f"{text} in {entry.unit}"


def _grouped(entries: Iterable[tuple[str, str]], pattern: str = "{} ({})") -> list[str]:
    """Names that share a remark stand together."""
    groups: dict[str, list[str]] = {}
    for name, remark in entries:
        groups.setdefault(remark, []).append(name)
    return [pattern.format(", ".join(_capped(names)), remark) for remark, names in groups.items()]


def _capped(entries: Sequence[str]) -> list[str]:
    return [*entries[:MAX_LISTED], *[f"and {len(entries) - MAX_LISTED} more"] * (len(entries) > MAX_LISTED)]


def _titled(column: str, title: str) -> str:
    return f"{column} {title if len(title) <= 40 else title[:37] + '...'!r}" if title else column
