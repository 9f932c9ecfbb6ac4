"""A paper's results as one page that needs no other file."""

import io
import warnings
from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape

from frpbond import __version__
from frpbond.report.page import Html, document, facts, image, joined, prose, table, tag
from frpbond.report.papers.panels import Plate
from frpbond.report.papers.text import conclusion, shown
from frpbond.workflows.papers.result import Cell, Moments, PaperResult, Quartiles, ResultTable
from frpbond.workflows.papers.whole import PAPERS

MAX_OPEN_ROWS = 25  # of a table with one kind of row, beyond which it starts folded
DPI = 130
ONLY_AS_CSV = "predictions"
KEY = (
    "Where fits are repeated, a cell gives their median above their quartiles, or their mean ± deviation. "
    "Values in blue italics are the paper's, on its own tests. Table and figure numbers are the paper's."
)

STYLE = """\
main { max-width: 76rem; counter-reset: section; overflow-wrap: break-word; }
.lead { padding: 0.9rem 1.3rem; font-size: 1.1rem; background: #edf5fa; border-radius: 4px; }
.wide { overflow-x: auto; }
td:nth-child(-n + 2):not(.right) { white-space: nowrap; }
th { vertical-align: bottom; }
td .spread { display: block; font-size: 0.76rem; line-height: 1.2; color: var(--faint); }
.published { font-style: italic; color: var(--accent); }
figure { max-width: none; margin: 1.2rem 0; }
img { width: auto; max-width: 100%; margin: 0 auto; zoom: 0.72; }
figcaption { margin-top: 0.3rem; text-align: center; }
summary { margin: 0.5rem 0; color: var(--accent); cursor: pointer; }
.formula p { margin: 0; font: 0.85rem monospace; white-space: pre-wrap; }
"""


def page(result: PaperResult, plates: Sequence[Plate]) -> str:
    body = [
        tag("p.kicker", f"The {result.name} paper's procedure"),
        tag("h1", result.title),
        tag(
            "div.caution", tag("p", tag("b", f"Run on {result.data}.")), *(tag("p", n) for n in result.notes)
        ),
        tag("p.lead", prose(conclusion(result))),
        facts(_facts(result)),
        tag("p.small", KEY),
    ]
    for name, content in result.tables.items():
        if name != ONLY_AS_CSV:
            body += [*_section(result, name, content), *(_figure(p) for p in plates if p.after == name)]
    if result.findings.formulas:
        body += [
            tag("h2", "The fitted formulas"),
            *(_formula(*item) for item in result.findings.formulas.items()),
        ]
    footer = f"frpbond {__version__}, the {result.name} paper"
    return document(f"The {result.name} paper on {result.data}", footer, joined(*body), STYLE)


def _facts(result: PaperResult) -> Iterator[tuple[str, str]]:
    yield "Paper", result.citation
    for tests, (role, _) in zip(result.tests, PAPERS[result.name].tables, strict=True):
        yield role.capitalize(), f"{len(tests):,} rows of {tests.label}."
        yield (
            "Reading",
            joined(*(tag("div", line) for line in tests.reading.lines())) if tests.reading else "",
        )
        yield "Credit", tests.credit
    yield "Scoring", result.findings.protocol
    yield "Run", f"frpbond {__version__}, at the {result.size} size, with seed {result.seed}."
    yield (
        "Files",
        f"Each table is also a CSV file. {result.name}-{ONLY_AS_CSV}.csv has every test's held-out predictions.",
    )


def _section(result: PaperResult, name: str, content: ResultTable) -> Iterator[Html]:
    yield tag("h2", content.title)
    if content.note:
        yield tag("p", prose(content.note))
    if not content.rows:
        return
    columns = list(zip(*content.rows, strict=True))
    align = "".join("<" if any(isinstance(cell, str) for cell in column) else ">" for column in columns)
    rows, above = [], None
    for first, *rest in content.rows:
        rows.append(["" if first == above and isinstance(first, str) else _cell(first), *map(_cell, rest)])
        above = first
    shown_table = tag("div.wide", table(content.header, rows, align))
    is_list = len(rows) > MAX_OPEN_ROWS and len(set(columns[0])) == len(rows)
    yield (
        tag("details", tag("summary", f"Show all {len(rows):,} rows"), shown_table)
        if is_list
        else shown_table
    )
    yield tag("p.small", f"{content.footnote} {result.name}-{name}.csv, on {result.data}.".lstrip())


def _cell(cell: Cell) -> str:
    match cell:
        case Quartiles(_, low, high):
            return joined(shown(cell), tag("span.spread", f"{shown(low)} to {shown(high)}"))
        case Moments(_, sd):
            return joined(shown(cell), tag("span.spread", f"± {shown(sd)}"))
        case Decimal():
            return tag("span.published", shown(cell))
    return shown(cell)


def _figure(plate: Plate) -> Html:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # of a file's name in another script
        plate.draw().savefig(content := io.BytesIO(), format="png", dpi=DPI)
    return tag("figure", image(content.getvalue(), "png", plate.caption), tag("figcaption", plate.caption))


def _formula(title: str, text: str) -> Html:
    lines = (Html(f"<p>{escape(line)}</p>") for line in text.splitlines())
    return tag("details", tag("summary", title), tag("div.formula", *lines))
