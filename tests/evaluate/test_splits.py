import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.evaluate.splits import random_folds, random_split, replicate_groups, series_folds


def assert_partition(folds, n):
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(n))
    for train, test in folds:
        assert len(test) > 0
        assert sorted([*train, *test]) == list(range(n))


@given(st.lists(st.integers(0, 15), min_size=2).filter(lambda s: len(set(s)) > 1), st.integers(2, 12))
def test_no_series_is_on_both_sides(labels, k):
    series = np.array(labels)
    folds = series_folds(series, k)
    assert len(folds) == min(k, len(set(labels)))
    assert_partition(folds, len(series))
    assert not any(set(series[train]) & set(series[test]) for train, test in folds)


def test_largest_series_go_first_into_the_lightest_fold():
    series = np.repeat(list("abcde"), [2, 5, 1, 4, 3])
    assert [set(series[test]) for _, test in series_folds(series, 2)] == [set("bac"), set("de")]


@given(st.integers(5, 60), st.integers(2, 5), st.integers(0, 99))
def test_random_folds_are_even(n, k, seed):
    folds = random_folds(n, k, seed)
    assert_partition(folds, n)
    assert np.ptp([len(test) for _, test in folds]) <= 1


@pytest.mark.parametrize(
    ("n", "fractions", "sizes"),
    [
        (1032, (700 / 1032, 332 / 1032), [700, 332]),
        (90, (0.7, 0.3), [63, 27]),
        (20, (0.7, 0.15, 0.15), [14, 3, 3]),
    ],
)
def test_random_split_sizes(n, fractions, sizes):
    parts = random_split(n, fractions, seed=1)
    assert [len(part) for part in parts] == sizes
    assert sorted(np.concatenate(parts)) == list(range(n))


def test_the_seed_decides_a_split():
    first, again, other = (random_split(50, (0.5, 0.5), seed)[0].tolist() for seed in (1, 1, 2))
    assert first == again != other


@given(st.lists(st.tuples(*[st.sampled_from([0.0, 1.5, np.nan])] * 3), min_size=1, max_size=20))
def test_replicates_against_pairwise_comparison(rows):
    X = np.array(rows)
    labels = replicate_groups(dict(zip("abc", X.T, strict=True)))
    for i, j in np.ndindex(len(X), len(X)):
        assert (labels[i] == labels[j]) == np.array_equal(X[i], X[j], equal_nan=True)


@pytest.mark.parametrize(
    ("split", "arguments"),
    [
        (series_folds, ([1, 1, 1],)),
        (series_folds, ([1, 2, 3], 1)),
        (random_folds, (3, 5, 0)),
        (random_split, (10, (0.7, 0.2), 0)),
        (random_split, (2, (0.7, 0.15, 0.15), 0)),
    ],
)
def test_impossible_splits_are_refused(split, arguments):
    with pytest.raises(InputError):
        split(*arguments)
