"""The same network in JAX and in torch, from the same first weights as ours."""

from collections.abc import Callable
from typing import Any

import numpy as np
import timing
from timing import Measurement, measure

from frpbond.learn.base import Array
from frpbond.learn.network import Network


def output(layers: Any, X: Any, activation: Callable[[Any], Any]) -> Any:
    """For arrays of either framework."""
    for weights, biases in layers[:-1]:
        X = activation(X @ weights + biases)
    weights, biases = layers[-1]
    return (X @ weights + biases)[..., 0]


def single(values: Array) -> Any:
    return values.astype(np.float32)


def jax_adam(loss: Callable[..., Any], rate: float, steps: int) -> Callable[..., Any]:
    """A whole descent as one loop to compile, which is JAX at its fastest.

    `loss` gets the layers, the `table`, and one step's entry of the `batches`.
    """
    import jax
    import optax

    adam = optax.adam(rate)

    def descend(layers: Any, table: Any, batches: Any) -> Any:
        def step(carried: Any, batch: Any) -> Any:
            layers, state = carried
            updates, state = adam.update(jax.grad(loss)(layers, *table, *batch), state)
            return (optax.apply_updates(layers, updates), state), None

        return jax.lax.scan(step, (layers, adam.init(layers)), batches, length=steps)[0][0]

    return descend


def measure_jax(
    descend: Callable[..., Any],
    arguments: Callable[[int], list[Any]],
    error: Callable[[list[Array]], float],
    warm: bool,
) -> Measurement:
    """The fits of each seed, by the faster of a loop and `vmap`. All but the last have one shape."""
    import jax

    alone, together = jax.jit(descend), jax.jit(jax.vmap(descend))
    fits = [jax.device_put(arguments(seed)) for seed in timing.SEEDS]  # as single precision

    def looped(seed: int) -> list[Array]:
        if not warm:
            jax.clear_caches()
        return [Network.flatten(jax.device_get(alone(*fit))) for fit in fits[seed]]  # waits for the result

    def mapped(seed: int) -> list[Array]:
        folds = jax.device_get(together(*stacks[seed]))
        thetas = [Network.flatten([(W[k], b[k]) for W, b in folds]) for k in range(len(fits[seed]) - 1)]
        return [*thetas, Network.flatten(jax.device_get(alone(*fits[seed][-1])))]

    ways = [looped]
    if len(fits[0]) > 1:
        stacks = [jax.tree.map(lambda *parts: jax.numpy.stack(parts), *each[:-1]) for each in fits]
        ways.append(mapped)
    for way in ways if warm else ():
        way(0)
    return min((measure(way, error, "jax") for way in ways), key=lambda found: found["seconds"])


def torch_network(network: Network, theta: Array) -> Any:
    """A torch module with one hidden layer of tanh units."""
    import torch

    linears = [torch.nn.Linear(*weights.shape) for weights, _ in network.layers(theta)]
    for linear, (weights, biases) in zip(linears, network.layers(theta), strict=True):
        linear.load_state_dict({"weight": torch.tensor(weights.T), "bias": torch.tensor(biases)})
    return torch.nn.Sequential(linears[0], torch.nn.Tanh(), linears[1])


def torch_theta(module: Any) -> Array:
    """Undo `torch_network`."""
    return np.concatenate([part.detach().numpy().T.ravel() for part in module.parameters()])


def numpy_jacobian(network: Network, theta: Array, X: Array) -> Array:
    """∂ŷ/∂θ for one hidden layer of tanh units, as a user of a general solver would write it."""
    (W, b), (v, _) = network.layers(theta)
    H = np.tanh(X @ W + b)
    D = (1 - H**2) * v.T
    return np.hstack([(X[:, :, None] * D[:, None, :]).reshape(len(X), -1), D, H, np.ones((len(X), 1))])
