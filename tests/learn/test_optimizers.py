import numpy as np
import pytest

from frpbond.learn.optimizers import Optimizer


def path(rule, gradients, schedule="constant"):
    """Where one weight stands after each step, from 0 and at the rate 0.1."""
    optimizer, theta, visited = Optimizer(rule, 0.1, schedule, len(gradients), 1), np.zeros(1), []
    for epoch, g in enumerate(gradients):
        optimizer.step(theta, np.array([g], dtype=float), epoch)
        visited.append(theta[0])
    return visited


def test_gradient_descent_by_hand():
    assert path("gd", [2, -1]) == pytest.approx([-0.2, -0.1])


def test_momentum_by_hand():
    assert path("momentum", [2, -1]) == pytest.approx([-0.2, -0.2 - 0.1 * (0.9 * 2 - 1)])


def test_adam_by_hand():
    mean = (0.9 * 0.2 - 0.1) / (1 - 0.9**2)
    square = (0.999 * 0.004 + 0.001) / (1 - 0.999**2)
    assert path("adam", [2, -1]) == pytest.approx([-0.1, -0.1 - 0.1 * mean / square**0.5])


def test_the_cosine_schedule_by_hand():
    assert np.diff([0, *path("gd", [-1, -1, -1], "cosine")]) == pytest.approx([0.1, 0.075, 0.025])
