"""A genetic algorithm on strings of bits: good strings are cut, joined and mutated into better ones.

Symbols

    N     population   the number of chromosomes
    B     bits         the bits of one value; a chromosome holds D values, one after another
    b                  one value's bits, the most significant first
    k                  a chromosome's rank, from 0 for the best to N − 1 for the worst
    G     gap          the generation gap: the share of the population that is replaced at a time

A value's bits count equal steps from its lower bound to its upper:

    x = lower + (upper − lower) Σⱼ bⱼ 2^(B−1−j) / (2^B − 1)                                   (1)

Fitness depends on rank alone, so that the objective's scale does not matter, and no early winner takes
over. It falls from 2 to 0, and equal values share the mean of their ranks:

    fitness = 2 (N − 1 − k) / (N − 1)                                                         (2)

The first chromosomes are random. Each generation then makes G N children:

    selection     draw two chromosomes, each with a chance in proportion to its fitness, and take
                  the fitter as a parent (a stochastic tournament)                            (3)
    crossover     pair the parents; with the chance p_c, a pair swaps all bits after a random cut (4)
    mutation      flip each bit with the chance p_m                                           (5)
    reinsertion   the children replace the worst G N, so the best is never lost               (6)

The search ends when the best value has fallen by less than `tolerance` in `patience` generations.

The defaults are the sheet paper's Table 3 and its stop rule. The paper only names its operators: (2) is
Baker's linear ranking, and p_m is read as the chance for each bit. One departure: the best chromosome
survives even when G is 1.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .base import Array
from .result import Callback, Result, as_history
from .search import Function, Scorer, as_box, finite_mean, refuse_large
from .validation import check_count, check_number

Chromosomes = NDArray[np.bool_]  # one in each row

MAX_BITS = 52  # what a float can tell apart


def decode(chromosomes: Chromosomes, lower: Array, upper: Array) -> Array:
    bits = chromosomes.shape[1] // len(lower)
    steps = chromosomes.reshape(-1, bits).astype(float) @ 2.0 ** np.arange(bits - 1, -1, -1)
    x = lower + (upper - lower) * (steps.reshape(-1, len(lower)) / (2**bits - 1))  # (1)
    return np.minimum(x, upper)  # rounding may overshoot


def rank_fitness(values: Array) -> Array:
    ordered = np.sort(values)
    k = (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right") - 1) / 2
    return 2 * (len(values) - 1 - k) / (len(values) - 1)  # (2)


def select(fitness: Array, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """The indices of `count` parents."""
    first, second = rng.choice(len(fitness), (2, count), p=fitness / fitness.sum())
    return np.where(fitness[first] >= fitness[second], first, second)  # (3)


def cross(chromosomes: Chromosomes, chance: float, rng: np.random.Generator) -> None:
    """Cross each row with the next, in place. An odd last row stays as it is."""
    pairs, length = len(chromosomes) // 2, chromosomes.shape[1]
    mothers, fathers = chromosomes[0 : 2 * pairs : 2], chromosomes[1 : 2 * pairs : 2]
    cuts = np.where(rng.random(pairs) < chance, rng.integers(1, max(length, 2), pairs), length)
    differing = (mothers ^ fathers) & (np.arange(length) >= cuts[:, None])
    mothers ^= differing  # (4): to swap two bits is to flip both if they differ
    fathers ^= differing


def mutate(chromosomes: Chromosomes, chance: float, rng: np.random.Generator) -> None:
    """Flip bits in place. To draw how many and then which is the same as a draw for each, and far cheaper."""
    flips = rng.choice(chromosomes.size, rng.binomial(chromosomes.size, chance), replace=False, shuffle=False)
    chromosomes.flat[flips] ^= True  # (5)


def genetic_algorithm(
    objective: Function,
    bounds: tuple[ArrayLike, ArrayLike],
    *,
    population: int = 100,
    generations: int = 100,
    bits: int = 10,
    crossover: float = 0.7,
    mutation: float = 0.01,
    gap: float = 0.95,
    tolerance: float = 1e-6,
    patience: int = 10,
    batched: bool = False,
    callback: Callback | None = None,
    random_state: Any = None,
) -> Result:
    """The point within `bounds` = (lower, upper) with the least `objective` that the population finds.

    crossover, mutation  the chances p_c and p_m
    tolerance            0 runs every generation
    batched              whether the objective takes many points at once, as rows, and gives a value for each

    The history has "loss" (the best value so far), "mean" (of the population's finite values) and
    "diversity" (the share of bits that differ from the best chromosome's). The reason is "generations",
    "stalled" or "callback". A child that equals its parent is not evaluated again.

    >>> best = genetic_algorithm(lambda x: np.sum((x - 1) ** 2), ([-5, -5], [5, 5]), random_state=0)
    >>> print(best.point.round(1))
    [1. 1.]
    """
    lower, upper = as_box(bounds)
    _check(population, generations, bits, crossover, mutation, gap, tolerance, patience)
    refuse_large(population, len(lower) * bits)
    rng, score = np.random.default_rng(random_state), Scorer(objective, batched)
    births = min(max(round(gap * population), 1), population - 1)
    chromosomes = rng.integers(0, 2, (population, len(lower) * bits), dtype=bool)
    values = score(decode(chromosomes, lower, upper))
    bests, records, reason = [float(values.min())], [], "generations"

    for generation in range(1, generations + 1):
        parents = select(rank_fitness(values), births, rng)
        children, child_values = chromosomes[parents], values[parents]
        cross(children, crossover, rng)
        mutate(children, mutation, rng)
        if (changed := np.any(children != chromosomes[parents], axis=1)).any():
            child_values[changed] = score(decode(children[changed], lower, upper))
        worst = np.argsort(values, kind="stable")[-births:]
        chromosomes[worst], values[worst] = children, child_values  # (6)

        bests.append(float(values.min()))
        diversity = np.count_nonzero(chromosomes != chromosomes[np.argmin(values)]) / chromosomes.size
        records.append({"loss": bests[-1], "mean": finite_mean(values), "diversity": diversity})
        if callback and callback(generation, bests[-1]):
            reason = "callback"
        elif generation >= patience and bests[-1 - patience] - bests[-1] < tolerance:
            reason = "stalled"
        if reason != "generations":
            break

    score.require_finite(bests[-1])
    point = decode(chromosomes[[np.argmin(values)]], lower, upper)[0]
    history = as_history(["loss", "mean", "diversity"], records)
    return Result(point, bests[-1], history, score.evaluations, reason)


def _check(
    population: int,
    generations: int,
    bits: int,
    crossover: float,
    mutation: float,
    gap: float,
    tolerance: float,
    patience: int,
) -> None:
    check_count("population", population, least=2)
    check_count("generations", generations, least=0)
    check_count("bits", bits)
    check_number("bits", bits, 1, MAX_BITS)
    check_number("crossover", crossover, 0.0, 1.0)
    check_number("mutation", mutation, 0.0, 1.0)
    check_number("gap", gap, 0.0, 1.0)
    check_number("tolerance", tolerance)
    check_count("patience", patience)
