"""The flags that ask for a figure."""

import argparse
from collections.abc import Sequence

from frpbond.cli.options import check_picture
from frpbond.results import COLUMN_WIDTH


def add_plot(parser: argparse.ArgumentParser, what: str, figures: Sequence[str] = ()) -> None:
    group = parser.add_argument_group("the figure")
    group.add_argument("--plot", metavar="FILE", help=f"draw {what} (.png, .svg, .pdf)")
    if figures:
        group.add_argument("--figure", choices=figures, help="which figure to draw")
    group.add_argument(
        "--width",
        type=float,
        default=COLUMN_WIDTH,
        metavar="MM",
        help="in print (default: %(default)s, one column)",
    )


def check_plot(args: argparse.Namespace) -> None:
    """Refuse a figure's name or width now, not after the work."""
    if args.plot:
        from frpbond.report.figure import panels_across

        check_picture(args.plot)
        panels_across(args.width)
