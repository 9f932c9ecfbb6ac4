"""Sizing FRP: the least length, width, thickness or ratio that carries a load, by a code or from a fitted model."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.errors import InputError, option
from frpbond.evaluate import reliability
from frpbond.models.catalogue import find_model
from frpbond.models.model import Model
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems import get_problem
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.sizing import BETA
from frpbond.workflows.design.by_code import ByCode, codes, usable_codes
from frpbond.workflows.design.from_tests import FromTests
from frpbond.workflows.design.method import Method
from frpbond.workflows.design.refusal import why_none
from frpbond.workflows.design.result import Design
from frpbond.workflows.design.search import Search
from frpbond.workflows.design.unknown import Unknown, find_unknown, span

__all__ = ["Design", "default_model", "design"]

GAMMA = Quantity("gamma", "partial factor, which divides the resistance", "", (1, 100))
STRESS = Quantity("stress", "stress to develop", "MPa", (1, 10_000))


def design(
    problem: str,
    inputs: Mapping[str, Any],
    *,
    load: float | str | None = None,
    model: str | Path | Model | None = None,
    gamma: float | None = None,
    beta: float | None = None,
    solve: str | None = None,
    ffu: float | str | None = None,
    stress: float | str | None = None,
    minimum: bool = True,
    scatter: Mapping[str, float | str] | None = None,
) -> Design:
    """Solve for the one input left out. Raises InputError, with the reason, where no value will do.

    `model` is a code's name or a fitted model, whose 5% fractile is divided by `gamma`, or by the factor that reaches
    the reliability index `beta` with the inputs' CoVs in `scatter`. A bar's load may be given as a `stress`.
    `minimum=False` waives the least length or ratio.
    """
    subject = get_problem(problem)
    if not subject.solvable:
        raise InputError(f"{problem} has no input that design can solve for")
    covs = {
        subject.quantity(name).name: Quantity(f"the CoV of {name}", "CoV", "", (0, 1)).single(cov)
        for name, cov in (scatter or {}).items()
    }
    gamma, beta = (None if x is None else q.single(x) for q, x in ((GAMMA, gamma), (BETA, beta)))
    method = _method(subject, model, gamma, beta, covs)
    given = {name: x for name, x in ({"load": load, "ffu": ffu} | dict(inputs)).items() if x is not None}
    search = _search(method, given, solve, stress, minimum)
    if found := search.solve():
        return Design(search, *found)
    if len(search.candidates) == 1 and search.scan.strength.in_domain[0]:
        bare = method.problem.quantity("load").show(search.scan.resistance[0])
        needs = _needs(method, search.unknown, search.known)
        raise InputError(f"this member needs FRP: its design resistance without any is {bare}. {needs}")
    if method.code:
        raise InputError(why_none(search))
    answering = []
    for code in usable_codes(subject):
        with suppress(InputError):
            if _search(ByCode.of(subject, code), given, solve, stress, minimum).solve():
                answering.append(code.name)
    advice = f". These codes give an answer, as {option('--model CODE')}: {', '.join(answering)}"
    raise InputError(why_none(search) + advice * bool(answering))


def default_model(problem: Problem, from_tests: bool) -> str:
    """A factor or a reliability index asks for the fitted model, where one ships."""
    return RECOMMENDED if from_tests and problem.shipped else problem.sizing.code or RECOMMENDED


def _method(
    problem: Problem,
    model: str | Path | Model | None,
    gamma: float | None,
    beta: float | None,
    scatter: Mapping[str, float],
) -> Method:
    if gamma and (beta or scatter):
        raise InputError(f"give {option('--gamma G')} or a reliability index with its scatter, not both")
    model = default_model(problem, bool(gamma or beta or scatter)) if model is None else model
    if not isinstance(model, str) or model not in codes(problem):
        beta = None if gamma else beta or reliability.BETA
        return FromTests(
            problem, find_model(problem.name, model), gamma, beta, None, {**problem.sizing.scatter, **scatter}
        )
    code = codes(problem)[model]
    if code.unavailable:
        raise InputError(f"{code.name} gives no design for {problem.name}: {code.unavailable}")
    if beta or scatter:
        raise InputError(
            f"{code.name} has its own factors: a reliability index needs a model fitted to tests"
        )
    return ByCode.of(problem, code, gamma)


def _search(
    method: Method, given: Mapping[str, Any], solve: str | None, stress: Any, minimum: bool
) -> Search:
    if any(np.ndim(value) for value in given.values()):
        raise InputError("design takes one member: give a single value for each input")
    unknown = find_unknown(method.problem, method.subject.solvable, given, solve)
    known = _known(method, unknown, given)
    optional, needs = method.subject.sizing.optional, _needs(method, unknown, known)
    if needs and not optional:
        raise InputError(needs)
    candidates = np.concatenate([np.zeros(int(optional)), [] if needs else unknown.coarse()])
    search = Search(method, unknown, known, candidates, minimum)
    return replace(search, known=known | {"load": _load(search, stress)})


def _known(method: Method, unknown: Unknown, given: Mapping[str, Any]) -> dict[str, Array]:
    """The inputs as checked columns of one row, with the recorded values beside them."""
    problem = method.problem
    recorded = {name for derivation in problem.derivations for name in derivation.names}
    partners = unknown.derivation.names if unknown.derivation else ()
    # A part that is not described can only be absent.
    parts = [name for name, part in problem.part_of.items() if part == unknown.input]
    described = all(name in given for name in parts)
    stand_in = span(problem.quantity(unknown.input))[0] if described else 0.0
    columns = problem.prepare(
        {name: x for name, x in given.items() if name not in partners} | {unknown.input: stand_in}
    )
    own = (name for name in given if name in recorded or name in parts)
    return columns | {name: np.array([problem.quantity(name).single(given[name])]) for name in own}


def _needs(method: Method, unknown: Unknown, known: Columns) -> str:
    """The optional inputs that are lacking to solve for this unknown, in words."""
    partners = (
        [name for name in unknown.derivation.names if name != unknown.name] if unknown.derivation else []
    )
    needed = map(method.problem.quantity, (*method.subject.sizing.needs.get(unknown.input, ()), *partners))
    lacking = [f"{q.name}, the {q.meaning}" for q in needed if not known[q.name][0] > 0]
    return f"Solving for {unknown.name} needs {', and '.join(lacking)}" * bool(lacking)


def _load(search: Search, stress: Any) -> Array:
    """As given. A bar's may be a stress instead, or all of its design strength."""
    method, known = search.method, search.known
    sizing, absent = method.subject.sizing, np.isnan(known["load"][0])
    if stress is not None and not (absent and sizing.force):
        raise InputError(f"{option('--stress MPa', 'stress')} is for a bar, in place of its load")
    if not absent:
        return known["load"]
    if sizing.force and sizing.area:
        if stress is not None:
            return STRESS.single(stress) * sizing.area(known) / 1000
        if known["ffu"][0] > 0:
            strength = search.trials(search.candidates[-1:]).terms.get("f", known["ffu"])
            return strength * sizing.area(known) / 1000
    others = f", {option('--stress MPa', 'stress')} or {option('--ffu MPa', 'ffu')}" * bool(sizing.force)
    load = method.problem.quantity("load")
    raise InputError(f"give the {load.meaning} as {option(f'--load {load.unit}', 'load')}{others}")
