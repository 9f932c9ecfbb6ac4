"""Designs by the codes, against the codes' formulas worked by hand."""

import math

import pytest

import frpbond
from frpbond import InputError

BAR = {"db": 16, "fc": 40, "Ef": 50, "cover": 48}
BEAM = {"bw": 200, "d": 300, "a_d": 3, "fc": 40, "rho_f": 0.015, "Ef": 50, "Ev": 45, "fv": 700}
PLATED = {
    "b": 300,
    "h": 600,
    "d": 550,
    "As": 1200,
    "fc": 34.5,
    "fy": 414,
    "Ef": 165,
    "ffu": 2800,
    "fibre": "carbon",
}


@pytest.mark.parametrize(
    ("model", "position", "length"),
    [(None, None, 774), ("aci-440-11", "top", 1161), ("aci-440", "top", 1325), ("csa-s806", None, 555)],
)
def test_a_bars_development_length(model, position, length):
    found = frpbond.design("bar", stress=600, model=model, position=position, **BAR)
    assert (found.solved, found.value) == ("le", length)
    assert found.load == pytest.approx(0.6 * math.pi * 64)
    assert any("bottom bar" in text for text in found.assumptions) == (position is None)


def test_a_bar_without_a_load_develops_its_design_strength():
    assert frpbond.design("bar", ffu=600 / 0.85, **BAR).value == 774
    assert frpbond.design("bar", stress=100, **BAR).value == 320  # 20 diameters
    assert frpbond.design("bar", stress=600, solve="l_db", **BAR).value == 48.38
    with pytest.raises(InputError, match="design strength of 595 MPa"):
        frpbond.design("bar", stress=600, ffu=700, **BAR)
    with pytest.raises(InputError, match="needs c_db"):
        frpbond.design("bar", stress=600, db=16, fc=40, Ef=50)


def test_stirrups_by_aci_as_a_ratio_and_as_a_spacing():
    ratio = (61_200 / 0.75 - 30_482.1) / (180 * 200 * 300)
    found = frpbond.design("shear", load=61.2, model="aci-440", **BEAM)
    assert found.value == pytest.approx(ratio, rel=3e-4)
    assert found.unused == ["a_d"]
    assert "unconfirmed" in repr(found)
    assert frpbond.design("shear", load=61.2, model="aci-440", Av=100, **BEAM).value == 105.6
    wide = frpbond.design("shear", load=40, model="aci-440", Av=400, **BEAM)
    assert (wide.value, wide.governs) == (150, "greatest spacing of the stirrups")


def test_a_slab_strip_and_a_deep_beam_need_no_domain():
    slab = {"bw": 1000, "d": 160, "a_d": 8, "fc": 30, "rho_f": 0.008, "Ef": 50, "member": "slab"}
    assert frpbond.design("shear", load=30, model="aci-440-11", **slab).value == 0
    with pytest.raises(InputError, match="needs Ev"):
        frpbond.design("shear", load=90, model="aci-440-11", **slab)
    deep = BEAM | {"bw": 500, "d": 900}
    assert frpbond.design("shear", load=450, model="aci-440-11", **deep).value > 0
    with pytest.raises(InputError, match=r"These codes give an answer.*aci-440-11"):
        frpbond.design("shear", load=450, gamma=1.3, **deep)


def test_a_sheet_on_brick_and_a_further_factor():
    brick = {"bm": 250, "fut": 1.5, "bp": 50, "Ep": 230, "tp": 0.165}
    found = frpbond.design("masonry", load=4, **brick)
    assert (found.code.name, found.value, found.governs) == ("cnr-dt200", 150, "effective bond length")
    assert found.resistance == pytest.approx(0.85 * 5.44039, rel=1e-5)  # with mortar joints
    assert frpbond.design("masonry", load=3, gamma=1.25, **brick).resistance == pytest.approx(
        found.resistance / 1.25
    )


def test_the_least_plies_of_a_beam_and_none_where_it_needs_none():
    def plies(load):
        return frpbond.design("flexure", load=load, model="aci-440-2r", bf=250, t_ply=0.2, **PLATED)

    block = 1200 * 414 / (0.85 * 34.5 * 300)
    bare = 0.9 * 1200 * 414 * (550 - block / 2) / 1e6
    assert (plies(0.97 * bare).value, plies(0.97 * bare).resistance) == (0, pytest.approx(bare, rel=0.01))
    one = plies(1.05 * bare)
    assert (one.value, plies(1.01 * one.resistance).value) == (1, 2)
    figures = {figure.quantity.name: figure.value for figure in one.figures}
    assert figures["Le"] == pytest.approx(math.sqrt(165_000 * 0.2 / math.sqrt(34.5)))
    with pytest.raises(InputError, match=r"the most is .* at plies = (10|\d),"):
        plies(2.1 * bare)
    with pytest.raises(InputError, match="least resistance without FRP"):
        plies(2.2 * bare)  # 0.75 / 1.6 of it is more than the bare beam carries
    assert "shear and service limits are not checked" in one.cautions()[-1]
    assert one.table()["verdict"][0] == "met"


@pytest.mark.parametrize(
    ("inputs", "named"),
    [
        ({"model": "aci-440-2r"}, "gives no design for sheet"),
        ({"beta": 3.8}, "has its own factors"),
        ({"fc": 15}, "below 17 MPa"),
        ({"load": 100}, "levelled off"),
    ],
)
def test_a_codes_refusal_gives_its_reason(inputs, named):
    sheet = {"model": "cnr-dt200", "load": 5, "bc": 200, "fc": 30, "bf": 100, "Ef": 240, "tf": 0.167}
    with pytest.raises(InputError, match=named):
        frpbond.design("sheet", **sheet | inputs)


@pytest.mark.parametrize("code", ["cnr-dt200", "fib-90", "fib-mc2010", "fib-14"])
def test_the_weaker_of_fc_and_ft_governs_an_anchorage(code):
    def resistance(**substrate):
        plate = {"bc": 300, "bf": 100, "tf": 1.2, "Ef": 165}
        return frpbond.design("sheet", load=5, model=code, **plate, **substrate).resistance

    assert resistance(fc=20, ft=4.5) == pytest.approx(resistance(fc=20))
    assert resistance(fc=40, ft=0.395 * 20**0.55) == pytest.approx(resistance(fc=20))


@pytest.mark.parametrize("code", ["aci-440-2r", "cnr-dt200", "fib-mc2010"])
def test_a_weak_surface_asks_for_more_frp_on_a_beam(code):
    plain, weak = (
        frpbond.design("flexure", load=236, model=code, tf=0.5, ft=ft, **PLATED) for ft in (None, 2.0)
    )
    assert weak.value > 1.05 * plain.value
    assert any("pull-off strength" in text and "not checked" in text for text in plain.cautions())


def test_a_fitted_model_gives_a_strong_beam_no_frp(tmp_path):
    found = frpbond.design("flexure", load=100, beta=3.8, tf=1.2, **PLATED)
    plain = 1200 * 414 * (550 - 1200 * 414 / (1.7 * 34.5 * 300)) / 1e6
    assert found.value == 0
    assert 0.55 * plain < found.resistance < 0.8 * plain
    frpbond.write_report(found, tmp_path / "sheet.html")


def test_a_prediction_takes_a_plate_for_precured_and_an_older_model_does_not():
    plate = {"bc": 300, "fc": 35, "bf": 150, "tf": 1.2, "Ef": 165, "Lf": 300}
    auto, precured, wet = (
        frpbond.predict("sheet", model="cnr-dt200", layup=layup, **plate)
        for layup in (None, "precured", "wet")
    )
    assert auto.predicted == precured.predicted < wet.predicted
    problem = auto.model.problem
    assert problem.evaluate(problem.equation("cnr-dt200").at_version(1), auto.columns).value == wet.predicted


def test_only_a_code_that_reads_the_shear_span_asks_for_it(tmp_path):
    beam = {"bw": 300, "d": 500, "fc": 45, "rho_f": 0.02, "Ef": 55, "Ev": 50, "fv": 800}
    without, given = (frpbond.design("shear", load=160, model="aci-440-11", a_d=x, **beam) for x in (None, 3))
    assert without.value == given.value
    frpbond.write_report(without, tmp_path / "sheet.html")
    with pytest.raises(InputError, match="needs a_d"):
        frpbond.design("shear", load=160, model="csa-s806", **beam)
