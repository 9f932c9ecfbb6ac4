"""A whole calibration: screen the tests, adapt the model, measure the gain, and write the new card."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from frpbond.arrays import Columns, Indices, Mask, row_count, take
from frpbond.errors import InputError
from frpbond.evaluate.splits import series_folds
from frpbond.models.card import Card, Score
from frpbond.models.domain import Domain
from frpbond.models.fingerprints import data_checksum, fingerprints, has_checksum
from frpbond.models.interval import Interval
from frpbond.models.model import Model, Transfer
from frpbond.models.predictors.protocol import Predictor
from frpbond.problems.problem import Problem
from frpbond.workflows.calibrate.methods import METHODS, adapt, check_method
from frpbond.workflows.calibrate.screening import screen
from frpbond.workflows.holdout import specimen_labels
from frpbond.workflows.train import NO_FRACTILES, held_out_interval, score

FOLDS = 10
MIN_SCORED = 3  # distinct specimens, to hold any out
WORSE = 1.1  # the card warns if calibrating multiplies the RMSE by more than this


def calibrate(
    model: Model,
    tests: Columns,
    method: str = "bayes",
    settings: Mapping[str, Any] | None = None,
    *,
    data: str = "",
    problem: Problem | None = None,
    series: Indices | None = None,
) -> Model:
    """A new model for the laboratory of `tests`. `settings` are for the fine-tuning of a network.

    `problem` is the model's own with further inputs, whose effects are then fitted too.
    """
    given, model = model, replace(model, problem=problem or model.problem)
    check_method(model, method, settings or {})
    checksum, repeats = data_checksum(tests), _repeats(model, tests)
    if repeats.all():
        unchanged = "It had learned from these very tests already, so calibrating on them changed nothing."
        return replace(given, card=replace(given.card, notes=(*given.card.notes, unchanged)))
    seen = fingerprints(model.problem, tests)
    if model.seen is not None and (model.card.series == 1 or repeats.any()):
        seen = np.union1d(seen, model.seen)
    tests = take(tests, ~repeats)
    before = model.predict_columns(tests).predicted  # refuses a test that the model has no value for
    measured = tests[model.problem.target.name]
    cautions = screen(model, tests, before)
    if series is not None and (count := len(np.unique(series))) > 1:
        cautions.append(
            f"The {count} series are taken as one laboratory's. To fit across laboratories, train a model."
        )
    if repeats.any():
        cautions.insert(
            0, f"It had learned from {repeats.sum():,} of these tests already, and they count only once."
        )
    predictor, interval = adapt(model, tests, method, settings)

    designs = specimen_labels(model.problem, tests)
    folds = series_folds(designs, FOLDS) if designs.max() + 1 >= MIN_SCORED else []
    unseen = np.full(len(measured), np.nan)
    for training, test in folds:
        unseen[test] = adapt(model, take(tests, training), method, settings)[0].median(take(tests, test))
    if interval is None and folds:
        interval = held_out_interval(model.problem, tests, predictor, unseen, method)
    accuracy = (score("calibrated", measured, unseen), score("before", measured, before)) if folds else ()

    card = Card(
        recipe=f"{model.name} (SHA-256 {given.checksum[:12]}), calibrated by {METHODS[method]}",
        data=data,
        data_checksum=f"{checksum} {model.card.data_checksum}".strip(),
        credit=model.card.credit,
        rows=len(measured),
        series=1,
        protocol=f"your unseen specimens, {len(folds)}-fold" if folds else "",
        accuracy=accuracy,
        notes=_notes(model, cautions, accuracy, interval),
    )
    name = f"{model.name.removesuffix(', calibrated')}, calibrated"
    judged = predictor.as_tested(tests)
    if model.domain.tested:
        domain = model.domain.including(judged)
        new = [
            name
            for name in predictor.inputs
            if model.problem.quantity(name).extra and name not in domain.ranges
        ]
        domain = replace(
            domain, ranges=domain.ranges | Domain.fit({name: tests[name] for name in new}, []).ranges
        )
    else:
        domain = Domain.of_tests(model.problem, judged, predictor.inputs) if folds else model.domain
    transfer = Transfer(replace(model, seen=None, transfer=None), method, dict(settings or {}))
    return Model(model.problem, name, predictor, interval, domain, card, seen, transfer)


def recalibrated(model: Model, tests: Columns) -> Predictor:
    """What the last calibration of a model would have given on these tests."""
    if not model.transfer or not model.transfer.earlier:
        raise InputError(
            "this file does not hold the model that it was calibrated from: calibrate that again"
        )
    return adapt(model.transfer.earlier, tests, model.transfer.method, model.transfer.settings)[0]


def _repeats(model: Model, tests: Columns) -> Mask:
    """The tests that would count twice. One series among many that a model was trained on still has much to teach."""
    repeats = model.has_seen(tests)
    if repeats is not None and (model.card.series == 1 or repeats.sum() == model.card.rows):
        return repeats
    return np.full(row_count(tests), has_checksum(model.problem, tests, model.card.data_checksum))


def _notes(
    earlier: Model, cautions: list[str], accuracy: tuple[Score, ...], interval: Interval | None
) -> tuple[str, ...]:
    """`accuracy` holds the scores after and before, or nothing where the distinct specimens are too few."""
    notes = ["It is for the laboratory, materials and set-up of these tests.", *cautions]
    if accuracy and accuracy[0].rmse > WORSE * accuracy[1].rmse:
        notes.append("Calibrating made the held-out error worse: check the tests, or keep the earlier model.")
    if interval is None:
        notes.append(NO_FRACTILES)
    if not accuracy:
        notes.append(f"So few distinct specimens cannot show the gain. Before: {earlier.card.summary()}")
    return tuple(notes)
