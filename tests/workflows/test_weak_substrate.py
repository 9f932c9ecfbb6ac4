"""A weak measured `ft` stands for weaker concrete wherever a domain is made or consulted. The tests are generated."""

import numpy as np
import pytest

import frpbond


@pytest.fixture(scope="module")
def specimens():
    rng = np.random.default_rng(0)
    varied = {"fc": (25, 35), "ft": (1.3, 1.7), "bf": (50, 100), "tf": (0.167, 0.334), "Lf": (100, 200)}
    fixed = {"bc": np.full(24, 150.0), "Ef": np.full(24, 230.0)}
    return fixed | {name: rng.uniform(*ends, 24) for name, ends in varied.items()}


@pytest.fixture(scope="module")
def tests(specimens):
    scatter = np.random.default_rng(1).lognormal(0, 0.1, 24)
    return specimens | {"Pu": frpbond.predict("sheet", **specimens).predicted * scatter}


@pytest.mark.parametrize("fit", [frpbond.train, frpbond.calibrate])
def test_a_models_own_tests_lie_in_its_domain(specimens, tests, fit):
    assert not frpbond.predict("sheet", **specimens).in_domain.all()
    assert fit("sheet", tests).predict(**specimens).in_domain.all()


def test_compare_counts_the_tests_that_predict_finds_outside(specimens, tests):
    outside = np.sum(~frpbond.predict("sheet", **specimens).in_domain)
    assert f"{outside} of the tests lie outside the domain" in " ".join(frpbond.compare("sheet", tests).notes)
