import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import frpbond
from frpbond import InputError

SHEET = {"bc": 150, "fc": 35, "bf": 50, "Ef": 230, "tf": 0.167, "Lf": 200}
BEAM = {"bw": 200, "d": 250, "a_d": 3, "fc": 38, "rho_f": 0.015, "Ef": 50, "Ev": 45, "fv": 700}


def without(name):
    return {key: value for key, value in SHEET.items() if key != name}


@given(st.sampled_from(["Lf", "bf", "tf"]), st.floats(1, 25), st.floats(1, 1.6))
def test_the_answer_is_the_least_that_a_fine_scan_finds(name, load, gamma):
    values = np.geomspace(*{"Lf": (10, 1600), "bf": (5, 150), "tf": (0.05, 6)}[name], 20_000)
    columns = SHEET | {name: values}
    scan = frpbond.predict("sheet", **columns)
    carries = (
        scan.in_domain
        & (scan.lower / gamma >= load)
        & (1000 * load / (columns["bf"] * columns["tf"]) <= 1500)
    )
    if not carries.any():
        with pytest.raises(InputError, match="carr"):
            frpbond.design("sheet", load=load, gamma=gamma, ffu=1500, **without(name))
        return
    found = frpbond.design("sheet", load=load, gamma=gamma, ffu=1500, **without(name))
    assert found.value == pytest.approx(values[carries][0], rel=2e-3)
    assert found.resistance >= load
    assert found.stress <= 1500 * (1 + 1e-12)
    assert found.prediction.in_domain


def test_the_stress_limit_sets_the_thickness():
    found = frpbond.design("sheet", load=5, gamma=1, ffu=400, **without("tf"))
    assert (found.value, found.governs) == (0.25, "FRP stress")  # 5000 N / (50 mm * 400 MPa)


def test_stirrups_are_sized_or_not_needed():
    bare = frpbond.predict("shear", **BEAM).lower
    assert frpbond.design("shear", load=0.9 * bare, gamma=1, **BEAM).value == 0
    least = frpbond.design("shear", load=1.05 * bare, gamma=1, **BEAM)
    assert least.governs == "domain"
    assert least.value >= 0.0004  # no test has fewer stirrups, though many have none
    assert "0.0004" in frpbond.predict("shear", **BEAM, rho_v=0.0001).domain_remark()
    found = frpbond.design("shear", load=2.5 * bare, gamma=1, **BEAM)
    assert frpbond.predict("shear", **BEAM, rho_v=found.value).lower >= 2.5 * bare
    assert frpbond.predict("shear", **BEAM, rho_v=0.99 * found.value).lower < 2.5 * bare


@pytest.mark.parametrize(
    ("inputs", "named"),
    [
        (without("Lf") | {"load": 40}, "levelled off"),
        (without("Lf") | {"fc": 140}, "domain"),
        (without("Lf") | {"ffu": 100}, "FRP reaches 100 MPa"),
        (without("Lf") | {"gamma": 0.8}, "gamma is 0.8"),
        (without("Lf") | {"load": -1}, "load"),
        (without("Lf") | {"model": "chen-teng"}, "no 5% fractile"),
        (without("tf"), "needs ffu"),
        (SHEET, "leave out exactly"),
    ],
)
def test_no_answer_comes_with_its_reason(inputs, named):
    with pytest.raises(InputError, match=named):
        frpbond.design("sheet", **{"load": 5, "gamma": 1.25} | inputs)
