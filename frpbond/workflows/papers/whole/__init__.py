"""Each paper's whole procedure, as `frpbond paper` runs it: a module for each, and `run_paper` for all."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from frpbond import __version__
from frpbond.errors import InputError, option
from frpbond.models.fingerprints import data_checksum
from frpbond.workflows.papers import sources
from frpbond.workflows.papers.published import CITATIONS
from frpbond.workflows.papers.result import EQUATION, Findings, PaperResult
from frpbond.workflows.papers.runner import HERE, Runner
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.whole import bar, durability, masonry, scoring, shear, sheet
from frpbond.workflows.papers.whole.job import SIZES, Job

MIN_TESTS = 30
MIN_TARGET_TESTS = 10
MIN_TRAINING_SHARE = 2 / 3  # of those, beside the largest series, for series to be held out


class Paper(NamedTuple):
    """A paper has the name of its problem."""

    title: str
    run: Callable[[Job], Findings]
    substitute: Callable[[], tuple[PaperTests, ...]]
    tables: tuple[tuple[str, int], ...] = (("tests", MIN_TESTS),)  # each table's role, and its fewest rows
    by_type: bool = False  # whether it scores groups of tests apart


PAPERS = {
    "sheet": Paper("FRP sheets on concrete, by a GA-BP network", sheet.run, sources.sheet),
    "masonry": Paper("FRP strips on masonry, by networks, MARS and M5", masonry.run, sources.masonry),
    "bar": Paper("Bond of FRP bars, by ELM and PSO-ELM", bar.run, sources.bar),
    "durability": Paper(
        "Bond after exposure, by meta-learning",
        durability.run,
        sources.durability,
        (("prior tests", MIN_TESTS), ("target tests", MIN_TARGET_TESTS)),
    ),
    "shear": Paper("Beams in shear, by Bayesian networks", shear.run, sources.shear, by_type=True),
}


def find_paper(name: str, tables: int = 0, reading_options: bool = False) -> Paper:
    """Refuses a wrong number of tables too, and options for reading none. Without any, a paper takes substitutes."""
    if name not in PAPERS:
        raise InputError(f"there is no paper {name!r}; choose from {', '.join(PAPERS)}")
    roles = [f"the {role}" for role, _ in PAPERS[name].tables]
    if tables not in (0, len(roles)):
        wanted = "one table" if len(roles) == 1 else f"{len(roles)} tables, {' and then '.join(roles)}"
        raise InputError(f"the {name} paper takes {wanted}, but got {tables}")
    if reading_options and not tables:
        raise InputError(
            f"an option such as {option('--where', 'where')} is for your own tests: give their table"
        )
    return PAPERS[name]


def run_paper(
    name: str,
    tables: Sequence[PaperTests] = (),
    *,
    size: str = "default",
    seed: int = 0,
    runner: Runner = HERE,
    folder: str | Path | None = None,
) -> PaperResult:
    """Run on `tables`, or else on the paper's substitute. A full run saves its fits in `folder`, and resumes."""
    paper = find_paper(name, len(tables))
    if size not in SIZES:
        raise InputError(f"size is {size!r}: choose from {', '.join(SIZES)}")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed is {seed!r}: give a whole number of 0 or more")
    if any(tests.types for tests in tables) and not paper.by_type:
        raise InputError(f"the {name} paper scores no groups apart: leave out {option('--by', 'by')}")
    given = zip(tables or paper.substitute(), paper.tables, strict=True)
    *others, scored = (_checked(tests, *role) for tests, role in given)
    checked = (*others, _with_holdable_series(scored, MIN_TRAINING_SHARE * paper.tables[-1][1]))
    if size == "full" and folder is not None:
        saved = Path(folder, f"{name}-fits-{_digest(checked, seed)}")
        saved.mkdir(parents=True, exist_ok=True)
        runner = replace(runner, folder=saved)
    found = paper.run(Job(checked, size, int(seed), runner))
    predictions = scoring.predictions(checked[-1], found.quantity, found.trials)
    notes = [*found.notes, *scoring.cautions(checked[-1], scoring.best_equations(found.trials[EQUATION]))]
    found = replace(found, tables={**found.tables, "predictions": predictions}, notes=notes)
    return PaperResult(name, paper.title, CITATIONS[name], checked, size, int(seed), found)


def _checked(tests: PaperTests, role: str, fewest: int) -> PaperTests:
    if len(tests) < fewest:
        raise InputError(f"{len(tests)} {role} are too few: this paper's procedure needs at least {fewest}")
    if extras := [quantity.name for quantity in tests.problem.inputs if quantity.extra]:
        raise InputError(f"a paper's procedure takes no further inputs: leave out {', '.join(extras)}")
    if not np.ptp(tests.measured):
        raise InputError(
            f"all the {role} have the same {tests.problem.target.name}: there is nothing to learn"
        )
    return tests


def _with_holdable_series(tests: PaperTests, min_training: float) -> PaperTests:
    """Without series, and with a note, if holding out the largest would leave too few tests to train on."""
    labels, by_series = tests.grouping.labels, tests.grouping.by_series
    if by_series and len(tests) - np.unique_counts(labels).counts.max() >= min_training:
        return tests
    why = "name no series" if tests.series is None else "are too few beside their largest series"
    note = (
        f"The scored tests {why}, so distinct specimens are held out in place of series. Errors on another "
        "laboratory's tests will be larger."
    )
    return replace(tests, series=None, notes=(*tests.notes, note))


def _digest(tables: Sequence[PaperTests], seed: int) -> str:
    """The same run finds its own fits again, and another run never meets them."""
    series = (
        np.zeros(len(tests)) if tests.series is None else tests.series.astype(float) + 1 for tests in tables
    )
    checksums = [data_checksum({**t.columns, " series": s}) for t, s in zip(tables, series, strict=True)]
    return hashlib.sha256(f"{__version__} {checksums} {seed}".encode()).hexdigest()[:8]
