"""MAML on generated sine waves: ten points of a new wave, fitted from three kinds of first weights."""

import sys

import numpy as np

from frpbond.learn import MAML, BackpropNet
from frpbond.report.figure import figure

SHOTS, STEPS, RATE = 10, 5, 0.01
GRID = np.linspace(-5, 5, 100)[:, None]

path = sys.argv[1] if len(sys.argv) > 1 else "out/maml.png"
rng = np.random.default_rng(0)


def wave(points, amplitude, phase):
    """Random points of a wave, as X and y, and its values on the grid."""
    X = rng.uniform(-5, 5, (points, 1))
    return X, amplitude * np.sin(X[:, 0] + phase), amplitude * np.sin(GRID[:, 0] + phase)


def random_waves(count, points):
    return [wave(points, rng.uniform(0.1, 5), rng.uniform(0, np.pi)) for _ in range(count)]


def tuned(model, X, y, steps=STEPS):
    return model.adapt(X, y, epochs=steps, learning_rate=RATE).predict(GRID)


rows, targets, _ = zip(*random_waves(200, 2 * SHOTS), strict=True)
X, y, groups = np.vstack(rows), np.hstack(targets), np.repeat(np.arange(200), 2 * SHOTS)
tasks = {"task_size": 2 * SHOTS, "support_fraction": 0.5, "inner_steps": STEPS, "inner_rate": RATE}
joint = BackpropNet((40, 40), epochs=30, batch_size=200, learning_rate=0.01, random_state=0).fit(X, y)
models = {
    "second-order MAML": MAML(**tasks, random_state=0).fit(X, y, groups),
    "first-order MAML": MAML(**tasks, second_order=False, random_state=0).fit(X, y, groups),
    # From here on it takes plain gradient steps, as MAML's fine-tuning does.
    "joint training": joint.set_params(optimizer="gd", schedule="constant", batch_size=None, weight_decay=0),
}
unseen, (X_shots, y_shots, truth) = random_waves(100, SHOTS), wave(SHOTS, 4.0, 0.3)

with figure(path, columns=3) as (before, after, errors):
    for name, model in models.items():
        before.plot(GRID, model.predict(GRID))
        after.plot(GRID, tuned(model, X_shots, y_shots))
        error = [np.mean([(tuned(model, X, y, k) - true) ** 2 for X, y, true in unseen]) for k in range(11)]
        errors.plot(error, "o-", markersize=3, label=name)
        print(f"{name:>17}: mean squared error {error[0]:.2f}, and {error[STEPS]:.2f} after {STEPS} steps")
    for panel, title in ((before, "First weights, and a new wave"), (after, f"After {STEPS} gradient steps")):
        panel.plot(GRID, truth, ":", X_shots, y_shots, "o", color="0.3", markersize=4)
        panel.set(title=title, xlabel="x", ylabel="y", ylim=(-5, 5))
    errors.set(title="100 new generated waves", xlabel="gradient steps", ylabel="mean squared error")
    errors.set_ylim(bottom=0)
    errors.legend()
print(f"Wrote {path}")
