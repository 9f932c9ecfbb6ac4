"""The design rules, the earlier versions of mended equations, and the equations' record on published tests."""

import json
import math
import runpy
from pathlib import Path

import numpy as np
import pytest

from frpbond.equations import scores
from frpbond.equations.specimens import BAR, PLATED, S1, S2, STRIP, THIN, A, M, N
from frpbond.problems import get_problem
from frpbond.tables.databases import literature

TYPICAL = {example.problem: example for example in (A, N, BAR, S1, PLATED)}
RULES = [
    (name, rule.name)
    for name in TYPICAL
    for rule in get_problem(name).by_code.equations
    if not rule.unavailable
]


def designed(example, code, **changes):
    by_code = get_problem(example.problem).by_code
    outcome = by_code.evaluate(by_code.equation(code), by_code.prepare(example.inputs | changes))
    return outcome, {name: term[0] for name, term in outcome.terms.items()}


def broken(example, code, **changes):
    outcome, terms = designed(example, code, **changes)

    def value_of(symbol):
        return terms[symbol] if symbol in terms else outcome.problem.symbol(symbol, outcome.columns)[0]

    return [limit.why for limit in outcome.equation.requirements if limit.broken(value_of)]


@pytest.mark.parametrize(("name", "code"), RULES)
def test_a_rule_names_real_terms_and_its_unfactored_equation(name, code):
    outcome, terms = designed(TYPICAL[name], code)
    rule = outcome.equation
    assert outcome.value[0] > 0
    assert {*rule.factors, *rule.shown, *rule.words, *rule.solved, *rule.described} <= set(terms)
    assert get_problem(name).equation(rule.unfactored).title == rule.title
    assert rule.code and rule.basis == "design" and rule.factors


@pytest.mark.parametrize(
    ("fibre", "exposure", "factor"),
    [
        ("carbon", "interior", 0.95),
        ("aramid", "aggressive", 0.70),
        ("glass", None, 0.65),
        (None, "interior", 0.75),
        ("basalt", "aggressive", 0.5),
    ],
)
def test_the_environment_lowers_rupture_and_leaves_debonding(fibre, exposure, factor):
    terms = designed(THIN, "cnr-dt200", fibre=fibre, exposure=exposure)[1]
    assert terms["P"] == pytest.approx(factor * 500 / 1.1 * 100 * 0.1178)
    assert (terms["mode"], terms["Pb"]) == (1, pytest.approx(11842.7 / 0.9375, rel=1e-5))


def test_cnr_weakens_a_precured_strip_on_masonry():
    wet, precured = (designed(N, "cnr-dt200", lb=400, layup=layup)[1]["P"] for layup in ("wet", "precured"))
    assert precured / wet == pytest.approx(math.sqrt(0.4))


@pytest.mark.parametrize("code", ["aci-440-11", "aci-440", "csa-s806"])
@pytest.mark.parametrize("position", ["bottom", "top"])
def test_the_development_length_develops_the_stress(code, position):
    bar = {"ffu": 700, "position": position}
    terms = designed(BAR, code, **bar)[1]
    at, short, long = (designed(BAR, code, l_db=k * terms["ld"] / 16, **bar)[1] for k in (1, 0.99, 1.5))
    assert at["fe"] == pytest.approx(terms["ffd"])
    assert short["P"] < at["P"] == pytest.approx(long["P"])


def test_a_small_force_still_needs_the_least_embedment():
    lengths = [designed(BAR, code, db=10, load=1)[1]["ld"] for code in ("aci-440", "aci-440-11", "csa-s806")]
    assert lengths == [200, 300, 300]
    assert broken(BAR, "aci-440-11", db=10) == ["least embedment"]


@pytest.mark.parametrize("code", ["aci-440-11", "aci-440", "csa-s806", "jsce"])
def test_a_beam_needs_the_least_stirrups_long_before_a_slab(code):
    outcome, terms = designed(S2, code)
    assert 0.3 < terms["V0"] / terms["V"] <= 0.7
    assert broken(S2, code, load=0.99 * terms["V0"] / 1000) == []
    assert broken(S2, code, load=1.01 * terms["V0"] / 1000) == ["least stirrup ratio"]
    assert broken(S2, code, load=outcome.value[0], member="slab") == []
    assert broken(S1, code, rho_v=0.001, member="slab") == ["least stirrup ratio"]


@pytest.mark.parametrize("code", ["aci-440-11", "aci-440", "csa-s806", "jsce"])
def test_more_stirrups_never_carry_less(code):
    values = designed(S1, code, d=900, h=1000, rho_v=np.linspace(0, 0.035, 500))[0].value
    assert np.all(np.diff(values) >= 0)


def test_the_web_limits_heavy_stirrups():
    heavy = {"rho_v": 0.035, "Ev": 70, "fv": 1500, "fc": 25}
    assert designed(S1, "aci-440-11", **heavy)[1]["V"] == pytest.approx(0.75 * 0.2 * 25 * 200 * 300)
    terms = designed(S1, "aci-440", **heavy)[1]
    assert terms["V"] == pytest.approx(0.75 * (terms["Vc"] + 0.66 * 5 * 200 * 300))


def test_csas_crack_angle_is_that_of_the_shear_itself():
    terms = designed(S1, "csa-s806", Ef=140, rho_f=0.03)[1]
    strain = terms["V"] * (900 / 270 + 1) / (2 * 140_000 * 0.03 * 200 * 300)
    assert 30 < terms["theta"] < 60
    assert terms["theta"] == pytest.approx(30 + 7000 * strain, rel=1e-9)


@pytest.mark.parametrize(
    ("example", "changes"),
    [(S1, {"Ef": 140}), (S1, {"Ev": 140}), (S1, {"fibre": "basalt"}), (BAR, {"Ef": 140})],
)
def test_aci_440_11_is_for_glass_only(example, changes):
    assert "glass bars only" in designed(example, "aci-440-11", **changes)[0].reason()


@pytest.mark.parametrize(
    ("example", "name", "first", "now"),
    [
        (M, "sato", 34.5358, 12.5264),
        (M, "dai", 18.6109, 15.1834),
        (M, "tanaka", 5.54035, math.nan),
        (STRIP, "fib-90", 23.1642, 18.5906),
        (BAR.but(fc=160), "aci-440", 2 * 5.19689, math.nan),
    ],
)
def test_a_mended_equation_keeps_its_first_version_for_saved_models(example, name, first, now):
    problem = get_problem(example.problem)
    equation, specimen = problem.equation(name), problem.prepare(example.inputs)
    values = [problem.equation_value(equation.at_version(version), specimen)[0] for version in (1, 2)]
    assert values == pytest.approx([first, now], rel=1e-5, nan_ok=True)
    assert scores.score(problem.name, equation.at_version(1)) is None
    with pytest.raises(ValueError, match="no version 3"):
        equation.at_version(3)


@pytest.mark.parametrize(
    ("problem", "name", "tests", "below", "mean", "cov"),
    [
        ("sheet", "fib-14", 1539, 0.40, 1.10, 0.26),
        ("sheet", "fib-mc2010-char", 1539, 0.06, 1.53, 0.28),
        ("bar", "aci-440", 126, 0.20, 1.65, 0.49),
        ("shear", "nehdi", 423, 0.32, 1.18, 0.30),
    ],
)
def test_the_scores_agree_with_a_separate_count(problem, name, tests, below, mean, cov):
    score = scores.score(problem, get_problem(problem).equation(name))
    assert score[:4] == pytest.approx((tests, below, mean, cov), abs=0.005)


def test_cnr_for_wet_layup_agrees_with_a_separate_count(databases):
    problem, tests = get_problem("sheet"), literature("sheet").columns
    wet = tests | {"layup": np.full(1539, problem.quantity("layup").parse("wet"))}
    ratios = tests["Pu"] / problem.equation_value(problem.equation("cnr-dt200"), wet)
    assert (np.mean(ratios < 1), ratios.mean()) == pytest.approx((0.03, 2.04), abs=0.005)


def test_few_tests_fall_below_anything_called_a_design_value():
    equations = [
        (name, e)
        for name in TYPICAL
        for e in (*get_problem(name).equations, *get_problem(name).by_code.equations)
    ]
    measured = [score for name, e in equations if e.basis == "design" and (score := scores.score(name, e))]
    assert len(measured) > 10
    assert max(score.below for score in measured) < 0.05


@pytest.mark.usefixtures("databases")
def test_the_scores_are_current():
    measured = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "score_equations.py"))["measure"]()
    assert json.loads(scores.FILE.read_text(encoding="utf-8")) == measured, (
        "run: python scripts/score_equations.py"
    )


@pytest.mark.parametrize(
    ("frp", "layup"),
    [
        ({}, "wet"),
        ({"Ef": 165, "tf": 0.9}, "precured"),
        ({"tf": 1.2}, "precured"),
        ({"Ef": 25, "tf": 1.3}, "wet"),
    ],
)
def test_a_design_takes_what_may_be_a_plate_for_one(frp, layup):
    outcome, terms = designed(A, "cnr-dt200", **frp)
    assert terms["kG"] == {"wet": 0.037, "precured": 0.023}[layup]
    assert any(f"layup is {layup}" in text for text in outcome.problem.assumptions(outcome.columns))
    assert designed(A, "cnr-dt200", layup="wet", **frp)[1]["kG"] == 0.037
