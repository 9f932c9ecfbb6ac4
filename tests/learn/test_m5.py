import json

import numpy as np
import pytest

from frpbond.learn import M5Tree
from frpbond.learn.m5 import midpoint
from frpbond.learn.m5.models import estimated_error
from frpbond.learn.m5.splits import LEAF, grow
from frpbond.models.tracing.graph import Graph, evaluate
from frpbond.models.tracing.traced import Traced


def two_leaves(X, threshold=0.5):
    return np.where(X[:, 1] <= threshold, 1 + 2 * X[:, 0], 9 - 3 * X[:, 2])


def waves(rows=300, inputs=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((rows, inputs))
    return X, np.sin(7 * X[:, 0]) + 3 * X[:, 1] * X[:, 2] + rng.normal(0, 0.1, rows)


def thresholds(model):
    tree = model.tree_
    return [(int(j), float(t)) for j, t in zip(tree.input, tree.threshold, strict=True) if j != LEAF]


@pytest.mark.parametrize("threshold", [0.5, 0.07])
def test_a_planted_tree_of_two_leaves_is_recovered_even_near_an_end(threshold):
    X = np.random.default_rng(0).random((600, 4))
    model = M5Tree(smoothing=0).fit(X, two_leaves(X, threshold))
    assert thresholds(model) == [(1, pytest.approx(threshold, abs=0.005))]
    np.testing.assert_allclose(model.tree_.models, [[2, 0, 0, 0, 1], [0, 0, -3, 0, 9]], atol=1e-10)
    assert np.count_nonzero(model.tree_.models) == 4


def test_pruning_finds_the_two_leaves_under_noise():
    rng = np.random.default_rng(0)
    X, new = rng.random((2, 600, 4))
    y = two_leaves(X) + rng.normal(0, 0.3, 600)
    pruned, whole = M5Tree().fit(X, y), M5Tree(prune=False).fit(X, y)
    assert thresholds(pruned) == [(1, pytest.approx(0.5, abs=0.005))]
    assert whole.n_leaves_ == whole.n_grown_leaves_ == pruned.n_grown_leaves_ > 100
    assert pruned.score(new, two_leaves(new)) > 0.97


def test_a_leaf_has_slopes_where_a_large_step_ends_the_growth():
    X = np.random.default_rng(0).random((200, 2))
    y = 1000 * (X[:, 0] > 0.5) + X[:, 1]
    model = M5Tree(smoothing=0).fit(X, y)
    assert model.n_grown_leaves_ == 2
    np.testing.assert_allclose(model.predict(X), y, atol=1e-9)


def test_a_plane_is_one_leaf_without_its_idle_and_dependent_inputs():
    a, b, idle = np.random.default_rng(0).random((3, 30))
    model = M5Tree(bounded=False).fit(np.column_stack([a, 2 * a, 3 * a, b, idle]), 1 + 2 * a - 3 * b)
    assert model.describe(digits=8) == "y = 1 + 2 * x0 - 3 * x3  # 30 rows"


def test_smoothing_on_the_coefficients_equals_passing_each_prediction_up():
    X, y = waves(400)
    own = [M5Tree(max_depth=depth, prune=False, smoothing=0, bounded=False).fit(X, y) for depth in range(4)]
    p = own[3].predict(X)
    for child, parent in zip(own[:0:-1], own[-2::-1], strict=True):
        n = child.tree_.size[child.tree_.leaves_of(X)]
        p = (n * p + 15 * parent.predict(X)) / (n + 15)
    assert own[3].n_leaves_ == 8
    np.testing.assert_allclose(
        M5Tree(max_depth=3, prune=False).fit(X, y).predict(X), p.clip(y.min(), y.max()), atol=1e-10
    )


def test_the_ridge_by_hand():
    """Σx² = 12, Σxy = 36 and var(x) = 1. Least squares leaves an RSS of 12 on 10 degrees of freedom."""
    x, y = np.array([[-1.0], [-1], [1], [1]] * 3), np.array([-4.0, -2, 2, 4] * 3)
    s2 = (12 / 10) / 10  # as a share of the target's variance, 10
    assert M5Tree(max_depth=0).fit(x, y).tree_.models[0, 0] == pytest.approx(36 / (12 + 10 * s2))


def test_an_input_that_barely_varies_in_a_node_gets_no_steep_slope_there():
    rng = np.random.default_rng(0)
    kind, batch = np.repeat([0.0, 1.0], 40), np.tile([0.0, 1.0], 40)
    thickness = np.where(kind, rng.uniform(0.1, 1.4, 80), 0.165 + 0.005 * batch)
    X, y = np.column_stack([kind, thickness]), 3 * kind + 0.3 * batch * (1 - kind) + rng.normal(0, 0.1, 80)
    textbook, default = (M5Tree(ridge=ridge, bounded=False, max_depth=1).fit(X, y) for ridge in (0, 10))
    assert textbook.predict([[0, 1.2]]) > 30
    assert abs(default.predict([[0, 1.2]])) < 1


def test_the_estimated_error_by_hand():
    errors = estimated_error(np.array([40.0, 1.0]), n=np.array([10, 3]), v=np.array([2, 3]))
    np.testing.assert_allclose(errors, [2 * 12 / 8, np.inf])


@pytest.mark.parametrize(("step", "leaves"), [(2.88, 1), (2.91, 2)])
def test_a_subtree_stays_just_when_it_pays_for_its_parameters(step, leaves):
    """Three levels of four rows, with noise of ±1. No line helps, since the middle level is the raised one.

    One constant has the error √(1 + 2 step² / 9) · 13/11. A threshold, a constant and a line have 16/8.
    These are equal at a step of 2.896.
    """
    x = np.repeat([0.0, 1.0, 2.0], 4)[:, None]
    y = np.tile([-1.0, 1.0], 6) + step * (x[:, 0] == 1)
    assert M5Tree(ridge=0).fit(x, y).n_leaves_ == leaves


@pytest.mark.parametrize("inputs", [3, 50])
def test_a_curved_surface_is_learned(inputs):
    assert M5Tree().fit(*waves(1500, inputs)).score(*waves(500, inputs, seed=1)) > 0.93


def test_tied_rows_stay_together_and_cuts_fall_between_their_values():
    X = np.tile([(t, flag) for t in (0.111, 0.167, 0.333) for flag in (0, 1)], (10, 1))
    y = np.tile([0, 9, 5, 1, 2, 14], 10) + np.random.default_rng(0).normal(0, 0.5, 60)
    model = M5Tree(prune=False, min_deviation=0).fit(X, y)
    assert set(thresholds(model)) == {(0, 0.139), (0, 0.25), (1, 0.5)}
    assert model.tree_.size[model.tree_.input == LEAF].tolist() == [10] * 6


def test_the_leaves_hold_the_rows_that_reach_them_and_no_fewer_than_min_leaf():
    X, y = waves()
    tree = M5Tree(min_leaf=7, prune=False).fit(X, y).tree_
    leaves, counts = np.unique(tree.leaves_of(X), return_counts=True)
    assert np.array_equal(tree.size[leaves], counts)
    assert counts.min() == 7


def test_an_alternating_target_cannot_make_the_tree_as_deep_as_it_has_rows():
    x = np.arange(2000.0)[:, None]
    assert len(grow(x, (-1.0) ** x[:, 0], min_leaf=1, min_deviation=0.05).levels) < 40


def test_neighbouring_floats_are_told_apart():
    for low in (0.1, 1 - 2**-53, -3.0, 1e8):
        assert midpoint(low, np.nextafter(low, np.inf)) == low


def test_every_form_agrees_at_each_threshold_and_one_float_either_side():
    X, y = waves()
    model = M5Tree().fit(X, y)
    tree, probes = model.tree_, []
    for node in np.flatnonzero(tree.input != LEAF):
        j, t, leaf = tree.input[node], tree.threshold[node], node
        while tree.input[leaf] != LEAF:
            leaf = tree.children[leaf, 0]
        inside = X[tree.leaves_of(X) == leaf][0]  # a row that reaches the node
        probes += [
            np.where(np.arange(3) == j, x, inside) for x in (np.nextafter(t, -1), t, np.nextafter(t, 2))
        ]
    probes = np.array(probes)
    under, at, over = tree.leaves_of(probes).reshape(-1, 3).T
    assert len(at) > 5 and (under == at).all() and (at != over).all()

    def printed(row):
        scope = dict(zip("abc", row, strict=True))
        exec(model.describe(list("abc")), scope)
        return scope["y"]

    graph = Graph()
    inputs = [graph.input(name) for name in "abc"]
    traced = model.formula(Traced(graph, [inputs])).node
    expected = model.predict(probes).tolist()
    assert model.formula(probes).tolist() == expected
    assert evaluate([traced], dict(zip(inputs, probes.T, strict=True)))[traced].tolist() == expected
    assert [printed(row) for row in probes] == expected
    assert M5Tree.from_state(json.loads(json.dumps(model.to_state()))).predict(probes).tolist() == expected


SOUND = {
    "input": [0, 1, -1, -1, -1],
    "threshold": [0.5, 2.0, 0.0, 0.0, 0.0],
    "children": [[1, 2], [3, 4], [-1, -1], [-1, -1], [-1, -1]],
    "size": [9, 5, 4, 4, 1],
    "models": [[0.0, 0.0, 1.0], [2.0, 0.0, 0.0], [0.0, -1.0, 3.0]],
}


def load(fitted):
    return M5Tree.from_state({"params": {}, "features": 2, "names": None, "fitted": fitted})


def test_the_rules_of_a_small_tree():
    assert load(SOUND | {"input": [0, 0, -1, -1, -1], "threshold": [0.5, -2.0, 0, 0, 0]}).describe().split(
        "\n"
    ) == [
        "if x0 <= -2:  # 4 rows",
        "    y = 0 + 2 * x0",
        "if -2 < x0 <= 0.5:  # 1 row",
        "    y = 3 - 1 * x1",
        "if x0 > 0.5:  # 4 rows",
        "    y = 1",
    ]


@pytest.mark.parametrize(
    "damage",
    [
        {"children": [[1, 2], [0, 4], [-1, -1], [-1, -1], [-1, -1]]},  # a cycle through the root
        {"children": [[3, 2], [1, 4], [-1, -1], [-1, -1], [-1, -1]]},  # a node that is its own child
        {"children": [[1, 2], [3, 3], [-1, -1], [-1, -1], [-1, -1]]},  # a shared child
        {"children": [[1, 2], [3, 5], [-1, -1], [-1, -1], [-1, -1]]},
        {"children": [[1, 2], [3, 4], [3, 4], [-1, -1], [-1, -1]]},  # a leaf with children
        {"children": [1, 2, 3, 4, -1]},
        {"input": [2, 1, -1, -1, -1]},
        {"input": [0, -2, -1, -1, -1]},
        {"input": [0.5, 1, -1, -1, -1]},
        {"threshold": [np.nan, 2.0, 0.0, 0.0, 0.0]},
        {"threshold": [0.5]},
        {"size": []},
        {"models": [[0.0, 0.0, 1.0]]},
        {"models": [[0.0, 1.0]] * 3},
        {"models": [[0.0, 0.0, np.inf]] * 3},
        {name: [] for name in SOUND},
    ],
)
def test_a_state_that_is_no_tree_is_refused(damage):
    assert load(SOUND).predict([[1, 0], [0.5, 2], [0, 7]]).tolist() == [1, 1, -4]
    with pytest.raises(ValueError, match="tree"):
        load(SOUND | damage)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("min_leaf", 0),
        ("min_deviation", 2),
        ("max_depth", -1),
        ("prune", "no"),
        ("smoothing", np.inf),
        ("ridge", -1),
        ("bounded", "no"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        M5Tree(**{name: value}).fit(*waves(20))
