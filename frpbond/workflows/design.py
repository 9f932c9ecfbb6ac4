"""The least bond length, width, thickness or stirrup ratio that carries a load.

The design resistance is the model's 5% fractile over the engineer's partial factor, capped where the FRP would
pass its stress limit. The interval widens away from the tests, so that resistance need not rise steadily: the whole
tested range is scanned, and only the first crossing is refined.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Columns, Mask
from frpbond.errors import InputError
from frpbond.models.model import Model, Prediction
from frpbond.problems.quantity import Quantity

LOAD = Quantity("load", "design load", "kN", (0.001, 20_000))
STRESS_LIMIT = Quantity("ffu", "stress allowed in the FRP", "MPa", (10, 10_000))
GAMMA = Quantity("gamma", "partial factor, which divides the resistance", "", (1, 100))
SCAN_POINTS = 2000
DIGITS = 4  # the answer is rounded up to these, so that the number printed carries the load too
LEVEL = 0.01  # a bond has levelled off once no further length adds more than this share


@dataclass(frozen=True)
class Design:
    """Forces are in kN and stresses in MPa."""

    solved: str
    value: float
    load: float
    gamma: float
    resistance: float
    stress: float  # in the FRP under the load
    ffu: float | None
    governs: str  # "strength", "FRP stress", or "domain": less might do, but has no tests behind it
    prediction: Prediction


@dataclass(frozen=True)
class _Trials:
    """One specimen with each of some values of the unknown."""

    values: Array
    strength: Array  # the 5% fractile over gamma
    cap: Array  # the load at which the FRP reaches its limit
    stress: Array
    in_domain: Mask

    @property
    def resistance(self) -> Array:
        return np.minimum(self.strength, self.cap)


@dataclass(frozen=True)
class _Search:
    model: Model
    known: Columns
    unknown: str
    load: float
    gamma: float
    ffu: float | None

    def predict(self, values: Array, shape: tuple[int, ...] = (-1,)) -> Prediction:
        problem = self.model.problem
        return self.model.predict_columns(problem.prepare({**self.known, self.unknown: values}), shape)

    def trials(self, values: Array) -> _Trials:
        prediction = self.predict(values)
        columns = prediction.columns
        if self.unknown == "rho_v":
            # A 45° truss: the stirrups take whatever the beam could not carry without them.
            area = values * columns["bw"] * columns["d"]
            without_frp = self.predict(np.zeros(1)).lower[0] / self.gamma
        else:
            area, without_frp = (
                columns.get("bf", np.nan) * columns.get("tf", np.full(len(values), np.nan)),
                0.0,
            )
        cap = np.full(len(values), np.inf) if self.ffu is None else without_frp + self.ffu * area / 1000
        stress = 1000 * max(self.load - without_frp, 0.0) / np.where(area > 0, area, np.inf)
        return _Trials(values, prediction.lower / self.gamma, cap, stress, prediction.in_domain)

    def acceptable(self, trials: _Trials) -> Mask:
        return trials.in_domain & (trials.resistance >= self.load)


def design(
    model: Model,
    inputs: Mapping[str, ArrayLike],
    *,
    load: float | str,
    gamma: float,
    solve: str | None = None,
    ffu: float | str | None = None,
) -> Design:
    """Solve for the one input left out. Raises InputError, with the reason, where no value in the domain will do.

    `load` is in kN. `ffu`, in MPa, is the greatest stress allowed in the FRP; for stirrups it defaults to `fv`.
    """
    inputs = {name: value for name, value in inputs.items() if value is not None}
    unknown = _unknown(model, inputs, solve)
    gamma, load = _number(GAMMA, gamma), _number(LOAD, load)
    ffu = None if ffu is None else _number(STRESS_LIMIT, ffu)
    _check_demands(model, unknown, ffu)
    known = _known_inputs(model, inputs, unknown)
    if unknown == "rho_v":
        ffu = min(float(known["fv"][0]), ffu or math.inf)
    search = _Search(model, known, unknown, load, gamma, ffu)

    scan = search.trials(_scan_values(model, known, unknown))
    acceptable = search.acceptable(scan)
    if not acceptable.any():
        raise InputError(_why_none(search, scan))
    first = int(np.argmax(acceptable))
    fine = search.trials(_round_values(scan.values[max(first - 1, 0)], scan.values[first]))
    best = int(np.argmax(search.acceptable(fine)))

    value, resistance, stress = (float(a[best]) for a in (fine.values, fine.resistance, fine.stress))
    governs, prediction = _governs(fine, best, load), search.predict(np.array([value]), ())
    return Design(unknown, value, load, gamma, resistance, stress, ffu, governs, prediction)


def _governs(trials: _Trials, best: int, load: float) -> str:
    """What rules out the trial just below the answer."""
    if trials.values[best] == 0:  # the beam needs no stirrups
        return "strength"
    if best == 0 or trials.resistance[best - 1] >= load:
        return "domain"
    return "FRP stress" if trials.cap[best - 1] < load else "strength"


def _unknown(model: Model, inputs: Mapping[str, ArrayLike], solve: str | None) -> str:
    if not (solvable := model.problem.solvable):
        raise InputError(f"{model.problem.name} has no input that design can solve for")
    absent = [name for name in solvable if name not in inputs and solve in (None, name)]
    if len(absent) != 1:
        raise InputError(
            f"leave out exactly the input to solve for, one of {', '.join(solvable)}, and give the rest"
        )
    return absent[0]


def _check_demands(model: Model, unknown: str, ffu: float | None) -> None:
    if model.interval is None:
        raise InputError(
            f"{model.name} has no 5% fractile to design with: use a model that was fitted to tests"
        )
    if ffu is None and unknown == "tf":
        raise InputError(
            "solving for tf needs ffu, the stress allowed in the FRP: a thin sheet may rupture first"
        )


def _number(quantity: Quantity, given: float | str) -> float:
    value = quantity.read(given)
    if value.ndim:
        raise InputError(f"design takes one specimen: give a single {quantity.name}")
    if quantity.faults(value):
        raise InputError(quantity.explain(float(value)))
    return float(value)


def _known_inputs(model: Model, inputs: Mapping[str, ArrayLike], unknown: str) -> Columns:
    """The given inputs as checked numbers."""
    if any(np.ndim(value) for value in inputs.values()):
        raise InputError("design takes one specimen: give a single value for each input")
    if unknown == "rho_v" and not {"Ev", "fv"} <= set(inputs):
        raise InputError("sizing stirrups needs their modulus and strength: give Ev (GPa) and fv (MPa)")
    stand_in = 0.01 if unknown == "rho_v" else model.problem.quantity(unknown).plausible[0]
    columns = model.problem.prepare({**inputs, unknown: stand_in})
    return {name: columns[name] for name in inputs}


def _scan_values(model: Model, known: Columns, unknown: str) -> Array:
    """The tested range, after 0 for no stirrups."""
    low, high = model.domain.span(unknown)
    if unknown == "bf":
        low, high = (min(end, known["bc"][0]) for end in (low, high))
    tested = np.clip(np.geomspace(low, high, SCAN_POINTS), low, high) if high else np.zeros(0)
    return np.append(0.0, tested) if unknown == "rho_v" else tested


def round_up(value: float) -> float:
    """To the digits of an answer, for one that a change of unit has made uneven.

    >>> round_up(3.14109), round_up(79.8)
    (3.142, 79.8)
    """
    return float(Context(prec=DIGITS, rounding=ROUND_CEILING).create_decimal(repr(value)))


def _round_values(below: float, above: float) -> Array:
    """From a value that fails to one that passes, with the round numbers between, and the next one up."""
    if above == 0:
        return np.zeros(1)
    decimals = DIGITS - 1 - math.floor(math.log10(above))
    steps = np.arange(math.ceil(below * 10**decimals), math.ceil(above * 10**decimals) + 1)
    start = [below] if below < above else []
    # `above` itself comes last, for a domain that ends before the next round number.
    return np.concatenate([start, np.round(steps / 10**decimals, decimals), [above]])


def _why_none(search: _Search, scan: _Trials) -> str:
    name, load = search.unknown, f"{search.load:.4g} kN"
    if not scan.in_domain.any():
        remark = search.predict(scan.values[[len(scan.values) // 2]]).domain_remark()
        return f"no {name} puts this specimen inside the model's domain, so there is no answer: {remark}"
    best = int(np.argmax(np.where(scan.in_domain, scan.strength, 0.0)))
    most = f"{scan.resistance[scan.in_domain].max():.4g} kN"
    if scan.strength[scan.in_domain].max() >= search.load:
        return (
            f"no {name} in the model's domain carries {load}: the FRP reaches {search.ffu:g} MPa under {most}. "
            "Use more FRP, or a stronger one"
        )
    medians = search.predict(scan.values).predicted
    if name == "Lf" and scan.strength[best] * medians.max() / medians[best] < search.load:
        level = int(np.argmax(medians >= (1 - LEVEL) * medians.max()))
        if level < len(medians) * 0.98:
            return (
                f"no bond length can carry {load}: strength has levelled off by {scan.values[level]:.0f} mm, at a "
                f"design resistance of {most}. Use wider or stiffer FRP, or an anchorage"
            )
    return (
        f"no {name} in the model's domain carries {load}: the most is {most}. "
        "The model gives no answer beyond its tests"
    )
