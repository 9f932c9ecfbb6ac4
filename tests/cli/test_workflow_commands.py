import csv
import json
from pathlib import Path

import pytest

from frpbond.models.predictors.learned import ESTIMATORS

SPECIMEN = "--bc 150 --fc 35 --bf 50 --Ef 230 --tf 0.167"
QUICK = {"backprop": "epochs=300", "lm": "epochs=30", "bayes": "epochs=30", "maml": "epochs=100"}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_estimator_trains_on_a_custom_table_and_predicts_from_flags(command, examples, name):
    quick = ["--set", QUICK[name]] if name in QUICK else []
    command(f"train custom --target y --model {name} --folds 2 -o m.json", examples / "custom.csv", *quick)
    result = json.loads(command("predict custom --model m.json --x1 8 --x2 3 --x3 5 --json"))
    assert result["predicted"] == pytest.approx(16, abs=2.5)  # 5 + 2 (8 - 4) + 3 sin(3 / 2)
    assert result["lower"] < result["predicted"] < result["upper"]


def test_training_reports_its_error_beside_chen_tengs(command, examples):
    text = command("train sheet -o m.json", examples / "sheet_tests.csv")
    assert "unseen series, 4-fold" in text
    assert "chen-teng, as published" in text
    assert "made for sheet, not bar" in command("predict bar --model m.json", status=2)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--model nonesuch", "choose from"),
        ("--set hidden=3", "no setting 'hidden'"),
        ("--model lm --set hidden=abc", "hidden must be"),
        ("--model lm --set hidden=1000x1000", "limit"),
        ("--model backprop --set learning_rate=1e9 --set optimizer=gd", "diverge"),
        ("--folds 1", "at least 2"),
        ("--seed -1", "whole number"),
        ("--target load", "--column Pu=load"),
    ],
)
def test_bad_training_options_are_refused(command, examples, words, named):
    assert named in command(f"train sheet -o m.json {words}", examples / "sheet_tests.csv", status=2)
    assert not Path("m.json").exists()


def test_durability_trains_on_single_exposures_and_adapts_to_coupled_ones(command, examples):
    single, coupled = (examples / f"durability_{kind}.csv" for kind in ("single", "coupled"))
    command("train durability --model maml --set epochs=50 --set hidden=8x8 --folds 2 -o meta.json", single)
    for method in ("bayes", "maml --set frozen=1"):
        card = json.loads(
            command(f"calibrate durability --model meta.json --method {method} -o c.json --json", coupled)
        )
        after, before = card["accuracy"]
        assert after["mape"] < before["mape"] / 1.5
    assert len(json.loads(command("predict durability --model c.json --json", coupled))["predicted"]) == 65


def test_compare_writes_a_table_and_plots(command, examples):
    text = command("compare sheet --refit m5 -o scores.csv --plot p.svg", examples / "sheet_tests.csv")
    assert text.index("Shipped model") < text.index("Refitted") < text.index("Design equation")
    rows = {row["method"]: row for row in csv.DictReader(Path("scores.csv").read_text().splitlines())}
    assert 1.12 < float(rows["chen-teng"]["mean_ratio"]) < 1.26  # as the table was generated
    assert Path("p.svg").stat().st_size > 10_000


def test_explain_prints_the_card_of_a_shipped_model(command):
    text = command("explain shear/bayes")
    assert all(
        word in text for word in ("Credit", "Seed", "Recipe", "Tested range", "substitute", "unseen series")
    )
    assert command("explain shear --model bayes") == text


def test_explain_with_tests_removes_factors_and_draws(command, examples):
    result = json.loads(command("explain sheet --removal --plot e.png --json", examples / "sheet_tests.csv"))
    assert result["removal"][-1]["rmse"] > result["removal"][0]["rmse"]
    assert Path("e.png").exists()
    assert "needs tests" in command("explain sheet --removal", status=2)


def test_design_prints_an_answer_that_carries_the_load(command):
    for units in ("si", "us"):
        words = command(
            f"design sheet --no-minimum --load 6kN --gamma 1.25 {SPECIMEN} --units {units}"
        ).split()
        assert words[:3] == ["Least", "Lf", "="]
        lower = json.loads(command(f"predict sheet {SPECIMEN} --Lf {words[3]}{words[4]} --json"))["lower"]
        assert 6 <= lower / 1.25 < 6.01


def test_a_study_saves_itself_and_resumes(command, examples):
    words = "study sheet --model elm --grid hidden=2:4:2 --grid ridge=0.1,1 --repeats 3 --workers 1"
    first = command(words, examples / "sheet_tests.csv", "--plot", "s.png", "-o", "s.csv")
    (saved,) = Path().glob("study-*.jsonl")
    content = saved.read_bytes()
    assert content.count(b"\n") == 1 + 4 * 3
    assert command(words, examples / "sheet_tests.csv") == first
    assert saved.read_bytes() == content
    refusal = command(words, examples / "sheet_tests.csv", "--seed", 1, "--study-file", saved, status=2)
    assert "other seed" in refusal


def test_the_audit_passes_and_can_fail(command, monkeypatch, tmp_path):
    from frpbond.audit import models

    assert "11 passed and 0 failed" in command("audit --only models")
    changed = tmp_path / "sheet-recommended.json"
    changed.write_text(models.shipped_files()[0].read_text().replace('"edge": ', '"edge": 1'))
    monkeypatch.setattr(models, "shipped_files", lambda: [changed])
    with pytest.raises(SystemExit) as stop:
        command("audit --only models")
    assert stop.value.code == 1


def test_custom_columns_may_be_named_like_options(command):
    Path("t.csv").write_text("sheet,X,x,y\n" + "".join(f"{i % 7},{i % 5},{i},{2 * i}\n" for i in range(40)))
    command("train custom t.csv --target y --model mars -o m.json")
    Path("new.csv").write_text("sheet\n3\n")
    result = json.loads(command("predict custom new.csv --model m.json --X 1 --x 12 --json"))
    assert result["predicted"] == pytest.approx([24])


@pytest.mark.parametrize("words", ["compare sheet --json", "study sheet --json", "predict sheet --nearest"])
def test_csv_on_standard_output_is_mixed_with_nothing_else(command, examples, words):
    refusal = command(f"{words} -o -", examples / "sheet_tests.csv", status=2)
    assert "both write to standard output" in refusal


@pytest.mark.parametrize("models", ["elm,recommended", "recommended,elm"])
def test_a_study_refuses_too_few_tests_for_any_of_its_models(command, examples, models):
    Path("few.csv").write_text("\n".join((examples / "sheet_tests.csv").read_text().splitlines()[:13]))
    assert "too few to train elm" in command(f"study sheet few.csv --model {models} --workers 1", status=2)
