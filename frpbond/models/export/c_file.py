"""A model as one C99 function, which allocates nothing, keeps no state and needs only <math.h>."""

import math
import re
from collections.abc import Iterator
from typing import ClassVar

from frpbond.models.export.description import describe, text_lines
from frpbond.models.export.program import RESULTS, Program, Requirement
from frpbond.models.tracing import Node
from frpbond.models.tracing.syntax import COMMON_FORMS, WIDTH, Binding, Form, Syntax, wrapped

FUNCTION = "frpbond_predict"

USAGE = (
    f"{FUNCTION} returns a null pointer and sets the four results, or returns a message and sets them to NAN and 0. "
    "Pass NAN for an optional input that is absent, and a choice as its number. "
    "Compile without -ffast-math, which breaks the tests for NAN, and link with -lm."
)

HELPERS = {
    "square": "static double square(double x) { return x * x; }",
    "minimum": "static double minimum(double a, double b) { return a < b || isnan(a) ? a : b; } /* keeps a NAN */",
    "maximum": "static double maximum(double a, double b) { return a > b || isnan(a) ? a : b; } /* keeps a NAN */",
}


class CSyntax(Syntax):
    FORMS: ClassVar = COMMON_FORMS | {
        "power": Form("pow({}, {})"),
        "absolute": Form("fabs({})"),
        "logical_and": Form("{} && {}", Binding.AND, (Binding.AND, Binding.AND)),
        "logical_or": Form("{} || {}", Binding.OR, (Binding.COMPARISON, Binding.COMPARISON)),
        "logical_not": Form("!{}", Binding.SIGN, (Binding.ATOM,)),
        "where": Form(
            "{} ? {} : {}", Binding.CHOICE, (Binding.COMPARISON, Binding.COMPARISON, Binding.CHOICE)
        ),
    }

    def literal(self, value: float | bool) -> str:
        if isinstance(value, bool):
            return str(int(value))
        return repr(value) if math.isfinite(value) else repr(value).upper().replace("INF", "INFINITY")

    def form(self, node: Node) -> Form:
        form = super().form(node)
        if node.operation == node.operands[0].operation == "logical_or":
            # A chain of || needs no brackets: compilers warn only of && within ||.
            return form._replace(needs=(Binding.OR, Binding.COMPARISON))
        return form


def c_source(program: Program) -> str:
    parameters = [f"double {program.names[given.node]}" for given in program.inputs]
    parameters += [f"{'int' if result == 'in_domain' else 'double'} *{result}" for result in RESULTS]
    signature = "\n    ".join([f"const char *{FUNCTION}(", *wrapped(", ".join(parameters), WIDTH - 5)]) + ")"
    body = "\n".join(f"    {line}".rstrip() for line in _body(program))
    helpers = "\n".join(source for name, source in HELPERS.items() if re.search(rf"\b{name}\(", body))
    about = "".join(
        f" * {_harmless(line)}".rstrip() + "\n"
        for line in text_lines(program.title, describe(program, USAGE))
    )
    parts = [f"/*\n{about} */", "#include <math.h>", helpers, f"{signature}\n{{\n{body}\n}}"]
    return "\n\n".join(filter(None, parts)) + "\n"


def _body(program: Program) -> Iterator[str]:
    syntax = CSyntax(program.names)
    yield from ["*predicted = *lower = *upper = NAN;", "*in_domain = 0;"]
    for given in program.inputs:
        if given.numbers != list(range(len(given.numbers))):
            name = program.names[given.node]
            places = "".join(f"{name} == {x!r} ? {place} : " for place, x in enumerate(given.numbers))
            yield from _statement(f"{name} =", f"{places}isnan({name}) ? NAN : -1")
    for part in program.parts:
        yield from ["", f"/* {part.title} */"]
        for node in part.steps:
            kind = "int" if node.is_condition else "double"
            yield from _statement(f"const {kind} {program.names[node]} =", syntax.expression(node))
        for requirement in part.requirements:
            yield from _check(syntax, requirement)
    yield ""
    for result, node in program.results.items():
        yield from _statement(f"*{result} =", syntax.reference(node))
    yield "return 0;"


def _check(syntax: Syntax, requirement: Requirement) -> list[str]:
    first, *rest = wrapped(f"if ({syntax.reference(requirement.breach)})", WIDTH - 8)
    return [first, *(f"    {line}" for line in rest), f"    return {_string(requirement.message)};"]


def _statement(start: str, expression: str) -> list[str]:
    if len(line := f"{start} {expression};") <= WIDTH - 4:
        return [line]
    return [start, *(f"    {line}" for line in wrapped(f"{expression};", WIDTH - 8))]


def _string(text: str) -> str:
    """A literal of UTF-8 bytes. A question mark is escaped because two of them may begin a trigraph."""
    plain = {byte for byte in range(32, 127) if chr(byte) not in '"\\?'}
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in text.encode()) + '"'


def _harmless(line: str) -> str:
    """Text that neither ends a comment, begins one, holds a trigraph nor joins itself to the next line."""
    spaced = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", line).rstrip()
    return spaced + " ." * spaced.endswith("\\")
