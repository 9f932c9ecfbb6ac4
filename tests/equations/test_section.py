"""The section analysis against statics, a strip-by-strip integration, and the beam without FRP."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.equations import flexure
from frpbond.equations.section import MODES, Section, bare, strain_at_bonding
from frpbond.equations.specimens import PLATED
from frpbond.errors import InputError
from frpbond.problems import get_problem

FLEXURE = get_problem("flexure")
CODES = [equation.name for equation in FLEXURE.equations]
SEEDS = st.integers(0, 2**32 - 1)
STRIPS = 20_000


def any_beams(seed, rows=40):
    """From lightly to over-reinforced, half of them flanged, with compression steel, or loaded when bonded."""
    rng = np.random.default_rng(seed)

    def between(low, high):
        return np.exp(rng.uniform(np.log(low), np.log(high), rows))

    def sometimes(values):
        return values * rng.integers(2, size=rows)

    b, h, fy = between(100, 1000), between(150, 1500), between(250, 600)
    d, h_flange = h * between(0.75, 0.95), sometimes(h * between(0.1, 0.3))
    As = b * d * between(0.002, 0.05)
    concrete = {
        "b": b,
        "h": h,
        "b_flange": np.where(h_flange > 0, b * between(1, 5), 0),
        "h_flange": h_flange,
    }
    steel = {"d": d, "As": As, "fy": fy, "As2": sometimes(15 + As / 3), "d2": h - d, "fy2": between(250, 600)}
    frp = {
        "bf": b * between(0.1, 1),
        "tf": between(0.1, 5),
        "Ef": between(20, 400),
        "ffu": between(400, 4000),
    }
    M0 = sometimes(As * fy * d * between(0.05, 0.6) / 1e6)
    return FLEXURE.prepare(concrete | steel | frp | {"fc": between(18, 90), "M0": M0})


def strips(beam):
    """The depth and area of each strip, and the flange's edge on the edge of one."""
    edges = np.union1d(np.linspace(0, beam["h"], STRIPS), beam["h_flange"])
    y = (edges[1:] + edges[:-1]) / 2
    return y, np.diff(edges) * np.where(y < beam["h_flange"], beam["b_flange"], beam["b"])


def by_strips(beam, t, flat):
    """The axial force, and the moment about the top, of the strains that the analysis found."""
    y, area = strips(beam)
    x = np.maximum(t["kappa"] * (t["c"] - y), 0) / t["eps_0"]
    concrete = area * beam["fc"] * np.where(flat & (x > 1), 1, 1 - (1 - x) ** 2)
    bars = [
        (beam[depth], beam[size] * np.clip(2e5 * t["kappa"] * (t["c"] - beam[depth]), -beam[fy], beam[fy]))
        for depth, size, fy in (("d", "As", "fy"), ("d2", "As2", "fy2"))
    ]
    frp = (
        beam["bf"] * beam["tf"] * 1000 * beam["Ef"] * max(t["kappa"] * (beam["h"] - t["c"]) - t["eps_bi"], 0)
    )
    force = concrete.sum() + sum(force for _, force in bars) - frp
    return force / concrete.sum(), frp * beam["h"] - concrete @ y - sum(
        depth * force for depth, force in bars
    )


def one(columns, row):
    return {name: values[row] for name, values in columns.items()}


def analysed(name="aci-440-2r", problem=FLEXURE, **changes):
    return one(problem.evaluate(problem.equation(name), problem.prepare(PLATED.inputs | changes)).terms, 0)


@pytest.mark.parametrize("name", CODES)
def test_forces_balance_and_the_moment_is_that_of_fine_strips(name):
    beams = any_beams(seed=1, rows=120)
    terms = FLEXURE.evaluate(FLEXURE.equation(name), beams).terms
    assert set(terms["mode"]) == {0, 1, 2}
    for row in range(120):
        unbalanced, moment = by_strips(one(beams, row), one(terms, row), flat=name != "aci-440-2r")
        assert abs(unbalanced) < 1e-4
        assert terms["M"][row] == pytest.approx(moment, rel=1e-4)


@pytest.mark.parametrize("name", CODES)
@given(seed=SEEDS)
def test_what_governs_is_at_its_limit_and_nothing_is_beyond(name, seed):
    beams = any_beams(seed)
    t = FLEXURE.evaluate(FLEXURE.equation(name), beams).terms
    used = np.array([t["eps_f"] / t["eps_db"], t["eps_f"] / t["eps_fu"], t["eps_c"] / t["eps_cu"]])
    assert used.max() < 1 + 1e-9
    np.testing.assert_allclose(np.choose(t["mode"].astype(int), used), 1)
    tension = beams["As"] * t["fs"] + t["Af"] * t["ff"]
    np.testing.assert_allclose(t["C"] + beams["As2"] * t["fs2"], tension, rtol=2e-4)


def test_the_strain_at_bonding_is_that_of_elastic_strips():
    beams = any_beams(seed=2)
    section = Section(*(beams[name] for name in Section._fields))
    found = strain_at_bonding(section, beams["fc"], 1e6 * beams["M0"])
    for row in np.flatnonzero(beams["M0"]):
        beam, t = one(beams, row), one(found, row)
        y, area = strips(beam)
        kappa = t["eps_bi"] / (beam["h"] - t["kd"])
        y = np.append(y, [beam["d"], beam["d2"]])
        stiffness = np.append(
            4700 * beam["fc"] ** 0.5 * area * (y[:-2] < t["kd"]), [2e5 * beam["As"], 2e5 * beam["As2"]]
        )
        forces = stiffness * kappa * (y - t["kd"])
        assert abs(forces.sum()) < 1e-5 * abs(forces).sum()
        assert forces @ y == pytest.approx(1e6 * beam["M0"], rel=1e-4)


def test_the_bare_beam_is_the_textbooks():
    """The parabola-rectangle has a mean stress of 17/21 fc, which acts at 99/238 of its depth."""
    c = 1500 * 420 / (17 / 21 * 30 * 300)
    section = Section(300, 600, 550, 1500, 420, 0, 0, 0, 0, 0)
    found = bare(section, flexure.eurocode_concrete(30))
    assert (found["c"], found["Ms"]) == pytest.approx((c, 1500 * 420 * (550 - 99 / 238 * c)), rel=1e-7)


@pytest.mark.parametrize("name", CODES)
def test_as_the_frp_vanishes_the_moment_is_the_bare_beams(name):
    vanishing = {"bf": 2, "tf": 0.02, "Ef": 20}
    whitney = 1500 * 420 * (550 - 1500 * 420 / (1.7 * 30 * 300))
    assert analysed(name, **vanishing)["M"] == pytest.approx(whitney, rel=0.015)
    design = analysed(name, FLEXURE.by_code, **vanishing)
    assert design["M"] == pytest.approx(design["M_bare"], rel=1e-3)


def test_a_flange_that_holds_the_neutral_axis_acts_as_a_wide_beam():
    assert analysed(b_flange=900, h_flange=150)["M"] == pytest.approx(analysed(b=900)["M"], rel=1e-9)


@pytest.mark.parametrize(
    ("changes", "mode"), [({}, "debonding"), ({"ffu": 800}, "rupture"), ({"As": 4500}, "crushing")]
)
def test_the_mode_is_named(changes, mode):
    assert MODES[int(analysed(**changes)["mode"])] == mode


def test_the_guides_own_example_as_remembered():
    """The guide rounds its debonding strain up to 0.009, and gives c = 131 mm and 443 kN·m."""
    beam = {"b": 305, "h": 609.6, "d": 546.1, "As": 1935, "fc": 34.5, "fy": 414, "M0": 97.6}
    frp = {"bf": 305, "tf": 2.04, "Ef": 37, "ffu": 621, "fibre": "carbon", "exposure": "interior"}
    t = analysed("aci-440-2r", FLEXURE.by_code, **beam, **frp)
    assert (t["eps_bi"], t["c"], t["phi"], t["M"]) == pytest.approx((0.00061, 131, 0.9, 443e6), rel=0.02)


def test_cnr_gives_the_worked_stress_at_cracks():
    sheet = {
        "b": 200,
        "fc": 40.1,
        "ft": 3.00834,
        "bf": 100,
        "Ef": 240_000,
        "tf": 0.1178,
        "confidence_factor": 1,
    }
    assert flexure.cnr_bond(1.25, **sheet)["fdb"] / 1.2 == pytest.approx(2203.66, rel=1e-5)


@pytest.mark.parametrize("name", CODES)
@given(seed=SEEDS)
def test_a_design_moment_is_below_the_unfactored_one(name, seed):
    beams, by_code = any_beams(seed), FLEXURE.by_code
    design = by_code.equation_value(by_code.equation(name), by_code.prepare(beams))
    assert np.all(design < 0.95 * FLEXURE.equation_value(FLEXURE.equation(name), beams))


@pytest.mark.parametrize("name", FLEXURE.rising)
@given(seed=SEEDS)
def test_the_form_never_falls_as_a_rising_input_grows(name, seed):
    beams, form = any_beams(seed) | {"M0": 0.0}, FLEXURE.form
    priors = {key: constant.prior for key, constant in form.constants.items()}
    assert np.all(
        form.median(beams | {name: 1.05 * beams[name]}, priors) > 0.9999 * form.median(beams, priors)
    )


def test_at_its_priors_the_form_is_acis_analysis():
    priors = {key: constant.prior for key, constant in FLEXURE.form.constants.items()}
    sound, weak = FLEXURE.form.median(FLEXURE.prepare(PLATED.inputs | {"ft": [None, 1.5]}), priors)
    assert 1e6 * sound == pytest.approx(analysed()["M"], rel=1e-4)
    assert weak < 0.9 * sound


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"d": 650}, "within the section"),
        ({"d": 50}, "from the compression face"),
        ({"As2": 400, "d2": 550}, "from the compression face"),
        ({"bf": 800}, "wider than the soffit"),
        ({"As": 50_000}, "over a fifth"),
        ({"b_flange": 800}, "a thickness below h"),
        ({"h_flange": 100}, "a width of at least b"),
        ({"M0": 400}, "would yield the steel"),
    ],
)
def test_impossible_beams_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        FLEXURE.prepare(PLATED.inputs | changes)
