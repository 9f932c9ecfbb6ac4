import numpy as np
import pytest
from scipy.special import expit

from frpbond.learn.activations import ACTIVATIONS

REFERENCES = {"tanh": np.tanh, "logistic": expit, "relu": lambda z: z * (z > 0)}


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_both_forms_match_the_reference_and_survive_huge_sums(name):
    z = np.r_[-1e300, -800, np.linspace(-20, 20, 99), 800, 1e300]
    in_place = z.copy()
    ACTIVATIONS[name].apply(in_place)
    np.testing.assert_allclose(in_place, REFERENCES[name](z), atol=1e-15)
    np.testing.assert_allclose(ACTIVATIONS[name].formula(z), REFERENCES[name](z), atol=1e-15)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_slope_and_curvature_match_central_differences(name):
    f, unit, z, h = REFERENCES[name], ACTIVATIONS[name], np.linspace(-2, 2, 10), 1e-4
    slope = np.empty(10)
    unit.slope(f(z), slope)
    second = unit.curvature(f(z)) * slope if unit.curvature else 0
    np.testing.assert_allclose(slope, (f(z + h) - f(z - h)) / (2 * h), atol=1e-7)
    np.testing.assert_allclose(second, (f(z + h) - 2 * f(z) + f(z - h)) / h**2, atol=1e-6)
