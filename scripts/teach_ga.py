"""The genetic algorithm on a generated surface: the population's bits, and its objective by generation."""

import sys

import numpy as np

from frpbond.learn import ga
from frpbond.report.figure import figure

path = sys.argv[1] if len(sys.argv) > 1 else "out/ga.png"
BITS, OPTIMUM = 10, np.array([0.2, 0.85, 0.4, 0.65])
scored = []


def objective(x):
    """A rippled bowl, with its least value, 0, at OPTIMUM."""
    scored.append(x)
    return np.sum((x - OPTIMUM) ** 2 + 0.02 * (1 - np.cos(40 * (x - OPTIMUM))), axis=1)


def draw_bits(axes, points, title):
    """Each point's chromosome as a row, the best at the top: equation (1) of ga.py, backwards."""
    steps = np.rint(points[np.argsort(objective(points))] * (2**BITS - 1)).astype(int)
    bits = (steps[:, :, None] >> np.arange(BITS)[::-1]) & 1
    axes.imshow(bits.reshape(len(points), -1), cmap="Greys", aspect="auto", interpolation="nearest")
    axes.set_xticks(np.arange(0, bits[0].size, BITS) - 0.5, ["x₁", "x₂", "x₃", "x₄"], ha="left")
    axes.grid(axis="y", visible=False)
    axes.grid(axis="x", color="C1", linewidth=1.5)
    axes.set(title=title, xlabel=f"{BITS} bits a value, the highest first", ylabel="rank")


result = ga.genetic_algorithm(objective, (0, np.ones(4)), bits=BITS, batched=True, random_state=0)
first, last, generations = scored[0], scored[-1], len(result.history["loss"])
print(f"{result.stop_reason} after {generations} generations, at {result.point.round(3)}")

with figure(path, columns=3) as (before, after, progress):
    draw_bits(before, first, "The first chromosomes")
    draw_bits(after, last, f"The new children of generation {generations}")
    for name, label in ("loss", "best"), ("mean", "population's mean"):
        progress.semilogy(np.arange(1, generations + 1), result.history[name], label=label)
    progress.set(title="The best is never lost", xlabel="generation", ylabel="objective")
    progress.legend()
print(f"Wrote {path}")
