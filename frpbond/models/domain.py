"""Where a model has tests behind it.

Most points that lie inside every input's range are far from any test: thick FRP with the modulus of a thin sheet,
say. So the tests are also summarised jointly, as a few clusters with a mean and a covariance each, in standardised
logarithms of the inputs. A specimen's *remoteness* is its Mahalanobis distance from the nearest cluster, over a
little more than that of 99% of the tests. It is in domain if every input is in range and its remoteness is at most 1.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Self

import numpy as np

from frpbond.arrays import Array, Columns, Mask, row_count, take
from frpbond.evaluate.splits import replicate_groups
from frpbond.learn.scaling import Scaler
from frpbond.problems.problem import Problem

MAX_CLUSTERS = 8
DESIGNS_PER_CLUSTER = 12
MIN_CLUSTER = 3  # designs; a smaller cluster's mean would give a test away
MAX_DESIGNS = 20_000  # more are thinned: they would not move the clusters
BLUR = 0.25  # added to each cluster's deviation, in deviations of the whole table
SHARE_INSIDE = 0.99
MARGIN = 1.15  # new tests lie a little further out than those that shaped the clusters
UNWEIGHTED = 1e4  # times its deviation: a unit in which an input hardly varies
ROUNDING = 1e-9  # a converted unit may miss the end of a range by this share


@dataclass(frozen=True)
class Clusters:
    """The joint spread of the tests. Row `i` of cluster `k` measures `whitening[k, i] @ (z - centres[k])`."""

    offsets: dict[str, float | None]  # an input enters as ln(x + offset), or as it is where that is None
    scaler: Scaler
    centres: Array
    whitening: Array  # scaled so that the domain's edge is at distance 1

    @classmethod
    def fit(cls, columns: Columns, unweighted: Collection[str] = ()) -> Self:
        """The `unweighted` inputs have a place in each centre, but add nothing to a distance."""
        offsets = {name: _log_offset(values) for name, values in columns.items()}
        thinned = take(columns, slice(None, None, 1 + row_count(columns) // MAX_DESIGNS))
        designs = np.unique(_logarithms(offsets, thinned), axis=0)
        scaler = Scaler.standard(designs)
        spread = np.where([name in unweighted for name in columns], UNWEIGHTED, 1.0) * scaler.spread
        return cls._around(offsets, Scaler(scaler.centre, spread), thinned)

    @classmethod
    def _around(cls, offsets: dict[str, float | None], scaler: Scaler, tests: Columns) -> Self:
        from frpbond.models.kmeans import cluster_labels

        points = np.unique(scaler.apply(_logarithms(offsets, tests)), axis=0)
        labels = cluster_labels(points, min(MAX_CLUSTERS, len(points) // DESIGNS_PER_CLUSTER), MIN_CLUSTER)
        members = [points[labels == label] for label in np.unique(labels)]
        centres = np.array([member.mean(axis=0) for member in members])
        whitening = np.array([_whitening(member) for member in members])
        distances = cls(offsets, scaler, centres, whitening).remoteness(tests)
        # A lone design still gets a small neighbourhood.
        edge = max(1.0, MARGIN * np.quantile(distances, SHARE_INSIDE, method="higher"))
        return cls(offsets, scaler, centres, whitening / edge)

    def including(self, tests: Columns) -> "Clusters":
        """These clusters, and further ones around some new tests."""
        new = self._around(self.offsets, self.scaler, tests)
        centres = np.vstack([self.centres, new.centres])
        whitening = np.vstack([self.whitening, new.whitening])
        return Clusters(self.offsets, self.scaler, centres, whitening)

    def standardise(self, columns: Columns) -> Array:
        """Rows by inputs, in the space where distances are measured."""
        return self.scaler.apply(_logarithms(self.offsets, columns))

    def centre_columns(self) -> dict[str, Array]:
        """The clusters' centres, as specimens."""
        logarithms = self.scaler.undo(self.centres).T
        return {
            name: values if offset is None else np.round(np.exp(values) - offset, 12)
            for (name, offset), values in zip(self.offsets.items(), logarithms, strict=True)
        }

    def remoteness(self, columns: Columns) -> Array:
        return np.sqrt(np.min(self._squared_distances(self.standardise(columns)), axis=0))

    def least_typical(self, columns: Columns) -> dict[str, Mask]:
        """For each input: whether its change alone would bring a remote specimen much nearer to its nearest cluster."""
        points = self.standardise(columns)
        squared = self._squared_distances(points)
        nearest, remote = np.argmin(squared, axis=0), np.sqrt(np.min(squared, axis=0)) > 1
        gain = np.empty_like(points)  # the fall in squared distance if that input took its best value
        for cluster, (centre, whitening) in enumerate(zip(self.centres, self.whitening, strict=True)):
            precision, rows = whitening.T @ whitening, nearest == cluster
            gain[rows] = ((points[rows] - centre) @ precision) ** 2 / np.diag(precision)
        return dict(zip(self.offsets, remote & (gain.max(axis=1) / 2 <= gain.T), strict=True))

    def _squared_distances(self, points: Array) -> Array:
        """Clusters by rows."""
        count, inputs = self.centres.shape
        whitened = self.whitening.reshape(-1, inputs) @ points.T
        whitened -= (self.whitening @ self.centres[:, :, None]).reshape(-1, 1)
        whitened *= whitened
        return np.sum(whitened.reshape(count, inputs, -1), axis=1)

    def to_state(self) -> dict[str, Any]:
        return {
            "offsets": list(self.offsets.items()),
            "scaler": self.scaler.to_state(),
            "centres": self.centres.tolist(),
            "whitening": self.whitening.tolist(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        centres, whitening = (np.array(state[key], dtype=float) for key in ("centres", "whitening"))
        return cls(dict(state["offsets"]), Scaler.from_state(state["scaler"]), centres, whitening)


@dataclass(frozen=True)
class Domain:
    """Each input's tested range and, where the tests themselves were at hand, their joint spread."""

    ranges: dict[str, tuple[float, float]]
    clusters: Clusters | None = None
    # For an input that is 0 where a part is missing: the least value above 0 that was tested.
    least_nonzero: dict[str, float] = field(default_factory=dict)
    tested: bool = True  # False for an equation's own ranges, which no test of ours bears out

    def __post_init__(self) -> None:
        if self.clusters and not set(self.clusters.offsets) <= set(self.ranges):
            raise ValueError("an input has no tested range")

    @classmethod
    def fit(
        cls, columns: Columns, jointly: list[str], parts: Collection[str] = (), by_range: Collection[str] = ()
    ) -> Self:
        """`jointly` names the columns that every specimen has, and `parts` those that are 0 for a missing part."""
        ranges = {
            name: (float(np.nanmin(values)), float(np.nanmax(values))) for name, values in columns.items()
        }
        least = {
            name: float(np.min(x[x > 0])) for name, x in columns.items() if name in parts and np.any(x > 0)
        }
        return cls(
            ranges,
            Clusters.fit({name: columns[name] for name in jointly}, by_range) if jointly else None,
            least,
        )

    @classmethod
    def of_tests(cls, problem: Problem, tests: Columns, read: Collection[str]) -> Self:
        """Every input that a specimen must have counts, used or not. An optional one counts if it is `read`."""
        inputs = problem.usable_inputs(tests)
        always = [q.name for q in inputs if (q.required or q.default is not None) and not q.choices]
        names = [q.name for q in inputs if q.name in always or q.name in read]
        return cls.fit(
            {name: tests[name] for name in names},
            always,
            {*problem.part_of, *problem.part_of.values()},
            problem.by_range,
        )

    def including(self, tests: Columns) -> "Domain":
        """This domain with a laboratory's tests in it too, if enough of them lie outside to mark out a region."""
        inside = self.contains(tests, self.remoteness(tests))
        outside = {name: tests[name][~inside] for name in self.ranges}
        if not row_count(outside) or replicate_groups(outside).max() + 1 < MIN_CLUSTER:
            return self
        ranges = {
            name: (float(np.nanmin([low, *outside[name]])), float(np.nanmax([high, *outside[name]])))
            for name, (low, high) in self.ranges.items()
        }
        least = {
            name: float(np.min(outside[name], where=outside[name] > 0, initial=earlier))
            for name, earlier in self.least_nonzero.items()
        }
        return Domain(ranges, self.clusters.including(outside) if self.clusters else None, least)

    @property
    def needed(self) -> Collection[str]:
        """The inputs without which a specimen has no place among the tests."""
        return self.clusters.offsets if self.clusters else ()

    def span(self, name: str) -> tuple[float, float]:
        """An input's tested range, without the 0 of a missing part."""
        low, high = self.ranges[name]
        return self.least_nonzero.get(name, low), high

    def typical(self) -> dict[str, Array]:
        """The clusters' centres or, without clusters, specimens a third, half and two thirds up every range."""
        if self.clusters:
            centres = self.clusters.centre_columns()
            return {name: np.clip(values, *self.ranges[name]) for name, values in centres.items()}
        return {
            n: (np.geomspace if a > 0 else np.linspace)(a, b, 7)[2:5] for n, (a, b) in self.ranges.items()
        }

    def typical_specimens(self, problem: Problem) -> dict[str, Array]:
        """A few made-up specimens amid the tests, with the optional inputs absent."""
        typical = (
            self.typical() or Domain({q.name: q.plausible for q in problem.inputs if q.required}).typical()
        )
        absent = {q.name: np.nan if q.default is None else q.default for q in problem.inputs}
        columns = {name: np.full(row_count(typical), value) for name, value in absent.items()}
        typical |= {
            name: np.round(values) for name, values in typical.items() if problem.quantity(name).choices
        }
        return problem.without_missing_parts(columns | typical)

    def remoteness(self, columns: Columns) -> Array | float:
        return self.clusters.remoteness(columns) if self.clusters else 0.0

    def contains(self, columns: Columns, remoteness: Array | float) -> Mask:
        """Nothing is inside a domain that has no tests behind it."""
        outside: Any = remoteness > 1 if self.tested else ~(0 * next(iter(columns.values())) > 0)
        for name in self.ranges:
            outside = outside | self._out_of_range(name, columns[name])
        return ~outside

    def remark(self, problem: Problem, specimen: Columns) -> str:
        """The check of one specimen, in words."""
        names, beyond = self.unusual(specimen)[0], []
        for name in names:
            (low, high), value, quantity = self.span(name), specimen[name][0], problem.quantity(name)
            tested_zero = value == 0 and self.ranges[name][0] == 0  # the span leaves out a missing part's 0
            if quantity.choices:
                beyond.append(f"no test has {name} = {quantity.show(value)}")
            elif not (low <= value <= high or tested_zero):
                beyond.append(
                    f"{name} = {quantity.show(value)} is outside the tested {quantity.span(low, high)}"
                )
        if not self.tested:
            return "; ".join(["no tests stand behind this model", *beyond])
        if not names:
            return "tests lie near this specimen" if self.clusters else "every input is in range"
        return "; ".join(beyond) or f"no test has such {' and '.join(names)} together with the other inputs"

    @np.errstate(all="ignore")
    def unusual(self, columns: Columns) -> list[list[str]]:
        """For each specimen, the inputs that put it outside: those out of range, or else the least typical."""
        blamed = {name: self._out_of_range(name, columns[name]) for name in self.ranges}
        if self.clusters:
            in_range = ~np.any(list(blamed.values()), axis=0)
            for name, odd in self.clusters.least_typical(columns).items():
                blamed[name] |= odd & in_range
        if not blamed:
            return [[] for _ in range(row_count(columns))]
        return [list(compress(blamed, row)) for row in np.column_stack(list(blamed.values())).tolist()]

    def _out_of_range(self, name: str, values: Array) -> Mask:
        """False for an absent value."""
        low, high = self.ranges[name]
        outside = (values < low - ROUNDING * abs(low)) | (values > high + ROUNDING * abs(high))
        if name in self.least_nonzero:
            outside = outside | ((values > 0) & (values < self.least_nonzero[name] * (1 - ROUNDING)))
        return outside


def _log_offset(values: Array) -> float | None:
    """0 for sizes. An input that is sometimes 0 is shifted by half its least positive value. Others get None."""
    if values.min() > 0:
        return 0.0
    if values.min() == 0 and values.max() > 0:
        return float(values[values > 0].min() / 2)
    return None


def _logarithms(offsets: dict[str, float | None], columns: Columns) -> Array:
    tiny = 1e-30  # a value below the reach of the logarithm is simply very remote
    return np.stack(
        [
            columns[name] if offset is None else np.log(np.maximum(columns[name] + offset, tiny))
            for name, offset in offsets.items()
        ]
    ).T


def _whitening(points: Array) -> Array:
    """W with WᵀW the inverse of the points' blurred covariance."""
    centred = points - points.mean(axis=0)
    covariance = centred.T @ centred / len(points) + BLUR**2 * np.eye(points.shape[1])
    return np.tril(np.linalg.inv(np.linalg.cholesky(covariance)))
