"""`frpbond compare`."""

import argparse

from frpbond.cli import options
from frpbond.cli.parser import Parser
from frpbond.cli.plotting import add_plot, check_plot
from frpbond.cli.terminal import Progress, format_table, note, paragraph, print_json, records
from frpbond.errors import InputError
from frpbond.evaluate.reliability import BETA
from frpbond.files import refuse_overwrite
from frpbond.models.catalogue import find_model
from frpbond.problems.text import printable
from frpbond.report.comparison_table import footnotes, grids
from frpbond.tables.writer import write_table
from frpbond.workflows.compare import compare
from frpbond.workflows.compare.comparison import FIGURES, Comparison
from frpbond.workflows.executors import local_pool

EXAMPLE = "frpbond compare sheet tests.xlsx --methods recommended,chen-teng -o scores.tex --plot parity.pdf"


def configure(parser: Parser) -> None:
    options.add_tests(parser)
    options.add_extra(parser)
    add = parser.add_argument
    add("--methods", metavar="NAMES", help="only these equations and models, as a,b,c (default: all)")
    add("--model", action="append", default=[], metavar="FILE", help="also score this; repeatable")
    add(
        "--refit",
        metavar="NAMES",
        help="the models to fit to your tests in folds, as a,b,c or none (default: all)",
    )
    add("--by", metavar="COLUMN", help="also score each group of tests that share a value in this column")
    add(
        "--beta",
        type=float,
        nargs="?",
        const=BETA,
        metavar="INDEX",
        help=f"show each method's resistance factor for this reliability index (alone: {BETA})",
    )
    options.add_seed(parser)
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="write the table, as CSV, .xlsx, LaTeX (.tex) or Markdown (.md)",
    )
    add("--predictions", metavar="FILE", help="write each test's prediction by every method, as CSV or .xlsx")
    add_plot(parser, "parity plots or, for many methods, their ranking", FIGURES)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.output, args.predictions, args.plot], [args.file, *args.model])
    options.check_standard_output(args, "json")
    if args.predictions == "-" and (args.json or args.output == "-"):
        raise InputError("`--predictions -` takes the whole of standard output: name a file for it")
    check_plot(args)
    models = {name: find_model(args.problem, name) for name in args.model}
    args.target = args.target or next((model.problem.target.name for model in models.values()), None)
    tests = options.read_tests(args)
    choices = {name: getattr(args, name) for name in ("methods", "refit", "beta", "seed")}
    with local_pool() as pool:
        comparison = compare(tests, models=models, progress=Progress("models"), executor=pool, **choices)
    if args.output:
        comparison.save(args.output)
    if args.predictions:
        write_table(args.predictions, comparison.predictions.table(), beside=tests)
    if args.plot:
        comparison.plot(args.plot, figure=args.figure, width=args.width)
    if args.json:
        print_json(document(comparison))
    elif "-" in (args.output, args.predictions):
        note(*comparison.notes)
    else:
        print(summary(comparison))


def document(comparison: Comparison) -> dict[str, object]:
    return {
        "methods": records(comparison.scores(comparison.entries)),
        "groups": {
            label: records(comparison.scores(entries)) for label, entries in comparison.groups.items()
        },
        "beta": comparison.beta,
        "notes": comparison.notes,
        "reading": comparison.reading and comparison.reading.to_dict(),
    }


def summary(comparison: Comparison) -> str:
    blocks: list[str] = []
    for caption, header, sections in grids(comparison):
        rows = []
        for heading, section in sections.items():
            rows.append([heading, *[""] * (len(header) - 1)])
            rows += [[f"  {printable(name)}", *cells] for name, *cells in section]
        blocks += [caption] * bool(blocks) + [format_table(list(map(printable, header)), rows)]
    return "\n\n".join([*blocks, "\n".join(paragraph(printable(text)) for text in footnotes(comparison))])
