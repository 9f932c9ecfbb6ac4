"""How MARS and M5 write their models out: as text that reads as arithmetic and runs as Python."""

from collections.abc import Iterable, Sequence

from .base import NotFittedError, Regressor
from .validation import check_count


def input_names(estimator: Regressor, names: Sequence[str] | None) -> list[str]:
    """The given names, else those seen at fit, else x0, x1, ..."""
    if not hasattr(estimator, "n_features_in_"):
        raise NotFittedError(f"This {type(estimator).__name__} is not fitted yet: call fit first.")
    count = estimator.n_features_in_
    if names is None:
        return list(getattr(estimator, "feature_names_in_", [f"x{j}" for j in range(count)]))
    if len(names) != count:
        raise ValueError(f"names must hold one name for each of the {count} inputs, not {len(names)}.")
    return list(names)


def number(value: float, digits: int | None = None) -> str:
    """The shortest text that reads back as the same float, or as that float rounded to `digits`."""
    if digits is not None:
        check_count("digits", digits)
        value = float(f"{value:.{digits}g}")
    return repr(float(value)).removesuffix(".0")


def summands(constant: float, terms: Iterable[tuple[float, str]], digits: int | None) -> list[str]:
    """The parts of a weighted sum, each with its sign.

    >>> summands(1.0, [(-2 / 3, "a"), (4.0, "b")], digits=3)
    ['1', '- 0.667 * a', '+ 4 * b']
    """
    parts = [f"{'-' if weight < 0 else '+'} {number(abs(weight), digits)} * {text}" for weight, text in terms]
    return [number(constant, digits), *parts]
