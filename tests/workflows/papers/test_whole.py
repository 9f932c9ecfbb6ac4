"""Each paper's whole procedure at the quick size, on generated tests. The scores are recomputed here by hand."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.problems import get_problem
from frpbond.workflows.papers import runner, shear, sources
from frpbond.workflows.papers.result import (
    DEFAULT,
    EQUATION,
    LEARNER,
    ResultTable,
    centre,
    moments,
    quartiles,
)
from frpbond.workflows.papers.runner import Runner
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import outcomes
from frpbond.workflows.papers.whole import PAPERS, job, run_paper, scoring
from frpbond.workflows.papers.whole.durability import usable_factors
from frpbond.workflows.papers.whole.shear import modulus_bands, search_size

TYPICAL = {
    "sheet": ({"bc": 200, "fc": 35, "bf": 50, "Ef": 200, "tf": 0.3, "Lf": 150}, "chen-teng"),
    "masonry": ({"bm": 300, "fut": 2, "bp": 30, "Ep": 150, "tp": 0.5, "lb": 200}, "chen-teng"),
    "bar": ({"db": 14, "fc": 40, "Ef": 50, "l_db": 15, "c_db": 3}, "aci-440"),
    "shear": (dict(zip(shear.INPUTS, (200, 300, 3, 40, 0.015, 50, 0.005, 700, 45), strict=True)), "nehdi"),
}


def generated(name, rows=60):
    """An equation's value with 5% noise, in six series."""
    (typical, equation), rng, problem = TYPICAL[name], np.random.default_rng(0), get_problem(name)
    columns = problem.prepare({key: value * rng.uniform(0.7, 1.3, rows) for key, value in typical.items()})
    measured = outcomes(name, columns, [equation])[equation].value * rng.lognormal(0, 0.05, rows)
    return PaperTests(
        problem, columns | {problem.target.name: measured}, np.arange(rows) % 6, "generated tests"
    )


@pytest.fixture(scope="module")
def results():
    tables = {name: [generated(name)] for name in TYPICAL} | {"durability": ()}
    return {name: run_paper(name, tables[name], size="quick") for name in PAPERS}


def row(table, *first):
    (found,) = (cells for cells in table.rows if tuple(cells[: len(first)]) == first)
    return dict(zip(table.header, map(centre, found), strict=True))


@pytest.mark.parametrize("name", PAPERS)
def test_the_scores_follow_from_the_held_out_predictions(results, name):
    result = results[name]
    _, test, *methods = result.tables["predictions"].table().values()
    predicted = dict(zip(result.tables["predictions"].header[2:], methods, strict=False))
    for kind, method, *_ in result.tables["scores"].rows:
        if len(result.findings.trials[kind][method].unseen) == 1:
            error = 100 * np.nanmean(np.abs(np.divide(predicted[method], test) - 1))
            scores = row(result.tables["scores"], kind, method)
            assert scores[f"MAPE %, {result.tests[-1].unseen}"] == pytest.approx(error)
    assert {LEARNER, DEFAULT} <= {cells[0] for cells in result.tables["scores"].rows}


@pytest.mark.parametrize("name", PAPERS)
def test_every_method_meets_the_same_splits_and_every_table_names_its_data(results, name):
    first, *others = (trial for kind in results[name].findings.trials.values() for trial in kind.values())
    for trial in others:
        assert np.array_equal(trial.is_test, first.is_test) and np.allclose(trial.measured, first.measured)
    for table in results[name].tables.values():
        assert {len(cells) for cells in table.rows} == {len(table.header)}
        assert all("generated" in label for label in table.table()["Data"])
    assert "Quote none" in results[name].notes[0] and len(repr(results[name])) < 120


@pytest.mark.parametrize("name", TYPICAL)
def test_the_true_equation_errs_by_the_noise_and_the_defaults_come_near_it(results, name):
    equations = results[name].tables["equations"]
    assert row(equations, TYPICAL[name][1])["MAPE %"] == pytest.approx(4, abs=1)
    for method in results[name].findings.trials[DEFAULT]:
        assert row(results[name].tables["scores"], DEFAULT, method)["MAPE %, unseen series"] < 9
    assert results[name].findings.trials[EQUATION].keys() == {cells[0] for cells in equations.rows}


def test_published_values_stand_beside_their_own_model(results):
    assert row(results["sheet"].tables["networks"], "GA-BP, group 3", "all rows, published")[
        "CoV %"
    ] == Decimal("35.06")
    assert row(results["masonry"].tables["models"], "M5MT", "all rows, published")["R"] == Decimal("0.9900")
    assert row(results["masonry"].tables["equations"], "chen-teng")["RMSE (kN/mm), published"] == Decimal(
        "0.96"
    )
    assert row(results["bar"].tables["scores"], LEARNER, "PSO-ELM")[
        "MAPE %, test rows, published"
    ] == Decimal("13.953")
    assert row(results["durability"].tables["weights"], "heating_time")["Share, published"] == Decimal(
        "0.2245"
    )
    assert [cells[-1] for cells in results["durability"].tables["removal"].rows][::11] == [
        Decimal("0.878"),
        Decimal("0.336"),
    ]


def test_statistics_by_hand():
    tests = replace(generated("bar"), columns={"db": np.array([8.0, 10, 18]), "tau": np.array([12.0, 11, 7])})
    cells, _ = scoring.statistics("", tests, ["db"], {"db": {"max": "28.58"}}).rows
    assert cells == ["db (mm)", 8, 18, 12, 10, pytest.approx(28**0.5), pytest.approx(-1), Decimal("28.58")]


def test_the_printed_weights_give_the_networks_predictions(results):
    *units, output, low, high = np.array(
        [cells[1:] for cells in results["sheet"].tables["weights"].rows], dtype=float
    )
    units, trial = np.array(units), results["sheet"].findings.trials[LEARNER]["GA-BP, group 1"]
    scaled = 2 * (trial.X - low[:6]) / (high - low)[:6] - 1
    signal = np.tanh(scaled @ units[:, :6].T + units[:, 6]) @ units[:, 7] + output[6]
    assert low[7] + (signal + 1) / 2 * (high - low)[7] == pytest.approx(trial.predicted[0])


def test_no_default_sees_the_series_that_it_predicts():
    tests = generated("sheet")
    doubled = replace(
        tests, columns=tests.columns | {"Pu": tests.measured * np.where(tests.series == 0, 2, 1)}
    )
    before, after = (job.Job((table,), "quick", 0, Runner()) for table in (tests, doubled))
    before, after = (
        run.defaults([], run.holdouts(0.7, job.QUICK))["recommended"].unseen[0] for run in (before, after)
    )
    assert np.array_equal(before[tests.series == 0], after[tests.series == 0]) and not np.allclose(
        before, after
    )


def test_a_full_run_resumes_with_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setattr(job.Job, "repeats", lambda *_: job.QUICK)
    monkeypatch.setattr("frpbond.workflows.papers.masonry.NEURONS", (2, 3))
    tests, fitted, fit = [generated("masonry")], [], runner.Batch.fit
    monkeypatch.setattr(runner.Batch, "fit", lambda batch: fitted.append(1) or fit(batch))
    whole = run_paper("masonry", tests, size="full")
    batches = len(fitted)

    def interrupt(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_paper("masonry", tests, size="full", folder=tmp_path, runner=Runner(progress=interrupt))
    resumed = run_paper("masonry", tests, size="full", folder=tmp_path)
    assert len(fitted) == 2 * batches
    assert resumed.findings.formulas == whole.findings.formulas
    for name, table in whole.tables.items():
        np.testing.assert_equal(resumed.tables[name].table(), table.table())
    run_paper("masonry", tests, size="full", folder=tmp_path, seed=1)
    assert len(fitted) == 3 * batches


def test_the_bar_paper_says_which_inputs_it_lacks(results):
    assert "go without position, surface" in results["bar"].notes[1]
    assert [cells[0] for cells in results["bar"].tables["importance"].rows] == ["db", "fc", "c_db", "l_db"]


def test_durability_takes_the_factors_that_both_tables_give_and_that_vary():
    prior, target = sources.durability()
    blank = {"cfrp_elongation": np.full(len(target), np.nan)}
    steady = [replace(t, columns=t.columns | {"cycles": np.ones(len(t))}) for t in (prior, target)]
    factors, (note,) = usable_factors(steady[0], replace(target, columns=steady[1].columns | blank))
    assert set(usable_factors(prior, target)[0]) - set(factors) == {"cycles", "cfrp_elongation"}
    assert "cfrp_elongation" in note and "cycles" not in note


def test_the_shear_search_shrinks_with_the_table_unless_it_is_full():
    fits = {
        key: len(hidden) * runs
        for key in [("full", 500), ("default", 131), ("default", 500)]
        for hidden, runs in [search_size(*key)]
    }
    assert fits["full", 500] == 66_000 > fits["default", 131] > fits["default", 500]
    tests = generated("shear", 3)
    bands = modulus_bands(
        replace(tests, columns={"Ef": np.array([45, 60, 140]), "Ev": np.array([0, 99, 100])})
    )
    assert bands["Flexural bars"].tolist() == ["below 60 GPa", "60 to 100 GPa", "100 GPa or more"]
    assert bands["Stirrups"].tolist() == ["none", "60 to 100 GPa", "100 GPa or more"]


@pytest.mark.parametrize(
    ("series", "why"), [(None, "name no series"), (np.arange(60) // 50, "too few beside")]
)
def test_without_enough_series_specimens_are_held_out(series, why):
    result = run_paper("bar", [replace(generated("bar"), series=series)], size="quick")
    assert "MAPE %, unseen specimens" in result.table() and any(why in note for note in result.notes)


@given(st.lists(st.floats(-1e6, 1e6) | st.just(np.nan), max_size=8))
def test_a_tables_columns_hold_its_centres_and_spreads(runs):
    known = [value for value in runs if not np.isnan(value)]
    columns = ResultTable("", ["a", "b"], [[quartiles(runs), moments(runs)], [Decimal("1.50"), None]]).table()
    assert columns["a"] == [pytest.approx(np.median(known)) if known else None, 1.5]
    assert ("b, sd" in columns) == ("a, upper quartile" in columns) == (len(set(known)) > 1)


def test_bad_input():
    tests = generated("sheet")
    for name, tables, choices, words in [
        ("flexure", [], {}, "no paper 'flexure'"),
        ("sheet", [tests, tests], {}, "takes one table"),
        ("durability", [tests], {}, "prior tests and then the target tests"),
        ("sheet", [generated("sheet", 29)], {}, "at least 30"),
        ("sheet", [replace(tests, columns=tests.columns | {"Pu": np.ones(60)})], {}, "the same Pu"),
        ("sheet", [tests], {"size": "huge"}, "size is 'huge'"),
        ("sheet", [tests], {"seed": -1}, "seed is -1"),
    ]:
        with pytest.raises(InputError, match=words):
            run_paper(name, tables, **choices)


def test_the_substitutes_are_labelled(databases):
    found = {name: paper.substitute() for name, paper in PAPERS.items()}
    assert [len(tables[-1]) for tables in found.values()] == [1452, 1539, 225, 65, 131]
    assert all(
        tests.label.startswith(("substitute", "generated")) for tables in found.values() for tests in tables
    )
    assert "not masonry" in found["masonry"][0].label
