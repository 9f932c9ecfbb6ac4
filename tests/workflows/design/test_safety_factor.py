"""The factor from a reliability index, and the resistance that a design reports, by hand."""

import math
from dataclasses import replace

import pytest

import frpbond
from frpbond.models.interval import Interval

SHEET = {"bc": 150, "fc": 35, "Ef": 230, "tf": 0.167, "Lf": 200, "ft": 3}
NO_SCATTER = dict.fromkeys(("fc", "Ef", "tf", "bf", "Lf"), 0)


@pytest.mark.parametrize(
    ("level", "deviation", "fractile", "governing"),
    [
        (0.1, 0.2, -0.1, 0.2),  # the tests lie above the prediction, and scatter as a lognormal's
        (0.0, 0.2, -1.645 * 0.3, 0.3),  # the fractile lies lower than a lognormal's, and sets the deviation
    ],
)
def test_the_design_value_is_the_median_less_three_deviations(level, deviation, fractile, governing):
    """At β = 3.75 the resistance's share of the index is 3."""
    model = frpbond.load("sheet/recommended")
    card = replace(model.card, accuracy=(replace(model.card.accuracy[0], bias=math.exp(level)),))
    model = replace(model, card=card, interval=Interval(fractile, 0.4, deviation**2 + level**2))
    found = frpbond.design("sheet", load=4, beta=3.75, scatter=NO_SCATTER, model=model, **SHEET)
    share = found.resistance / found.prediction.predicted
    assert share == pytest.approx(math.exp(level - 3 * governing), rel=0.01)


def test_the_resistance_is_no_more_than_the_stress_limit_allows():
    found = frpbond.design("sheet", load=4, gamma=1, ffu=300, **SHEET)
    assert found.prediction.lower > 6
    assert found.resistance == pytest.approx(300 * found.value * 0.167 / 1000)
