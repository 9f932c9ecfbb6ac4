"""A model as one Python file that needs only the standard library.

`math` raises where NumPy gives an infinity or NaN. That may happen in a branch that is then not taken, so wherever an
operand is not known to be safe, the file calls a small function of its own that behaves as NumPy does.
"""

import math
import re
from collections.abc import Iterator
from typing import ClassVar

from frpbond.models.export.program import Program
from frpbond.models.export.syntax import COMMON_FORMS, Binding, Form, Syntax, infix, wrapped
from frpbond.models.tracing import Node

_FROM_MATH = ("asin", "cos", "cosh", "exp", "expm1", "log", "log1p", "sin", "sinh", "sqrt", "tan", "tanh")

HELPERS = {
    "square": "def square(x):\n    return x * x",
    "minimum": "def minimum(a, b):\n    return a if a < b or isnan(a) else b",
    "maximum": "def maximum(a, b):\n    return a if a > b or isnan(a) else b",
    "divide": "def divide(a, b):\n    return a / b if b else a * math.copysign(inf, b)",
    "power": (
        "def power(a, b):\n    try:\n        return math.pow(a, b)\n    except (OverflowError, ValueError):\n"
        "        return nan if a < 0 and b % 1 else math.copysign(inf, a if b % 2 == 1 else 1)"
    ),
    "sqrt": "def sqrt(x):\n    return math.sqrt(x) if x >= 0 else nan",
    "log": "def log(x):\n    return math.log(x) if x > 0 else -inf if x == 0 else nan",
    "log1p": "def log1p(x):\n    return math.log1p(x) if x > -1 else -inf if x == -1 else nan",
    "asin": "def asin(x):\n    return math.asin(x) if abs(x) <= 1 else nan",
    **{
        name: f"def {name}(x):\n    return math.{name}(x) if isfinite(x) else nan"
        for name in ("sin", "cos", "tan")
    },
    **{
        name: (
            f"def {name}(x):\n    try:\n        return math.{name}(x)\n"
            f"    except OverflowError:\n        return {'x * inf' if name == 'sinh' else 'inf'}"
        )
        for name in ("exp", "expm1", "sinh", "cosh")
    },
}

NUMBER = '''\
def number(name, value, words=()):
    """An input as a float. An absent one is NaN, and a word is its place among `words`, from 1."""
    if isinstance(value, str) and value.strip().lower() in words:
        return words.index(value.strip().lower()) + 1.0
    try:
        return nan if value is None else float(value)
    except (TypeError, ValueError):
        expected = " or ".join(words) or "a plain number"
        raise ValueError(f"{name} = {value!r} cannot be read: give {expected}") from None'''

SCRIPT = """\
def main():
    import argparse
    import inspect
    import json

    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(formatter_class=layout, allow_abbrev=False)
    parser.description = (__doc__ or "").replace("%(", "% (")
    for name, parameter in inspect.signature(predict).parameters.items():
        parser.add_argument(f"--{name}", required=parameter.default is not None, metavar="VALUE")
    try:
        print(json.dumps(predict(**vars(parser.parse_args())), indent=2))
    except ValueError as error:
        parser.exit(2, f"{error}\\n")


if __name__ == "__main__":
    main()"""


class PythonSyntax(Syntax):
    FORMS: ClassVar = COMMON_FORMS | {
        "power": Form("{} ** {}", Binding.POWER, (Binding.ATOM, Binding.SIGN)),
        "absolute": Form("abs({})"),
        "logical_and": infix(" and ", Binding.AND),
        "logical_or": infix(" or ", Binding.OR),
        "logical_not": Form("not {}", Binding.AND, (Binding.ATOM,)),
        "where": Form("{1} if {0} else {2}", Binding.CHOICE, (Binding.OR, Binding.OR, Binding.CHOICE)),
    }

    def literal(self, value: float | bool) -> str:
        return repr(value)

    def form(self, node: Node) -> Form:
        if node.operation == "divide" and not node.operands[1].positive:
            return Form("divide({}, {})")
        if node.operation == "power" and not (node.operands[0].positive and node.operands[1].is_constant):
            return Form("power({}, {})")
        return super().form(node)


def python_source(program: Program) -> str:
    function = "\\n".join(_predict(program))
    called = set(re.findall(r"(\\w+)\\(", function))
    helpers = [source for name, source in HELPERS.items() if name in called]
    if helpers:
        helpers[0] = "# As in IEEE arithmetic, these give an infinity or NaN, and never raise.\\n" + helpers[0]
    imported = ", ".join(["inf", "isfinite", "isnan", "nan", *called & {"tanh"}])
    head = f"{_docstring(program)}\\n\\nimport math\\nfrom math import {imported}"
    return "\\n\\n\\n".join([head, function, NUMBER, *helpers, SCRIPT]) + "\\n"
