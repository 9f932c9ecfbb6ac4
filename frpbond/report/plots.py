"""The kinds of plot that the papers show. Each draws on the axes it is given: see `report.figure`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter
from matplotlib.transforms import blended_transform_factory
from numpy.typing import ArrayLike

from frpbond.arrays import Array
from frpbond.evaluate.convergence import normalised_convergence
from frpbond.problems.quantity import Quantity
from frpbond.problems.units import heading
from frpbond.results import MARKS

GUIDE = "0.25"  # the colour of reference lines
LOW_TO_HIGH = ("#1e88e5", "#8e44ad", "#f0204c")  # with no pale middle, which would vanish on white
MAX_LEGEND_ENTRIES = 8  # more than this would hide the data
MAX_NAME = 26  # characters beside an axis
ROW_HEIGHT, AXIS_HEIGHT = 3.1, 12  # mm, in a figure for print

Sections = Mapping[
    str, Mapping[str, tuple[float, float, float]]
]  # by heading and name: a value and its interval


def literal(text: str) -> str:
    """Text that matplotlib shows as it is, and never reads as mathematics."""
    return text.replace("$", r"\$")


def titled(quantity: Quantity) -> str:
    return heading(shortened(quantity.name), quantity.unit)


def shortened(name: str, most: int = MAX_NAME) -> str:
    """On one line, and with its middle left out if it would crowd out the plot.

    >>> shortened("models/2027/laboratory.json", 16)
    'models/…ory.json'
    """
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: (most - 1) // 2]}…{name[-(most // 2) :]}"


def key_to(marks: str) -> list[str]:
    """What these marks on methods' names mean."""
    return [f"{mark} {meaning}" for mark, meaning in MARKS.items() if mark in marks]


def parity(
    axes: Axes,
    sets: Mapping[str, tuple[ArrayLike, ArrayLike]],
    quantity: str = "",
    *,
    log: bool = False,
    span: ArrayLike = (),
) -> None:
    """Predicted against test for each named `(test, predicted)`, with the line of equality and ±20%.

    The axes also reach the values in `span`.
    """
    values = np.concatenate([np.ravel(part) for pair in (*sets.values(), [span]) for part in pair])
    values = values[np.isfinite(values)]
    for name, (test, predicted) in sets.items():
        _points(axes, test, predicted, name)
    if log and (values > 0).any():
        ends = np.array([values[values > 0].min() / 1.15, values.max() * 1.15])
        axes.set(xlim=ends, ylim=ends)
        log_scale(axes, "x")
        log_scale(axes, "y")
    else:
        ends = np.array([values.min(initial=0), values.max(initial=0) or 1.0]) * 1.05
    axes.plot(ends, ends, color=GUIDE, linewidth=0.9)
    for ratio in (0.8, 1.2):
        axes.plot(ends, ratio * ends, color=GUIDE, linewidth=0.6, linestyle=":")
    axes.set(xlim=ends, ylim=ends, box_aspect=1)
    set_labels(axes, f"Test {quantity}".strip(), f"Predicted {quantity}".strip())


def ratio_against_input(
    axes: Axes, values: ArrayLike, test: ArrayLike, predicted: ArrayLike, label: str, *, log: bool = False
) -> None:
    """Predicted over test against one input. A trend is a bias that the model has not learned."""
    with np.errstate(divide="ignore", invalid="ignore"):  # a test of 0 has no ratio, and no point
        _points(axes, values, np.ravel(predicted) / np.ravel(test))
    axes.axhline(1, color=GUIDE, linewidth=0.9)
    if log:
        log_scale(axes, "x")
    set_labels(axes, label, "Predicted / test")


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
        log_scale(axes, "y")
    set_labels(axes, xlabel, ylabel)


def convergence(axes: Axes, scores: Mapping[str, ArrayLike], metric: str, tolerance: float = 0.01) -> None:
    """Each model's running mean score over its final mean, with a band of ±`tolerance`."""
    for name, values in scores.items():
        running = normalised_convergence(values)
        axes.plot(np.arange(1, len(running) + 1), running, linewidth=0.9, label=literal(name))
    axes.axhspan(1 - tolerance, 1 + tolerance, color="0.85", zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    set_labels(axes, "Runs", f"Running mean {metric} / final mean")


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
    set_labels(axes, column_label, row_label)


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
    set_labels(axes, label, "")


def importance_bars(
    axes: Axes, names: Sequence[str], importance: ArrayLike, label: str = "Importance"
) -> None:
    """Bars, largest first, of one value per input, or of the mean and deviation of runs by inputs."""
    runs = np.atleast_2d(np.asarray(importance, dtype=float))
    order = np.argsort(-np.abs(runs.mean(axis=0)), kind="stable")
    spread = runs.std(axis=0, ddof=1)[order] if len(runs) > 1 else None
    bars(axes, [names[index] for index in order], runs.mean(axis=0)[order], label, spread=spread)


def dots(axes: Axes, sections: Sections, label: str) -> None:
    """Named values from the top down, each with its interval, under headings."""
    names: list[str] = []
    for index, (title, rows) in enumerate(sections.items()):
        place = (axes.get_figure().transSubfigure, axes.transData)  # type: ignore[union-attr]
        style: dict[str, Any] = {"color": f"C{index}", "fontweight": "bold", "va": "center"}
        axes.text(0.01, len(names), literal(title), transform=blended_transform_factory(*place), **style)
        places = len(names) + 1 + np.arange(len(rows))
        values, low, high = np.array(list(rows.values()), dtype=float).T
        axes.hlines(places, low, high, color=f"C{index}", linewidth=0.9)
        axes.plot(values, places, "o", color=f"C{index}", markersize=3)
        names += ["", *rows]
    axes.set_yticks([place for place, name in enumerate(names) if name], [literal(n) for n in names if n])
    axes.tick_params(axis="y", length=0)
    axes.spines.left.set_visible(False)
    axes.set_ylim(len(names) - 0.4, -0.6)
    set_labels(axes, label, "")


def dots_height(sections: Sections) -> float:
    """In mm."""
    return AXIS_HEIGHT + ROW_HEIGHT * sum(len(rows) + 1 for rows in sections.values())


def shapley_summary(axes: Axes, names: Sequence[str], values: Array, levels: Array, label: str) -> None:
    """A row of dots for each input, the most important first. Both arrays are specimens by inputs.

    A dot's place is its Shapley value, and its colour the input's own value in `levels`, from the 5% to the 95%
    point. NaN there, as for a category, is grey.
    """
    order = np.argsort(-np.abs(values).mean(axis=0), kind="stable")
    colours = LinearSegmentedColormap.from_list("levels", LOW_TO_HIGH).with_extremes(bad="0.55")
    for place, column in enumerate(order):
        known = levels[:, column][np.isfinite(levels[:, column])]
        low, high = np.quantile(known, (0.05, 0.95)) if len(known) else (0, 1)
        shade = (
            (levels[:, column] - low) / (high - low) if high > low else 0.5 + np.sign(levels[:, column] - low)
        )
        heights = place + _swarm(values[:, column], np.ptp(values) or 1.0)
        axes.scatter(
            values[:, column], heights, s=5, c=colours(shade), linewidths=0, rasterized=len(shade) > 500
        )
    axes.set_yticks(range(len(order)), [literal(names[column]) for column in order])
    axes.set_ylim(len(order) - 0.4, -0.6)
    axes.axvline(0, color=GUIDE, linewidth=0.6, zorder=0.9)
    bar = axes.figure.colorbar(ScalarMappable(cmap=colours), ax=axes, aspect=35, pad=0.02, ticks=())
    bar.set_label("Input: low to high")
    bar.outline.set_visible(False)
    set_labels(axes, label, "")


def _swarm(values: Array, span: float, bins: int = 80) -> Array:
    """Offsets within ±0.4 that stack close values, so that a row is thick where its dots are many."""
    bin_of = np.floor(bins * values / span)
    shuffled = np.random.default_rng(0).permutation(len(values))  # or a table's order would show as a pattern
    order = shuffled[np.argsort(bin_of[shuffled], kind="stable")]
    rank = np.empty(len(values))
    rank[order] = np.arange(len(values)) - np.searchsorted(bin_of[order], bin_of[order])
    offsets = np.ceil(rank / 2) * (-1) ** rank
    return 0.4 * offsets / max(np.abs(offsets).max(), 4)


def response_curve(axes: Axes, values: ArrayLike, responses: Array, xlabel: str, ylabel: str) -> None:
    """The median of the curves from `sensitivity.response_curves`, in a band that holds the middle 80%."""
    low, middle, high = curve_quantiles(responses, [0.1, 0.5, 0.9])
    axes.fill_between(np.asarray(values), low, high, color="C0", alpha=0.18, linewidth=0)
    axes.plot(np.asarray(values), middle, color="C0")
    set_labels(axes, xlabel, ylabel)


def curve_quantiles(responses: Array, levels: Any) -> Array:
    """Over the curves that have a value at each place, and NaN where none has."""
    curves = np.atleast_2d(responses)
    known = np.isfinite(curves).any(axis=0)
    return np.where(known, np.nanquantile(np.where(known, curves, 0), levels, axis=0), np.nan)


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


def log_scale(axes: Axes, which: str) -> None:
    """A log axis labelled in plain numbers, with some between the powers of ten where it spans few decades."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    if high < 1000 * low:
        subs = (1, 2, 3, 5) if high < 10 * low else (1, 2, 5) if high < 100 * low else (1, 3)
        axis.set_major_locator(LogLocator(subs=subs))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def set_labels(axes: Axes, xlabel: str, ylabel: str) -> None:
    axes.set(xlabel=literal(xlabel), ylabel=literal(ylabel))
    if 1 < len(axes.get_legend_handles_labels()[1]) <= MAX_LEGEND_ENTRIES:
        axes.legend(fontsize=max(7, rcParams["font.size"] - 1.5))
