"""The fast searches of MARS and M5 against brute force, which tries each candidate on the rows themselves."""

from collections.abc import Iterator, Sequence

import numpy as np

from frpbond.arrays import Array
from frpbond.audit.check import Check, relative_deviation
from frpbond.learn import m5_models, m5_splits, mars_backward
from frpbond.learn.mars_forward import ForwardPass
from frpbond.learn.mars_terms import Term

TOLERANCE = 1e-8


def checks() -> Iterator[Check]:
    for name, (X, y) in generated_tables().items():
        yield Check(f"MARS knots, {name}", knot_deviation(X, y), TOLERANCE)
        yield Check(f"MARS backward pass, {name}", backward_deviation(X, y), TOLERANCE)
        yield Check(f"M5 splits, {name}", split_deviation(X, y), TOLERANCE)
        yield Check(f"M5 node models, {name}", node_model_deviation(X, y), TOLERANCE)


def generated_tables(seed: int = 0, rows: int = 60) -> dict[str, tuple[Array, Array]]:
    """Small tables of three inputs, each with a standardised target."""
    rng = np.random.default_rng(seed)
    U = rng.random((rows, 3))
    y = np.sin(4 * U[:, 0]) + 3 * U[:, 1] * U[:, 2] + rng.normal(0, 0.2, rows)
    inputs = {
        "even inputs": U,
        "tied inputs": np.floor(U * [6, 3, 2]),
        "skewed and offset inputs": np.exp(5 * U) + np.array([0, 1e8, -300]),
    }
    return {name: (X, (y - y.mean()) / y.std()) for name, X in inputs.items()}


def least_squares(columns: Sequence[Array], y: Array) -> tuple[Array, float]:
    """The coefficients and the residual sum of squares."""
    B = np.column_stack(columns)
    lengths = np.linalg.norm(B, axis=0)
    lengths[lengths == 0] = 1.0
    coefficients = np.linalg.lstsq(B / lengths, y, rcond=1e-7)[0] / lengths
    return coefficients, float(np.sum((y - B @ coefficients) ** 2))


def knot_deviation(X: Array, y: Array, minspan: int = 3, endspan: int = 4, steps: int = 4) -> float:
    """How far the RSS that each forward step foresees, and then reaches, is from the least possible."""
    forward = ForwardPass(X, y, max_degree=2, minspan=minspan, endspan=endspan)
    fast, slow = [], []
    for _ in range(steps):
        least = least_rss_after_a_step(X, y, forward.basis.terms, minspan, endspan)
        foreseen = forward.basis.rss
        if candidate := forward.best():
            foreseen -= candidate.gain
            forward.add(candidate)
        fast += [foreseen, forward.basis.rss]
        slow += [least, least]
    return relative_deviation(fast, slow)


def least_rss_after_a_step(X: Array, y: Array, terms: list[Term], minspan: int, endspan: int) -> float:
    """Refit the whole model for every parent of fewer than two factors, every other input and every knot."""
    columns = _columns(X, terms)
    trials = []
    for term, B in zip(terms, columns, strict=True):
        for j, x in enumerate(X.T):
            if len(term) < 2 and all(factor.input != j for factor in term):
                values = np.sort(x[B > 0])[::-1]
                trials.append([B * (x - values[-1])])
                for t in set(values[minspan::minspan]):
                    if min(np.sum(values > t), np.sum(values < t)) >= endspan:
                        trials.append([B * np.maximum(0, x - t), B * np.maximum(0, t - x)])
    return min(least_squares(columns + added, y)[1] for added in trials)


def backward_deviation(X: Array, y: Array, steps: int = 4) -> float:
    """How far each model of the backward pass is from the best refit with one term fewer than the last."""
    forward = ForwardPass(X, y, max_degree=2, minspan=3, endspan=4)
    for _ in range(steps):
        if candidate := forward.best():
            forward.add(candidate)
    basis, columns = forward.basis, _columns(X, forward.basis.terms)
    deviations, choices = [], [list(range(len(columns)))]
    for kept, coefficients, rss in mars_backward.backward_pass(basis.R, basis.z, basis.rss):
        least = min(least_squares([columns[m] for m in choice], y)[1] for choice in choices)
        reached = np.sum((y - np.column_stack(columns)[:, kept] @ coefficients) ** 2)
        deviations.append(relative_deviation([rss, reached], least))
        choices = [[m for m in kept if m != dropped] for dropped in kept[1:]]
    return float(np.max(deviations))


def split_deviation(X: Array, y: Array, min_leaf: int = 2, min_deviation: float = 0.05) -> float:
    """How far the worst node of a grown tree falls short of the best cut of its rows. A leaf scores 0."""
    tree = m5_splits.grow(X, y, min_leaf, min_deviation)
    shortfalls = []
    for node, rows in _rows_of_nodes(X, tree):
        if len(rows) != tree.size[node]:  # a cut went through tied rows
            return 1.0
        x, target = X[rows], y[rows]
        best = chosen = 0.0
        if target.std() >= max(min_deviation, m5_splits.ROUNDING):
            cuts = [column <= t for column in x.T for t in np.unique(column)]
            best = max(0.0, *(cut_score(target, left, min_leaf) for left in cuts))
        if tree.input[node] != m5_splits.LEAF:
            chosen = cut_score(target, x[:, tree.input[node]] <= tree.gap[node, 0], min_leaf)
        shortfalls.append(abs(best - chosen))
    return float(np.max(shortfalls))


def cut_score(y: Array, left: m5_models.Mask, min_leaf: int) -> float:
    """The share by which a cut reduces the standard deviation, less the handicap of a cut near an end."""
    sides = y[left], y[~left]
    smaller = min(map(len, sides))
    if smaller < min_leaf:
        return -np.inf
    remaining = sum(len(side) * max(side.std() / y.std(), 1e-4) for side in sides) / len(y)
    return float(1 - remaining - (0.05 if 5 * smaller < len(y) else 0.0))


def node_model_deviation(X: Array, y: Array) -> float:
    """How far the nodes' fitted values are from those of dropping terms by refitting without each."""
    tree = m5_splits.grow(X, y, min_leaf=6, min_deviation=0.05)
    X = X - X[0]  # or the constants would cancel the digits that are compared
    models = m5_models.fit_node_models(X, y, tree, np.ones((tree.count, X.shape[1]), dtype=bool))
    fast, slow = [], []
    for node in range(tree.count):
        rows = tree.rows[tree.first[node] :][: tree.size[node]]
        fast += [*X[rows] @ models.coefficients[node, :-1] + models.coefficients[node, -1]]
        slow += [*fitted_after_dropping(X[rows], y[rows])]
    return relative_deviation(fast, slow)


def fitted_after_dropping(X: Array, y: Array) -> Array:
    def error(columns: list[Array]) -> float:
        n, v = len(y), len(columns)
        return np.sqrt(least_squares(columns, y)[1] / n) * (n + v) / (n - v)

    kept = [np.ones(len(y))]
    for x in X.T - X.mean(axis=0)[:, None]:
        if np.linalg.matrix_rank(np.column_stack([*kept, x])) > len(kept):
            kept.append(x)
    while len(kept) > 1:
        fewer = min((kept[:j] + kept[j + 1 :] for j in range(1, len(kept))), key=error)
        if error(fewer) > error(kept):
            break
        kept = fewer
    return np.column_stack(kept) @ least_squares(kept, y)[0]


def _columns(X: Array, terms: list[Term]) -> list[Array]:
    return [np.prod([np.ones(len(X)), *(factor.values(X) for factor in term)], axis=0) for term in terms]


def _rows_of_nodes(X: Array, tree: m5_splits.GrownTree) -> Iterator[tuple[int, m5_splits.Indices]]:
    """Each node with the rows that its ancestors' tests let through."""
    waiting = [(0, np.arange(len(X)))]
    while waiting:
        node, rows = waiting.pop()
        yield node, rows
        if tree.input[node] != m5_splits.LEAF:
            left = X[rows, tree.input[node]] <= tree.gap[node, 0]
            waiting += zip(tree.children[node], (rows[left], rows[~left]), strict=True)
