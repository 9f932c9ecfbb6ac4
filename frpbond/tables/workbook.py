"""Read the cells of a workbook's sheet."""

from pathlib import Path
from typing import Any

from frpbond.errors import InputError


def read_sheet(path: str | Path, sheet: str | None = None) -> list[list[Any]]:
    """The rows of a sheet (by default the first), from cell A1. An empty cell is ""."""
    try:
        from python_calamine import CalamineWorkbook
    except ImportError:
        raise InputError("workbooks need the excel extra: pip install 'frpbond[excel]'") from None
    with CalamineWorkbook.from_path(path) as book:
        cells = book.get_sheet_by_name(sheet or book.sheet_names[0], load_merged_cells=False)
        return cells.to_python(skip_empty_area=False)
