"""Prediction with the shipped sheet model, on generated specimens."""

from typing import Any

import numpy as np
from timing import Measurement, measure

from contenders.sheets import RANGES, tests

TRAINING_ROWS = 1_000  # for XGBoost: about as many as the shipped model learned from


def _specimens(rows: int) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    return {name: rng.uniform(*limits, rows) for name, limits in RANGES.items()}


def ours(rows: int) -> Measurement:
    import frpbond

    specimens = _specimens(rows)
    return measure(lambda _: frpbond.predict("sheet", **specimens).predicted)


def xgboost_defaults(rows: int) -> Measurement:
    import xgboost

    known = np.array(list(tests(TRAINING_ROWS)))
    model = xgboost.XGBRegressor(n_jobs=1).fit(known[:, 1:-1], known[:, -1])
    X = np.column_stack(list(_specimens(rows).values()))
    return measure(lambda _: model.predict(X)) | {"versions": {"xgboost": xgboost.__version__}}
