import ast
import doctest
import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest

import frpbond
from frpbond import InputError
from frpbond.cli.main import COMMANDS
from frpbond.learn import MARS

SHEET = {"bc": 200, "fc": 40.1, "bf": 100, "Ef": 240, "tf": 0.1178, "Lf": 150}


def test_results_take_the_shape_of_the_inputs():
    one = frpbond.predict("sheet", **SHEET)
    assert type(one.predicted) is float
    grid = frpbond.predict("sheet", **SHEET | {"Lf": np.linspace(150, 300, 3000), "bf": [[100], [50]]})
    assert grid.predicted.shape == grid.in_domain.shape == grid.equations["chen-teng"].shape == (2, 3000)
    assert grid.lower[0, 0] == pytest.approx(one.lower)
    assert grid.upper[1, -1] == pytest.approx(frpbond.predict("sheet", **SHEET | {"Lf": 300, "bf": 50}).upper)


def test_rows_may_be_counted_from_the_end():
    result = frpbond.predict("sheet", **SHEET | {"fc": [40, 120]})
    assert (result.unusual(-2), result.unusual(-1)) == ([], ["fc"])


@pytest.mark.parametrize(
    "change", [{"bf": 300}, {"Lf": [150, 0]}, {"Ef": 240_000}, {"fc": "high"}, {"lf": 1}, {"Lf": []}]
)
def test_bad_input_is_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        frpbond.predict("sheet", **SHEET | change)


@pytest.mark.filterwarnings("ignore:predicting y")
def test_a_fitted_formula_far_out_of_range_is_refused_not_returned():
    x = np.linspace(1, 2, 40)
    model = frpbond.train(
        "custom",
        {"x": x, "y": np.exp(x)},
        target="y",
        model="m5",
        settings={"log": True, "base": "none", "bounded": False},
    )
    with pytest.raises(InputError, match="too far"):
        model.predict(x=1e6)


def test_a_table_in_memory_is_read_as_its_file_is(examples, sheet_tests):
    table = {name: sheet_tests.columns[name] for name in ("bc", "fc", "bf", "tf", "Lf", "Pu")}
    table |= {"E_f [MPa]": 1000 * sheet_tests.columns["Ef"], "Series": sheet_tests.series, "remark": None}
    in_memory, on_file = (frpbond.train("sheet", tests) for tests in (table, examples / "sheet_tests.csv"))
    assert in_memory.card.series == 4
    assert in_memory.predict(**SHEET).lower == pytest.approx(on_file.predict(**SHEET).lower)
    with pytest.raises(InputError, match="equal length"):
        frpbond.train("sheet", table | {"fc": [30, 40]})


def test_one_test_calibrates():
    calibrated = frpbond.calibrate("sheet", SHEET | {"Pu": 30})
    assert (
        frpbond.predict("sheet", **SHEET).predicted
        < frpbond.predict("sheet", model=calibrated, **SHEET).predicted
        < 30
    )


@pytest.fixture
def tests(examples):
    return pandas.read_csv(examples / "sheet_tests.csv")


def test_a_notebook_goes_from_a_data_frame_to_an_export_by_top_level_names(tests, tmp_path):
    tests["adhesive"] = ["epoxy", "flexible"] * 20
    tests.loc[tests.adhesive == "flexible", "Pu"] *= 1.3

    comparison = frpbond.compare("sheet", tests, methods=["recommended", "chen-teng"], extra=["adhesive"])
    errors = comparison.to_frame().set_index("kind").mape
    assert errors["refitted"] < errors["shipped model"]
    model = frpbond.train("sheet", tests, model="mars", extra=["adhesive"])
    assert isinstance(model, frpbond.Model)
    explanation = frpbond.explain(model, tests)
    (effect,) = explanation.effects
    assert abs(np.log(effect.value)) == pytest.approx(np.log(1.3), abs=0.05)
    for result in (comparison, explanation, explanation.shapley):
        result.plot(tmp_path / "figure.svg")
        assert "<svg" in (tmp_path / "figure.svg").read_text()

    (tmp_path / "exported.py").write_text(frpbond.export(model, to="python"), encoding="utf-8")
    specimen = {"bc": 150, "fc": 35, "bf": 50, "Ef": 230, "tf": 0.167, "Lf": 150, "adhesive": "flexible"}
    exported = runpy.run_path(tmp_path / "exported.py")["predict"](**specimen)
    assert exported["predicted"] == pytest.approx(model.predict(**specimen).predicted)


def test_an_estimator_and_numpy_integers_make_a_model_that_can_be_saved(tests, tmp_path):
    model = frpbond.train(
        "sheet", tests, model=MARS(max_terms=np.int64(7)), seed=np.int64(3), folds=np.int32(2)
    )
    model.save(tmp_path / "model.json")
    loaded = frpbond.load(tmp_path / "model.json")
    assert (loaded.card.seed, loaded.predictor.estimator.max_terms) == (3, 7)
    assert loaded.predict(tests).predicted.tolist() == model.predict(tests).predicted.tolist()
    assert frpbond.load("sheet/recommended").checksum == frpbond.load("sheet").checksum


TAKE_A_TABLE = {
    "predict": lambda table, **more: frpbond.predict("sheet", table, **more),
    "train": lambda table, **more: frpbond.train("sheet", table, **more),
    "calibrate": lambda table, **more: frpbond.calibrate("sheet", table, **more),
    "compare": lambda table, **more: frpbond.compare("sheet", table, methods="chen-teng", **more),
    "explain": lambda table, **more: frpbond.explain("sheet", table, **more),
    "study": lambda table, **more: frpbond.study("sheet", table, repeats=2, **more),
}


@pytest.mark.parametrize("name", TAKE_A_TABLE)
def test_rows_are_chosen_and_inputs_supplied_by_keyword_and_the_result_says_so(tests, name):
    result = TAKE_A_TABLE[name](tests.drop(columns="bc"), where={"series": ["A", "B", "C"]}, bc="15cm")
    assert result.reading.rows == 30
    assert [given.name for given in result.reading.given] == ["bc"]


def test_every_result_is_brief_and_shows_as_a_table_with_its_text_escaped(tests):
    tests["<i>"] = ["<b>", "plain"] * 20
    model = frpbond.train("sheet", tests, extra="<i>")
    comparison, explanation = (
        frpbond.compare("sheet", tests, refit="none", by="<i>"),
        frpbond.explain(model, tests),
    )
    design = frpbond.design("sheet", load=8, gamma=1.25, solve="Lf", **SHEET | {"Lf": None})
    study = frpbond.study("sheet", tests, repeats=2)
    tables = [model.predict(tests), comparison, comparison.predictions, explanation, explanation.shapley]
    for result in (*tables, design, study):
        assert len(repr(result)) < 200
        html = result._repr_html_()
        assert html.count("<tr>") == 1 + min(len(result.to_frame()), 60)
        assert "<b>" not in html
        assert "<i>" not in html


def test_an_export_is_returned_or_written_and_never_over_its_model(tmp_path):
    assert frpbond.export("sheet", "c", tmp_path / "sheet.c") is None
    assert (tmp_path / "sheet.c").read_text(encoding="utf-8") == frpbond.export(frpbond.load("sheet"), to="c")
    frpbond.load("sheet").save(tmp_path / "model")
    with pytest.raises(InputError, match="also an input"):
        frpbond.export(tmp_path / "model", "c", tmp_path / "model")


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (lambda tests: frpbond.train("custom", tests), "target="),
        (lambda tests: frpbond.explain("sheet", removal=True), "removal=True"),
        (lambda tests: frpbond.compare("sheet", tests, reading={"decimal": ";"}), "decimal"),
        (lambda tests: frpbond.predict("sheet", model="mars", **SHEET), "train"),
        (lambda tests: frpbond.export("sheet", to="excel"), "path"),
    ],
)
def test_a_message_names_the_keyword_and_no_flag(tests, call, keyword):
    with pytest.raises(InputError, match=keyword) as refusal:
        call(tests)
    assert " --" not in f" {refusal.value}".replace("`", " ")


def test_each_command_has_a_function_and_each_name_an_example():
    assert set(COMMANDS) - {"audit", "data"} < set(frpbond.__all__)
    for name in set(frpbond.__all__) - {"InputError", "nearest"}:  # its example needs the databases
        assert doctest.DocTestParser().get_examples(inspect.getdoc(getattr(frpbond, name))), name


def test_nothing_heavy_is_imported_before_it_is_needed():
    program = f"""
import sys, frpbond
assert "numpy" not in sys.modules
[getattr(frpbond, name) for name in frpbond.__all__]
frpbond.predict("sheet", **{SHEET})._repr_html_()
print(*{{"scipy", "matplotlib", "pandas", "frpbond.workflows"}} & set(sys.modules))
"""
    root = Path(frpbond.__file__).parent.parent
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root).split() == []


def test_imports_run_one_way():
    """Only a result's own methods, such as `plot`, reach up, and only when they are called."""
    layers = ["cli", "report", "workflows", "models", "tables", "problems", "evaluate", "equations", "learn"]
    root = Path(frpbond.__file__).parent
    for depth, layer in enumerate(layers):
        for path in (root / layer).rglob("*.py"):
            statements = ast.parse(path.read_text(encoding="utf-8")).body
            outside_classes = [s for s in statements if not isinstance(s, ast.ClassDef)]
            for node in ast.walk(ast.Module(outside_classes, [])):
                if isinstance(node, ast.ImportFrom):
                    assert not (node.module or "").startswith(
                        tuple(f"frpbond.{up}" for up in layers[:depth])
                    ), path


def test_the_nearest_tests_are_like_the_specimen(databases):
    plain = frpbond.predict("shear", bw=200, d=250, a_d=3, fc=40, rho_f=0.012, Ef=50)
    frame = frpbond.nearest(plain, count=4).to_frame()
    assert frame.rho_v.tolist() == [0] * 4
    assert frame.distance.is_monotonic_increasing


def test_a_frames_index_and_numbered_categories_keep_their_meaning(examples):
    tests = pandas.read_csv(examples / "sheet_tests.csv")
    tests["grade"] = pandas.Categorical([1, 2, 3, 1] * 10)
    tests.loc[tests.grade == 2, "Pu"] *= 0.6
    model = frpbond.train("sheet", tests.set_index("series"), extra=["grade"])
    assert model.card.series == 4

    specimen = {"bc": 150, "fc": 35, "bf": 50, "Ef": 230, "tf": 0.167, "Lf": 150}
    one, two, absent = model.predict(**specimen, grade=np.array([1.0, 2.0, np.nan])).predicted
    assert two == model.predict(**specimen, grade="2").predicted == pytest.approx(0.6 * one, rel=0.15)
    assert two < absent
    assert any("grade" in text for text in model.predict(**specimen).assumptions())
    with pytest.raises(InputError, match="1, 2 or 3"):
        model.predict(**specimen, grade=0)

    some = tests[tests.Lf > tests.Lf.median()]
    assert model.predict(some).to_frame().Lf.equals(some.Lf.astype(float))
