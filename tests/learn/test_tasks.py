from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.learn.tasks import draw_tasks


def batches(rows, groups, count, task_size=10, support_fraction=0.8):
    """Batches of four tasks from a table whose target is the row's number."""
    y = np.arange(rows, dtype=float)
    drawn = draw_tasks(-y[:, None], y, groups, 4, task_size, support_fraction, np.random.default_rng(0))
    return list(islice(drawn, count))


@given(st.lists(st.integers(0, 4), min_size=1, max_size=40), st.integers(2, 12), st.floats(0, 1))
def test_a_task_is_different_rows_of_one_group(groups, task_size, support_fraction):
    groups = np.array(groups)
    for support, query in batches(len(groups), groups, 3, task_size, support_fraction):
        for part in (support, query):
            assert np.array_equal(part.X[..., 0], -part.y)
        for task in range(4):
            rows = np.concatenate([part.y[task][part.share[task] > 0] for part in (support, query)]).astype(
                int
            )
            (group,) = set(groups[rows])
            assert len(set(rows)) == len(rows) == min(task_size, np.sum(groups == group))
            assert query.share[task].sum() == pytest.approx(1)
            assert support.share[task].sum() == pytest.approx(int(len(rows) > 1))


def test_without_groups_tasks_are_split_four_to_one_anew_and_reach_every_row_evenly():
    drawn = batches(50, None, 500)
    assert {(support.y.shape, query.y.shape) for support, query in drawn} == {((4, 8), (4, 2))}
    assert len({query.y.tobytes() for _, query in drawn}) == 500
    counts = np.bincount(np.concatenate([query.y.ravel() for _, query in drawn]).astype(int), minlength=50)
    assert np.abs(counts - 80).max() < 4 * np.sqrt(80)


def test_groups_may_be_words():
    support, query = batches(4, ["salt", "heat", "salt", "heat"], 1)[0]
    assert np.all(np.abs(support.y - query.y) == 2)


def test_groups_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match="each of the 5 rows"):
        batches(5, [0, 1], 1)
