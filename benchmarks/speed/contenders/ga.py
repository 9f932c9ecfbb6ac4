"""The search for a network's first weights, with the same numbers of children, bits and chances."""

from functools import partial
from typing import Any

import numpy as np
from timing import Measurement, measure

from contenders.data import Table
from contenders.frameworks import output, single
from frpbond.learn.base import Array
from frpbond.learn.ga import decode, genetic_algorithm
from frpbond.learn.ga_bp import ErrorNorm
from frpbond.learn.network import Network

POPULATION, CHILDREN, BITS, CROSSOVER, MUTATION = 100, 95, 10, 0.7, 0.01
NETWORK, TABLE = Network(6, 13), Table(700, 6)
ROWS = single(TABLE.rows)
LIMIT = np.full(NETWORK.size, 0.5)
ERROR = partial(TABLE.training_error, NETWORK)


def ours(generations: int) -> Measurement:
    search = partial(
        genetic_algorithm, population=POPULATION, gap=CHILDREN / POPULATION, bits=BITS, batched=True
    )
    search = partial(search, generations=generations, crossover=CROSSOVER, mutation=MUTATION, tolerance=0)

    def work(seed: int) -> Array:
        return search(ErrorNorm(NETWORK, TABLE.rows, TABLE.target), (-LIMIT, LIMIT), random_state=seed).point

    return measure(work, ERROR)


def _plain_fitness(thetas: Array) -> Array:
    outputs = [output(NETWORK.layers(theta), ROWS, np.tanh) for theta in single(thetas)]
    return np.linalg.norm(np.array(outputs) - TABLE.target, axis=1)


def pymoo_plain(generations: int) -> Measurement:
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.pntx import SinglePointCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.sampling.rnd import BinaryRandomSampling
    from pymoo.optimize import minimize

    class Weights(Problem):
        def _evaluate(self, chromosomes: Any, out: dict[str, Array], *_: Any, **__: Any) -> None:
            out["F"] = _plain_fitness(decode(chromosomes, -LIMIT, LIMIT))

    def work(seed: int) -> Array:
        algorithm = GA(
            POPULATION,
            n_offsprings=CHILDREN,
            sampling=BinaryRandomSampling(),
            crossover=SinglePointCrossover(prob=CROSSOVER),
            mutation=BitflipMutation(prob=1.0, prob_var=MUTATION),
            eliminate_duplicates=False,
        )
        problem = Weights(n_var=NETWORK.size * BITS, n_obj=1, xl=0, xu=1, vtype=bool)
        best = minimize(problem, algorithm, ("n_gen", generations + 1), seed=seed)  # it counts the first
        return decode(best.X[None], -LIMIT, LIMIT)[0]

    return measure(work, ERROR, "pymoo")
