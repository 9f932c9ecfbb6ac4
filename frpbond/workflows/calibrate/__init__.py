"""Adapt a model to one laboratory's own tests, however few."""

from frpbond.workflows.calibrate.methods import METHODS, calibrate

__all__ = ["METHODS", "calibrate"]
