"""Any numeric table as a problem."""

from collections.abc import Sequence
from dataclasses import replace

from frpbond.errors import InputError
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity

PROBLEM = Problem("custom", "Your own table", (), Quantity("", "target from your table"), from_table=True)


def custom_problem(inputs: Sequence[str], target: str) -> Problem:
    """Every input is required, has no unit, and may be any finite number."""
    names = [*inputs, target]
    if not inputs:
        raise InputError(
            f"there is no input to predict {target} from: give a table with another numeric column"
        )
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise InputError("a column has no name: give each one a header")
    quantities = tuple(Quantity(name, "input from your table") for name in inputs)
    return replace(PROBLEM, target=replace(PROBLEM.target, name=target)).with_extras(quantities)
