"""Every equation against values worked out apart from this code, and two against the sheet paper's Table 6.

The check values show that a function is the formula that docs/equations.md describes. They cannot show that
the formula is its author's. Each goes through the problem, so its change of units is checked too.
"""

from collections.abc import Iterator

from frpbond.audit.check import Check, relative_deviation
from frpbond.equations.durability import elongation, surface_density, tensile_strength, ultimate_load
from frpbond.equations.equation import Equation, Example
from frpbond.equations.specimens import A, B
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.problem import Problem
from frpbond.problems.units import equation_unit, factor

SIX_DIGITS = 1e-5

# As the paper prints them for specimens A and B, in kN.
TABLE_6 = {"chen-teng": (18.07, 6.04), "neubauer-rostasy": (21.69, 6.84)}


def stated(problem: Problem) -> list[tuple[Problem, Equation]]:
    """A problem's equations and design rules, each with the problem through which it is evaluated."""
    own = [(problem, equation) for equation in (*problem.equations, *problem.related)]
    return own + (stated(problem.by_code) if problem.by_code else [])


def computed(problem: Problem, equation: Equation, example: Example) -> dict[str, float]:
    """What this copy gives for each term. The result has been to the problem's unit and back."""
    outcome = problem.evaluate(equation, problem.prepare(example.inputs))
    result = outcome.value * factor(problem.target.unit, equation_unit(problem.target.unit))
    return {name: float(term[0]) for name, term in (outcome.terms | {[*outcome.terms][-1]: result}).items()}


def checks() -> Iterator[Check]:
    for problem, equation in (pair for name in PROBLEMS for pair in stated(get_problem(name))):
        ratios = [
            computed(problem, equation, example)[term] / value
            for example in equation.checks
            if example.problem == problem.name
            for term, value in example.terms.items()
        ]
        if ratios:
            name = f"{equation.name} for {problem.name}{', design rule' * bool(equation.unfactored)}"
            yield Check(name, relative_deviation(ratios, 1.0), SIX_DIGITS)
    sheet = get_problem("sheet")
    for name, loads in TABLE_6.items():
        for example, load in zip((A, B), loads, strict=True):
            deviation = abs(computed(sheet, sheet.equation(name), example)["P"] / 1000 - load)
            yield Check(f"{name}: the paper's {load} kN, in kN", deviation, 0.005)
    # Equation 3's value is in the paper's Table 1; the others are worked by hand.
    ratios = [
        elongation(ffu=4600, Ef=230_000)["epsilon"] / 0.02,
        tensile_strength(Ef=230_000, epsilon=0.015)["ffu"] / 3450,
        surface_density()["xi"] / 300.6,
        ultimate_load(tau=2.5, area=5000)["P"] / 12_500,
    ]
    yield Check("durability: equations 1 to 4", relative_deviation(ratios, 1.0), SIX_DIGITS)
