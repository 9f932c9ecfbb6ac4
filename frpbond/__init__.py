"""Strength of FRP bonded to concrete and masonry, of FRP bars, and of FRP-reinforced beams in shear."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from frpbond.api import calibrate, compare, design, predict, train
    from frpbond.errors import InputError
    from frpbond.models.catalogue import load

__all__ = ["InputError", "calibrate", "compare", "design", "load", "predict", "train"]

_MODULES = {"InputError": "errors", "load": "models.catalogue"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command can set up NumPy's threads before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"frpbond.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
