"""What every paper's run is given, and the rivals that its learners meet: frpbond's defaults and the equations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from frpbond.arrays import Array, take
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.workflows.papers.runner import Draw, Runner
from frpbond.workflows.papers.sources import PaperTests
from frpbond.workflows.papers.trial import Holdouts, Repeats, Trial, outcomes
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.training import Training

SIZES = ("quick", "default", "full")
QUICK = Repeats(splits=2, rounds=1, folds=3)


@dataclass(frozen=True)
class Job:
    tables: tuple[PaperTests, ...]
    size: str
    seed: int
    runner: Runner

    @property
    def tests(self) -> PaperTests:
        """The tests that are scored."""
        return self.tables[-1]

    @property
    def quick(self) -> bool:
        return self.size == "quick"

    def repeats(self, default: Repeats, full: Repeats) -> Repeats:
        return replace(dict(zip(SIZES, (QUICK, default, full), strict=True))[self.size], seed=self.seed)

    def holdouts(self, training_share: float, repeats: Repeats) -> Holdouts:
        return Holdouts.draw(self.tests.grouping.labels, training_share, repeats)

    def protocol(self, holdouts: Holdouts) -> str:
        splits, held = len(holdouts.is_test), int(holdouts.is_test[0].sum())
        grouping = self.tests.grouping
        groups = "series" if grouping.by_series else "distinct specimens, each with its replicates,"
        return (
            f"The paper's way is a random split: each of {splits} splits trains on {len(self.tests) - held:,} "
            f"rows and tests on {held:,}. Replicates fall on both sides, so these scores flatter. For "
            f"{self.tests.unseen}, the {grouping.count:,} {groups} are held out whole in {len(holdouts.folds)} "
            "folds, and the errors are pooled."
        )

    def defaults(
        self, models: Sequence[str], holdouts: Holdouts, divisor: Array | float = 1.0
    ) -> dict[str, Trial]:
        """Each model as `frpbond train` fits it, and then `recommended`, on the same splits as the paper's learners.

        The trials are of the target over `divisor`.
        """
        names, measured = default_names(models), self.tests.measured / divisor
        batches = holdouts.batches(holdouts.repeats.rounds)
        done = self.runner.run(
            "defaults", [partial(_predictions, list(names), self.tests, b) for b in batches]
        )
        return {
            name: holdouts.trial(measured, np.vstack([batch[model] for batch in done]) / divisor)
            for model, name in names.items()
        }

    def equations(self, like: Trial, divisor: Array | float = 1.0) -> dict[str, Trial]:
        """Each equation that applies to some of the tests, on the splits of another trial. Nothing is fitted."""
        problem = self.tests.problem
        found = outcomes(problem.name, self.tests.columns, [equation.name for equation in problem.equations])
        values = {name: outcome.value / divisor for name, outcome in found.items()}
        return {
            name: replace(
                like, estimators=[], predicted=np.broadcast_to(v, like.is_test.shape), unseen=v[None]
            )
            for name, v in values.items()
            if not np.isnan(v).all()
        }


def default_names(models: Sequence[str]) -> Mapping[str, str]:
    """By each name that `frpbond train --model` takes, what the tables call it."""
    return {model: f"{model} as a correction" for model in models} | {RECOMMENDED: RECOMMENDED}


def _predictions(models: Sequence[str], tests: PaperTests, draws: Sequence[Draw]) -> dict[str, list[Any]]:
    """By model, each fit's predictions of all the tests. The models share the bases."""
    labels, seeds = tests.grouping.labels, [seed for _, seed in draws]
    trainings = [Training(tests.problem, take(tests.columns, rows), labels[rows]) for rows, _ in draws]
    return {
        model: [fit.median(tests.columns).tolist() for fit in Recipe(model).fit_each(trainings, seeds)]
        for model in models
    }
