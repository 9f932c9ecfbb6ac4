"""Estimators' settings on the command line: single values, and the lists and ranges of a grid."""

import argparse
import math
from contextlib import suppress
from itertools import product
from typing import Any

from frpbond.cli.options import pair
from frpbond.errors import InputError


def add_settings(
    parser: argparse.ArgumentParser,
    which: str = "an estimator's setting: hidden=13, hidden=10x10, base=none",
) -> None:
    parser.add_argument(
        "--set",
        action="append",
        type=pair,
        default=[],
        metavar="NAME=VALUE",
        help=f"{which}; repeatable",
    )


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {name: parse_setting(text) for name, text in args.set}


def parse_setting(text: str) -> Any:
    """A setting's value: a number, true, false, none, a word, or layers such as 10x10 or 10,10.

    >>> [parse_setting(text) for text in ("13", "1e-3", "false", "relu", "10x5", "(10, 5)")]
    [13, 0.001, False, 'relu', (10, 5), (10, 5)]
    """
    layers = text.strip("()[]").replace(",", "x").split("x")
    if len(layers) > 1 and all(layer.strip().isdecimal() for layer in layers):
        return tuple(map(int, layers))
    for number in (int, float):
        with suppress(ValueError, OverflowError):
            if math.isfinite(value := number(text)):
                return value
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def grid_values(text: str, most: int) -> list[Any]:
    """Settings and ranges between commas. A range may hold up to `most` values.

    >>> grid_values("2:6:2,relu,3:4x8", most=10)
    [2, 4, 6, 'relu', (3, 8), (4, 8)]
    """
    values: list[Any] = []
    for item in text.split(","):
        values += _range_values(item, most) if ":" in item else [parse_setting(item)]
    return values


def _range_values(text: str, most: int) -> list[Any]:
    try:
        layers = [_inclusive_range(*map(int, layer.split(":"))) for layer in text.split("x")]
        size = math.prod(map(len, layers))
    except (ValueError, TypeError, OverflowError):
        size = 0
    if not 1 <= size <= most:
        raise InputError(f"{text!r} is no range of 1 to {most:,} whole numbers, such as 10:20 or 2:10:2")
    return list(product(*layers) if len(layers) > 1 else layers[0])


def _inclusive_range(first: int, last: int | None = None, step: int = 1) -> range:
    return range(first, (first if last is None else last) + 1, step)
