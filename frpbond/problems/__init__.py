"""The problems: each one's inputs, units, plausible ranges and published equations."""

from importlib import import_module

from frpbond.errors import InputError
from frpbond.problems.problem import Problem

# Each is a module here that defines PROBLEM, and is imported when it is first asked for.
PROBLEMS = ["sheet", "masonry", "bar", "shear", "flexure", "durability", "custom"]


def get_problem(name: str) -> Problem:
    if name not in PROBLEMS:
        raise InputError(f"there is no problem {name!r}; choose from {', '.join(PROBLEMS)}")
    return import_module(f"frpbond.problems.{name}").PROBLEM
