"""`frpbond calibrate`."""

import argparse

from frpbond.cli import options
from frpbond.cli.cards import fitted_document, fitted_text
from frpbond.cli.parser import Parser
from frpbond.cli.settings import add_settings, given_settings
from frpbond.cli.terminal import print_json
from frpbond.files import refuse_overwrite
from frpbond.models.catalogue import find_model
from frpbond.workflows.calibrate import METHODS, calibrate
from frpbond.workflows.reading import table_name

EXAMPLE = "frpbond calibrate sheet mine.csv -o lab.json"


def configure(parser: Parser) -> None:
    options.add_model(parser)
    options.add_extra(parser)
    parser.add_argument("--method", choices=METHODS, default="bayes", help="(default: bayes)")
    add_settings(parser, "a network's fine-tuning: epochs=50, learning_rate=0.01 or frozen=1 (layers)")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the model file to write")
    options.add_json(parser)
    options.add_tests(parser)  # last, since it adds a flag for each input


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.output], [args.file, args.model])
    model = find_model(args.problem, args.model)
    tests = options.read_tests(args, model.problem)
    calibrated = calibrate(
        model,
        tests.columns,
        args.method,
        given_settings(args),
        data=table_name(args.file),
        problem=tests.problem,
        series=tests.series,
    )
    calibrated.save(args.output)
    if args.json:
        print_json(fitted_document(calibrated, tests.reading))
    else:
        print(fitted_text(calibrated, f"On {calibrated.card.rows:,} of your tests", args.output))
