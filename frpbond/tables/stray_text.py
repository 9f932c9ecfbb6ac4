"""Find what bears on the columns, such as a unit or another table's header, in the text that is not read."""

import re
from collections.abc import Iterator, Sequence

from frpbond.problems.units import find_unit
from frpbond.tables.cells import Row, quoted, tidy
from frpbond.tables.columns import reference
from frpbond.tables.headers import Column, Matcher, lookalikes, telling_words
from frpbond.tables.layout import Layout
from frpbond.tables.numbers import is_absent
from frpbond.tables.options import column_flag
from frpbond.tables.titles import bare_unit, phrases, split_title, words
from frpbond.tables.values import ColumnReader

_WORD = re.compile(r"%|[^\W\d_][\w/·^]*")
_INTRODUCED = re.compile(r"(^|\bin|[(\[:=\d])\s*$", re.IGNORECASE)


Remark = tuple[str, str]  # a text, and the words in which a message cites it


def stray_units(layout: Layout, readers: Sequence[ColumnReader], remarks: Sequence[Remark]) -> Iterator[str]:
    """A question about the columns that state no unit, and whose numbers suit one that is named elsewhere."""
    mentions = [(unit, says) for text, says in remarks for unit in _units_in(text)]
    affected: dict[tuple[str, str], list[Column]] = {}
    for reader in (reader for reader in readers if reader.column.unit is None):
        fitting, sources = (
            reader.fitting_units(),
            [*_unit_to_the_left(layout, reader.column.position), *mentions],
        )
        if mention := next((mention for mention in sources if mention[0] in fitting), None):
            affected.setdefault(mention, []).append(reader.column)
    for (unit, says), columns in affected.items():
        flags = (
            column_flag(c.quantity.name, f"{reference(c.position, layout.titles)} ({unit})") for c in columns
        )
        yield (
            f"{says}, but no unit is stated for {', '.join(column.place for column in columns)}. "
            f"State the right one, as in {' '.join(flags)}"
        )


def stray_measures(
    layout: Layout, matcher: Matcher, columns: Sequence[Column], remarks: Sequence[Remark]
) -> Iterator[str]:
    """A question where such text says that a column holds cube strengths, or the thickness of one ply."""
    texts = [(words(text), says) for text, says in remarks]
    for column in (column for column in columns if column.quantity.name not in matcher.chosen):
        whole, group = column.quantity, layout.groups[column.position]
        for derivation in (d for d in matcher.problem.derivations if d.gives == whole.name):
            for other in lookalikes(derivation, whole):
                telling = telling_words(other, whole)
                found = [
                    says
                    for own, says in texts
                    if any(phrase <= own for phrase in phrases(other))
                    or (own & telling and (sum(map(str.isalnum, own)) < 3 or words(whole.name) <= own))
                ]
                if len(words(group)) < 3 and words(group) & telling:
                    found.append(f"{quoted(group)} stands above it")
                if found:
                    letter = reference(column.position, layout.titles)
                    yield (
                        f"{column.place} may be the {other.meaning}, since {found[0]}. If so, add "
                        f"{column_flag(other.name, letter)}; if not, add {column_flag(whole.name, letter)}"
                    )


def remarks_in_rows(layout: Layout, text_rows: Sequence[Row]) -> Iterator[Remark]:
    for number, cells in [*layout.above, *text_rows]:
        yield from ((tidy(cell), f"row {number} says {quoted(cell)}") for cell in cells if cell != "")


def _units_in(text: str) -> Iterator[str]:
    """Units such as `in` and `m` are also words and names, so they count only where a unit is expected."""
    for word in _WORD.finditer(text):
        plain = word[0] == "%" or (len(word[0]) > 1 and word[0].casefold() not in ("in", "ft", "min"))
        ends = not text[word.end() :].lstrip()[:1].isalnum()
        if (unit := find_unit(word[0])) and (plain or (ends and _INTRODUCED.search(text[: word.start()]))):
            if word[0] == text == "ft":
                continue  # the name of an input
            yield unit


def _unit_to_the_left(layout: Layout, index: int) -> list[tuple[str, str]]:
    """A unit that was merged over several columns is saved in CSV over the first alone."""
    if any(layout.units[index : index + 1]):
        return []
    unit = bare_unit(next(filter(None, layout.units[:index][::-1]), ""))
    return [(unit, f"the row of units has {unit} to its left")] if unit else []


def other_header(
    layout: Layout, matcher: Matcher, columns: Sequence[Column], text_rows: Sequence[Row]
) -> str:
    """The message for a row that gives the rows below it other titles or units, or ""."""
    numeric = [column for column in columns if not column.quantity.choices]
    for number, cells in text_rows:
        texts = {c: tidy(cells[c.position]) for c in numeric if c.position < len(cells)}
        texts = {column: text for column, text in texts.items() if not is_absent(text)}
        if any(
            bare_unit(text) or matcher.naming(text) or split_title(text).unit for text in texts.values()
        ) and (len(texts) > 1 or all(map(bare_unit, texts.values()))):
            for column, text in texts.items():
                if not _agrees(layout, matcher, column, text):
                    return (
                        f"{layout.sheet.name}, row {number} starts another table, with {quoted(text)} in "
                        f"{column.place}: give each table a file or a sheet of its own, or convert it"
                    )
    return ""


def _agrees(layout: Layout, matcher: Matcher, column: Column, text: str) -> bool:
    title = split_title(layout.titles[column.position])
    unit = title.unit or "" if matcher.problem.from_table else column.unit_read
    if tidy(layout.titles[column.position]) == text or text in title.brackets:
        return True
    if bare_unit(text) is not None and not matcher.naming(text):
        return bare_unit(text) == unit
    naming, own = matcher.naming(text), split_title(text)
    same = own.name == title.name or (naming is not None and naming.quantity is column.quantity)
    return same and (own.unit == unit or not own.brackets)
