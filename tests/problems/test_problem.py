import csv
import subprocess
import sys

import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.custom import custom_problem
from frpbond.workflows.papers.published import FOLDER

SHEET, SHEAR, BAR = map(get_problem, ("sheet", "shear", "bar"))
A = {"bc": 200, "fc": 40.1, "bf": 100, "Ef": 240, "tf": 0.1178, "Lf": 150}
BEAM = {"bw": 200, "d": 300, "a_d": 3, "fc": 40, "rho_f": 0.015, "Ef": 50}


def test_prepare_broadcasts_flattens_and_fills():
    columns = SHEET.prepare(
        A | {"bf": [[50], ["4in"]], "Lf": [50, 100, 150], "confidence_factor": [1.2, None, 1]}
    )
    assert list(columns) == [quantity.name for quantity in SHEET.inputs]
    np.testing.assert_allclose(columns["bf"], [50, 50, 50, 101.6, 101.6, 101.6])
    np.testing.assert_equal(columns["Lf"], [50, 100, 150] * 2)
    np.testing.assert_equal(columns["confidence_factor"], [1.2, 1, 1] * 2)
    np.testing.assert_equal(columns["ft"], [np.nan] * 6)
    np.testing.assert_equal(SHEET.prepare(columns), columns)


def test_prepare_copies_neither_arrays_nor_scalars():
    lengths = np.linspace(50, 300, 1000)
    columns = SHEET.prepare(A | {"Lf": lengths})
    assert np.shares_memory(columns.pop("Lf"), lengths)
    assert {values.strides for values in columns.values()} == {(0,)}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bf": 250}, "^bf is 250 mm but bc is 200 mm"),
        ({"bf": [100, 250]}, "^specimen 2: bf is 250 mm"),
        ({"Lf": 0}, "^Lf is 0 mm, which is impossible"),
        ({"fc": -40, "Lf": [50, 60]}, "^fc is -40 MPa, which is impossible"),
        ({"fc": [40, np.nan]}, "^specimen 2: fc is missing"),
        ({"fc": np.inf}, "^fc is inf"),
        ({"ft": np.inf}, "^ft is inf"),
        ({"fc": 10**400}, "^fc is inf"),
        ({"fc": None}, "needs a value for fc"),
        ({"fc": ""}, "^fc is missing"),
        ({"fc": True}, "^fc is True"),
        ({"Ef": 240_000}, "If it is in MPa"),
        ({"Ef": "240 MPa"}, r"^Ef is 0\.24 GPa, which is implausible: give 5 to 1000 GPa$"),
        ({"Lf": []}, "Lf is empty"),
        ({"Lf": [50, 60], "fc": [30, 40, 50]}, r"fc \(3,\), Lf \(2,\)"),
        ({"lf": 150}, "did you mean Lf"),
        ({"bond_lenght": 150}, "did you mean Lf"),
        ({"colour": 1}, "no input 'colour'; its inputs are bc, fc"),
        ({"Pu": 20}, "Pu is what sheet predicts"),
        ({"layup": 0.5}, "give auto, precured or wet"),
    ],
)
def test_bad_input_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        SHEET.prepare(A | changes)


def test_frp_may_be_as_wide_as_its_block_in_another_unit():
    assert SHEET.prepare(A | {"bc": "3in", "bf": 76.2})["bf"] == 76.2


@pytest.mark.parametrize(("stirrups", "absent"), [({"Ev": 45}, "fv"), ({"fv": 700, "Ev": 0}, "Ev")])
def test_stirrups_need_their_modulus_and_strength(stirrups, absent):
    with pytest.raises(InputError, match=f"but {absent} is absent or 0"):
        SHEAR.prepare(BEAM | {"rho_v": 0.004} | stirrups)


def test_faults_come_row_by_row_and_once_each():
    columns = {"bc": [200, 200, 0, 200], "bf": [100, 300, 100, 100], "Pu": [20, 20, 20, 20_000]}
    columns = {name: np.array(values, dtype=float) for name, values in columns.items()}
    assert [fault[:2] for fault in SHEET.faults(columns)] == [(1, ("bf", "bc")), (2, ("bc",)), (3, ("Pu",))]
    assert SHEET.faulty_rows(columns).tolist() == [False, True, True, True]
    assert list(SHEET.faults(SHEET.prepare(A))) == []


def test_assumptions_are_stated_only_where_made():
    columns = SHEET.prepare(A | {"ft": [None, 3.5], "layup": [None, "precured"]})
    assumed, told = (" ".join(SHEET.assumptions(columns, row)) for row in (0, 1))
    assert "3.01 MPa" in assumed and "layup is wet" in assumed
    assert "ft =" not in told and "wet" not in told
    beams = SHEAR.prepare(
        BEAM | {"rho_v": [0, 0.004, 0.004], "Ev": 45, "fv": 700, "bend_radius": [3, None, 6]}
    )
    none, usual, given = (" ".join(SHEAR.assumptions(beams, row)) for row in range(3))
    assert "no stirrups" in none and "3 bar diameters" in usual and not given
    top = BAR.prepare({"db": 16, "fc": 40, "Ef": 50, "l_db": 20, "c_db": 3, "position": "top"})
    assert "glass" in BAR.assumptions(top)[-1] and "bottom" not in " ".join(BAR.assumptions(top))


def test_a_measured_tensile_strength_replaces_the_estimate():
    loads = SHEET.equation_value(SHEET.equation("van-gemert"), SHEET.prepare(A | {"ft": [2, None]}))
    assert loads == pytest.approx([15, 22.5625], rel=1e-5)


@pytest.mark.parametrize("problem", [p for p in map(get_problem, PROBLEMS) if p.inputs], ids=repr)
def test_no_alias_stands_for_two_quantities(problem):
    for quantity in (*problem.inputs, problem.target):
        assert {problem.match(name.upper()) for name in (quantity.name, *quantity.aliases)} == {quantity}


@pytest.mark.parametrize(
    ("name", "headers"),
    [
        ("sheet", {"f'c": "fc", "f′c": "fc", "E_f": "Ef", "Bond length": "Lf", "lf": "Lf"}),
        ("sheet", dict.fromkeys(["Kf", "bf/bc", "Af", "Df", "ff", "D"])),
        ("shear", {"a/d": "a_d", "ρ_f": "rho_f", "rohfl": "rho_f", "Efw": "Ev", "ffuw": "fv", "fful": None}),
        ("bar", {"τmax": "tau", "Bar size ": None, "Cover-to-diameter-ratio": "c_db", "Cmin": None}),
        ("durability", {"CFRP Surface Density": "cfrp_surface_density", "Ultimate Load": "Pu"}),
    ],
)
def test_usual_headers(name, headers):
    assert {header: getattr(get_problem(name).match(header), "name", None) for header in headers} == headers


@pytest.mark.parametrize(
    "table", ["sheet/table1", "masonry/table3", "bar/table1", *(f"durability/table{n}" for n in range(1, 5))]
)
def test_the_papers_ranges_are_plausible_and_in_our_units(table):
    problem = get_problem(table.split("/")[0])
    with (FOLDER / f"{table}.csv").open(encoding="utf-8") as file:
        rows = {row.get("quantity") or row["factor"]: row for row in csv.DictReader(file)}
    if len(rows) == 19:
        assert list(rows) == [quantity.name for quantity in problem.inputs[: len(rows)]]
    for name, row in rows.items():
        quantity, ends = problem.quantity(name), (row["min"], row["max"])
        if not quantity.choices:
            values = tuple(quantity.parse(f"{end} {row['unit']}") for end in ends)
            assert values == tuple(map(float, ends)) == problem.tested_ranges.get(name, values)
            assert quantity.accepts(np.array(values)).all()


@pytest.mark.parametrize(("name", "least"), [("sheet", 1539), ("bar", 688), ("shear", 423)])
def test_every_real_test_is_plausible(databases, name, least):
    from frpbond.tables.databases import literature

    faulty = get_problem(name).faulty_rows(literature(name).columns)
    assert len(faulty) >= least and not faulty.any()


def test_unknown_names_list_the_known():
    with pytest.raises(InputError, match="choose from sheet, masonry"):
        get_problem("units")
    with pytest.raises(InputError, match="aci-440, aci-440-11"):
        SHEAR.equation("chen-teng")


def test_getting_one_problem_imports_no_other():
    code = "import sys, frpbond.problems as p; p.get_problem('bar'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [name for name in PROBLEMS if f"frpbond.problems.{name}" in modules.split()] == ["bar"]
    assert not {"scipy", "difflib"} & set(modules.split())


def test_custom_takes_any_finite_numbers_under_their_own_names():
    problem = custom_problem(["x", "X", "温度"], "y")
    assert problem.prepare({"x": -1e9, "X": 0, "温度": "2,5"})["温度"] == 2.5
    assert problem.match("x").name == "x"
    with pytest.raises(InputError, match="X is missing"):
        problem.prepare({"x": 1, "X": np.nan, "温度": 1})


@pytest.mark.parametrize(
    ("inputs", "message"),
    [([], "no input"), (["x", "x"], "two columns"), (["y"], "two columns"), ([" "], "no name")],
)
def test_custom_needs_distinct_names(inputs, message):
    with pytest.raises(InputError, match=message):
        custom_problem(inputs, "y")
