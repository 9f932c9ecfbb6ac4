from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.evaluate.shapley import shapley_values

BOTH_WAYS = pytest.mark.parametrize("max_exact", [8, 0], ids=["exact", "sampled"])


def tangled(X):
    return X[:, 0] * np.exp(X[:, 1] * X[:, 2]) + np.maximum(X[:, 3], X[:, 0]) * X[:, 1]


def tables(seed, inputs=4, rows=6):
    generator = np.random.default_rng(seed)
    return generator.uniform(-1, 1, (3, inputs)), generator.uniform(-1, 1, (rows, inputs))


def by_every_order(predict, specimen, background):
    gains, orders = np.zeros(len(specimen)), list(permutations(range(len(specimen))))
    for order in orders:
        rows = background.copy()
        for column in order:
            before = predict(rows).mean()
            rows[:, column] = specimen[column]
            gains[column] += predict(rows).mean() - before
    return gains / len(orders)


@given(st.integers(0, 1000))
def test_exact_values_equal_the_mean_over_every_order(seed):
    X, background = tables(seed)
    result = shapley_values(tangled, X, background)
    assert result.errors is None
    assert result.values == pytest.approx(np.array([by_every_order(tangled, x, background) for x in X]))


@BOTH_WAYS
@given(seed=st.integers(0, 1000))
def test_values_add_up_ignore_an_idle_input_and_are_linear(max_exact, seed):
    X, background = tables(seed, inputs=5)

    def values(predict):
        return shapley_values(predict, X, background, max_exact=max_exact).values

    def product(X):
        return X[:, :3].prod(axis=1)

    assert values(tangled).sum(axis=1) == pytest.approx(tangled(X) - tangled(background).mean())
    assert values(tangled)[:, 4] == pytest.approx(0, abs=1e-12)
    assert values(lambda X: tangled(X) - 2 * product(X)) == pytest.approx(
        values(tangled) - 2 * values(product)
    )


def test_inputs_that_act_alike_get_equal_values():
    X, background = (table[:, [0, 0, 1]] for table in tables(0))
    values = shapley_values(lambda X: np.exp(X[:, 0] * X[:, 1] * X[:, 2]), X, background).values
    assert values[:, 0] == pytest.approx(values[:, 1])


def test_sampling_is_exact_where_only_pairs_interact():
    X, background = tables(1, inputs=12)
    A = np.random.default_rng(2).normal(size=(12, 12))
    A += A.T
    result = shapley_values(lambda X: np.sum(X @ A * X, axis=1), X, background)
    # A product's change is shared by the mid-point rule.
    by_hand = [np.mean((x - background) * ((x + background) @ A), axis=0) for x in X]
    assert result.values == pytest.approx(np.array(by_hand))
    assert result.errors == pytest.approx(0, abs=1e-12)


def test_the_standard_error_is_the_size_of_the_sampling_error():
    X, background = tables(3, rows=40)
    exact = shapley_values(tangled, X, background).values
    runs = [shapley_values(tangled, X, background, max_exact=0, seed=seed) for seed in range(60)]
    scores = np.array([(run.values - exact) / run.errors for run in runs])
    assert abs(scores.mean()) < 0.1
    assert scores.std() == pytest.approx(1, abs=0.15)


@BOTH_WAYS
def test_an_absent_value_is_a_value_and_a_constant_input_gets_nothing(max_exact):
    X = np.array([[np.nan, 7, np.nan], [1, 7, np.nan]])
    result = shapley_values(lambda X: np.nan_to_num(X[:, 0], nan=5) * X[:, 1], X, X, max_exact=max_exact)
    assert result.values.tolist() == [[14, 0, 0], [-14, 0, 0]]
    assert result.baseline == 21
