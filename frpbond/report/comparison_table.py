"""A comparison's scores, rounded and headed for a reader: at the terminal, in LaTeX or in Markdown."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from frpbond.files import replacing
from frpbond.report.typeset import Grid, latex, markdown
from frpbond.results import FLATTERED, MARKS, UNCONFIRMED
from frpbond.tables.writer import write_table
from frpbond.workflows.compare.comparison import Comparison, Entry, ranking_metric

# Each score's heading and decimals. RMSE has three significant digits instead.
COLUMNS = {
    "mean_ratio": ("test/predicted", 2),
    "cov": ("CoV %", 0),
    "overpredicted": ("over %", 0),
    "mape": ("MAPE %", 1),
    "rmse": ("RMSE", None),
    "r2": ("R²", 2),
}
GROUPS_ACROSS = 4
MAX_R2_SPREAD = 1  # R² has no lower bound, so a few series can give it any interval
WRITERS = {".tex": latex, ".md": markdown}


def write_comparison(path: str | Path, comparison: Comparison) -> None:
    if (suffix := Path(path).suffix.lower()) not in WRITERS:
        write_table(path, comparison.table())
        return
    with replacing(path) as temporary:
        temporary.write_text(typeset(comparison, suffix), encoding="utf-8")


def typeset(comparison: Comparison, suffix: str) -> str:
    notes = [re.sub(r"`([\w ]+)`", r"\1", note) for note in footnotes(comparison)]  # a paper has no commands
    return WRITERS[suffix](grids(comparison), notes)


def grids(comparison: Comparison) -> list[Grid]:
    """The scores on all the tests, and then on a few groups at a time."""
    factor = comparison.beta is not None

    def cells(entry: Entry) -> list[str]:
        scores = [_cell(entry, score) for score in COLUMNS]
        return [f"{entry.tests:,}", *scores, *[_number(entry.resistance_factor, 2)] * factor]

    header = ["", "tests", *(heading for heading, _ in COLUMNS.values()), *["factor"] * factor]
    caption = f"Predictions of {comparison.problem.target.name} against {len(comparison.measured):,} tests."
    labels = list(comparison.groups)
    chunks = (labels[start : start + GROUPS_ACROSS] for start in range(0, len(labels), GROUPS_ACROSS))
    return [Grid(caption, header, _sections(comparison, cells)), *(_by_group(comparison, c) for c in chunks)]


def footnotes(comparison: Comparison) -> list[str]:
    key = (
        f"± is half the 90% interval, from resampling {comparison.grouping.unit}. Over % is the share of tests that "
        f"fell short of the prediction. RMSE is in {comparison.problem.target.unit or 'the unit of the target'}."
    )
    parts = {entry.name: entry.unconfirmed for entry in comparison.entries if entry.unconfirmed}
    listed = "; ".join(f"{name} ({part})" for name, part in parts.items())
    marks = [f"{FLATTERED} {MARKS[FLATTERED]}."] * any(entry.fitted_to for entry in comparison.entries)
    marks += [f"{UNCONFIRMED} {MARKS[UNCONFIRMED]}: {listed}."] * bool(parts)
    return [key, *marks, *comparison.notes]


def _by_group(comparison: Comparison, labels: Sequence[str]) -> Grid:
    metric = ranking_metric(comparison.problem)
    groups = [{entry.title: entry for entry in comparison.groups[label]} for label in labels]

    def cells(entry: Entry) -> list[str]:
        found = (group.get(entry.title) for group in groups)
        return [f"{_cell(e, metric)} ({_number(e.scores['mean_ratio'][0], 2)})" if e else "-" for e in found]

    header = ["", *(f"{label} (n = {comparison.members[label].sum():,})" for label in labels)]
    caption = f"By group: {COLUMNS[metric][0]}, with the mean of test/predicted in brackets."
    return Grid(caption, header, _sections(comparison, cells))


def _sections(comparison: Comparison, cells: Callable[[Entry], list[str]]) -> dict[str, list[list[str]]]:
    sections: dict[str, list[list[str]]] = {}
    for entry in comparison.entries:
        sections.setdefault(entry.kind.capitalize(), []).append([entry.name + entry.marks, *cells(entry)])
    return sections


def _cell(entry: Entry, score: str) -> str:
    """A score, with half its interval if it has one."""
    (value, low, high), decimals = entry.scores[score], COLUMNS[score][1]
    if decimals is None:
        decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    if math.isnan(value + (half := (high - low) / 2)):
        return _number(value, decimals)
    vague = score == "r2" and half > MAX_R2_SPREAD
    return f"{_number(value, decimals)} ±{f'>{MAX_R2_SPREAD}' if vague else _number(half, decimals)}"


def _number(value: float, decimals: int) -> str:
    if math.isnan(value):
        return "-"
    return f"{value:z.{decimals}f}" if abs(value) < 1e7 and decimals < 7 else f"{value:.2g}"
