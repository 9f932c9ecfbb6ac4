"""A figure of a paper's page, and the panels that several papers draw."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from frpbond.arrays import Array
from frpbond.evaluate import metrics
from frpbond.report import plots
from frpbond.report.figure import INCH, picture, print_figure
from frpbond.workflows.papers.result import PaperResult
from frpbond.workflows.papers.trial import Trial

Panel: TypeAlias = Callable[[Axes], object]

MAX_COLUMNS = 4
PANEL_WIDTH = 2.9  # inches
TITLE_HEIGHT = 0.25
MAX_SMALL_WIDTH = 4.0  # in print, a wider panel spans the figure
PRINT_SCALE = 0.8  # of the height of such a panel
MAX_LABEL = 70  # characters


@dataclass(frozen=True)
class Plate:
    """A grid of panels, which stands after one of the result's tables."""

    name: str
    after: str
    caption: str
    panels: Sequence[Panel]
    columns: int = MAX_COLUMNS
    height: float = 2.9  # of a panel, in inches
    width: float = PANEL_WIDTH
    data: str = ""

    def draw(self) -> Figure:
        """As the page shows it."""
        columns = min(self.columns, len(self.panels))
        rows = math.ceil(len(self.panels) / columns)
        with picture(None, (self.width * columns, self.height * rows + TITLE_HEIGHT)) as figure:
            grid = figure.add_gridspec(rows, columns, hspace=0.06)
            self._fill(figure, [figure.add_subplot(grid[place]) for place in range(len(self.panels))])
        return figure

    def draw_for_print(self, path: str | Path | None, width: float) -> Figure:
        """Laid out anew to be legible `width` mm wide, and saved if there is a path."""
        count, spans = len(self.panels), self.width > MAX_SMALL_WIDTH
        wide = [PRINT_SCALE * INCH * self.height] * count * spans
        aspect = 1.15 * self.height / min(self.width, PANEL_WIDTH)
        with print_figure(path, width, wide, count - len(wide), aspect) as (figure, panels):
            self._fill(figure, panels)
        return figure

    def _fill(self, figure: Figure, panels: Sequence[Axes]) -> None:
        label = plots.shortened(self.data, MAX_LABEL)
        figure.suptitle(plots.literal(label), fontsize="medium", color="0.35")
        for panel, axes in zip(self.panels, panels, strict=True):
            panel(axes)


def titled(title: str, panel: Panel) -> Panel:
    def draw(axes: Axes) -> None:
        panel(axes)
        axes.set_title(plots.literal(title), fontsize="medium")

    return draw


def parity(
    title: str, sets: Mapping[str, tuple[Array, Array]], quantity: str, top: float, score: str = ""
) -> Panel:
    """Every panel of a figure has the same axes, so wild predictions are counted, and do not squeeze the rest."""
    predicted = np.concatenate([pair[1] for pair in sets.values()])
    outside = int(np.sum((predicted < 0) | (predicted > top)))

    def draw(axes: Axes) -> None:
        plots.parity(axes, sets, quantity)
        for guide in axes.lines[len(sets) :]:
            x, y = map(np.asarray, guide.get_data())
            guide.set_data([0, top], [0, top * y[-1] / x[-1]])
        axes.set_box_aspect(None)
        axes.set(xlim=(0, top), ylim=(0, top))
        if len(sets) > 1:
            axes.legend(loc="upper left", fontsize="small", handletextpad=0.1)
        remark = "\n".join([score, f"{outside} off the plot" * bool(outside)]).strip()
        axes.text(0.98, 0.02, remark, transform=axes.transAxes, ha="right", va="bottom", fontsize="small")

    return titled(title, draw)


def reach(trial: Trial) -> float:
    return 1.2 * float(trial.measured.max())


def both_ways(result: PaperResult, name: str, after: str, trials: Mapping[str, Trial], where: str) -> Plate:
    """For each model, its first random split above, and its first round of held-out groups below."""
    quantity, unseen = result.findings.quantity, result.tests[-1].unseen
    upper, lower = [], []
    for model, trial in trials.items():
        split = {f"{part} rows": trial.pairs(part)[0] for part in ("training", "test")}
        on_test, on_unseen = (
            f"MAPE {trial.scores(metrics.mape, part)[0]:.1f}%" for part in ("test", "unseen")
        )
        upper.append(parity(f"{model}\nrandom split", split, quantity, reach(trial), f"test {on_test}"))
        lower.append(
            parity(f"{model}\n{unseen}", {"": trial.pairs("unseen")[0]}, quantity, reach(trial), on_unseen)
        )
    caption = (
        f"{where}: predicted against test, on the first random split (above) and on {unseen} (below). "
        "The dotted lines are ±20%."
    )
    return Plate(name, after, caption, [*upper, *lower], len(trials), height=3.1)


def equation_parities(result: PaperResult, trials: Mapping[str, Trial], caption: str) -> Plate:
    panels = [
        parity(
            name,
            {"": trial.pairs("unseen")[0]},
            result.findings.quantity,
            reach(trial),
            f"mean ratio {trial.scores(metrics.mean_predicted_over_test, 'unseen')[0]:.2f}",
        )
        for name, trial in trials.items()
    ]
    return Plate("equations", "equations", f"{caption} A ratio is predicted over test.", panels)


def lines(named: Mapping[str, ArrayLike], xlabel: str, ylabel: str, **style: Any) -> Panel:
    return partial(plots.curves, lines=named, xlabel=xlabel, ylabel=ylabel, **style)


def row_by_row(test: Array, predicted: Mapping[str, Array], xlabel: str, quantity: str) -> Panel:
    """The tests in rising order, with each model's prediction of them."""
    order = np.argsort(test, kind="stable")
    places = np.arange(1, len(test) + 1)

    def draw(axes: Axes) -> None:
        axes.plot(places, test[order], color=plots.GUIDE, linewidth=1.2, label="test")
        for name, values in predicted.items():
            axes.plot(places, values[order], "o", markersize=3, alpha=0.8, label=plots.literal(name))
        axes.set(xlabel=f"{xlabel}, in rising order", ylabel=quantity)
        axes.locator_params("x", integer=True)
        axes.legend(fontsize="small")

    return draw


def histogram(values: Array, label: str) -> Panel:
    def draw(axes: Axes) -> None:
        axes.hist(values, bins=20)
        axes.set(xlabel=label, ylabel="Tests")

    return draw
