"""The reference pages say what the code does."""

import runpy
from pathlib import Path

import pytest

from frpbond.problems import PROBLEMS, get_problem

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "reference_pages.py"))
PAGES, regenerated = SCRIPT["PAGES"], SCRIPT["regenerated"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_tables_are_current(page):
    assert page.read_text(encoding="utf-8") == regenerated(page), "run: python scripts/reference_pages.py"


@pytest.mark.parametrize("name", [name for name in PROBLEMS if get_problem(name).inputs])
def test_every_problem_is_documented(name):
    problems, equations = (page.read_text(encoding="utf-8") for page in PAGES)
    assert f"generated: inputs {name} " in problems
    assert (f"generated: summary {name} " in equations) == bool(get_problem(name).equations)
