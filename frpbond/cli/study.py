"""`frpbond study`."""

import argparse

from frpbond.cli import options
from frpbond.cli.parser import Parser
from frpbond.cli.plotting import add_plot, check_plot
from frpbond.cli.settings import add_settings, given_settings, grid_values
from frpbond.cli.terminal import Progress, format_table, note, number, print_json, records
from frpbond.files import check_output, refuse_overwrite
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.tables.writer import write_table
from frpbond.workflows.executors import core_count
from frpbond.workflows.study import Results, study_tests
from frpbond.workflows.study.grid import MAX_MODELS
from frpbond.workflows.study.plan import METRICS, SPLITS
from frpbond.workflows.study.results import STATISTICS
from frpbond.workflows.study.tasks import resumable

EXAMPLE = "frpbond study sheet tests.csv --model bayes --grid hidden=2:10:2 --repeats 50 --plot study.png"
MAX_SHOWN = 25
PASSED_ON = ("repeats", "split", "test_fraction", "seed", "metric", "scheduler")


def configure(parser: Parser) -> None:
    options.add_tests(parser)
    options.add_extra(parser)
    parser.add_argument(
        "--model", action="append", metavar="NAMES", help="as for train; repeatable, or a,b,c"
    )
    add_settings(parser)
    parser.add_argument(
        "--grid",
        action="append",
        type=options.pair,
        default=[],
        metavar="NAME=VALUES",
        help="values to try: 5,10,20 or a range 10:20[:step], or two layers 10:20x10:20; repeatable",
    )
    parser.add_argument(
        "--repeats", type=options.count, default=20, help="the number of splits (default: 20)"
    )
    parser.add_argument(
        "--split",
        choices=SPLITS,
        default="series",
        help="hold out whole series (default), or rows as the papers do",
    )
    parser.add_argument("--test-fraction", type=float, default=0.3, metavar="SHARE", help="(default: 0.3)")
    options.add_seed(parser)
    parser.add_argument(
        "--metric", choices=METRICS, help="to rank and plot by (default: mape; rmse for custom)"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=options.count, help="processes here (default: one for each core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.add_argument(
        "--study-file",
        metavar="FILE",
        help="where runs are saved, and resumed from (default: study-<id>.jsonl)",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the table, as CSV or .xlsx")
    add_plot(parser, "scores, convergence and heat maps")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    options.check_standard_output(args, "json")
    grid = {name: [value] for name, value in given_settings(args).items()}
    for name, text in args.grid:
        grid.setdefault(name, []).extend(grid_values(text, MAX_MODELS))
    models = [name for names in args.model or [RECOMMENDED] for name in names.split(",")]
    refuse_overwrite([args.study_file, args.output, args.plot], [args.file])
    check_plot(args)
    if args.output not in (None, "-"):
        check_output(args.output)
    results = study_tests(
        options.read_tests(args),
        model=models,
        grid=grid,
        workers=None if args.scheduler else args.workers or core_count(),
        study_file=args.study_file or True,
        progress=Progress("runs"),
        **{name: getattr(args, name) for name in PASSED_ON},
    )
    refuse_overwrite([results.file, args.output], [])
    with resumable(results.file):
        if args.output:
            write_table(args.output, results.table())
        if args.plot:
            results.plot(args.plot, width=args.width)
    if args.json:
        reading = results.reading and results.reading.to_dict()
        print_json([row | {"reading": reading} for row in records(results.table())])
    elif args.output != "-":
        print(summary(results, results.metric))
    for model, reasons in results.failures().items():
        note(f"{len(reasons)} runs of {results.recipes[model]} failed, the first because {reasons[0]}")
    note(*results.notes, f"the runs are saved in {results.file}")


def summary(results: Results, metric: str) -> str:
    """The models from best to worst."""
    order, names, table = results.ranking(metric), results.labels(), results.table()
    others = [other for other in ("rmse", "r2") if other != metric]
    shown = [f"{metric}_{statistic}" for statistic in STATISTICS]
    shown += [f"train_{metric}_mean", *(f"{other}_mean" for other in others)]
    header = ["Model", "runs", f"test {metric}: mean", "sd", "median", "5%", "95%", "train mean"]
    header += [f"test {other}" for other in others]
    rows = [
        (names[model], str(table["runs"][model]), *(number(table[name][model], 3) for name in shown))
        for model in order[:MAX_SHOWN]
    ]
    more = f"\n... and {len(order) - MAX_SHOWN} more: -o writes them all" if len(order) > MAX_SHOWN else ""
    return f"{results.settings['protocol']}.\n\n{format_table(header, rows)}{more}"
