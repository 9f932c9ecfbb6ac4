import csv
import json
from pathlib import Path

import numpy as np
import pandas
import pytest

import frpbond
from frpbond.evaluate import metrics
from frpbond.evaluate.splits import replicate_groups, series_folds


@pytest.fixture
def tests(examples):
    return pandas.read_csv(examples / "sheet_tests.csv")


def test_shapley_values_of_a_linear_model_are_its_slopes_times_the_distance_from_the_mean():
    table = pandas.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["a", "b", "c"])
    table["y"] = 2 * table.a - 3 * table.b + 0.1 * np.sin(np.arange(40) * 7)
    model = frpbond.train("custom", table, target="y", model="m5")
    shapley = frpbond.explain(model, table).shapley
    expected = (table[["a", "b", "c"]] - table[["a", "b", "c"]].mean()) * [2, -3, 0]
    assert shapley.values == pytest.approx(expected.to_numpy(), abs=0.1)
    assert shapley.to_frame().predicted.to_numpy() == pytest.approx(model.predict(table).predicted)


@pytest.mark.parametrize(
    "name", ["sheet", "sheet/ga-bp", "sheet/chen-teng", "bar", "shear", "shear/bayes", "masonry"]
)
def test_every_shipped_kind_is_explained_without_tests(name):
    explanation = frpbond.explain(name)
    probe = explanation.probe
    assert explanation.shapley.table()["predicted"] == pytest.approx(probe.predict(probe.rows))
    assert np.abs(explanation.effect).sum() == pytest.approx(1)


def test_a_test_outside_an_equations_limits_gets_no_shapley_values(tests):
    explanation = frpbond.explain("sheet/dai", tests)
    assert explanation.notes[-1].startswith("Unconfirmed")
    predicted = explanation.shapley.table()["predicted"]
    expected = frpbond.predict("sheet", tests).equations["dai"]
    assert np.isnan(expected).any()
    assert predicted == pytest.approx(expected, nan_ok=True)


def test_base_and_correction_are_shown_apart():
    generator = np.random.default_rng(0)
    specimens = {"bc": 200, "bf": 50, "Ef": 230, "tf": 0.167, "Lf": 200, "fc": generator.uniform(20, 60, 200)}
    load = frpbond.predict("sheet", **specimens).predicted * np.where(abs(specimens["fc"] - 40) < 6, 0.7, 1)
    table = specimens | {"Pu": load * generator.lognormal(0, 0.02, 200)}
    model = frpbond.train("sheet", table, model="mars", folds=2)
    explanation, terms = frpbond.explain(model, table), model.predict(table).terms
    assert explanation.correction == pytest.approx(terms["correction"])
    response = explanation.responses["fc"]
    assert (np.diff(response.base[0]) >= 0).all()
    assert (response.curves[0] / response.base[0]).min() < 0.85
    assert "base" not in frpbond.explain("sheet").table()


def test_a_category_gets_an_effect_and_a_shapley_value_but_no_sensitivity(tests):
    tests["primer"] = np.where(tests.index % 2, "no", "yes")
    tests["Pu"] *= np.where(tests.primer == "no", 0.7, 1)
    explanation = frpbond.explain(frpbond.train("sheet", tests, model="elm", extra="primer"), tests)
    row = explanation.to_frame().set_index("input").loc["primer"]
    assert np.isnan(row.sensitivity)
    assert row.effect > 0.1
    assert (
        np.sign(explanation.shapley.table()["shapley_primer"]) == np.where(tests.primer == "no", -1, 1)
    ).all()
    assert "primer" in str(explanation.effects[0]) in "".join(explanation.remarks())


@pytest.mark.parametrize("method", ["bayes", "maml"])
def test_removal_repeats_the_transfer_in_each_fold(examples, method):
    settings = {"epochs": 30, "hidden": (8,)}
    single = examples / "durability_single.csv"
    earlier = frpbond.train("durability", single, model="maml", settings=settings, folds=2, force=True)
    coupled = pandas.read_csv(examples / "durability_coupled.csv")[:24]

    def transfer(table):
        return frpbond.calibrate("durability", table, model=earlier, method=method, settings=steps)

    steps = {"epochs": 5} if method == "maml" else None
    explanation = frpbond.explain(transfer(coupled), coupled, removal=True)
    inputs = {q.name: explanation.tests[q.name] for q in earlier.problem.inputs}
    predicted = np.empty(len(coupled))
    for training, test in series_folds(replicate_groups(inputs), 5):
        predicted[test] = transfer(coupled.iloc[training]).predict(coupled.iloc[test]).predicted
    assert explanation.removal["mape"][0] == pytest.approx(metrics.mape(coupled.Pu, predicted))
    assert len(explanation.removal["removed"]) == len(explanation.names)


def test_the_command_writes_every_tests_shapley_values(command, examples):
    result = json.loads(command("explain sheet --shapley s.csv --json", examples / "sheet_tests.csv"))
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    for measures in result["inputs"]:
        values = [float(row[f"shapley_{measures['input']}"]) for row in rows]
        assert np.abs(values).mean() == pytest.approx(measures["shapley"])
    assert "name a file" in command("explain sheet --shapley t.csv", status=2)


def test_a_model_with_no_value_at_the_specimens_still_shows_its_card(command, examples):
    text = command("explain bar/aci-440")
    assert "Tested range" in text
    assert "has no value at typical specimens" in text
    assert "has no value" in command("explain bar/aci-440 --plot p.png", status=2)


def test_a_flag_supplies_an_input_for_a_model_named_in_any_way(command, tests):
    tests.drop(columns="bc").to_csv("t.csv", index=False)
    frpbond.load("sheet").save("m.json")
    names = ("sheet", "sheet/recommended", "m.json", "sheet --model m.json")
    assert len({command(f"explain {name} t.csv --bc 200") for name in names}) == 1
    assert "already names a model" in command("explain m.json --model ga-bp", status=2)


def test_too_many_inputs_go_without_shapley_values(monkeypatch):
    monkeypatch.setattr("frpbond.workflows.explain.MAX_INPUTS", 5)
    monkeypatch.setattr("frpbond.workflows.explain.shapley.MAX_INPUTS", 5)
    explanation = frpbond.explain("sheet")
    assert list(explanation.table()) == ["input", "sensitivity", "effect"]
    with pytest.raises(frpbond.InputError, match="at most 5 inputs"):
        explanation.shapley.table()
