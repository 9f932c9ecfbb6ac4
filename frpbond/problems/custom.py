"""Any numeric table as a problem."""

from collections import Counter
from collections.abc import Sequence

from frpbond.errors import InputError
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity


def custom_problem(inputs: Sequence[str], target: str) -> Problem:
    """Every input is required, has no unit, and may be any finite number."""
    names = [*inputs, target]
    if not inputs:
        raise InputError(
            f"there is no input to predict {target} from: give a table with another numeric column"
        )
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise InputError("a column has no name: give each one a header")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"the name {repeated[0]!r} stands for two columns: give each its own")
    quantities = tuple(Quantity(name, "input from your table") for name in inputs)
    return Problem(
        "custom", "Your own table", quantities, Quantity(target, "target from your table"), from_table=True
    )
