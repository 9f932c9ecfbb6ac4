"""A model as one Python file that needs only the standard library.

`math` raises where NumPy gives an infinity or NaN. That may happen in a branch that is then not taken, so wherever an
operand is not known to be safe, the file calls a small function of its own that behaves as NumPy does.
"""

import re
from collections.abc import Iterator
from typing import ClassVar

from frpbond.models.export.description import describe, text_lines
from frpbond.models.export.program import RESULTS, Program
from frpbond.models.tracing import Node
from frpbond.models.tracing.syntax import COMMON_FORMS, WIDTH, Binding, Form, Syntax, wrapped

USAGE = (
    "Import this file and call predict() with one specimen's inputs by name, or run it with each input as an option. "
    "It returns a dict of the four results, and raises ValueError for an impossible specimen. "
    "Leave out an optional input that is absent, and give a choice as its word."
)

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
def number(name, value, words=(), numbered=False):
    """An input as a float. An absent one is NaN, and a word is its place among `words`, from 0."""
    text = value.strip().lower() if isinstance(value, str) else str(value).removesuffix(".0")
    if value is None or text in words:
        return nan if value is None else float(words.index(text))
    try:
        if numbered and text != "nan":
            raise ValueError
        return float(value)
    except (TypeError, ValueError, OverflowError):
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
        "logical_and": Form("{} and {}", Binding.AND, (Binding.AND, Binding.AND)),
        "logical_or": Form("{} or {}", Binding.OR, (Binding.OR, Binding.OR)),
        "logical_not": Form("not {}", Binding.AND, (Binding.ATOM,)),
        "where": Form("{1} if {0} else {2}", Binding.CHOICE, (Binding.OR, Binding.OR, Binding.CHOICE)),
    }

    def literal(self, value: float | bool) -> str:
        return repr(value)

    def form(self, node: Node) -> Form:
        last = node.operands[-1]
        if node.operation == "divide" and not (last.positive or (last.is_constant and last.value)):
            return Form("divide({}, {})")
        if node.operation == "power" and not node.positive:
            return Form("power({}, {})")
        return super().form(node)


def python_source(program: Program) -> str:
    function = "\n".join(_predict(program))
    called = set(re.findall(r"(\w+)\(", function))
    helpers = [source for name, source in HELPERS.items() if name in called]
    if helpers:
        helpers[0] = "# As in IEEE arithmetic, these give an infinity or NaN, and never raise.\n" + helpers[0]
    imported = ", ".join(["inf", "isfinite", "isnan", "nan", *called & {"tanh"}])
    about = (
        "\n".join(text_lines(program.title, describe(program, USAGE)))
        .replace("\\", "\\\\")
        .replace('"', '\\"')
    )
    head = f'"""{about}\n"""\n\nimport math\nfrom math import {imported}'
    return "\n\n\n".join([head, function, NUMBER, *helpers, SCRIPT]) + "\n"


def _predict(program: Program) -> Iterator[str]:
    parameters = [
        program.names[given.node] + "=None" * (not given.quantity.required) for given in program.inputs
    ]
    yield from _enclosed("def predict(", ", ".join(["*", *parameters]), "):")
    yield from (f"    {line}".rstrip() for line in _body(program))


def _body(program: Program) -> Iterator[str]:
    syntax = PythonSyntax(program.names)
    for given in program.inputs:
        name, words = program.names[given.node], [word.lower() for word in given.quantity.choices or ()]
        options = f", {words!r}" * bool(words) + ", numbered=True" * given.quantity.numbered
        yield f"{name} = number({name!r}, {name}{options})"
    for part in program.parts:
        yield from ["", f"# {part.title}"]
        for node in part.steps:
            yield from _statement(f"{program.names[node]} = ", syntax.expression(node))
        for requirement in part.requirements:
            yield from _statement("if ", syntax.reference(requirement.breach), ":")
            yield f"    raise ValueError({requirement.message!r})"
    values = {result: syntax.reference(node) for result, node in program.results.items()}
    yield ""
    yield from _enclosed(
        "return {", ", ".join(f"{result!r}: {values.get(result)}" for result in RESULTS), "}"
    )


def _statement(start: str, expression: str, end: str = "") -> list[str]:
    line = start + expression + end
    return [line] if len(line) <= WIDTH - 4 else _enclosed(f"{start}(", expression, f"){end}")


def _enclosed(start: str, text: str, end: str) -> list[str]:
    if len(start + text + end) <= WIDTH - 4:
        return [start + text + end]
    return [start, *(f"    {line}" for line in wrapped(text, WIDTH - 8)), end]
