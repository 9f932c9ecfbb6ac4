import ast
from pathlib import Path

import numpy as np
import pytest

import frpbond
from frpbond import InputError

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
