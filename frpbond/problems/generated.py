"""GENERATED durability tables, for examples and tests. They are not measurements: design nothing from them.

They have the shape of the durability paper's two databases, which we do not have: 436 rows under one kind of
exposure, from 22 series, and 65 rows under sulfate with wet, dry and heat cycles together. The factors have
about the ranges of the paper's Tables 1 and 3. The load is invented:

    Pu = Chen and Teng's load × exp(-damage) × a factor for the series × noise

Heat with moisture, salt, and cycling each do a damage that levels off with time. Salt and cycling together do
more than their sum, which no single-exposure row shows: a model has to learn that from the coupled rows.
"""

from typing import Any, NamedTuple

import numpy as np

from frpbond.arrays import Array, Columns, Indices
from frpbond.equations.durability import elongation, surface_density
from frpbond.equations.fracture import chen_teng
from frpbond.problems.durability import PROBLEM

LABEL = "generated data, not measurements"
SINGLE_ROWS, SINGLE_SERIES = 436, 22
COUPLED_ROWS = 65
SERIES_SCATTER, NOISE = 0.10, 0.06  # standard deviations of ln Pu

Factors = dict[str, Any]  # one value for a series, or one for each of its rows


class GeneratedTable(NamedTuple):
    columns: dict[str, Array]  # the 19 factors and Pu
    series: Indices
    label: str = LABEL


def durability_tables(seed: int = 0) -> tuple[GeneratedTable, GeneratedTable]:
    """The single-exposure table and the coupled-exposure table."""
    rng = np.random.default_rng(seed)
    sizes = np.bincount(np.arange(SINGLE_ROWS) % SINGLE_SERIES)
    exposures = (_hygrothermal, _salt, _cycling)
    single = [
        _series(rng, exposures[number % len(exposures)](rng, rows), _any_specimens(rng, rows))
        for number, rows in enumerate(sizes)
    ]
    # As in the paper: a small series on one specimen, and a large one that varies the length and the mix.
    small = {"Lf": np.full(5, 180.0), "fc": 31.6, "Ef": 275.6, "ffu": 3106.0, "ply": 0.167, "bf": 25.0}
    rows = COUPLED_ROWS - 5
    large = {"Ef": 265.0, "ffu": 3659.0, "ply": 0.115, "bf": 40.0}
    varied = {"Lf": rng.choice([60.0, 80, 100, 120, 180], rows), "fc": rng.choice([24.5, 34.2, 46.8], rows)}
    coupled = [
        _series(rng, _coupled(rng, 5, hours=(6, 1, 5), water=30), small | {"layers": 1.0}),
        _series(rng, _coupled(rng, rows, hours=(12, 4, 8), water=25), large | varied | {"layers": 1.0}),
    ]
    return _table(single), _table(coupled)


def damage(factors: Columns) -> Array:
    """The invented loss of ln Pu."""
    warmth = np.maximum(factors["temperature"], factors["soaking_temperature"])
    moisture = 0.25 * (factors["humidity"] / 100) ** 2 * np.exp((warmth - 40) / 40)
    salt = 0.04 * np.log1p(factors["chloride_concentration"]) + 0.07 * np.log1p(
        factors["sulfate_concentration"]
    )
    cycling = (
        0.02 * np.sqrt(factors["drying_time"])
        + 4e-4 * factors["heating_time"] * factors["heating_temperature"]
    )
    return (moisture + salt + cycling + 15 * salt * cycling) * -np.expm1(-factors["cycles"] / 120)


def _hygrothermal(rng: np.random.Generator, rows: int) -> Factors:
    return {
        "cycles": rng.choice([0.0, 14, 60, 180, 365, 720, 1400], rows),
        "temperature": rng.choice([5.0, 24, 40, 50, 60], rows),
        "humidity": rng.choice([50.0, 77, 95, 100], rows),
    }


def _salt(rng: np.random.Generator, rows: int) -> Factors:
    return {
        rng.choice(["chloride_concentration", "sulfate_concentration"]): rng.choice(
            [3.5, 5, 10, 25, 55], rows
        ),
        "cycles": rng.choice([0.0, 30, 60, 90, 150, 360], rows),
        "soaking_time": 24.0,
        "soaking_temperature": rng.choice([20.0, 25, 40]),
        "humidity": 100.0,
    }


def _cycling(rng: np.random.Generator, rows: int) -> Factors:
    return {
        "cycles": rng.choice([0.0, 30, 60, 120, 240, 360], rows),
        "soaking_time": rng.choice([8.0, 12, 48]),
        "drying_time": rng.choice([2.0, 4, 16]),
        "heating_time": rng.choice([4.0, 8, 14], rows),
        "humidity": 100.0,
        "soaking_temperature": rng.choice([20.0, 25, 40]),
        "drying_temperature": 25.0,
        "heating_temperature": rng.choice([40.0, 50, 65], rows),
    }


def _coupled(rng: np.random.Generator, rows: int, hours: tuple[float, float, float], water: float) -> Factors:
    return {
        "sulfate_concentration": rng.choice([0.0, 5, 10], rows, p=[0.1, 0.45, 0.45]),
        "cycles": rng.choice([0.0, 30, 60, 90, 120, 150], rows),
        **dict(zip(("soaking_time", "drying_time", "heating_time"), hours, strict=True)),
        "humidity": 100.0,
        "soaking_temperature": water,
        "drying_temperature": 25.0,
        "heating_temperature": 40.0,
    }


def _any_specimens(rng: np.random.Generator, rows: int) -> Factors:
    """One series has one FRP and one width, two lengths and two mixes."""
    Ef = round(rng.uniform(200, 260), 1)
    return {
        "Ef": Ef,
        "ffu": round(Ef * rng.uniform(13, 18)),
        "ply": rng.choice([0.13, 0.167, 0.22]),
        "bf": rng.choice([40.0, 50, 75, 100]),
        "layers": rng.choice([1.0, 2.0], rows, p=[0.7, 0.3]),
        "Lf": rng.choice(rng.choice([80.0, 100, 150, 200, 300, 400], 2, replace=False), rows),
        "fc": rng.choice(rng.uniform(21, 71.6, 2).round(1), rows),
    }


def _series(rng: np.random.Generator, exposure: Factors, specimens: Factors) -> dict[str, Array]:
    Ef, ffu, bf, Lf, fc = (specimens[name] for name in ("Ef", "ffu", "bf", "Lf", "fc"))
    tf = specimens["ply"] * specimens["layers"]
    factors = PROBLEM.prepare(
        {
            **exposure,
            "paste_length": Lf,
            "paste_layers": specimens["layers"],
            "cfrp_tensile_strength": ffu,
            "cfrp_elastic_modulus": Ef,
            "cfrp_elongation": np.round(100 * elongation(ffu=ffu, Ef=1000 * Ef)["epsilon"], 3),
            "cfrp_surface_density": np.round(surface_density(tf=specimens["ply"])["xi"], 1),
            "cfrp_dimensions": np.round(Lf * bf * tf, 1),
            "concrete_strength": fc,
        }
    )
    unexposed = chen_teng(bc=150, fc=fc, bf=bf, Ef=1000 * Ef, tf=tf, Lf=Lf)["P"] / 1000
    scatter = rng.normal(0, SERIES_SCATTER) + rng.normal(0, NOISE, len(unexposed))
    given = {name: values for name, values in factors.items() if not np.isnan(values).all()}
    return given | {"Pu": np.round(unexposed * np.exp(scatter - damage(factors)), 2)}


def _table(parts: list[dict[str, Array]]) -> GeneratedTable:
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return GeneratedTable(columns, np.repeat(np.arange(len(parts)), [len(part["Pu"]) for part in parts]))
