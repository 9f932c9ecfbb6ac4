"""Where a paper's fits run, who hears of their progress, and where a long run saves them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from frpbond.arrays import Array, Indices
from frpbond.errors import InputError
from frpbond.learn import fit_many
from frpbond.learn.base import Regressor, State
from frpbond.models.predictors.learned import seeded
from frpbond.workflows.study import Results, Study, run_study
from frpbond.workflows.study.tasks import run_tasks

Task = Callable[[], Any]  # it can be pickled, and returns JSON values
StageProgress = Callable[[str, int, int], None]  # called with (stage, done, total)
Draw = tuple[Indices, int]  # the rows that one fit trains on, and its seed


class Batch(NamedTuple):
    """Copies of one estimator, which are fitted together because a stack of fits is quicker."""

    estimator: Regressor
    X: Array
    y: Array
    draws: Sequence[Draw]

    def fit(self) -> list[Regressor]:
        try:
            return fit_many((seeded(self.estimator, seed), self.X[r], self.y[r]) for r, seed in self.draws)
        except ValueError as error:
            raise InputError(f"{self.estimator!r} cannot be fitted to these tests: {error}") from error

    def states(self) -> list[State]:
        return [fitted.to_state() for fitted in self.fit()]


@dataclass(frozen=True)
class Runner:
    """By default the fits run here, in silence.

    A procedure has named stages. With `folder`, each stage saves its results in a file there as they finish,
    and resumes from it.
    """

    executor: Executor | None = None
    folder: Path | None = None
    progress: StageProgress | None = None

    def run(self, stage: str, tasks: Sequence[Task]) -> list[Any]:
        keys = [(index,) for index in range(len(tasks))]
        settings = {"stage": stage, "tasks": len(tasks)}
        done = run_tasks(
            partial(_call, tasks), keys, self.executor, settings=settings, **self._keeping(stage)
        )
        return [done[key] for key in keys]

    def fit(self, stage: str, batches: Sequence[Batch]) -> list[list[Regressor]]:
        if self.folder is None:
            return self.run(stage, [batch.fit for batch in batches])
        saved = zip(batches, self.run(stage, [batch.states for batch in batches]), strict=True)
        return [[batch.estimator.from_state(state) for state in states] for batch, states in saved]

    def study(self, stage: str, study: Study) -> Results:
        return run_study(study, self.executor, **self._keeping(stage))

    def _keeping(self, stage: str) -> dict[str, Any]:
        return {
            "file": self.folder and self.folder / f"{stage.replace(' ', '-')}.jsonl",
            "progress": self.progress and partial(self.progress, stage),
        }


HERE = Runner()


def _call(tasks: Sequence[Task], index: int) -> Any:
    return tasks[index]()
