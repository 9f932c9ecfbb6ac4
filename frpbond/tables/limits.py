"""How much input is read. Each limit lies well above real use, and keeps time and memory bounded."""

from frpbond.errors import InputError

MAX_BYTES = 500_000_000  # of a file, and of a workbook when unpacked
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000  # from A1 to a sheet's last row and column: a workbook is held whole
MAX_LINE_BYTES = 1_000_000


def too_many_cells(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells: split it")
