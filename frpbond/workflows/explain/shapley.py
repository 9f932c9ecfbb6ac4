"""A model's Shapley values at some specimens."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from frpbond.arrays import Array, Indices
from frpbond.errors import InputError
from frpbond.evaluate.shapley import shapley_values
from frpbond.evaluate.splits import replicate_groups
from frpbond.problems.quantity import Quantity
from frpbond.results import COLUMN_WIDTH, Tabular
from frpbond.tables.faults import counted
from frpbond.workflows.explain.probe import Probe

MAX_BACKGROUND = 50
MAX_INPUTS = 100  # the work for each specimen grows as their square
MIN_SAMPLE, MAX_SAMPLE, SAMPLE_WORK = 50, 500, 200_000


@dataclass(frozen=True, eq=False, repr=False)
class ShapleyValues(Tabular):
    """Arrays are specimens by inputs. `baseline` and a specimen's `values` add up to its prediction."""

    target: Quantity
    inputs: list[Quantity]
    levels: Array  # the inputs' own values
    values: Array  # in the target's unit, and NaN where the model has no prediction
    baseline: float
    errors: Array | None  # standard errors, where orders were sampled

    @classmethod
    def at(cls, probe: Probe, levels: Array, seed: int) -> Self:
        """Against a background from the probe's specimens."""
        if len(probe.names) > MAX_INPUTS:
            raise InputError(
                f"Shapley values take at most {MAX_INPUTS} inputs, and this model has {len(probe.names)}"
            )
        labels = replicate_groups(dict(zip(probe.names, levels.T, strict=True)))
        distinct = levels[np.unique(labels, return_index=True)[1]]
        found = shapley_values(probe.predict_or_mean, distinct, probe.rows[background_rows(probe)], seed=seed)
        values = np.where(np.isfinite(probe.predict(distinct))[:, None], found.values, np.nan)
        errors = None if found.errors is None else found.errors[labels]
        inputs = list(map(probe.problem.quantity, probe.names))
        return cls(probe.problem.target, inputs, levels, values[labels], found.baseline, errors)

    @property
    def importance(self) -> Array:
        """Each input's mean absolute value."""
        return np.nanmean(np.abs(self.values), axis=0)

    def table(self) -> dict[str, Any]:
        shares = {f"shapley_{q.name}": values for q, values in zip(self.inputs, self.values.T, strict=True)}
        total = self.baseline + self.values.sum(axis=1)
        return {"baseline": np.full(len(total), self.baseline), **shares, "predicted": total}

    def summary(self) -> str:
        how = "exact"
        if self.errors is not None:
            how = f"sampled, with a standard error of about {self.target.show(np.sqrt(np.mean(self.errors**2)), 2)}"
        baseline = self.target.show(self.baseline)
        size = f"{counted(len(self.inputs), 'input')} at {counted(len(self.values), 'specimen')}"
        return f"{size}, from a baseline of {baseline} ({how})"

    def plot(self, path: str | Path | None = None, *, width: float = COLUMN_WIDTH) -> Any:
        """The summary plot, as a matplotlib figure `width` mm wide. It is saved if there is a path."""
        from frpbond.report.explanation_figure import draw_shapley

        return draw_shapley(path, self, width)


def sample_size(inputs: int) -> int:
    """How many specimens a summary can afford."""
    return min(max(SAMPLE_WORK // inputs**2, MIN_SAMPLE), MAX_SAMPLE)


def background_rows(probe: Probe) -> Indices:
    """Specimens evenly spaced in the order of their predictions, so that their mean is close to that of all."""
    order = np.argsort(probe.predict(probe.rows), kind="stable")
    count = min(len(order), MAX_BACKGROUND)
    return order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]
