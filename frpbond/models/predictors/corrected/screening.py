"""Find the inputs on which a base's errors depend, before a learner sees them.

A few hundred noisy tests cannot teach a learner both which inputs matter and how. So a broken line along each
input, and a coarse surface over each pair, compete to explain the errors. Each is a block B of hat functions of
the inputs' ranks, whose weights have a normal prior. With the n errors z and the block both whitened (see
random_effects.py), A = I + BᵀB and b = Bᵀz, the block raises the logarithm of the evidence by

    −(n/2) ln(1 − bᵀA⁻¹b / zᵀz) − ½ ln det A                                                    (1)

The best block joins the noise, which is whitened anew, and the others compete for what is left.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from frpbond.arrays import Array, Mask
from frpbond.models.random_effects import Whitening

KNOTS = 3  # along each side of a surface; a broken line has the square of this
MIN_GAIN = 12.0  # in (1), for each block after the first
MAX_BLOCKS = 8
MAX_PAIRED = 12  # features; of more, those with the best broken lines form the pairs


class Screened(NamedTuple):
    matters: Mask  # for each feature
    trend: Array  # the chosen blocks' share of each error


def screen(rows: Array, errors: Array, whiten: Whitening, spread: float) -> Screened:
    """`rows` and `errors` belong to the distinct specimens of `whiten`. `spread` is that of the weights' prior."""
    matters, varying = np.zeros(rows.shape[1], dtype=bool), np.flatnonzero(np.ptp(rows, axis=0))
    z = whiten(errors)
    if not (len(varying) and z.any()):
        return Screened(matters, np.zeros_like(errors))
    ranks = np.array([_ranks(rows[:, j]) for j in varying])
    lines, sides = _hats(ranks, KNOTS**2), _hats(ranks, KNOTS)
    paired = np.argsort(-_gains(whiten(_centred(lines, spread)), z))[:MAX_PAIRED]
    pairs = np.array(list(combinations(paired, 2)), dtype=np.intp).reshape(-1, 2)
    surfaces = (sides[pairs[:, 0], :, None] * sides[pairs[:, 1], None]).reshape(-1, *lines.shape[1:])
    blocks = _centred(np.concatenate([lines, surfaces]), spread)
    members = np.vstack([np.arange(len(varying))[:, None] * [1, 1], pairs])

    whitened = whiten(blocks)
    chosen = _choose(whitened, z)
    matters[varying[members[chosen]]] = True
    B = whitened[chosen].reshape(-1, len(z))
    weights = np.linalg.solve(np.eye(len(B)) + B @ B.T, B @ z)
    return Screened(matters, weights @ blocks[chosen].reshape(B.shape))


def _choose(blocks: Array, z: Array) -> list[int]:
    chosen: list[int] = []
    while len(chosen) < MAX_BLOCKS:
        gains = _gains(blocks, z)
        gains[chosen] = -np.inf
        if chosen and gains.max() < MIN_GAIN:
            break
        chosen.append(int(gains.argmax()))
        U, s, _ = np.linalg.svd(blocks[chosen[-1]].T, full_matrices=False)
        shrunk = U * (1 - 1 / np.sqrt(1 + s**2))  # (I + BBᵀ)^(−1/2) is I − shrunk Uᵀ
        flat = blocks.reshape(-1, len(z))
        blocks, z = (flat - flat @ U @ shrunk.T).reshape(blocks.shape), z - shrunk @ (z @ U)
    return chosen


def _gains(blocks: Array, z: Array) -> Array:
    """(1) for each of the blocks, which are blocks by hats by specimens."""
    A, b = np.eye(blocks.shape[1]) + blocks @ blocks.swapaxes(1, 2), blocks @ z
    explained = np.sum(b * np.linalg.solve(A, b[..., None])[..., 0], axis=1)
    return -len(z) / 2 * np.log1p(-explained / (z @ z)) - np.linalg.slogdet(A)[1] / 2


def _ranks(values: Array) -> Array:
    """From 0 to 1. Equal values share the middle of their ranks."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / (2 * len(values))


def _hats(ranks: Array, knots: int) -> Array:
    return np.maximum(0, 1 - np.abs(ranks[:, None] * (knots - 1) - np.arange(knots)[:, None]))


def _centred(blocks: Array, spread: float) -> Array:
    return spread * (blocks - blocks.mean(axis=-1, keepdims=True))
