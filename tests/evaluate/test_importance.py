import numpy as np
import pytest

from frpbond.evaluate.importance import (
    permutation_importance,
    ranking,
    remove_in_order,
    signed_importance,
    weight_importance,
)
from frpbond.workflows.papers.published import FOLDER

TABLE_6 = FOLDER / "durability/table6.csv"


def layers(*matrices):
    return [(np.array(weights, dtype=float), None) for weights in matrices]


def test_garsons_rule_by_hand():
    # Unit 1 is 1/4 and 3/4 of the inputs, unit 2 half each; the output is 1/5 and 4/5 of the units.
    assert weight_importance(layers([[1, -2], [3, 2]], [[1], [-4]])) == pytest.approx([0.45, 0.55])


def test_an_input_with_no_path_to_the_output_has_no_share():
    assert weight_importance(layers([[1, 0], [0, 5]], [[2, 0], [0, 3]], [[1], [0]])).tolist() == [1, 0]


def test_signed_importance_of_a_linear_model_is_its_standardised_slopes():
    X = np.random.default_rng(0).normal(size=(4000, 4)) * [1, 100, 1, 0]
    found = signed_importance(lambda rows: rows @ [1, -0.03, 0, 7], X)
    assert found == pytest.approx([0.25, -0.75, 0, 0], abs=0.01)


def test_an_effect_that_changes_sign_still_counts():
    X = np.random.default_rng(0).normal(size=(500, 2))
    assert abs(signed_importance(lambda rows: rows[:, 0] ** 2 + 0.1 * rows[:, 1], X)[0]) > 0.9


def test_shuffling_adds_twice_the_variance_of_a_term():
    X = np.random.default_rng(0).normal(size=(3000, 3))
    rises = permutation_importance(lambda rows: rows @ [3, 1, 0], X, X @ [3, 1, 0], repeats=4)
    assert rises.shape == (4, 3)
    assert rises.mean(axis=0) == pytest.approx(np.sqrt(2) * np.array([3, 1, 0]), rel=0.05)


def test_the_durability_papers_ranking_and_order_of_removal():
    importance = np.loadtxt(TABLE_6, delimiter=",", skiprows=1, usecols=range(2, 6)).mean(axis=1)
    assert (ranking(importance) + 1).tolist() == [
        6,
        7,
        2,
        10,
        18,
        11,
        5,
        1,
        12,
        4,
        13,
        17,
        19,
        9,
        15,
        3,
        16,
        8,
        14,
    ]
    steps = list(remove_in_order(len, importance, first=[0, 6], keep=7))
    assert [column + 1 for removed, _ in steps for column in removed] == [
        1,
        7,
        14,
        8,
        16,
        3,
        15,
        9,
        19,
        17,
        13,
        4,
    ]
    assert [kept for _, kept in steps] == [19, *range(17, 6, -1)]


def test_a_categorys_effect_is_the_spread_of_its_levels_whatever_their_codes():
    X = np.array([[0.0, 0], [1, 0], [1, 1], [2, 1]])
    by_level = np.array([5.0, -1, 5])  # a standard deviation of 3, against 0.5 for the second input
    shares = signed_importance(lambda X: by_level[X[:, 0].astype(int)] - X[:, 1], X, categories=[0, 1])
    assert shares == pytest.approx([3 / 3.5, 0.5 / 3.5])
