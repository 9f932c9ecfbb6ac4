"""Single steps of a correction, which the accuracy of a whole fit would not miss."""

from dataclasses import replace

import numpy as np
import pytest

from frpbond.problems import get_problem
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.training import Training


@pytest.fixture(scope="module")
def laboratories():
    """Generated tests of 20 series, whose levels scatter by 30% and whose tests scatter by 5%."""
    rng, sheet, series = np.random.default_rng(0), get_problem("sheet"), np.arange(200) // 10
    tests = sheet.prepare(
        {
            "bc": 150,
            "bf": 50,
            "Ef": 230,
            "tf": 0.167,
            "fc": rng.uniform(20, 60, 200),
            "Lf": rng.uniform(80, 300, 200),
        }
    )
    loads = sheet.evaluate(sheet.equation("chen-teng"), tests).value
    return Training(
        sheet, tests | {"Pu": loads * rng.lognormal(0, 0.3, 20)[series] * rng.lognormal(0, 0.05, 200)}, series
    )


def test_the_learner_is_shown_the_errors_without_their_series_levels(laboratories):
    residuals = laboratories.residuals(log=None, max_rows=3000)
    assert residuals.means.std() > 0.2
    assert residuals.signal.errors.std() < 0.07


def test_the_weight_scales_the_logarithm_of_the_correction(laboratories):
    (fitted,) = Recipe("elm").fit_each([laboratories])
    whole, quarter = (
        replace(fitted, weight=weight).estimate(laboratories.columns).terms["correction"]
        for weight in (1, 0.25)
    )
    assert np.ptp(whole) > 0.005
    np.testing.assert_allclose(quarter, whole**0.25)
