"""Any table as a problem."""

from collections.abc import Sequence
from dataclasses import replace

from frpbond.errors import InputError
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

PROBLEM = Problem("custom", "Your own table", (), Quantity("", "target from your table"), from_table=True)
INPUT_MEANING = "input from your table"


def custom_problem(inputs: Sequence[str | Quantity], target: str) -> Problem:
    """An input that is only named is required, has no unit, and may be any finite number."""
    if not inputs:
        raise InputError(f"there is no input to predict {target} from: give a table with another column")
    quantities = [q if isinstance(q, Quantity) else Quantity(q, INPUT_MEANING) for q in inputs]
    if not all(isinstance(name, str) and name.strip() for name in (target, *(q.name for q in quantities))):
        raise InputError("a column has no name: give each one a header")
    return replace(PROBLEM, target=replace(PROBLEM.target, name=target)).with_extras(quantities)
