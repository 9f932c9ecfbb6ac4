"""Learning algorithms on NumPy: arrays in, arrays out. This folder can be copied alone into another project."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .backprop import BackpropNet
    from .bayesian import BayesianNet
    from .elm import ELM
    from .ga_bp import GABP
    from .lm_net import LMNet
    from .m5 import M5Tree
    from .maml import MAML
    from .mars import MARS
    from .pso_elm import PSOELM
    from .stack import fit_many

__all__ = [
    "ELM",
    "GABP",
    "MAML",
    "MARS",
    "PSOELM",
    "BackpropNet",
    "BayesianNet",
    "LMNet",
    "M5Tree",
    "fit_many",
]

_MODULES = {
    "BackpropNet": "backprop",
    "BayesianNet": "bayesian",
    "ELM": "elm",
    "GABP": "ga_bp",
    "LMNet": "lm_net",
    "M5Tree": "m5",
    "MAML": "maml",
    "MARS": "mars",
    "PSOELM": "pso_elm",
    "fit_many": "stack",
}


def __getattr__(name: str) -> Any:
    """Import an estimator when it is first used, so that using one does not load all."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
