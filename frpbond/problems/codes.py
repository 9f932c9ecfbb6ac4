"""A member as the design codes see it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from frpbond.arrays import Columns
from frpbond.equations.environment import EXPOSURES
from frpbond.equations.equation import Equation, Value
from frpbond.equations.substrate import concrete_tensile_strength, weaker_strength
from frpbond.problems import materials
from frpbond.problems.problem import Problem, Specimen
from frpbond.problems.quantity import Quantity, choice
from frpbond.problems.recorded import Derivation

Assume = Callable[[Specimen], Iterator[str]]

FORCE = Quantity("load", "design load", "kN", (0.001, 20_000), required=False)
EXPOSURE = choice("exposure", "environment of the FRP", EXPOSURES, default=float(EXPOSURES.index("exterior")))
STRENGTH = Quantity("ffu", "guaranteed tensile strength of the FRP", "MPa", (10, 10_000), required=False)
FOR_ANY_FRP = (STRENGTH, materials.FIBRE, EXPOSURE)

SPECIFIED = {
    "fc": "specified (characteristic) cylinder strength of the concrete",
    "fy": "specified yield strength of the tension steel",
    "fv": "guaranteed tensile strength of the stirrups' straight part",
    "ffu": STRENGTH.meaning,
}


def with_codes(
    problem: Problem,
    codes: Sequence[Equation],
    *inputs: Quantity,
    assume: Assume | None = None,
    target: Quantity | None = None,
    only_bond: bool = False,
) -> Problem:
    """The problem with its `by_code`, in which `inputs` join or replace its own, and strengths are specified ones.

    `only_bond` says that fc acts through the bond alone. Otherwise each rule lowers it for its bond itself.
    """
    quantities, symbols = {q.name: q for q in (*problem.inputs, *inputs)}, dict(problem.symbols)
    if "ft" in quantities:  # the weaker of fc and ft governs a bond
        symbols["ft"] = _weaker_tensile
        symbols |= {"fc": _weaker_compressive} if only_bond else {}
    by_code = Problem(
        problem.name,
        problem.title,
        tuple(replace(q, meaning=SPECIFIED.get(q.name, q.meaning)) for q in quantities.values()),
        target or problem.target,
        tuple(codes),
        caution=problem.caution,
        rules=problem.rules,
        derivations=tuple(_specified(problem.derivations)),
        symbols=symbols,
        part_of=problem.part_of,
        assume=partial(_assume, assume or problem.assume),
    )
    return replace(problem, by_code=by_code)


def _specified(derivations: Sequence[Derivation]) -> Iterator[Derivation]:
    """A code takes fck as it is, and no mean strength that is worked out from another."""
    for derivation in derivations:
        if derivation.names == ("fck",):
            yield derivation._replace(rule="fck", function=np.positive)
        elif derivation.gives not in SPECIFIED:
            yield derivation


def _weaker_tensile(columns: Columns) -> Value:
    return np.fmin(columns["ft"], concrete_tensile_strength(fc=columns["fc"])["ft"])


def _weaker_compressive(columns: Columns) -> Value:
    return weaker_strength(columns["fc"], columns["ft"])


def _assume(own: Assume | None, specimen: Specimen) -> Iterator[str]:
    yield from own(specimen) if own else ()
    if specimen.get("ft", math.nan) > 0:
        yield "the weaker of fc and ft governs the bond, with ft = 0.395 fc^0.55 between them"
    if specimen.get("exposure", math.nan) >= 0 and any(specimen.get(name, 0) > 0 for name in ("ffu", "fv")):
        if specimen["exposure"] == EXPOSURE.default:
            yield "exterior exposure"
        if math.isnan(specimen["fibre"]):
            yield "glass fibre, whose environmental factors are the lowest, since no fibre is given"
