"""`frpbond explain`."""

import argparse
from dataclasses import asdict

from frpbond.cli import options
from frpbond.cli.cards import card_text
from frpbond.cli.terminal import Progress, format_table, number, paragraph, print_json, records
from frpbond.errors import InputError
from frpbond.files import refuse_overwrite
from frpbond.models.catalogue import load
from frpbond.workflows.explain import Explanation, Removal

EXAMPLE = "frpbond explain sheet/ga-bp tests.csv --plot inputs.png"

MEANINGS = {
    "sensitivity": "the % change in the prediction for 1% more of the input",
    "effect": "its signed share of the change that the inputs' spread makes",
    "weights": "its share of the network's weights",
    "shuffled": "the rise in RMSE when it is shuffled among the tests",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="MODEL", help="a model file, a problem, or problem/model as in sheet/ga-bp"
    )
    parser.add_argument("file", nargs="?", metavar="TESTS", help="tests to see the model at, and to shuffle")
    parser.add_argument("--model", metavar="NAME_OR_FILE", help="the model, after a bare problem")
    parser.add_argument("--removal", action="store_true", help="refit to the tests with ever fewer inputs")
    parser.add_argument(
        "--plot", metavar="FILE", help="draw importance and response curves (.png, .svg, .pdf)"
    )
    options.add_json(parser)
    options.add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.plot], [args.name, args.model, args.file])
    options.check_picture(args.plot)
    if args.removal and not args.file:
        raise InputError("--removal refits the model, so it needs tests: name a file after the model")
    model = load(args.name, args.model)
    tests = options.read_tests(args, model.problem)[1] if args.file else None
    explanation = Explanation(model, tests.columns, tests.series) if tests else Explanation(model)
    removal = explanation.removal(Progress("inputs")) if args.removal else []
    if args.plot:
        from frpbond.report.explanation_figure import draw_explanation

        draw_explanation(args.plot, explanation, removal)
    if args.json:
        identity = {"problem": model.problem.name, "model": model.name, "checksum": model.checksum}
        facts = {
            "card": asdict(model.card),
            "ranges": model.domain.ranges,
            "inputs": records(explanation.table()),
        }
        print_json(identity | facts | {"removal": [asdict(step) for step in removal]})
    else:
        print(card_text(model), _inputs_text(explanation), sep="\n\n")
        if removal:
            print(f"\n{_removal_text(removal)}")


def _inputs_text(explanation: Explanation) -> str:
    table = explanation.table()
    rows = [
        (name, *(number(value, 2) for value in values)) for name, *values in zip(*table.values(), strict=True)
    ]
    where = "typical specimens of the domain" if explanation.tests is None else "the given tests"
    key = "; ".join(f"`{heading}` is {meaning}" for heading, meaning in MEANINGS.items() if heading in table)
    return f"{format_table(list(table), rows)}\n\n{paragraph(f'At {where}: {key}.')}"


def _removal_text(removal: list[Removal]) -> str:
    rows = [(step.label, number(step.mape, 3), number(step.rmse, 3)) for step in removal]
    return format_table(("Refitted, on held-out tests", "MAPE %", "RMSE"), rows)
