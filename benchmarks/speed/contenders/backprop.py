"""Full-batch Adam at a constant rate, with no weight decay. Only scikit-learn draws its own first weights."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from timing import Measurement, measure

from contenders.data import Table
from contenders.frameworks import jax_adam, measure_jax, output, torch_network, torch_theta
from frpbond.learn import BackpropNet
from frpbond.learn.base import Array
from frpbond.learn.network import Network
from frpbond.learn.scaling import Scaler

INPUTS, HIDDEN, RATE = 6, 13, 0.01
NETWORK = Network(INPUTS, HIDDEN)


def _start(seed: int) -> Array:
    return NETWORK.start(np.random.default_rng(seed), "glorot")


def ours(rows: int, epochs: int) -> Measurement:
    table = Table(rows, INPUTS)
    net = BackpropNet(
        HIDDEN, start="glorot", epochs=epochs, learning_rate=RATE, schedule="constant", weight_decay=0
    )
    return measure(lambda seed: net.set_params(random_state=seed).fit(table.X, table.y), table.model_error)


def _jax(rows: int, epochs: int, warm: bool) -> Measurement:
    import jax.numpy as jnp

    table = Table(rows, INPUTS, Scaler.standard)
    X, y = jnp.array(table.rows), jnp.array(table.target)
    descend = jax_adam(lambda layers, _: jnp.mean((output(layers, X, jnp.tanh) - y) ** 2), RATE, epochs)
    return measure_jax(
        lambda seed: descend(NETWORK.layers(_start(seed))), partial(table.test_error, NETWORK), warm
    )


jax_cold, jax_warm = partial(_jax, warm=False), partial(_jax, warm=True)


def scikit_learn(rows: int, epochs: int) -> Measurement:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    warnings.simplefilter("ignore", ConvergenceWarning)
    table = Table(rows, INPUTS, Scaler.standard)
    net = MLPRegressor(hidden_layer_sizes=(HIDDEN,), activation="tanh", alpha=0, learning_rate_init=RATE)
    net.set_params(batch_size=rows, shuffle=False, max_iter=epochs, n_iter_no_change=epochs)

    def work(seed: int) -> Array:
        net.set_params(random_state=seed).fit(table.rows, table.target)
        return Network.flatten(list(zip(net.coefs_, net.intercepts_, strict=True)))

    return measure(work, partial(table.test_error, NETWORK), "scikit-learn")


def pytorch(rows: int, epochs: int) -> Measurement:
    import torch

    table = Table(rows, INPUTS, Scaler.standard)
    X, y = torch.tensor(table.rows), torch.tensor(table.target[:, None])

    def work(seed: int) -> Any:
        module = torch_network(NETWORK, _start(seed))
        adam = torch.optim.Adam(module.parameters(), RATE, fused=True)
        for _ in range(epochs):
            adam.zero_grad()
            torch.nn.functional.mse_loss(module(X), y).backward()
            adam.step()
        return torch_theta(module)

    return measure(work, partial(table.test_error, NETWORK), "torch")
