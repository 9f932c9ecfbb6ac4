"""From each database's file to our names and units, with series and flags.

Only rows that are not FRP tests, and the shear database's exact repeats, are dropped. A suspect row stays
as published, under a flag that a rule raises from the table alone. Row numbers here count tests from 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask, take
from frpbond.equations.bond_codes import LAYUPS
from frpbond.evaluate.splits import replicate_groups
from frpbond.problems import get_problem
from frpbond.tables.workbook import read_sheet

AGED_SERIES_STARTS = (0, 16, 28, 36, 46, 63, 78, 98, 104, 146, 194)

# Where the concrete, the bars and the sizes change together in the beam bond database.
BEAM_SERIES_STARTS = (0, 56, 86, 100, 112, 124, 131, 156, 182, 185, 186, 198, 240)

# Its codes for FRP bars: fibre, surface, and a modulus (GPa) typical of that kind, since it gives none.
BEAM_BARS = {
    1: ("glass", "sand-coated", 50.0),
    2: ("glass", "", 45.0),
    3: ("glass", "spiral", 50.0),
    4: ("basalt", "", 50.0),
    6: ("basalt", "sand-coated", 50.0),
    7: ("glass", "sand-coated", 50.0),
    8: ("carbon", "", 140.0),
    9: ("hybrid", "", 75.0),
}

# The pull-out database's headers differ from sheet to sheet after these words.
PULLOUT_HEADERS = {
    "db": "Bar diameter",
    "fc": "Concrete compressive strength",
    "Ef": "Bar tensile elastic modulus",
    "l_db": "Bonded-length-to-diameter",
    "c_db": "Cover-to-diameter",
    "rib_height": "Rib-height-to-diameter",
    "tau": "Bond strength",
}

# Where each quantity stands in the flexure database, counting columns from 0.
FLEXURE_COLUMNS = {
    "b": 3,
    "h": 4,
    "d": 10,
    "bf": 24,
    "tf": 23,
    "As": 15,
    "fc": 12,
    "fy": 14,
    "ffu": 22,
    "Ef": 21,
    "As2": 18,
    "d2": 11,
    "fy2": 17,
    "b_flange": 5,
    "h_flange": 6,
    "M": 26,
}
ASSUMED_RUPTURE_STRAIN = 0.015  # for the one beam whose FRP has no stated strength


@dataclass(frozen=True)
class PublishedTests:
    columns: Columns  # the inputs and the target
    series: Indices  # numbered from 1, in the order of their first rows
    flags: dict[str, Mask]
    labels: dict[str, np.ndarray] = field(default_factory=dict)  # words that describe each test

    def flag_words(self) -> list[str]:
        """Each row's flags, between spaces."""
        rows = range(len(self.series))
        return [" ".join(flag for flag, raised in self.flags.items() if raised[row]) for row in rows]

    def only(self, rows: Mask) -> "PublishedTests":
        flags = {flag: raised[rows] for flag, raised in self.flags.items()}
        labels = {name: words[rows] for name, words in self.labels.items()}
        return PublishedTests(take(self.columns, rows), _in_order(self.series[rows]), flags, labels)


def sheet(path: Path) -> PublishedTests:
    cells = _by_header(read_sheet(path))
    columns = {name: cells[name].astype(float) for name in ("bc", "fc", "Ef", "tf", "bf")}
    columns |= {"Lf": cells["lf"].astype(float), "Pu": cells["Pu"].astype(float)}
    newtons = 1000 * columns["Pu"]
    flags = {
        "possible-repeat": _repeats(columns, "bf", "Lf", "Pu") & ~_repeats(columns, *columns),
        "unrounded-load": np.abs(newtons - np.round(newtons)) > 1e-6,
        "long-bond": columns["Lf"] >= 800,
    }
    return PublishedTests(columns, _in_order(_groups(columns, "bc", "Ef")), flags)


def aged(path: Path) -> PublishedTests:
    columns = {name: cells.astype(float) for name, cells in _by_header(read_sheet(path)).items()}
    series = np.searchsorted(AGED_SERIES_STARTS, np.arange(len(columns["Pu"])), side="right")
    rupture_load = columns["bf"] * columns["tf"] * columns["ff"] / 1000
    return PublishedTests(columns, series, {"above-rupture": columns["Pu"] > rupture_load})


def shear(path: Path) -> PublishedTests:
    cells = _by_header(read_sheet(path))
    headers = {"bw": "bw", "d": "d", "a_d": "a/d", "fc": "fc", "rho_f": "rohfl", "Ef": "Efl"}
    headers |= {"rho_v": "rohfw", "Ev": "Efw", "fv": "ffuw", "V": "V"}
    columns = {name: cells[header].astype(float) for name, header in headers.items()}
    columns["Ef"] /= 1000
    columns["Ev"] /= 1000
    row = np.arange(len(columns["V"]))
    flags = {
        "possible-typo": row == 2,
        "possibly-flattened": row < 20,
        "possibly-calculated": (row >= 20) & (row < 46),
    }
    series = _linked(_groups(columns, "bw", "d"), _groups(columns, "bw", "Ef"))
    labels = {"bar_fibre": cells["FRP longitudinal type"], "stirrup_fibre": cells["FRP web type"]}
    return PublishedTests(columns, series, flags, labels).only(~_repeats(columns, *columns))


def flexure(path: Path) -> PublishedTests:
    from scipy.io import loadmat

    content = loadmat(path)
    numbers = content["TEST_DATABASE_NUM"][3:]
    words = np.array([["".join(cell) for cell in row] for row in content["tmpTXT"][3:]])
    columns = {name: numbers[:, index] for name, index in FLEXURE_COLUMNS.items()}
    for name, part in {"b_flange": "h_flange", "d2": "As2", "fy2": "As2"}.items():
        columns[name] = np.where(columns[part] > 0, columns[name], 0.0)
    # The FRP's code ends in P for a plate, in W for a wet lay-up, or in neither.
    made = np.array([code.partition("-")[2] for code in words[:, 20]])
    like_a_plate = (columns["tf"] >= 1) & (columns["Ef"] >= 100)
    precured = np.where(made == "", like_a_plate, made == "P")
    columns["layup"] = np.where(precured, float(LAYUPS.index("precured")), LAYUPS.index("wet"))
    shear_moment = numbers[:, 25] * numbers[:, 8] / 1000
    flags = {
        "rupture": words[:, 28] == "rupture",
        "moment-differs": np.abs(columns["M"] / shear_moment - 1) > 0.05,
        "layup-inferred": made == "",
        "ffu-assumed": np.isnan(columns["ffu"]),
    }
    columns["ffu"] = np.where(
        flags["ffu-assumed"], ASSUMED_RUPTURE_STRAIN * 1000 * columns["Ef"], columns["ffu"]
    )
    named = words[:, 1] != ""
    studies = np.unique(words[named, 1], return_inverse=True)[1]
    return PublishedTests(columns, _in_order(studies[np.cumsum(named) - 1]), flags)


def bar_pullout(path: Path) -> PublishedTests:
    seawater = _pullout_sheet(read_sheet(path, "FRP_SWSSC")[1:], "pullout")
    pullout = _pullout_sheet(read_sheet(path, "FRP_UHPC_Pullout"), "pullout")
    beam = _pullout_sheet(read_sheet(path, "FRP_UHPC_Beam"), "beam")
    return _stacked([seawater, pullout, beam])


def bar_beam(path: Path) -> PublishedTests:
    cells = {header: values.astype(float) for header, values in _by_header(read_sheet(path)).items()}
    kinds = cells["Type of bar"].astype(int)
    fibre, surface, modulus = zip(*(BEAM_BARS.get(kind, ("", "", np.nan)) for kind in kinds), strict=True)
    db = cells["Bar size"]
    columns = {
        "db": db,
        "fc": cells["fc (MPa)"],
        "Ef": np.array(modulus),
        "l_db": cells["Embedment lengths (mm)"] / db,
        "c_db": cells["Cmin (mm)"] / db,
        "test": _choice_codes("test", ["beam"] * len(db)),
        "surface": _choice_codes("surface", surface),
        "fibre": _choice_codes("fibre", fibre),
        "tau": cells["τmax (MPa)"],
    }
    series = np.searchsorted(BEAM_SERIES_STARTS, np.arange(len(db)), side="right")
    flags = {"Ef-assumed": np.ones(len(db), dtype=bool), "conditioned": cells["Type of Condition"] != 0}
    return PublishedTests(columns, series, flags).only(np.isin(kinds, list(BEAM_BARS)))


def both_bar_databases(pullout: PublishedTests, beam: PublishedTests) -> PublishedTests:
    """The pull-out database's rows, then the beam database's. Series that share a test become one."""
    first, second = (
        np.log(np.column_stack([tests.columns[name] for name in ("db", "fc", "l_db", "tau")]))
        for tests in (pullout, beam)
    )
    copies, originals = np.nonzero(np.all(np.abs(second[:, None] - first) < 0.01, axis=2))
    both = _stacked([pullout, beam])
    test = np.arange(len(both.series))
    test[len(first) + copies] = originals
    flags = both.flags | {"in-both-databases": test != np.arange(len(test))}
    return PublishedTests(both.columns, _linked(both.series, test), flags)


def _pullout_sheet(rows: list[list[Any]], test: str) -> PublishedTests:
    cells, count = _by_header(rows), len(rows) - 1
    columns = {
        name: values.astype(float)
        for name, start in PULLOUT_HEADERS.items()
        for header, values in cells.items()
        if header.startswith(start)
    }
    columns["test"] = _choice_codes("test", [test] * count)
    if test == "beam":  # the other sheets hold codes with no key
        for name, header in (("surface", "Bar surface treatment"), ("fibre", "Bar fiber type")):
            columns[name] = _choice_codes(name, [word.lower().replace(" ", "-") for word in cells[header]])
    study_starts = np.array([row[0] != "" for row in rows[1:]])
    return PublishedTests(columns, np.cumsum(study_starts), {})


def _by_header(rows: list[list[Any]]) -> dict[str, np.ndarray]:
    return {header.strip(): np.array(cells) for header, *cells in zip(*rows, strict=True)}


def _choice_codes(name: str, words: Sequence[str]) -> Array:
    """NaN for an empty word."""
    choices = get_problem("bar").quantity(name).choices
    return np.array([choices.index(word) if word else np.nan for word in words], dtype=float)


def _stacked(parts: Sequence[PublishedTests]) -> PublishedTests:
    """One table under another, each with series of its own. What a table lacks is absent in its rows."""

    def stack(tables: Sequence[Any], absent: float) -> dict[str, Any]:
        return {
            name: np.concatenate(
                [
                    table.get(name, np.full(len(part.series), absent))
                    for table, part in zip(tables, parts, strict=True)
                ]
            )
            for name in dict.fromkeys(name for table in tables for name in table)
        }

    offsets = np.cumsum([0] + [part.series.max() for part in parts[:-1]])
    series = np.concatenate([part.series + offset for part, offset in zip(parts, offsets, strict=True)])
    return PublishedTests(
        stack([p.columns for p in parts], np.nan), series, stack([p.flags for p in parts], False)
    )


def _groups(columns: Columns, *names: str) -> Indices:
    return replicate_groups({name: columns[name] for name in names})


def _first_rows(labels: Indices) -> Indices:
    """For each row, the first row with its label."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first[inverse]


def _repeats(columns: Columns, *names: str) -> Mask:
    """The rows that equal an earlier row in these columns."""
    first = _first_rows(_groups(columns, *names))
    return first != np.arange(len(first))


def _in_order(labels: Indices) -> Indices:
    return np.unique(_first_rows(labels), return_inverse=True)[1] + 1


def _linked(first: Indices, second: Indices) -> Indices:
    """Labels for the sets of rows that a chain of equal labels, of either kind, connects."""
    linked = first.copy()
    for label in np.unique(second):
        touched = linked[second == label]
        linked[np.isin(linked, touched)] = touched[0]
    return _in_order(linked)
