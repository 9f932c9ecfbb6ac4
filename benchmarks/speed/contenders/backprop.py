"""Full-batch Adam at a constant rate, with no weight decay. Only scikit-learn draws its own first weights.

With `folds`, the fits are those of cross-validation and then one to all the rows.
"""

import warnings
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
from timing import Measurement, measure

from contenders.data import Table
from contenders.frameworks import jax_adam, measure_jax, output, single
from frpbond.learn import BackpropNet, fit_many
from frpbond.learn.base import Array
from frpbond.learn.network import Network
from frpbond.learn.scaling import Scaler

ROWS, INPUTS, HIDDEN, RATE = 700, 6, 13, 0.01
NETWORK = Network(INPUTS, HIDDEN)


def _tables(folds: int) -> list[Table]:
    return Table.folds(ROWS, INPUTS, folds, Scaler.standard)


def ours(epochs: int, folds: int) -> Measurement:
    tables = _tables(folds)
    net = partial(
        BackpropNet,
        HIDDEN,
        start="glorot",
        epochs=epochs,
        learning_rate=RATE,
        schedule="constant",
        weight_decay=0,
    )
    return measure(
        lambda seed: fit_many((net(random_state=[seed, k]), t.X, t.y) for k, t in enumerate(tables)),
        lambda nets: fmean(map(Table.model_error, tables, nets)),
    )


def _jax(epochs: int, folds: int, warm: bool) -> Measurement:
    import jax.numpy as jnp

    tables = _tables(folds)
    descend = jax_adam(lambda layers, X, y: jnp.mean((output(layers, X, jnp.tanh) - y) ** 2), RATE, epochs)

    def arguments(seed: int) -> list[Any]:
        starts = [NETWORK.start(np.random.default_rng([seed, k]), "glorot") for k in range(len(tables))]
        return [
            (NETWORK.layers(start), (t.rows, t.target), ()) for start, t in zip(starts, tables, strict=True)
        ]

    return measure_jax(
        descend,
        arguments,
        lambda thetas: fmean(map(Table.test_error, tables, [NETWORK] * len(tables), thetas)),
        warm,
    )


jax_cold, jax_warm = partial(_jax, warm=False), partial(_jax, warm=True)


def scikit_learn(epochs: int, folds: int) -> Measurement:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    warnings.simplefilter("ignore", ConvergenceWarning)
    (table,) = _tables(folds)
    X, y = single(table.rows), single(table.target)
    net = MLPRegressor(hidden_layer_sizes=(HIDDEN,), activation="tanh", alpha=0, learning_rate_init=RATE)
    net.set_params(batch_size=ROWS, shuffle=False, max_iter=epochs, n_iter_no_change=epochs)

    def work(seed: int) -> Array:
        net.set_params(random_state=seed).fit(X, y)
        return Network.flatten(list(zip(net.coefs_, net.intercepts_, strict=True)))

    return measure(work, partial(table.test_error, NETWORK), "scikit-learn")
