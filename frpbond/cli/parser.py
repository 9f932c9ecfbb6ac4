"""An argument parser that is filled in only when it is used, so that one command does not load the others."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from frpbond.errors import InputError


class Parser(argparse.ArgumentParser):
    """`configure(parser)` adds the arguments just before parsing. It may look at the `words` to be parsed."""

    def __init__(self, configure: Callable[["Parser"], None] | None = None, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)
        self._configure = configure
        self.words: Sequence[str] = ()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._configure:
            self.words = args
            self._configure(self)
            self._configure = None
        namespace, unknown = super().parse_known_args(args, namespace)
        # argparse overlooks an optional file that comes after a flag.
        if len(unknown) == 1 and getattr(namespace, "file", "") is None and not unknown[0].startswith("--"):
            namespace.file = unknown.pop()
        if hasattr(namespace, "files") and not any(word.startswith("-") and word != "-" for word in unknown):
            namespace.files, unknown = [*namespace.files, *unknown], []
        if unknown:
            self.error(f"unrecognised arguments: {' '.join(unknown)}")
        return namespace, unknown

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")
