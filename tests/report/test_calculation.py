"""The page is read back as a reviewer would read it: every formula shown is worked out again from its MathML."""

import base64
import math
import re
import unicodedata
from xml.etree import ElementTree

import numpy as np
import pytest

import frpbond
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
from frpbond.workflows.design.by_code import usable_codes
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
        case "mtext" if choice := re.fullmatch(" is (not )?(.*) ", text):
            return f" {'!=' if choice[1] else '=='} {choice[2]!r} "
        case "mi" | "mtext":
            if text == " is absent":
                return " is None "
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


def read_working(html, given, exact=None):
    """Work through each line in symbols and in numbers. Returns the last value. A line with no formula is `exact`."""
    known = {key(name): value for name, value in given.items()}
    assert len(known) == len(given)
    items = ElementTree.fromstring(html.replace("<wbr>", ""))
    for label, line in zip(items[::2], items[1::2], strict=True):
        values = {}
        for stage in ("symbols", "numbers", "value"):
            if (span := line.find(f".//span[@class='{stage}']")) is not None:
                values[stage] = eval(as_python(span).strip().removeprefix("=="), FUNCTIONS, known)
        assert all(x == pytest.approx(values["value"], rel=1e-3) for x in values.values()), as_python(line)
        assert as_python(label) not in known
        found = {key(name): float(term[0]) for name, term in (exact or {}).items()}.get(as_python(label))
        known[as_python(label)] = result = values.get("symbols", values["value"] if found is None else found)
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
            shown = read_working(equation_working(problem, equation, specimen).html(), given, outcome.terms)
            assert shown == pytest.approx(outcome.value[0] * (1 if name == "bar" else 1000), rel=1e-5)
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
    def written(prediction, units="si", **options):
        write_calculation(tmp_path / "calc.html", prediction, units, **options)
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
    _, codes, research, left_out = re.split(
        "Design codes and guides|Research equations|Equations left out", html
    )
    assert re.search(r"Chen and Teng((?!</tr>).)*mean((?!</tr>).)*16\.67 kN", research, re.DOTALL)
    assert re.search(
        r"CNR-DT 200((?!</tr>).)*design((?!</tr>).)*2%((?!</tr>).)*short bonds", codes, re.DOTALL
    )
    assert "CNR-DT 200" not in research
    assert "<article" not in html
    assert page(prediction, working=True).count("<article") == len(prediction.outcomes) - len(
        prediction.left_out()
    )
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


def test_a_nominal_equation_is_not_called_a_median(page):
    html = page(find_model("shear", "aci-440").predict(**BEAM))
    assert "Nominal value" in html
    assert html.count("<article") == 1
    assert html.index("Unconfirmed") < html.index("<h2>Inputs")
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
    model = frpbond.train("durability", tests.columns, model="elm", folds=2)
    html = page(
        model.predict(
            **{name: x[0] for name, x in tests.columns.items() if name != model.problem.target.name}
        )
    )
    assert "cycles" in "".join(pictures(html)[0].itertext())


PLATED = {"b": 300, "h": 600, "d": 550, "As": 1200, "fc": 35, "fy": 420, "Ef": 165, "ffu": 2800, "tf": 1.2}
MEMBERS = {
    "sheet": {**SHEET, "Lf": None, "load": 5, "ffu": 3000},
    "masonry": {**MASONRY, "lb": None, "load": 3, "ffu": 3000},
    "bar": {**BAR, "l_db": None, "load": 60, "ffu": 800},
    "shear": {**BEAM, "Ev": 45, "fv": 700, "load": 45},
    "flexure": {**PLATED, "load": 260, "M0": 50},
}


@pytest.mark.parametrize("name", MEMBERS)
def test_every_codes_working_gives_the_design_resistance(name):
    for code in usable_codes(get_problem(name)):
        found = frpbond.design(name, model=code.name, **MEMBERS[name])
        problem, member = found.method.problem, found.columns
        given = {symbol: float(x[0]) for symbol, x in problem.arguments(code, member).items()}
        choices = [q for q in problem.inputs if q.choices and q.name in given]
        given |= {q.name: None if math.isnan(given[q.name]) else q.show(given[q.name]) for q in choices}
        html = equation_working(problem, code, member).html()
        shown = read_working(html, given, problem.evaluate(code, member).terms)
        assert shown == pytest.approx(found.resistance * (1e6 if name == "flexure" else 1e3), rel=5e-5)


def test_a_designs_sheet_has_its_verdicts_and_the_code_first(page):
    found = frpbond.design("flexure", model="aci-440-2r", **MEMBERS["flexure"])
    html = page(found, "us", project="<u>Depot", prepared_by="AB", date="2027-01-04")
    wanted = ["&lt;u&gt;Depot", "<b>AB</b>", "2027-01-04", "Utilisation", f"{260 / 1.3558179:#.4g} kip"]
    wanted += ["Anchorage beyond the critical section", "service limits are not checked", "Unconfirmed"]
    assert [text for text in wanted if text not in html] == []
    assert html.count(">met<") == len(found.checks) >= 3
    assert html.index("Design resistance by ACI 440.2R-17") < html.index("Other methods")
    assert "MPa" not in html[: html.index("Design resistance by")]


def test_a_fitted_designs_sheet_shows_its_factor_and_what_was_waived(page):
    found = frpbond.design("sheet", minimum=False, **MEMBERS["sheet"])
    html = page(found)
    assert f"{found.gamma:.4g}, for a reliability index of 3.8" in html
    assert ">waived<" in html


def test_a_corrected_model_shows_its_base_and_correction_apart(page):
    prediction = find_model("sheet", "ga-bp").predict(**SHEET)
    base = prediction.model.predictor.base.median(prediction.columns)[0]
    assert re.search(
        rf"Base</dt>\s*<dd>{base:#.4g} kN.*{prediction.predicted / base:#.4g}", page(prediction), re.DOTALL
    )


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
