"""Checks of rows, targets and settings. Some messages keep the wording that scikit-learn's checks look for."""

from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray


def column_names(X: Any) -> list[str] | None:
    """The names of a data frame's or a mapping's columns, if all are text."""
    names = list(X) if isinstance(X, Mapping) else list(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def match_columns(X: Any, wanted: list[str]) -> Any:
    """Named columns in the wanted order. Unnamed ones pass as they are."""
    names = column_names(X)
    if names is None:
        return X
    if missing := [name for name in wanted if name not in names]:
        raise ValueError(f"X lacks the columns {missing} that were seen at fit; it has {names}.")
    return {name: X[name] for name in wanted}


def _finite_floats(values: Any, name: str) -> NDArray[np.float64]:
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is sparse: pass a dense array.")
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported in {name}.")
    array = np.asarray(array, dtype=np.float64, order="C")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity.")
    return array


def as_matrix(X: Any) -> NDArray[np.float64]:
    """Finite rows by columns, from an array, a data frame or a mapping of columns."""
    by_column = isinstance(X, Mapping) and not hasattr(X, "toarray")  # one sparse format is a dict
    rows = _finite_floats(np.column_stack(list(X.values())) if by_column else X, "X")
    if rows.ndim != 2:
        raise ValueError(f"X must be rows by columns, not of shape {rows.shape}. Reshape your data.")
    if rows.size == 0:
        empty = "feature(s)" if len(rows) else "sample(s)"
        raise ValueError(f"X has 0 {empty} (shape={rows.shape}) while a minimum of 1 is required.")
    return rows


def as_target(y: Any, rows: int) -> NDArray[np.float64]:
    """One finite target per row, flat or as a single column."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    target = _finite_floats(y, "y")
    if target.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"y must hold one target for each of the {rows} rows, not shape {target.shape}.")
    return target.ravel()


def check_count(name: str, value: Any, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_number(name: str, value: Any, least: float = 0.0, most: float = np.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
        raise ValueError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}.")
