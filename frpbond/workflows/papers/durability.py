"""The durability paper (Wang et al., Appl. Sci. 2024, 14, 5474): meta-learning, then fine-tuning on a few tests.

Three learners take the same plain gradient steps on the target tests:

    MAML        from weights meta-trained on the prior tests, with its first layers frozen
    backprop    from random weights, with none frozen: the paper's rival
    pretrained  from an ordinary fit to the prior tests, frozen as MAML is

The paper lacks the third, which tells the gain of meta-learning from the gain of having seen the prior tests.
Its equations 1 to 4 are in `frpbond.equations.durability`.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Columns, Indices
from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.evaluate.convergence import steps_to_convergence
from frpbond.evaluate.importance import remove_in_order, weight_importance
from frpbond.evaluate.splits import Fold, random_split, replicate_groups, series_folds
from frpbond.learn import MAML, BackpropNet
from frpbond.workflows.papers.published import Printed
from frpbond.workflows.papers.trial import matrix

FACTORS = tuple(Printed("durability/table1").by("factor"))
LEARNERS = ("MAML", "backprop", "pretrained")
SPLIT = (45 / 65, 20 / 65)
MIN_SERIES = 10  # tests, for a series to serve as a target

Net = MAML | BackpropNet


class Table(NamedTuple):
    X: Array
    y: Array
    series: Indices | None = None

    def rows(self, rows: Indices) -> "Table":
        return Table(self.X[rows], self.y[rows], None if self.series is None else self.series[rows])

    def several_series(self) -> Indices | None:
        return self.series if self.series is not None and np.ptp(self.series) else None

    def designs(self) -> Indices:
        return replicate_groups({str(index): values for index, values in enumerate(self.X.T)})

    def folds(self, count: int) -> list[Fold]:
        """Of whole series, or of replicates if there are not several series."""
        series = self.several_series()
        return series_folds(self.designs() if series is None else series, count)


def table(columns: Columns, series: Indices | None = None, inputs: Sequence[str] = FACTORS) -> Table:
    """The named inputs, and the target Pu."""
    return Table(matrix(columns, inputs), columns["Pu"], series)


@dataclass(frozen=True)
class Settings:
    """`rate` is the paper's α and β. It states neither the layers nor how many of them are frozen."""

    hidden: tuple[int, ...] = (40, 40)
    frozen: int = 1
    rate: float = 0.01
    meta_epochs: int = 500
    steps: int = 1000  # of fine-tuning
    every: int = 10  # steps from one point of a curve to the next
    folds: int = 5

    def __post_init__(self) -> None:
        if not 1 <= self.every <= self.steps or self.steps % self.every:
            raise InputError(
                f"steps is {self.steps} and every {self.every}: give steps as a multiple of every"
            )


DEFAULTS = Settings()


class Learner(NamedTuple):
    name: str
    start: Net  # not yet fitted, for "backprop"
    settings: Settings

    @classmethod
    def prepare(cls, name: str, prior: Table, settings: Settings = DEFAULTS, seed: int = 0) -> "Learner":
        """Learn the first weights. MAML's tasks lie within a series, or are any rows if none are named."""
        if name not in LEARNERS:
            raise InputError(f"there is no learner {name!r}; choose from {', '.join(LEARNERS)}")
        hidden, rate, epochs = settings.hidden, settings.rate, settings.meta_epochs
        if name == "MAML":
            meta = MAML(hidden, epochs=epochs, inner_rate=rate, learning_rate=rate, random_state=seed)
            return cls(name, meta.fit(prior.X, prior.y, prior.several_series()), settings)
        net = BackpropNet(hidden, start="glorot", epochs=epochs, learning_rate=rate, random_state=seed)
        if name == "pretrained":
            net.fit(prior.X, prior.y)
        return cls(name, net.set_params(optimizer="gd", schedule="constant", weight_decay=0.0), settings)

    def path(self, tests: Table, every: int) -> Iterator[Net]:
        """The network at the start of fine-tuning, and after each `every` steps."""
        net, frozen = self.start, self.settings.frozen
        if self.name == "backprop":  # a fit that does not move gives the scalers and the random weights
            net, frozen = copy(net).set_params(epochs=1, learning_rate=1e-12).fit(tests.X, tests.y), 0
        yield net
        for _ in range(self.settings.steps // every):
            net = net.adapt(tests.X, tests.y, epochs=every, learning_rate=self.settings.rate, frozen=frozen)
            yield net

    def fine_tune(self, tests: Table) -> Net:
        *_, tuned = self.path(tests, self.settings.steps)
        return tuned

    def held_out(self, tests: Table, folds: Sequence[Fold]) -> Array:
        """Each fold's test rows as predicted after fine-tuning on its training rows. NaN for the rest."""
        predicted = np.full(len(tests.y), np.nan)
        for training, test in folds:
            predicted[test] = self.fine_tune(tests.rows(training)).predict(tests.X[test])
        return predicted


@dataclass(frozen=True)
class Transfer:
    """One learner's fine-tuning on one random split of the target tests."""

    learner: Learner
    network: Net
    target: Table
    parts: dict[str, Indices]  # the rows of "training" and of "test"
    steps: Indices
    predicted: Array  # steps by rows
    scale: float  # the greatest load of both tables, by which the paper divides

    def pair(self, part: str = "test") -> tuple[Array, Array]:
        """(test, predicted) at the end."""
        return self.target.y[self.parts[part]], self.predicted[-1, self.parts[part]]

    def curve(self, metric: metrics.Metric, part: str = "test") -> Array:
        """A score of the scaled loads at each of `steps`: `metrics.mse` is the paper's loss."""
        rows = self.parts[part]
        return np.array(
            [metric(self.target.y[rows] / self.scale, p[rows] / self.scale) for p in self.predicted]
        )

    def convergence(self, threshold: float = 0.002) -> int | None:
        """Table 7's steps until the test loss is below `threshold`, or None."""
        index = steps_to_convergence(self.curve(metrics.mse), threshold)
        return None if index is None else int(self.steps[index])

    def importance(self) -> Array:
        """Table 6: each input's share of the fine-tuned weights."""
        return weight_importance(self.network.layers_)

    def unseen(self) -> Array:
        """Each target test as predicted with its series, or else its replicates, kept out of fine-tuning."""
        return self.learner.held_out(self.target, self.target.folds(self.learner.settings.folds))


def transfer(
    prior: Table, target: Table, learner: str = "MAML", settings: Settings = DEFAULTS, seed: int = 0
) -> Transfer:
    """Table 5's procedure: learn from `prior`, and fine-tune on 45 in 65 of `target`. A seed fixes the split."""
    training, test = random_split(len(target.y), SPLIT, seed)
    prepared = Learner.prepare(learner, prior, settings, seed)
    networks = list(prepared.path(target.rows(training), settings.every))
    return Transfer(
        learner=prepared,
        network=networks[-1],
        target=target,
        parts={"training": training, "test": test},
        steps=settings.every * np.arange(len(networks)),
        predicted=np.array([network.predict(target.X) for network in networks]),
        scale=float(max(prior.y.max(), target.y.max())),
    )


def remove_factors(
    prior: Table,
    target: Table,
    importance: Array,
    settings: Settings = DEFAULTS,
    *,
    keep: int = 7,
    seed: int = 0,
) -> Iterator[tuple[list[int], Transfer]]:
    """Table 7: MAML with all inputs, without those that are 0 in `target`, then without one more each time.

    Yields the columns just removed, least important first, and the transfer without them.
    """

    def refit(kept: Indices) -> Transfer:
        tables = (tests._replace(X=tests.X[:, kept]) for tests in (prior, target))
        return transfer(next(tables), next(tables), "MAML", settings, seed)

    return remove_in_order(refit, importance, first=np.flatnonzero(~target.X.any(axis=0)).tolist(), keep=keep)


def across_series(
    tests: Table, learner: str, settings: Settings = DEFAULTS, seed: int = 0
) -> dict[str, Array]:
    """Each series in turn as the target, with other series as the prior tests. Predictions, or NaN, by protocol:

    random    fine-tuned on 45 in 65 of the series' rows, as in the paper
    designs   fine-tuned on 2 in 3 of its designs, so that no replicate of a scored test is seen
    unseen    not fine-tuned at all, which "backprop" cannot do

    A series with fewer than 10 tests, or with one design, serves only as prior tests.
    """
    if tests.series is None:
        raise InputError("the tests name no series: add a `series` column, or use `transfer` with two tables")
    predicted = {protocol: np.full(len(tests.y), np.nan) for protocol in ("random", "designs", "unseen")}
    for prior, held in series_folds(tests.series, settings.folds):
        prepared = Learner.prepare(learner, tests.rows(prior), settings, seed)
        for label in np.unique(tests.series[held]):
            rows = np.flatnonzero(tests.series == label)
            target = tests.rows(rows)
            if len(rows) < MIN_SERIES or not (designs := target.designs()).any():
                continue
            training, test = random_split(len(rows), SPLIT, seed)
            predicted["random"][rows] = prepared.held_out(target, [(training, test)])
            predicted["designs"][rows] = prepared.held_out(target, series_folds(designs, 3))
            if learner != "backprop":
                predicted["unseen"][rows] = prepared.start.predict(target.X)
    return predicted


def clipped_r2(test: ArrayLike, predicted: ArrayLike) -> float:
    """The paper's equation 5: 1 - SSE/SST, but not below 0. It misprints the first condition as R² ≤ 1.

    >>> clipped_r2([1, 2, 3], [3, 2, 1])
    0.0
    """
    return float(np.maximum(metrics.r2(test, predicted), 0))
