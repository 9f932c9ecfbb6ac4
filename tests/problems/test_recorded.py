import json
import pickle

import numpy as np
import pytest

import frpbond
from frpbond.errors import InputError
from frpbond.problems import PROBLEMS, get_problem

SHEET = {"bc": 150, "fc": 33, "bf": 50, "Ef": 235, "tf": 0.39, "Lf": 220}
MASONRY = {"bm": 250, "fut": 2, "bp": 50, "Ep": 230, "tp": 0.33, "lb": 160}
BAR = {"db": 12, "fc": 40, "Ef": 50, "l_db": 5, "c_db": 2.5}
SHEAR = {
    "bw": 200,
    "d": 250,
    "a_d": 3,
    "fc": 40,
    "rho_f": 0.012,
    "Ef": 50,
    "rho_v": 0.004,
    "Ev": 50,
    "fv": 700,
}


@pytest.mark.parametrize(
    ("problem", "specimen", "name", "recorded"),
    [
        ("sheet", SHEET, "tf", {"plies": 3, "t_ply": 0.13}),
        ("sheet", SHEET, "fc", {"fcu": 41.25}),
        ("sheet", SHEET, "fc", {"fck": "25 MPa"}),
        ("masonry", MASONRY, "tp", {"plies": 2, "t_ply": "165um"}),
        ("bar", BAR, "l_db", {"le": "6cm"}),
        ("bar", BAR, "c_db", {"cover": 30}),
        ("bar", BAR, "c_db", {"clear_cover": 24}),
        ("shear", SHEAR, "rho_v", {"Av": "1 cm²", "s": 125}),
    ],
)
def test_recorded_values_give_the_input_as_keywords_columns_and_flags(
    command, problem, specimen, name, recorded
):
    given = specimen | recorded | {name: None}
    assert get_problem(problem).prepare(given)[name] == pytest.approx([specimen[name]])
    del given[name]
    expected = frpbond.predict(problem, **specimen).predicted
    assert frpbond.predict(problem, given).predicted == pytest.approx(expected)
    flags = [word for key, value in given.items() for word in (f"--{key}", value)]
    assert json.loads(command(f"predict {problem} --json", *flags))["predicted"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("problem", "given", "words"),
    [
        ("sheet", SHEET | {"plies": 3}, "tf is given in two ways"),
        ("sheet", SHEET | {"tf": None, "t_ply": 0.13}, "give plies and t_ply"),
        ("sheet", SHEET | {"fc": None, "fcu": 50, "fck": 30}, "fc is given in two ways"),
        ("sheet", SHEET | {"tf": None, "t_ply": 0.13, "plies": 0}, "plies is 0"),
        ("sheet", SHEET | {"tf": None, "t_ply": [0.1, 0.2], "plies": [1, 2, 3]}, "equal lengths"),
        ("bar", BAR | {"c_db": None, "cover": 3}, "as cover / db, c_db is 0.25"),
        ("shear", SHEAR | {"rho_v": None, "Av": [100, 100], "s": [125, None]}, "give Av and s"),
    ],
)
def test_refusals(problem, given, words):
    with pytest.raises(InputError, match=words):
        get_problem(problem).prepare(given)


def test_beams_with_and_without_stirrups():
    given = SHEAR | {"rho_v": None, "Av": [100, 0, None], "s": [125, 0, None]}
    assert np.array_equal(get_problem("shear").prepare(given)["rho_v"], [0.004, 0, 0])


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_problem_can_be_sent_to_another_process(name):
    problem = get_problem(name)
    assert [q.name for q in pickle.loads(pickle.dumps(problem)).recorded] == [
        q.name for q in problem.recorded
    ]
