"""MAML, one task and one inner step at a time. The numbers are the equations of ../maml.py."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..base import Array
from .backprop import Rule
from .network import Perceptron


class Task(NamedTuple):
    X_support: Array
    y_support: Array
    X_query: Array
    y_query: Array


def task_gradient(
    net: Perceptron, theta: Array, task: Task, alpha: float, steps: int, second_order: bool
) -> Array:
    """The gradient by θ of the task's query loss after its inner steps."""
    path = [theta]
    for _ in range(steps):
        path.append(path[-1] - alpha * net.gradient(path[-1], task.X_support, task.y_support))  # (1)
    u = net.gradient(path[-1], task.X_query, task.y_query)
    if second_order:
        for phi in reversed(path[:-1]):
            u = u - alpha * hessian_product(net, phi, task.X_support, task.y_support, u)  # (3)
    return u


def hessian_product(net: Perceptron, theta: Array, X: Array, y: Array, u: Array) -> Array:
    """H u, the rate at which the gradient changes along u. An imaginary step gives it to rounding error."""
    h = 1e-30
    return net.gradient(theta + 1j * h * u, X, y).imag / h


def train(
    net: Perceptron,
    theta: Array,
    batches: Iterable[list[Task]],
    rule: Rule,
    alpha: float,
    steps: int,
    second_order: bool,
) -> Array:
    """The meta-weights after one step of the rule for each batch of tasks."""
    for epoch, tasks in enumerate(batches):
        gradients = [task_gradient(net, theta, task, alpha, steps, second_order) for task in tasks]
        theta = rule.step(theta, np.mean(gradients, axis=0), epoch)  # (4)
    return theta


def centre(net: Perceptron, theta: Array, X: Array, y: Array) -> Array:
    """θ with the mean error on these rows taken up by the output's bias, its last entry."""
    return np.append(theta[:-1], theta[-1] + np.mean(y - net.output(theta, X)))  # (5)
