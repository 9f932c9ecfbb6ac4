"""The same network in JAX and in torch, from the same first weights as ours."""

from collections.abc import Callable
from typing import Any

import numpy as np
from timing import Measurement, measure

from frpbond.learn.base import Array
from frpbond.learn.network import Network


def output(layers: Any, X: Any, activation: Callable[[Any], Any]) -> Any:
    """For arrays of either framework."""
    for weights, biases in layers[:-1]:
        X = activation(X @ weights + biases)
    weights, biases = layers[-1]
    return (X @ weights + biases)[..., 0]


def jax_adam(loss: Callable[..., Any], rate: float, steps: int) -> Callable[..., Any]:
    """A whole descent as one compiled loop, which is JAX at its fastest. `batches` has one entry a step."""
    import jax
    import optax

    adam = optax.adam(rate)

    @jax.jit
    def descend(layers: Any, batches: Any = None) -> Any:
        def step(carried: Any, batch: Any) -> Any:
            layers, state = carried
            updates, state = adam.update(jax.grad(loss)(layers, batch), state)
            return (optax.apply_updates(layers, updates), state), None

        return jax.lax.scan(step, (layers, adam.init(layers)), batches, length=steps)[0][0]

    return descend


def measure_jax(train: Callable[[int], Any], error: Callable[[Array], float], warm: bool) -> Measurement:
    import jax

    def work(seed: int) -> Array:
        if not warm:
            jax.clear_caches()
        return Network.flatten(jax.device_get(train(seed)))  # waits for the result

    if warm:
        work(0)
    return measure(work, error, "jax")


def torch_network(network: Network, theta: Array) -> Any:
    """A torch module with one hidden layer of tanh units."""
    import torch

    linears = [torch.nn.Linear(*weights.shape, dtype=torch.float64) for weights, _ in network.layers(theta)]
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
