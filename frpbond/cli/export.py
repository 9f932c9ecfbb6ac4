"""`frpbond export`."""

import argparse
import sys

from frpbond.files import refuse_overwrite
from frpbond.models.catalogue import load
from frpbond.models.export import FORMS, export_model

EXAMPLE = "frpbond export sheet --to c -o sheet.c"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="MODEL",
        help="a model file, or a shipped model: sheet, sheet/ga-bp, sheet/chen-teng",
    )
    parser.add_argument("--model", metavar="NAME", help="after a problem's name: which of its models")
    parser.add_argument("--to", required=True, choices=FORMS, help="the form to write")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="without it, source code goes to standard output"
    )


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.output], [args.source, args.model])
    output = None if args.output == "-" else args.output
    source = export_model(load(args.source, args.model), args.to, output)
    if output is None and source:
        sys.stdout.buffer.write(source.encode())  # source files are UTF-8, whatever the terminal is
