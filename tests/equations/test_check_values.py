"""The audit's checks of the equations, and the branches that its check values do not reach."""

import math
import pydoc

import pytest

from frpbond.audit import equations as audit
from frpbond.equations import bar, bond_slip, cnr, fracture, masonry_fits, shear
from frpbond.equations.bond_codes import LAYUPS
from frpbond.equations.durability import elongation
from frpbond.equations.equation import BASES, CONFIRMATIONS
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.problem import Problem

EQUATIONS = [(name, equation) for name in PROBLEMS for _, equation in audit.stated(get_problem(name))]
A = {"bc": 200, "fc": 40.1, "ft": 3.00834, "bf": 100, "Ef": 240_000, "tf": 0.1178, "Lf": 150}
BEAM = {"bw": 200, "d": 300, "fc": 40, "rho_f": 0.015, "Ef": 50_000}


def test_every_check_passes():
    assert [check for check in audit.checks() if not check.passed] == []


def test_every_check_can_fail(monkeypatch):
    evaluate = Problem.evaluate

    def slightly_wrong(self, equation, columns):
        outcome = evaluate(self, equation, columns)
        terms = {name: 1.002 * term for name, term in outcome.terms.items()}
        return outcome._replace(value=1.002 * outcome.value, terms=terms)

    monkeypatch.setattr(Problem, "evaluate", slightly_wrong)
    monkeypatch.setattr(audit, "surface_density", lambda: {"xi": 300.7})
    assert {check.passed for check in audit.checks()} == {False}


@pytest.mark.parametrize(("problem", "equation"), EQUATIONS, ids=lambda item: getattr(item, "name", item))
def test_each_equation_has_its_facts_and_a_check_value(problem, equation):
    assert all((equation.source, equation.read_in, equation.evidence))
    assert equation.confirmation in CONFIRMATIONS
    assert equation.basis in BASES
    assert equation.caution or equation.confirmation != "unconfirmed"
    assert problem in {check.problem for check in equation.checks} or equation.unavailable


def test_help_shows_the_source_units_limits_and_basis():
    for subject in (fracture.dai, get_problem("sheet").equation("dai")):
        text = pydoc.render_doc(subject)
        assert all(part in text for part in ("Kamgar", "Ef in MPa", "P in N", "Lf ≥ Lmin", "A mean value"))


def test_masonry_has_the_papers_17_models_and_its_own_two_and_a_code():
    equations = get_problem("masonry").equations
    assert len(equations) == 17 + 2 + 1
    assert [equation.name for equation in equations if equation.unavailable] == ["accardi", "camli-binici"]


def test_accardi_is_far_from_the_mean_load_in_either_unit():
    mean = {"fc": 17.7352, "bf": 32.781, "tf": 0.877}
    loads = [fracture.accardi(**mean, Ef=Ef)["P"] for Ef in (120_719, 120.719)]
    assert loads == pytest.approx([75824.5, 2397.78], rel=1e-5)


def test_camli_binici_on_the_mean_masonry_specimen_with_the_constant_for_concrete():
    terms = bond_slip.camli_binici(bc=347.127, fc=17.7352, bf=32.781, Ef=120_719, tf=0.877, Lf=170.44)
    assert terms["P"] == pytest.approx(9458.11, rel=1e-5)


def test_the_masonry_fits_turn_negative_and_jump_inside_their_range():
    N = {"bc": 250, "ft": 2, "bf": 50, "Ef": 230_000, "tf": 0.165, "Lf": 150}
    assert masonry_fits.kamgar_mars(**N | {"ft": 3.57})["F"] == pytest.approx(-3.45879, rel=1e-5)
    assert masonry_fits.kamgar_m5(**N | {"bc": 200, "ft": 1})["F"] == pytest.approx(-0.125175, rel=1e-5)
    jump = [masonry_fits.kamgar_m5(**N | {"Lf": Lf})["F"] for Lf in (225.5, math.nextafter(225.5, 226))]
    assert jump == pytest.approx([0.127565, 0.0187350], rel=1e-5)


def test_cnr_follows_the_layup_and_the_confidence_factor():
    terms = cnr.concrete(**A, layup=LAYUPS.index("precured"), confidence_factor=1.35)
    assert terms["P"] == pytest.approx(11842.7 * math.sqrt(0.023 / 0.037 / 1.35), rel=1e-5)


def test_cnr_length_rises_above_its_floor_for_stiff_plates():
    assert cnr.concrete(**A | {"tf": 16 * 0.1178}, layup=LAYUPS.index("wet"))["Le"] == pytest.approx(
        4 * 58.5928, rel=1e-5
    )


@pytest.mark.parametrize(
    ("change", "ratio"),
    [
        ({"position": bar.POSITIONS.index("top")}, 1 / 1.3),
        ({"surface": bar.SURFACES.index("braided")}, 1),
        ({"surface": bar.SURFACES.index("spiral")}, 1 / 1.05),
        ({"surface": bar.SURFACES.index("ribbed")}, 1 / 1.05),
        ({"surface": bar.SURFACES.index("indented")}, 1 / 1.8),
        ({"fibre": bar.FIBRES.index("carbon")}, 1),
        ({"fibre": bar.FIBRES.index("aramid")}, 1 / 1.25),
        ({"db": 20}, 0.8),
        ({"c_db": 1.25}, 0.5),
        ({"fc": 16}, 0.8),
    ],
)
def test_csa_factors(change, ratio):
    terms = bar.csa_s806(**{"db": 16, "fc": 40, "c_db": 3} | change)
    assert terms["tau"] == pytest.approx(4.32486 * ratio, rel=1e-5)


@pytest.mark.parametrize(("db", "published"), [(6, 0.99), (9, 1.06), (12, 1.19)])
def test_aci_bond_against_a_pull_out_study(db, published):
    terms = bar.aci_440(fc=1, l_db=140 / db, c_db=(75 - db / 2) / db)
    assert terms["tau"] == pytest.approx(published, abs=0.005)


@pytest.mark.parametrize(("bend_radius", "stress"), [(3, 0.45 * 300), (6, 0.6 * 300), (20, 300)])
def test_aci_stirrups_break_at_the_bend(bend_radius, stress):
    terms = shear.aci_440(**BEAM, rho_v=0.01, Ev=100_000, fv=300, bend_radius=bend_radius)
    assert terms["Vf"] == pytest.approx(0.01 * stress * 200 * 300)


def test_nehdi_adds_arch_action_in_short_spans():
    assert shear.nehdi(**BEAM, a_d=1.5)["V"] == pytest.approx(51293.4 * 2**0.3 * 2.5 / 1.5, rel=1e-5)


def test_the_durability_papers_elongation_does_not_follow_from_its_equation():
    assert elongation(ffu=4750, Ef=230_000)["epsilon"] == pytest.approx(0.02065, abs=5e-6)  # printed: 1.5%
