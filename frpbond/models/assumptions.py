"""Which of a specimen's inputs a method leaves unused, and what it puts in place of those that are absent."""

from collections.abc import Collection, Iterable

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.equations.equation import Equation
from frpbond.models.predictors.protocol import Predictor
from frpbond.problems.problem import Problem
from frpbond.problems.quantity import Quantity


class _Watched(dict[str, Array]):
    """Columns that note which of them are read."""

    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Array:
        self.read.add(name)
        return super().__getitem__(name)


def behind(problem: Problem, symbols: Iterable[str], columns: Columns) -> set[str]:
    """The inputs from which some of the equations' symbols are computed."""
    watched = _Watched(columns)
    for symbol in symbols:
        if symbol in problem.symbols or symbol in columns:
            problem.symbol(symbol, watched)
    return watched.read


def read_by_equation(problem: Problem, equation: Equation, columns: Columns) -> set[str]:
    limited = (limit.symbol for limit in (*equation.limits, *equation.requirements))
    return behind(problem, (*equation.parameters, *limited), columns)


def read_by_predictor(problem: Problem, predictor: Predictor, columns: Columns) -> set[str]:
    if predictor.equation and not predictor.base:
        return read_by_equation(problem, predictor.equation, columns)
    return set(predictor.inputs)


def is_given(quantity: Quantity, columns: Columns) -> bool:
    """Whether any specimen has a value other than the default."""
    values = columns[quantity.name]
    return not np.all(np.isnan(values) | (values == quantity.default))


def unused_inputs(problem: Problem, read: Collection[str], columns: Columns) -> list[str]:
    return [q.name for q in problem.inputs if q.name not in read and is_given(q, columns)]


def stand_ins(problem: Problem, predictor: Predictor, columns: Columns, row: int = 0) -> list[str]:
    """In words: what a fitted model takes for one specimen's absent inputs."""
    assumed = []
    for name, value in (predictor.form.stand_ins if predictor.form else {}).items():
        if np.isnan(columns[name][row]):
            quantity = problem.quantity(name)
            between = quantity.choices and value != int(value)
            shown = f"between {' and '.join(quantity.choices)}" if between else quantity.show(value)
            assumed.append(f"{name} = {shown} (the {quantity.meaning})")
    own = (q for q in problem.inputs if q.name in predictor.inputs and (q.extra or problem.from_table))
    return assumed + [
        f"{q.name} as is usual in the tests, since it is absent"
        for q in own
        if np.isnan(columns[q.name][row])
    ]
