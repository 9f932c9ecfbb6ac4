"""Whole fits of MARS and M5 against their plain forms, which try each candidate on the rows themselves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from frpbond.arrays import Array
from frpbond.audit.check import Check, relative_deviation
from frpbond.learn import MARS, M5Tree
from frpbond.learn.reference.m5 import PlainM5
from frpbond.learn.reference.mars import PlainMARS

TOLERANCE = 1e-7
PLAIN_FORMS: dict[type, type] = {MARS: PlainMARS, M5Tree: PlainM5}
FITS: dict[str, tuple[type, dict[str, Any]]] = {
    "MARS": (MARS, {}),
    "MARS with close knots": (MARS, {"max_terms": 9, "minspan": 3, "endspan": 4, "penalty": 1}),
    "textbook MARS": (MARS, MARS.TEXTBOOK),
    "M5": (M5Tree, {}),
    "M5 as grown": (M5Tree, {"prune": False, "smoothing": 0}),
    "textbook M5": (M5Tree, M5Tree.TEXTBOOK),
}


def checks() -> Iterator[Check]:
    for table, (X, y) in generated_tables().items():
        for name, (estimator, settings) in FITS.items():
            yield Check(f"{name}, {table}", fit_deviation(estimator, X, y, **settings), TOLERANCE)


def generated_tables(seed: int = 0, rows: int = 80) -> dict[str, tuple[Array, Array]]:
    """Small tables of three inputs."""
    rng = np.random.default_rng(seed)
    U = rng.random((rows, 3))
    y = np.sin(6 * U[:, 0]) + 3 * U[:, 1] * U[:, 2] + rng.normal(0, 0.2, rows)
    return {
        "even inputs": (U, y),
        "tied inputs": (np.floor(U * [6, 3, 2]), y),
        "skewed and offset inputs": (np.exp(5 * U) + np.array([0, 1e8, -300]), y),
    }


def fit_deviation(estimator: type, X: Array, y: Array, **settings: Any) -> float:
    """How far the two forms' predictions differ, on the rows and on new ones in and around their range."""
    new = X.min(axis=0) + np.ptp(X, axis=0) * np.random.default_rng(0).uniform(-0.2, 1.2, X.shape)
    rows = np.vstack([X, new])
    fast, plain = estimator(**settings).fit(X, y), PLAIN_FORMS[estimator](**settings).fit(X, y)
    return relative_deviation(fast.predict(rows), plain.predict(rows))
