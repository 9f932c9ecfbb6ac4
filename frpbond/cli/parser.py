"""An argument parser that is filled in only when it is used, so that one command does not load the others."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from frpbond.errors import InputError


class Parser(argparse.ArgumentParser):
    """`configure(parser, words)` adds the arguments, just before the words of the command line are parsed."""

    def __init__(
        self, configure: Callable[["Parser", Sequence[str]], None] | None = None, **options: Any
    ) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)
        self._configure = configure

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._configure:
            self._configure(self, args)
            self._configure = None
        namespace, unknown = super().parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognised arguments: {' '.join(unknown)}")
        return namespace, unknown

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")
