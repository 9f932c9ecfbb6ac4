"""Numbers and names as people type them."""

import math
import re
from unicodedata import normalize

from frpbond.errors import InputError

# The patterns stay uncompiled until text arrives: a prediction from numbers never needs them.
_NUMBER_AND_UNIT = r"(?s)([+-]?[.,]?[0-9](?:[0-9.,]| (?=[0-9]))*)([eE][+-]?[0-9]+)?(.*)"
_TWO_WAYS = r"[+-]?[1-9][0-9]{0,2},[0-9]{3}"
_UNGROUPED = r"[+-]?[0-9]*[.,]?[0-9]*"
_GROUPED = r"([+-]?[1-9][0-9]{0,2}([., ])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?"


def split_number(text: str) -> tuple[float, str]:
    """The number that a text starts with, and the rest. A comma is a decimal mark unless it must be grouping.

    >>> split_number("40,1"), split_number("1,200.5 kN")
    ((40.1, ''), (1200.5, 'kN'))
    """
    match = re.fullmatch(_NUMBER_AND_UNIT, " ".join(text.replace("−", "-").split()))
    if not match:
        raise InputError("it is not a number")
    digits, exponent, rest = match.groups("")
    if re.fullmatch(_TWO_WAYS, digits):
        raise InputError(f"it reads two ways; write {digits.replace(',', '')} or {digits.replace(',', '.')}")
    if re.fullmatch(_UNGROUPED, digits):
        digits = digits.replace(",", ".")
    elif grouped := re.fullmatch(_GROUPED, digits):
        whole, mark, fraction = grouped.groups("")
        digits = f"{whole.replace(mark, '')}.{fraction}"
    else:
        raise InputError("it is not a number")
    number = float(digits + exponent)
    if math.isinf(number):
        raise InputError("it is too large a number")
    return number, rest.strip()


def name_key(name: str) -> str:
    """A name without its case, spaces and punctuation, for matching.

    >>> name_key("f'c"), name_key("E_f"), name_key("ρ_f")
    ('fc', 'ef', 'rhof')
    """
    letters = normalize("NFKC", name).casefold().replace("ρ", "rho").replace("τ", "tau").replace("ʼ", "")
    return "".join(filter(str.isalnum, letters))


def level_key(level: str) -> str:
    """A category's level without its case and spacing.

    >>> level_key(" Epoxy  A+"), level_key("2.0")
    ('epoxy a+', '2')
    """
    return re.sub(r"^(-?[0-9]+)[.,]0$", r"\1", " ".join(level.casefold().split()))


def printable(text: str) -> str:
    """A user's text on one line, without the control characters that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
