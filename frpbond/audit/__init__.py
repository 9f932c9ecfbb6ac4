"""Checks of the installed copy against independent references. `frpbond audit` and the tests both run them."""

from collections.abc import Iterator
from importlib import import_module

from frpbond.audit.check import Check

# Each topic is a module here, with a function `checks`.
TOPICS = {
    "derivatives": "Derivatives against numerical differentiation",
    "steps": "Levenberg-Marquardt steps against direct algebra",
    "networks": "Whole network fits against their textbook forms",
    "searches": "MARS and M5 against their plain forms",
    "equations": "Equations against their check values",
    "models": "Shipped models against their checksums",
}


def run_topic(topic: str) -> Iterator[Check]:
    return import_module(f"frpbond.audit.{topic}").checks()
