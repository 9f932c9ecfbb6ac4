"""Write the generated inputs that the docs use. None of them is a measurement.

python scripts/make_examples.py [folder]
"""

import csv
import sys
from pathlib import Path

import numpy as np

from frpbond.files import replacing
from frpbond.problems import get_problem
from frpbond.problems.generated import durability_tables

SHEET = ("bc", "fc", "bf", "Ef", "tf", "Lf")

SPECIMENS = {
    "sheet, 1 ply": (150, 35, 50, 230, 0.167, 200),
    "sheet, 2 plies": (150, 35, 50, 230, 0.334, 200),
    "sheet, short bond": (150, 35, 50, 230, 0.167, 60),
    "wide sheet": (200, 40, 100, 240, 0.117, 150),
    "carbon plate": (150, 45, 50, 165, 1.2, 300),
    "very strong concrete": (150, 110, 50, 230, 0.167, 200),
}

# By series: bc, fc, bf, Ef, the thickness of a ply, and how far its laboratory lies above Chen and Teng.
SERIES = {
    "A": (150, 28.4, 50, 230, 0.167, 1.18),
    "B": (100, 41.7, 50, 240, 0.111, 1.26),
    "C": (200, 35.2, 100, 235, 0.165, 1.12),
    "D": (150, 52.9, 75, 252, 0.167, 1.21),
}
DESIGNS = ((1, 75), (1, 150), (1, 250), (2, 150), (2, 250))  # plies and bonded length; each is tested twice


def noisy_chen_teng(problem_name, inputs, rng, scatter):
    problem = get_problem(problem_name)
    load = problem.evaluate(problem.equation("chen-teng"), problem.prepare(inputs)).value
    return load * rng.lognormal(0, scatter, len(load))


def sheet_specimens():
    return {"name": list(SPECIMENS), **dict(zip(SHEET, zip(*SPECIMENS.values(), strict=True), strict=True))}


def sheet_tests(rng):
    rows = [
        (f"{series}{design}{replicate}", series, bc, fc, bf, Ef, plies * ply, length, bias)
        for series, (bc, fc, bf, Ef, ply, bias) in SERIES.items()
        for design, (plies, length) in enumerate(DESIGNS, 1)
        for replicate in "ab"
    ]
    table = dict(zip(("name", "series", *SHEET, "bias"), zip(*rows, strict=True), strict=True))
    load = noisy_chen_teng("sheet", {name: table[name] for name in SHEET}, rng, 0.08) * table.pop("bias")
    return table | {"Pu": load.round(2)}


def masonry_tests(rng, count=8, each=9):
    """Eight series, each with one masonry and one FRP, at three widths and three lengths."""
    frp = np.array([(230, 0.165), (73, 0.23), (165, 1.2), (88, 0.14)])[np.arange(count) % 4]
    inputs = {
        "bm": rng.choice([200, 230, 250, 400], count).repeat(each),
        "fut": rng.uniform(1, 3.4, count).round(2).repeat(each),
        "bp": np.tile(np.repeat([15, 25, 50], 3), count),
        "Ep": frp[:, 0].repeat(each),
        "tp": frp[:, 1].repeat(each),
        "lb": np.tile([80, 160, 280], 3 * count),
    }
    load = noisy_chen_teng("masonry", inputs, rng, 0.1) * rng.lognormal(0, 0.1, count).repeat(each)
    return {"series": np.arange(1, count + 1).repeat(each), **inputs, "Pmax": load.round(2)}


def custom(rng, rows=120):
    x1, x2, x3 = rng.uniform(0, 10, (3, rows)).round(2)
    y = 5 + 2 * np.maximum(x1 - 4, 0) + 3 * np.sin(x2 / 2) + rng.normal(0, 0.3, rows)
    return {"x1": x1, "x2": x2, "x3": x3, "y": y.round(3)}


def tables():
    rng = np.random.default_rng(0)
    single, coupled = ({"series": table.series + 1, **table.columns} for table in durability_tables(seed=0))
    return {
        "sheet_specimens": sheet_specimens(),
        "sheet_tests": sheet_tests(rng),
        "masonry_tests": masonry_tests(rng),
        "durability_single": single,
        "durability_coupled": coupled,
        "custom": custom(rng),
    }


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables().items():
        with replacing(folder / f"{name}.csv") as path, path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(table)
            for row in zip(*table.values(), strict=True):
                writer.writerow(cell if isinstance(cell, str) else f"{cell:g}" for cell in row)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "data" / "examples")
