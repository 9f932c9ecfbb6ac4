"""The methods of calibration, and the model that each gives."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from frpbond import __version__
from frpbond.arrays import Array, Columns, take
from frpbond.errors import InputError
from frpbond.evaluate.splits import series_folds
from frpbond.learn import MAML
from frpbond.models.calibrated import CalibratedPredictor, uncalibrated
from frpbond.models.card import Card
from frpbond.models.interval import LEAST_ERRORS, Interval
from frpbond.models.learned import LearnedPredictor
from frpbond.models.mechanics import MechanicsPredictor
from frpbond.models.model import Model
from frpbond.models.predictor import Predictor
from frpbond.models.trends import Trends
from frpbond.workflows.calibrate import bayes
from frpbond.workflows.calibrate.literature import Lessons, shipped_lessons
from frpbond.workflows.calibrate.screening import screen
from frpbond.workflows.holdout import design_labels
from frpbond.workflows.recipes import has_relative_errors
from frpbond.workflows.train import data_checksum, held_out_interval, score

METHODS = {
    "bayes": "a Bayesian update of the level and the trends",
    "scale": "one scale factor",
    "fine-tune": "fine-tuning a network",
    "maml": "fine-tuning a network learned by MAML",
    "maml-first-order": "fine-tuning a network learned by first-order MAML",
}
NETWORK_SETTINGS = ("epochs", "learning_rate", "frozen")
STEPS_PER_TEST, MOST_STEPS = 5, 200  # for a network of the user's: more tests bear more steps
FOLDS = 10
WORSE = 1.1
LEAST_SCORED = 3  # designs, to hold any out
PROJECTION_SPREAD = 0.03  # how closely the trends are made to follow a network


def calibrate(
    model: Model,
    tests: Columns,
    method: str = "bayes",
    settings: Mapping[str, Any] | None = None,
    *,
    data: str = "",
) -> Model:
    """A new model for the laboratory of `tests`. `settings` are for the fine-tuning of a network."""
    _check_method(model, method, settings or {})
    if model.card.data_checksum == data_checksum(tests):
        unchanged = "It had learned from these very tests already, so calibrating on them changed nothing."
        return replace(model, card=replace(model.card, notes=(*model.card.notes, unchanged)))
    before = model.predict_columns(tests).predicted  # refuses a test that the model has no value for
    measured = tests[model.problem.target.name]
    remarks = screen(model, tests, before)
    predictor, interval = adapt(model, tests, method, settings)

    designs = design_labels(model.problem, tests)
    folds = series_folds(designs, FOLDS) if designs.max() + 1 >= LEAST_SCORED else []
    unseen = np.full(len(measured), np.nan)
    for training, test in folds:
        unseen[test] = adapt(model, take(tests, training), method, settings)[0].median(take(tests, test))
    if interval is None and folds:
        interval = held_out_interval(model.problem, tests, predictor, unseen, method)

    notes = ["It is for the laboratory, materials and set-up of these tests.", *remarks]
    accuracy = (score("calibrated", measured, unseen), score("before", measured, before)) if folds else ()
    if accuracy and accuracy[0].rmse > WORSE * accuracy[1].rmse:
        notes.append("Calibrating made the held-out error worse: check the tests, or keep the earlier model.")
    if interval is None:
        notes.append(f"Fractiles of this model need at least {LEAST_ERRORS} tests, so there are none.")
    if not folds:
        notes.append(f"So few designs cannot show the gain. Before: {model.card.summary()}")
    card = Card(
        recipe=f"{model.name} (SHA-256 {model.checksum[:12]}), calibrated by {METHODS[method]}",
        data=data,
        data_checksum=data_checksum(tests),
        credit=model.card.credit,
        rows=len(measured),
        series=1,
        protocol=f"your unseen designs, {len(folds)}-fold" if folds else "",
        accuracy=accuracy,
        notes=tuple(notes),
        version=__version__,
    )
    return Model(
        model.problem,
        f"{model.name.removesuffix(', calibrated')}, calibrated",
        predictor,
        interval,
        model.domain.including(tests),
        card,
    )


def adapt(
    model: Model,
    tests: Columns,
    method: str,
    settings: Mapping[str, Any] | None = None,
    lessons: Lessons | None = None,
) -> tuple[Predictor, Interval | None]:
    """The adapted predictor, and its interval where a prior supports one. `lessons` default to the shipped ones."""
    try:
        if method not in ("bayes", "scale") and _own_network(model):
            return _fine_tune_itself(model, tests, settings or {}), None
        if isinstance(uncalibrated(model.predictor), MechanicsPredictor):
            lessons = lessons or shipped_lessons(model.problem.name)
        return _correct(model, tests, method, settings or {}, lessons)
    except ValueError as error:
        raise InputError(f"{method}: {error}") from error


def _correct(
    model: Model, tests: Columns, method: str, settings: Mapping[str, Any], lessons: Lessons | None
) -> tuple[Predictor, Interval | None]:
    from scipy.special import stdtrit

    earlier = model.predictor if isinstance(model.predictor, CalibratedPredictor) else None
    trends = earlier.trends if earlier else Trends.of(model, tests)
    laboratory = bayes.Laboratory(model, trends, tests)
    prior = bayes.Prior.from_scatter(trends, _scatter(model, tests))
    if lessons:
        prior = lessons.prior._replace(slopes=prior.slopes | lessons.prior.slopes)
    if earlier and model.interval:
        prior = prior.with_noise(model.interval.variance)
    # An estimator may have been trained on some of these tests, and then its small errors on them prove nothing.
    least_factor = float(isinstance(trends.base, LearnedPredictor))
    posterior = bayes.update(prior, trends, laboratory, least_factor, earlier.posterior if earlier else None)
    if method == "bayes":
        weights = posterior.weights
    elif method == "scale":
        weights = np.eye(len(posterior.weights))[0] * laboratory.errors.mean()
    else:
        assert lessons is not None
        weights = _follow_network(model, trends, laboratory, prior, lessons, method, settings)
    # Whatever the method, its error is the posterior's own doubt and its distance from the posterior's mean.
    doubt = np.vstack([posterior.root, weights - posterior.mean])
    relative = has_relative_errors(model.problem, model.predictor)
    variance = posterior.factor * prior.noise
    reach = float(stdtrit(posterior.freedom, 0.95) * np.sqrt(variance))
    interval = Interval(-reach, reach, variance, relative) if model.interval else None
    return CalibratedPredictor(trends, weights, doubt, relative), interval


def _follow_network(
    model: Model,
    trends: Trends,
    laboratory: bayes.Laboratory,
    prior: bayes.Prior,
    lessons: Lessons,
    method: str,
    settings: Mapping[str, Any],
) -> Array:
    """A network knows no mechanics, so the bounded trends nearest to it stand in for it."""
    typical = model.typical_specimens()
    at = np.vstack([trends.features(typical, trends.base.median(typical)), laboratory.features])
    expected = lessons.fine_tuned(method, laboratory.features, laboratory.errors, at, **settings)
    s = prior.spreads(trends)
    A = np.vstack([at * s / PROJECTION_SPREAD, np.eye(len(s))])
    return bayes.bounded_weights(
        A, np.concatenate([expected / PROJECTION_SPREAD, np.zeros(len(s))]), s, trends
    )


def _scatter(model: Model, tests: Columns) -> float:
    """The model's own standard error, if it was measured."""
    if model.interval:
        return float(np.sqrt(model.interval.variance))
    if has_relative_errors(model.problem, model.predictor):
        return bayes.UNKNOWN_SCATTER
    errors = tests[model.problem.target.name] - model.predictor.median(tests)
    return float(np.sqrt(np.mean(errors**2))) or 1.0


def _own_network(model: Model) -> Any:
    """The model's estimator, if that can be fine-tuned."""
    estimator = model.predictor.estimator if isinstance(model.predictor, LearnedPredictor) else None
    return estimator if hasattr(estimator, "adapt") else None


def _fine_tune_itself(model: Model, tests: Columns, settings: Mapping[str, Any]) -> Predictor:
    """The durability paper's procedure."""
    predictor = model.predictor
    assert isinstance(predictor, LearnedPredictor)
    rows, targets = predictor.rows(tests), predictor.targets(tests[model.problem.target.name])
    steps = {"epochs": min(STEPS_PER_TEST * len(rows), MOST_STEPS), **settings}
    return replace(predictor, estimator=_own_network(model).adapt(rows, targets, **steps))


def _check_method(model: Model, method: str, settings: Mapping[str, Any]) -> None:
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    known = () if method in ("bayes", "scale") else NETWORK_SETTINGS
    if unknown := [name for name in settings if name not in known]:
        raise InputError(
            f"{method} has no setting {unknown[0]!r}; the networks have {', '.join(NETWORK_SETTINGS)}"
        )
    if isinstance(model.predictor, CalibratedPredictor) and method != "bayes":
        raise InputError(
            f"{method} would override this model's earlier calibration: use bayes, which adds to it, or "
            "calibrate the original model on all your tests"
        )
    network = _own_network(model)
    able = isinstance(network, MAML) or (network and method == "fine-tune")
    if known and not able and not isinstance(model.predictor, MechanicsPredictor):
        trained = "maml or backprop" if method == "fine-tune" else "maml"
        raise InputError(f"{method} cannot adapt {model.name}: use bayes, or train with --model {trained}")
