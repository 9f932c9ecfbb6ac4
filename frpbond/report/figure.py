"""Figures in one style, drawn without a display or pyplot's global state."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from frpbond.errors import InputError
from frpbond.files import replacing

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
}


def picture_format(path: str | Path) -> str:
    """The format that a picture's suffix names."""
    suffix = Path(path).suffix[1:].lower()
    if suffix not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"cannot draw a picture as {path}: end its name in .png, .svg or .pdf")
    return suffix


@contextmanager
def figure(
    path: str | Path, rows: int = 1, columns: int = 1, panel: tuple[float, float] = (3.8, 3.1)
) -> Iterator[Any]:
    """Yield the axes of a grid of panels, as `subplots` does, and then save the picture. Sizes are in inches."""
    suffix = picture_format(path)
    with matplotlib.style.context(STYLE):
        page = Figure(figsize=(panel[0] * columns, panel[1] * rows), dpi=110, layout="constrained")
        yield page.subplots(rows, columns)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            page.savefig(temporary, format=suffix)
