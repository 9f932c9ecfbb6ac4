"""Published closed forms as plain vectorised functions in N, mm and MPa.

Each takes keyword arguments and returns its named terms, the result last. The functions check nothing:
their limits are data on the `Equation` record above each, which `Problem.evaluate` applies.
"""
