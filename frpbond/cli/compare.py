"""`frpbond compare`."""

import argparse
import math

from frpbond.cli import options
from frpbond.cli.terminal import Progress, format_table, note, paragraph, print_json, records
from frpbond.files import refuse_overwrite
from frpbond.models.catalogue import find_model
from frpbond.tables.writer import write_table
from frpbond.workflows.compare import REFIT, Comparison, compare
from frpbond.workflows.executors import local_pool

EXAMPLE = "frpbond compare sheet tests.xlsx -o scores.csv --plot parity.png"

# Each score's heading and number format.
COLUMNS = {
    "mean_ratio": ("test/predicted", ".2f"),
    "cov": ("CoV %", ".0f"),
    "overpredicted": ("over %", ".0f"),
    "mape": ("MAPE %", ".1f"),
    "rmse": ("RMSE", ".3g"),
    "r2": ("R2", ".2f"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_tests(parser)
    parser.add_argument(
        "--model", action="append", default=[], metavar="FILE", help="also score this; repeatable"
    )
    parser.add_argument(
        "--refit",
        default=",".join(REFIT),
        metavar="NAMES",
        help="the models to fit to your tests in folds, as a,b,c or none (default: all)",
    )
    options.add_seed(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write the table, as CSV or .xlsx")
    parser.add_argument("--plot", metavar="FILE", help="draw parity plots (.png, .svg, .pdf)")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.output, args.plot], [args.file, *args.model])
    options.check_standard_output(args, "json")
    options.check_picture(args.plot)
    models = {name: find_model(args.problem, name) for name in args.model}
    problem, tests = options.read_tests(args)
    refit = [] if args.refit == "none" else args.refit.split(",")
    choices = {"models": models, "refit": refit, "seed": args.seed, "progress": Progress("models")}
    with local_pool() as pool:
        comparison = compare(problem, tests.columns, tests.series, executor=pool, **choices)
    if args.output:
        write_table(args.output, comparison.table())
    if args.plot:
        from frpbond.report.comparison_figure import draw_comparison

        draw_comparison(args.plot, comparison)
    if args.json:
        print_json({"methods": records(comparison.table()), "notes": comparison.notes})
    elif args.output == "-":
        note(*comparison.notes)
    else:
        print(summary(comparison))


def summary(comparison: Comparison) -> str:
    rows, kind = [], ""
    for entry in comparison.entries:
        if entry.kind != kind:
            kind = entry.kind
            rows.append([kind.capitalize(), *[""] * (len(COLUMNS) + 1)])
        cells = [_cell(*entry.scores[score], style) for score, (_, style) in COLUMNS.items()]
        rows.append([f"  {entry.name}", f"{entry.tests:,}", *cells])
    key = (
        f"± is half the 90% interval, from resampling {comparison.grouping.unit}. `over` is the share of tests "
        f"that fell short of the prediction. RMSE is in {comparison.problem.target.unit or 'the unit of the target'}."
    )
    table = format_table(["", "tests", *(heading for heading, _ in COLUMNS.values())], rows)
    return "\n".join([table, "", *map(paragraph, [key, *comparison.notes])])


def _cell(value: float, low: float, high: float, style: str) -> str:
    """A score, with half its interval if it has one."""
    if math.isnan(value):
        return "-"
    if math.isnan(low) or math.isnan(high):
        return f"{value:{style}}"
    return f"{value:{style}} ±{(high - low) / 2:{style.replace('3g', '2g')}}"
