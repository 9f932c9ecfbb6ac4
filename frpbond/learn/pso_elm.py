"""PSO-ELM: a particle swarm chooses the hidden layer of an extreme learning machine.

Symbols

    W                 a particle's position: the hidden weights and biases (see pso.py)
    H, β, b, y, λ     as in elm.py, on n rows
    C     C           [1 H y], for one particle
    L     L           the Cholesky factor of CᵀC, with λ added to the diagonal of its block HᵀH

A particle's fitness is the error that is left when its output layer has been solved for:

    fitness(W) = √( least over β, b of (|Hβ + b − y|² + λ|β|²) / n )                          (1)

For λ = 0 that is the training RMSE, the bar paper's equation 6. It needs no β. With A = [1 H], the
normal equations leave the least sum yᵀy − yᵀA (AᵀA + λ)⁻¹ Aᵀy, and Cholesky's elimination forms just
that as its last pivot:

    fitness(W) = L[last, last] / √n                                                           (2)

Logistic units are ½ + ½ tanh(z/2), and the bias b takes up the first ½. So the cheaper tanh serves:

    fitness(W; logistic, λ) = fitness(W/2; tanh, 4λ)                                          (3)

Normal equations lose accuracy, and H is in single precision, as is CᵀC while λ outweighs its rounding
errors. That is enough to rank particles. The winner's output layer is then solved as elm.py does it. With
ridge="auto", the search holds λ at the best value for a random hidden layer, so that all particles are
ranked alike; the winner gets its own.

Departures from the bar paper: those of elm.py and pso.py; and its step 7, which repeats the search until
the error on the test rows is low enough, is left out, because it lets the test rows choose the model.
"""

import math
from typing import Any

import numpy as np

from .activations import ACTIVATIONS, Values
from .base import Array
from .elm import ELM, OutputLayer, solve_output
from .network import MAX_SIGNALS, Network
from .pso import particle_swarm
from .result import Callback
from .search import refuse_large
from .validation import check_count

ROUNDING = 1e-13  # this share of the trace, on the diagonal, keeps CᵀC definite when columns are dependent
BLOCK_ROWS = 512


class Fitness:
    """(1) for a whole swarm, on scaled rows. Blocks of rows and of particles share the same arrays."""

    def __init__(self, network: Network, X: Array, y: Array, ridge: float) -> None:
        logistic, units, self.rows = network.activation == "logistic", network.units, len(y)
        self.activation = ACTIVATIONS["tanh" if logistic else network.activation]
        self.scale = 0.5 if logistic else 1.0  # (3)
        ridge /= self.scale**2
        self.penalty = np.array([0.0, *[ridge] * units, 0.0])
        single = network.activation != "relu" and ridge > np.finfo(np.float32).eps * len(y) * units

        count = math.ceil(len(y) / BLOCK_ROWS)
        rows = math.ceil(len(y) / count)
        table = np.zeros((count * rows, X.shape[1] + 2), np.float32)  # rows of zeros fill the last block
        table[: len(y)] = np.column_stack([X, np.ones(len(y)), y])
        self.blocks = table.reshape(count, rows, -1)
        self.C = np.empty((max(1, MAX_SIGNALS // (units * rows)), rows, units + 2), np.float32)
        self.C_to_multiply = self.C if single else np.empty(self.C.shape)

    def __call__(self, positions: Array) -> Array:
        members, _, size = self.C.shape
        W = np.zeros((len(positions), self.blocks.shape[-1] - 1, size), np.float32)  # room for 1 and y
        W[..., 1:-1] = self.scale * positions.reshape(len(positions), -1, size - 2)
        return np.concatenate(
            [self._fitness(W[first : first + members]) for first in range(0, len(W), members)]
        )

    def _fitness(self, W: Values) -> Array:
        C, precise = self.C[: len(W)], self.C_to_multiply[: len(W)]
        products = np.zeros((len(W), C.shape[-1], C.shape[-1]))
        for block in self.blocks:
            self.activation.apply(np.matmul(block[:, :-1], W, out=C))
            C[..., 0], C[..., -1] = block[:, -2], block[:, -1]
            if precise.dtype != C.dtype:
                precise[...] = C
            # CᵀC but for its first row. NumPy would hand the whole of it to a routine that is half as fast.
            products[:, 1:] += precise[..., 1:].mT @ precise
        products[:, 0, 0] = self.rows  # Cholesky reads the lower triangle only
        diagonals = np.einsum("pii->pi", products)  # a view
        diagonals += self.penalty + ROUNDING * diagonals.sum(axis=1, keepdims=True)
        try:
            return np.linalg.cholesky(products)[:, -1, -1] / math.sqrt(self.rows)  # (2)
        except np.linalg.LinAlgError:
            if precise.dtype == np.float64:
                raise
            self.C_to_multiply = np.empty(self.C.shape)  # the rounding errors of repeated rows add up
            return self._fitness(W)


class PSOELM(ELM):
    """An extreme learning machine whose hidden layer is chosen by a particle swarm.

    hidden, activation, weight_range, ridge, cutoff
              as for `ELM`; the swarm's box is ± `weight_range`
    particles, iterations, inertia, cognitive, social, max_speed, goal
              as for `particle_swarm`
    callback  called with (iteration, best fitness) after each iteration; a true result ends the search

    After `fit`, `history_` is the swarm's, where "loss" is the best fitness so far, and `stop_reason_` is
    "iterations", "goal" or "callback". `ridge_` and `rank_` are as for `ELM`.
    """

    def __init__(
        self,
        hidden: int = 35,
        *,
        activation: str = "logistic",
        weight_range: float | None = None,
        ridge: float | str = "auto",
        cutoff: float = 1e-8,
        particles: int = 30,
        iterations: int = 100,
        inertia: float | tuple[float, float] = (0.9, 0.4),
        cognitive: float = 1.5,
        social: float = 1.5,
        max_speed: float = 0.2,
        goal: float = 0.0,
        callback: Callback | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.weight_range = weight_range
        self.ridge = ridge
        self.cutoff = cutoff
        self.particles = particles
        self.iterations = iterations
        self.inertia = inertia
        self.cognitive = cognitive
        self.social = social
        self.max_speed = max_speed
        self.goal = goal
        self.callback = callback
        self.random_state = random_state

    def _solve(self, network: Network, X: Array, y: Array, rng: np.random.Generator) -> OutputLayer:
        check_count("particles", self.particles)
        refuse_large(self.particles, (self.hidden + 2) ** 2)
        ridge = super()._solve(network, X, y, rng).ridge
        limit = np.full(network.offsets[1], self._limit())
        best = particle_swarm(
            Fitness(network, X, y, ridge),
            (-limit, limit),
            particles=self.particles,
            iterations=self.iterations,
            inertia=self.inertia,
            cognitive=self.cognitive,
            social=self.social,
            max_speed=self.max_speed,
            goal=self.goal,
            batched=True,
            callback=self.callback,
            random_state=rng,
        )
        self.history_, self.stop_reason_ = best.history, best.stop_reason
        return solve_output(network, best.point, X, y, self.ridge, self.cutoff)
