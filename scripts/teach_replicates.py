"""How replicates and series flatter a random split, on generated tests whose true law is known."""

import sys

import numpy as np

from frpbond.evaluate.metrics import mape
from frpbond.evaluate.splits import random_folds, series_folds
from frpbond.report.figure import figure

SERIES, DESIGNS, REPLICATES = 16, 4, 3  # designs in a series, and tests of a design
SERIES_SCATTER, DESIGN_SCATTER, NOISE = 0.2, 0.08, 0.05  # of ln P
TABLES = 30


def generate(seed):
    """ln P = ln 2 + 0.5 ln K, plus an error for the series, one for the design and one for the test."""
    rng = np.random.default_rng(seed)
    design = np.repeat(np.arange(SERIES * DESIGNS), REPLICATES)
    series = design // DESIGNS
    x = np.linspace(3, 6, SERIES)[series] + rng.uniform(-0.08, 0.08, SERIES * DESIGNS)[design]
    shared = (
        rng.normal(0, SERIES_SCATTER, SERIES)[series]
        + rng.normal(0, DESIGN_SCATTER, design.max() + 1)[design]
    )
    return x, np.log(2) + 0.5 * x + shared + rng.normal(0, NOISE, len(x)), design, series


def power_law(x, y, new):
    return np.polyval(np.polyfit(x, y, 1), new)


def nearest_test(x, y, new):
    """A model that only remembers."""
    return y[np.abs(new[:, None] - x).argmin(axis=1)]


MODELS = {"power law (the true form)": power_law, "nearest test": nearest_test}
PROTOCOLS = ("random rows", "unseen designs", "unseen series")


def errors(model, seed):
    x, y, design, series = generate(seed)
    for folds in (random_folds(len(x), 8, seed), series_folds(design, 8), series_folds(series, 8)):
        predicted = np.empty(len(x))
        for training, test in folds:
            predicted[test] = model(x[training], y[training], x[test])
        yield mape(np.exp(y), np.exp(predicted))


with figure(sys.argv[1] if len(sys.argv) > 1 else "out/replicates.png", 1, 2) as (left, right):
    x, y, _, series = generate(0)
    grid = np.linspace(x.min(), x.max(), 2000)
    left.scatter(np.exp(x), np.exp(y), s=9, c=np.where(series % 2, "0.65", "0.2"), zorder=3)
    left.set(xscale="log", xlabel="Stiffness K", ylabel="Load P", title="Generated tests, in 16 series")
    left.set_xticks([20, 50, 100, 200, 400], ["20", "50", "100", "200", "400"])
    left.minorticks_off()
    for index, (name, model) in enumerate(MODELS.items()):
        left.plot(np.exp(grid), np.exp(model(x, y, grid)), linewidth=1, label=name)
        scores = np.array([list(errors(model, seed)) for seed in range(TABLES)])
        mean, deviation = scores.mean(axis=0), scores.std(axis=0, ddof=1)
        right.bar(np.arange(3) + 0.38 * (index - 0.5), mean, 0.36, yerr=deviation)
        print(
            f"{name}:",
            ", ".join(f"{p} {m:.1f} ± {d:.1f}" for p, m, d in zip(PROTOCOLS, mean, deviation, strict=True)),
        )
    left.legend()
    right.set_xticks(range(3), PROTOCOLS)
    right.set(ylabel="MAPE (%)", title=f"Mean and deviation of {TABLES} such tables")
