"""The partial factor that `design` finds for a reliability index of 3.8, and how many real tests fall below it.

The tests' inputs were measured, so the count leaves the inputs' scatter out of the factor. The shipped models were
fitted to these tests, which flatters the count a little.
"""

from dataclasses import replace

import numpy as np

from frpbond.evaluate.reliability import BETA
from frpbond.models.catalogue import find_model
from frpbond.problems import PROBLEMS, get_problem
from frpbond.tables.databases import literature
from frpbond.workflows.design.from_tests import FromTests

for problem in map(get_problem, PROBLEMS):
    if problem.shipped:
        tests = literature(problem.database).columns
        method = FromTests(problem, find_model(problem.name), None, BETA, None, problem.sizing.scatter)
        loads = tests[problem.target.name] * method.force(tests)
        below = np.sum(loads < replace(method, scatter={}).resistance(tests).value)
        gamma = np.median(method.resistance(tests).gamma)
        print(f"{problem.name}: median gamma {gamma:.2f}; {below} of {len(loads):,} tests below")
