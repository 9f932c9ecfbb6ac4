"""A member as the design codes see it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from frpbond.equations.environment import EXPOSURES
from frpbond.equations.equation import Equation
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
) -> Problem:
    """The problem with its `by_code`, in which `inputs` join or replace its own, and strengths are specified ones."""
    quantities = {q.name: q for q in (*problem.inputs, *inputs)}.values()
    by_code = Problem(
        problem.name,
        problem.title,
        tuple(replace(q, meaning=SPECIFIED.get(q.name, q.meaning)) for q in quantities),
        target or problem.target,
        tuple(codes),
        derivations=tuple(_specified(problem.derivations)),
        assume=partial(_assume, assume or problem.assume),
        **{name: getattr(problem, name) for name in ("caution", "rules", "symbols", "part_of")},
    )
    return replace(problem, by_code=by_code)


def _specified(derivations: Sequence[Derivation]) -> Iterator[Derivation]:
    """A code takes fck as it is, and no mean strength that is worked out from another."""
    for derivation in derivations:
        if derivation.names == ("fck",):
            yield derivation._replace(rule="fck", function=np.positive)
        elif derivation.gives not in SPECIFIED:
            yield derivation


def _assume(own: Assume | None, specimen: Specimen) -> Iterator[str]:
    yield from own(specimen) if own else ()
    if math.isnan(specimen["fibre"]):
        yield "the environmental factor of glass fibre, which is the lowest, since no fibre is given"
    if math.isnan(specimen.get("ffu", 0)):
        yield "that the FRP does not rupture, since no ffu is given"
