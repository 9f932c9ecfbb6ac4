"""Ten tasks of 7 + 2 rows a step, five inner steps. All start from the same weights and see the same tasks."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import timing
from timing import Measurement, measure

from contenders.data import Table
from contenders.frameworks import jax_adam, measure_jax, output
from frpbond.learn import MAML
from frpbond.learn.base import Array
from frpbond.learn.maml import MetaLoss
from frpbond.learn.network import Layers, Network
from frpbond.learn.scaling import Scaler
from frpbond.learn.tasks import draw_tasks

ROWS, INPUTS, HIDDEN = 436, 19, (40, 40)
TASKS, TASK_SIZE, SUPPORT, INNER_STEPS, INNER_RATE, RATE = 10, 9, 7 / 9, 5, 0.01, 0.001
NETWORK = Network(INPUTS, HIDDEN, "relu")
TABLE = Table(ROWS, INPUTS, Scaler.standard)


def _error(theta: Array) -> float:
    """On the query rows of 500 tasks from the test rows."""
    X, y = TABLE.x_scaler.apply(TABLE.X_test), TABLE.y_scaler.apply(TABLE.y_test)
    batches = draw_tasks(X, y, None, TASKS, TASK_SIZE, SUPPORT, np.random.default_rng(0))
    settings = {"inner_rate": INNER_RATE, "inner_steps": INNER_STEPS, "second_order": False}
    loss = MetaLoss(NETWORK, theta, *next(batches), **settings)
    return float(
        np.sqrt(np.mean([loss(theta, *batch)[0] for batch in islice(batches, 50)])) * TABLE.y_scaler.spread
    )


def _drawn(seed: int, steps: int) -> tuple[Layers, list[Array]]:
    """What our fit draws from this seed: the first weights, and all steps' support X, y and query X, y."""
    rng = np.random.default_rng(seed)
    layers = NETWORK.layers(NETWORK.start(rng, "glorot"))
    batches = draw_tasks(TABLE.rows, TABLE.target, None, TASKS, TASK_SIZE, SUPPORT, rng)
    parts = [(support.X, support.y, query.X, query.y) for support, query in islice(batches, 1, steps + 1)]
    return layers, [np.stack(part) for part in zip(*parts, strict=True)]


def _task_loss(grad: Callable[..., Any], relu: Callable[[Any], Any], hold: Callable[[Any], Any]) -> Any:
    """One task's query loss, in either framework. First order `hold`s the inner gradients constant."""

    def loss(layers: Any, X: Any, y: Any) -> Any:
        return ((output(layers, X, relu) - y) ** 2).mean()

    def task_loss(layers: Any, X: Any, y: Any, X_query: Any, y_query: Any) -> Any:
        for _ in range(INNER_STEPS):
            gradients = grad(loss)([(hold(W), hold(b)) for W, b in layers], X, y)
            layers = [
                (W - INNER_RATE * dW, b - INNER_RATE * db)
                for (W, b), (dW, db) in zip(layers, gradients, strict=True)
            ]
        return loss(layers, X_query, y_query)

    return task_loss


def ours(steps: int, second_order: bool) -> Measurement:
    model = MAML(HIDDEN, activation="relu", epochs=steps, learning_rate=RATE, schedule="constant")
    model.set_params(tasks=TASKS, task_size=TASK_SIZE, support_fraction=SUPPORT)
    model.set_params(inner_steps=INNER_STEPS, inner_rate=INNER_RATE, second_order=second_order)

    def work(seed: int) -> Array:
        return Network.flatten(model.set_params(random_state=seed).fit(TABLE.X, TABLE.y).layers_)

    return measure(work, _error)


def _jax(steps: int, second_order: bool, warm: bool) -> Measurement:
    import jax

    hold = (lambda x: x) if second_order else jax.lax.stop_gradient
    losses = jax.vmap(_task_loss(jax.grad, jax.nn.relu, hold), (None, 0, 0, 0, 0))
    descend = jax_adam(lambda layers, batch: losses(layers, *batch).mean(), RATE, steps)
    drawn = [jax.device_put(_drawn(seed, steps)) for seed in timing.SEEDS]
    return measure_jax(lambda seed: descend(*drawn[seed]), _error, warm)


jax_cold, jax_warm = partial(_jax, warm=False), partial(_jax, warm=True)


def pytorch(steps: int, second_order: bool) -> Measurement:
    import torch

    hold = (lambda x: x) if second_order else torch.Tensor.detach
    losses = torch.func.vmap(_task_loss(torch.func.grad, torch.relu, hold), (None, 0, 0, 0, 0))
    drawn = [_drawn(seed, steps) for seed in timing.SEEDS]

    def work(seed: int) -> Array:
        start, batches = drawn[seed]
        layers = [tuple(torch.tensor(part, requires_grad=True) for part in layer) for layer in start]
        adam = torch.optim.Adam([part for layer in layers for part in layer], RATE, fused=True)
        for batch in zip(*map(torch.from_numpy, batches), strict=True):
            adam.zero_grad()
            losses(layers, *batch).mean().backward()
            adam.step()
        return Network.flatten([(W.detach().numpy(), b.detach().numpy()) for W, b in layers])

    return measure(work, _error, "torch")
