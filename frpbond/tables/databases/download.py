"""Download a pinned database. Nothing else in frpbond downloads anything."""

import time
from http.client import HTTPException
from urllib.error import URLError
from urllib.request import urlopen

from frpbond.errors import InputError, option
from frpbond.files import replacing
from frpbond.tables.databases.origins import FOLDER_VARIABLE, Database

TIMEOUT = 30.0  # seconds


def fetch(database: Database, mirror: str | None = None, timeout: float = TIMEOUT) -> bool:
    """Put the file in the data folder, unless it is there. Returns whether it was downloaded.

    A mirror is the address of a folder that holds the files under our names. Only the pinned bytes are kept.
    """
    if mirror is not None and not mirror.startswith(("http://", "https://")):
        raise InputError(
            f"the mirror {mirror!r} must start with http:// or https://; "
            f"for a folder on this machine, set {FOLDER_VARIABLE}"
        )
    if database.intact:
        return False
    if database.path.exists():  # the folder may be the user's own, and this file their work
        raise InputError(
            f"{database.path} is not the pinned {database.name} database: move it away, then fetch"
        )
    address = database.origin if mirror is None else f"{mirror.rstrip('/')}/{database.file_name}"
    try:
        content = _download(address, database.size + 1, timeout)
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if type(error) is URLError else error
        raise InputError(f"cannot fetch {address} ({reason}): {_retry()}") from error
    if not database.matches(content):
        raise InputError(
            f"{address} does not match the checksum of the {database.name} database, so it was not kept: "
            + _retry()
        )
    database.path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(database.path) as temporary:
        temporary.write_bytes(content)
    return True


def _download(address: str, max_bytes: int, timeout: float) -> bytes:
    """The socket's time-out ends a silence, and the deadline ends a trickle."""
    deadline, content = time.monotonic() + timeout, b""
    with urlopen(address, timeout=timeout) as response:
        while len(content) < max_bytes and (piece := response.read1(max_bytes - len(content))):
            content += piece
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
    return content


def _retry() -> str:
    return f"try again, or name a mirror with {option('--from URL', 'mirror=URL')}"
