"""What is compared: each workload's sizes, its peers, and how many times faster than each we aim to be."""

from typing import Any, NamedTuple

Sizes = dict[str, Any]


class Peer(NamedTuple):
    label: str
    function: str  # module.function in contenders/
    target: float | None = None  # for the peer's time over ours
    installed: bool = True  # whether it runs in the peers' environment; if not, in ours


class Workload(NamedTuple):
    name: str
    title: str  # formatted with the sizes
    error: str  # what the error column holds
    ours: str  # module.function in contenders/
    sizes: Sizes  # the keyword arguments of every contender
    quick: Sizes  # those that --quick changes
    peers: tuple[Peer, ...] = ()
    max_megabytes: int | None = None


TREE_SIZES = [(134, 4), (1_000, 6), (10_000, 10), (100_000, 10)]

WORKLOADS = [
    Workload(
        "backprop",
        "Backprop, 6-13-1, {rows} rows, {epochs:,} epochs of Adam",
        "test RMSE",
        "backprop.ours",
        {"rows": 700, "epochs": 2_000},
        {"epochs": 20},
        (
            Peer("JAX, with compile", "backprop.jax_cold", 2),
            Peer("JAX, warm", "backprop.jax_warm"),
            Peer("scikit-learn", "backprop.scikit_learn", 3),
            Peer("torch", "backprop.pytorch"),
        ),
    ),
    *(
        Workload(
            "maml",
            f"MAML, {order} order, 19-40-40-1, {{steps:,}} steps",
            "test RMSE after adapting",
            "maml.ours",
            {"steps": 1_000, "second_order": order == "second"},
            {"steps": 5},
            (
                Peer("JAX, with compile", "maml.jax_cold", 3),
                Peer("JAX, warm", "maml.jax_warm"),
                Peer("torch.func", "maml.pytorch", 8),
            ),
        )
        for order in ("first", "second")
    ),
    Workload(
        "pso-elm",
        "PSO-ELM, 178×6, 35 units, 30 particles, {iterations} iterations",
        "training RMSE",
        "pso_elm.ours",
        {"iterations": 100},
        {"iterations": 3},
        (
            Peer("pyswarms, batched fitness", "pso_elm.pyswarms_batched", 2),
            Peer("pyswarms, pinv", "pso_elm.pyswarms_pinv"),
        ),
    ),
    Workload(
        "ga",
        "GA, 1,050 bits, 100 × {generations} generations, 6-13-1 on 700 rows",
        "training RMSE",
        "ga.ours",
        {"generations": 100},
        {"generations": 3},
        (Peer("pymoo, NumPy fitness", "ga.pymoo_plain", 4), Peer("pymoo, our fitness", "ga.pymoo_on_ours")),
    ),
    Workload(
        "lm",
        "LM, 6-13-1, 700 rows, {iterations} iterations",
        "training RMSE",
        "lm.ours",
        {"iterations": 100},
        {"iterations": 3},
        (Peer("torch-levenberg-marquardt", "lm.pytorch", 3), Peer("scipy", "lm.minpack", 3)),
    ),
    Workload(
        "bayes",
        "Bayesian LM, 9-17-1, 88 rows, one of {epochs} epochs",
        "test RMSE",
        "bayes.ours",
        {"epochs": 100},
        {"epochs": 3},
        (Peer("textbook form in NumPy", "bayes.textbook", 6, installed=False),),
    ),
    *(
        Workload(
            "mars",
            "MARS, degree 2, 21 terms, {rows:,}×{inputs}",
            "test RMSE",
            "piecewise.our_mars",
            {"rows": rows, "inputs": inputs},
            {"rows": max(50, rows // 200)},
            (Peer("R earth", "piecewise.earth", target),),
        )
        for (rows, inputs), target in zip(TREE_SIZES, (0.4, 1, 2, 4), strict=True)
    ),
    *(
        Workload(
            "m5",
            "M5, {rows:,}×{inputs}",
            "test RMSE",
            "piecewise.our_m5",
            {"rows": rows, "inputs": inputs},
            {"rows": max(50, rows // 200)},
            (Peer("Weka M5P, warm", "piecewise.weka", target),),
        )
        for (rows, inputs), target in zip(TREE_SIZES, (0.4, 1, 2, 3), strict=True)
    ),
    Workload(
        "start-up",
        "`frpbond predict`, one specimen",
        "",
        "predict.one_specimen",
        {},
        {},
        (Peer('`python -c "import numpy"`', "predict.import_numpy", 0.5, installed=False),),
    ),
    Workload(
        "predict",
        "`frpbond.predict`, {rows:,} sheet specimens",
        "",
        "predict.ours",
        {"rows": 1_000_000},
        {"rows": 1_000},
        (Peer("XGBoost, defaults", "predict.xgboost_defaults", 1),),
    ),
    Workload(
        "csv",
        "`frpbond predict`, a CSV of {rows:,} rows",
        "",
        "predict.csv_file",
        {"rows": 1_000_000},
        {"rows": 1_000},
        max_megabytes=1_000,
    ),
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
MAX_GROWTH = 12  # of time and memory, for ten times the rows
