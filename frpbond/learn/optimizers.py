"""Rules that turn a gradient g into a step of the weights θ, at the learning rate η.

    gradient descent    θ ← θ − η g                                                           (1)

Momentum lets the steps add up where successive gradients agree, and cancel where they do not:

    momentum            m ← μ m + g,    θ ← θ − η m                                           (2)

Adam (Kingma and Ba) gives each weight a step of about η, whatever the size of its gradient. It
divides a running mean of g by the root of a running mean of g². Both means start at 0, so after
t steps they are too small by the factors 1 − β₁ᵗ and 1 − β₂ᵗ, which the step size makes good:

    m ← β₁ m + (1 − β₁) g,    v ← β₂ v + (1 − β₂) g²                                          (3)
    θ ← θ − η √(1 − β₂ᵗ) / (1 − β₁ᵗ) · m / (√v + ε)                                           (4)

The rate may be constant, or fall along half a cosine so that the last of T epochs settle:

    η(epoch) = η₀ (1 + cos(π epoch / T)) / 2                                                  (5)
"""

import math

import numpy as np

from .base import Array
from .validation import check_choice, check_count, check_number

RULES = ("adam", "momentum", "gd")
SCHEDULES = ("cosine", "constant")

MU = 0.9
BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class Optimizer:
    """One run of a rule over `epochs` epochs, with the running means that it needs."""

    def __init__(
        self, rule: str, learning_rate: float, schedule: str, epochs: int, shape: int | tuple[int, ...]
    ) -> None:
        check_choice("optimizer", rule, RULES)
        check_number("learning_rate", learning_rate)
        check_choice("schedule", schedule, SCHEDULES)
        check_count("epochs", epochs, least=0)
        self.rule, self.learning_rate, self.schedule, self.epochs = rule, learning_rate, schedule, epochs
        self.m, self.v, self.t = np.zeros(shape), np.zeros(shape), 0

    def step(self, theta: Array, g: Array, epoch: int) -> None:
        """Move θ in place. Epochs count from 0."""
        eta, m, v = self.learning_rate, self.m, self.v
        if self.schedule == "cosine":
            eta *= (1 + math.cos(math.pi * epoch / self.epochs)) / 2  # (5)
        if self.rule == "gd":
            theta -= eta * g  # (1)
        elif self.rule == "momentum":
            m *= MU
            m += g
            theta -= eta * m  # (2)
        else:
            self.t += 1
            m += (1 - BETA1) * (g - m)  # (3)
            v += (1 - BETA2) * (g * g - v)
            eta *= math.sqrt(1 - BETA2**self.t) / (1 - BETA1**self.t)
            theta -= eta * m / (np.sqrt(v) + EPSILON)  # (4)
