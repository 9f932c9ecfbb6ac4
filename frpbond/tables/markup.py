"""What the workbook library does not tell, read from the XML inside .xlsx and .ods files.

That is how far a sheet reaches (known before memory is set aside for it), which numbers are shown as
percentages or with a unit, and which cells of an .ods file are merged. Rows and columns count from 0.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from xml.parsers import expat
from zipfile import ZipFile

from frpbond.errors import InputError
from frpbond.problems.units import find_unit
from frpbond.tables.limits import MAX_SHEET_CELLS

Attributes = dict[str, str]
Span = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column)

BUILT_IN_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}
# In a format code: text in quotes, an escaped sign, or padding.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|[_*].')


class Markup:
    def __init__(self, name: str) -> None:
        self.name = name
        self.percent: dict[int, list[int]] = defaultdict(list)  # row -> columns
        self.units: dict[int, dict[int, str]] = defaultdict(dict)  # row -> column -> unit
        self.merged: list[Span] = []
        self.height = self.width = 0

    def reach(self, row: int, column: int, room: int = MAX_SHEET_CELLS) -> None:
        """Record a cell that holds something."""
        if row >= self.height or column >= self.width:
            self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
            if self.height * self.width > room:
                raise InputError(
                    f"{self.name} reaches {self.height:,} rows by {self.width:,} columns, past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells: delete stray cells far from the table, or save it as CSV"
                )


def xlsx_markup(archive: ZipFile, sheet: str, name: str) -> Markup:
    markup, formats = Markup(name), _number_formats(archive)
    # A quoted or escaped sign is only a label.
    percent_styles = {style for style, code in formats.items() if "%" in _LITERAL.sub("", code)}
    units = {style: unit for style, code in formats.items() if (unit := _labelled_unit(code))}
    row, column, style = -1, -1, "0"

    def element(tag: str, attributes: Attributes) -> None:
        nonlocal row, column, style
        if tag == "c":
            style, column = attributes.get("s", "0"), column + 1
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                row, column = int(address[len(letters) :]) - 1, _column_index(letters)
        elif tag in ("v", "is"):
            markup.reach(row, column)
            if style in percent_styles:
                markup.percent[row].append(column)
            elif style in units:
                markup.units[row][column] = units[style]
        elif tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1

    _walk(archive, _sheet_part(archive, sheet), element)
    return markup


def ods_markup(archive: ZipFile, name: str) -> dict[str, Markup]:
    """By sheet. The library loads all of them at once, so they share the limit."""
    sheets: dict[str, Markup] = {}
    markup, rows, columns, room = Markup(name), range(0), range(0), MAX_SHEET_CELLS

    def element(tag: str, attributes: Attributes) -> None:
        nonlocal markup, rows, columns, room
        if tag == "table":
            room -= markup.height * markup.width
            markup = sheets[attributes.get("table:name", "")] = Markup(name)
            rows = range(0)
        elif tag == "table-row":
            rows, columns = _next_run(rows, attributes.get("table:number-rows-repeated")), range(0)
        elif tag in ("table-cell", "covered-table-cell"):
            columns = _next_run(columns, attributes.get("table:number-columns-repeated"))
            if kind := attributes.get("office:value-type"):
                markup.reach(rows[-1], columns[-1], room)
            if kind == "percentage":
                for row in rows:
                    markup.percent[row].extend(columns)
            if (span := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                markup.merged.append(((rows[0], columns[0]), (rows[0] + span - 1, columns[0])))

    _walk(archive, "content.xml", element)
    return sheets


def _next_run(previous: range, repeats: str | None) -> range:
    return range(previous.stop, previous.stop + int(repeats or 1))


def _sheet_part(archive: ZipFile, sheet: str) -> str:
    """The name of the archive's member that holds a sheet."""
    entry = next(found for found in _find(archive, "xl/workbook.xml", "sheet") if found["name"] == sheet)
    identifier = next(value for key, value in entry.items() if key.endswith(":id"))
    links = _find(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    target = next(link["Target"] for link in links if link["Id"] == identifier)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _number_formats(archive: ZipFile) -> dict[str, str]:
    """The format code of each cell style, by its number."""
    codes, styles, section = dict(BUILT_IN_PERCENT_FORMATS), [], ""

    def element(tag: str, attributes: Attributes) -> None:
        nonlocal section
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[attributes["numFmtId"]] = attributes["formatCode"]
        elif (section, tag) == ("cellXfs", "xf"):
            styles.append(attributes.get("numFmtId", ""))

    if "xl/styles.xml" in archive.namelist():
        _walk(archive, "xl/styles.xml", element)
    return {str(index): codes.get(number_format, "") for index, number_format in enumerate(styles)}


def _labelled_unit(code: str) -> str | None:
    """The unit that a format such as 0.0" cm" shows. A comma after the last digit would show thousands."""
    positive = code.partition(";")[0]
    if re.search(r"[0#],(?![0#])", _LITERAL.sub("", positive)):
        return None
    return find_unit("".join(quoted or escaped for quoted, escaped in _LITERAL.findall(positive)))


def _find(archive: ZipFile, part: str, wanted: str) -> list[Attributes]:
    found: list[Attributes] = []
    _walk(archive, part, lambda tag, attributes: found.append(attributes) if tag == wanted else None)
    return found


def _walk(archive: ZipFile, part: str, element: Callable[[str, Attributes], None]) -> None:
    """Call `element` at each opening tag, without its prefix. No tree is built."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: element(tag.rpartition(":")[2], attributes)
    with archive.open({member.lower(): member for member in archive.namelist()}[part.lower()]) as file:
        while piece := file.read(1 << 20):
            parser.Parse(piece)


@lru_cache(maxsize=1024)
def _column_index(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters.upper()[:-5:-1])) - 1
