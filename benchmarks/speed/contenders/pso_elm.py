"""The same swarm constants, box and fitness: the training RMSE of an ELM without ridge."""

import numpy as np
from timing import Measurement, measure

from contenders.data import Table, rmse
from contenders.frameworks import single
from frpbond.learn import PSOELM
from frpbond.learn.base import Array

INPUTS, HIDDEN, PARTICLES = 6, 35, 30
INERTIA, PULL, MAX_SPEED = (0.9, 0.4), 1.5, 0.2
TABLE = Table(178, INPUTS)
ROWS = single(np.column_stack([TABLE.rows, np.ones(len(TABLE.rows))]))


def ours(iterations: int) -> Measurement:
    model = PSOELM(HIDDEN, activation="logistic", weight_range=1.0, ridge=0, particles=PARTICLES)
    model.set_params(iterations=iterations, inertia=INERTIA, cognitive=PULL, social=PULL, max_speed=MAX_SPEED)
    return measure(
        lambda seed: model.set_params(random_state=seed).fit(TABLE.X, TABLE.y),
        lambda fitted: rmse(fitted.predict(TABLE.X), TABLE.y),
    )


def _hidden_outputs(positions: Array) -> Array:
    """Particles by rows by units, with a last unit of ones. The normal equations need double precision."""
    H = 1 / (1 + np.exp(-ROWS @ single(positions).reshape(-1, INPUTS + 1, HIDDEN)))
    return np.concatenate([H, np.ones((*H.shape[:2], 1))], axis=2)


def _batched(positions: Array) -> Array:
    H, y = _hidden_outputs(positions), TABLE.target[:, None]
    Ht = H.swapaxes(1, 2)
    beta = np.linalg.solve(Ht @ H + 1e-10 * np.eye(HIDDEN + 1), Ht @ y)
    return np.sqrt(np.mean((H @ beta - y) ** 2, axis=(1, 2)))


def _pinv(positions: Array) -> Array:
    y = TABLE.target
    return np.array([rmse(H @ (np.linalg.pinv(H) @ y), y) for H in _hidden_outputs(positions)])


def pyswarms_batched(iterations: int) -> Measurement:
    from pyswarms.single import GlobalBestPSO

    limit = np.ones((INPUTS + 1) * HIDDEN)

    def work(seed: int) -> Array:
        np.random.seed(seed)  # noqa: NPY002 (pyswarms draws from the global state)
        swarm = GlobalBestPSO(
            PARTICLES,
            len(limit),
            {"c1": PULL, "c2": PULL, "w": INERTIA[0]},
            bounds=(-limit, limit),
            oh_strategy={"w": "lin_variation"},  # down to 0.4
            bh_strategy="nearest",
            velocity_clamp=(-2 * MAX_SPEED, 2 * MAX_SPEED),
        )
        return swarm.optimize(_batched, iterations + 1, verbose=False)[1]  # it counts the first evaluation

    return measure(work, lambda best: float(_pinv(best)[0] * TABLE.y_scaler.spread), "pyswarms")
