"""Adapt a model to one laboratory's own tests, however few."""

from frpbond.workflows.calibrate.calibration import calibrate, recalibrated
from frpbond.workflows.calibrate.methods import METHODS

__all__ = ["METHODS", "calibrate", "recalibrated"]
