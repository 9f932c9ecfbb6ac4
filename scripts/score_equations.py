"""Measure every equation and design rule on the published tests, and rewrite frpbond/equations/scores.json."""

import json

import numpy as np

from frpbond.equations import scores
from frpbond.problems import PROBLEMS, get_problem
from frpbond.tables.databases import literature

MIN_TESTS = 10  # a share of fewer would mislead


def figures(measured, predicted):
    applies = ~np.isnan(predicted)
    ratio = measured[applies] / predicted[applies]
    if len(ratio) < MIN_TESTS:
        return None
    shares = (np.mean(ratio < 1), ratio.mean(), ratio.std(ddof=1) / ratio.mean())
    return [
        len(ratio),
        *(round(float(x), 4) for x in shares),
        round(100 * float(np.mean(abs(1 / ratio - 1))), 2),
    ]


def rule_value(problem, rule, tests):
    """In the unit of the tests. They are in a laboratory, and count only where they meet the rule's requirements."""
    by_code = problem.by_code
    columns = by_code.prepare({q.name: tests[q.name] for q in problem.inputs} | {"exposure": "interior"})
    outcome = by_code.evaluate(rule, columns)
    value = outcome.value
    for limit in rule.requirements:
        broken = limit.broken(
            lambda s: outcome.terms[s] if s in outcome.terms else by_code.symbol(s, columns)
        )
        value = np.where(broken, np.nan, value)
    if by_code.target is not problem.target:  # a bar's force, as a bond stress
        return 1000 * value / (np.pi * columns["db"] * outcome.terms["le"])
    return value


def measure():
    found = {}
    for problem in map(get_problem, PROBLEMS):
        if not (problem.database and problem.equations):
            continue
        tests = literature(problem.database).columns
        values = {e: problem.equation_value(e, tests) for e in problem.equations}
        if problem.by_code:
            values |= {rule: rule_value(problem, rule, tests) for rule in problem.by_code.equations}
        for equation, value in values.items():
            if result := figures(tests[problem.target.name], value):
                found[scores.key(problem.name, equation)] = result
    return found


if __name__ == "__main__":
    lines = (f" {json.dumps(name)}: {json.dumps(result)}" for name, result in measure().items())
    scores.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
