"""The page is read back as a reviewer would read it: every formula shown is worked out again from its MathML."""

import base64
import math
import re
import unicodedata
from xml.etree import ElementTree

import numpy as np
import pytest

from frpbond import __version__
from frpbond.errors import InputError
from frpbond.models.catalogue import find_model
from frpbond.models.tracing import Graph, row
from frpbond.problems import get_problem
from frpbond.problems.custom import custom_problem
from frpbond.problems.generated import durability_tables
from frpbond.report.calculation import MAX_SPECIMENS, write_calculation
from frpbond.report.mathml import symbol
from frpbond.report.working import Working, equation_working, form_working
from frpbond.workflows.calibrate import calibrate
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.train import train

SHEET = {"bc": 200, "fc": 40.1, "bf": 100, "Ef": 240, "tf": 0.1178, "Lf": 150}
MASONRY = {"bm": 250, "fut": 2, "bp": 50, "Ep": 230, "tp": 0.33, "lb": 150}
BAR = {"db": 16, "fc": 40, "Ef": 50, "l_db": 20, "c_db": 3}
BEAM = {"bw": 200, "d": 300, "a_d": 3, "fc": 40, "rho_f": 0.015, "Ef": 50}
SPECIMENS = [
    ("sheet", SHEET),
    ("sheet", SHEET | {"Lf": 30, "bf": 25, "ft": 2.5, "layup": "precured", "confidence_factor": 1.2}),
    ("masonry", MASONRY),
    ("masonry", MASONRY | {"lb": 400, "bp": 20}),
    ("bar", BAR),
    ("bar", BAR | {"db": 25, "position": "top", "surface": "ribbed", "fibre": "aramid", "rib_height": 6}),
    ("shear", BEAM),
    ("shear", BEAM | {"a_d": 1.5, "rho_v": 0.0047, "Ev": 45, "fv": 700}),
]

SIGNS = {"−": "-", "×": "*", "\u2062": "*", "\u2061": "", "≤": "<=", "≥": ">=", "=": "==", "≠": "!="}
FUNCTIONS = {
    **vars(math),
    "ln": math.log,
    "arcsin": math.asin,
    "min": min,
    "max": max,
    "abs": abs,
    "π": math.pi,
}


def as_python(element):
    """What a piece of MathML says, with no knowledge of how it was made."""
    parts, text = [as_python(child) for child in element], (element.text or "").replace("\u00a0", " ")
    match element.tag:
        case "mn":
            return text.replace("−", "-").replace("\u202f", "")
        case "mo":
            return SIGNS.get(text, text)
        case "mtext" if choice := re.fullmatch(" is (.*) ", text):
            return f" == {choice[1]!r} "
        case "mi" | "mtext":
            return "lambda_" if text == "lambda" else text
        case "msub":
            return "_".join(parts).replace(",", "_")
        case "mfrac":
            return "(({}) / ({}))".format(*parts)
        case "msup":
            return "{} ** ({})".format(*parts)  # the base needs the brackets that a reader would need
        case "msqrt":
            return f"sqrt({' '.join(parts)})"
        case "mtable":
            return " else ".join(parts).replace("otherwise", "")
    return " ".join(part for part in parts if part != "{")


def key(name):
    return unicodedata.normalize("NFKC", as_python(ElementTree.fromstring(symbol(name))))


def read_working(html, given):
    """Work through each line in symbols and in numbers. Returns the last value."""
    known = {key(name): value for name, value in given.items()}
    assert len(known) == len(given)
    items = ElementTree.fromstring(html.replace("<wbr>", ""))
    for label, line in zip(items[::2], items[1::2], strict=True):
        values = {}
        for stage in ("symbols", "numbers", "value"):
            if (span := line.find(f".//span[@class='{stage}']")) is not None:
                values[stage] = eval(as_python(span).strip().removeprefix("=="), FUNCTIONS, known)
        assert all(x == pytest.approx(values["value"], rel=5e-4) for x in values.values()), as_python(line)
        assert as_python(label) not in known
        known[as_python(label)] = result = values.get("symbols", values["value"])
    return result


@pytest.mark.parametrize(("name", "inputs"), SPECIMENS)
def test_every_equation_shown_gives_the_value_computed(name, inputs):
    problem = get_problem(name)
    specimen, worked = problem.prepare(inputs), 0
    for equation in problem.equations:
        outcome = problem.evaluate(equation, specimen)
        if not outcome.reason():
            given = {symbol: float(x[0]) for symbol, x in problem.arguments(equation, specimen).items()}
            given |= {q.name: inputs.get(q.name) for q in problem.inputs if q.choices and q.name in given}
            shown = read_working(equation_working(problem, equation, specimen).html(), given)
            assert shown == pytest.approx(outcome.value[0] * (1 if name == "bar" else 1000), rel=1e-9)
            worked += 1
    assert worked > len(problem.equations) / 2


@pytest.mark.parametrize(("name", "inputs"), [case for case in SPECIMENS if case[0] != "masonry"])
def test_the_recommended_formula_shown_gives_the_prediction(name, inputs):
    model = find_model(name)
    prediction, form = model.predict(**inputs), model.predictor.form
    given = {name: float(prediction.columns[name][0]) for name in form.inputs}
    given |= {name: value for name, value in form.stand_ins.items() if math.isnan(given[name])}
    shown = read_working(
        form_working(model.predictor.form, model.predictor, prediction.columns).html(), given
    )
    assert shown == pytest.approx(prediction.predicted, rel=2e-4)  # fitted constants are shown rounded


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: x - (y - 1) - -y + x * -y,
        lambda x, y: y**2 + (-x) ** 2 - x**2 + (x * y) ** 3 + (x**0.5) ** 3,
        lambda x, y: 2.5e-7 * x + (1e-6 * x) ** 0.5 + x ** (-2 / 3) + x * np.pi**2 + 3 * np.pi / 4 * y,
        lambda x, y: np.expm1(x) * np.log1p(x - y) + abs(y) * (x + y) - np.where(x > y, x - y, y) * 2,
    ],
)
def test_brackets_and_signs_keep_their_meaning(function):
    graph = Graph()
    given = {graph.input("x"): 1.75, graph.input("y"): -0.5}
    html = Working(given, {"z": function(*map(row, given)).node}, {}, {}).html()
    assert read_working(html, {"x": 1.75, "y": -0.5}) == pytest.approx(function(1.75, -0.5), rel=1e-9)


@pytest.fixture
def page(tmp_path):
    def written(prediction, units="si"):
        write_calculation(tmp_path / "calc.html", prediction, units)
        return (tmp_path / "calc.html").read_text(encoding="utf-8")

    return written


def pictures(html):
    return [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall('base64,(.*?)"', html)]


def test_the_sheet_has_all_that_a_reviewer_needs(page, databases):
    model = find_model("sheet")
    prediction = model.predict(**SHEET | {"Lf": 50})
    html = page(prediction)
    wanted = [f"{value:#.4g} kN" for value in (prediction.predicted, prediction.lower, prediction.upper)]
    wanted += [model.checksum, __version__, model.card.summary(), "no member check", "governing code decides"]
    wanted += ["bonded length", "ft = 0.395 fc^0.55", "The nearest tests", model.card.credit]
    assert [text for text in wanted if text not in html] == []
    _, mean, design, left_out = re.split("Mean-value equations|Design equations|Equations left out", html)
    assert re.search(r"Chen and Teng</h3>((?!</header>).)*16\.67 kN", mean, re.DOTALL)
    assert "<h3>CNR-DT 200" in design
    assert "<h3>CNR-DT 200" not in mean
    assert re.search("Maeda.*?Lf = 50 mm is below Le", left_out)
    methods, curve = ("".join(picture.itertext()) for picture in pictures(html))
    assert "16.67" in methods
    assert "Lf (mm)" in curve
    assert not re.search(r"<script|<link|href=|src=\"(?!data:)|url\(", html)


def test_without_the_databases_it_says_how_to_get_them(page, monkeypatch, tmp_path):
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path))
    assert "frpbond data fetch" in page(find_model("shear").predict(**BEAM))


def test_a_few_specimens_have_a_section_each_in_us_units(page):
    prediction = find_model("bar", "pso-elm").predict(**BAR | {"db": ["0.5in", "2in"]})
    _, first, second = page(prediction, "us").split('<div class="specimen">')
    assert f"{prediction.predicted[0] * 145.0377:.4g}" in first
    assert "<b>0.5</b>" in first
    assert "This is an extrapolation: db" in second


def test_a_bare_equation_is_unvalidated_beside_the_spread_of_the_others(page):
    html = page(find_model("masonry").predict(**MASONRY))
    assert re.search("unvalidated.*No tests support fractiles.*equations spread from", html)
    assert "5% fractile" not in html


def test_a_design_equation_is_not_called_a_median(page):
    html = page(find_model("shear", "aci-440").predict(**BEAM))
    assert "Design value" in html
    assert "Median" not in html


def test_a_calibrated_model_shows_the_correction_and_what_it_corrects(page):
    model = find_model("sheet")
    tests = model.problem.prepare(SHEET | {"Lf": [100, 150, 200]})
    prediction = calibrate(model, tests | {"Pu": np.array([27.0, 29.0, 30.0])}).predict(**SHEET)
    html = page(prediction)
    assert f"from {model.predict(**SHEET).predicted:#.4g} kN to {prediction.predicted:#.4g} kN" in html
    assert "Its median, with" in html


def test_durability_has_a_sheet(page):
    tests = durability_tables()[1]
    problem = get_problem("durability")
    model = train(problem, tests.columns, tests.series, Recipe("elm"), folds=2, data="generated tests")
    html = page(model.predict(**{q.name: tests.columns[q.name][0] for q in problem.inputs}))
    assert "generated tests" in html
    assert "cycles" in "".join(pictures(html)[0].itertext())


def test_users_text_stays_text(page):
    names = ["<script>alert(1)</script>", '强度 $x_$ "&\x01']
    columns = dict(zip(names, np.random.default_rng(0).normal(size=(2, 40)), strict=True))
    problem = custom_problem(names, "</title><u>y")
    target = {problem.target.name: 3 * columns[names[1]]}
    model = train(problem, columns | target, recipe=Recipe("mars"), folds=2, data="<u>", notes=["<u>"])
    html = page(model.predict(**dict.fromkeys(names, 0.1)))
    assert "&lt;script&gt;alert(1)" in html
    assert not re.search("<script|<u>|\x01", html)
    assert "governing code decides" in html
    assert '强度 $x_$ "&' in "".join(pictures(html)[0].itertext())  # the input that matters is the one varied


def test_too_many_specimens_or_unknown_units_are_refused_and_nothing_is_written(page, tmp_path):
    model = find_model("sheet")
    with pytest.raises(InputError, match=f"at most {MAX_SPECIMENS}"):
        page(model.predict(**SHEET | {"Lf": np.arange(MAX_SPECIMENS + 1.0) + 50}))
    with pytest.raises(InputError, match="si or us"):
        page(model.predict(**SHEET), "imperial")
    assert not list(tmp_path.iterdir())
