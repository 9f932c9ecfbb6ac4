"""Levenberg-Marquardt's fast steps, and the effective number of parameters, against direct algebra on J."""

from collections.abc import Iterator

import numpy as np

from frpbond.audit.check import Check, relative_deviation
from frpbond.learn import bayesian
from frpbond.learn.lm_net import RowSpace, WeightSpace
from frpbond.learn.network import Network, Pass

TOLERANCE = 1e-9
INPUTS, DAMPING, DECAY = 3, 0.02, 0.3

# Hidden layers, activation and rows: both more and fewer rows than weights.
CASES = [((6,), "tanh", 12), ((4,), "tanh", 60), ((5, 4), "logistic", 20), ((3, 3, 2), "relu", 50)]


def checks() -> Iterator[Check]:
    rng = np.random.default_rng(0)
    for hidden, activation, rows in CASES:
        network = Network(INPUTS, hidden, activation)
        label = f"{'-'.join(map(str, network.widths))} {activation}, {rows} rows"
        for name, deviation in _deviations(network, rows, rng):
            yield Check(f"{label}: {name}", deviation, TOLERANCE)


def _deviations(network: Network, rows: int, rng: np.random.Generator) -> Iterator[tuple[str, float]]:
    theta, X, r = network.start(rng), rng.uniform(-1, 1, (rows, INPUTS)), rng.normal(size=rows)
    whole, *halves = (Pass(network, theta, part) for part in (X, *np.array_split(X, 2)))
    for run in whole, *halves:
        run.forward()
    J = whole.jacobian()
    by_weights, by_rows = WeightSpace(halves, np.array_split(r, 2)), RowSpace(whole, r)

    for kind, decay in ("step", 0.0), ("penalised step", DECAY):
        # The δ that minimises |r + Jδ|² + λ|θ + δ|² + μ|δ|², as one tall least-squares problem.
        identity = np.eye(network.size)
        tall = np.vstack([J, decay**0.5 * identity, DAMPING**0.5 * identity])
        direct = np.linalg.lstsq(tall, -np.concatenate([r, decay**0.5 * theta, 0 * theta]), rcond=None)[0]
        step = by_weights.step(DAMPING, decay)
        yield f"{kind} in weight space", relative_deviation(step, direct)
        yield f"same {kind} in row space", relative_deviation(by_rows.step(DAMPING, decay), step)

    eigenvalues = np.linalg.svd(J, compute_uv=False) ** 2
    gamma = np.sum(eigenvalues / (eigenvalues + DECAY))
    for space, M in ("weight", by_weights.matrix), ("row", by_rows.matrix):
        found = bayesian.effective_parameters(M, DECAY)
        yield f"effective parameters in {space} space", relative_deviation(found, gamma)
