"""Identifiers that are valid in Python and in C, made from any text."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from frpbond.models.tracing.graph import FUNCTIONS, OPERATIONS, Node

LONGEST = 40

_C_WORDS = """asm auto bool case char const default do double enum extern false float goto inline int long register
restrict short signed sizeof static struct switch true typedef typeof union unsigned void volatile"""
_C_MACROS = "EOF I INFINITY MAXFLOAT NAN NULL errno linux math_errhandling stderr stdin stdout unix"
_WRITTEN_BY_US = """ValueError abs asin fabs frpbond_predict help in_domain inf isfinite lower math nan number pow
predict predicted upper"""
_RESERVED = {*keyword.kwlist, *OPERATIONS, *f"{_C_WORDS} {_C_MACROS} {_WRITTEN_BY_US}".split()}
_STEMS = {"tanh": "unit", "where": "branch", "add": "sum", "subtract": "sum", "minimum": "least"}
_JOINING_WORDS = {"divide": "_over_", "multiply": "_times_"}
_RESCALING = ("add", "subtract", "multiply", "divide", "log", "maximum")
_MATH_H_MACRO = re.compile(r"(M|FP|MATH|HUGE)_[A-Z0-9_]+")


class Namer:
    """Hands out identifiers, and never the same one twice."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._counts: Counter[str] = Counter()

    def like(self, text: str) -> str:
        """The nearest free identifier: `a/d` gives `a_d`, `class` gives `class_`, and `强度` gives `x`."""
        letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        name = "_".join(re.findall("[A-Za-z0-9]+", letters))[:LONGEST]
        if not name[:1].isalpha():
            name = f"x{name}"
        if name in _RESERVED or _MATH_H_MACRO.fullmatch(name):
            name += "_"
        if name in self._taken:
            return self.numbered(name.rstrip("_") + "_", first=2)
        self._taken.add(name)
        return name

    def numbered(self, stem: str, first: int = 1) -> str:
        while (name := f"{stem}{first + self._counts[stem]}") in self._taken:
            self._counts[stem] += 1
        self._taken.add(name)
        return name


def identifiers(nodes: Sequence[Node], preferred: Mapping[Node, str]) -> dict[Node, str]:
    """A name for each node, which comes after its operands: the preferred one, or one that hints at its value."""
    namer = Namer()
    names = {node: namer.like(preferred[node]) for node in nodes if node in preferred}
    for node in nodes:
        if node not in names:
            hint = _hint(node, names, preferred)
            stem = "holds" if node.is_condition else _STEMS.get(node.operation, "term")
            names[node] = namer.like(hint) if hint else namer.numbered(stem)
    return names


def _hint(node: Node, names: Mapping[Node, str], preferred: Mapping[Node, str]) -> str | None:
    """`sqrt_fc`, `bf_over_bc` or `fc_scaled`, for a simple function of values whose names mean something."""
    if all(operand in preferred for operand in node.operands):
        operands = [names[operand] for operand in node.operands]
        if node.operation in FUNCTIONS:
            return f"{node.operation}_{operands[0]}"
        if node.operation in _JOINING_WORDS:
            return _JOINING_WORDS[node.operation].join(operands)
    kind = {"maximum": "hinge", "log": "log"}.get(node.operation, "scaled")
    while node not in preferred:
        varying = [operand for operand in node.operands if not operand.is_constant]
        if len(varying) != 1 or node.operation not in _RESCALING:
            return None
        (node,) = varying
    return f"{names[node]}_{kind}"


def one_line(text: str) -> str:
    """Text with a space for each line end, control character or mark that would reorder what is displayed."""
    return "".join(character if character.isprintable() else " " for character in text)
