"""How each equation fares on the published tests, so that it can be shown without them.

scripts/score_equations.py measures the figures, with measured strengths in place of specified ones.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from frpbond.equations.equation import Equation

FILE = Path(__file__).with_name("scores.json")


class Score(NamedTuple):
    tests: int  # to which the equation applies
    below: float  # the share of them that failed below its value
    mean: float  # of test / predicted
    cov: float  # of the same
    mape: float  # in per cent


def key(problem: str, equation: Equation) -> str:
    return f"{problem} {equation.name} {'rule' if equation.unfactored else equation.version}"


def score(problem: str, equation: Equation) -> Score | None:
    """None where we have no tests to which it applies."""
    figures = _scores().get(key(problem, equation))
    return Score(*figures) if figures else None


@cache
def _scores() -> dict[str, tuple[int, float, float, float, float]]:
    return json.loads(FILE.read_text(encoding="utf-8"))
