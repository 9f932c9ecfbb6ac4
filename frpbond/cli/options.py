"""Arguments that several commands share, and their meaning."""

import argparse
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import fields
from typing import TYPE_CHECKING

from frpbond.cli.parser import Parser
from frpbond.cli.terminal import note, paragraph
from frpbond.errors import InputError
from frpbond.models.catalogue import find_model
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.text import printable

if TYPE_CHECKING:
    from frpbond.tables.specimens import ReadOptions, Specimens

INPUT_PREFIX = "input:"  # keeps a specimen's flags apart from the command's own


def add_problem(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", choices=PROBLEMS, metavar="PROBLEM", help=", ".join(PROBLEMS))


def add_tests(parser: Parser) -> None:
    """A problem and a file of its tests, for `read_tests`."""
    add_problem(parser)
    parser.add_argument("file", metavar="TESTS", help="a CSV file or a workbook, or - for standard input")
    parser.add_argument("--target", metavar="NAME", help="the column to predict, in a custom table")
    add_read_options(parser)
    if problem := named_on_line(parser)[0]:
        add_inputs(parser, problem, title="an input that the file lacks, for every row")


def add_extra(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--extra",
        action="append",
        metavar="COLUMN",
        help="a further input, a number or a category; NAME=COLUMN renames it; repeatable",
    )
    parser.add_argument(
        "--category",
        action="append",
        dest="categories",
        metavar="COLUMN",
        help="as --extra, for a category whose levels are numbers",
    )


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
    add = parser.add_argument_group("reading a file (a COLUMN is a title or a letter)").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--encoding", metavar="NAME", help="of text that is not UTF-8, such as cp1252")
    add(
        "--column",
        action="append",
        type=pair,
        metavar="NAME=COLUMN",
        help="say where an input is, with a unit if need be, as in 'Ef=F (MPa)'; or NAME=none; repeatable",
    )
    add(
        "--where",
        action="append",
        type=pair,
        metavar="COLUMN=VALUE",
        help="keep only such rows, or with != all others; repeatable",
    )
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, if it is in doubt")
    add("--skip-bad-rows", action="store_true", help="leave out, and list, rows with bad cells")
    add("--ignore-unused", action="store_true", help="do not ask about columns and text that are not used")
    add("--hidden-rows", choices=("keep", "skip"), help="what to do with a workbook's hidden rows")
    add("--keep-rows", type=counts, metavar="N,N", help="rows that only seem to be totals or means")


def read_options(args: argparse.Namespace) -> "ReadOptions":
    from frpbond.tables.options import ReadOptions

    where: dict[str, list[str]] = {}
    for column, value in args.where or ():
        where.setdefault(column, []).append(value)
    given = {each.name: getattr(args, each.name, None) for each in fields(ReadOptions)}
    given |= {"columns": dict(args.column or ()), "where": where}
    return ReadOptions.of({name: value for name, value in given.items() if value})


def read_tests(
    args: argparse.Namespace, problem: Problem | None = None, file: str | None = None
) -> "Specimens":
    """The tests in `args.file`, for `args.problem` unless a model's problem is given. Prints the account."""
    from frpbond.workflows.reading import read_tests

    target = getattr(args, "target", None)
    tests = read_tests(problem or args.problem, file or args.file, target, read_options(args), specimen(args))
    _print_account(tests)
    return tests


def read_specimens(args: argparse.Namespace, problem: Problem) -> "Specimens":
    """The specimens in `args.file`, which need no measured result. Prints the account."""
    from frpbond.tables.specimens import read_specimens

    specimens = read_specimens(args.file, problem, options=read_options(args), given=specimen(args))
    _print_account(specimens)
    return specimens


def _print_account(table: "Specimens") -> None:
    summary, *details = map(printable, table.reading.lines())
    note("\n".join([summary, *(paragraph(f"  {line}", "    ") for line in details)]), *table.notes)


def named_on_line(parser: Parser) -> tuple[Problem | None, str | None]:
    """The problem and the --model that the command line names, before it is parsed."""
    if (name := next((word for word in parser.words if word in PROBLEMS), None)) is None:
        parser.description = (
            f"{parser.description}\n\nFor a problem's inputs, see `{parser.prog} sheet --help`."
        )
        return None, None
    scout = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    scout.add_argument("--model", nargs="?")
    return get_problem(name), scout.parse_known_args(parser.words)[0].model


def add_specimen(parser: Parser) -> None:
    """A flag for each input of the model that the command line names. That model is then `args.found_model`."""
    problem, named = named_on_line(parser)
    if problem and (named or not {"-h", "--help"} & set(parser.words)):
        parser.set_defaults(found_model=(model := find_model(problem.name, named or RECOMMENDED)))
        problem = model.problem
    if problem:
        add_inputs(parser, problem)


def add_inputs(
    parser: argparse.ArgumentParser, problem: Problem, skip: Collection[str] = (), title: str = "the specimen"
) -> None:
    """A flag for each input and each value that may be recorded in its place, unless that flag exists."""
    group = parser.add_argument_group(f"{title} (a value may name its unit, as in 5800psi)")
    described = {q: _describe(q) + " (optional)" * (not q.required) for q in problem.inputs}
    described |= {
        q: f"{q.meaning}, for {d.gives} = {d.rule}" for d in problem.derivations for q in d.recorded
    }
    quantities = [quantity for quantity in described if quantity.name not in skip]
    # Each name comes before any other spelling, since a user's table may have both X and x.
    spellings = [(q.name, q) for q in quantities] + [
        (spelling, q)
        for q in quantities
        for spelling in (re.sub("[_ ]", "-", q.name), *[q.name.lower()] * (not problem.from_table))
    ]
    for spelling, quantity in spellings:
        with suppress(
            argparse.ArgumentError
        ):  # a column that is named like an option can only come in a file
            group.add_argument(
                f"--{spelling}",
                dest=INPUT_PREFIX + quantity.name,
                metavar="WORD" if quantity.choices else (quantity.unit or "X").replace("%", "percent"),
                help=described[quantity].replace("%", "%%")
                if spelling == quantity.name
                else argparse.SUPPRESS,
            )


def specimen(args: argparse.Namespace) -> dict[str, str]:
    """The inputs given as flags."""
    return {
        name.removeprefix(INPUT_PREFIX): value
        for name, value in vars(args).items()
        if name.startswith(INPUT_PREFIX) and value is not None
    }


def _describe(quantity: Quantity) -> str:
    return quantity.meaning + f": {', '.join(quantity.choices)}" * bool(quantity.choices)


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


def counts(text: str) -> list[int]:
    return [count(part.strip()) for part in text.split(",")]


def pair(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not name or not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form name=value")
    return name.strip(), value.strip()
