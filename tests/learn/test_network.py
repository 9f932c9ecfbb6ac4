"""The network's shapes, starts and batches. Its derivatives are checked in tests/audit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn.activations import ACTIVATIONS
from frpbond.learn.network import Network, Pass

seeds = st.integers(0, 2**32 - 1)
hiddens = st.lists(st.integers(1, 5), min_size=1, max_size=3)
activations = st.sampled_from(list(ACTIVATIONS))


def test_output_by_hand():
    network = Network(2, 2, "relu")
    theta = np.array([1.0, -1.0, 2.0, 0.5, 0.0, 1.0, 3.0, -2.0, 0.25])
    # Row 1: z = (1 + 4, −1 + 1 + 1). Row 2: z = (3 − 4, −3 − 1 + 1), so both units are off.
    assert network.output(theta, np.array([[1.0, 2.0], [3.0, -2.0]])).tolist() == [3 * 5 - 2 * 1 + 0.25, 0.25]


def test_the_sheet_papers_network_has_105_weights():
    assert Network(6, 13).size == 6 * 13 + 13 + 13 + 1


@given(hiddens)
def test_layers_are_views_of_theta_and_flatten_undoes_them(hidden):
    network = Network(3, hidden)
    theta = np.arange(network.size, dtype=float)
    layers = network.layers(theta)
    assert [weights.shape[1] for weights, _ in layers] == [*hidden, 1]
    assert all(np.shares_memory(part, theta) for layer in layers for part in layer)
    assert np.array_equal(Network.flatten(layers), theta)


@given(seeds, hiddens, activations, st.booleans())
def test_a_batch_gives_what_its_members_give_alone(seed, hidden, activation, shared_rows):
    rng, network = np.random.default_rng(seed), Network(2, hidden, activation)
    theta, u = rng.normal(size=(2, 3, network.size))
    X, y = rng.normal(size=(4, 2) if shared_rows else (3, 4, 2)), rng.normal(size=(3, 4))

    def everything(theta, X, y, u):
        run = Pass(network, theta, X)
        gradient = run.gradient(y, 0.5).copy()
        return gradient, run.hessian_product(u, 0.5), run.errors, run.jacobian(), run.gram()

    together = everything(theta, X, y, u)
    for k in range(3):
        alone = everything(theta[k], X if shared_rows else X[k], y[k], u[k])
        for part, expected in zip(together, alone, strict=True):
            np.testing.assert_allclose(part[k], expected, atol=1e-10)


@given(seeds, hiddens, activations)
def test_the_hessian_is_symmetric(seed, hidden, activation):
    rng, network = np.random.default_rng(seed), Network(2, hidden, activation)
    theta, u, v = rng.normal(size=(3, network.size))
    run = Pass(network, theta, rng.normal(size=(5, 2)))
    run.gradient(rng.normal(size=5), 0.4)
    assert u @ run.hessian_product(v, 0.4) == pytest.approx(v @ run.hessian_product(u, 0.4), abs=1e-9)


def test_a_pass_can_be_reused_with_other_rows_and_weights():
    rng, network = np.random.default_rng(0), Network(3, (4, 2))
    theta, X = rng.normal(size=(2, network.size)), rng.normal(size=(2, 6, 3))
    run = Pass(network, theta[0], X[0])
    run.gradient(np.zeros(6), 1.0)
    run.load(X[1])
    assert np.array_equal(run.forward(theta[1]), network.output(theta[1], X[1]))


def test_single_precision_stays_single_and_close():
    rng, network = np.random.default_rng(0), Network(3, 8)
    theta, X = network.start(rng), rng.uniform(-1, 1, (100, 3))
    single = network.output(theta.astype(np.float32), X)
    assert single.dtype == np.float32
    np.testing.assert_allclose(single, network.output(theta, X), atol=1e-5)


def test_nguyen_widrow_gives_each_unit_the_published_length():
    network = Network(2, 16)
    weights, biases = network.layers(network.start(np.random.default_rng(0)))[0]
    assert np.linalg.norm(weights, axis=0) == pytest.approx(np.full(16, 0.7 * 4))
    assert 0 < np.abs(biases).max() <= 0.7 * 4


@pytest.mark.parametrize(("method", "variance"), [("glorot", 2 / 400), ("he", 2 / 100)])
def test_starts_have_the_published_variance(method, variance):
    network = Network(100, 300)
    weights, biases = network.layers(network.start(np.random.default_rng(0), method))[0]
    assert weights.var() == pytest.approx(variance, rel=0.03)
    assert not biases.any()


@pytest.mark.parametrize("hidden", [0, -1, 2.5, True, (), (4, 0), "4", None, (10**4, 10**4)])
def test_impossible_shapes_are_refused(hidden):
    with pytest.raises(ValueError, match="hidden"):
        Network(3, hidden)
