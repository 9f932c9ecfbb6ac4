"""What is lost when a model is made again with ever fewer inputs."""

from collections.abc import Callable

import numpy as np

from frpbond.arrays import Array, Columns, Indices, row_count, take
from frpbond.evaluate import importance, metrics
from frpbond.evaluate.splits import series_folds
from frpbond.models.model import Model
from frpbond.results import Table
from frpbond.workflows.explain.probe import Probe
from frpbond.workflows.holdout import groups_to_hold_out
from frpbond.workflows.recipes import Progress, Recipe, held_out

FOLDS = 5


def remove_inputs(
    model: Model,
    probe: Probe,
    tests: Columns,
    series: Indices | None,
    effect: Array,
    progress: Progress | None,
) -> Table:
    """The held-out error with every input, and then after each is `removed` too, the least effective going first.

    An input is removed by giving every test its median, which a mechanics-shaped form can take too.
    """
    title, predict = _recalibrating(model, tests) if model.transfer else _refitting(model, tests, series)
    measured = tests[model.problem.target.name]

    def without_the_rest(kept: Indices) -> Array:
        removed = [name for index, name in enumerate(probe.names) if index not in kept]
        fixed = {name: np.full(len(measured), probe.typical[name]) for name in removed}
        return predict(probe.completed({**tests, **fixed}))

    steps: dict[str, list[object]] = {"removed": [], "mape": [], "rmse": []}
    for done, (removed, predicted) in enumerate(importance.remove_in_order(without_the_rest, effect), 1):
        steps["removed"].append(probe.names[removed[0]] if removed else "")
        for metric in (metrics.mape, metrics.rmse):
            steps[metric.__name__].append(
                metric(measured, predicted) if np.isfinite(predicted).all() else np.nan
            )
        if progress:
            progress(done, len(probe.names))
    return Table(title, steps)


def _refitting(
    model: Model, tests: Columns, series: Indices | None
) -> tuple[str, Callable[[Columns], Array]]:
    problem, recipe = model.problem, Recipe(*model.predictor.recipe(), model.card.seed)
    recipe.require_rows(problem, tests)
    grouping = groups_to_hold_out(problem, tests, series)
    folds = series_folds(grouping.labels, FOLDS)
    return (
        f"Refitted, on unseen {grouping.unit}",
        lambda columns: held_out(recipe, problem, columns, grouping.labels, folds),
    )


def _recalibrating(model: Model, tests: Columns) -> tuple[str, Callable[[Columns], Array]]:
    """Each fold starts again from the earlier model. A calibration is for one laboratory, so series are ignored."""
    from frpbond.workflows.calibrate import recalibrated

    grouping = groups_to_hold_out(model.problem, tests, None)
    folds = series_folds(grouping.labels, FOLDS)

    def predict(columns: Columns) -> Array:
        predicted = np.empty(row_count(columns))
        for training, test in folds:
            predicted[test] = recalibrated(model, take(columns, training)).median(take(columns, test))
        return predicted

    return f"Calibrated again, on unseen {grouping.unit}", predict
