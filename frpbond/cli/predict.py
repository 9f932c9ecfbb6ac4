"""`frpbond predict`."""

import argparse
from typing import TYPE_CHECKING

from frpbond.cli import calculation, options, predictions
from frpbond.cli.display import Display
from frpbond.cli.parser import Parser
from frpbond.cli.specimen import specimen_text
from frpbond.cli.terminal import note, print_json
from frpbond.errors import InputError
from frpbond.models.model import Model, Prediction

if TYPE_CHECKING:
    from frpbond.tables.specimens import Specimens
    from frpbond.workflows.nearest import NearestTests

EXAMPLE = "frpbond predict sheet --bc 200 --fc 40.1 --bf 100 --Ef 240 --tf 0.1178 --Lf 150"


def configure(parser: Parser) -> None:
    options.add_problem(parser)
    parser.add_argument(
        "file", nargs="?", metavar="SPECIMENS", help="a CSV file or a workbook, or -; flags add what it lacks"
    )
    options.add_model(parser)
    options.add_units(parser)
    options.add_json(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write .csv, .xlsx or .json; - is CSV on standard output"
    )
    parser.add_argument(
        "--details", action="store_true", help="show every equation, the model's parts and unusual inputs"
    )
    parser.add_argument("--nearest", action="store_true", help="show the nearest tests in the literature")
    calculation.add_flags(parser)
    options.add_read_options(parser)
    options.add_specimen(parser)  # last, since a custom column may be named like any option


def run(args: argparse.Namespace) -> None:
    if args.output or args.report:
        from frpbond.files import refuse_overwrite

        refuse_overwrite([args.output, args.report], [args.file, args.model])
    options.check_standard_output(args, "json", "nearest")
    display = Display(args.units)
    prediction, specimens = _predict(args.found_model, args)
    nearest = _nearest(prediction) if args.nearest else None

    calculation.write(args, prediction)
    if args.output and args.output.lower().endswith(".json"):
        _write_json(args.output, predictions.document(prediction, display, nearest))
    elif args.output:
        _write_table(prediction, specimens, display, args)
    if args.json:
        print_json(predictions.document(prediction, display, nearest), indent=None if specimens else 2)
    elif args.output:
        note(*predictions.table_remarks(prediction, display, args.details))
    elif specimens:
        print(predictions.table_text(prediction, specimens, display, args.details))
    else:
        print(specimen_text(prediction, display, args.details))
    if nearest and not args.json:
        print(f"\n{predictions.nearest_text(prediction, nearest, display)}")


def _predict(model: Model, args: argparse.Namespace) -> "tuple[Prediction, Specimens | None]":
    if args.file is None:
        return model.predict(**options.specimen(args)), None
    specimens = options.read_specimens(args, model.problem)
    return model.predict_specimens(specimens), specimens


def _write_json(path: str, document: object) -> None:
    from frpbond.files import replacing

    with replacing(path) as temporary, temporary.open("w") as file:
        print_json(document, file, indent=None)


def _write_table(
    prediction: Prediction, specimens: "Specimens | None", display: Display, args: argparse.Namespace
) -> None:
    from frpbond.tables.writer import write_table

    inputs = predictions.input_columns(prediction, list(options.specimen(args)), display)
    results = predictions.columns(prediction, display, args.details)
    write_table(args.output, inputs | results, beside=specimens)


def _nearest(prediction: Prediction) -> "NearestTests":
    from frpbond.workflows.nearest import nearest_tests

    if len(prediction) > 1:
        raise InputError(f"--nearest takes one specimen, not {len(prediction):,}: give its inputs as flags")
    return nearest_tests(prediction.model.problem, prediction.columns)
