"""PSO-ELM: a particle swarm chooses the hidden layer of an extreme learning machine.

Symbols

    W                 a particle's position: the hidden weights and biases (see pso.py)
    H, β, b, y, λ     as in elm.py, on n rows
    C     columns     [H 1 y], for one particle
    L     L           the Cholesky factor of CᵀC, with λ added to the diagonal of its block HᵀH

A particle's fitness is the error that is left when its output layer has been solved for:

    fitness(W) = √( least over β, b of (|Hβ + b − y|² + λ|β|²) / n )                          (1)

For λ = 0 that is the training RMSE, the bar paper's equation 6. It needs no β. With A = [H 1], the
normal equations leave the least sum yᵀy − yᵀA (AᵀA + λ)⁻¹ Aᵀy, and Cholesky's elimination forms just
that as its last pivot:

    fitness(W) = L[last, last] / √n                                                           (2)

Normal equations lose accuracy, and H is in single precision, but both are enough to rank particles. The
winner's output layer is then solved as elm.py does it. With ridge="auto", the search holds λ at the
best value for a random hidden layer, so that all particles are ranked alike; the winner gets its own.

Departures from the bar paper: those of elm.py and pso.py; and its step 7, which repeats the search until
the error on the test rows is low enough, is left out, because it lets the test rows choose the model.
"""

from typing import Any

import numpy as np

from .base import Array
from .elm import ELM, OutputLayer, solve_output
from .network import Network
from .pso import particle_swarm
from .result import Callback
from .search import Population, refuse_large
from .validation import check_count

ROUNDING = 1e-13  # this share of the trace, on the diagonal, keeps CᵀC definite when columns are dependent


class Fitness:
    """(1) for a whole swarm, on scaled rows."""

    def __init__(self, network: Network, X: Array, y: Array, ridge: float) -> None:
        self.population, self.y, self.units = Population(network, X), y, network.widths[1]
        self.penalty = np.array([ridge] * self.units + [0.0, 0.0])

    def __call__(self, positions: Array) -> Array:
        size = self.units + 2
        thetas = np.hstack([positions, np.zeros((len(positions), self.units + 1))])  # no output layer yet
        products = np.zeros((len(positions), size, size))
        for members, rows, run in self.population.passes(thetas):
            run.forward()
            A = run.signals[1]  # [H 1], transposed
            columns = np.empty((len(A), size, A.shape[-1]))
            columns[:, :-1], columns[:, -1] = A, self.y[rows]
            products[members] += columns @ columns.swapaxes(1, 2)
        diagonals = np.einsum("pii->pi", products)  # a view
        diagonals += self.penalty + ROUNDING * diagonals.sum(axis=1, keepdims=True)
        L = np.linalg.cholesky(products)
        return L[:, -1, -1] / np.sqrt(len(self.y))  # (2)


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
