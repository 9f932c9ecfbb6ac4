"""Fit a form's constants: generalised least squares on logarithms, with priors, by Levenberg-Marquardt.

The fit minimises |whitened ln(predicted / test)|² + |(θ − prior) / spread|² within the form's bounds. θ holds
the constants, sizes by their logarithms. A constant on which the tests are silent stays at its prior, so a
table of three rows, or one without stirrups, still gives a sound model.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from frpbond.arrays import Array, Columns, Indices, Mask, take
from frpbond.learn.levenberg_marquardt import least_squares
from frpbond.models.random_effects import Designs, Whitening, measure_deviations
from frpbond.problems.forms.form import Constants, Deviations, Form

NUDGE = 1e-6  # of θ, in the differences that give the Jacobian
TOLERANCE = 1e-4
MAX_STEPS = 50
MIN_TO_COMPARE = 30  # tests; fewer give a variance to worse than a quarter of itself
ROWS_FOR_A_START = 2_000  # a much larger table starts from the fit to about this many of its rows
STEPS_FROM_A_START = 3
CONTRADICTION = 12.0  # the fall in the sum of squares at which tight priors give way to loosened ones


def fit_form(
    form: Form, columns: Columns, measured: Array, series: Indices
) -> tuple[Constants, Deviations, dict[str, float]]:
    """The constants, the scatter of the tests about them, and the variance that each absent input adds."""
    start, steps = {name: constant.prior for name, constant in form.constants.items()}, MAX_STEPS
    if (stride := len(measured) // ROWS_FOR_A_START) > 2:
        some = slice(None, None, stride)
        start |= fit_form(form, take(columns, some), measured[some], series[some])[0]
        steps = STEPS_FROM_A_START
    inputs = form.completed(columns)
    designs = Designs(inputs, series)
    fit = partial(_most_probable, form, designs, designs.means(np.log(measured)), start, steps)
    constants, misfit = fit({})
    if form.loose_spreads and (loose := fit(form.loose_spreads))[1] < misfit - CONTRADICTION:
        constants = loose[0]

    errors = np.log(measured / form.median(inputs, constants))
    variances = {name: _further_scatter(errors, form.absent(name, columns)) for name in form.parts}
    for name in form.stand_ins:
        variances[name] = _stand_in_variance(form, constants, take(inputs, ~form.absent(name, columns)), name)
    return constants, measure_deviations(designs, errors), variances


def _most_probable(
    form: Form, designs: Designs, logarithms: Array, start: Constants, steps: int, spreads: Constants
) -> tuple[Constants, float]:
    """The constants, and the sum of squares that they leave. `spreads` replace those of some priors."""
    prior, spread, bounds, _, is_size = map(np.array, zip(*form.constants.values(), strict=True))
    spread = np.array([spreads.get(name, usual) for name, usual in zip(form.constants, spread, strict=True)])
    whiten = Whitening(designs, form.weighting, form.series_trends(designs.columns))

    def to_theta(values: Array) -> Array:
        return np.log(values, out=values.copy(), where=is_size)

    def to_constants(theta: Array) -> Constants:
        return dict(zip(form.constants, np.exp(theta, out=theta.copy(), where=is_size).tolist(), strict=True))

    def predicted(theta: Array) -> Array:
        return np.log(form.median(designs.columns, to_constants(theta)))

    def residuals(theta: Array) -> Array:
        return np.concatenate([whiten(predicted(theta) - logarithms), (theta - to_theta(prior)) / spread])

    def jacobian(theta: Array) -> Array:
        return np.hstack([whiten(_derivatives(predicted, theta)), np.diag(1 / spread)]).T

    lower, upper = to_theta(bounds.T)
    first = to_theta(np.array(list(start.values())))
    fit = least_squares(residuals, jacobian, first, (lower, upper), iterations=steps, tolerance=TOLERANCE)
    # The logarithm and back may round a size to just outside its bound.
    constants = {n: float(np.clip(c, *form.constants[n].bounds)) for n, c in to_constants(fit.point).items()}
    return constants, float(np.sum(residuals(fit.point) ** 2))


def _derivatives(function: Callable[[Array], Array], theta: Array) -> Array:
    """Parameters by rows. Forward differences keep each form down to the one statement of its formula."""
    here = function(theta)
    return np.array([(function(theta + nudge) - here) / NUDGE for nudge in NUDGE * np.eye(len(theta))])


def _stand_in_variance(form: Form, constants: Constants, known: Columns, name: str) -> float:
    """How far the stand-in would move the tests that have an input. If none has, their errors hold that."""
    blanked = {**known, name: np.full_like(known[name], form.stand_ins[name])}
    shifts = np.log(form.median(blanked, constants) / form.median(known, constants))
    return float(np.mean(shifts**2)) if len(shifts) else 0.0


def _further_scatter(errors: Array, absent: Mask) -> float:
    """The variance that tests without a part have beyond the others', if there are enough of both to tell."""
    if min(absent.sum(), (~absent).sum()) < MIN_TO_COMPARE:
        return 0.0
    return max(float(np.mean(errors[absent] ** 2) - np.mean(errors[~absent] ** 2)), 0.0)
