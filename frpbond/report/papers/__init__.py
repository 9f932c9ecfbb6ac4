"""What `frpbond paper` writes: one page with a paper's tables and figures, and the tables as CSV."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from frpbond.errors import InputError, option
from frpbond.files import refuse_overwrite, replacing
from frpbond.report.figure import panels_across
from frpbond.report.papers.figures import plates
from frpbond.report.papers.page import page
from frpbond.results import COLUMN_WIDTH
from frpbond.tables.writer import write_table
from frpbond.workflows.executors import executor_for
from frpbond.workflows.papers.result import PaperResult
from frpbond.workflows.papers.runner import Runner, StageProgress
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.whole import run_paper

FIGURE_FORMATS = ("pdf", "svg", "png")


def paper_report(
    name: str,
    tables: Sequence[PaperTests] = (),
    *,
    output: str | Path | None = None,
    size: str = "default",
    seed: int = 0,
    figures: str | None = None,
    width: float = COLUMN_WIDTH,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: StageProgress | None = None,
) -> PaperResult:
    """Run a paper, here or in `workers` other processes, and write its files in the folder `output`."""
    if output is not None:
        _prepare_output(output, figures, width)
    elif figures:
        raise InputError("figures are written beside the page: give output, the name of a folder")
    with executor_for(workers, scheduler) as executor:
        runner = Runner(executor, progress=progress)
        result = run_paper(name, tables, size=size, seed=seed, runner=runner, folder=output)
    return result if output is None else replace(result, page=_write(result, output, figures, width))


def _prepare_output(folder: str | Path, figure_format: str | None, width: float) -> None:
    """Make the folder, and refuse now what `_write` would refuse after the work."""
    if figure_format not in (None, *FIGURE_FORMATS):
        raise InputError(
            f"{option('--figures', 'figures')} is {figure_format!r}: choose from {', '.join(FIGURE_FORMATS)}"
        )
    panels_across(width)
    if str(folder) == "-" or Path(folder).is_file():
        raise InputError(f"{folder} is no folder: name a folder for the page and its tables")
    Path(folder).mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def _write(result: PaperResult, folder: str | Path, figure_format: str | None, width: float) -> Path:
    """Write NAME.html and NAME-TABLE.csv, and with `figure_format` each figure too. Returns the page's path."""
    folder, name = Path(folder), result.name
    tables = {table: folder / f"{name}-{table}.csv" for table in result.tables}
    refuse_overwrite(tables.values(), [tests.file for tests in result.tests])
    for table, path in tables.items():
        write_table(path, result.tables[table].table())
    drawn = plates(result)
    with replacing(folder / f"{name}.html") as temporary:
        temporary.write_text(page(result, drawn), encoding="utf-8")
    for figure in drawn if figure_format else ():
        figure.draw_for_print(folder / f"{name}-{figure.name}.{figure_format}", width)
    return folder / f"{name}.html"
