import csv
import json
from pathlib import Path

import numpy as np
import pandas
import pytest

import frpbond
from frpbond import InputError
from frpbond.evaluate import metrics
from frpbond.evaluate.resampling import bootstrap_interval
from frpbond.tables.databases import literature

DIRECT = {
    "mean_ratio": metrics.mean_test_over_predicted,
    "cov": metrics.cov_test_over_predicted,
    "overpredicted": metrics.share_overpredicted,
    "mape": metrics.mape,
    "rmse": metrics.rmse,
    "r2": metrics.r2,
}


@pytest.fixture
def tests(examples):
    """40 generated tests in 4 series."""
    return pandas.read_csv(examples / "sheet_tests.csv")


def test_scores_and_intervals_equal_the_direct_ones(tests):
    comparison = frpbond.compare("sheet", tests.drop(columns="series"), methods="dai")
    assert comparison.grouping.count == 20
    (entry,) = comparison.entries
    known = np.isfinite(entry.predicted)
    assert 0 < entry.tests == known.sum() < 40  # it applies to long bonds only
    test, predicted = comparison.measured[known], entry.predicted[known]
    for name, metric in DIRECT.items():
        assert entry.scores[name][0] == pytest.approx(metric(test, predicted))
    direct = bootstrap_interval(
        lambda rows: metrics.mape(test[rows], predicted[rows]), comparison.grouping.labels[known]
    )
    assert entry.scores["mape"][1:] == pytest.approx(direct, rel=0.03)


@pytest.mark.parametrize(
    ("choice", "titles"),
    [
        ({"methods": "chen-teng, mars"}, ["mars (refitted)", "chen-teng"]),
        ({"methods": ["recommended"]}, ["recommended", "recommended (refitted)"]),
        ({"methods": ["recommended", "mars"], "refit": "none"}, ["recommended"]),
        ({"methods": "chen-teng", "refit": ["m5"]}, ["m5 (refitted)", "chen-teng"]),
        ({"methods": "ga-bp", "refit": [], "models": {"ga-bp": "dai"}}, ["ga-bp (your model)", "ga-bp"]),
    ],
)
def test_methods_can_be_chosen(tests, choice, titles):
    assert [entry.title for entry in frpbond.compare("sheet", tests, **choice).entries] == titles


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"methods": "chen_teng"}, "did you mean chen-teng"),
        ({"methods": "mars", "refit": "none"}, "nothing to compare"),
        ({"refit": "marz"}, "no model 'marz'"),
        ({"beta": 38}, "1 to 6"),
        ({"beta": float("nan")}, "1 to 6"),
        ({"seed": -1}, "whole number"),
        ({"models": ["lab.json"]}, "a name"),
    ],
)
def test_bad_choices_are_refused(tests, choice, message):
    with pytest.raises(InputError, match=message):
        frpbond.compare("sheet", tests, **choice)


def test_a_held_out_prediction_comes_from_a_fit_to_the_other_series(tests):
    written = frpbond.compare("sheet", tests, methods="recommended").predictions.to_frame()
    assert written.groupby(tests.series).fold.nunique().eq(1).all()
    held_out = tests.series == "B"
    expected = frpbond.train("sheet", tests[~held_out]).predict(tests[held_out]).predicted
    assert written["recommended (refitted)"][held_out].to_numpy() == pytest.approx(expected)
    assert written.measured.tolist() == tests.Pu.tolist()


def test_a_group_is_scored_as_if_it_were_alone(tests):
    tests["resin"] = np.where(tests.index % 3, "epoxy", "mortar")
    table = frpbond.compare("sheet", tests, methods="chen-teng,dai", by="resin", beta=3).to_frame()
    assert table.group.unique().tolist() == ["(all)", "mortar", "epoxy"]
    alone = frpbond.compare("sheet", tests, methods="chen-teng,dai", where={"resin": "mortar"}).to_frame()
    scores = ["tests", *DIRECT, "mape_low"]
    grouped = table[table.group == "mortar"].set_index("method").loc[alone.method, scores]
    assert grouped.to_numpy(float) == pytest.approx(alone[scores].to_numpy(float))


def test_the_resistance_factor_follows_bias_and_index(tests):
    def factor(table, beta):
        return frpbond.compare("sheet", table, methods="chen-teng", beta=beta).entries[0].resistance_factor

    assert factor(tests, 4.3) < factor(tests, 3.8) < factor(tests, 3)
    assert factor(tests.assign(Pu=tests.Pu / 2), 3.8) == pytest.approx(factor(tests, 3.8) / 2)
    values = frpbond.predict("sheet", tests, model="chen-teng").predicted
    assert (factor(tests, 3.8) * values < tests.Pu).all()


def test_an_extra_column_reaches_refitted_models_and_a_model_keeps_its_own_codes(tests):
    tests["resin"] = np.where(tests.index % 2, "b", "c")
    tests["Pu"] *= np.where(tests.resin == "b", 0.6, 1)
    plain, extended = (
        frpbond.compare("sheet", tests, methods="none", refit="recommended", extra=extra).entries[0]
        for extra in ([], ["resin"])
    )
    assert extended.scores["mape"][0] < plain.scores["mape"][0] / 1.5

    model = frpbond.train("sheet", tests, extra="resin")
    with pytest.raises(InputError, match=r"extra=\['resin'\]"):
        frpbond.compare("sheet", tests, methods="none", models={"mine": model})
    expected = model.predict(tests).predicted
    tests.loc[0, "resin"] = "a"  # which renumbers the others
    comparison = frpbond.compare("sheet", tests, methods="none", models={"mine": model}, extra="resin")
    assert comparison.entries[0].predicted[1:] == pytest.approx(expected[1:])
    assert any("has not met resin = a" in note for note in comparison.notes)
    assert any("flatter" in note for note in comparison.notes)


def test_kinds_of_equation_stand_apart_and_unconfirmed_ones_are_marked(tests):
    comparison = frpbond.compare("sheet", tests, refit="none")
    equations = {equation.name: equation for equation in comparison.problem.equations}
    rows = comparison.to_frame().query("method in @equations")
    assert rows.kind.tolist() == [f"{equations[name].basis} equation" for name in rows.method]
    assert rows.kind.nunique() >= 3
    marked = {name for name in rows.method if f"| {name}† |" in comparison.to_markdown()}
    assert marked == {name for name in rows.method if equations[name].unconfirmed} != set()


def test_it_says_when_the_tests_are_too_few_for_a_model(tests):
    comparison = frpbond.compare("sheet", tests[:8])
    assert [entry.name for entry in comparison.entries if entry.kind == "refitted"] == ["recommended"]
    assert any("too few to refit backprop" in note for note in comparison.notes)
    assert np.isnan(frpbond.compare("sheet", tests[:1]).entries[0].scores["mape"][1])


def test_it_says_when_tests_stand_in_the_literature(tests, databases):
    tests = tests.drop(columns=["name", "series"])
    published = pandas.DataFrame(literature("sheet").columns)[tests.columns][:7]
    mixed, own = (
        frpbond.compare("sheet", table, methods="ga-bp,dai", refit="none", beta=3.8)
        for table in (pandas.concat([published, tests]), tests)
    )
    assert any(note.startswith("7 of these tests already stand") for note in mixed.notes)
    assert mixed.table()["fitted_to"].tolist() == [7, 0]
    assert "| ga-bp\\* |" in mixed.to_markdown()
    assert "best being dai" in repr(mixed)
    assert mixed.entries[0].resistance_factor == pytest.approx(own.entries[0].resistance_factor, rel=0.002)


def test_it_says_when_it_cannot_tell(tests, monkeypatch, tmp_path):
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path))
    assert any("frpbond data fetch" in note for note in frpbond.compare("sheet", tests, refit="none").notes)


def test_the_command_writes_predictions_beside_the_tests_and_a_table_for_a_paper(command, examples):
    words = "compare sheet --methods chen-teng,m5 --by series --beta --predictions p.csv -o t.tex --json"
    result = json.loads(command(words, examples / "sheet_tests.csv"))
    rows = list(csv.DictReader(Path("p.csv").read_text().splitlines()))
    assert rows[0]["name"] == "A1a"
    errors = [abs(float(row["m5 (refitted)"]) / float(row["Pu"]) - 1) for row in rows]
    assert 100 * np.mean(errors) == pytest.approx(result["methods"][0]["mape"])
    assert 100 * np.mean(errors[:10]) == pytest.approx(result["groups"]["A"][0]["mape"])
    line = next(line for line in Path("t.tex").read_text().splitlines() if line.startswith("m5 &"))
    assert f"& {result['methods'][0]['mape']:.1f} $\\pm$" in line
    assert line.endswith(f"& {result['methods'][0]['resistance_factor']:.2f} \\\\")
    assert result["reading"]["rows"] == 40


@pytest.mark.parametrize(
    "words", ["--predictions - -o -", "--predictions - --json", "--plot p.pdf --width 5"]
)
def test_the_command_refuses_before_it_works(command, examples, words):
    command(f"compare sheet {words}", examples / "sheet_tests.csv", status=2)
    assert not list(Path().iterdir())
