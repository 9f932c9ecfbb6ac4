"""What the five reruns share: a trial's scores in the ledger, and figures that name their data."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from benchmarks.papers.ledger import Ledger
from frpbond.evaluate import metrics
from frpbond.report import plots
from frpbond.report.figure import figure
from frpbond.workflows.papers.trial import Repeats, Trial

QUICK = Repeats(splits=2, rounds=1, folds=3)


def record(
    ledger: Ledger, table: str, item: str, published: str, trial: Trial, metric: metrics.Metric, part: str
) -> None:
    """The score of a part of the random splits, beside that of unseen series unless it is a training score."""
    unseen = None if part == "training" else trial.scores(metric, "unseen")
    ledger.rerun(table, f"{item}, {part} rows", published, trial.scores(metric, part), unseen)


@contextmanager
def panels(path: Path, title: str, rows: int, columns: int) -> Iterator[list[Axes]]:
    with figure(path, rows, columns, panel=(3.4, 3.0)) as grid:
        axes = list(np.ravel(grid))
        axes[0].figure.suptitle(title, fontsize=10)
        yield axes


def parities(upper: list[Axes], lower: list[Axes], trials: Mapping[str, Trial], quantity: str) -> None:
    """For each trial, its first random split above, and its first round of unseen series below."""
    for random, unseen, (name, trial) in zip(upper, lower, trials.items(), strict=True):
        plots.parity(random, {part: trial.pairs(part)[0] for part in ("training", "test")}, quantity)
        random.set_title(f"{name}: random split")
        test, predicted = trial.pairs("unseen")[0]
        plots.parity(unseen, {"": (test, predicted)}, quantity)
        low, high = random.get_xlim()
        outside = np.sum((predicted < low) | (predicted > high))
        unseen.set(xlim=(low, high), ylim=(low, high))
        unseen.set_title(f"{name}: unseen series" + (f" ({outside} off the plot)" if outside else ""))
