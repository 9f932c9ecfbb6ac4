"""Repeated splits over a grid of models, on any executor, saved as they come."""

from frpbond.workflows.executors import dask_cluster, local_pool
from frpbond.workflows.study.grid import recipe_grid
from frpbond.workflows.study.plan import Study
from frpbond.workflows.study.results import Results
from frpbond.workflows.study.runner import open_study, run_study, study_tests

__all__ = [
    "Results",
    "Study",
    "dask_cluster",
    "local_pool",
    "open_study",
    "recipe_grid",
    "run_study",
    "study_tests",
]
