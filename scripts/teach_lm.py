"""Levenberg-Marquardt on a generated curve: the damping, and what Bayesian regularisation does to a fit."""

import sys

import numpy as np

from frpbond.learn import BayesianNet, LMNet
from frpbond.report.figure import figure

path = sys.argv[1] if len(sys.argv) > 1 else "out/lm.png"
rng = np.random.default_rng(0)
X, grid = rng.uniform(-1, 1, (40, 1)), np.linspace(-1, 1, 400)[:, None]
y = np.sin(5 * X[:, 0]) + 0.2 * rng.normal(size=len(X))

plain = LMNet(12, epochs=60, validation_fraction=0, random_state=0).fit(X, y)
bayesian = {hidden: BayesianNet(hidden, random_state=0).fit(X, y) for hidden in (6, 12, 30)}

with figure(path, columns=3) as (damping, fits, effective):
    epoch = np.arange(1, len(plain.history_["loss"]) + 1)
    damping.semilogy(epoch, plain.history_["loss"], label="scaled mean squared error")
    damping.semilogy(epoch, plain.history_["damping"], ".-", label="damping μ of the step taken")
    damping.set(title="The damping finds its own level", xlabel="epoch")
    damping.legend()

    fits.plot(X, y, ".", color="0.5", label="generated rows")
    fits.plot(grid, bayesian[12].predict(grid), label="Bayesian")
    fits.plot(grid, plain.predict(grid), label="plain", linewidth=1)
    fits.set(title="12 units, with and without a penalty", xlabel="x", ylabel="y", ylim=(-1.8, 2.2))
    fits.legend(ncols=3, loc="upper center", columnspacing=0.8, handlelength=1.2)

    for hidden, net in bayesian.items():
        gamma, label = net.history_["effective_parameters"], f"{3 * hidden + 1} weights"
        effective.semilogx(np.arange(1, len(gamma) + 1), gamma, label=label)
        noise = net.y_scaler_.spread / np.sqrt(net.beta_)
        print(f"{label}: {gamma[-1]:.1f} effective, noise {noise:.2f}, {net.stop_reason_} at {len(gamma)}")
    effective.set(title="The data set the number of parameters", xlabel="epoch", ylabel="effective number γ")
    effective.set_ylim(bottom=0)
    effective.legend()
print(f"Wrote {path}")
