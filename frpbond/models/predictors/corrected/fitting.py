"""Fit a learner to the errors of a base, so that a laboratory's level is not taken for an effect of the inputs.

1. Take the base's errors, and average those of replicates.
2. Find the inputs on which they depend (screening.py), and with that trend allowed for, each series' level.
3. Fit the learner to the errors less their levels, from those inputs. It holds each input within the tested range,
   and its output within the range of what it was fitted to.
4. Repeat 2 and 3 in inner folds of unseen series. The correction's weight, from 0 to 1, is the slope of the
   held-out errors on the corrections that were predicted for them. So what does not carry over is turned down.

The tests of a known problem are few and noisy, and its base has the main effects. A user's own table may be exact,
and its base far out. So there the learner has its usual size and sees every input. It is also tried on the whole
target, which may be simpler than what a poor base leaves, and the correction is then its departure from the base.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from frpbond.arrays import take
from frpbond.errors import InputError
from frpbond.learn.base import Job
from frpbond.models.predictors.corrected import CorrectedPredictor
from frpbond.models.predictors.corrected.residuals import Residuals
from frpbond.models.predictors.features import input_names, matrix, positive_floor
from frpbond.models.predictors.learned import LearnedPredictor, fit_jobs, job_for, new_estimator
from frpbond.problems.problem import Problem

# Where they differ from the estimators' own defaults, which are larger, slower, or smooth a correction away.
SETTINGS: dict[str, dict[str, Any]] = {
    "backprop": {"hidden": 8, "epochs": 250, "learning_rate": 0.06, "weight_decay": 1.0},
    "lm": {"hidden": 6},
    "bayes": {"hidden": 4, "epochs": 40},
    "ga-bp": {"hidden": 6, "population": 30, "generations": 15},
    "elm": {"hidden": 60, "weight_range": 4.0, "ridge": 0.1},
    "pso-elm": {"hidden": 12, "weight_range": 4.0, "ridge": 0.1, "particles": 10, "iterations": 15},
    "maml": {"hidden": 8, "epochs": 200, "learning_rate": 0.1, "inner_steps": 1}
    | {"task_size": 16, "support_fraction": 0.3},
}
MAX_ROWS, MAX_ROWS_OF_A_TABLE = 3000, 10_000
MIN_ROWS = 4  # to which any estimator can be fitted
MAX_CANDIDATE_WEIGHTS = 170  # keeps the choice of a learner to seconds
MAX_SHIFT = 1.0  # in logarithms, so that a strength stays within a factor of 2.72 of its base's
MARGIN = 0.25  # of the errors' range, by which the correction of a user's own table may exceed it
FULL_FIT_GAIN = 1.2  # the final fit has half as many tests again as an inner one, and earns more weight
MIN_WHOLE_WEIGHT = 0.8  # a learner of the whole target must all but replace the base
WEIGHTS = np.linspace(0, 1, 101)


class Candidate(NamedTuple):
    algorithm: str
    settings: Mapping[str, Any]  # its estimator's
    whole: bool = False


def usual_candidates(problem: Problem) -> list[Candidate]:
    """What `recommended` chooses from, where a problem has no form."""
    if not problem.from_table:
        return [Candidate(algorithm, {}) for algorithm in ("bayes", "elm", "mars", "m5")]
    widths = {min(width, MAX_CANDIDATE_WEIGHTS // (len(problem.inputs) + 2)) for width in (2, 8)} - {0}
    networks = [Candidate("bayes", {"hidden": width}) for width in sorted(widths)]
    splines = [Candidate("mars", {"max_degree": degree}) for degree in (1, 2)]
    return [*networks, Candidate("elm", {"ridge": 0.1}), *splines, Candidate("m5", {})]


def row_limit(problem: Problem, given: Any) -> int:
    """The setting `max_rows`, checked."""
    if given is None:
        return MAX_ROWS_OF_A_TABLE if problem.from_table else MAX_ROWS
    if not isinstance(given, int | np.integer) or given < 10:
        raise InputError(f"max_rows must be a whole number of at least 10, not {given!r}")
    return int(given)


def fit_corrected(
    tables: Sequence[Residuals],
    candidates: Sequence[Candidate],
    seeds: Sequence[int],
    settings: Mapping[str, Any],
) -> list[CorrectedPredictor]:
    """For each table, the candidate that does best in its inner folds. `settings` are not the estimators'.

    All the inner fits go as one stack, and the final ones as another.
    """
    if tables[0].problem.from_table and not settings.get("log"):
        candidates = [*candidates, *(candidate._replace(whole=True) for candidate in candidates)]
    jobs: list[Job] = []
    inner = [
        [
            [_unfitted(part, candidate, seed, jobs) for part, _ in table.inner_folds]
            for candidate in candidates
        ]
        for table, seed in zip(tables, seeds, strict=True)
    ]
    fit_jobs(jobs)
    jobs, predictors = [], []
    for table, tried, seed in zip(tables, inner, seeds, strict=True):
        weights, errors = zip(*(_judge(table, fits) for fits in tried), strict=True)
        best = int(np.argmin(errors))
        final = _unfitted(table, candidates[best], seed, jobs)
        predictors.append(replace(final, weight=weights[best], settings=dict(settings)))
    fit_jobs(jobs)
    return predictors


def _unfitted(table: Residuals, candidate: Candidate, seed: int, jobs: list[Job]) -> CorrectedPredictor:
    """Step 3, at full weight. The job that fits its estimator is added to `jobs`."""
    problem, base, (shown, errors) = table.problem, table.base, table.signal
    features, targets, floor = table.features, errors, positive_floor(table.columns[problem.target.name])
    if candidate.whole:
        features, start = tuple(replace(f, log=False) for f in features), base.median(table.specimens)
        targets = start * np.exp(errors) if base.relative else start + errors
    usual = {} if problem.from_table else SETTINGS.get(candidate.algorithm, {})
    estimator = new_estimator(candidate.algorithm, {**usual, **candidate.settings}, seed, len(features))
    # A feature that is not shown stays as a constant column, so a network can still be fine-tuned on it.
    rows, enough = (
        matrix(features, table.specimens),
        np.resize(np.arange(len(errors)), max(len(errors), MIN_ROWS)),
    )
    rows = np.where(shown, rows, np.median(rows, axis=0))
    jobs.append(job_for(estimator, rows[enough], targets[enough], table.designs.series[enough]))

    low, high = min(float(errors.min()), 0.0), max(float(errors.max()), 0.0)
    margin = MARGIN * (high - low)
    return CorrectedPredictor(
        problem,
        base,
        LearnedPredictor(
            candidate.algorithm, estimator, features, False, False, floor if candidate.whole else None
        ),
        (low - margin, high + margin) if problem.from_table else (max(low, -MAX_SHIFT), min(high, MAX_SHIFT)),
        read=input_names(feature for feature, seen in zip(features, shown, strict=True) if seen),
        whole=candidate.whole,
        floor=None if base.relative else floor,
    )


def _judge(table: Residuals, fits: Sequence[CorrectedPredictor]) -> tuple[float, float]:
    """Step 4, from the fits of the inner folds: the weight, and the squared error that is left with it."""
    checked, shifts = table.checked, np.zeros_like(table.checked.means)
    for fit, (_, unseen) in zip(fits, table.inner_folds, strict=True):
        shifts[unseen] = fit.shift(take(checked.specimens, unseen))
    x, z = checked.whiten(shifts), checked.whiten(checked.means)
    if not x @ x > 0:
        return 0.0, float(z @ z)
    slope = x @ z / (x @ x)
    variance = np.mean((z - slope * x) ** 2) / (x @ x)  # of the slope
    squares = (WEIGHTS - np.clip(FULL_FIT_GAIN * slope, -1e6, 1e6)) ** 2
    likelihood = np.exp((squares.min() - squares) / max(2 * variance, 1e-12))
    weight = float(WEIGHTS @ likelihood / likelihood.sum())  # its posterior mean
    error = float(np.sum((z - weight * x) ** 2))
    if not fits[0].whole:
        return weight, error
    # It has no errors of the base to undo, so it wins wherever the folds can hardly tell.
    return weight, error / (1 + 3 / np.sqrt(len(z))) if weight >= MIN_WHOLE_WEIGHT else np.inf
