"""A file that keeps long work: a line of JSON with the settings, then a line for each result as it comes."""

import errno
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import FileIO
from pathlib import Path
from typing import Any

from frpbond.errors import InputError
from frpbond.files import check_output

Key = tuple[int, ...]
Record = dict[str, Any]

MAX_LINE_BYTES = 2**24
LOCKED_BYTE = 2**31 - 2  # on Windows a lock also bars readers, so it lies beyond the records
NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)  # as some clusters' file systems answer


@dataclass(frozen=True)
class Format:
    """`key(record, settings)` says which task a record answers, and raises if the record is damaged."""

    name: str
    version: int
    key: Callable[[Record, Record], Key]

    def header(self, settings: Record) -> Record:
        return {"format": self.name, "version": self.version, "study": settings}


@dataclass
class Journal:
    """What a file holds. Without a file, the records are kept only here."""

    version: int
    settings: Record
    records: dict[Key, Record] = field(default_factory=dict)  # by task, so that none counts twice
    size: int = 0  # the bytes of the whole lines
    file: FileIO | None = None

    def append(self, key: Key, record: Record) -> None:
        if self.file:
            self.size = _write_line(self.file, self.size, record)
        self.records[key] = record

    def differences(self, settings: Record) -> list[str]:
        """The protocol only puts the other settings into words, and so does not count."""
        return [name for name in settings if name != "protocol" and settings[name] != self.settings.get(name)]


def read(path: str | Path, form: Format, header_only: bool = False) -> Journal:
    """A last line that a crash cut short is left out."""
    with Path(path).open("rb") as file:
        lines = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
        journal = Journal(*_header(path, next(lines, b""), form), size=file.tell())
        for number, line in enumerate(lines, 2):
            if header_only or (not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES):
                break
            try:
                record = json.loads(line)
                journal.records[form.key(record, journal.settings)] = record
            except (ValueError, LookupError, TypeError, RecursionError) as error:
                raise InputError(
                    f"line {number} of the study file {path} is damaged: delete that line, and its run is repeated"
                ) from error
            journal.size += len(line)
    return journal


@contextmanager
def appending(path: str | Path | None, form: Format, settings: Record) -> Iterator[Journal]:
    """Begin the file or take it up again, and keep every other study out of it meanwhile."""
    if not path:
        yield Journal(form.version, settings)
        return
    if check_output(path).exists() and not Path(path).is_file():
        raise InputError(f"{path} is not a frpbond study file: name another")
    with FileIO(path, "a") as file:
        _lock(file, path)
        if file.seek(0, 2) == 0:
            _write_line(file, 0, form.header(settings))
        journal = read(path, form)
        journal.file = file
        yield journal


def _write_line(file: FileIO, size: int, record: Record) -> int:
    """Write after the first `size` bytes, and return the new size. A write that fails leaves no part behind."""
    line = json.dumps(record, allow_nan=False).encode() + b"\n"
    try:
        if file.seek(0, 2) > size:  # a line that a crash cut short
            file.truncate(size)
        written = 0
        while written < len(line):
            written += file.write(line[written:])
    except OSError as error:
        with suppress(OSError):
            file.truncate(size)
        raise OSError(error.errno, error.strerror, str(file.name)) from error
    return size + len(line)


def _lock(file: FileIO, path: str | Path) -> None:
    """The system releases the lock when the file is closed, however the process ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(LOCKED_BYTE)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        raise InputError(
            f"{path} is in use by a study that is still running: let that one finish, or name another study file"
        ) from error
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise


def _header(path: str | Path, first_line: bytes, form: Format) -> tuple[int, Record]:
    try:
        header = json.loads(first_line)
        version, settings = header["version"], dict(header["study"])
        is_ours = header["format"] == form.name and version >= 1 and first_line.endswith(b"\n")
    except (ValueError, LookupError, TypeError, RecursionError):
        is_ours = False
    if not is_ours:
        raise InputError(f"{path} is not a frpbond study file: name another")
    if version > form.version:
        raise InputError(f"{path} has format version {version}, newer than this frpbond: upgrade frpbond")
    return version, settings
