"""Generated tests of sheets on concrete, made without NumPy, since a command's peak memory starts at ours."""

import math
import random
from collections.abc import Iterator
from pathlib import Path

RANGES = {
    "bc": (150, 300),
    "bf": (25, 100),
    "tf": (0.1, 0.5),
    "Lf": (50, 300),
    "fc": (20, 60),
    "Ef": (80, 260),
}
COLUMNS = ["series", *RANGES, "Pu"]
SERIES_ROWS = 10


def tests(rows: int) -> Iterator[list[float]]:
    """Distinct specimens. The load has a bond equation's shape, a level for each series, and scatter."""
    rng = random.Random(0)
    for row in range(rows):
        if row % SERIES_ROWS == 0:
            level = rng.lognormvariate(0, 0.15)
        _, bf, tf, Lf, fc, Ef = inputs = [float(f"{rng.uniform(*limits):.4g}") for limits in RANGES.values()]
        load = 0.016 * bf * math.sqrt(Ef * tf) * fc**0.25 * math.tanh(Lf / 100)
        yield [row // SERIES_ROWS + 1, *inputs, round(load * level * rng.lognormvariate(0, 0.1), 2)]


def write_csv(name: str, rows: int, columns: list[str] = COLUMNS) -> None:
    places = [COLUMNS.index(column) for column in columns]
    with Path(name).open("w") as file:
        print(*columns, sep=",", file=file)
        file.writelines(",".join(str(row[place]) for place in places) + "\n" for row in tests(rows))
