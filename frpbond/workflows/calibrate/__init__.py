"""Adapt a model to one laboratory's own tests, however few."""

from frpbond.workflows.calibrate.calibration import calibrate
from frpbond.workflows.calibrate.methods import METHODS

__all__ = ["METHODS", "calibrate"]
