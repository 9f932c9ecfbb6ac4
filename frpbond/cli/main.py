"""The entry point: choose a subcommand, and turn its failures into one message and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from contextvars import copy_context
from functools import partial
from importlib import import_module

from frpbond import __version__
from frpbond.cli.parser import Parser
from frpbond.errors import AT_COMMAND, InputError

COMMANDS = {
    "predict": "predict the strength of specimens, with every published equation beside it",
    "design": "size FRP for a load, by a design code or from tests",
    "compare": "score every equation and model on your tests",
    "calibrate": "adapt a model to a few of your own tests",
    "train": "fit a model to your tests",
    "study": "score a grid of models over repeated splits",
    "paper": "run one paper's whole procedure on your tests, and write a page of its tables and figures",
    "explain": "show a model's card, and how its inputs act",
    "export": "write a model as Python, C or spreadsheet formulas",
    "audit": "check this installed copy against independent references",
    "data": "list, fetch and export the literature databases",
}

EXAMPLE = "frpbond predict sheet --bc 200 --fc 40.1 --bf 100 --Ef 240 --tf 0.1178 --Lf 150"


def _configure_command(name: str, parser: Parser) -> None:
    command = import_module(f"frpbond.cli.{name}")
    parser.epilog = f"example:\n  {command.EXAMPLE}"
    parser.set_defaults(run=command.run)
    command.configure(parser)


def build_parser() -> Parser:
    parser = Parser(
        prog="frpbond",
        description="Strength of FRP sheets and bars bonded to concrete and masonry, and of beams in shear.",
        epilog=f"example:\n  {EXAMPLE}",
    )
    parser.add_argument("--version", action="version", version=f"frpbond {__version__}")
    parser.set_defaults(run=lambda args: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(
            name, help=summary, description=summary, configure=partial(_configure_command, name)
        )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are too small to gain from BLAS threads. This acts only before NumPy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A specimen's name may be in a script that the terminal lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        copy_context().run(_run, argv)
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error), 2)
    except BrokenPipeError:
        _discard_output()
        return 141
    except OSError as error:
        _discard_output()
        return _fail(f"{error.filename or 'cannot write the output'}: {error.strerror or error}", 2)
    except MemoryError:
        return _fail("out of memory: use fewer rows or a smaller model", 2)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    return 0


def _run(argv: Sequence[str] | None) -> None:
    from frpbond.problems.units import SYSTEM

    AT_COMMAND.set(True)
    args = build_parser().parse_args(argv)
    SYSTEM.set(getattr(args, "units", "si"))
    args.run(args)


def _fail(message: str, status: int) -> int:
    print(f"frpbond: {message}", file=sys.stderr)
    return status


def _discard_output() -> None:
    """If standard output is what failed, keep Python from failing on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
