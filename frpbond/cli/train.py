"""`frpbond train`."""

import argparse

from frpbond.cli import options
from frpbond.cli.cards import fitted_document, fitted_text
from frpbond.cli.parser import Parser
from frpbond.cli.settings import add_settings, given_settings
from frpbond.cli.terminal import Progress, print_json
from frpbond.files import refuse_overwrite
from frpbond.models.predictors.learned import ESTIMATORS
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.workflows.executors import local_pool
from frpbond.workflows.reading import table_name
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import FOLDS, train

EXAMPLE = "frpbond train sheet tests.csv --model bayes --set hidden=8 -o model.json"


def configure(parser: Parser) -> None:
    options.add_tests(parser)
    parser.add_argument(
        "--model",
        default=RECOMMENDED,
        metavar="NAME",
        help=f"{RECOMMENDED} (the default), {', '.join(ESTIMATORS)}, or an equation to rescale",
    )
    add_settings(parser)
    options.add_extra(parser)
    options.add_seed(parser)
    parser.add_argument(
        "--folds",
        type=options.count,
        default=FOLDS,
        help=f"for the error and the interval (default: {FOLDS})",
    )
    parser.add_argument(
        "--force", action="store_true", help="keep a model whose held-out error is over twice its base's"
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the model file to write")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.output], [args.file])
    recipe = Recipe(args.model, given_settings(args), args.seed)
    tests = options.read_tests(args)
    with local_pool() as pool:
        model = train(
            tests.problem,
            tests.columns,
            tests.series,
            recipe,
            folds=args.folds,
            force=args.force,
            data=table_name(args.file),
            progress=Progress("folds"),
            executor=pool,
        )
    model.save(args.output)
    if args.json:
        print_json(fitted_document(model, tests.reading))
    else:
        print(fitted_text(model, f"Fitted to {model.card.rows:,} tests", args.output))
