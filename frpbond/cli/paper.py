"""`frpbond paper`."""

import argparse
import sys
import time

from frpbond.cli import options
from frpbond.cli.parser import Parser
from frpbond.cli.terminal import Progress, format_table, paragraph, print_json, records
from frpbond.problems.text import printable
from frpbond.report.papers import FIGURE_FORMATS, paper_report
from frpbond.report.papers.text import conclusion, shown
from frpbond.results import COLUMN_WIDTH
from frpbond.tables.options import ReadOptions
from frpbond.workflows.executors import core_count
from frpbond.workflows.papers.result import PaperResult
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.whole import PAPERS, find_paper

EXAMPLE = "frpbond paper sheet tests.csv -o results"
SECONDS_BETWEEN_LINES = 10


def configure(parser: Parser) -> None:
    parser.add_argument("problem", choices=PAPERS, metavar="NAME", help=", ".join(PAPERS))
    parser.add_argument(
        "files",
        nargs="*",
        metavar="TESTS",
        help="a CSV file or a workbook; for durability, the prior tests and then the target tests "
        "(default: substitute tests from the literature, or generated ones)",
    )
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", help="for the page and tables (default: paper-NAME)"
    )
    size = parser.add_mutually_exclusive_group()
    for name, meaning in [
        ("full", "the full-size run, which takes minutes or hours, and resumes if it is repeated"),
        ("quick", "a few shortened fits, to see that a table works"),
    ]:
        size.add_argument(
            f"--{name}", dest="size", action="store_const", const=name, default="default", help=meaning
        )
    parser.add_argument("--figures", choices=FIGURE_FORMATS, help="also write each figure as a file")
    parser.add_argument(
        "--width",
        type=float,
        default=COLUMN_WIDTH,
        metavar="MM",
        help="of those files (default: %(default)s)",
    )
    parser.add_argument("--by", metavar="COLUMN", help="for shear, the column that names each beam's type")
    options.add_seed(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=options.count, help="processes here (default: one for each core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options.add_json(parser)
    options.add_read_options(parser)
    if problem := options.named_on_line(parser)[0]:
        options.add_inputs(parser, problem, title="an input that the file lacks, for every row")


def run(args: argparse.Namespace) -> None:
    reading_options = options.read_options(args) != ReadOptions() or bool(options.specimen(args))
    find_paper(args.problem, len(args.files), reading_options)
    result = paper_report(
        args.problem,
        [PaperTests.of_user(options.read_tests(args, file=file), file) for file in args.files],
        output=args.output or f"paper-{args.problem}",
        workers=None if args.scheduler else args.workers or core_count(),
        progress=ProgressDisplay(),
        **{name: getattr(args, name) for name in ("size", "seed", "figures", "width", "scheduler")},
    )
    if args.json:
        about = {"paper": result.name, "data": result.data, "size": result.size, "page": str(result.page)}
        readings = [tests.reading.to_dict() for tests in result.tests if tests.reading]
        print_json(about | {"scores": records(result.table()), "notes": result.notes, "reading": readings})
    else:
        print(f"{summary(result)}\n\nThe page is {result.page}, and its tables are beside it as CSV files.")


class ProgressDisplay:
    """A bar for each stage on a terminal. A log gets a line for each stage, and then one now and again."""

    def __init__(self) -> None:
        self.stage, self.logged = "", 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            Progress(stage)(done, total)
        elif stage != self.stage or time.monotonic() > self.logged + SECONDS_BETWEEN_LINES:
            self.stage, self.logged = stage, time.monotonic()
            print(f"{stage}: {done:,} of {total:,} done", file=sys.stderr, flush=True)


def summary(result: PaperResult) -> str:
    scores, rows, kind = result.tables["scores"], [], None
    for its_kind, name, _, *cells in scores.rows:
        if its_kind != kind:
            kind = its_kind
            rows.append([str(kind), *[""] * len(cells)])
        rows.append([f"  {name}", *map(shown, cells)])
    # A title such as "MAPE %, all rows, published" takes a line for each of its parts.
    titles = [[*title.replace("²", "2").split(", "), ""][:3] for title in scores.header[3:]]
    first, *others = (["", *line] for line in zip(*titles, strict=True))
    heading = printable(f"{result.title}, on {len(result.tests[-1]):,} rows of {result.data}.")
    texts = [
        conclusion(result),
        "Scores are the medians of repeated fits. " + result.findings.protocol,
        " ".join(result.notes),
    ]
    return "\n\n".join(
        [paragraph(heading), format_table(first, [*others, *rows]), *map(paragraph, texts)]
    ).rstrip()
