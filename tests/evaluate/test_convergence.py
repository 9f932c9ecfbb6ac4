import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.evaluate.convergence import normalised_convergence, runs_to_settle, steps_to_convergence


@given(st.lists(st.floats(0.5, 2), min_size=1, max_size=30))
def test_against_a_plain_loop(scores):
    expected = [np.mean(scores[:n]) / np.mean(scores) for n in range(1, len(scores) + 1)]
    assert normalised_convergence([scores, scores])[1] == pytest.approx(expected)


@pytest.mark.parametrize(("scores", "runs"), [([2, 2, 2], 1), ([2, 4, 0, 2], 3), ([1, 3], 2), ([1, -1], 2)])
def test_settling_counts_from_the_last_excursion(scores, runs):
    assert runs_to_settle(scores) == runs


def test_a_loss_that_stays_high_never_converges():
    assert steps_to_convergence([0.5, 0.002, np.nan]) is None
    assert steps_to_convergence([0.001, 0.5]) == 0
