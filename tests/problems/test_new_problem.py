"""A problem costs one module and one line of the registry. The tests here are generated."""

import json
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from frpbond import problems
from frpbond.tables.writer import write_table


@pytest.fixture
def toy(command, monkeypatch):
    """Registers toy.py, and writes tests that are 1.2 times its equation."""
    monkeypatch.setattr(problems, "__path__", [*problems.__path__, str(Path(__file__).parent)])
    monkeypatch.setattr(
        "frpbond.workflows.executors.local_pool", ThreadPoolExecutor
    )  # another process would not know it
    problems.PROBLEMS.append("toy")
    rng = np.random.default_rng(0)
    hef, fc = rng.uniform(50, 200, 60), rng.uniform(20, 60, 60)
    load = 0.012 * fc**0.5 * hef**1.5 * rng.lognormal(0, 0.05, 60)
    write_table("tests.csv", {"hef": hef, "fc": fc, "N": load, "series": np.arange(60) % 6})
    yield lambda words: json.loads(command(f"{words} --json"))
    problems.PROBLEMS.remove("toy")
    sys.modules.pop("frpbond.problems.toy", None)


def test_every_command_works_on_a_new_problem(toy, command):
    specimen = "--hef 100 --fc 25"
    published = toy(f"predict toy {specimen}")
    assert (published["predicted"], published["in_domain"]) == (pytest.approx(50), False)
    for fit in ("train toy tests.csv --model mars", "calibrate toy tests.csv", "train toy tests.csv"):
        command(f"{fit} -o model.json")
        predicted = toy(f"predict toy {specimen} --model model.json --report sheet.html")["predicted"]
        assert predicted == pytest.approx(60, rel=0.08)
    assert "An anchor" in Path("sheet.html").read_text(encoding="utf-8")

    command("calibrate toy tests.csv --model model.json -o lab.json")
    assert "cone" in command("compare toy tests.csv --refit recommended,elm --model lab.json")
    assert "elm" in command("study toy tests.csv --model elm --repeats 2 --workers 1")
    assert toy("explain model.json tests.csv --removal")["inputs"][0]["sensitivity"] == pytest.approx(
        1.5, abs=0.2
    )

    found = toy("design toy --model model.json --load 40 --gamma 1.5 --fc 35")
    lower = toy(f"predict toy --model model.json --fc 35 --hef {found['value']}")["lower"]
    assert lower == pytest.approx(60, rel=0.002)

    command("export model.json --to python -o exported.py")
    assert runpy.run_path("exported.py")["predict"](hef=100, fc=25)["predicted"] == pytest.approx(predicted)
    for to, name in (("c", "model.c"), ("excel", "model.xlsx")):
        command(f"export model.json --to {to} -o {name}")
        assert Path(name).stat().st_size > 1000
