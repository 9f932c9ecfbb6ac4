"""Fit a learner to the errors of a base, so that a laboratory's level is not taken for an effect of the inputs.

1. Take the base's errors, and average those of replicates.
2. Find the inputs on which they depend (screening.py), and with that trend allowed for, each series' level.
3. Fit the learner to the errors less their levels, from those inputs. It holds each input within the tested range,
   and its output within the range of what it was fitted to.
4. Repeat 2 and 3 in inner folds of unseen series. The correction's weight, from 0 to 1, is the slope of the
   held-out errors on the corrections that were predicted for them. So what does not carry over is turned down.

That suits noisy tests and a base that has the main effects. But a user's own table may be exact, and its base far
out. A quick learner probes for that in the inner folds. If it is so, the learner has its usual size and sees every
input. It may then learn the whole target, which can be simpler than what a poor base leaves, and the correction is
its departure from the base.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from frpbond.arrays import take
from frpbond.errors import InputError
from frpbond.learn.base import Job
from frpbond.models.predictors.corrected import CorrectedPredictor
from frpbond.models.predictors.corrected.residuals import Probe, Residuals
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
    "maml": {"hidden": 16, "epochs": 300, "learning_rate": 0.1, "inner_steps": 1}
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


class Trial(NamedTuple):
    candidate: Candidate
    weight: float
    error: float  # in the inner folds


RECOMMENDED_LEARNERS = ("bayes", "elm", "mars", "m5")
PROBES = (Candidate("mars", {}), Candidate("elm", {"hidden": 100}))
FAR_OUT = 0.7  # a base is, if a probe leaves less than this share of its squared error


def usual_candidates(inputs: int) -> list[Candidate]:
    """What `recommended` chooses from where a base is far out."""
    widths = {min(width, MAX_CANDIDATE_WEIGHTS // (inputs + 2)) for width in (2, 8)} - {0}
    networks = [Candidate("bayes", {"hidden": width}) for width in sorted(widths)]
    splines = [Candidate("mars", {"max_degree": degree}) for degree in (1, 2)]
    return [*networks, Candidate("elm", {"ridge": 0.1}), *splines, Candidate("m5", {})]


def probed(table: Residuals, in_logarithms: bool) -> Residuals:
    """The table, with a probe if its base is far out. `in_logarithms` rules out a learner of the whole target."""
    free = replace(table, probe=Probe())
    (trial,) = _try([free], [_variants(PROBES, in_logarithms)], [0])
    z = free.checked.whiten(free.checked.means)
    if trial.error < FAR_OUT * (z @ z):
        return replace(table, probe=Probe(trial.candidate.whole, trial.weight))
    return table


def row_limit(problem: Problem, given: Any) -> int:
    """The setting `max_rows`, checked."""
    if given is None:
        return MAX_ROWS_OF_A_TABLE if problem.from_table else MAX_ROWS
    if not isinstance(given, int | np.integer) or given < 10:
        raise InputError(f"max_rows must be a whole number of at least 10, not {given!r}")
    return int(given)


def fit_corrected(
    tables: Sequence[Residuals], asked: Candidate | None, seeds: Sequence[int], settings: Mapping[str, Any]
) -> list[CorrectedPredictor]:
    """For each table the learner that is `asked` for, or else the best in its inner folds.

    `settings` are those that are not the estimator's. The inner fits go as one stack, and the final ones as another.
    """

    def candidates(table: Residuals) -> list[Candidate]:
        if not table.probe:
            return [asked] if asked else [Candidate(algorithm, {}) for algorithm in RECOMMENDED_LEARNERS]
        if asked:
            return [asked._replace(whole=table.probe.whole)]
        return _variants(usual_candidates(len(table.problem.inputs)), bool(settings.get("log")))

    jobs: list[Job] = []
    predictors = [
        replace(_unfitted(table, best.candidate, seed, jobs), weight=best.weight, settings=dict(settings))
        for table, best, seed in zip(
            tables, _try(tables, list(map(candidates, tables)), seeds), seeds, strict=True
        )
    ]
    fit_jobs(jobs)
    return predictors


def _variants(candidates: Sequence[Candidate], in_logarithms: bool) -> list[Candidate]:
    return [*candidates, *(candidate._replace(whole=True) for candidate in candidates if not in_logarithms)]


def _try(
    tables: Sequence[Residuals], candidates: Sequence[list[Candidate]], seeds: Sequence[int]
) -> list[Trial]:
    """The best of each table's candidates. A lone one takes the weight of the table's probe, if it has one."""
    jobs: list[Job] = []
    inner = [
        [[_unfitted(part, candidate, seed, jobs) for part, _ in table.inner_folds] for candidate in own]
        if len(own) > 1 or not table.probe
        else []
        for table, own, seed in zip(tables, candidates, seeds, strict=True)
    ]
    fit_jobs(jobs)
    best = []
    for table, own, fits in zip(tables, candidates, inner, strict=True):
        trials = [
            Trial(candidate, *_judge(table, tried)) for candidate, tried in zip(own, fits, strict=False)
        ]
        untried = Trial(own[0], (table.probe or Probe()).weight, 0.0)
        best.append(min(trials, key=lambda trial: trial.error, default=untried))
    return best


def _unfitted(table: Residuals, candidate: Candidate, seed: int, jobs: list[Job]) -> CorrectedPredictor:
    """Step 3, at full weight. The job that fits its estimator is added to `jobs`."""
    problem, base, (shown, errors) = table.problem, table.base, table.signal
    features, targets, floor = table.features, errors, positive_floor(table.columns[problem.target.name])
    if candidate.whole:
        features, start = tuple(replace(f, log=False) for f in features), base.median(table.specimens)
        targets = start * np.exp(errors) if base.relative else start + errors
    usual = {} if table.probe else SETTINGS.get(candidate.algorithm, {})
    estimator = new_estimator(candidate.algorithm, {**usual, **candidate.settings}, seed, len(features))
    # A feature that is not shown stays as a constant column, so a network can still be fine-tuned on it.
    rows = matrix(features, table.specimens)
    rows = np.where(shown, rows, np.median(rows, axis=0))
    enough = np.resize(np.arange(len(rows)), max(len(rows), MIN_ROWS))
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
