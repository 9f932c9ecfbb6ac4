import io

import numpy as np
import pytest
from matplotlib.figure import Figure

from frpbond.report import plots


@pytest.fixture
def axes():
    """Axes that must still render when the test is done."""
    page = Figure(figsize=(2, 2), dpi=30)
    yield page.subplots()
    page.savefig(io.BytesIO(), format="raw")


@pytest.mark.parametrize("log", [False, True])
def test_parity_puts_tests_across_on_equal_axes(axes, log):
    plots.parity(axes, {"a": ([1, 2], [3, np.nan]), "b": ([4], [9])}, "Pu", log=log)
    assert axes.lines[1].get_xydata().tolist() == [[4, 9]]
    assert axes.get_xlim() == axes.get_ylim()
    assert axes.get_xlim()[0] < 1 < 9 < axes.get_xlim()[1]
    assert [text.get_text() for text in axes.get_legend().texts] == ["a", "b"]


def test_the_ratio_is_predicted_over_test(axes):
    plots.ratio_against_input(axes, [5, 6], [2, 0], [3, 1], "x")
    assert axes.lines[0].get_xydata()[0].tolist() == [5, 1.5]


def test_runs_of_one_name_share_a_colour(axes):
    plots.curves(axes, {"a": [[3, 2], [4, 1]], "b": [2, 1]}, "Epoch", "Loss", log=True)
    assert [line.get_color() for line in axes.lines] == ["C0", "C0", "C1"]


def test_convergence_is_normalised(axes):
    plots.convergence(axes, {"a": [3, 1, 2]}, "RMSE")
    assert axes.lines[0].get_xydata().tolist() == [[1, 1.5], [2, 1], [3, 1]]


def test_heat_map_rows_run_up_the_page(axes):
    plots.heat_map(axes, [[1, 2, 3], [4, 5, np.nan]], [10, 11], [7, 8, 9])
    assert [label.get_text() for label in axes.get_yticklabels()] == ["10", "11"]
    assert axes.images[0].get_array()[1, 0] == 4


def test_importance_is_sorted_by_size_and_names_stay_text(axes):
    plots.importance_bars(axes, ["small", r"$\bad{$"], [[0.1, -0.5], [0.3, -0.7]])
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([-0.6, 0.2])
    assert axes.get_yticklabels()[1].get_text() == "small"


def test_response_curve_draws_the_median(axes):
    plots.response_curve(axes, [0, 1], np.array([[1.0, 2], [2, 4], [9, 9]]), "x", "y")
    assert axes.lines[0].get_ydata().tolist() == [2, 4]
