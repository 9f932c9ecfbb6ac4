"""Traced expressions as MathML: in symbols, or with one specimen's numbers in place of the symbols."""

import math
import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from html import escape
from typing import Any, ClassVar

from frpbond.models.tracing import Node
from frpbond.models.tracing.graph import FUNCTIONS
from frpbond.models.tracing.syntax import Binding, Form, Syntax, comparison, infix

DIGITS = 5  # of a number that is put in, so that a reader's result agrees to four
PUBLISHED_DIGITS = 8  # a constant with no more than these is shown in full

_GREEK = "alpha beta gamma delta epsilon eps eta theta kappa lambda mu nu rho sigma tau phi psi omega"
_NAME = re.compile(rf"({_GREEK.replace(' ', '|')}|[A-Za-z](?=_|[A-Za-z0-9]{{0,3}}$))_?([A-Za-z0-9_]*)")
_UNICODE_NAMES = {"lambda": "lamda", "eps": "epsilon"}
_WORD = re.compile("[a-z][eio][a-z]+")  # web, size and load, but not umax or fut
_IS = {"equal": "is", "not_equal": "is\u00a0not"}
_THIN = "\u202f"
_TIMES_UNSEEN = '<mo lspace="0" rspace="0.17em">\u2062</mo>'


def symbol(name: str) -> str:
    """`bf` as b with a subscript f, and `rho_v` as ρ with a subscript v. A word stays as it is."""
    if (_WORD.fullmatch(name) and name not in _GREEK.split()) or not (match := _NAME.fullmatch(name)):
        return f'<mi class="word">{escape(name)}</mi>'
    letter, subscript = match.groups()
    if len(letter) > 1:
        letter = unicodedata.lookup(f"GREEK SMALL LETTER {_UNICODE_NAMES.get(letter, letter)}")
    base = f"<mi>{letter}</mi>"
    return f"<msub>{base}<mtext>{subscript.replace('_', ',')}</mtext></msub>" if subscript else base


def digits(value: float, count: int = DIGITS, zeros: bool = False) -> str:
    """A number as plain text, with a true minus sign and, from five figures on, spaces between thousands."""
    text = f"{value:{'#' * zeros}.{count}g}".removesuffix(".")
    if 10_000 <= abs(float(text)) < 1e9:
        text = f"{float(text):,.0f}".replace(",", _THIN)
    return text.replace("-", "−")


def number(value: float, count: int = DIGITS) -> tuple[str, Binding]:
    if math.isnan(value):
        return "<mtext>none</mtext>", Binding.ATOM
    mantissa, _, exponent = digits(value, count).replace("inf", "∞").partition("e")
    if not exponent:
        return f"<mn>{mantissa}</mn>", Binding.SIGN if value < 0 else Binding.ATOM
    power = digits(int(exponent.replace("−", "-")))
    return f"<mn>{mantissa}</mn><mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup>", Binding.PRODUCT


def constant(value: float) -> tuple[str, Binding]:
    """Tracing folds 2/3 and π/2 into floats. They are shown as they were written."""
    if math.isfinite(value) and not _is_short(value):
        for factor, mark in (
            (1.0, ""),
            (math.pi, "<mi>π</mi>"),
            (math.pi**2, "<msup><mi>π</mi><mn>2</mn></msup>"),
        ):
            top, bottom = Fraction(abs(value) / factor).limit_denominator(12).as_integer_ratio()
            if math.isclose(top / bottom * factor, abs(value), rel_tol=1e-14):
                text = mark if mark and top == 1 else f"<mn>{top}</mn>" + (_TIMES_UNSEEN + mark) * bool(mark)
                if bottom > 1:
                    text = f"<mfrac><mrow>{text}</mrow><mn>{bottom}</mn></mfrac>"
                return "<mo>−</mo>" * (value < 0) + text, Binding.SIGN if value < 0 else Binding.POWER
    return number(value, PUBLISHED_DIGITS if _is_short(value) else DIGITS)


def _is_short(value: float) -> bool:
    return math.isclose(float(f"{value:.{PUBLISHED_DIGITS}g}"), value, rel_tol=1e-14)


def _bracketed(inside: str) -> str:
    return f"<mrow><mo>(</mo>{inside}<mo>)</mo></mrow>"


def _call(name: str, arguments: str = "{}") -> Form:
    return Form(
        f'<mi class="function">{name}</mi><mo rspace="0" lspace="0">\u2061</mo>{_bracketed(arguments)}',
        Binding.POWER,
    )


def _word(text: str) -> str:
    return f"<mtext>\u00a0{text}\u00a0</mtext>"


class Symbols(Syntax):
    """`names` holds the MathML of each named value, and `words` the choices of each input that has some."""

    FORMS: ClassVar = {
        **{name: _call(name) for name in FUNCTIONS},
        "add": Form("{}<mo>+</mo>{}", Binding.SUM, (Binding.SUM, Binding.SUM)),
        "subtract": infix("<mo>−</mo>", Binding.SUM),
        "multiply": Form("{}<mo>×</mo>{}", Binding.PRODUCT, (Binding.PRODUCT, Binding.PRODUCT)),
        "divide": Form("<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>", Binding.POWER, (Binding.SUM,) * 2),
        "power": Form(
            "<msup><mrow>{}</mrow><mrow>{}</mrow></msup>", Binding.POWER, (Binding.ATOM, Binding.SUM)
        ),
        "square": Form("<msup><mrow>{}</mrow><mn>2</mn></msup>", Binding.POWER, (Binding.ATOM,)),
        "negative": Form("<mo>−</mo>{}", Binding.SIGN, (Binding.POWER,)),
        "sqrt": Form("<msqrt>{}</msqrt>", Binding.POWER),
        "absolute": _call("abs"),
        "log": _call("ln"),
        "log1p": _call("ln", "<mn>1</mn><mo>+</mo>{}")._replace(needs=(Binding.SUM,)),
        "expm1": Form(_call("exp").template + "<mo>−</mo><mn>1</mn>", Binding.SUM),
        "minimum": _call("min", "{}<mo>,</mo>{}"),
        "maximum": _call("max", "{}<mo>,</mo>{}"),
        "less": comparison("<mo>&lt;</mo>"),
        "less_equal": comparison("<mo>≤</mo>"),
        "greater": comparison("<mo>&gt;</mo>"),
        "greater_equal": comparison("<mo>≥</mo>"),
        "equal": comparison("<mo>=</mo>"),
        "not_equal": comparison("<mo>≠</mo>"),
        "logical_and": infix(_word("and"), Binding.AND),
        "logical_or": infix(_word("or"), Binding.OR),
        "logical_not": Form(_word("not") + "{}", Binding.COMPARISON, (Binding.ATOM,)),
        "isnan": Form("{}" + _word("is\u00a0absent"), Binding.COMPARISON, (Binding.ATOM,)),
    }

    def __init__(self, names: Mapping[Node, str], words: Mapping[Node, tuple[str, ...]]) -> None:
        super().__init__(names)
        self.words = words

    def literal(self, value: float | bool) -> str:
        return constant(value)[0]

    def pieces(self, node: Node) -> list[str]:
        """The expression cut before each outermost + or −, where a line may break."""
        if node in self.names:
            return [self.reference(node)]
        tail: list[str] = []
        while node.operation in ("add", "subtract") and node not in self.names:
            template, _, needs = self.form(node)
            tail.append(template.format("", self._operand(node, 1, needs[1])))
            node = node.operands[0]
        return [self.reference(node, Binding.SUM if tail else Binding.CHOICE), *reversed(tail)]

    def expression(self, node: Node, need: Binding = Binding.CHOICE) -> str:
        if node.is_constant:
            return self._held(*constant(node.value), need)
        if node.operation == "where":
            return self._choice(node, need)
        template, binding, needs = self.form(node)
        operands = [self._operand(node, place, needs[place]) for place in range(len(node.operands))]
        if node.operation in _IS and (words := self.words.get(node.operands[0])):
            choice = _word(f"{_IS[node.operation]}\u00a0{words[int(node.operands[1].value)]}")
            return self._held(operands[0] + choice, binding, need)
        if node.operation == "multiply" and not re.match("(<m(row|sup|frac)>)*<mn>", operands[1]):
            template = template.replace("<mo>×</mo>", self.times)
        return self._held(template.format(*operands), binding, need)

    @property
    def times(self) -> str:
        """The sign of a product whose second factor does not begin with a digit."""
        return _TIMES_UNSEEN

    def _operand(self, node: Node, place: int, need: Binding) -> str:
        """A minus sign is bracketed where it would follow another sign, or read as a subtraction."""
        text = self.reference(node.operands[place], need)
        follows = place == 1 and node.operation in ("add", "subtract", "multiply")
        return _bracketed(text) if follows and re.match("<m[on]>−", text) else text

    def _choice(self, node: Node, need: Binding) -> str:
        rows: list[tuple[str, str]] = []
        while node.operation == "where" and (not rows or node not in self.names):
            condition, then, node = node.operands
            rows.append((self.reference(then), _word("if") + self.reference(condition)))
        rows.append((self.reference(node), _word("otherwise")))
        table = "".join(f"<mtr><mtd>{value}</mtd><mtd>{when}</mtd></mtr>" for value, when in rows)
        return self._held(f"<mrow><mo>{{</mo><mtable>{table}</mtable></mrow>", Binding.CHOICE, need)

    @staticmethod
    def _held(text: str, binding: Binding, need: Binding) -> str:
        return text if binding >= need else _bracketed(text)


class Numbers(Symbols):
    """Each named value is shown as its number, and each choice as the branch that is taken."""

    def __init__(self, names: Mapping[Node, str], values: Mapping[Node, Any]) -> None:
        super().__init__(names, {})
        self.values = values

    def reference(self, node: Node, need: Binding = Binding.CHOICE) -> str:
        if node in self.names:
            return self._held(*number(float(self.values[node])), need)
        return self.expression(node, need)

    @property
    def times(self) -> str:
        return "<mo>×</mo>"

    def _choice(self, node: Node, need: Binding) -> str:
        condition, then, otherwise = node.operands
        return self.reference(then if self.values[condition] else otherwise, need)
