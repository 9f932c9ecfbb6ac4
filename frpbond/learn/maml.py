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
optimizers.py. The tasks lie along a leading axis, so each line runs once for the whole batch.

The inner steps remove most of a constant error, so L hardly sees one, but a prediction without
fine-tuning would. So at the end the output's bias b takes up the mean error on all the rows:

    b ← b + mean(y − ŷ(θ))                                                                    (5)

Departures from the durability paper's Algorithm 1: L is a mean over the tasks, not a sum; the outer
rule is Adam unless `optimizer="gd"`; an epoch is one batch of tasks, all drawn anew; and (5).
"""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .activations import Values
from .backprop import Descent, GradientTrainedNet
from .base import Array, Job
from .network import Network, Pass
from .optimizers import WORSE_THAN_THE_START, Optimizer, refuse_divergence
from .result import Callback
from .tasks import Rows, draw_tasks
from .validation import check_choice, check_count, check_number


class MetaLoss:
    """L and its gradient, for batches of tasks of the same shape and θ of the same type as the given ones."""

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
        # The way back needs every inner step's signals. Without it, one Pass serves all the steps.
        self.kept = [Pass(network, theta, support.X) for _ in range(inner_steps if second_order else 1)]
        self.inner = self.kept if second_order else self.kept * inner_steps
        self.outer = Pass(network, theta, query.X)

    def __call__(self, theta: Values, support: Rows, query: Rows) -> tuple[Any, Values]:
        for run in self.kept:
            run.load(support.X)
        self.outer.load(query.X)
        c = 2 * self.alpha * support.share  # α inside the loss, so that gradients and H u come scaled by it
        runs = [*self.inner, self.outer]

        runs[0].theta[:] = theta
        for run, following in zip(self.inner, runs[1:], strict=True):
            np.subtract(run.theta, run.gradient(support.y, c), out=following.theta)  # (1)
        u = self.outer.gradient(query.y, 2 * query.share)
        loss = np.sum(query.share * self.outer.errors**2) / len(u)  # (2)
        if self.second_order:
            for run in reversed(self.inner):
                u -= run.hessian_product(u, c)  # (3)
        return loss, u.sum(axis=0) / len(u)  # (4)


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
        self.callback = callback
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the meta-weights. A task's rows share a label in `groups`; without it they are any rows."""
        rows, target = self._begin_scaled_fit(X, y)
        check_count("inner_steps", self.inner_steps)
        check_number("inner_rate", self.inner_rate)
        check_choice("second_order", self.second_order, (True, False))
        network = Network(rows.shape[1], self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)
        # ReLU is unbounded: from Nguyen and Widrow's large weights, the steps (1) would diverge.
        theta = network.start(rng, "glorot" if self.activation == "relu" else "nguyen-widrow")
        batches = draw_tasks(rows, target, groups, self.tasks, self.task_size, self.support_fraction, rng)
        self.history_, self.stop_reason_ = self._meta_train(network, theta, batches)
        self._keep(network, theta)
        _, output_bias = self.layers_[-1]
        output_bias += np.mean(target - self.y_scaler_.apply(self.predict(X)))  # (5)
        return self

    @classmethod
    def _fit_stack(cls, jobs: list[Job]) -> None:
        for job in jobs:
            job.estimator.fit(job.X, job.y, job.groups)

    @np.errstate(over="ignore", invalid="ignore")  # divergence gets an error of its own
    def _meta_train(
        self, network: Network, theta: Array, batches: Iterator[tuple[Rows, Rows]]
    ) -> tuple[dict[str, Array], str]:
        """Move θ in place. Returns the history and the reason for stopping."""
        rule = Optimizer(self.optimizer, self.learning_rate, self.schedule, self.epochs, network.size)
        probe = next(batches)
        meta_loss = MetaLoss(
            network,
            theta,
            *probe,
            inner_rate=self.inner_rate,
            inner_steps=self.inner_steps,
            second_order=self.second_order,
        )
        # Divergence is judged against the error before any inner step, since those steps may be at fault.
        first = max(float(np.mean((network.output(theta, rows.X) - rows.y) ** 2)) for rows in probe)
        blame = f"inner_rate={self.inner_rate:g} or learning_rate={self.learning_rate:g}"
        losses, reason = [], "epochs"
        for epoch in range(self.epochs):
            loss, gradient = meta_loss(theta, *next(batches))
            refuse_divergence(loss, first, blame)
            losses.append(float(loss))
            rule.step(theta, gradient, epoch)
            if self.callback and self.callback(epoch + 1, losses[-1]):
                reason = "callback"
                break
        refuse_divergence(meta_loss(theta, *probe)[0], first, blame, WORSE_THAN_THE_START)
        return {"loss": np.array(losses)}, reason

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
