"""MARS beside R's earth, and M5 beside Weka's M5P. Those two time themselves, as timing.py does."""

import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import timing
from timing import Measurement, Missing, measure

from contenders.data import Table
from frpbond.learn import MARS, M5Tree

HERE = Path(__file__).parent


def our_mars(rows: int, inputs: int) -> Measurement:
    table = Table(rows, inputs)
    return measure(lambda _: MARS(max_terms=21, max_degree=2).fit(table.X, table.y), table.model_error)


def our_m5(rows: int, inputs: int) -> Measurement:
    table = Table(rows, inputs)
    return measure(lambda _: M5Tree().fit(table.X, table.y), table.model_error)


def earth(rows: int, inputs: int) -> Measurement:
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(earth)"]).returncode:
        raise Missing("R with earth")
    return _run("earth", ["Rscript", HERE / "earth.R"], Table(rows, inputs))


def weka(rows: int, inputs: int) -> Measurement:
    if not (wrapper := find_spec("weka")) or not shutil.which("javac"):
        raise Missing("Weka's jars, or a JDK")
    jars = Path(wrapper.origin).parent / "lib" / "*"
    # Weka keeps a folder in the user's home, so give it the scratch folder for one.
    java = ["java", "-XX:+UseSerialGC", "-Xss64m", f"-Duser.home={Path.cwd()}", "-cp", jars]
    return _run("Weka", [*java, HERE / "TimeM5P.java"], Table(rows, inputs))


def _run(name: str, command: list[str | Path], table: Table) -> Measurement:
    """The program reads train.csv and test.csv, and prints its seconds, test RMSE and version."""
    for path, X, y in (("train.csv", table.X, table.y), ("test.csv", table.X_test, table.y_test)):
        np.savetxt(path, np.column_stack([X, y]), "%.17g", ",")
    repeats = [str(len(timing.SEEDS)), str(timing.MIN_SECONDS)]
    printed = subprocess.run([*command, *repeats], stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds, error, version = printed.split()[-3:]
    return {"seconds": float(seconds), "error": float(error), "versions": {name: version}}
