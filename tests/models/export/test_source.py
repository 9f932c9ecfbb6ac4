"""The Python and C files, run as their users would run them."""

import ast
import ctypes
import json
import math
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.models.catalogue import find_model
from frpbond.models.export import export_model
from frpbond.models.export.naming import Namer
from frpbond.models.export.python_file import HELPERS
from frpbond.models.tracing.syntax import wrapped

STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def python_function(model):
    module = {"__name__": "exported"}
    exec(export_model(model, "python"), module)
    return module["predict"]


def test_python_predicts_as_the_model_does(case):
    predict, rows = python_function(case.model), []
    parameters = dict(zip(case.model.inputs, predict.__code__.co_varnames, strict=False))
    for specimen in case.specimens:
        try:
            rows.append(tuple(predict(**{parameters[name]: x for name, x in specimen.items()}).values()))
        except ValueError as error:
            rows.append(str(error))
    case.check(rows)


def as_number(quantity, given):
    return float(given or "nan") if quantity.numbered else quantity.read(given)


@needs_cc
def test_c_compiles_cleanly_and_predicts_as_the_model_does(case, tmp_path):
    left_out = {"ft"} if case.model.predictor.form and case.model.problem.name == "sheet" else set()
    case = case._replace(
        specimens=[{n: x for n, x in s.items() if n not in left_out} for s in case.specimens]
    )
    quantities = [case.model.problem.quantity(name) for name in case.model.inputs if name not in left_out]
    export_model(case.model, "c", tmp_path / "model.c")
    command = ["cc", *STRICT, "-shared", "-fPIC", "model.c", "-o", "model.so", "-lm"]
    subprocess.run(command, cwd=tmp_path, check=True)
    function, rows = ctypes.CDLL(tmp_path / "model.so").frpbond_predict, []
    function.restype = ctypes.c_char_p
    for specimen in case.specimens:
        results = [ctypes.c_double(1), ctypes.c_double(1), ctypes.c_double(1), ctypes.c_int(1)]
        inputs = [ctypes.c_double(as_number(q, specimen.get(q.name))) for q in quantities]
        message = function(*inputs, *map(ctypes.byref, results))
        values = [None if math.isnan(result.value) else result.value for result in results]
        assert not message or values == [None, None, None, 0]
        rows.append(message.decode() if message else (*values[:3], bool(values[3])))
    case.check(rows)


def test_python_runs_alone_as_a_script(tmp_path):
    model = find_model("bar", "csa-s806")
    specimen = {"db": 16, "fc": 40, "Ef": 50, "l_db": 20, "c_db": 3, "position": "Top"}
    export_model(model, "python", tmp_path / "model.py")

    def run(**inputs):
        options = [f"--{name}={value}" for name, value in inputs.items()]
        command = [sys.executable, "-I", "-S", tmp_path / "model.py", *options]  # without site-packages
        return subprocess.run(command, capture_output=True, text=True)

    assert json.loads(run(**specimen).stdout)["predicted"] == pytest.approx(4.32486 / 1.3, rel=1e-5)
    refused = run(**specimen | {"position": "side"})
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "bottom or top" in refused.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bf": 300}, "wider than its block"),
        ({"Ef": 240_000}, "Ef must be 5 to 1000 GPa"),
        ({"Lf": math.nan}, "Lf must be"),
        ({"Lf": None}, "Lf must be"),
        ({"fc": "strong"}, "cannot be read"),
    ],
)
def test_python_names_what_is_wrong(change, message):
    specimen = {"bc": 200, "fc": 40.1, "bf": 100, "Ef": 240, "tf": 0.1178, "Lf": 150}
    with pytest.raises(ValueError, match=message):
        python_function(find_model("sheet", "chen-teng"))(**specimen | change)


@pytest.mark.parametrize("to", ["python", "c"])
def test_the_head_has_the_checksum_units_and_true_check_values(to):
    model = find_model("sheet")
    source = export_model(model, to)
    assert model.checksum in source
    assert re.search(r"Ef +\[GPa\].*accepted 5 to 1000 GPa; tested", source)
    block = source[source.index("Check values") : source.index("Cautions")]
    values = {name: float(text) for name, text in re.findall(r"(\w+)=([\d.]+)", block)}
    prediction = model.predict(**{name: values.get(name) for name in model.inputs})
    assert [prediction.predicted, prediction.lower] == pytest.approx([values["predicted"], values["lower"]])


def test_column_names_are_only_text_in_python(named):
    tree = ast.parse(export_model(named("fitted/custom/mars").model, "python"))
    about = ast.get_docstring(tree)
    assert '*/ """ \\' in about
    assert "强度" in about
    assert "\u202e" not in about
    assert {type(node) for node in tree.body[1:-1]} == {ast.Import, ast.ImportFrom, ast.FunctionDef}


@pytest.mark.parametrize("name", HELPERS)
def test_the_python_helpers_treat_every_float_as_numpy_does(name):
    module = {"math": math, **vars(math)}
    exec(HELPERS[name], module)
    reference = getattr(np, name.replace("asin", "arcsin"))
    values = [-math.inf, -1000.0, -3.0, -1.0, 0.0, 0.3, 1.0, 2.0, 1000.0, math.inf, math.nan]
    pairs = [(a, b)[: reference.nin] for a in values for b in values]
    with np.errstate(all="ignore"):
        expected = [reference(*pair) for pair in pairs]
    np.testing.assert_allclose([module[name](*pair) for pair in pairs], expected, rtol=1e-14)


@given(st.lists(st.text() | st.sampled_from(["x", "int", "lambda", "x_2", "M_PI", "exp"]), max_size=8))
def test_any_names_become_distinct_identifiers(texts):
    namer = Namer()
    names = [namer.like(text) for text in texts]
    assert len(set(names)) == len(texts)
    assert all(re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name) for name in names)
    compile(f"def f({', '.join(names)}): pass", "names", "exec")


def test_wrapping_changes_only_spaces():
    expression = "tanh(" + " + ".join(f"0.125 * x{i} / max(a, b)" for i in range(20)) + ") - 1"
    lines = wrapped(expression, 40)
    assert max(map(len, lines)) <= 40
    assert " ".join(line.strip() for line in lines) == expression


def test_an_equation_that_cannot_be_evaluated_is_refused():
    with pytest.raises(InputError, match="cannot be evaluated"):
        export_model(find_model("masonry", "accardi"), "c")
