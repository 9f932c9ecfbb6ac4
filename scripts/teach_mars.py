"""MARS on a generated curve: the search for a knot, the two passes, and the fit that they leave."""

import sys

import numpy as np

from frpbond.learn import MARS
from frpbond.report.figure import figure

path = sys.argv[1] if len(sys.argv) > 1 else "out/mars.png"
rng = np.random.default_rng(0)
x, grid = rng.uniform(0, 10, 120).round(2), np.linspace(0, 10, 400)


def curve(x):
    return 1 + 1.5 * np.maximum(0, x - 3) - 2.5 * np.maximum(0, x - 7)


y = curve(x) + rng.normal(0, 0.6, len(x))


def train(**settings):
    """With no least gain the forward pass goes on until it runs out of terms."""
    return MARS(max_degree=1, min_gain=0, **MARS.TEXTBOOK, **settings).fit(x[:, None], y)


def error_with_knot(t):
    """The slow way to score the first pair of hinges. The fast one does all knots by cumulative sums."""
    B = np.column_stack([np.ones(len(x)), np.maximum(0, x - t), np.maximum(0, t - x)])
    return np.mean((y - B @ np.linalg.lstsq(B, y)[0]) ** 2)


model = train(max_terms=17)
print(model.describe(["x"], digits=3))

with figure(path, columns=3) as (search, passes, fits):
    knots = np.sort(x)[1:-1]
    search.plot(knots, [error_with_knot(t) for t in knots], ".-", markersize=3)
    search.set(title="The first step tries each knot", xlabel="knot", ylabel="mean squared error")

    history = model.history_
    passes.semilogy(history["forward_terms"], history["forward_mse"], ">-", label="forward: error")
    passes.semilogy(history["backward_terms"], history["backward_mse"], "<-", label="backward: error")
    passes.semilogy(history["backward_terms"], history["backward_gcv"], ".-", label="backward: GCV")
    passes.axvline(1 + len(model.terms_), color="0.5", linestyle=":", label="kept: least GCV")
    passes.set(
        title="Up, and down again", xlabel="terms", ylabel="mean squared error", xticks=range(1, 18, 2)
    )
    passes.legend()

    fits.plot(x, y, ".", color="0.7", label="generated rows")
    fits.plot(grid, curve(grid), "--", color="0.3", linewidth=0.8, label="true curve")
    for label, fit in (("after one step", train(max_terms=3)), ("kept", model)):
        fits.plot(grid, fit.predict(grid[:, None]), label=f"{label}: {1 + len(fit.terms_)} terms")
    fits.set(title="The fit", xlabel="x", ylabel="y", ylim=(-1, 10))
    fits.legend(loc="upper left")
print(f"Wrote {path}")
