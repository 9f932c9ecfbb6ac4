"""Find the table in a file: its sheet or separator, its header, and the rows that belong to the header."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from frpbond.errors import InputError
from frpbond.problems.units import find_unit
from frpbond.tables.cells import Block, Cell, Row, Sheet, as_text, tidy
from frpbond.tables.numbers import is_absent, is_number
from frpbond.tables.options import flag
from frpbond.tables.titles import bare_unit, split_title

HEAD_ROWS = 100  # the header is among this many rows that are not empty

# The names, of those wanted, that a row of titles holds.
Recogniser = Callable[[Sequence[str]], set[str]]


class Layout(NamedTuple):
    sheet: Sheet
    row: int  # of the header; 0 if there is none
    end: int  # the last row that belongs to the header
    titles: list[str]  # as written, with what a row of units adds in brackets
    groups: list[str]  # the title that stands over each column in the row above, if any
    sample: list[Sequence[Cell]]  # the first rows of data
    above: list[Row]  # the rows above the header
    units: list[str]  # the header's row of units, if it has one
    beside: frozenset[int] = frozenset()  # the columns of another table, which repeats titles of this one
    lacking: Mapping[
        str, set[str]
    ] = {}  # for each other sheet that was tried, the required names that it lacks

    def blocks(self) -> Iterator[Block]:
        return self.sheet.blocks(self.end)

    def title_with_unit(self, index: int) -> str:
        """With what a row of units says above it, if there is one."""
        over = self.groups[index]
        return (
            _joined(self.titles[index], over)
            if over and self.units[index : index + 1] == [over]
            else self.titles[index]
        )

    def examples(self, index: int) -> list[Cell]:
        """The first values of a column."""
        return [row[index] for row in self.sample if index < len(row) and not is_absent(row[index])]


class _Rank(NamedTuple):
    """How well a row would serve as the header."""

    complete: bool
    has_rows: bool
    recognised: int
    filled: int


def find_layout(
    sheets: Iterable[Sheet], recognise: Recogniser, required: set[str], may_lack_header: bool = False
) -> Layout:
    """The header is the row that names the most of what is wanted; of several, the fullest, then the first."""
    best: tuple[_Rank, Layout] | None = None
    usable, lacking, name = [], {}, ""
    for sheet in sheets:
        name, head = sheet.name, sheet.head(HEAD_ROWS)
        if not head:
            continue
        if may_lack_header:
            head.insert(0, (0, [""] * max(len(cells) for _, cells in head)))
        ranks = list(_ranks(head, recognise, required))
        rank = max(ranks)
        layout = _layout(sheet, head, ranks.index(rank), recognise)
        lacking[sheet.title] = required - recognise(layout.titles)
        if rank.has_rows and sheet.dialect is None:
            usable.append(f"  {name}")
        if best is None or rank > best[0]:
            best = rank, layout
    if best is None:
        raise InputError(f"{name} is empty: give a table with a header row and one row for each specimen")
    if len(usable) > 1:
        remedy = f"choose one with {flag('--sheet', 'NAME')}"
        raise InputError("\n".join([f"several sheets hold such a table: {remedy}", *usable]))
    rank, layout = best
    if rank.complete and not layout.sample:
        raise InputError(f"{layout.sheet.name} has no rows below its header: add one for each specimen")
    return layout._replace(beside=_beside(layout, recognise, required), lacking=lacking)


def _beside(layout: Layout, recognise: Recogniser, required: set[str]) -> frozenset[int]:
    """Empty columns part a sheet into panels. If just one has all that is required, it is the table."""
    filled = groupby(range(len(layout.titles)), lambda i: bool(tidy(layout.titles[i]) or layout.examples(i)))
    panels = [list(indices) for is_filled, indices in filled if is_filled]
    names = [recognise([layout.titles[index] for index in panel]) for panel in panels]
    tables = [found for found in names if required <= found]
    if len(tables) != 1:
        return frozenset()
    others = (
        p for p, found in zip(panels, names, strict=True) if found is not tables[0] and found & tables[0]
    )
    return frozenset(index for panel in others for index in panel)


def _ranks(head: list[Row], recognise: Recogniser, required: set[str]) -> Iterator[_Rank]:
    """Of each row down to the first data, so that the header of a second table cannot hide the first."""
    below_header = False
    for position, (_, cells) in enumerate(head):
        if below_header and sum(map(is_number, cells)) > 1:
            return
        titles = _titles(head, position, recognise)
        found = recognise(titles)
        complete = required <= found
        below_header |= complete
        filled = sum(bool(tidy(title)) and not is_number(title) for title in titles)
        yield _Rank(complete, complete and position + 1 < len(head), len(found), filled)


def _titles(head: list[Row], position: int, recognise: Recogniser) -> list[str]:
    """A row as titles. In a header of two rows, a gap in the lower takes the title above it."""
    titles = list(map(as_text, head[position][1]))
    above = _row_above(head, position)
    if sum(map(bool, above)) > 1 and not any(map(is_number, [*above, *titles])) and recognise(titles):
        return [own if tidy(own) else upper for own, upper in zip_longest(titles, above, fillvalue="")]
    return titles


def _row_above(head: list[Row], position: int) -> list[str]:
    adjacent = position > 0 and head[position - 1][0] == head[position][0] - 1
    return [as_text(cell).strip() for cell in head[position - 1][1]] if adjacent else []


def _layout(sheet: Sheet, head: list[Row], position: int, recognise: Recogniser) -> Layout:
    row, titles = head[position][0], _titles(head, position, recognise)
    above, over = [each for each in head[:position] if each[0]], _row_above(head, position)
    last, units = position, []
    if above and _is_units_row(above[-1][1]):  # it is that wherever it stands
        over = units = list(map(tidy, above.pop()[1]))
    while last + 1 < min(len(head), position + 3) and _continues_header(head[last + 1 :], recognise):
        last += 1
        titles = [_joined(*pair) for pair in zip_longest(titles, head[last][1], fillvalue="")]
        units = list(map(tidy, head[last][1]))
    sample = [cells for _, cells in head[last + 1 :]]
    return Layout(sheet, row, head[last][0], titles, _groups(over, len(titles)), sample, above, units)


def _is_units_row(cells: Sequence[Cell]) -> bool:
    """It may also have a label, and units that are not known."""
    texts = [tidy(cell) for cell in cells if not is_absent(cell)]
    return sum(bool(bare_unit(text)) for text in texts) >= max(2, 0.6 * len(texts))


def _groups(above: list[str], width: int) -> list[str]:
    """`Sizes (in)` stands over the columns up to the next title, but a bare unit over its own alone."""
    groups, running = [], ""
    for title in (above + [""] * width)[:width]:
        groups.append(title or running)
        if title:
            running = "" if bare_unit(title) is not None else title
    return groups


def _continues_header(rows: list[Row], recognise: Recogniser) -> bool:
    """Whether the first of the rows has no number, and has units or symbols where the next has numbers."""
    cells = rows[0][1]
    if any(map(is_number, cells)):
        return False
    if not any(tidy(cell).strip("-=") for cell in cells):  # a rule, or a dash for every unit
        return True
    below = next((row for _, row in rows[1:3] if any(map(is_number, row))), [0] * len(cells))
    over_numbers = [tidy(cell) for cell, lower in zip(cells, below, strict=False) if is_number(lower)]
    if any(find_unit(text) or _is_bracketed(text) for text in over_numbers):
        return True
    return bool(recognise(over_numbers))


def _is_bracketed(text: str) -> bool:
    name, brackets = split_title(text)
    return bool(brackets) and not name


def _joined(title: str, lower: Cell) -> str:
    """A title with the unit or symbol that stands under it."""
    text = as_text(lower).strip()
    if not tidy(title):
        return text if tidy(text).strip("-=") else title
    name, brackets = split_title(text)
    said = {tidy(title), *split_title(title).brackets}
    new = [
        part for part in (name, *brackets) if part.strip("-=") and not is_absent(part) and part not in said
    ]
    if not new or tidy(text) in said or name.casefold().rstrip(":") in ("unit", "units"):
        return title
    return f"{title.rstrip()} ({', '.join(new)})"
