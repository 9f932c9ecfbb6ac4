"""What a calibration says about its own error."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import frpbond
from frpbond.arrays import take
from frpbond.workflows.calibrate import calibrate
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

SPECIMEN = {"bc": 150, "fc": 35, "bf": 50, "Ef": 230, "tf": 0.167}


def generated(model, lengths, ratios):
    """Tests whose results are the model's times `ratios`."""
    prediction = model.predict(**SPECIMEN, Lf=lengths)
    return {**prediction.columns, "Pu": prediction.predicted * ratios}


def test_replicates_are_held_out_together():
    model, ratios = frpbond.load("sheet/recommended"), np.array([0.8, 1.0, 1.2, 1.5])
    tests = generated(model, np.repeat([100, 130, 160, 190], 2), np.repeat(ratios, 2))
    others = (ratios.prod() / ratios) ** (1 / 3)  # the scale that the other three specimens give
    expected = 100 * np.mean(np.abs(others / ratios - 1))
    assert calibrate(model, tests, "scale").card.accuracy[0].mape == pytest.approx(expected)


@pytest.mark.parametrize(("level", "warned"), [(1.0, True), (1.6, False)])
def test_the_card_warns_just_when_calibrating_made_it_worse(level, warned):
    """Around a level that was right already, each test left out pulls the scale away from itself."""
    model = frpbond.load("sheet/recommended")
    tests = generated(model, [100, 130, 160, 190], level * np.array([0.9, 1.1, 0.9, 1.1]))
    notes = calibrate(model, tests, "scale").card.notes
    assert any("worse" in note for note in notes) == warned


def test_the_fractiles_are_students_at_5_and_95_percent():
    model = frpbond.load("sheet/recommended")
    calibrated = calibrate(model, generated(model, [100, 130, 160], np.array([1.1, 1.3, 1.2])))
    interval, freedom = calibrated.interval, calibrated.predictor.posterior.freedom
    error = stats.t(freedom, scale=np.sqrt(interval.variance / stats.t(freedom).var()))
    assert error.cdf([interval.low, interval.high]) == pytest.approx([0.05, 0.95])


def test_a_learners_small_errors_do_not_narrow_its_scatter(sheet_tests):
    """It may have been trained on the same specimens. A form cannot remember them, and does narrow."""

    def narrowing(name):
        model = train(sheet_tests.problem, sheet_tests.columns, recipe=Recipe(name), folds=3)
        model = replace(model, seen=None)
        tests = take(sheet_tests.columns, slice(30))
        exact = calibrate(model, tests | {"Pu": model.predictor.median(tests)})
        rough = calibrate(
            model, tests | {"Pu": model.predictor.median(tests) * np.resize([0.97, 0.97, 1.03, 1.03], 30)}
        )
        return exact.interval.variance / rough.interval.variance

    assert narrowing("elm") == pytest.approx(1)
    assert narrowing("recommended") < 0.99
