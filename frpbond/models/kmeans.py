"""k-means with no random start, so that a model's domain depends on its tests alone."""

import numpy as np

from frpbond.arrays import Array, Indices

MAX_STEPS = 30


def cluster_labels(points: Array, count: int, least_size: int) -> Indices:
    """Halve the widest cluster along its main axis until there are `count`, then settle by Lloyd's steps.

    A cluster of fewer than `least_size` points is dissolved into the others.
    """
    labels = np.zeros(len(points), dtype=np.intp)
    for new_label in range(1, count):
        centred = points - _centres(points, labels)[labels]
        widest = labels == np.argmax(np.bincount(labels, np.sum(centred**2, axis=1)))
        main_axis = np.linalg.eigh(centred[widest].T @ centred[widest])[1][:, -1]
        labels[widest & (centred @ main_axis > 0)] = new_label
    for _ in range(MAX_STEPS):
        centres = _centres(points, labels)[np.bincount(labels) >= min(least_size, len(points))]
        previous, labels = labels, np.argmin(np.sum(centres**2, axis=1) - 2 * points @ centres.T, axis=1)
        if np.array_equal(previous, labels):
            break
    return labels


def _centres(points: Array, labels: Indices) -> Array:
    sums = np.column_stack([np.bincount(labels, column) for column in points.T])
    return sums / np.maximum(np.bincount(labels), 1)[:, None]
