"""The kinds of predictor. Each is a module here, with its own fitting, and a line in KINDS."""

from importlib import import_module
from typing import Any

from frpbond.models.predictors.protocol import Predictor
from frpbond.problems.problem import Problem

# By the kind's name in a model file: its module, imported only when a file needs it, and its class.
KINDS = {
    "mechanics": ("mechanics", "MechanicsPredictor"),
    "power-law": ("power_law", "PowerLawPredictor"),
    "adjusted": ("effects", "AdjustedPredictor"),
    "corrected": ("corrected", "CorrectedPredictor"),
    "retention": ("retention", "RetentionPredictor"),
    "learned": ("learned", "LearnedPredictor"),
    "equation": ("published", "EquationPredictor"),
    "calibrated": ("calibrated", "CalibratedPredictor"),
}


def predictor_to_state(predictor: Predictor) -> dict[str, Any]:
    return {"kind": predictor.kind, "state": predictor.to_state()}


def predictor_from_state(problem: Problem, saved: dict[str, Any]) -> Predictor:
    module, name = KINDS[saved["kind"]]
    return getattr(import_module(f"{__name__}.{module}"), name).from_state(problem, saved["state"])
