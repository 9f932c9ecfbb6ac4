"""Further inputs, categories, filters and groups."""

import json

import numpy as np
import pytest

import frpbond
from frpbond.errors import InputError
from frpbond.tables.account import Reading
from frpbond.tables.specimens import ReadOptions, read_custom, read_specimens

JOINT = "150,35,50,230,0.167,200"
TABLE = f"""Trials

study,bc,fc,bf,Ef,tf,Lf,Pu,primer,Age (d),grit,lab
Yao,{JOINT},12,none,28,40,A
,{JOINT},13,Epoxy,,120,A
Wu,{JOINT},x,silane,7,40,B
,{JOINT},15,epoxy ,7,40.0,C
,{JOINT},11,-,7,120,C
"""


@pytest.fixture
def tests(read):
    return lambda **options: read(TABLE, with_target=True, **{"skip_bad_rows": True} | options)


def test_extras_are_numbers_or_categories(tests):
    found = tests(extra=["primer", "age"], categories=["paper=K"])
    primer, age, paper = found.problem.inputs[-3:]
    assert (primer.choices, paper.name, paper.choices) == (("Epoxy", "none"), "paper", ("40", "120"))
    assert (age.name, age.unit, age.extra, age.required) == ("Age", "d", True, False)
    assert str([found.columns[q.name].tolist() for q in (primer, age, paper)]) == str(
        [[1.0, 0.0, 0.0, np.nan], [28.0, np.nan, 7.0, 7.0], [0.0, 1.0, 0.0, 1.0]]
    )


def test_new_specimens_are_read_for_the_extended_problem(tests, saved):
    problem = tests(extra=["primer", "Age (d)"], categories=["grit"]).problem
    text = f"bc,fc,bf,Ef,tf,Lf,PRIMER,Age (h),grit\n{JOINT},None,48,120\n"
    columns = read_specimens(saved(text), problem).columns
    assert [columns[name][0] for name in ("primer", "Age", "grit")] == [1, 2, 1]
    with pytest.raises(InputError, match="primer is 'silane': give Epoxy or none"):
        read_specimens(saved(text.replace("None", "silane")), problem)


def test_levels_that_are_digits_are_no_indices(tests):
    grit = tests(categories=["grit"]).problem.quantity("grit")
    assert [grit.read(level).item() for level in (40, "120", np.int64(120))] == [0, 1, 1]
    with pytest.raises(InputError, match="give 40 or 120"):
        grit.read(1)


def test_an_extra_cannot_take_an_input_s_name(refusal):
    assert "--extra own_fc=C" in refusal(TABLE, extra=["fc"])
    assert "no such column" in refusal(TABLE, extra=["adhesive"])


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ({"lab": "a"}, [4, 5]),
        ({"lab": ["A", "C"], "grit": 40}, [4, 7]),
        ({"lab!": "B"}, [4, 5, 7, 8]),
        ({"study": "Yao"}, [4, 5]),
        ({"L": "C"}, [7, 8]),
    ],
)
def test_rows_that_are_not_chosen_are_not_checked(tests, where, rows):
    assert tests(where=where, skip_bad_rows=False).rows.tolist() == rows


def test_a_value_that_no_row_has(refusal):
    assert "no row has 'D' under 'lab', which holds 'A', 'B', 'C'" in refusal(TABLE, where={"lab": "D"})
    assert "no row of" in refusal(TABLE, where={"lab": "A", "grit!": [40, 120]})


def test_groups(tests):
    assert tests(by="lab").groups.tolist() == ["A", "A", "C", "C"]
    assert tests(by="study").groups.tolist() == ["Yao", "Yao", "Wu", "Wu"]


def test_the_account(tests):
    reading = tests(extra=["primer"], where={"grit": 40}, given={"ft": "435psi"}).reading
    assert reading.lines() == [
        "Read 2 rows of tests.csv, under the header in row 3.",
        "Columns: bc from B in mm; fc from C in MPa; bf from D in mm; Ef from E in GPa; tf from F in mm; "
        "Lf from G in mm; primer from I as a category (Epoxy, none); Pu from H in kN; series from A 'study'; "
        "where from K 'grit'.",
        "Given for every row: ft = 2.99922 MPa.",
        "Assumed: layup = auto; confidence_factor = 1.",
        "Columns not used: J 'Age (d)' (numbers); L 'lab' (text).",
        "Rows not used: 1 (above the header); 5, 8 (not chosen by where); 6 (bad).",
    ]
    assert Reading.from_dict(json.loads(json.dumps(reading.to_dict()))) == reading


def test_a_model_asks_for_its_extras_by_flag(command, saved):
    rng = np.random.default_rng(0)
    rows = [
        f"{i // 6},150,{30 + i // 6},50,230,0.167,200,{(9 if i % 2 else 13) * rng.uniform(0.97, 1.03):.2f},{i % 2 + 1}"
        for i in range(36)
    ]
    source = saved("\n".join(["series,bc,fc,bf,Ef,tf,Lf,Pu,Surface prep", *rows]))
    command("train sheet -o m.json --folds 3 --category", "Surface prep", source)
    words = "predict sheet --model m.json --bc 150 --fc 33 --bf 50 --Ef 230 --tf 0.167 --Lf 200 --json"
    good, poor = (json.loads(command(f"{words} --Surface-prep {level}"))["predicted"] for level in "12")
    assert poor / good == pytest.approx(9 / 13, rel=0.05)
    assert "give 1 or 2" in command(f"{words} --Surface-prep 3", status=2)


def custom(target="y", options=None, **columns):
    problem, _ = read_custom(columns, target, ReadOptions(**options or {}))
    return [quantity.name for quantity in problem.inputs]


RNG = np.random.default_rng(1)
X, Z = RNG.uniform(20, 60, 40).round(1), RNG.integers(8, 25, 40)
Y = (X**0.5 * RNG.uniform(1.5, 2.5, 40)).round(2)


@pytest.mark.parametrize(
    "counter", [np.arange(40), RNG.permutation(40) + 101, np.delete(np.arange(43), [5, 9, 30])]
)
def test_a_counter_under_any_title(counter):
    assert custom(lfd=counter, x=X, y=Y) == ["x"]
    assert custom(options={"columns": {"lfd": "lfd"}}, lfd=counter, x=X, y=Y) == ["lfd", "x"]
    assert custom(lfd=counter, y=Y) == ["lfd"]


@pytest.mark.parametrize(
    ("leak", "named"),
    [
        ({"q": (Y / X**0.5).round(3)}, "'x' and 'q'"),
        ({"force": (Y * np.pi * Z**2).round()}, "'z' and 'force'"),
        ({"psi": (Y * 145.04).round()}, "from 'psi'"),
        ({"model": 2 * X**0.5, "residual": Y - 2 * X**0.5}, "'model' and 'residual'"),
        ({"y/code": RNG.uniform(0.8, 1.2, 40)}, "from 'y/code'"),
        ({"ln y": np.log(Y).round(3)}, "from 'ln y'"),
        ({"lg": np.log10(Y).round(3)}, "from 'lg'"),
    ],
)
def test_inputs_that_give_the_target_away(leak, named):
    with pytest.raises(InputError, match=named):
        custom(x=X, z=Z, y=Y, **leak)
    last = list(leak)[-1]
    assert last in custom(options={"columns": {last: last}}, x=X, z=Z, y=Y, **leak)


@pytest.mark.parametrize("y", [Y, 3 * X + 2 * Z + 5, X**0.7 * Z, X * Z * RNG.uniform(0.9, 1.1, 40)])
def test_generated_and_noisy_targets_are_no_leak(y):
    assert custom(x=X, z=Z, y=y) == ["x", "z"]


def test_words_that_are_no_category():
    words = {
        "Failure mode": ["a", "b"] * 20,
        "notes": ["ok", ""] * 20,
        "lab": "A",
        "who": list(map(hex, range(40))),
    }
    assert custom(x=X, y=Y, grade=["A+", "A-"] * 20, **words) == ["x", "grade"]


def test_reading_names_its_options():
    with pytest.raises(InputError, match="no option 'colums'"):
        frpbond.predict("sheet", {"bc": [1]}, reading={"colums": {}})
