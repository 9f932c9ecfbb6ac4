"""MAML (Finn, Abbeel and Levine): learn first weights from which a few gradient steps fit a new task.

Symbols

    θ       theta         the meta-weights (see network.py, which also derives ∇ and H u)
    α       inner_rate    the learning rate of a task's own steps
    K       inner_steps   their number
    Sₜ, Qₜ                the mean squared error on task t's support rows, and on its query rows
    φₖ                    a task's own weights after k inner steps

Each of the T tasks in a batch starts from θ, descends on its support rows, and is judged on its
query rows:

    φ₀ = θ,    φₖ₊₁ = φₖ − α ∇Sₜ(φₖ)                                                          (1)
    L(θ) = (1/T) Σₜ Qₜ(φ_K)                                                                   (2)

By (1), ∂φₖ₊₁/∂φₖ = I − α Hₖ, where Hₖ is the Hessian of Sₜ at φₖ. It is symmetric, so the chain
rule carries the query gradient back through the inner steps by one Hessian-vector product each:

    u_K = ∇Qₜ(φ_K),    uₖ = uₖ₊₁ − α Hₖ uₖ₊₁                                                  (3)
    ∇L = (1/T) Σₜ u₀                                                                          (4)

First-order MAML takes each Hₖ as 0, so that u₀ = u_K. Either way θ then takes a step of
optimizers.py. The tasks lie along a leading axis, so each line runs once for the whole batch, and
for a whole stack of networks. reference/maml.py takes them one at a time.

The inner steps remove most of a constant error, so L hardly sees one, but a prediction without
fine-tuning would. So at the end the output's bias b takes up the mean error on all the rows:

    b ← b + mean(y − ŷ(θ))                                                                    (5)

Departures from the durability paper's Algorithm 1: L is a mean over the tasks, not a sum; the outer
rule is Adam unless `optimizer="gd"`; an epoch is one batch of tasks, all drawn anew; and (5).
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .activations import Values
from .backprop import GradientTrainedNet
from .base import Array, Job
from .descent import Descent
from .network import PRECISIONS, Network, Pass
from .optimizers import Optimizer
from .progress import Progress, Trained
from .result import Callback
from .stack import in_stacks
from .tasks import Rows, draw_tasks
from .threads import one_blas_thread
from .validation import as_target, check_choice, check_count, check_number

MAX_STACKED_WEIGHTS = 1_000_000  # in all the passes of a stack, so that they stay in the cache


class MetaLoss:
    """L and its gradient, for batches of tasks of the same shape and θ of the same type as the given ones.

    θ and the rows may have a leading axis, for a stack of networks with their own tasks.
    """

    def __init__(
        self,
        network: Network,
        theta: Values,
        support: Rows,
        query: Rows,
        *,
        inner_rate: float,
        inner_steps: int,
        second_order: bool,
    ) -> None:
        self.alpha, self.second_order = inner_rate, second_order
        theta = theta[..., None, :]  # the same for each task
        # The way back needs every inner step's signals. Without it, one Pass serves all the steps.
        self.kept = [Pass(network, theta, support.X) for _ in range(inner_steps if second_order else 1)]
        self.inner = self.kept if second_order else self.kept * inner_steps
        self.outer, self.room = Pass(network, theta, query.X), Pass(network, theta, support.X)

    def __call__(self, theta: Values, support: Rows, query: Rows) -> tuple[Any, Values]:
        for run in self.kept:
            run.load(support.X)
        self.outer.load(query.X)
        c = 2 * self.alpha * support.share  # α inside the loss, so that gradients and H u come scaled by it
        runs = [*self.inner, self.outer]

        runs[0].theta[:] = theta.astype(self.outer.theta.dtype)[..., None, :]
        for run, following in zip(self.inner, runs[1:], strict=True):
            np.subtract(run.theta, run.gradient(support.y, c), out=following.theta)  # (1)
        u = self.outer.gradient(query.y, 2 * query.share)
        loss = np.vecdot(query.share, self.outer.errors**2).mean(axis=-1)  # (2)
        if self.second_order:
            for run in reversed(self.inner):
                u = np.subtract(u, run.hessian_product(u, c, self.room), out=self.room.theta)  # (3)
        return loss, np.divide(u.sum(axis=-2), u.shape[-2], dtype=float)  # (4)


class _Member(NamedTuple):
    """One network of a stack."""

    network: Network
    start: Array
    probe: tuple[Rows, Rows]  # a batch on which divergence is judged
    batches: Iterator[tuple[Rows, Rows]]


class MAML(GradientTrainedNet):
    """A network whose weights are learned as a start for fine-tuning: see `adapt`.

    hidden, activation  as for `BackpropNet`
    epochs              steps of θ, each on a new batch of `tasks` tasks
    task_size           rows in a task; `support_fraction` of them are its support, the others its query
    inner_steps         K
    inner_rate          α
    second_order        True for the exact gradient of L, False for first-order MAML
    optimizer, learning_rate, schedule
                        the steps of θ, as for `BackpropNet`
    precision           of the passes in `fit`: "single", which is faster, or "double"; the weights are double
    callback            called with (epoch, loss) after each epoch; a true result ends the fit

    After `fit`, `history_["loss"]` has L for each epoch, and `stop_reason_` is "epochs" or "callback".
    """

    def __init__(
        self,
        hidden: int | tuple[int, ...] = (40, 40),
        *,
        activation: str = "tanh",
        epochs: int = 500,
        tasks: int = 10,
        task_size: int = 10,
        support_fraction: float = 0.8,
        inner_steps: int = 5,
        inner_rate: float = 0.01,
        second_order: bool = True,
        optimizer: str = "adam",
        learning_rate: float = 0.01,
        schedule: str = "cosine",
        precision: str = "single",
        callback: Callback | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.epochs = epochs
        self.tasks = tasks
        self.task_size = task_size
        self.support_fraction = support_fraction
        self.inner_steps = inner_steps
        self.inner_rate = inner_rate
        self.second_order = second_order
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.schedule = schedule
        self.precision = precision
        self.callback = callback
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the meta-weights. A task's rows share a label in `groups`; without it they are any rows."""
        self._fit_stack([Job(self, X, y, groups)])
        return self

    @classmethod
    @one_blas_thread()
    def _fit_stack(cls, jobs: list[Job]) -> None:
        def shape(member: _Member) -> tuple[Any, ...]:
            return tuple(rows.X.shape for rows in member.probe)

        members, first = [model._member(*table) for model, *table in jobs], jobs[0].estimator
        results = in_stacks(members, shape, first._room, first._meta_train)
        for (model, X, y, _), member, trained in zip(jobs, members, results, strict=True):
            theta, model.history_, model.stop_reason_ = trained
            model._keep(member.network, theta)
            predicted, (_, output_bias) = model.predict(X), model.layers_[-1]
            output_bias += np.mean(as_target(y, len(predicted)) - predicted) / model.y_scaler_.spread  # (5)

    def _member(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> _Member:
        rows, target = self._begin_scaled_fit(X, y)
        check_count("inner_steps", self.inner_steps)
        check_number("inner_rate", self.inner_rate)
        check_choice("second_order", self.second_order, (True, False))
        check_choice("precision", self.precision, PRECISIONS)
        network = Network(rows.shape[1], self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)
        # ReLU is unbounded: from Nguyen and Widrow's large weights, the steps (1) would diverge.
        start = network.start(rng, "glorot" if self.activation == "relu" else "nguyen-widrow")
        rows, target = (values.astype(PRECISIONS[self.precision]) for values in (rows, target))
        batches = draw_tasks(rows, target, groups, self.tasks, self.task_size, self.support_fraction, rng)
        return _Member(network, start, next(batches), batches)

    def _room(self, member: _Member) -> int:
        passes = 1 + (self.inner_steps if self.second_order else 1)
        return 1 if self.callback else MAX_STACKED_WEIGHTS // (passes * self.tasks * member.network.size)

    @np.errstate(over="ignore", invalid="ignore")  # divergence gets an error of its own
    def _meta_train(self, stack: list[_Member]) -> list[Trained]:
        network, theta = stack[0].network, np.array([member.start for member in stack])
        rule = Optimizer(self.optimizer, self.learning_rate, self.schedule, self.epochs, theta.shape)
        probe = _together([member.probe for member in stack])
        meta_loss = MetaLoss(
            network,
            theta.astype(PRECISIONS[self.precision]),
            *probe,
            inner_rate=float(self.inner_rate),
            inner_steps=self.inner_steps,
            second_order=self.second_order,
        )
        # Divergence is judged against the error before any inner step, since those steps may be at fault.
        first = [np.mean((network.output(theta[:, None], X) - y) ** 2, axis=(1, 2)) for X, y, _ in probe]
        blame = f"inner_rate={self.inner_rate:g} or learning_rate={self.learning_rate:g}"
        progress = Progress(theta, np.maximum(*first), blame, self.callback)
        for epoch in range(self.epochs):
            loss, gradient = meta_loss(theta, *_together([next(member.batches) for member in stack]))
            rule.step(theta, gradient, epoch)
            if progress.ends(loss):
                break
        return progress.results(lambda kept: meta_loss(kept, *probe)[0])

    def adapt(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        epochs: int | None = None,
        learning_rate: float | None = None,
        frozen: int = 0,
    ) -> Self:
        """A copy that has taken the steps (1) on a new task's rows, with its first `frozen` layers held.

        The steps' number and rate default to `inner_steps` and `inner_rate`. This model is unchanged.
        """
        descent = Descent(
            epochs=self.inner_steps if epochs is None else epochs,
            optimizer="gd",
            learning_rate=self.inner_rate if learning_rate is None else learning_rate,
            schedule="constant",
            frozen=frozen,
        )
        return self._adapted(X, y, descent)


def _together(batches: list[tuple[Rows, Rows]]) -> list[Rows]:
    """The support rows and the query rows of several networks' batches, along a new first axis."""
    return [Rows(*map(np.array, zip(*side, strict=True))) for side in zip(*batches, strict=True)]
