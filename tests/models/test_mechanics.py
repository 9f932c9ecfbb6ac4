"""All tables here are generated, but where the `databases` fixture is used."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.arrays import take
from frpbond.evaluate.metrics import mape
from frpbond.evaluate.splits import series_folds
from frpbond.models.predictors import mechanics_fit
from frpbond.models.predictors.mechanics import MechanicsPredictor
from frpbond.models.tracing import Graph, evaluate, row
from frpbond.problems import get_problem
from frpbond.tables.databases import literature
from frpbond.workflows.recipes import Recipe, held_out

RANGES = {
    "sheet": {
        "bc": (100, 300),
        "bf": (10, 100),
        "tf": (0.1, 2),
        "Lf": (20, 500),
        "fc": (15, 80),
        "Ef": (50, 300),
    },
    "shear": {"bw": (100, 400), "d": (100, 900), "a_d": (1, 6), "fc": (20, 90), "rho_f": (0.003, 0.04)}
    | {"Ef": (35, 150), "rho_v": (0.001, 0.02), "Ev": (35, 150), "fv": (400, 2000)},
    "bar": {
        "db": (6, 30),
        "fc": (20, 150),
        "Ef": (35, 150),
        "l_db": (2, 80),
        "c_db": (1, 8),
        "rib_height": (1, 10),
    },
}
each_problem = pytest.mark.parametrize("name", RANGES)


def priors(name):
    return {key: constant.prior for key, constant in get_problem(name).form.constants.items()}


def specimens(name, rows, seed=0):
    rng = np.random.default_rng(seed)
    columns = {key: np.exp(rng.uniform(*np.log(ends), rows)) for key, ends in RANGES[name].items()}
    if name == "shear":
        columns["rho_v"][::2] = 0
    if name == "bar":
        columns |= {key: rng.integers(2, size=rows).astype(float) for key in ("test", "position")}
    return get_problem(name).prepare(columns)


def fit(name, columns, errors=0.0, series=None, constants=None):
    """To strengths that the form gives, times exp(errors)."""
    problem, form = get_problem(name), get_problem(name).form
    measured = form.median(form.completed(columns), constants or priors(name)) * np.exp(errors)
    series = np.zeros(len(measured), dtype=int) if series is None else series
    return MechanicsPredictor.fit(problem, columns | {problem.target.name: measured}, series)


@each_problem
def test_a_large_table_gives_back_the_constants_that_made_it(name):
    constants = {
        key: c.prior * np.exp(c.spread / 2)
        if c.log
        else c.prior + c.spread / 2 * (-1 if c.prior > 0.6 else 1)
        for key, c in get_problem(name).form.constants.items()
    }
    fitted = fit(name, specimens(name, 20_000), series=np.arange(20_000) % 50, constants=constants).constants
    for key, c in get_problem(name).form.constants.items():
        assert abs(fitted[key] - constants[key]) < 0.2 * abs(c.prior - constants[key]), key


def test_the_short_cut_for_large_tables_reaches_the_same_fit(monkeypatch):
    columns, series = specimens("shear", 6000), np.arange(6000) % 30
    rng = np.random.default_rng(1)
    errors = rng.normal(0, 0.2, 6000) + rng.normal(0, 0.2, 30)[series] + 0.3 * np.sin(np.log(columns["d"]))
    quick = fit("shear", columns, errors, series)
    monkeypatch.setattr(mechanics_fit, "ROWS_FOR_A_START", 10**9)
    np.testing.assert_allclose(
        quick.median(columns), fit("shear", columns, errors, series).median(columns), 1e-3
    )


def test_the_fit_is_the_optimum_that_scipy_finds_with_a_full_covariance():
    from scipy.optimize import least_squares

    form, rng = get_problem("sheet").form, np.random.default_rng(2)
    design = rng.integers(40, size=90)
    columns, series, errors = take(specimens("sheet", 40), design), design % 6, rng.normal(0.2, 0.3, 90)
    shared = (series[:, None] == series, design[:, None] == design, np.eye(90))
    L = np.linalg.cholesky(sum(s**2 * same for s, same in zip(form.weighting, shared, strict=True)))

    def residuals(values):
        constants = dict(zip(form.constants, values, strict=True))
        misfit = np.log(form.median(columns, constants) / form.median(columns, priors("sheet"))) - errors
        surprise = [
            (np.log(value / c.prior) if c.log else value - c.prior) / c.spread
            for value, c in zip(values, form.constants.values(), strict=True)
        ]
        return np.concatenate([np.linalg.solve(L, misfit), surprise])

    bounds = np.transpose([c.bounds for c in form.constants.values()])
    start = np.clip(list(priors("sheet").values()), bounds[0] + 0.01, bounds[1] - 0.01)
    reference = least_squares(residuals, start, bounds=bounds, x_scale="jac", ftol=1e-12).x
    ours = list(fit("sheet", columns, errors, series).constants.values())
    np.testing.assert_allclose(ours, reference, rtol=2e-3, atol=2e-3)


def test_one_large_laboratory_does_not_set_the_level():
    columns, series = specimens("sheet", 1100), np.minimum(np.arange(1100) // 10, 10)
    level = fit("sheet", columns, np.where(series == 10, 0.5, 0.0), series).median(columns)
    shift = np.mean(np.log(level / get_problem("sheet").form.median(columns, priors("sheet"))))
    assert shift == pytest.approx(0.5 / 11, abs=0.02)  # as one of 11 series, not as 1,000 of 1,100 tests


@each_problem
@given(seed=st.integers(0, 2**32 - 1), rows=st.integers(3, 40), series=st.integers(1, 5))
def test_a_table_of_nonsense_gives_constants_within_the_bounds(name, seed, rows, series):
    errors = np.random.default_rng(seed).normal(0, 3, rows)
    predictor = fit(name, specimens(name, rows, seed), errors, np.arange(rows) % series)
    for key, constant in get_problem(name).form.constants.items():
        assert constant.bounds[0] <= predictor.constants[key] <= constant.bounds[1]
    assert min(predictor.deviations) > 0


def test_a_table_without_stirrups_leaves_their_constants_at_the_priors():
    constants = fit("shear", take(specimens("shear", 60), slice(0, None, 2)), errors=0.3).constants
    assert constants["concrete"] > 1.2 * priors("shear")["concrete"]
    for key in (key for key in constants if key.startswith("stirrups")):
        assert constants[key] == pytest.approx(priors("shear")[key])


def test_beams_without_stirrups_get_their_further_variance():
    columns = specimens("shear", 2000)
    errors = np.random.default_rng(3).normal(0, np.where(columns["rho_v"] == 0, 0.3, 0.1))
    without, with_stirrups = fit("shear", columns, errors).estimate(take(columns, slice(2))).variance
    assert (without, with_stirrups) == (pytest.approx(0.3**2 - 0.1**2, rel=0.15), 0)


@pytest.mark.parametrize("key", ["c_db", "rib_height", "test", "position"])
def test_an_absent_input_adds_the_variance_that_it_causes(key):
    columns = specimens("bar", 300)
    predictor = fit("bar", columns, constants=priors("bar") | {"ribs": 0.4, "beam": 0.3})
    blanked = columns | {key: np.full(300, np.nan)}
    caused = np.mean(np.log(predictor.median(blanked) / predictor.median(columns)) ** 2)
    assert caused > 0.005
    np.testing.assert_allclose(predictor.estimate(blanked).variance, caused)
    assert not predictor.estimate(columns).variance.any()


def test_a_bar_table_needs_no_optional_input():
    full = specimens("bar", 30)
    columns = get_problem("bar").prepare({key: full[key] for key in ("db", "fc", "Ef", "l_db")})
    predictor = fit("bar", columns)
    assert predictor.constants == pytest.approx(priors("bar"))
    assert not predictor.estimate(columns).variance.any()


@each_problem
def test_the_printed_traced_and_saved_forms_all_give_the_median(name):
    columns = specimens(name, 20)
    predictor = fit(name, columns, np.random.default_rng(4).normal(0, 0.3, 20))
    median = predictor.median(columns)

    printed = take(columns, 0) | {"min": min, "max": max, "exp": np.exp, "sqrt": np.sqrt, "ln": np.log}
    printed |= {"isnan": np.isnan}
    exec(predictor.describe(digits=12).replace("^", "**"), printed)
    assert printed[get_problem(name).target.name] == pytest.approx(median[0], rel=1e-9)
    assert predictor.estimate(columns).terms.get("Le", [None])[0] == pytest.approx(printed.get("Le"))

    graph = Graph()
    result = predictor.median({key: row(graph.input(key)) for key in predictor.inputs}).node
    traced = evaluate([result], {graph.input(key): columns[key] for key in predictor.inputs})[result]
    np.testing.assert_allclose(traced, median, rtol=1e-12)

    saved = json.loads(json.dumps(predictor.to_state()))
    assert MechanicsPredictor.from_state(get_problem(name), saved) == predictor


@pytest.mark.parametrize(
    ("part", "key", "value"),
    [("constants", "bond_fc", -0.1), ("deviations", "series", 0.0), ("absence_variances", "c_db", -1.0)],
)
def test_a_state_that_breaks_mechanics_is_refused(part, key, value):
    state = fit("bar", specimens("bar", 5)).to_state()
    state[part][key] = value
    with pytest.raises(ValueError, match=r"outside|not positive"):
        MechanicsPredictor.from_state(get_problem("bar"), state)


@each_problem
def test_it_beats_every_equation_on_unseen_series(databases, name):
    problem, tests = get_problem(name), literature(name)
    ours = held_out(Recipe(), problem, tests.columns, tests.series, series_folds(tests.series))
    measured = tests.columns[problem.target.name]
    for equation in problem.equations:
        published = problem.evaluate(equation, tests.columns).value
        if (at := ~np.isnan(published)).any():
            assert mape(measured[at], ours[at]) < mape(measured[at], published[at]), equation.name
