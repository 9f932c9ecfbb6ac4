"""Many fits in one call, so that folds, seeds and repeats can share their array operations."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from .base import Job, Regressor

Member = TypeVar("Member")
Fitted = TypeVar("Fitted")


def fit_many(jobs: Iterable[tuple[Any, ...]]) -> list[Regressor]:
    """Fit each (estimator, X, y) or (estimator, X, y, groups) in place, and return the estimators in order.

    Each job needs an estimator of its own. Those of one class and the same settings, but for their
    `random_state`, are fitted as one stack where that is faster. Each ends as its own `fit` would leave it,
    to rounding. `groups` is ignored by an estimator whose `fit` takes none. If any fit fails, this raises
    that fit's ValueError.

    >>> from . import ELM
    >>> X, y = [[0], [1], [2], [3]], [0, 1, 4, 9]
    >>> len(fit_many((ELM(random_state=seed), X, y) for seed in range(3)))
    3
    """
    listed = [Job(*job) for job in jobs]
    if len({id(job.estimator) for job in listed}) < len(listed):
        raise ValueError("Each job needs an estimator of its own, but one appears twice.")
    alike: dict[tuple[type[Regressor], str, int], list[Job]] = {}
    for job in listed:
        settings = job.estimator.get_params() | {"random_state": None}
        key = type(job.estimator), repr(settings), id(settings.get("callback"))  # two may print alike
        alike.setdefault(key, []).append(job)
    for (kind, *_), stack in alike.items():
        kind._fit_stack(stack)
    return [job.estimator for job in listed]


def in_stacks(
    members: Sequence[Member],
    shape: Callable[[Member], Hashable],
    room: Callable[[Member], int],
    fit: Callable[[list[Member]], list[Fitted]],
) -> list[Fitted]:
    """What `fit` gives for each member, in their order. It gets members of one `shape`, `room` at most."""
    alike: dict[Hashable, list[int]] = {}
    for place, member in enumerate(members):
        alike.setdefault(shape(member), []).append(place)
    fitted: dict[int, Fitted] = {}
    for places in alike.values():
        stacks = math.ceil(len(places) / max(1, room(members[places[0]])))
        for stack in (places[first::stacks] for first in range(stacks)):
            fitted.update(zip(stack, fit([members[place] for place in stack]), strict=True))
    return [fitted[place] for place in range(len(members))]
