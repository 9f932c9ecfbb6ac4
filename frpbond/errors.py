"""The one error that bad input raises."""


class InputError(ValueError):
    """A value, file or option that cannot be used. The message names it, and the remedy."""
