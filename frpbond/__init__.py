"""Strength of FRP bonded to concrete and masonry, of FRP bars, and of FRP-reinforced and strengthened beams.

Each function does what the command of its name does.

>>> import frpbond
>>> frpbond.predict("sheet", model="chen-teng", bc=200, fc=40.1, bf=100, Ef=240, tf=0.1178, Lf=150)
<Prediction: Pu = 18.07 kN, in domain>
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from frpbond.api import (
        calibrate,
        compare,
        design,
        explain,
        export,
        nearest,
        paper,
        predict,
        study,
        train,
        write_report,
    )
    from frpbond.errors import InputError
    from frpbond.models.catalogue import load
    from frpbond.models.model import Model, Prediction

__all__ = [
    "InputError",
    "Model",
    "Prediction",
    "calibrate",
    "compare",
    "design",
    "explain",
    "export",
    "load",
    "nearest",
    "paper",
    "predict",
    "study",
    "train",
    "write_report",
]

_MODULES = {
    "InputError": "errors",
    "Model": "models.model",
    "Prediction": "models.model",
    "load": "models.catalogue",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command can set up NumPy's threads before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"frpbond.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
