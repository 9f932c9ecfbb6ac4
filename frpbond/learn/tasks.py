"""Batches of small tasks for meta-learning, drawn from one table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .activations import Values
from .base import Array
from .validation import check_count, check_number

ROWS_AT_ONCE = 5_000  # drawn by one round of calls to the generator


class Rows(NamedTuple):
    """Tables along leading axes: the support or query rows of a batch's tasks, or a stack's training rows."""

    X: Values  # (..., rows, inputs)
    y: Values  # (..., rows)
    share: Values  # each row's weight in its table's mean; 0 for the rows that pad a small one


def draw_tasks(
    X: Values,
    y: Values,
    groups: ArrayLike | None,
    tasks: int,
    task_size: int,
    support_fraction: float,
    rng: np.random.Generator,
) -> Iterator[tuple[Rows, Rows]]:
    """Endless (support, query) batches of one shape.

    A task is `task_size` different rows of a random group, or all of a smaller group, split at random.
    Without `groups` the table is one group. A group of one row has a query and no support.
    """
    check_count("tasks", tasks)
    check_count("task_size", task_size, least=2)
    check_number("support_fraction", support_fraction, 0.0, 1.0)
    labels = _labels(groups, len(y))
    sizes = np.bincount(labels)
    firsts = np.cumsum(sizes) - sizes
    drawn = np.minimum(sizes, task_size)
    supports = np.minimum(np.maximum(np.rint(support_fraction * drawn).astype(int), 1), drawn - 1)
    support_share, query_share = (_shares(n).astype(y.dtype) for n in (supports, drawn - supports))
    split = support_share.shape[1]
    # For each group, where a task's support rows and then its query rows lie, counted from its first row.
    places = np.hstack(
        [np.indices(support_share.shape)[1], np.indices(query_share.shape)[1] + supports[:, None]]
    )
    # A shuffle serves about as many rows as the table has.
    shuffles = max(1, ROWS_AT_ONCE // max(len(y), tasks * task_size))
    batches = max(1, min(len(y), ROWS_AT_ONCE) // (tasks * task_size))
    shuffle = np.arange(shuffles).repeat(batches)[:, None, None]

    while True:
        # Once the rows are shuffled within their groups, any run of a group's rows is a random sample of it.
        orders = np.argsort(2 * labels + rng.random((shuffles, len(y))))
        chosen = rng.integers(len(sizes), size=(len(shuffle), tasks))
        first, size = firsts[chosen, None], sizes[chosen, None]
        picks = orders[shuffle, first + (rng.integers(size) + places[chosen]) % size]
        support, query = picks[..., :split], picks[..., split:]
        yield from zip(
            map(Rows, X[support], y[support], support_share[chosen]),
            map(Rows, X[query], y[query], query_share[chosen]),
            strict=True,
        )


def _labels(groups: ArrayLike | None, rows: int) -> NDArray[np.intp]:
    """The groups as 0, 1, 2, ..."""
    if groups is None:
        return np.zeros(rows, dtype=np.intp)
    if np.shape(groups) not in ((rows,), (rows, 1)):
        raise ValueError(
            f"groups must hold one label for each of the {rows} rows, not shape {np.shape(groups)}."
        )
    return np.unique(np.ravel(groups), return_inverse=True)[1]


def _shares(counts: NDArray[np.intp]) -> Array:
    """For each count, 1/count that many times, padded with zeros to the greatest count."""
    return (np.arange(max(1, counts.max())) < counts[:, None]) / np.maximum(counts, 1)[:, None]
