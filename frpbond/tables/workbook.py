"""Read the cells of an .xlsx, .xls or .ods workbook."""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from frpbond.errors import InputError
from frpbond.tables.cells import Cell, Sheet, is_empty, quoted, tidy
from frpbond.tables.limits import MAX_BYTES
from frpbond.tables.markup import Markup, ods_markup, xlsx_markup
from frpbond.tables.titles import bare_unit


def read_sheet(path: str | Path, sheet: str | None = None) -> list[list[Cell]]:
    """The rows of a sheet (by default the first), from cell A1. An empty cell is ""."""
    book = Workbook(Path(path).read_bytes(), str(path))
    return list(book.sheet(sheet or book.visible[0]).all_rows())


def excel_module(name: str) -> Any:
    """A package of the `excel` extra."""
    try:
        return import_module(name)
    except ImportError:
        raise InputError("workbooks need the excel extra: pip install 'frpbond[excel]', or use CSV") from None


class Workbook:
    def __init__(self, content: bytes, name: str) -> None:
        calamine = excel_module("python_calamine")
        self.name = name
        with _readable(name):
            self._archive = _open_archive(content, name) if content.startswith(b"PK") else None
            self._ods = None
            if self._archive and "content.xml" in self._archive.namelist():
                self._ods = ods_markup(self._archive, name)
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        if not sheets:
            raise InputError(f"{name} has no sheet of cells")
        self.titles: list[str] = [sheet.name for sheet in sheets]
        self.visible = [
            s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible
        ] or self.titles

    def sheet(self, wanted: str) -> "WorkbookSheet":
        """By name, in any letter case, or by number from 1."""
        title = self._title(wanted)
        name = f"{self.name}, sheet {quoted(title)}" if len(self.titles) > 1 else self.name
        with _readable(self.name):
            if self._ods is not None:
                markup = self._ods[title]
            else:
                markup = xlsx_markup(self._archive, title, name) if self._archive else Markup(name)
            cells = self._book.get_sheet_by_name(title, load_merged_cells=self._archive is None)
        if self._archive is None:
            markup.merged = cells.merged_cell_ranges
        markup.reach(*(cells.end or (0, 0)))
        sheet = WorkbookSheet(cells, markup, name, title)
        sheet.other_sheets = [(other, other not in self.visible) for other in self.titles if other != title]
        sheet.hides_percentages = self._archive is None
        return sheet

    def _title(self, wanted: str) -> str:
        if wanted in self.titles:
            return wanted
        titles = {str(number): title for number, title in enumerate(self.titles, 1)}
        titles |= {tidy(title).casefold(): title for title in self.titles}
        if (title := titles.get(tidy(wanted).casefold())) is None:
            known = ", ".join(map(quoted, self.titles))
            raise InputError(f"{self.name} has no sheet {quoted(wanted)}: give one of {known}")
        return title


class WorkbookSheet(Sheet):
    def __init__(self, cells: Any, markup: Markup, name: str, title: str) -> None:
        self.name = name
        self.title = title
        self.hidden_rows = [row + 1 for row in markup.hidden]
        self._cells = cells
        self._markup = markup

    def all_rows(self) -> Iterator[list[Cell]]:
        """Each row from A1, as a person reads it: an error as its text, and a merged cell in each of its places."""
        error, markup = excel_module("python_calamine").CellError, self._markup
        margin = [""] * (self._cells.start or (0, 0))[1]
        merges = defaultdict(list)
        for (top, left), (bottom, right) in markup.merged:
            merges[top].append((left, right, bottom))
        running: dict[int, tuple[int, Cell]] = {}  # column -> last row and value
        rows = zip_longest(self._cells.iter_rows(preserve_errors=True), range(markup.height), fillvalue=())
        for index, (found, _) in enumerate(rows):
            row = margin + [cell.value if type(cell) is error else cell for cell in found]
            row += [""] * (markup.width - len(row))
            for column, amend in markup.amendments.get(index, ()):
                row[column] = amend(row[column])
            for left, right, bottom in merges.get(index, ()):
                if left < len(row):  # a title or a value that is merged sideways belongs to one column
                    places = range(left, min(right + 1, len(row))) if bare_unit(row[left]) else [left]
                    running |= dict.fromkeys(places, (bottom, row[left]))
            if running and not is_empty(row):
                for column, (last, value) in running.items():
                    if index <= last:
                        row[column] = value
            yield row


def _open_archive(content: bytes, name: str) -> ZipFile:
    archive = ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {MAX_BYTES // 10**6} MB: save it as CSV")
    return archive


@contextmanager
def _readable(name: str) -> Iterator[None]:
    """Damage shows as almost any error of the zip, XML and workbook libraries, even as a Rust panic."""
    try:
        yield
    except (InputError, KeyboardInterrupt, MemoryError, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            f"{name} cannot be read as a workbook: it is damaged, has a password, or is of another kind. "
            "Save it again as .xlsx or CSV"
        ) from error
