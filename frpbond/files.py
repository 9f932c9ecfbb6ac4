"""Write a file whole or not at all, and never over an input."""

import errno
import os
import shutil
import signal
import stat
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from frpbond.errors import InputError


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path to write. It takes the place of `path` only if the block succeeds.

    A symbolic link is followed, and an earlier file's permissions are kept. A device or a pipe, such as
    /dev/stdout, cannot be replaced: it is sent the finished file.
    """
    path = check_output(path)
    stream = _is_standard_output(path) or (path.exists() and not path.is_file())
    try:
        with _unwinding_on_termination(), (_sending if stream else _renaming)(path) as temporary:
            yield temporary
    except OSError as error:
        if error.errno and (error.filename is None or _TEMPORARY in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error  # the name that the user knows
        raise


def check_output(name: str | Path) -> Path:
    """The path, if a file could be written there."""
    path = Path(name)
    if str(path) == "-":
        raise InputError("this output cannot go to standard output: name a file in place of -")
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file to write")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
    return path


def refuse_overwrite(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that is also an input or another output, under any name. None is ignored.

    "-" is standard input or output.
    """
    read = {_identity(source) for source in inputs if source is not None}
    written = set()
    for output in outputs:
        if output is None or str(output) == "-" or (identity := _identity(output)) is None:
            continue
        if identity in read:
            raise InputError(f"the output {output} is also an input: choose another name")
        if identity in written:
            raise InputError(f"{output} is named for two outputs: choose another name for one")
        written.add(identity)


_TEMPORARY = ".frpbond-"
_TERMINATING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def _unwinding_on_termination() -> Iterator[None]:
    """Let the block clean up before a signal ends the process. A program's own handler is left in place."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second signal must not break into the cleaning
            raise SystemExit(128 + number)

    in_main_thread = threading.current_thread() is threading.main_thread()  # no other may set a handler
    numbers = [n for n in _TERMINATING if in_main_thread and signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in numbers:
            signal.signal(number, unwind)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def _renaming(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    earlier = target.exists()
    if earlier and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    temporary = target.with_name(f"{_TEMPORARY}{os.urandom(6).hex()}{path.suffix}")
    try:
        temporary.touch(0o600 if earlier else 0o666, exist_ok=False)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())  # a full disk may show only now
        if earlier:
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def _sending(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_TEMPORARY) as folder:
        temporary = Path(folder, f"output{path.suffix}")
        temporary.touch()
        yield temporary
        sys.stdout.flush()
        # Opening standard output anew would wipe a file that it is appending to.
        device = os.fdopen(os.dup(1), "wb") if _is_standard_output(path) else path.open("wb")
        with device, temporary.open("rb") as finished:
            shutil.copyfileobj(finished, device)


def _is_standard_output(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False


def _identity(path: str | Path) -> tuple[int, int] | str | None:
    """What two names of one file share. None for a device or a pipe, which holds nothing to lose."""
    try:
        status = os.fstat(0) if str(path) == "-" else Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
