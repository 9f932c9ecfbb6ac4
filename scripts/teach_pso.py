"""A particle swarm on Rastrigin's function: how it gathers, and what the inertia does."""

import sys

import numpy as np

from frpbond.learn.pso import particle_swarm
from frpbond.report.figure import figure

path = sys.argv[1] if len(sys.argv) > 1 else "out/pso.png"
INERTIAS = {"0.9 falling to 0.4": (0.9, 0.4), "0.9": 0.9, "0.4": 0.4}
swarms = []


def rastrigin(x):
    """A bowl with a dip at every whole point, and its least value, 0, at the origin."""
    return np.sum(x**2 + 10 - 10 * np.cos(2 * np.pi * x), axis=-1)


def watched(x):
    swarms.append(x)
    return rastrigin(x)


def fly(objective, dimensions, **settings):
    return particle_swarm(objective, (-5, [5] * dimensions), batched=True, **settings)


with figure(path, columns=3) as (plane, speed, best):
    fly(watched, 2, random_state=0)
    axis = np.linspace(-5, 5, 120)
    plane.contourf(axis, axis, rastrigin(np.stack(np.meshgrid(axis, axis), -1)), cmap="Greys", alpha=0.35)
    for iteration in (0, 30, 100):
        plane.plot(*swarms[iteration].T, "o", markersize=4, label=str(iteration))
    plane.set(title="The swarm, by iteration", xlabel="x₁", ylabel="x₂")
    plane.legend(loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0, borderaxespad=0)

    for label, inertia in INERTIAS.items():
        runs = [fly(rastrigin, 10, iterations=300, inertia=inertia, random_state=seed) for seed in range(15)]
        speed.semilogy(np.median([run.history["speed"] for run in runs], axis=0), label=label)
        best.semilogy(np.median([run.history["loss"] for run in runs], axis=0), label=label)
        print(f"inertia {label}: median best value {np.median([run.value for run in runs]):.1f}")
    speed.set(title="Inertia keeps the swarm moving", xlabel="iteration", ylabel="mean speed / box width")
    speed.set_ylim(1e-6, 1)
    best.set(title="10 dimensions, median of 15 runs", xlabel="iteration", ylabel="best value")
    best.legend(title="inertia")
print(f"Wrote {path}")
