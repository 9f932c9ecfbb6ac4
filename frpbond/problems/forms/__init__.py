"""The mechanics-shaped forms behind `recommended`, one module for each problem."""

from importlib import import_module

from frpbond.problems.forms.form import Form


def get_form(problem: str) -> Form:
    return import_module(f"frpbond.problems.forms.{problem}").FORM
