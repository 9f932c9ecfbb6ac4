"""An M5 tree on a generated curve with two jumps: as grown, after pruning, and after smoothing."""

import sys

import numpy as np

from frpbond.learn import M5Tree
from frpbond.report.figure import figure

path = sys.argv[1] if len(sys.argv) > 1 else "out/m5.png"
rng = np.random.default_rng(0)
X, grid = rng.uniform(0, 10, (240, 1)).round(2), np.linspace(0, 10, 1000)[:, None]


def curve(X):
    x = X[:, 0]
    return np.select([x <= 4, x <= 7], [1 + 0.5 * x, 10 - 0.6 * x], 2 + x)


y = curve(X) + rng.normal(0, 0.5, len(X))
stages = {
    "Grown": M5Tree(prune=False, smoothing=0, **M5Tree.TEXTBOOK),
    "Pruned": M5Tree(smoothing=0, **M5Tree.TEXTBOOK),
    "Smoothed": M5Tree(**M5Tree.TEXTBOOK),
}

with figure(path, columns=3) as panels:
    for panel, (stage, model) in zip(panels, stages.items(), strict=True):
        predicted = model.fit(X, y).predict(grid)
        error = np.sqrt(np.mean((predicted - curve(grid)) ** 2))
        panel.plot(X, y, ".", color="0.75", label="generated rows")
        panel.plot(grid, curve(grid), "--", color="0.3", linewidth=0.8, label="true curve")
        panel.plot(grid, predicted, label="tree")
        panel.set(title=f"{stage}: {model.n_leaves_} leaves, RMS error {error:.2f}", xlabel="x", ylabel="y")
    panels[0].legend()
print(stages["Pruned"].describe(["x"], digits=3))
print(f"Wrote {path}")
