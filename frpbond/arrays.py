"""Names for the arrays that pass between the layers."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

# Quantities by name, one value per specimen, in the problem's units. NaN marks an absent optional input.
Columns = Mapping[str, Array]


def take(columns: Columns, rows: Indices | Mask | slice) -> dict[str, Array]:
    """The given rows of every column."""
    return {name: values[rows] for name, values in columns.items()}


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))
