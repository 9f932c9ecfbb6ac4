"""The loop of backpropagation, which backprop.py derives, for a stack of networks at once.

On a small table an epoch's time goes on calling NumPy, not on arithmetic. So networks of one shape lie
along a leading axis, each with its own weights and rows, and every line runs once for all of them. A
single fit is a stack of one.

Tables of unequal length are padded with rows whose share in the mean is 0. The padded length depends on a
table's own length alone, so a network meets the same arithmetic in any stack, and ends the same.

The passes may be in single precision. The weights, and the steps that add up in them, are always double.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .activations import Values
from .base import Array
from .network import MAX_SIGNALS, PRECISIONS, Network, Pass
from .network_regressor import hold_out
from .optimizers import Optimizer
from .progress import Progress, Trained
from .result import Callback
from .stack import in_stacks
from .tasks import Rows
from .validation import check_choice, check_count, check_number

MIN_BLOCK = 256  # rows; fewer would slow the matrix products of a wide network

Table = tuple[Array, Array]  # scaled rows, and their targets


class Member(NamedTuple):
    """One network of a stack."""

    network: Network
    start: Array
    training: Table
    held: Table
    rng: np.random.Generator


class SquaredError:
    """Each network's mean squared error and its gradient, at weights that the caller changes in place."""

    def __init__(self, network: Network, theta: Array) -> None:
        self.network, self.theta = network, theta
        self.block = max(MIN_BLOCK, MAX_SIGNALS // network.units)
        self._passes: dict[int, tuple[Pass, Rows]] = {}  # by their number of rows, with the rows they hold

    def value(self, rows: Rows) -> Values:
        return sum(np.vecdot(b.share, self._forward(b)[1] ** 2) for b in self._blocks(rows))  # type: ignore[return-value]

    def value_and_gradient(self, rows: Rows) -> tuple[Values, Values]:
        if rows.y.shape[-1] > self.block:
            values, gradients = zip(*map(self.value_and_gradient, self._blocks(rows)), strict=True)
            return np.sum(values, axis=0), np.sum(gradients, axis=0)
        run, errors = self._forward(rows)
        v = rows.share * errors
        return np.vecdot(v, errors), np.multiply(run.backward(v), 2.0, dtype=float)  # Jᵀv of (2)

    def _blocks(self, rows: Rows) -> Iterator[Rows]:
        for start in range(0, rows.y.shape[-1], self.block):
            yield Rows(*(part[:, start : start + self.block] for part in rows))

    def _forward(self, rows: Rows) -> tuple[Pass, Values]:
        """A pass on the rows, and ŷ − y. A small table stays in its pass from epoch to epoch."""
        count = rows.y.shape[-1]
        run, loaded = self._passes.get(count) or (
            Pass(self.network, self.theta.astype(rows.y.dtype), rows.X),
            rows,
        )
        if loaded is not rows:
            run.load(rows.X)
        self._passes[count] = run, rows
        return run, run.forward(self.theta) - rows.y


@dataclass(frozen=True, kw_only=True)
class Descent:
    """The settings of a descent, which `BackpropNet` describes, and the descent itself."""

    epochs: int
    optimizer: str = "adam"
    learning_rate: float = 0.02
    schedule: str = "cosine"
    batch_size: int | None = None
    weight_decay: float = 0.0
    anchor: Array | None = None  # θ₀, if it is not 0
    frozen: int = 0
    validation_fraction: float = 0.0
    patience: int = 50
    precision: str = "double"
    callback: Callback | None = None

    def __post_init__(self) -> None:
        if self.batch_size is not None:
            check_count("batch_size", self.batch_size)
        check_number("weight_decay", self.weight_decay)
        check_count("frozen", self.frozen, least=0)
        check_count("patience", self.patience)
        check_choice("precision", self.precision, PRECISIONS)

    def member(self, network: Network, start: Array, X: Array, y: Array, rng: np.random.Generator) -> Member:
        """A network that is to train from the weights `start` on scaled rows, less those held out."""
        if self.frozen >= len(network.shapes):
            raise ValueError(f"frozen must be less than the {len(network.shapes)} layers, not {self.frozen}.")
        train, held = hold_out(len(y), self.validation_fraction, rng)
        return Member(network, start, (X[train], y[train]), (X[held], y[held]), rng)

    def run(self, network: Network, start: Array, X: Array, y: Array, rng: np.random.Generator) -> Trained:
        return self.run_many([self.member(network, start, X, y, rng)])[0]

    def run_many(self, members: Sequence[Member]) -> list[Trained]:
        def shape(member: Member) -> tuple[Any, ...]:
            return member.network.widths, self._padded(member.training), self._padded(member.held)

        def room(member: Member) -> int:
            signals = member.network.units * self._padded(member.training) + member.network.size
            return 1 if self.callback else MAX_SIGNALS // signals

        return in_stacks(members, shape, room, self._descend)

    @np.errstate(over="ignore", invalid="ignore")  # divergence gets an error of its own
    def _descend(self, stack: list[Member]) -> list[Trained]:
        network, theta = stack[0].network, np.array([member.start for member in stack])
        training, held = self._stacked([m.training for m in stack]), self._stacked([m.held for m in stack])
        free = np.s_[:, network.offsets[self.frozen] :]
        moving, error = theta[free], SquaredError(network, theta)
        rule = Optimizer(self.optimizer, self.learning_rate, self.schedule, self.epochs, moving.shape)
        decay = np.array([2 * self.weight_decay / len(member.training[1]) for member in stack])
        blame = f"learning_rate={self.learning_rate:g}"
        progress = Progress(theta, error.value(training), blame, self.callback, self.patience)

        for epoch in range(self.epochs):
            losses = []
            for batch in self._batches(training, stack):
                E, g = error.value_and_gradient(batch)
                if self.weight_decay:
                    w = theta if self.anchor is None else theta - self.anchor
                    g += (decay * E)[:, None] * w / (1 + w * w)  # (2)
                rule.step(moving, g[free], epoch)
                losses.append(E if batch is training else E * (batch.y.size / training.y.size))
            if progress.ends(sum(losses[1:], losses[0]), error.value(held) if held.y.size else None):
                break
        return progress.results(lambda kept: SquaredError(network, kept).value(training))

    def _padded(self, table: Table) -> int:
        """The table's length, raised by an eighth at most, or to a multiple of 32. Batches are never padded."""
        rows = len(table[1])
        step = 1 if self.batch_size else max(32, 2 ** rows.bit_length() // 16)
        return -(-rows // step) * step

    def _stacked(self, tables: list[Table]) -> Rows:
        shape, dtype = (len(tables), self._padded(tables[0])), PRECISIONS[self.precision]
        by_column = np.zeros((len(tables), tables[0][0].shape[1], shape[1]), dtype)  # as a Pass keeps them
        rows = Rows(by_column.mT, np.zeros(shape, dtype), np.zeros(shape, dtype))
        for k, (X, y) in enumerate(tables):
            rows.X[k, : len(y)], rows.y[k, : len(y)], rows.share[k, : len(y)] = X, y, 1 / max(len(y), 1)
        return rows

    def _batches(self, rows: Rows, stack: list[Member]) -> list[Rows]:
        count, size = rows.y.shape[-1], self.batch_size
        if size is None or size >= count:
            return [rows]
        order = np.arange(len(stack))[:, None], np.array([member.rng.permutation(count) for member in stack])
        X, y = rows.X[order], rows.y[order]
        parts = ((X[:, start : start + size], y[:, start : start + size]) for start in range(0, count, size))
        return [Rows(X, y, np.full_like(y, 1 / y.shape[1])) for X, y in parts]
