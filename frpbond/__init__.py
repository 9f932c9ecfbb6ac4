"""Strength of FRP bonded to concrete and masonry, of FRP bars, and of FRP-reinforced beams in shear."""

__version__ = "0.1.0"
