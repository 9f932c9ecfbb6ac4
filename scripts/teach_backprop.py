"""Backpropagation on a generated curve: how the fit grows, three rules of descent, and early stopping."""

import sys

import numpy as np

from frpbond.learn import BackpropNet
from frpbond.report.figure import figure

path = sys.argv[1] if len(sys.argv) > 1 else "out/backprop.png"
rng = np.random.default_rng(0)
X, grid = rng.uniform(-1, 1, (40, 1)), np.linspace(-1, 1, 200)[:, None]
y = np.sin(5 * X[:, 0]) + 0.2 * rng.normal(size=len(X))


def train(**settings):
    """Plain backpropagation: a constant rate and no weight decay, always from the same first weights."""
    return BackpropNet(12, schedule="constant", weight_decay=0, random_state=0, **settings).fit(X, y)


with figure(path, columns=3) as (fits, rules, stopping):
    fits.plot(X, y, ".", color="0.5", label="generated rows")
    for epochs in (5, 30, 300):
        fits.plot(grid, train(epochs=epochs).predict(grid), label=f"{epochs} epochs")
    fits.set(title="The fit as Adam descends", xlabel="x", ylabel="y", ylim=(-1.6, 2.4))
    fits.legend(ncols=2, loc="upper center")

    for rule in ("gd", "momentum", "adam"):
        loss = train(optimizer=rule, epochs=2000).history_["loss"]
        rules.loglog(np.arange(1, len(loss) + 1), loss, label=rule)
        print(f"{rule:>8}: loss {loss[99]:.3f} after 100 epochs, {loss[-1]:.3f} after {len(loss)}")
    rules.set(title="Three rules at the same rate", xlabel="epoch", ylabel="scaled mean squared error")
    rules.legend()

    history = train(epochs=5000, validation_fraction=0.3, patience=2000).history_
    epoch, best = np.arange(1, len(history["loss"]) + 1), history["validation_loss"].argmin() + 1
    stopping.loglog(epoch, history["loss"], label="training rows")
    stopping.loglog(epoch, history["validation_loss"], label="held-out rows")
    stopping.axvline(best, ymax=0.7, color="0.5", linestyle=":", label=f"weights kept: epoch {best}")
    stopping.set(title="Early stopping", xlabel="epoch", ylabel="scaled mean squared error")
    stopping.legend()
print(f"Wrote {path}")
