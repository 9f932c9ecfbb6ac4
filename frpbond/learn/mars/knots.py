"""The knot search of MARS: what each pair of hinges would gain, for all knots at once.

Symbols

    B       parent       a term of the model, as a column over the rows
    t_k     knots        the candidate knots of an input x, from high to low; the last is the least x
    h_k                  the hinge B (x − t_k)₊
    l                    the last of these, which is linear in x
    q       directions   orthonormal columns that span the model
    hh, hl, hr           h·h, h·l and h·y, once the parts along every q are taken out of h and l

Since (x − t)₊ − (t − x)₊ = x − t, and B is in the model, adding both hinges spans the same space as adding
l and h. Add l first, and then the part of h across it. The residual sum of squares falls by

    gain = lr² / ll + (hr − lr hl / ll)² / (hh − hl² / ll)                                    (1)

where ll and lr are hl and hr at the last knot. A column that adds no rank adds no gain. When the model
takes a new direction q, nothing is computed afresh:

    hh −= (h·q)²,    hl −= (h·q)(l·q),    hr −= (h·q)(q·y)                                    (2)

So all that is needed is h_k·q for every k. Sort the rows by falling x and cut them into blocks at the
knots. Lowering the knot by d_k = t_{k−1} − t_k lifts the hinge by d_k on all earlier blocks, and takes in
block k. With u = B q, C_k = Σ u over blocks up to k, and Σ_k a sum over block k alone:

    H_k = Σ u (x − t_k)₊  = H_{k−1} + d_k C_{k−1} + Σ_k u (x − t_k)                           (3)
    G_k = Σ u (x − t_k)₊² = G_{k−1} + d_k (2 H_{k−1} + d_k C_{k−1}) + Σ_k u (x − t_k)²        (4)

Both are cumulative sums. (3) gives h·q. With u = B² they give h·h = G_k and h·l = G_k + (t_k − t_last) H_k.
Only differences of x occur, so an offset costs no digits, and rows that tie with a knot add exactly 0.

Friedman (1991) guards against knots that chase a run of noise. Among the N rows on which B is not 0, only
every `minspan`-th is a knot, and a knot needs `endspan` rows on each side. For p inputs and α = 0.05:

    minspan = −log₂(−ln(1 − α) / (p N)) / 2.5,    endspan = 3 − log₂(α / p)                   (5)

Departures: rows that tie with a knot count for neither side, and the default endspan is tripled in
interactions, where a term on a few rows in a corner does most harm. Replicates of one specimen would
fill an end span by themselves, so each side also needs `endspan` distinct rows, or a third of all the
distinct rows if that is fewer.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..base import Array

ALPHA = 0.05  # α of (5)
RANK_TOLERANCE = 1e-10  # a column adds no rank if no more than this share of its squared length is new
MAX_VALUES = 2**20  # in one intermediate array, to bound the memory


def default_minspan(inputs: int, rows: int) -> int:
    return max(1, int(-math.log2(-math.log1p(-ALPHA) / (inputs * rows)) / 2.5))  # (5)


def default_endspan(inputs: int, interaction: bool) -> int:
    return int(3 - math.log2(ALPHA / inputs)) * (3 if interaction else 1)  # (5)


def span_ends(x: Array, endspan: int) -> Array:
    """The `endspan`-th value from each end of each falling row of x. Knots lie strictly between the two."""
    end = min(endspan, x.shape[1]) - 1
    return x[:, [end, -1 - end]]


def distinct_span_ends(x: Array, is_first: NDArray[np.bool_], endspan: int) -> Array:
    """The narrower of `span_ends` and the same over distinct rows, whose first replicates `is_first` marks."""
    distinct = x[is_first].reshape(len(x), -1)
    by_rows = span_ends(x, endspan)
    by_distinct = span_ends(distinct, min(endspan, max(1, distinct.shape[1] // 3)))
    return np.where([True, False], np.minimum(by_rows, by_distinct), np.maximum(by_rows, by_distinct))


class KnotSearch:
    """The candidate hinges of one parent on some inputs. Arrays over candidates are inputs by knots.

    `rows` lists, for each input, the rows on which the parent is not 0, by falling `x`. There are at least 2.
    A knot must lie between its input's `ends`. In the sums, i is an input, k a knot with its block of rows,
    p a place in that block, and q a direction.
    """

    def __init__(
        self, parent: Array, y: Array, rows: NDArray[np.intp], x: Array, minspan: int, ends: Array
    ) -> None:
        last = rows.shape[1] - 1
        starts = np.arange(0, last, minspan)
        # A column of places for each block. The last row, where every hinge is 0, pads the last block.
        places = np.minimum(np.arange(min(minspan, last))[:, None] + starts, last)
        self.knots = x.take(np.minimum(starts + minspan, last), axis=1)
        self._rows = rows.take(places, axis=1)
        self._heights = x.take(places, axis=1) - self.knots[:, None]  # x − t_k in block k
        self._drops = self.knots[:, :-1] - self.knots[:, 1:]  # d_k

        B = parent.take(self._rows)
        u = B * B
        H, lifts = self._hinge_sums(u)
        increments = np.einsum("ipk,ipk,ipk->ik", u, self._heights, self._heights)  # Σ_k u (x − t_k)²
        increments[:, 1:] += self._drops * (2 * H[:, :-1] + lifts)
        self.hh = increments.cumsum(axis=1)  # G_k of (4)
        self.hl = self.hh + (self.knots - self.knots[:, -1:]) * H
        self.hr = self._hinge_sums(B * y.take(self._rows))[0]

        allowed = (ends[:, :1] > self.knots) & (self.knots > ends[:, 1:])
        self._min_hh = np.where(allowed, RANK_TOLERANCE * self.hh, np.inf)
        self._min_ll = RANK_TOLERANCE * self.hh[:, -1:]

    def project_out(self, Bq: Array, qy: Array) -> None:
        """Take new directions out of every candidate. `Bq` has a row B q for each, and `qy` its q·y."""
        step = max(1, MAX_VALUES // self._rows.size)
        for start in range(0, len(qy), step):
            part = slice(start, start + step)
            hq = self._hinge_sums(Bq[part].take(self._rows, axis=1))[0]
            self.hh -= np.einsum("qik,qik->ik", hq, hq)  # (2)
            self.hl -= np.einsum("qik,qi->ik", hq, hq[:, :, -1])
            self.hr -= np.einsum("qik,q->ik", hq, qy[part])

    def gains(self) -> Array:
        """(1) for every knot. The last, and any too near an end, has the gain of the linear term alone."""
        ll, lr = self.hl[:, -1:], self.hr[:, -1:]
        ll = np.where(ll > self._min_ll, ll, np.inf)
        along = self.hl / ll
        across = self.hh - along * self.hl
        across[across <= self._min_hh] = np.inf
        return lr**2 / ll + (self.hr - along * lr) ** 2 / across

    def _hinge_sums(self, u: Array) -> tuple[Array, Array]:
        """H_k of (3), and its lifts d_k C_{k−1}, for values laid out as `_rows`, after any leading axis."""
        lifts = self._drops * u.sum(axis=-2)[..., :-1].cumsum(axis=-1)
        increments = np.einsum("...ipk,ipk->...ik", u, self._heights)  # Σ_k u (x − t_k)
        increments[..., 1:] += lifts
        return increments.cumsum(axis=-1), lifts
