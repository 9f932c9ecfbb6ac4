"""The flags of a calculation sheet, which `predict` and `design` share."""

import argparse
from typing import TYPE_CHECKING

from frpbond.errors import InputError

if TYPE_CHECKING:
    from frpbond.models.model import Prediction
    from frpbond.workflows.design import Design

TITLE_BLOCK = ("project", "title", "prepared_by", "checked_by", "date")


def add_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the calculation sheet")
    group.add_argument("--report", metavar="FILE", help="write a calculation sheet as HTML")
    group.add_argument("--working", action="store_true", help="add the working of every equation")
    for name in TITLE_BLOCK:
        group.add_argument(
            f"--{name.replace('_', '-')}", default="", metavar="TEXT", help="for the title block"
        )


def write(args: argparse.Namespace, result: "Prediction | Design") -> None:
    """If one was asked for."""
    options = {name: getattr(args, name) for name in (*TITLE_BLOCK, "working")}
    if args.report:
        from frpbond.report.calculation import write_calculation

        write_calculation(args.report, result, args.units, **options)
    elif stray := [name for name, value in options.items() if value]:
        raise InputError(f"--{stray[0].replace('_', '-')} is for a calculation sheet: add --report FILE")
