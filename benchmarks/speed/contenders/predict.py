"""Prediction with the shipped sheet model, on generated specimens.

NumPy is imported only where it is used, since a command's peak memory starts at this process's.
"""

import random
import subprocess
import sys
from pathlib import Path
from typing import Any

from timing import Measurement, measure

RANGES = {
    "bc": (150, 300),
    "bf": (25, 100),
    "tf": (0.1, 0.5),
    "Lf": (50, 300),
    "fc": (20, 60),
    "Ef": (80, 260),
}
SPECIMEN = ["--bc", "200", "--fc", "40.1", "--bf", "100", "--Ef", "240", "--tf", "0.1178", "--Lf", "150"]
PREDICT = [sys.executable, "-m", "frpbond", "predict", "sheet"]
TRAINING_ROWS = 1_000  # for XGBoost: about as many as the shipped model learned from


def _command(words: list[str]) -> Measurement:
    return measure(lambda _: subprocess.run(words, stdout=subprocess.DEVNULL, check=True))


def one_specimen() -> Measurement:
    return _command([*PREDICT, *SPECIMEN])


def import_numpy() -> Measurement:
    return _command([sys.executable, "-c", "import numpy"])


def csv_file(rows: int) -> Measurement:
    uniform = random.Random(0).uniform
    with Path("specimens.csv").open("w") as file:
        print(*RANGES, sep=",", file=file)
        for _ in range(rows):
            print(*(f"{uniform(*limits):.4g}" for limits in RANGES.values()), sep=",", file=file)
    return _command([*PREDICT, "specimens.csv", "-o", "predicted.csv"])


def _specimens(rows: int) -> dict[str, Any]:
    import numpy as np

    rng = np.random.default_rng(0)
    return {name: rng.uniform(*limits, rows) for name, limits in RANGES.items()}


def ours(rows: int) -> Measurement:
    import frpbond

    specimens = _specimens(rows)
    return measure(lambda _: frpbond.predict("sheet", **specimens).predicted)


def xgboost_defaults(rows: int) -> Measurement:
    import numpy as np
    import xgboost

    known = _specimens(TRAINING_ROWS)
    # The shape of a bond equation, with a test's scatter, so that the trees grow as they would on real tests.
    load = known["bf"] * np.sqrt(known["Ef"] * known["tf"]) * known["fc"] ** 0.25 * np.tanh(known["Lf"] / 100)
    load *= np.random.default_rng(1).lognormal(0, 0.2, TRAINING_ROWS)
    model = xgboost.XGBRegressor(n_jobs=1).fit(np.column_stack(list(known.values())), load)
    X = np.column_stack(list(_specimens(rows).values()))
    return measure(lambda _: model.predict(X)) | {"versions": {"xgboost": xgboost.__version__}}
