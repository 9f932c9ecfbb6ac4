"""Metrics, splits and sensitivity."""
