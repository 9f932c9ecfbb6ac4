"""The problems: each one's inputs, units, plausible ranges and published equations."""

from importlib import import_module
from typing import TYPE_CHECKING

from frpbond.errors import InputError

if TYPE_CHECKING:
    from frpbond.problems.problem import Problem

# Each is a module here that defines PROBLEM. `custom` has no fixed inputs: see custom.py.
PROBLEMS = ("sheet", "masonry", "bar", "shear", "durability")


def get_problem(name: str) -> "Problem":
    if name == "custom":
        raise InputError("custom has no inputs of its own: they come from your table, or from a model file")
    if name not in PROBLEMS:
        raise InputError(f"there is no problem {name!r}; choose from {', '.join(PROBLEMS)}, custom")
    return import_module(f"frpbond.problems.{name}").PROBLEM
