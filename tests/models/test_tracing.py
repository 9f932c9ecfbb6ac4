import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.models.tracing import Graph, evaluate, needed_for, node_of, row, steps
from frpbond.models.tracing import graph as graph_module

WEIGHTS = np.arange(-2.0, 4.0).reshape(2, 3) / 3


def in_place(x, y):
    both = np.column_stack([x, y])
    first = both[:, 0]
    first *= 3  # writes through the view
    both[:, 1] -= x
    np.tanh(both, out=both)
    total = np.zeros(len(x))
    total += both.sum(axis=1)
    return total


FUNCTIONS = {
    "arithmetic": lambda x, y: -(x**2) + abs(y) ** 0.3 / (2 - x) * 1 + 0 - y * y,
    "masks": lambda x, y: np.where(~(x < y) & (y >= 0) | np.isnan(np.log(x)) | False, x, 2.0) * (x != 1),
    "limits": lambda x, y: np.clip(x, -1, y) + np.clip(y, None, 0.5) + np.clip(x, 0, None),
    "matrices": lambda x, y: (np.stack([x, y]).T @ WEIGHTS) @ WEIGHTS[0] + (WEIGHTS.T @ np.stack([x, y]))[2],
    "batches": lambda x, y: np.max((np.ones((4, 3, 2)) @ np.stack([x, y])).reshape(12, -1), axis=0),
    "vector": lambda x, y: WEIGHTS[:, 0] @ np.stack([x, y]),
    "reductions": lambda x, y: np.stack([x, y], axis=1).min(axis=-1) + np.sum(np.stack([x, y])[:0], axis=0),
    "in place": in_place,
    "constant": lambda x, y: np.ones(len(x)),
}


@pytest.mark.parametrize("name", FUNCTIONS)
@given(x=st.floats(-5, 5), y=st.floats(-5, 5))
def test_the_graph_computes_what_the_function_does(name, x, y):
    graph = Graph()
    inputs = {graph.input("x"): x, graph.input("y"): y}
    result = node_of(FUNCTIONS[name](*map(row, inputs)), graph)
    with np.errstate(all="ignore"):
        expected = FUNCTIONS[name](np.array([x]), np.array([y]))
    np.testing.assert_allclose(evaluate([result], inputs)[result], expected[0], rtol=1e-12, atol=1e-12)


def test_equal_subexpressions_are_shared_and_constants_folded():
    graph = Graph()
    x = row(graph.input("x"))
    result = (np.exp(x * 1 + 0) + np.exp(x / np.sqrt(row(graph.constant(1))))).node
    assert [node.operation for node in needed_for([result])] == ["input", "exp", "add"]


@given(threshold=st.floats(-20, 20))
def test_a_split_on_a_logarithm_becomes_one_on_the_same_float(threshold):
    x = Graph().input("x", positive=True)
    split = (np.log(row(x)) <= threshold).node
    assert split.operands[0] is x
    near = np.exp(threshold) + np.spacing(np.exp(threshold)) * np.arange(-40, 41)
    np.testing.assert_array_equal(evaluate([split], {x: near})[split], np.log(near) <= threshold)


def test_steps_are_what_is_used_twice_asked_for_or_long():
    x = row(Graph().input("x"))
    shared, asked = np.sqrt(x), x + 1
    assert steps([(shared * asked + np.exp(shared)).node], {asked.node}) == [shared.node, asked.node]
    assert len(steps([(np.stack([x] * 1000).T @ np.arange(2.0, 1002)).node])) > 1000 / 50


def test_a_deep_graph_needs_no_recursion():
    x = Graph().input("x")
    total = (np.stack([row(x)] * 5000).T @ np.arange(5000.0)).node
    assert evaluate([total], {x: 2.0})[total] == 5000 * 4999


@pytest.mark.parametrize("misuse", [bool, float, np.asarray, np.sort, np.floor, np.add.accumulate])
def test_what_cannot_be_followed_is_an_error(misuse):
    with pytest.raises(TypeError):
        misuse(row(Graph().input("x")))


def test_a_graph_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(graph_module, "MAX_NODES", 100)
    with pytest.raises(InputError, match="too large"):
        row(Graph().input("x")) * np.arange(100.0)
