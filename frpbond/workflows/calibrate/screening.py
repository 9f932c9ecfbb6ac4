"""Whether some tests are fit to calibrate a model. A few tests have much weight, so a slip in one does harm."""

from contextlib import suppress

import numpy as np

from frpbond.arrays import Array, Columns, Mask
from frpbond.errors import InputError
from frpbond.models.model import Model
from frpbond.workflows.nearest import in_literature

ODD = 3.5  # standard errors of the model
ABSURD, ABSURD_RATIO = 5.0, 4.0  # standard errors, and a factor: a test must pass both
MAX_NAMED = 5


def screen(model: Model, tests: Columns, predicted: Array) -> list[str]:
    """Cautions for the card. Raises InputError where a calibration would mislead."""
    return [*_outliers(model, tests, predicted), *_overlap(model, tests)]


def _outliers(model: Model, tests: Columns, predicted: Array) -> list[str]:
    target = model.problem.target
    measured = tests[target.name]
    if not model.predictor.relative:
        return []
    if measured.min() <= 0:
        raise InputError(f"this model learns logarithms, but one {target.name} is {measured.min():g}")
    if not (form := model.predictor.form):
        return []  # an estimator or an equation may itself be that far out
    errors = np.log(measured / predicted)
    scatter = np.sqrt(model.interval.variance) if model.interval else form.weighting.noise

    def listed(rows: Mask) -> str:
        named = [
            f"test {row + 1} has {target.show(measured[row])} for a predicted {target.show(predicted[row])}"
            for row in np.flatnonzero(rows)[:MAX_NAMED]
        ]
        return "; ".join(named) + ("; and more" if rows.sum() > MAX_NAMED else "")

    absurd = np.abs(errors) > max(ABSURD * scatter, np.log(ABSURD_RATIO))
    # A stray early failure passes: it is real, and on the safe side.
    if absurd.mean() >= 0.5 or np.any(errors[absurd] > 0):
        raise InputError(
            f"{listed(absurd)}. No laboratory differs so much: check the values and units, leave out a test that "
            "failed otherwise, or train a model afresh"
        )
    odd = np.abs(errors) > ODD * scatter
    return [f"Check these results, which are far from the model's: {listed(odd)}."] if odd.any() else []


def _overlap(model: Model, tests: Columns) -> list[str]:
    if not model.card.rows:
        return []
    if (seen := model.has_seen(tests)) is not None and not model.card.credit:
        return _flattered(int(seen.sum()))
    if not model.card.credit or not model.problem.database:
        return ["Its errors hold only if the earlier model was trained on none of these tests."]
    with suppress(InputError):  # the database is absent
        return _flattered(int(in_literature(model.problem, tests).sum()))
    return []


def _flattered(repeats: int) -> list[str]:
    return [f"The earlier model was fitted to {repeats:,} of these tests, so the errors flatter both."] * (
        repeats > 0
    )
