"""What is timed: each workload's sizes, its peers, and how many times faster than each we aim to be."""

import math
from typing import Any, NamedTuple

Sizes = dict[str, Any]

ERROR_ALLOWANCE = 1.02  # our error over a peer's
KEEP = 0.9  # the release's time over ours, where the aim is only to lose no speed
MAX_GROWTH = 12  # of time and memory, for ten times the rows
MAX_THREAD_COST = 1.25  # the time with the default BLAS threads over that with one


class Peer(NamedTuple):
    label: str
    function: str  # module.function in contenders/
    target: float | None = None  # for the peer's time over ours


class Workload(NamedTuple):
    name: str
    title: str  # formatted with the sizes
    ours: str  # module.function in contenders/
    sizes: Sizes  # the keyword arguments of every contender
    quick: Sizes  # those that --quick changes
    peers: tuple[Peer, ...] = ()
    keep: bool = False  # whether --released times it too


class Job(NamedTuple):
    title: str
    function: str
    sizes: Sizes
    quick: Sizes
    target: float  # for the release's time over ours


class Command(NamedTuple):
    name: str  # in contenders/commands.py
    rows: tuple[int, ...] = (0,)  # of a small input and of a large one; 0 if it takes none
    max_seconds: float = math.inf
    max_megabytes: float = 1_000


TREE_SIZES = [(134, 4), (1_000, 6), (10_000, 10), (100_000, 10)]

WORKLOADS = [
    Workload(
        "backprop",
        "Backprop, 6-13-1, 700 rows, {epochs:,} epochs",
        "backprop.ours",
        {"epochs": 2_000, "folds": 0},
        {"epochs": 20},
        (
            Peer("JAX, warm", "backprop.jax_warm", 1),
            Peer("JAX, compiling", "backprop.jax_cold"),
            Peer("scikit-learn", "backprop.scikit_learn", 3),
        ),
    ),
    Workload(
        "backprop",
        "The same, 11 fits",
        "backprop.ours",
        {"epochs": 2_000, "folds": 10},
        {"epochs": 20},
        (Peer("JAX, warm", "backprop.jax_warm", 2),),
    ),
    *(
        Workload(
            "maml",
            f"MAML, {order} order, 19-40-40-1, {title}",
            "maml.ours",
            {"steps": steps, "fits": fits, "second_order": order == "second"},
            {"steps": 5},
            (peer,),
        )
        for order in ("first", "second")
        for title, steps, fits, peer in (
            ("{steps:,} steps", 1_000, 1, Peer("JAX, compiling", "maml.jax_cold", 5)),
            ("11 × {steps} steps", 150, 11, Peer("JAX, warm", "maml.jax_warm", 0.75)),
        )
    ),
    Workload(
        "pso-elm",
        "PSO-ELM, 178×6, {iterations} iterations",
        "pso_elm.ours",
        {"iterations": 100},
        {"iterations": 3},
        (Peer("pyswarms, batched", "pso_elm.pyswarms_batched", 2.5),),
    ),
    Workload(
        "ga",
        "GA, 1,050 bits, {generations} generations",
        "ga.ours",
        {"generations": 100},
        {"generations": 3},
        (Peer("pymoo", "ga.pymoo_plain"),),
        keep=True,
    ),
    Workload(
        "lm",
        "LM, 6-13-1, 700 rows, {iterations} steps",
        "lm.ours",
        {"iterations": 100},
        {"iterations": 3},
        (Peer("torch-levenberg-marquardt", "lm.pytorch"), Peer("SciPy", "lm.minpack")),
        keep=True,
    ),
    *(
        Workload(
            name,
            f"{name.upper()}, {{rows:,}}×{{inputs}}",
            f"piecewise.our_{name}",
            {"rows": rows, "inputs": inputs},
            {"rows": max(50, rows // 200)},
            (peer,),
            keep=True,
        )
        for name, peer in (
            ("mars", Peer("R earth", "piecewise.earth")),
            ("m5", Peer("Weka", "piecewise.weka")),
        )
        for rows, inputs in TREE_SIZES
    ),
    Workload(
        "predict",
        "Predicting {rows:,} specimens",
        "predict.ours",
        {"rows": 1_000_000},
        {"rows": 1_000},
        (Peer("XGBoost", "predict.xgboost_defaults", 1),),
    ),
]

JOBS = [
    Job(
        "`compare`, {rows:,} tests",
        "commands.at_the_shell",
        {"name": "compare", "rows": 10_000},
        {"rows": 20},
        2,
    ),
    *(
        Job(
            f"`train --model {model}`, {{rows}} tests",
            "commands.at_the_shell",
            {"name": "train", "rows": 600, "flags": ["--model", model]},
            {"rows": 20},
            2,
        )
        for model in ("maml", "pso-elm")
    ),
    Job("Reading a workbook of {rows:,} rows", "jobs.read_workbook", {"rows": 100_000}, {"rows": 100}, 2),
    Job("{fits} fits of the shear search", "jobs.shear_search", {"fits": 66}, {"fits": 2}, 1.5),
]

COMMANDS = [
    Command("predict", (1, 1_000_000)),
    Command("report", (1, 20)),
    Command("design"),
    Command("compare", (100, 150_000), max_seconds=60),
    Command("calibrate", (10, 10_000)),
    Command("train", (100, 100_000)),
    Command("study", (100, 10_000)),
    Command("explain", (100, 100_000)),
    Command("paper", (200,)),
    *map(Command, ("export", "load", "data", "audit")),
]

# For the scaling table: settings that fix the amount of work for each row, and the smaller number of rows.
SCALING: dict[str, tuple[dict[str, Any], int]] = {
    "BackpropNet": ({"epochs": 50}, 10_000),
    "MAML": ({"epochs": 50}, 10_000),
    "LMNet": ({"epochs": 5, "validation_fraction": 0, "tolerance": 0}, 5_000),
    "BayesianNet": ({"epochs": 5, "tolerance": 0}, 5_000),
    "GABP": ({"hidden": 10, "generations": 5, "epochs": 2, "tolerance": 0}, 5_000),
    "ELM": ({}, 10_000),
    "PSOELM": ({"iterations": 3}, 5_000),
    "MARS": ({"min_gain": 0}, 10_000),
    "M5Tree": ({}, 10_000),
}
