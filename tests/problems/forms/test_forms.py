"""A fit stays within the bounds, so what holds for all constants within them holds for any table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.problems import get_problem

ROWS = 2000
SEEDS = st.integers(0, 2**32 - 1)


def anywhere(rng, low, high, size=None):
    """Uniform, but a third of the draws lie on an end."""
    return low + (high - low) * np.clip(rng.uniform(-0.25, 1.25, size), 0, 1)


def any_constants(name, rng):
    return {
        key: np.exp(anywhere(rng, *np.log(c.bounds))) if c.log else anywhere(rng, *c.bounds)
        for key, c in get_problem(name).form.constants.items()
    }


def priors(name):
    return {key: constant.prior for key, constant in get_problem(name).form.constants.items()}


def any_specimens(name, rng):
    columns = {}
    for quantity in map(get_problem(name).quantity, get_problem(name).form.inputs):
        if quantity.choices:
            columns[quantity.name] = rng.integers(len(quantity.choices), size=ROWS).astype(float)
        else:
            low, high = quantity.plausible
            columns[quantity.name] = np.exp(anywhere(rng, np.log(low or high / 1000), np.log(high), ROWS))
    if name == "sheet":
        columns["bf"] = np.minimum(columns["bf"], columns["bc"])
    return columns


def gain(name, key, seed, constants=None):
    """The ratio of the strengths after and before one input grows by 1%."""
    rng = np.random.default_rng(seed)
    columns, constants = any_specimens(name, rng), constants or any_constants(name, rng)
    after, before = (
        get_problem(name).form.median(c, constants) for c in (columns, columns | {key: columns[key] / 1.01})
    )
    assert np.all((before > 0) & np.isfinite(after))
    return after / before


@pytest.mark.parametrize(
    ("name", "key"),
    [("sheet", key) for key in ("fc", "Ef", "tf", "bf", "Lf", "bc")]
    + [("shear", key) for key in ("fc", "rho_f", "Ef", "rho_v", "Ev", "fv", "bw", "d")]
    + [("bar", key) for key in ("fc", "c_db", "rib_height")],
)
@given(seed=SEEDS)
def test_strength_is_positive_and_never_falls(name, key, seed):
    assert gain(name, key, seed).min() >= 1 - 1e-12


@pytest.mark.parametrize(("key", "constant"), [("bf", "crowding"), ("tf", "length_share")])
def test_just_beyond_its_bound_a_constant_breaks_mechanics(key, constant):
    beyond = 1.05 * get_problem("sheet").form.constants[constant].bounds[1]
    assert gain("sheet", key, 0, priors("sheet") | {constant: beyond}).min() < 1 - 1e-5


@given(seed=SEEDS)
def test_a_longer_span_or_embedment_lowers_the_stress_but_not_the_bars_force(seed):
    assert gain("shear", "a_d", seed).max() <= 1 + 1e-12
    stress = gain("bar", "l_db", seed)
    assert stress.max() <= 1 + 1e-12
    assert 1.01 * stress.min() >= 1 - 1e-12


@given(seed=SEEDS)
def test_bar_strength_has_no_step_in_fc(seed):
    assert gain("bar", "fc", seed).max() <= 1.01 + 1e-12


@given(seed=SEEDS)
def test_within_its_tests_a_bar_carries_no_more_than_its_strength(seed):
    rng = np.random.default_rng(seed)
    columns, constants = any_specimens("bar", rng), any_constants("bar", rng)
    columns["l_db"] = np.minimum(columns["l_db"], 15)
    bar_stress = 4 * get_problem("bar").form.median(columns, constants) * columns["l_db"]
    assert np.all(bar_stress <= constants["rupture"] * columns["Ef"] * 1.001)


@given(seed=SEEDS)
def test_sheet_strength_levels_off_beyond_the_effective_length(seed):
    rng, form = np.random.default_rng(seed), get_problem("sheet").form
    columns, constants = any_specimens("sheet", rng), any_constants("sheet", rng)
    length = form.terms(columns, constants)["Le"]
    at_length, thrice, endless = (form.median(columns | {"Lf": n * length}, constants) for n in (1, 3, 1e9))
    np.testing.assert_allclose(at_length / endless, 0.95, atol=0.002)
    assert np.all(thrice / endless > 0.99)


@given(seed=SEEDS)
def test_stirrups_fade_to_none(seed):
    rng, form = np.random.default_rng(seed), get_problem("shear").form
    columns, constants = any_specimens("shear", rng), any_constants("shear", rng)
    zero = np.zeros(ROWS)
    without = form.median(columns | {"rho_v": zero, "Ev": zero, "fv": zero}, constants)
    np.testing.assert_allclose(form.median(columns | {"rho_v": zero + 1e-200}, constants), without)


@pytest.mark.parametrize(
    ("name", "equation", "specimen"),
    [
        ("sheet", "chen-teng", {"bc": 150, "bf": 50, "tf": 0.2, "Lf": 250, "fc": 35, "Ef": 230}),
        ("sheet", "chen-teng", {"bc": 200, "bf": 80, "tf": 1.2, "Lf": 400, "fc": 50, "Ef": 165}),
        ("shear", "nehdi", {"bw": 200, "d": 260, "a_d": 3, "fc": 40, "rho_f": 0.012, "Ef": 60}),
        ("bar", "aci-440", {"db": 12, "fc": 40, "Ef": 50, "l_db": 5, "c_db": 3}),
    ],
)
def test_the_priors_lie_near_a_published_equation(name, equation, specimen):
    problem, form = get_problem(name), get_problem(name).form
    columns = problem.prepare(specimen)
    published = problem.evaluate(problem.equation(equation), columns).value
    np.testing.assert_allclose(form.median(form.completed(columns), priors(name)), published, rtol=0.15)


@given(seed=SEEDS)
def test_the_weaker_of_fc_and_ft_governs_a_sheet(seed):
    rng, (first, form) = np.random.default_rng(seed), get_problem("sheet").forms
    columns, constants = any_specimens("sheet", rng), any_constants("sheet", rng)
    fc = columns["fc"]
    for ft, governing in ((np.nan * fc, fc), (0.5 * fc**0.55, fc), (0.395 * (fc / 4) ** 0.55, fc / 4)):
        expected = first.median(columns | {"fc": governing}, constants)
        np.testing.assert_allclose(form.median(columns | {"ft": ft}, constants), expected)


@pytest.mark.parametrize(
    "bar", [{"db": 16, "fc": 40, "Ef": 50, "c_db": 3}, {"db": 10, "fc": 25, "Ef": 140, "c_db": 1.5}]
)
def test_a_long_bar_meets_acis_regression_without_a_kink(bar):
    problem, constants = get_problem("bar"), priors("bar") | {"bond": 15.0, "embedment": 0.3}
    l_db = np.geomspace(5, 200, 400)
    columns = problem.form.completed(problem.prepare(bar | {"l_db": l_db}))
    first, tau = (form.median(columns, constants) for form in problem.forms)
    aci = 0.083 * bar["fc"] ** 0.5 * (4 + 0.3 * bar["c_db"] + 100 / l_db)
    assert (first / aci).max() > 1.3
    np.testing.assert_allclose(tau[l_db < 17], first[l_db < 17], rtol=1e-3)
    np.testing.assert_allclose(tau[l_db > 80], aci[l_db > 80], rtol=0.01)
    assert abs(np.diff(np.diff(np.log(tau)) / np.diff(np.log(l_db)))).max() < 0.05
