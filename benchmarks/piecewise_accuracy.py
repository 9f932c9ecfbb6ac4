"""MARS beside R's earth, and M5 beside Weka's M5P, on real tests from series that they have not seen.

    python benchmarks/piecewise_accuracy.py [--peers out/peers] [--ours-only] [--partitions 20] [--seed 1000]

Each learner gets the logarithms of the inputs and of the target, with no base, and the same ten folds of whole
series. One partition hides rare huge errors, so the table has the median and the worst MAPE of many.
It needs the literature databases. benchmarks/speed/install_peers.sh installs the peers.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from frpbond.arrays import Array, Indices
from frpbond.cli.terminal import format_table
from frpbond.evaluate.metrics import mape
from frpbond.learn import MARS, M5Tree
from frpbond.learn.base import Regressor
from frpbond.problems import get_problem
from frpbond.tables.databases import literature

PEER_PROGRAMS = Path(__file__).resolve().parent / "piecewise_peers"
FOLDS = 10
INPUTS = {
    "sheet": ("bc", "bf", "tf", "Lf", "fc", "Ef"),
    "bar": ("db", "fc", "Ef", "l_db", "c_db", "rib_height", "test"),
    "shear": ("bw", "d", "a_d", "fc", "rho_f", "Ef", "rho_v", "Ev", "fv"),
}

# (X, y, partitions by rows: each row's fold) -> partitions by rows: each row's held-out prediction
Contender = Callable[[Array, Array, Indices], Array]


def table(problem: str) -> tuple[Array, Array, Indices]:
    """X, y and the series. An absent value is its column's median, and a column with zeros is not logged."""
    tests = literature(problem)
    columns = [np.nan_to_num(x, nan=np.nanmedian(x)) for x in map(tests.columns.get, INPUTS[problem])]
    X = np.column_stack([np.log(x) if x.min() > 0 else x for x in columns])
    return X, np.log(tests.columns[get_problem(problem).target.name]), tests.series


def partition(series: Indices, seed: int) -> Indices:
    """Each row's fold, with the series dealt out at random."""
    names, labels = np.unique(series, return_inverse=True)
    return (np.random.default_rng(seed).permutation(len(names)) % FOLDS)[labels]


def ours(estimator: Regressor, X: Array, y: Array, partitions: Indices) -> Array:
    predicted = np.empty(partitions.shape)
    for row, folds in zip(predicted, partitions, strict=True):
        for held_out in (folds == fold for fold in np.unique(folds)):
            row[held_out] = estimator.fit(X[~held_out], y[~held_out]).predict(X[held_out])
    return predicted


def peer(command: list[str], X: Array, y: Array, partitions: Indices) -> Array:
    """The program reads table.csv and folds.csv, and writes predicted.csv."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savetxt(folder / "table.csv", np.column_stack([X, y]), "%.17g", ",")
        np.savetxt(folder / "folds.csv", partitions, "%d", ",")
        finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)  # Weka logs each fit
        if finished.returncode:
            raise SystemExit(f"{command[0]} failed:\n{finished.stderr[-2000:]}")
        return np.loadtxt(folder / "predicted.csv", delimiter=",", ndmin=2)


def contenders(peers: Path | None) -> dict[str, Contender]:
    chosen: dict[str, Contender] = {
        "MARS": partial(ours, MARS()),
        "MARS, textbook": partial(ours, MARS(**MARS.TEXTBOOK)),
        "M5": partial(ours, M5Tree()),
        "M5, textbook": partial(ours, M5Tree(**M5Tree.TEXTBOOK)),
    }
    if peers:
        jars = next(peers.resolve().glob("lib/python*/site-packages/weka/lib"), None)
        if not (jars and shutil.which("java") and shutil.which("Rscript")):
            raise SystemExit(
                "The peers are missing: run benchmarks/speed/install_peers.sh, or give --ours-only."
            )
        # Weka keeps a folder in the user's home, so give it the scratch folder for one.
        java = ["java", "-XX:+UseSerialGC", "-Duser.home=.", "-cp", str(jars / "*")]
        chosen["R earth"] = partial(peer, ["Rscript", str(PEER_PROGRAMS / "earth.R")])
        chosen["Weka M5P"] = partial(peer, [*java, str(PEER_PROGRAMS / "HeldOutM5P.java")])
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers", type=Path, default=Path("out/peers"), help="install_peers.sh's folder")
    parser.add_argument("--ours-only", action="store_true", help="leave the peers out")
    parser.add_argument("--partitions", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1000, help="of the first partition")
    args = parser.parse_args()
    chosen = contenders(None if args.ours_only else args.peers)
    rows = {name: [name] for name in chosen}
    for problem in INPUTS:
        X, y, series = table(problem)
        partitions = np.array([partition(series, args.seed + i) for i in range(args.partitions)])
        for name, contender in chosen.items():
            with np.errstate(over="ignore"):
                errors = [mape(np.exp(y), np.exp(row)) for row in contender(X, y, partitions)]
            rows[name].append(f"{np.median(errors):.3g} ({max(errors):.3g})")
    print(format_table(("MAPE, %: median (worst)", *INPUTS), list(rows.values()), "<>>>"))


if __name__ == "__main__":
    main()
