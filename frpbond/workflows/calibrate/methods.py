"""The methods of calibration: how each adapts a model's predictor and its interval."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns, row_count
from frpbond.errors import InputError
from frpbond.learn import MAML
from frpbond.models.interval import Interval
from frpbond.models.model import Model
from frpbond.models.predictors.calibrated import CalibratedPredictor, bayes
from frpbond.models.predictors.calibrated.trends import Trends
from frpbond.models.predictors.effects import with_effects
from frpbond.models.predictors.protocol import Predictor
from frpbond.workflows.calibrate.literature import LiteraturePrior, literature_prior

METHODS = {
    "bayes": "a Bayesian update of the level and the trends",
    "scale": "one scale factor",
    "fine-tune": "fine-tuning a network",
    "maml": "fine-tuning a network learned by MAML",
    "maml-first-order": "fine-tuning a network learned by first-order MAML",
}
NETWORK_METHODS = ("fine-tune", "maml", "maml-first-order")
NETWORK_SETTINGS = ("epochs", "learning_rate", "frozen")
STEPS_PER_TEST, MAX_STEPS = 5, 200  # for a network of the user's: more tests bear more steps
PROJECTION_SPREAD = 0.03  # how closely the trends are made to follow a network


def adapt(
    model: Model,
    tests: Columns,
    method: str,
    settings: Mapping[str, Any] | None = None,
    literature: LiteraturePrior | None = None,
) -> tuple[Predictor, Interval | None]:
    """The adapted predictor, and its interval where a prior supports one. `literature` defaults to the shipped one."""
    try:
        if method in NETWORK_METHODS and _own_network(model):  # the durability paper's procedure
            measured = tests[model.problem.target.name]
            steps = {"epochs": min(STEPS_PER_TEST * len(measured), MAX_STEPS), **(settings or {})}
            return _with_extras(model, model.predictor.fine_tuned(tests, measured, **steps), tests), None
        if _has_literature(model):
            literature = literature or literature_prior(model.problem.name)
        model = replace(model, predictor=_with_extras(model, model.predictor, tests))
        return _correct(model, tests, method, settings or {}, literature)
    except ValueError as error:
        raise InputError(f"{method}: {error}") from error


def _with_extras(model: Model, predictor: Predictor, tests: Columns) -> Predictor:
    return with_effects(
        model.problem, tests, np.zeros(row_count(tests), np.intp), predictor, _new_extras(model)
    )


def _new_extras(model: Model) -> list[str]:
    return [q.name for q in model.problem.inputs if q.extra and q.name not in model.predictor.inputs]


def _correct(
    model: Model, tests: Columns, method: str, settings: Mapping[str, Any], literature: LiteraturePrior | None
) -> tuple[Predictor, Interval | None]:
    """Leave the predictor as it is, and put a level and trends on top."""
    domain = literature.domain if literature else model.domain
    earlier = model.predictor.posterior
    trends = earlier.trends if earlier else Trends.of(model.problem, model.predictor, domain, tests)
    laboratory = bayes.Laboratory(model.problem, trends, tests)
    prior = bayes.Prior.from_scatter(trends, _scatter(model, tests))
    if literature:
        prior = literature.prior._replace(slopes=prior.slopes | literature.prior.slopes)
    # An estimator may have been trained on some of these tests, and then its small errors on them prove nothing.
    posterior, weights = bayes.update(
        prior, laboratory, earlier, min_factor=1.0 if trends.base.estimator else 0.0
    )
    if method == "scale":
        weights = np.eye(len(weights))[0] * laboratory.errors.mean()
    elif method in NETWORK_METHODS:
        assert literature is not None
        weights = _follow_network(model, laboratory, prior, literature, method, settings)
    if not model.interval:
        return CalibratedPredictor(posterior, weights), None
    reach = posterior.reach(0.95)
    interval = replace(model.interval, low=-reach, high=reach, variance=posterior.noise)
    return CalibratedPredictor(posterior, weights, interval.positive), interval


def _follow_network(
    model: Model,
    laboratory: bayes.Laboratory,
    prior: bayes.Prior,
    literature: LiteraturePrior,
    method: str,
    settings: Mapping[str, Any],
) -> Array:
    """A network knows no mechanics, so the bounded trends nearest to it stand in for it."""
    trends, typical = laboratory.trends, model.typical_specimens()
    at = np.vstack([trends.features(typical, trends.base.estimate(typical)), laboratory.features])
    expected = literature.fine_tuned(method, laboratory.features, laboratory.errors, at, **settings)
    s = prior.spreads(trends)
    A = np.vstack([at * s / PROJECTION_SPREAD, np.eye(len(s))])
    b = np.concatenate([expected / PROJECTION_SPREAD, np.zeros(len(s))])
    return bayes.bounded_weights(A, b, s, trends)


def _scatter(model: Model, tests: Columns) -> float:
    """The model's own standard error, if it was measured."""
    if model.interval:
        return float(np.sqrt(model.interval.variance))
    if model.predictor.relative:
        return bayes.UNKNOWN_SCATTER
    errors = tests[model.problem.target.name] - model.predictor.median(tests)
    return float(np.sqrt(np.mean(errors**2))) or 1.0


def _own_network(model: Model) -> Any:
    """The model's estimator, if that can be fine-tuned."""
    estimator = model.predictor.estimator
    return estimator if hasattr(estimator, "adapt") else None


def _has_literature(model: Model) -> bool:
    """Whether it is known how laboratories depart from a model like this."""
    return bool(model.predictor.form and model.problem.shipped)


def check_method(model: Model, method: str, settings: Mapping[str, Any]) -> None:
    """Refuse an unknown method or setting, or a method that cannot adapt this model."""
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    known = NETWORK_SETTINGS if method in NETWORK_METHODS else ()
    if unknown := [name for name in settings if name not in known]:
        raise InputError(
            f"{method} has no setting {unknown[0]!r}; the networks have {', '.join(NETWORK_SETTINGS)}"
        )
    if model.predictor.posterior and method != "bayes":
        raise InputError(
            f"{method} would override this model's earlier calibration: use bayes, which adds to it, or "
            "calibrate the original model on all your tests"
        )
    if model.predictor.posterior and (new := _new_extras(model)):
        raise InputError(
            f"this model was calibrated without {new[0]}: calibrate the original model on all your tests"
        )
    network = _own_network(model)
    able = isinstance(network, MAML) or (network and method == "fine-tune")
    if method in NETWORK_METHODS and not able and not _has_literature(model):
        trained = "maml or backprop" if method == "fine-tune" else "maml"
        raise InputError(f"{method} cannot adapt {model.name}: use bayes, or train a {trained} model")
