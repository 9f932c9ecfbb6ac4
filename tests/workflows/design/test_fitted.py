"""Designs from a model's 5% fractile."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import frpbond
from frpbond import InputError

SHEET = {"bc": 150, "fc": 35, "bf": 50, "Ef": 230, "tf": 0.167, "Lf": 200}
PLATE = {"bc": 200, "fc": 35, "bf": 50, "Ef": 165, "tf": 1.2}
BEAM = {"bw": 200, "d": 250, "a_d": 3, "fc": 38, "rho_f": 0.015, "Ef": 50, "Ev": 45, "fv": 700}


def without(name):
    return {key: value for key, value in SHEET.items() if key != name}


@given(st.sampled_from(["Lf", "bf", "tf"]), st.floats(1, 25), st.floats(1, 1.6))
def test_the_answer_is_the_least_that_a_fine_scan_finds(name, load, gamma):
    values = np.geomspace(*{"Lf": (10, 1600), "bf": (5, 150), "tf": (0.05, 6)}[name], 20_000)
    columns = SHEET | {name: values}
    scan = frpbond.predict("sheet", **columns)
    carries = scan.in_domain & (scan.lower / gamma >= load) & (columns["Lf"] >= scan.effective_length)
    carries &= 1000 * load / (columns["bf"] * columns["tf"]) <= 1500
    if not carries.any():
        with pytest.raises(InputError, match="carr"):
            frpbond.design("sheet", load=load, gamma=gamma, ffu=1500, **without(name))
        return
    found = frpbond.design("sheet", load=load, gamma=gamma, ffu=1500, **without(name))
    assert found.value == pytest.approx(values[carries][0], rel=2e-3)
    assert found.resistance >= load * (1 - 1e-9)
    assert found.stress <= 1500 * (1 + 1e-9)
    assert found.prediction.in_domain


def test_the_stress_limit_sets_the_thickness_or_the_whole_plies():
    found = frpbond.design("sheet", load=5, gamma=1, ffu=400, **without("tf"))
    assert (found.value, found.governs) == (0.25, "FRP stress")  # 5000 N / (50 mm * 400 MPa)
    found = frpbond.design("sheet", load=5, gamma=1, ffu=400, t_ply=0.11, **without("tf"))
    assert (found.solved, found.value, found.stress) == ("plies", 3, pytest.approx(5000 / (50 * 0.33)))


def test_an_anchorage_is_no_shorter_than_the_effective_length_unless_waived():
    found = frpbond.design("sheet", load=9, gamma=1.25, **PLATE)
    length = frpbond.predict("sheet", **PLATE, Lf=300).effective_length
    assert length <= found.value <= 1.001 * length
    assert found.governs == "effective bond length"
    short = frpbond.design("sheet", load=9, gamma=1.25, minimum=False, **PLATE)
    assert short.value == found.without_minimum < 0.6 * length
    assert "waived" in [check.verdict for check in short.checks]


def test_stirrups_keep_to_the_strain_limit_and_the_strength_of_their_bends():
    beam = {"bw": 300, "d": 500, "a_d": 3, "fc": 45, "rho_f": "2%", "Ef": 55, "Ev": 50, "fv": 800}
    bare = frpbond.predict("shear", **beam).lower / 1.33
    found = frpbond.design("shear", load=bare + 75, gamma=1.33, **beam)
    assert (found.ffu, found.governs) == (200, "FRP stress")
    assert found.value == pytest.approx(
        75_000 / (200 * 300 * 500), rel=1e-3
    )  # so gamma is in the concrete's share
    assert frpbond.design("shear", load=bare + 30, gamma=1.33, **beam | {"fv": 500}).ffu == pytest.approx(
        225 / 1.33
    )


def test_ffu_replaces_the_strain_limit_and_never_passes_the_stirrups_strength():
    assert frpbond.design("shear", load=70, gamma=1, ffu=250, **BEAM).ffu == 250
    assert frpbond.design("shear", load=70, gamma=1, ffu=5000, bend_radius=20, **BEAM).ffu == 700


def test_a_beam_gets_the_least_stirrups_above_half_its_resistance_and_a_slab_none():
    bare = frpbond.predict("shear", **BEAM).lower / 1.5
    assert frpbond.design("shear", load=0.49 * bare, gamma=1.5, **BEAM).value == 0
    least = frpbond.design("shear", load=0.51 * bare, gamma=1.5, **BEAM)
    assert (least.value, least.governs) == (pytest.approx(0.35 / 180, rel=1e-3), "least stirrup ratio")
    slab = frpbond.design("shear", load=0.99 * bare, gamma=1.5, member="slab", **BEAM)
    assert (slab.value, slab.resistance) == (0, pytest.approx(bare))
    assert frpbond.design("shear", load=1.01 * bare, gamma=1.5, member="slab", **BEAM).value > 0


def test_a_bare_network_is_held_to_the_recommended_model():
    rng = np.random.default_rng(0)
    tests = {
        name: value * rng.uniform(0.8, 1.2, 60) for name, value in BEAM.items() if name not in ("Ev", "fv")
    }
    tests["V"] = 330 * rng.lognormal(0, 0.05, 60)  # generated, and eight times too strong
    network = frpbond.train("shear", tests, model="elm", settings={"base": "none"}, folds=3)
    assert network.predict(**BEAM).lower > 200
    with pytest.raises(InputError, match="carries 100 kN"):
        frpbond.design("shear", load=100, gamma=1, model=network, member="slab", **BEAM)
    found = frpbond.design("shear", load=10, gamma=1, model=network, **BEAM)
    assert found.resistance == pytest.approx(frpbond.predict("shear", **BEAM).lower)


def test_beta_is_reached_by_simulated_members():
    found = frpbond.design("sheet", load=3, beta=3, **without("bf"))
    model, rng, count = found.prediction.model, np.random.default_rng(0), 200_000
    member = SHEET | {"bf": found.value}
    for name, cov in {"fc": 0.15, "Ef": 0.1, "tf": 0.05, "bf": 0.02, "Lf": 0.05}.items():
        member[name] = member[name] * rng.lognormal(
            -math.log1p(cov**2) / 2, math.sqrt(math.log1p(cov**2)), count
        )
    level = math.log(model.card.accuracy[0].bias)
    errors = rng.lognormal(level, math.sqrt(model.interval.variance - level**2), count)
    below = np.mean(model.predict(**member).predicted * errors < found.resistance)
    assert 2.95 < -NormalDist().inv_cdf(below) / 0.8 < 3.4
    assert frpbond.design("sheet", load=3, **without("bf")).gamma > found.gamma > 1
    assert frpbond.design("sheet", load=3, beta=3, scatter={"fc": 0.5}, **without("bf")).gamma > found.gamma


def test_what_has_no_effect_is_named_and_a_weak_surface_counts():
    assert frpbond.design("sheet", load=4, gamma=1.25, exposure="interior", **without("bf")).unused == [
        "exposure"
    ]
    widths = [frpbond.design("sheet", load=4, gamma=1.25, ft=ft, **without("bf")).value for ft in (None, 2)]
    assert widths[0] < widths[1]


@pytest.mark.parametrize(
    ("inputs", "named"),
    [
        (without("Lf") | {"load": 40}, "levelled off"),
        (
            without("Lf") | {"fc": 140},
            "domain.*fc = 140.*These codes give an answer, as model=CODE: cnr-dt200",
        ),
        (without("Lf") | {"ffu": 100}, "FRP reaches 100 MPa"),
        (without("Lf") | {"ft": 0.5}, "ft = 0.5 MPa is below 1.378 MPa"),
        (without("Lf") | {"ft": "200psi", "bf": 100, "bc": 200}, "domain.*fc counts as 9.709 MPa"),
        (without("Lf") | {"fc": 15}, "fc = 15 MPa is below 17 MPa"),
        (without("bf") | {"Lf": 40}, "Lf = 40 mm is below .* the effective bond length"),
        (without("Lf") | {"gamma": 0.8}, "gamma is 0.8"),
        (without("Lf") | {"beta": 3}, "not both"),
        (without("Lf") | {"load": -1}, "load"),
        (without("Lf") | {"load": None}, "give the design load"),
        (without("Lf") | {"stress": 500}, "is for a bar"),
        (without("Lf") | {"fc": [30, 40]}, "one member"),
        (without("Lf") | {"model": "chen-teng"}, "no 5% fractile.*cnr-dt200"),
        (without("Lf") | {"solve": "bf"}, "leave out exactly"),
        (without("tf") | {"solve": "plies"}, "needs t_ply"),
        (without("tf"), "needs ffu"),
        (SHEET, "leave out exactly"),
    ],
)
def test_no_answer_comes_with_its_reason(inputs, named):
    with pytest.raises(InputError, match=named):
        frpbond.design("sheet", **{"load": 5, "gamma": 1.25} | inputs)
