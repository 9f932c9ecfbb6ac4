"""The kinds of plot that the papers show. Each draws on the axes it is given: see `report.figure`."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from frpbond.arrays import Array
from frpbond.evaluate.convergence import normalised_convergence

GUIDE = "0.25"  # the colour of reference lines
MAX_LEGEND_ENTRIES = 8  # more than this would hide the data


def literal(text: str) -> str:
    """Text that matplotlib shows as it is, and never reads as mathematics."""
    return text.replace("$", r"\$")


def parity(
    axes: Axes, sets: Mapping[str, tuple[ArrayLike, ArrayLike]], quantity: str = "", *, log: bool = False
) -> None:
    """Predicted against test for each named `(test, predicted)`, with the line of equality and ±20%."""
    values = np.concatenate([np.ravel(part) for pair in sets.values() for part in pair])
    values = values[np.isfinite(values)]
    for name, (test, predicted) in sets.items():
        _points(axes, test, predicted, name)
    if log and (values > 0).any():
        ends = np.array([values[values > 0].min() / 1.15, values.max() * 1.15])
        _log_scale(axes, "x")
        _log_scale(axes, "y")
    else:
        ends = np.array([values.min(initial=0), values.max(initial=0) or 1.0]) * 1.05
    axes.plot(ends, ends, color=GUIDE, linewidth=0.9)
    for ratio in (0.8, 1.2):
        axes.plot(ends, ratio * ends, color=GUIDE, linewidth=0.6, linestyle=":")
    axes.set(xlim=ends, ylim=ends, box_aspect=1)
    _label(axes, f"Test {quantity}".strip(), f"Predicted {quantity}".strip())


def ratio_against_input(
    axes: Axes, values: ArrayLike, test: ArrayLike, predicted: ArrayLike, label: str, *, log: bool = False
) -> None:
    """Predicted over test against one input. A trend is a bias that the model has not learned."""
    with np.errstate(divide="ignore", invalid="ignore"):  # a test of 0 has no ratio, and no point
        _points(axes, values, np.ravel(predicted) / np.ravel(test))
    axes.axhline(1, color=GUIDE, linewidth=0.9)
    if log:
        _log_scale(axes, "x")
    _label(axes, label, "Predicted / test")


def curves(
    axes: Axes,
    lines: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    *,
    x: ArrayLike | None = None,
    log: bool = False,
) -> None:
    """Named lines against the step or `x`, such as losses. An array of runs by steps shares one colour."""
    for index, (name, values) in enumerate(lines.items()):
        runs = np.atleast_2d(np.asarray(values, dtype=float))
        steps = np.arange(runs.shape[1]) if x is None else np.asarray(x)
        marker = "o" if len(steps) <= 25 else None
        drawn = axes.plot(steps, runs.T, color=f"C{index}", linewidth=1.1, marker=marker, markersize=3)
        drawn[0].set_label(literal(name))
    if x is None or np.asarray(x).dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if log:
        _log_scale(axes, "y")
    _label(axes, xlabel, ylabel)


def convergence(axes: Axes, scores: Mapping[str, ArrayLike], metric: str, tolerance: float = 0.01) -> None:
    """Each model's running mean score over its final mean, with a band of ±`tolerance`."""
    for name, values in scores.items():
        running = normalised_convergence(values)
        axes.plot(np.arange(1, len(running) + 1), running, linewidth=0.9, label=literal(name))
    axes.axhspan(1 - tolerance, 1 + tolerance, color="0.85", zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _label(axes, "Runs", f"Running mean {metric} / final mean")


def heat_map(
    axes: Axes,
    values: ArrayLike,
    rows: Sequence[object],
    columns: Sequence[object],
    *,
    row_label: str = "First hidden layer",
    column_label: str = "Second hidden layer",
    label: str = "",
    higher_is_better: bool = False,
) -> None:
    """A score over a grid of two settings, `values[row, column]`. Lighter is better; NaN is left blank."""
    colours = "viridis" if higher_is_better else "viridis_r"
    image = axes.imshow(np.asarray(values, dtype=float), cmap=colours, origin="lower", aspect="auto")
    axes.set_xticks(range(len(columns)), [literal(str(column)) for column in columns])
    axes.set_yticks(range(len(rows)), [literal(str(row)) for row in rows])
    axes.grid(visible=False)
    axes.figure.colorbar(image, ax=axes, label=literal(label))
    _label(axes, column_label, row_label)


def bars(
    axes: Axes, names: Sequence[str], values: ArrayLike, label: str, *, spread: ArrayLike | None = None
) -> None:
    """Horizontal bars from the top down, with whiskers of ±`spread`. Negative bars take a second colour."""
    lengths = np.asarray(values, dtype=float)
    colours = ["C1" if length < 0 else "C0" for length in lengths]
    axes.barh(range(len(names)), lengths, xerr=spread, color=colours, error_kw={"linewidth": 0.8})
    axes.set_yticks(range(len(names)), [literal(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.axvline(0, color=GUIDE, linewidth=0.9)
    axes.grid(visible=False, axis="y")
    _label(axes, label, "")


def importance_bars(
    axes: Axes, names: Sequence[str], importance: ArrayLike, label: str = "Importance"
) -> None:
    """Bars, largest first, of one value per input, or of the mean and deviation of runs by inputs."""
    runs = np.atleast_2d(np.asarray(importance, dtype=float))
    order = np.argsort(-np.abs(runs.mean(axis=0)), kind="stable")
    spread = runs.std(axis=0, ddof=1)[order] if len(runs) > 1 else None
    bars(axes, [names[index] for index in order], runs.mean(axis=0)[order], label, spread=spread)


def response_curve(axes: Axes, values: ArrayLike, responses: Array, xlabel: str, ylabel: str) -> None:
    """The median of the curves from `sensitivity.response_curves`, in a band that holds the middle 80%."""
    low, middle, high = np.quantile(np.atleast_2d(responses), [0.1, 0.5, 0.9], axis=0)
    axes.fill_between(np.asarray(values), low, high, color="C0", alpha=0.18, linewidth=0)
    axes.plot(np.asarray(values), middle, color="C0")
    _label(axes, xlabel, ylabel)


def _points(axes: Axes, x: ArrayLike, y: ArrayLike, name: str = "") -> None:
    many = np.size(x) > 200
    axes.plot(
        np.ravel(x),
        np.ravel(y),
        "o",
        markersize=2.5 if many else 4,
        markeredgewidth=0,
        alpha=0.45 if many else 0.8,
        label=literal(name),
        rasterized=np.size(x) > 5000,  # keeps an SVG or PDF small
    )


def _log_scale(axes: Axes, which: str) -> None:
    """A log axis labelled in plain numbers, with 2s and 5s where it spans few decades."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    if high < 1000 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def _label(axes: Axes, xlabel: str, ylabel: str) -> None:
    axes.set(xlabel=literal(xlabel), ylabel=literal(ylabel))
    if 1 < len(axes.get_legend_handles_labels()[1]) <= MAX_LEGEND_ENTRIES:
        axes.legend(fontsize="small")
