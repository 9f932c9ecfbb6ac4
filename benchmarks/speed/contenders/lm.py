"""A fixed number of Jacobians, from the same first weights, with no rows held out."""

from functools import partial

import numpy as np
from timing import Measurement, measure

from contenders.data import Table
from contenders.frameworks import numpy_jacobian, output, single, torch_network, torch_theta
from frpbond.learn import LMNet
from frpbond.learn.base import Array
from frpbond.learn.network import Network

NETWORK, TABLE = Network(6, 13), Table(700, 6)
ERROR = partial(TABLE.training_error, NETWORK)
DAMPING = 0.001 * 700  # torch-levenberg-marquardt's first, which is on the mean over rows and not the sum


class _Finished(Exception):
    """Carries the weights out of a solver that cannot be told how many iterations to take."""


def ours(iterations: int) -> Measurement:
    def work(seed: int) -> Array:
        net = LMNet(13, epochs=iterations, validation_fraction=0, tolerance=0, random_state=seed)
        net.set_params(start="nguyen-widrow", damping=DAMPING)
        if net.fit(TABLE.X, TABLE.y).stop_reason_ != "epochs":
            raise RuntimeError(f"The fit ended early ({net.stop_reason_}), so its time says nothing.")
        return Network.flatten(net.layers_)

    return measure(work, ERROR)


def pytorch(iterations: int) -> Measurement:
    import torch
    from torch_levenberg_marquardt.training import LevenbergMarquardtModule

    X, y = torch.tensor(single(TABLE.rows)), torch.tensor(single(TABLE.target[:, None]))

    def work(seed: int) -> Array:
        module = torch_network(NETWORK, NETWORK.start(np.random.default_rng(seed)))
        trainer = LevenbergMarquardtModule(module, solve_method="cholesky")  # faster than its default, QR
        for _ in range(iterations):
            trainer.training_step(X, y)
        return torch_theta(module)

    return measure(work, ERROR, "torch-levenberg-marquardt")


def minpack(iterations: int) -> Measurement:
    from scipy.optimize import least_squares

    def residuals(theta: Array) -> Array:
        return output(NETWORK.layers(theta), TABLE.rows, np.tanh) - TABLE.target

    def work(seed: int) -> Array:
        visited = set()

        def jacobian(theta: Array) -> Array:
            visited.add(theta.tobytes())
            if len(visited) > iterations:
                raise _Finished(theta.copy())
            return numpy_jacobian(NETWORK, theta, TABLE.rows)

        start = NETWORK.start(np.random.default_rng(seed))
        try:
            return least_squares(
                residuals, start, jacobian, method="lm", x_scale=1.0, ftol=1e-15, xtol=1e-15
            ).x
        except _Finished as finished:
            return finished.args[0]

    return measure(work, ERROR)
