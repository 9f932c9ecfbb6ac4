"""What must hold of the equations whatever the specimen."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.equations import specimens
from frpbond.models.tracing import Graph, evaluate, node_of, row
from frpbond.problems import get_problem

TYPICAL = {"sheet": specimens.A, "masonry": specimens.N, "bar": specimens.BAR, "shear": specimens.S1}
CASES = [(name, e.name) for name in TYPICAL for e in get_problem(name).equations if not e.unavailable]
SHEET = get_problem("sheet")
A = specimens.A.inputs


def typical(problem, **changes):
    return problem.prepare(TYPICAL[problem.name].inputs | changes)


def anything_plausible(problem, seed, rows=300):
    """Spread over every input's whole range, with many values at its ends."""
    rng = np.random.default_rng(seed)
    columns = {}
    for quantity in problem.inputs:
        low, high = quantity.plausible
        low = low or quantity.least_nonzero or high / 1000
        values = np.clip(low * (high / low) ** rng.uniform(-0.2, 1.2, rows), low, high)
        values = rng.integers(len(quantity.choices), size=rows) * 1.0 if quantity.choices else values
        optional = not quantity.required and quantity.default is None
        columns[quantity.name] = np.where(optional & (rng.random(rows) < 0.3), np.nan, values)
    possible = ~problem.faulty_rows(columns)
    return problem.prepare({name: values[possible] for name, values in columns.items()})


@pytest.mark.parametrize("name", TYPICAL)
@given(seed=st.integers(0, 2**32))
def test_a_result_is_positive_and_finite_or_left_out_with_a_reason(name, seed):
    problem = get_problem(name)
    columns = anything_plausible(problem, seed)
    for equation in problem.equations:
        outcome = problem.evaluate(equation, columns)
        applies = ~np.isnan(outcome.value)
        assert np.all((outcome.value[applies] > 0) & np.isfinite(outcome.value[applies]))
        assert all(np.isfinite(term[applies]).all() for term in outcome.terms.values())
        for index in (np.argmin(applies), np.argmax(applies)):
            assert bool(outcome.reason(index)) != applies[index]
            assert "nan" not in outcome.reason(index)


@pytest.mark.parametrize(("name", "equation"), CASES)
def test_the_tracer_follows_each_equation(name, equation):
    problem, graph = get_problem(name), Graph()
    columns = anything_plausible(problem, seed=0) if name != "masonry" else typical(problem, lb=[45, 90, 300])
    nodes = {key: graph.input(key) for key in columns}
    traced = problem.equation_value(problem.equation(equation), {k: row(node) for k, node in nodes.items()})
    result = node_of(traced, graph)
    values = evaluate([result], {nodes[key]: columns[key] for key in columns})[result]
    assert np.isfinite(values).any()
    np.testing.assert_allclose(values, problem.evaluate(problem.equation(equation), columns).value, rtol=1e-9)


@pytest.mark.parametrize(("name", "equation"), CASES)
def test_the_last_term_is_the_result_and_units_name_real_terms(name, equation):
    problem = get_problem(name)
    equation = problem.equation(equation)
    outcome = problem.evaluate(equation, typical(problem))
    symbol, result = list(outcome.terms.items())[-1]
    assert (equation.unit(symbol), problem.target.unit) in (("N", "kN"), ("MPa", "MPa"))
    assert result == pytest.approx(outcome.value * (1 if name == "bar" else 1000))
    assert set(equation.units) <= set(outcome.terms)


def sheet_outcome(name, **changes):
    return SHEET.evaluate(SHEET.equation(name), typical(SHEET, **changes))


@pytest.mark.parametrize("name", [equation.name for equation in SHEET.equations])
def test_the_frp_counts_only_through_its_stiffness(name):
    assert sheet_outcome(name, Ef=A["Ef"] / 3, tf=A["tf"] * 3).value == pytest.approx(
        sheet_outcome(name).value
    )


ROOT_OF_STIFFNESS = (
    *("chen-teng", "neubauer-rostasy", "matthys", "monti", "seracino", "kanakubo", "de-lorenzis", "dai"),
    *("camli-binici", "wu-jiang", "lu", "fib-14", "fib-90"),
)


@pytest.mark.parametrize("name", ROOT_OF_STIFFNESS)
def test_fracture_models_scale_with_the_root_of_the_stiffness(name):
    """In the bond's differential equation, lengths enter only as L / √(E t)."""
    lengths = np.array([30.0, 60, 150])
    scaled = sheet_outcome(name, tf=9 * A["tf"], Lf=3 * lengths, layup="wet").value
    assert np.isfinite(scaled[-1])
    np.testing.assert_allclose(scaled, 3 * sheet_outcome(name, Lf=lengths).value)


@pytest.mark.parametrize(
    "name", ["chen-teng", "camli-binici", "wu-jiang", "lu", "fib-90", "cnr-dt200", "iso"]
)
def test_two_specimens_side_by_side_carry_twice_the_load(name):
    assert sheet_outcome(name, bf=200, bc=400).value == pytest.approx(2 * sheet_outcome(name).value)


@pytest.mark.parametrize(
    ("name", "equation"),
    [
        ("bar", "aci-440"),
        ("bar", "aci-440-11"),
        ("bar", "csa-s806"),
        ("shear", "aci-440"),
        ("shear", "nehdi"),
    ],
)
def test_similar_bars_and_beams_carry_the_same_stress(name, equation):
    problem = get_problem(name)
    smaller, share = ({"db": 8}, 1) if name == "bar" else ({"bw": 100, "d": 150, "h": 175}, 1 / 4)
    full, half = (
        problem.equation_value(problem.equation(equation), typical(problem, **c)) for c in ({}, smaller)
    )
    assert half == pytest.approx(share * full)


LEVELLING = (
    *("chen-teng", "neubauer-rostasy", "matthys", "monti", "seracino", "kanakubo", "sato", "iso", "lu"),
    *("fib-14", "fib-90", "cnr-dt200"),
)


@pytest.mark.parametrize("name", LEVELLING)
def test_the_load_rises_without_a_jump_to_a_plateau_at_Le(name):
    Le = sheet_outcome(name).terms["Le"][0]
    loads = sheet_outcome(name, Lf=Le * np.array([*np.linspace(0.2, 1 - 1e-9, 40), 1 + 1e-9, 20])).value
    assert np.all(np.diff(loads[:40]) > 0)
    assert loads[-3:] == pytest.approx(loads[-1], rel=1e-8)


def test_wu_jiang_does_not_overflow_on_a_very_long_bond():
    outcome = sheet_outcome("wu-jiang", Lf=20_000)
    assert outcome.terms["kL"] == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize(
    ("name", "equation", "changes", "reason"),
    [
        ("sheet", "tanaka", {"Lf": 500}, "Lf = 500 mm is above 169 mm"),
        ("sheet", "maeda", {"Lf": 50}, "Lf = 50 mm is below Le = 66.4 mm"),
        ("sheet", "yang", {"Lf": 99}, "below Le = 100 mm"),
        ("sheet", "dai", {"Lf": 50}, "long bonds only"),
        ("sheet", "lu", {"ft": 9}, "too strong"),
        ("masonry", "mansouri", {"Ep": 240}, "Ep = 240 GPa is above 230 GPa"),
        ("masonry", "kamgar-mars", {"fut": 3.57}, "no positive strength"),
        ("masonry", "kamgar-m5", {"bm": 200, "fut": 1}, "no positive strength"),
        ("masonry", "accardi", {}, "constant 12"),
        ("masonry", "camli-binici", {}, "omega"),
        ("bar", "aci-440", {"c_db": None}, "it needs c_db"),
        ("bar", "csa-s806", {"c_db": None}, "it needs c_db"),
        ("bar", "csa-s806", {"fibre": "basalt"}, "fibre is basalt"),
    ],
)
def test_reasons(name, equation, changes, reason):
    problem = get_problem(name)
    outcome = problem.evaluate(problem.equation(equation), typical(problem, **changes))
    assert math.isnan(outcome.value[0])
    assert reason in outcome.reason(0)


def test_the_masonry_fits_apply_at_both_ends_of_their_tests():
    problem = get_problem("masonry")
    ends = problem.prepare(problem.tested_ranges)
    assert np.all(problem.equation_value(problem.equation("mansouri"), ends) > 0)
