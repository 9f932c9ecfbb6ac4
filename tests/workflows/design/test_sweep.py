"""Ordinary members, by every method. The limits are worked out here again, apart from the product."""

import math

import numpy as np
import pytest

import frpbond
from frpbond import InputError
from frpbond.problems import get_problem
from frpbond.workflows.design.by_code import usable_codes

MEMBERS, LOADS = 4, (0.5, 0.8, 1.0, 1.3, 2.0)


def sheet(rng):
    Ef, tf = ((230, 0.167), (165, 1.2), (73, 0.7))[rng.integers(3)]
    member = {"bc": 200, "fc": rng.uniform(22, 55), "bf": rng.uniform(50, 100), "Ef": Ef, "tf": tf}
    return member, 0.0004 * member["bf"] * math.sqrt(1000 * Ef * tf)


def masonry(rng):
    member = {"bm": 250, "fut": rng.uniform(1, 3), "bp": rng.uniform(40, 120), "Ep": 230, "tp": 0.165}
    return member, 0.06 * member["bp"]


def bar(rng):
    member = {"db": rng.uniform(10, 25), "fc": rng.uniform(25, 55), "Ef": 50, "c_db": rng.uniform(2, 5)}
    return member, 0.25 * math.pi * member["db"] ** 2 / 4


def shear(rng):
    member = {"bw": rng.uniform(150, 300), "d": rng.uniform(220, 450), "a_d": rng.uniform(2.6, 3.5)}
    member |= {"fc": rng.uniform(28, 45), "rho_f": rng.uniform(0.01, 0.02), "Ef": 50}
    return member | {"Ev": rng.uniform(40, 60), "fv": rng.uniform(500, 1000)}, 7e-4 * member["bw"] * member[
        "d"
    ]


def flexure(rng):
    b, h = rng.uniform(150, 250), rng.uniform(250, 400)
    member = {"b": b, "h": h, "d": 0.88 * h, "As": rng.uniform(0.005, 0.01) * b * h, "fy": 450}
    member |= {"fc": rng.uniform(25, 45), "bf": 0.7 * b, "t_ply": 0.167, "Ef": 230, "ffu": 3500}
    return member, 0.75e-6 * member["As"] * 450 * member["d"]


def check_sheet(found, x):
    length = found.figures[0].value
    assert found.value >= length * (1 - 1e-9)
    assert 0.5 < length / math.sqrt(1000 * x["Ef"] * x["tf"] / math.sqrt(x["fc"])) < 3.5  # Chen and Teng's
    if not found.code:
        assert found.value >= frpbond.predict("sheet", **x, Lf=found.value).effective_length


def check_masonry(found, x):
    assert found.value >= 150


def check_bar(found, x):
    assert found.value >= (300 if found.method.name == "csa-s806" else 20 * x["db"]) * (1 - 1e-9)


def check_shear(found, x):
    bend = 0.45 * x["fv"]
    strain = 0.005 if found.method.name in ("aci-440-11", "csa-s806") else 0.004
    allowed = min(strain * 1000 * x["Ev"], bend)
    if found.value:
        assert found.value >= 0.35 / allowed * (1 - 1e-9)
        assert found.stress <= allowed * (1 + 1e-9) or found.method.name == "csa-s806"  # its truss is flatter


def check_flexure(found, x):
    assert found.value == int(found.value)
    assert found.resistance <= 1e-6 * (x["As"] * x["fy"] + found.value * 0.167 * x["bf"] * x["ffu"]) * x["h"]


CASES = {
    "sheet": (sheet, check_sheet),
    "masonry": (masonry, check_masonry),
    "bar": (bar, check_bar),
    "shear": (shear, check_shear),
    "flexure": (flexure, check_flexure),
}
METHODS = [(name, {"model": code.name}) for name in CASES for code in usable_codes(get_problem(name))]
METHODS += [(name, {}) for name in CASES] + [(name, {"gamma": 1.25}) for name in CASES]


@pytest.mark.parametrize(("problem", "method"), METHODS, ids=str)
def test_no_design_breaks_a_limit_and_more_load_never_takes_less(problem, method):
    rng, (make, check), answered = np.random.default_rng(14), CASES[problem], 0
    for _ in range(MEMBERS):
        member, typical = make(rng)
        values = []
        for share in LOADS:
            try:
                found = frpbond.design(problem, load=share * typical, **method, **member)
            except InputError as error:
                values.append(math.inf)
                answered += "These codes give an answer" in str(error)
                continue
            assert found.resistance >= found.load * (1 - 1e-9)
            assert {check.verdict for check in found.checks} == {"met"}
            check(found, member)
            values.append(found.value)
        assert values == sorted(values)
        answered += sum(map(math.isfinite, values))
    assert answered >= 2 * MEMBERS
