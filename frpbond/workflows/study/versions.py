"""The study file's format, and what the models of an older file mean today.

Format 1 dates from before corrections to a base, the safeguards of MARS and M5, and single precision. Such a file
keeps its header and its meaning: its models are read, and resumed, with the settings that turn all three off.
"""

from dataclasses import replace
from pathlib import Path

from frpbond.errors import InputError
from frpbond.models.fingerprints import has_checksum
from frpbond.models.predictors.learned import ESTIMATORS, estimator_class, setting_names
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.workflows.study.journal import Format, Journal, Key, Record
from frpbond.workflows.study.plan import METRICS, Run, Study
from frpbond.workflows.study.results import Results
from frpbond.workflows.study.tasks import refuse_other_settings

# What `recommended` fitted in format 1. For any other problem it chose among bare learners, as nothing does now.
FORMAT_1_FORMS = {"sheet": "sheet-1", "bar": "bar-1", "shear": "shear-1"}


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
    note = "this study was begun in format 1, so each learner is fitted alone, by its textbook method"
    notes = [f"{note}; name another study file for today's defaults"] * (models != journal.settings["models"])
    return Results(journal.settings | {"models": models}, journal.records, notes)


def differences(journal: Journal, study: Study) -> list[str]:
    """The settings in which a file is not this study. One in format 1 may be asked for in its terms or in today's."""
    settings = study.settings()
    if has_checksum(study.problem, study.data, journal.settings["data"]):
        settings["data"] = journal.settings["data"]
    found = journal.differences(settings)
    if settings["models"] == results_of(journal).settings["models"]:
        return [name for name in found if name != "models"]
    return found


def resumed(study: Study, journal: Journal, file: str | Path | None) -> Study:
    """The study as the file means it, so that runs of two meanings are never mixed."""
    refuse_other_settings(file, differences(journal, study))
    if journal.version > 1:
        return study
    form = study.problem.form
    if not (form and form.name == FORMAT_1_FORMS.get(study.problem.name)):
        for model, recipe in enumerate(study.recipes):
            unfinished = any((model, repeat) not in journal.records for repeat in range(study.repeats))
            if recipe.name == RECOMMENDED and unfinished:
                raise InputError(
                    f"{file} was begun when {RECOMMENDED} was another model for {study.problem.name}, so new runs "
                    "would not be comparable: finish it with the frpbond that began it, or name another study file"
                )
    return replace(study, recipes=tuple(results_of(journal).recipes))


def _from_format_1(name: str, settings: Record) -> Record:
    if name in ESTIMATORS:
        settings = settings | {"base": "none"} | getattr(estimator_class(name), "TEXTBOOK", {})
        if "precision" in setting_names(name):
            settings["precision"] = "double"
    return {"name": name, "settings": settings}
