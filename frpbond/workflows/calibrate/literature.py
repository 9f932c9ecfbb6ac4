"""What the literature teaches about laboratories: a prior, and networks that are ready to be fine-tuned.

The networks learn the error of `recommended` from the features of the calibration's trends.
All ship as numbers, without tests.
"""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from frpbond.arrays import Array, Columns, Indices
from frpbond.learn import MAML, BackpropNet
from frpbond.models.catalogue import LABORATORIES, find_model, shipped_path
from frpbond.models.domain import Domain
from frpbond.models.model import Model
from frpbond.models.predictors.calibrated.bayes import Prior, learn_prior
from frpbond.models.predictors.calibrated.trends import Trends

HIDDEN, STEPS, RATE = 16, 10, 0.02  # every network fine-tunes alike, so that only its start differs


def _networks() -> dict[str, Any]:
    meta: dict[str, Any] = {
        "support_fraction": 0.5,
        "inner_steps": STEPS,
        "inner_rate": RATE,
        "random_state": 0,
    }
    return {
        "fine-tune": BackpropNet(HIDDEN, epochs=200, random_state=0),
        "maml": MAML(HIDDEN, **meta),
        "maml-first-order": MAML(HIDDEN, second_order=False, **meta),
    }


@dataclass(frozen=True)
class LiteraturePrior:
    domain: Domain  # of the literature, which sets the trends that the prior and the networks know
    prior: Prior
    networks: dict[str, BackpropNet | MAML]

    @classmethod
    def learn(cls, model: Model, tests: Columns, series: Indices) -> "LiteraturePrior":
        """From the tests that `model` was fitted to."""
        trends, base = (
            Trends.of(model.problem, model.predictor, model.domain),
            model.predictor.estimate(tests),
        )
        features = trends.features(tests, base)[:, 1:]
        errors = model.predictor.errors(tests[model.problem.target.name], base.median)
        networks = _networks()
        plain, *meta = networks.values()
        plain.fit(features, errors)
        # From here on it takes plain gradient steps, as the meta-learned networks do.
        plain.set_params(optimizer="gd", schedule="constant", weight_decay=0.0)
        for network in meta:
            network.fit(features, errors, groups=series)
        return cls(model.domain, learn_prior(model.problem, trends, tests, series), networks)

    def fine_tuned(self, method: str, features: Array, errors: Array, at: Array, **settings: Any) -> Array:
        """The errors that a network expects at the features `at`, once it has seen a laboratory's."""
        steps: dict[str, Any] = {"epochs": STEPS, "learning_rate": RATE} | settings
        return self.networks[method].adapt(features[:, 1:], errors, **steps).predict(at[:, 1:])

    def to_json(self) -> str:
        networks = {name: network.to_state() for name, network in self.networks.items()}
        return json.dumps({"prior": self.prior._asdict(), "networks": networks}) + "\n"


@cache
def literature_prior(problem: str) -> LiteraturePrior:
    saved = json.loads(shipped_path(problem, LABORATORIES).read_bytes())
    networks = {
        name: type(network).from_state(saved["networks"][name]) for name, network in _networks().items()
    }
    return LiteraturePrior(find_model(problem).domain, Prior(**saved["prior"]), networks)
