"""The extreme learning machine on generated rows: random units, and the error against their number."""

import sys

import numpy as np

from frpbond.learn import ELM
from frpbond.learn.activations import ACTIVATIONS
from frpbond.report.figure import figure

path = sys.argv[1] if len(sys.argv) > 1 else "out/elm.png"
rng = np.random.default_rng(0)
x, grid = rng.uniform(-1, 1, (40, 1)), np.linspace(-1, 1, 200)[:, None]
curve = np.sin(5 * x[:, 0]) + 0.2 * rng.normal(size=len(x))
X = rng.uniform(-1, 1, (1060, 4))
y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.1 * rng.normal(size=len(X))
TRAIN, NEW = slice(60), slice(60, None)
WIDTHS = [2, 4, 8, 15, 25, 40, 50, 59, 70, 90, 150, 300]


def median_error(hidden, ridge, rows):
    """The RMSE on some rows, over nine random hidden layers."""
    models = [ELM(hidden, ridge=ridge, random_state=seed).fit(X[TRAIN], y[TRAIN]) for seed in range(9)]
    return np.median([np.sqrt(np.mean((model.predict(X[rows]) - y[rows]) ** 2)) for model in models])


with figure(path, columns=3) as (units, fit, errors):
    model = ELM(12, weight_range=8, random_state=0).fit(x, curve)
    weights, biases = model.layers_[0]
    units.plot(grid, ACTIVATIONS["logistic"].formula(model.x_scaler_.apply(grid) @ weights + biases))
    units.set(title="12 random units, never trained", xlabel="x", ylabel="unit's output")

    fit.plot(x, curve, ".", color="0.5", label="generated rows")
    fit.plot(grid, model.predict(grid), label="fit")
    fit.set(title="Their best weighted sum, from one solve", xlabel="x", ylabel="y", ylim=(-1.6, 2))
    fit.legend(ncols=2, loc="upper center")

    for label, ridge, rows in [
        ("new rows, with ridge", "auto", NEW),
        ("new rows, pseudoinverse", 0, NEW),
        ("training rows, pseudoinverse", 0, TRAIN),
    ]:
        rmse = [median_error(hidden, ridge, rows) for hidden in WIDTHS]
        errors.loglog(WIDTHS, rmse, ".-", label=label)
        print(f"{label}: RMSE {rmse[WIDTHS.index(59)]:.2f} with 59 units, {rmse[-1]:.2f} with {WIDTHS[-1]}")
    errors.set(title="Error against width, on 60 rows", xlabel="hidden units", ylabel="RMSE", ylim=(0.03, 30))
    errors.legend(loc="upper left")
print(f"Wrote {path}")
