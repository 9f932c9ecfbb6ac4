"""Figures in one style, drawn without a display or pyplot's global state."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from frpbond.errors import InputError, option
from frpbond.files import replacing
from frpbond.results import COLUMN_WIDTH

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]

STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.prop_cycle": f"cycler(color={[colour[1:] for colour in COLOURS]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "grid.color": "0.92",
    "legend.frameon": False,
    "axes.formatter.min_exponent": 4,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}
PRINT_STYLE = STYLE | {
    "axes.labelpad": 2,
    "axes.linewidth": 0.6,
    "axes.titlepad": 3,
    "axes.titlesize": 7,
    "font.size": 7,
    "savefig.dpi": 300,
    **{f"{axis}tick.major.{part}": 2 for axis in "xy" for part in ("size", "pad")},
}

INCH = 25.4  # mm
MIN_WIDTH, MAX_WIDTH = 60, 1000  # mm
MIN_PANEL_WIDTH = 40  # mm
NOTEBOOK_DPI = 160


class Picture(Figure):
    """A matplotlib figure that keeps its style when it is saved later, and shows itself in a notebook."""

    style: dict[str, Any] = STYLE

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with matplotlib.style.context(self.style):
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png", dpi=NOTEBOOK_DPI)
        return image.getvalue()


def picture_format(path: str | Path) -> str:
    """The format that a picture's suffix names."""
    suffix = Path(path).suffix[1:].lower()
    if suffix not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"cannot draw a picture as {path}: end its name in .png, .svg or .pdf")
    return suffix


def check_choice(figure: str | None, choices: Sequence[str]) -> None:
    if figure not in (None, *choices):
        raise InputError(f"there is no figure {figure!r}; choose from {', '.join(choices)}")


def panels_across(width: float) -> int:
    """How many small panels fit side by side in `width` mm."""
    if not MIN_WIDTH <= width <= MAX_WIDTH:
        raise InputError(f"{option('--width', 'width')} is {width:g}: give {MIN_WIDTH} to {MAX_WIDTH} (mm)")
    return int(width // MIN_PANEL_WIDTH)


@contextmanager
def picture(
    path: str | Path | None, size: tuple[float, float], style: dict[str, Any] = STYLE
) -> Iterator[Picture]:
    """Yield an empty figure, and then save it if there is a path. The size is in inches."""
    suffix = None if path is None else picture_format(path)
    with matplotlib.style.context(style):
        page = Picture(figsize=size, dpi=110, layout="constrained")
        page.style = style
        yield page
    if path is not None:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            page.savefig(temporary, format=suffix)


@contextmanager
def figure(
    path: str | Path | None, rows: int = 1, columns: int = 1, panel: tuple[float, float] = (3.8, 3.1)
) -> Iterator[Any]:
    """Yield the axes of a grid of panels, as `subplots` does, and then save the picture. Sizes are in inches."""
    with picture(path, (panel[0] * columns, panel[1] * rows)) as page:
        yield page.subplots(rows, columns)


@contextmanager
def print_figure(
    path: str | Path | None,
    width: float = COLUMN_WIDTH,
    wide: Sequence[float] = (),
    small: int = 0,
    aspect: float = 0.8,
) -> Iterator[tuple[Picture, list[Axes]]]:
    """A figure with 7-point text, to be printed `width` mm wide. Yields it with its panels, and then saves it.

    `wide` holds the heights, in mm, of the panels that span the figure. Below them `small` panels stand in as many
    columns as fit, each `aspect` times as high as it is wide.
    """
    across = min(panels_across(width), max(small, 1))
    rows = math.ceil(small / across)
    heights = [*wide, *[rows * aspect * width / across] * bool(small)]
    with picture(path, (width / INCH, sum(heights) / INCH), PRINT_STYLE) as page:
        parts = page.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        panels = [part.add_subplot() for part in parts[: len(wide)]]
        if small:
            grid = parts[-1].add_gridspec(rows, across)
            panels += [parts[-1].add_subplot(grid[place]) for place in range(small)]
        yield page, panels
