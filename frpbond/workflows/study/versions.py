"""The study file's format, and what the models of an older file mean today.

Format 1 dates from before corrections to a base, the safeguards of MARS and M5, and single precision. Such a file
keeps its header and its meaning: its models are read, and resumed, with the settings that turn all three off.
It also keeps the formulas and the inputs that its problem then had.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from frpbond.arrays import row_count
from frpbond.errors import InputError
from frpbond.models.predictors.learned import ESTIMATORS, estimator_class, setting_names
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.problems.problem import Problem
from frpbond.workflows.study.journal import Format, Journal, Key, Record
from frpbond.workflows.study.plan import METRICS, Run, Study
from frpbond.workflows.study.results import Results
from frpbond.workflows.study.tasks import refuse_other_settings

# What `recommended` fitted in format 1. For any other problem it chose among bare learners, as nothing does now.
FORMAT_1_FORMS = ("sheet-1", "bar-1", "shear-1")
FORMAT_1_INPUTS = {
    "sheet": 9,
    "masonry": 6,
    "bar": 10,
    "shear": 10,
    "durability": 19,
}  # later ones follow these
FORMAT_1_NOTE = (
    "this study was begun in format 1 and keeps that meaning, with each learner alone and each formula as it was: "
    "name another study file for today's models"
)


def _run_key(run: Run, settings: Record) -> Key:
    if run["model"] not in range(len(settings["models"])):
        raise ValueError("no such model")
    if run["repeat"] not in range(settings["repeats"]):
        raise ValueError("no such split")
    if "error" not in run:
        for side in ("train", "test"):
            if not all(isinstance(run[side][metric], float | None) for metric in METRICS):
                raise ValueError("a score is no number")
    return int(run["model"]), int(run["repeat"])


STUDY = Format("frpbond-study", 2, _run_key)


def results_of(journal: Journal) -> Results:
    """With the settings in today's terms."""
    if journal.version > 1:
        return Results(journal.settings, journal.records)
    models = [_from_format_1(**model) for model in journal.settings["models"]]
    return Results(journal.settings | {"models": models}, journal.records, [FORMAT_1_NOTE])


def differences(journal: Journal, study: Study) -> list[str]:
    """The settings in which a file is not this study. One in format 1 may be asked for in its terms or in today's."""
    if journal.version == 1:
        later = _later_inputs(study.problem)
        study = replace(study, columns={name: x for name, x in study.columns.items() if name not in later})
    settings = study.settings()
    if "formulas" not in journal.settings:
        del settings["formulas"]
    if settings["models"] == results_of(journal).settings["models"]:
        del settings["models"]
    return journal.differences(settings)


def resumed(study: Study, journal: Journal, file: str | Path | None) -> Study:
    """The study as the file means it, so that runs of two meanings are never mixed."""
    refuse_other_settings(file, differences(journal, study))
    if journal.version > 1:
        return study
    forms = tuple(form for form in study.problem.forms if form.name in FORMAT_1_FORMS)
    for model, recipe in enumerate(study.recipes):
        unfinished = any((model, repeat) not in journal.records for repeat in range(study.repeats))
        if recipe.name == RECOMMENDED and unfinished and not forms:
            raise InputError(
                f"{file} was begun when {RECOMMENDED} was another model for {study.problem.name}, so new runs "
                "would not be comparable: finish it with the frpbond that began it, or name another study file"
            )
    equations = tuple(equation.at_version(1) for equation in study.problem.equations)
    rows = row_count(study.columns)
    not_given = {name: np.full(rows, value) for name, value in _later_inputs(study.problem).items()}
    return replace(
        study,
        problem=replace(study.problem, forms=forms, equations=equations),
        columns={**study.columns, **not_given},
        recipes=tuple(results_of(journal).recipes),
    )


def _later_inputs(problem: Problem) -> dict[str, float]:
    """The inputs that a problem has gained since format 1, each with its value when it is not given."""
    later = problem.inputs[FORMAT_1_INPUTS.get(problem.name, len(problem.inputs)) :]
    return {q.name: np.nan if q.default is None else q.default for q in later if not q.extra}


def _from_format_1(name: str, settings: Record) -> Record:
    if name in ESTIMATORS:
        settings = settings | {"base": "none"} | getattr(estimator_class(name), "TEXTBOOK", {})
        if "precision" in setting_names(name):
            settings["precision"] = "double"
    return {"name": name, "settings": settings}
