"""How one estimator's cost changes with the number of rows, and on tables of awkward kinds."""

import tracemalloc
from typing import Any

import numpy as np
from timing import Measurement, measure, waited

from contenders.data import friedman
from frpbond import learn
from frpbond.learn.base import Array, Regressor

INPUTS = 10
DEEP = ("BackpropNet", "LMNet", "BayesianNet", "GABP")  # MAML has two hidden layers by default


def _model(name: str, settings: dict[str, Any]) -> Any:
    model = getattr(learn, name)(**settings)
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model


def wait(name: str, settings: dict[str, Any], rows: int) -> Measurement:
    """The time by the clock, which is what other BLAS threads could lower or raise."""
    model, (X, y) = _model(name, settings), friedman(rows, INPUTS)
    model.fit(X, y)  # so that no import is measured
    return waited(lambda: [model.fit(X, y) for _ in range(3)])


def grow(name: str, settings: dict[str, Any], rows: int) -> Measurement:
    model = _model(name, settings)
    (X, y), tenfold = friedman(rows, INPUTS), friedman(10 * rows, INPUTS)
    model.fit(X, y)  # so that no import is measured
    seconds, allocated = _seconds(model, X, y), _megabytes(model, X, y)
    found = {
        "seconds": seconds,
        "allocated": allocated,
        "time_growth": _seconds(model, *tenfold) / seconds,
        "memory_growth": _megabytes(model, *tenfold) / allocated,
        "Ties": _seconds(model, np.round(4 * X), y) / seconds,  # five values a column
        "Skewed": _seconds(model, (1 - X) ** -1.5, np.exp(y / 5)) / seconds,  # Pareto inputs
        "50 inputs": _seconds(model, *friedman(rows, 50)) / seconds,
    }
    if name in DEEP:
        found["Two layers"] = _seconds(model.set_params(hidden=(model.hidden,) * 2), X, y) / seconds
    return found


def _seconds(model: Regressor, X: Array, y: Array) -> float:
    return measure(lambda _: model.fit(X, y))["seconds"]


def _megabytes(model: Regressor, X: Array, y: Array) -> float:
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
