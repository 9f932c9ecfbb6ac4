"""A model as Python, as C or as spreadsheet formulas, all written from one trace of `Model.formula`."""

from pathlib import Path

from frpbond.errors import InputError
from frpbond.files import replacing
from frpbond.models.export.c_file import c_source
from frpbond.models.export.program import trace_model
from frpbond.models.export.python_file import python_source
from frpbond.models.export.workbook import write_workbook
from frpbond.models.model import Model

__all__ = ["FORMS", "export_model"]

FORMS = ("python", "c", "excel")


def export_model(model: Model, to: str, path: str | Path | None = None) -> str | None:
    """Write the model to `path`, if one is given. Returns the source code, or None for a workbook."""
    if to not in FORMS:
        raise InputError(f"cannot export to {to!r}: choose from {', '.join(FORMS)}")
    if to == "excel":
        if path is None or Path(path).suffix.lower() != ".xlsx":
            raise InputError(
                "a workbook needs a file whose name ends in .xlsx: give one, as in `-o model.xlsx`"
            )
        write_workbook(trace_model(model), path)
        return None
    if path is not None and Path(path).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json"):
        raise InputError(f"{path} is no name for source code: end it in {'.py' if to == 'python' else '.c'}")
    source = (python_source if to == "python" else c_source)(trace_model(model))
    if path is not None:
        with replacing(path) as temporary:
            temporary.write_text(source, encoding="utf-8")
    return source
