"""`frpbond explain`."""

import argparse
from dataclasses import asdict

from frpbond.cli import options
from frpbond.cli.cards import card_text
from frpbond.cli.parser import Parser
from frpbond.cli.plotting import add_plot, check_plot
from frpbond.cli.terminal import Progress, format_table, number, paragraph, print_json, records
from frpbond.errors import InputError
from frpbond.files import refuse_overwrite
from frpbond.models.catalogue import load
from frpbond.problems import PROBLEMS
from frpbond.problems.text import printable
from frpbond.tables.writer import write_table
from frpbond.workflows.explain import FIGURES, Explanation, explain

EXAMPLE = "frpbond explain sheet/ga-bp tests.csv --shapley values.csv --plot inputs.pdf"


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("name", metavar="MODEL", help="a model file, a problem, or problem/model as in sheet/ga-bp")
    add("file", nargs="?", metavar="TESTS", help="tests to see the model at, and to shuffle")
    add("--model", metavar="NAME_OR_FILE", help="the model, after a bare problem")
    add("--removal", action="store_true", help="refit, or calibrate again, with ever fewer inputs")
    add("--shapley", metavar="FILE", help="write each test's Shapley values, as CSV or .xlsx")
    options.add_seed(parser)
    options.add_json(parser)
    add_plot(parser, "Shapley values, importance and response curves", FIGURES)
    options.add_read_options(parser)
    parser.set_defaults(found_model=None)
    name = parser.words[0] if parser.words else ""  # the model decides which inputs have flags
    if name in PROBLEMS:
        options.add_specimen(parser)
    elif name and not name.startswith("-"):
        parser.set_defaults(found_model=(model := load(name)))
        options.add_inputs(parser, model.problem, title="an input that the file lacks, for every row")


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.plot, args.shapley], [args.name, args.model, args.file])
    check_plot(args)
    if args.shapley and not args.file:
        raise InputError("--shapley writes a row for each test: name a file of tests after the model")
    if args.shapley == "-" and args.json:
        raise InputError("--json and `--shapley -` both write to standard output: choose one")
    if (given := options.specimen(args)) and not args.file:
        raise InputError(f"--{min(given)} completes a table of tests: name a file after the model")
    reusable = args.found_model and (args.name in PROBLEMS or not args.model)
    model = args.found_model if reusable else load(args.name, args.model)
    tests = options.read_tests(args, model.problem) if args.file else None
    explanation = explain(model, tests, removal=args.removal, seed=args.seed, progress=Progress("inputs"))
    if args.shapley:
        write_table(args.shapley, explanation.shapley.table(), beside=tests)
    if args.plot:
        explanation.plot(args.plot, figure=args.figure, width=args.width)
    if args.json:
        print_json(document(explanation))
    elif args.shapley != "-":
        print(card_text(model), *_tables(explanation), sep="\n\n")


def document(explanation: Explanation) -> dict[str, object]:
    model, removal = explanation.model, explanation.removal
    return {
        "problem": model.problem.name,
        "model": model.name,
        "checksum": model.checksum,
        "card": asdict(model.card),
        "ranges": model.domain.ranges,
        "inputs": records(explanation.table()),
        "effects": [effect._asdict() for effect in explanation.effects],
        "removal": records(removal.table()) if removal else [],
        "notes": explanation.notes,
        "reading": explanation.reading and explanation.reading.to_dict(),
    }


def _tables(explanation: Explanation) -> list[str]:
    table = explanation.table()
    rows = [(printable(name), *map(_measure, values)) for name, *values in zip(*table.values(), strict=True)]
    texts = [format_table(list(table), rows)] if rows else []
    texts.append("\n".join(paragraph(printable(note)) for note in explanation.notes))
    if removal := explanation.removal:
        rows = [
            (f"also without {printable(name)}" if name else "every input", number(mape, 3), number(rmse, 3))
            for name, mape, rmse in zip(*removal.table().values(), strict=True)
        ]
        texts.append(format_table((removal.title, "MAPE %", "RMSE"), rows))
    return texts


def _measure(value: float) -> str:
    """What is only rounding shows as 0."""
    return "0" if abs(value) < 1e-10 else number(value, 2)
