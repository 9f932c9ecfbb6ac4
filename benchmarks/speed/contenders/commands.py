"""Every command at the shell, and its function in Python, on a file of generated tests of sheets.

A command's time includes starting Python. A function is timed once frpbond is loaded.
"""

import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from tempfile import mkdtemp
from typing import Any, NamedTuple

from timing import Measurement, waited

from contenders.sheets import COLUMNS, RANGES, write_csv

FILE = "sheets.csv"
SPECIMEN = {"bc": 200, "fc": 40, "bf": 100, "Ef": 240, "tf": 0.167}


class Use(NamedTuple):
    command: str
    call: Callable[[Any], object] | None = None  # of the package
    columns: list[str] = COLUMNS  # of the file


USES = {
    "predict": Use(f"predict sheet {FILE} -o out.csv", lambda f: f.predict("sheet", FILE), list(RANGES)),
    "report": Use(
        f"predict sheet {FILE} --report out.html",
        lambda f: f.write_report(f.predict("sheet", FILE), "out.html"),
        list(RANGES),
    ),
    "design": Use(
        "design sheet --load 10 --gamma 1.25" + "".join(f" --{name} {x}" for name, x in SPECIMEN.items()),
        lambda f: f.design("sheet", load=10, gamma=1.25, **SPECIMEN),
    ),
    "compare": Use(f"compare sheet {FILE}", lambda f: f.compare("sheet", FILE)),
    "calibrate": Use(f"calibrate sheet {FILE} -o out.json", lambda f: f.calibrate("sheet", FILE)),
    "train": Use(f"train sheet {FILE} -o out.json", lambda f: f.train("sheet", FILE)),
    "study": Use(f"study sheet {FILE} --model elm", lambda f: f.study("sheet", FILE, model="elm")),
    "explain": Use(f"explain sheet/ga-bp {FILE}", lambda f: f.explain("sheet/ga-bp", FILE)),
    "export": Use(
        "export sheet/ga-bp --to excel -o out.xlsx", lambda f: f.export("sheet/ga-bp", "excel", "out.xlsx")
    ),
    "paper": Use(f"paper sheet {FILE} -o out", lambda f: f.paper("sheet", FILE, output="out")),
    "data": Use("data export sheet -o out.csv"),
    "audit": Use("audit"),
    "load": Use("", lambda f: (f.load("sheet/ga-bp").save("out.json"), f.load("out.json"))),
}


def at_the_shell(name: str, rows: int, flags: Sequence[str] = ()) -> Measurement:
    use = USES[name]
    if not use.command:
        return {}
    write_csv(FILE, rows, use.columns)
    words = [sys.executable, "-m", "frpbond", *use.command.replace(FILE, f"../{FILE}").split(), *flags]
    # Each run has a new folder, or a study would resume from the last one's journal.
    return waited(lambda: subprocess.run(words, cwd=mkdtemp(dir="."), stdout=subprocess.DEVNULL, check=True))


def in_python(name: str, rows: int) -> Measurement:
    import frpbond.api

    use = USES[name]
    if not use.call:
        return {}
    write_csv(FILE, rows, use.columns)
    warnings.simplefilter("ignore")
    return waited(partial(use.call, frpbond))
