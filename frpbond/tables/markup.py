"""What the workbook library does not tell, taken from the XML inside .xlsx and .ods files.

That is how far a sheet reaches (known before memory is set aside for it), which numbers are shown as
percentages or with a unit, which formulas have no saved value, which numbers are struck through or carry a
raised footnote mark, and which rows are hidden or cells merged. Rows and columns count from 0.

An .xlsx sheet is only searched for these, since parsing it in Python takes five times as long as the library's
whole reading.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element, fromstring
from xml.parsers import expat
from zipfile import ZipFile

from frpbond.errors import InputError
from frpbond.problems.units import find_unit
from frpbond.tables.cells import Cell, Labelled, Percent, Unreadable, as_text, column_index, column_letter
from frpbond.tables.limits import MAX_SHEET_CELLS
from frpbond.tables.numbers import is_number

Span = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column)
Amendment = Callable[[Cell], Cell]

BUILT_IN_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}
# In a format code: text in quotes, an escaped sign, or padding.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|[_*].')
_CELL = r'<c r="([A-Z]+)(\d+)"'  # as `_sheet_xml` leaves every cell's start


class Markup:
    def __init__(self, name: str) -> None:
        self.name = name
        self.amendments: dict[int, list[tuple[int, Amendment]]] = defaultdict(list)  # by row, with the column
        self.merged: list[Span] = []
        self.hidden: list[int] = []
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

    def amend(self, row: int, column: int, amendment: Amendment) -> None:
        self.reach(row, column)
        self.amendments[row].append((column, amendment))


def xlsx_markup(archive: ZipFile, sheet: str, name: str) -> Markup:
    book, markup = _part(archive, "xl/workbook.xml"), Markup(name)
    xml = _sheet_xml(archive, book, sheet)
    last_value = max(xml.rfind("</v>"), xml.rfind("</is>"), 0)
    last = re.compile(_CELL).match(xml, max(xml.rfind("<c ", 0, last_value), 0))
    # Columns A to Z are too many to visit, and too few to exhaust memory.
    far = re.findall(r'<c r="([A-Z]{2,})(\d+)"[^>]*(?<!/)>(?!</c>)', xml)
    for letters, number in [*far, *([last.groups()] if last else [])]:
        markup.reach(*_place(letters, number))
    for letters, number, amendment in (
        *_formatted(archive, xml),
        *_unsaved(book, xml),
        *_raised(archive, xml),
    ):
        markup.amend(*_place(letters, number), amendment)
    if "hidden=" in xml or 'ht="0"' in xml:
        markup.hidden = [
            int(n) - 1 for n in re.findall(r'<row r="(\d+)"[^>]* (?:hidden="(?:1|true)"|ht="0")', xml)
        ]
    spans = re.findall(r'<mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"', xml)
    markup.merged = [(_place(*span[:2]), _place(*span[2:])) for span in spans]
    return markup


def _sheet_xml(archive: ZipFile, book: Element, sheet: str) -> str:
    """A sheet's XML as Excel writes it: no prefixes, double quotes, and each address first in its tag."""
    entry = next(found for found in book.iterfind(".//{*}sheet") if found.get("name") == sheet)
    identifier = next(value for key, value in entry.items() if key.endswith("}id"))
    link = next(link for link in _part(archive, "xl/_rels/workbook.xml.rels") if link.get("Id") == identifier)
    xml = _read(archive, "xl/" + link.attrib["Target"].removeprefix("/").removeprefix("xl/")).decode()
    if prefix := re.search(r"<(\w+:)worksheet\b", xml[:2000]):
        xml = xml.replace(f"<{prefix[1]}", "<").replace(f"</{prefix[1]}", "</")
    if not re.search(r'<(?:c|row)(?! r=")[\s/>]', xml):
        return xml
    row, column = -1, -1

    def addressed(tag: re.Match[str]) -> str:
        nonlocal row, column
        attributes = dict(re.findall(r"""([\w:]+)=["']([^"']*)""", tag[2]))
        letters, number = re.findall(r"([A-Z]*)(\d*)", attributes.pop("r", ""))[0]
        if tag[1] == "row":
            row, column = int(number or row + 2) - 1, -1
        else:
            row, column = _place(letters, number) if letters else (row, column + 1)
        others = "".join(f' {key}="{value}"' for key, value in attributes.items())
        return f'<{tag[1]} r="{column_letter(column) if tag[1] == "c" else ""}{row + 1}"{others}'

    return re.sub(r"<(c|row)\b([^>]*?)(?=/?>)", addressed, xml)


def _formatted(archive: ZipFile, xml: str) -> Iterator[tuple[str, str, Amendment]]:
    """The numbers that are shown struck through, as a percentage, or with a unit."""
    styles, amendments = _part(archive, "xl/styles.xml"), {}
    own = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
    struck = {
        str(index)
        for index, font in enumerate(styles.iterfind("{*}fonts/{*}font"))
        if any(line.get("val", "1") in ("1", "true") for line in font.iterfind("{*}strike"))
    }
    for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = own.get(key := style.get("numFmtId", "")) or BUILT_IN_PERCENT_FORMATS.get(key, "")
        if style.get("fontId") in struck:
            amendments[str(index)] = _struck
        elif "%" in _LITERAL.sub("", code):  # a quoted or escaped sign is only a label
            amendments[str(index)] = _as_percentage
        elif unit := _labelled_unit(code):
            amendments[str(index)] = partial(_with_unit, unit)
    if amendments:
        for letters, number, key in re.findall(rf'{_CELL}[^>]*? s="({"|".join(amendments)})"[^>/]*>', xml):
            yield letters, number, amendments[key]


def _unsaved(book: Element, xml: str) -> Iterator[tuple[str, str, Amendment]]:
    """Programs that write formulas leave their values out, or save 0 and ask for a recalculation."""
    if not re.search(r"<f[\s/>]", xml):
        return
    stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    value = rf"<v\s*/>|<v>{'0?' * stale}</v>|"
    cells = re.findall(rf"{_CELL}([^>]*)>\s*<f\b[^>]*?(?:/>|>([^<]*)</f>)\s*(?:{value})\s*</c>", xml)
    reason = "it is a formula with no saved value; open the workbook in a spreadsheet, and save it"
    for letters, number, attributes, formula in cells:
        if 't="str"' not in attributes:  # whose value is an empty text
            yield letters, number, partial(_instead, Unreadable(f"={formula}", reason))


def _raised(archive: ZipFile, xml: str) -> Iterator[tuple[str, str, Amendment]]:
    """The texts that have a superscript, among the shared ones or in their own cells."""
    strings = _read(archive, "xl/sharedStrings.xml")
    if b"superscript" in strings:
        marked = [
            str(index)
            for index, text in enumerate(fromstring(strings))
            if text.find(".//{*}vertAlign[@val='superscript']") is not None
        ]
        cells = re.findall(rf'{_CELL}[^>]* t="s"[^>]*>\s*<v>(?:{"|".join(marked)})</v>', xml)
        yield from ((letters, number, _footnoted) for letters, number in cells)
    for mark in re.finditer(r"""val=["']superscript""", xml):
        if cell := re.compile(_CELL).match(xml, xml.rfind("<c ", 0, mark.start())):
            yield cell[1], cell[2], _footnoted


def ods_markup(archive: ZipFile, name: str) -> dict[str, Markup]:
    """By sheet. The library loads all of them at once, so they share the limit."""
    sheets: dict[str, Markup] = {}
    markup, rows, columns, room = Markup(name), range(0), range(0), MAX_SHEET_CELLS
    style, raised, struck = "", set(), set()
    for tag, attributes in _opening_tags(archive, "content.xml"):
        if tag == "style":
            style = attributes.get("style:name", "")
        elif tag == "text-properties":
            if re.match(r"super|[1-9]", attributes.get("style:text-position", "")):
                raised.add(style)
            if attributes.get("style:text-line-through-style", "none") != "none":
                struck.add(style)
        elif tag == "table":
            room -= markup.height * markup.width
            markup = sheets[attributes.get("table:name", "")] = Markup(name)
            rows = range(0)
        elif tag == "table-row":
            rows, columns = _next_run(rows, attributes.get("table:number-rows-repeated")), range(0)
            if attributes.get("table:visibility", "visible") != "visible":
                markup.hidden.extend(rows)
        elif tag in ("table-cell", "covered-table-cell"):
            columns = _next_run(columns, attributes.get("table:number-columns-repeated"))
            _ods_cell(markup, rows, columns, attributes, room)
            if "office:value-type" in attributes and attributes.get("table:style-name") in struck:
                _amend_all(markup, rows, columns, _struck)
        elif tag == "span" and attributes.get("text:style-name") in raised:
            _amend_all(markup, rows, columns, _footnoted)
    return sheets


def _ods_cell(markup: Markup, rows: range, columns: range, attributes: dict[str, str], room: int) -> None:
    if kind := attributes.get("office:value-type"):
        markup.reach(rows[-1], columns[-1], room)
    if kind == "percentage":
        _amend_all(markup, rows, columns, _as_percentage)
    height, width = (int(attributes.get(f"table:number-{way}-spanned", 1)) for way in ("rows", "columns"))
    if height * width > 1:
        markup.merged.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0] + width - 1)))


def _amend_all(markup: Markup, rows: range, columns: range, amendment: Amendment) -> None:
    for row in rows:
        for column in columns:
            markup.amend(row, column, amendment)


def _opening_tags(archive: ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each tag, without its prefix, and its attributes. No tree is built."""
    parser, tags = expat.ParserCreate(), []
    parser.StartElementHandler = lambda tag, attributes: tags.append((tag.rpartition(":")[2], attributes))
    with archive.open(part) as file:
        while piece := file.read(1 << 20):
            parser.Parse(piece)
            yield from tags
            tags.clear()


def _next_run(previous: range, repeats: str | None) -> range:
    return range(previous.stop, previous.stop + int(repeats or 1))


def _as_percentage(cell: Cell) -> Cell:
    return Percent(cell) if type(cell) in (int, float) else cell


def _with_unit(unit: str, cell: Cell) -> Cell:
    return Labelled(float(cell), unit) if type(cell) in (int, float) else cell


def _instead(replacement: Cell, _: Cell) -> Cell:
    return replacement


def _footnoted(cell: Cell) -> Cell:
    reason = "part of it is a superscript, such as a footnote's mark; type the number alone"
    return Unreadable(cell, reason) if isinstance(cell, str) and is_number(cell) else cell


def _struck(cell: Cell) -> Cell:
    reason = "it is struck through; remove the line if the value counts"
    return Unreadable(as_text(cell), reason) if is_number(cell) else cell


def _labelled_unit(code: str) -> str | None:
    """The unit that a format such as 0.0" cm" shows. A comma after the last digit would show thousands."""
    positive = code.partition(";")[0]
    if re.search(r"[0#],(?![0#])", _LITERAL.sub("", positive)):
        return None
    return find_unit("".join(quoted or escaped for quoted, escaped in _LITERAL.findall(positive)))


def _place(letters: str, number: str) -> tuple[int, int]:
    return int(number) - 1, column_index(letters)


def _read(archive: ZipFile, part: str) -> bytes:
    """A member in any letter case, or nothing."""
    member = {member.lower(): member for member in archive.namelist()}.get(part.lower())
    return archive.read(member) if member else b""


def _part(archive: ZipFile, part: str) -> Element:
    return fromstring(_read(archive, part) or "<none/>")
