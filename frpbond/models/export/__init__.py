"""A model as Python, as C or as spreadsheet formulas, all written from one trace of `Model.formula`."""

from pathlib import Path

from frpbond.errors import InputError, option
from frpbond.files import replacing
from frpbond.models.export.c_file import c_source
from frpbond.models.export.program import trace_model
from frpbond.models.export.python_file import python_source
from frpbond.models.export.workbook import write_workbook
from frpbond.models.model import Model
from frpbond.problems.quantity import Quantity

__all__ = ["FORMS", "export_model"]

FORMS = ("python", "c", "excel")


def export_model(model: Model, to: str, path: str | Path | None = None) -> str | None:
    """Write the model to `path`, if one is given. Returns the source code, or None for a workbook."""
    if to not in FORMS:
        raise InputError(f"cannot export to {to!r}: choose from {', '.join(FORMS)}")
    if to == "excel":
        if path is None or Path(path).suffix.lower() != ".xlsx":
            example = option("-o model.xlsx", 'path="model.xlsx"')
            raise InputError(f"a workbook needs a file whose name ends in .xlsx: give one, as in `{example}`")
        write_workbook(trace_model(model), path)
        return None
    if path is not None and Path(path).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json"):
        raise InputError(f"{path} is no name for source code: end it in {'.py' if to == 'python' else '.c'}")
    source = (
        python_source(trace_model(model))
        if to == "python"
        else c_source(trace_model(model, _refinements(model)))
    )
    if path is not None:
        with replacing(path) as temporary:
            temporary.write_text(source, encoding="utf-8")
    return source


def _refinements(model: Model) -> list[Quantity]:
    """The optional inputs that later forms added. C has no optional arguments, so a problem's stay as they were."""
    form, problem = model.predictor.form, model.problem
    added = set(form.inputs) - set(problem.forms[0].inputs) if form else set()
    return [q for q in problem.inputs if q.name in added and not q.required]
