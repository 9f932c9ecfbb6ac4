"""The hand-written derivatives of `frpbond.learn` against the complex step.

For a real function f that extends to complex numbers, f(θ + ihu) = f(θ) + ih f′(θ) u + O(h²). So
Im f(θ + ihu) / h is the derivative along u. Nothing is subtracted, so h can be tiny, and the result
is exact to rounding. ReLU takes the branch of the real part, which is right anywhere but on its kink.

First derivatives are those of the textbook network, which shares no arithmetic with the network under
test. Second derivatives are those of the network's gradient, which the first checks vouch for.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from frpbond.audit.check import Check, relative_deviation
from frpbond.learn.activations import ACTIVATIONS, Values
from frpbond.learn.maml import MetaLoss
from frpbond.learn.network import Network, Pass
from frpbond.learn.reference.network import Perceptron
from frpbond.learn.tasks import Rows

TOLERANCE = 1e-6
STEP = 1e-30
HIDDEN = ((5,), (4, 3), (4, 5, 3))
INPUTS, ROWS = 3, 7
TASKS, INNER_STEPS, INNER_RATE = 2, 3, 0.05


def checks() -> Iterator[Check]:
    """Five derivatives for each activation, with one, two and three hidden layers."""
    rng = np.random.default_rng(0)
    for activation in ACTIVATIONS:
        for hidden in HIDDEN:
            network = Network(INPUTS, hidden, activation)
            theta = rng.normal(0.1, 0.5, network.size)  # the positive mean keeps most ReLU units alive
            name = f"{'-'.join(map(str, network.widths))} {activation}"
            for derivative, value, reference in _derivatives(network, theta, rng):
                yield Check(f"{name}: {derivative}", relative_deviation(value, reference), TOLERANCE)


def complex_step(function: Callable[[Values], Any], theta: Values) -> Values:
    """The derivative of `function` by each entry of θ, along a new last axis."""
    return np.stack([function(theta + 1j * STEP * u).imag for u in np.eye(len(theta))], axis=-1) / STEP


def _derivatives(
    network: Network, theta: Values, rng: np.random.Generator
) -> Iterator[tuple[str, Values, Values]]:
    """Each derivative's name, its value by hand, and its value by the complex step."""
    plain, rows = Perceptron(network.widths, network.activation), _random_rows((ROWS,), rng)
    run, c = Pass(network, theta, rows.X), 2 * rows.share
    yield "gradient", run.gradient(rows.y, c), complex_step(lambda t: _loss(plain, t, rows), theta)

    u = rng.normal(size=network.size)
    moved = Pass(network, theta + 1j * STEP * u, rows.X).gradient(rows.y, c)
    yield "Hessian-vector product", run.hessian_product(u, c), moved.imag / STEP

    J = complex_step(lambda t: plain.output(t, rows.X), theta)
    yield "Jacobian", run.jacobian(), J
    yield "Gram matrix", run.gram(), J @ J.T

    support, query = _random_rows((TASKS, ROWS), rng), _random_rows((TASKS, 3), rng)
    meta_loss = MetaLoss(
        network, theta, support, query, inner_rate=INNER_RATE, inner_steps=INNER_STEPS, second_order=True
    )
    reference = _meta_gradient(plain, theta, support, query)
    yield "second-order meta-gradient", meta_loss(theta, support, query)[1], reference


def _random_rows(shape: tuple[int, ...], rng: np.random.Generator) -> Rows:
    """Unequal shares, so that a derivative which ignored them would fail."""
    share = rng.dirichlet(np.full(shape[-1], 5.0), shape[:-1])
    return Rows(rng.uniform(-1, 1, (*shape, INPUTS)), rng.normal(size=shape), share)


def _meta_gradient(plain: Perceptron, theta: Values, support: Rows, query: Rows) -> Values:
    """The complex step through MAML's loss, one task and one inner step at a time."""

    def task_loss(phi: Values, task: int) -> Any:
        X, y, share = (part[task] for part in support)
        for _ in range(INNER_STEPS):
            phi = phi - INNER_RATE * plain.backpropagate(phi, X, 2 * share * (plain.output(phi, X) - y))
        return _loss(plain, phi, Rows(*(part[task] for part in query)))

    return complex_step(lambda t: sum(task_loss(t, task) for task in range(TASKS)) / TASKS, theta)


def _loss(plain: Perceptron, theta: Values, rows: Rows) -> Any:
    return np.sum(rows.share * (plain.output(theta, rows.X) - rows.y) ** 2)
