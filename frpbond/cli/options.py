"""Arguments that several commands share, and their meaning."""

import argparse
from contextlib import suppress
from typing import TYPE_CHECKING

from frpbond.cli.parser import Parser
from frpbond.cli.terminal import note
from frpbond.errors import InputError
from frpbond.models.catalogue import find_model
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

if TYPE_CHECKING:
    from frpbond.tables.specimens import ReadOptions, Specimens

INPUT_PREFIX = "input:"  # keeps a specimen's flags apart from the command's own


def add_problem(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", choices=PROBLEMS, metavar="PROBLEM", help=", ".join(PROBLEMS))


def add_tests(parser: argparse.ArgumentParser) -> None:
    """A problem and a file of its tests, for `read_tests`."""
    add_problem(parser)
    parser.add_argument("file", metavar="TESTS", help="a CSV file or a workbook, or - for standard input")
    parser.add_argument("--target", metavar="NAME", help="the column to predict, in a custom table")
    add_read_options(parser)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default=RECOMMENDED,
        metavar="NAME_OR_FILE",
        help="a shipped model, an equation or a model file",
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=count, default=0, help="of every random draw (default: 0)")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_units(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--units", choices=("si", "us"), default="si", help="of the output (default: si)")


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file")
    group.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    group.add_argument("--encoding", metavar="NAME", help="of text that is not UTF-8, such as cp1252")
    group.add_argument(
        "--column",
        action="append",
        type=pair,
        metavar="OURS=THEIRS",
        help="name a column, or OURS=none for no column; repeatable",
    )
    group.add_argument(
        "--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, if it is in doubt"
    )
    group.add_argument(
        "--skip-bad-rows", action="store_true", help="leave out, and list, rows with bad cells"
    )


def read_options(args: argparse.Namespace) -> "ReadOptions":
    from frpbond.tables.specimens import ReadOptions

    given = {name: getattr(args, name) for name in ("sheet", "encoding", "decimal", "skip_bad_rows")}
    return ReadOptions(
        columns=dict(args.column or ()), **{name: value for name, value in given.items() if value}
    )


def read_tests(args: argparse.Namespace, problem: Problem | None = None) -> "tuple[Problem, Specimens]":
    """The tests in `args.file`, for `args.problem` unless a model's problem is given. Prints the reader's notes."""
    from frpbond.workflows.reading import read_tests

    problem, tests = read_tests(
        problem or args.problem, args.file, getattr(args, "target", None), read_options(args)
    )
    note(*tests.notes)
    return problem, tests


def add_specimen(parser: Parser) -> None:
    """A flag for each input of the model that the command line names. That model is then `args.found_model`."""
    if (name := next((word for word in parser.words if word in PROBLEMS), None)) is None:
        parser.description = (
            f"{parser.description}\n\nFor a problem's inputs, see `{parser.prog} sheet --help`."
        )
        return
    scout = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    scout.add_argument("--model", nargs="?")
    named, problem = scout.parse_known_args(parser.words)[0].model, get_problem(name)
    if named or not {"-h", "--help"} & set(parser.words):
        parser.set_defaults(found_model=(model := find_model(name, named or RECOMMENDED)))
        problem = model.problem
    group = parser.add_argument_group("the specimen (a value may name its unit, as in 5800psi)")
    for quantity in problem.inputs:
        # A user's table may have both X and x, so its names get no other spellings.
        others = () if problem.from_table else (quantity.name.lower(), quantity.name.replace("_", "-"))
        described = _describe(quantity).replace("%", "%%")
        with suppress(argparse.ArgumentError):  # a custom column named like an option can only come in a file
            for spelling in dict.fromkeys((quantity.name, *others)):
                group.add_argument(
                    f"--{spelling}",
                    dest=INPUT_PREFIX + quantity.name,
                    metavar="WORD" if quantity.choices else (quantity.unit or "X").replace("%", "percent"),
                    help=described if spelling == quantity.name else argparse.SUPPRESS,
                )


def specimen(args: argparse.Namespace) -> dict[str, str]:
    """The inputs given as flags."""
    return {
        name.removeprefix(INPUT_PREFIX): value
        for name, value in vars(args).items()
        if name.startswith(INPUT_PREFIX) and value is not None
    }


def _describe(quantity: Quantity) -> str:
    choices = f": {', '.join(quantity.choices)}" if quantity.choices else ""
    return quantity.meaning + choices + ("" if quantity.required else " (optional)")


def check_standard_output(args: argparse.Namespace, *flags: str) -> None:
    """Refuse `-o -` beside any of these flags, whose own output would spoil the CSV."""
    for flag in flags:
        if args.output == "-" and getattr(args, flag):
            raise InputError(f"--{flag} and `-o -` both write to standard output: choose one")


def check_picture(path: str | None) -> None:
    """Refuse a picture's name now, not after the work."""
    if path:
        from frpbond.report.figure import picture_format

        picture_format(path)


def count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def pair(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not name or not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form name=value")
    return name.strip(), value.strip()
