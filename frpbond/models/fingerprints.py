"""Hashes by which a model or a study knows its tests again, without holding them."""

import base64
import hashlib

import numpy as np
from numpy.typing import NDArray

from frpbond.arrays import Columns, row_count
from frpbond.problems.problem import Problem

Fingerprints = NDArray[np.uint64]

MAX_KEPT = 200_000  # which take 2 MB of a model file
DROPPED_BITS = 10  # of a single-precision number, so that values within about 0.01% count as equal


def fingerprints(problem: Problem, tests: Columns) -> Fingerprints:
    """One for each test, in any order or units, from its result and usual inputs. Equal tests are numbered off."""
    usual = [q for q in problem.inputs if not q.setting and (q.required or q.default is not None)]
    hashes = np.zeros(row_count(tests), np.uint64)
    for name in sorted(quantity.name for quantity in (*usual, problem.target)):
        # An irrational factor keeps round numbers off the edges at which the rounding tips over.
        with np.errstate(over="ignore"):
            rounded = (tests[name] * (np.pi / 3) + 0.0).astype(np.float32).view(np.uint32) >> DROPPED_BITS
        hashes = _mixed(hashes + rounded)
    order = np.argsort(hashes, kind="stable")
    copy_number = np.empty_like(hashes)
    copy_number[order] = np.arange(len(order)) - np.searchsorted(hashes[order], hashes[order])
    return _mixed(hashes + copy_number)


def data_checksum(columns: Columns) -> str:
    """SHA-256 of the numbers, so that one table has one checksum in any file format."""
    digest = hashlib.sha256()
    for name in sorted(columns):
        if not np.isnan(columns[name]).all():
            digest.update(name.encode() + np.nan_to_num(columns[name], nan=-1.0).astype("<f8").tobytes())
    return digest.hexdigest()


def has_checksum(problem: Problem, columns: Columns, recorded: str) -> bool:
    """Whether it is among the recorded ones. A file may be older than the problem's settings, and their defaults."""
    unset = {q.name for q in problem.inputs if q.setting and np.all(columns[q.name] == q.default)}
    without = {name: values for name, values in columns.items() if name not in unset}
    return data_checksum(columns) in recorded or data_checksum(without) in recorded


def to_text(hashes: Fingerprints | None) -> str | None:
    if hashes is None or len(hashes) > MAX_KEPT:
        return None
    return base64.b64encode(np.sort(hashes).astype("<u8").tobytes()).decode()


def from_text(text: str | None) -> Fingerprints | None:
    return None if text is None else np.frombuffer(base64.b64decode(text), "<u8")


def _mixed(x: Fingerprints) -> Fingerprints:
    """The finaliser of Steele, Lea and Flood's SplitMix64."""
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)
