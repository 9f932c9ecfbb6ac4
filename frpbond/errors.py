"""The one error that bad input raises, and the way in which its message names an option."""

from contextvars import ContextVar

AT_COMMAND = ContextVar("at_command", default=False)


class InputError(ValueError):
    """A value, file or option that cannot be used. The message names it, and the remedy."""


def option(flag: str, keyword: str | None = None) -> str:
    """An option as this user would write it: the flag at the command, and the keyword in Python.

    >>> option("--folds 5"), option("--target NAME"), option("--force"), option("--set log=false", "settings=...")
    ('folds=5', 'target=NAME', 'force=True', 'settings=...')
    """
    if AT_COMMAND.get():
        return flag
    name, _, value = flag.removeprefix("--").partition(" ")
    return keyword or f"{name.replace('-', '_')}={value or True}"
