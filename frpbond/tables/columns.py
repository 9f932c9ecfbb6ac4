"""Find the column that the user names, by its title or by its letter."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from frpbond.errors import InputError
from frpbond.problems.text import name_key
from frpbond.tables.cells import column_index, column_letter, quoted, tidy
from frpbond.tables.layout import Layout
from frpbond.tables.options import NO_COLUMN, column_flag
from frpbond.tables.titles import split_title

SERIES = "series"
SERIES_TITLE = re.compile(r"(test)?(series?|study|program(me)?)(id|no|name|number|label)?")


def place(index: int, title: str) -> str:
    return f"column {column_letter(index)}" + f" {quoted(title)}" * bool(tidy(title))


def find_title(wanted: str, titles: Sequence[str]) -> list[int]:
    """The columns that a title from the user points at: as typed, else in any case, else without brackets."""
    key = tidy(wanted).casefold()
    return (
        [index for index, title in enumerate(titles) if tidy(title) == tidy(wanted)]
        or [index for index, title in enumerate(titles) if tidy(title).casefold() == key]
        or [index for index, title in enumerate(titles) if split_title(title).name == tidy(wanted)]
        or [index for index, title in enumerate(titles) if split_title(title).name.casefold() == key]
    )


def find_letter(wanted: str, titles: Sequence[str]) -> int | None:
    """The column of a letter such as C that is no column's title. C:C, as spreadsheets write it, never is."""
    letter = re.fullmatch(r"([A-Z]{1,3})(:\1)?", wanted)
    if not letter or any(split_title(title).name == wanted for title in titles):
        return None
    return index if (index := column_index(letter[1])) < len(titles) else None


def reference(index: int, titles: Sequence[str]) -> str:
    """A short way for the user to name a column."""
    letter = column_letter(index)
    return f"{letter}:{letter}" if set(find_title(letter, titles)) - {index} else letter


def locate(layout: Layout, wanted: str, purpose: str, fits: Callable[[str], bool] = lambda _: False) -> int:
    """`purpose` is the option that names the column. Where `B` may be the title `b`, the title that `fits` wins."""
    titles = layout.titles
    titled, lettered = find_title(wanted, titles), find_letter(wanted, titles)
    if lettered is not None:
        if not titled or lettered in titled or fits(titles[lettered]):
            return lettered
        if not fits(titles[titled[0]]):
            raise InputError(
                f"{purpose}: {wanted} may be a letter or a title. Write {wanted}:{wanted} for "
                f"{place(lettered, titles[lettered])}, or {quoted(titles[titled[0]])} for that title"
            )
    if not titled:
        raise InputError(f"{purpose}: {layout.sheet.name} has no such column. {describe(layout)}")
    if len(titled) > 1:
        raise repeated(layout, wanted, titled, f"name it by its letter, as {reference(titled[0], titles)}")
    return titled[0]


def means_none(wanted: str, titles: Sequence[str]) -> bool:
    return wanted.casefold() in (NO_COLUMN, "") and not (wanted and find_title(wanted, titles))


def find_series(layout: Layout, chosen: Mapping[str, str], taken: Collection[int]) -> int | None:
    """The column that names each row's test programme."""
    if (wanted := chosen.get(SERIES)) is not None:
        return (
            None if means_none(wanted, layout.titles) else locate(layout, wanted, column_flag(SERIES, wanted))
        )
    keys = {i: name_key(split_title(title).name) for i, title in enumerate(layout.titles) if i not in taken}
    found = [index for index, key in keys.items() if key == SERIES]
    return only_one(layout, SERIES, found or [i for i, key in keys.items() if SERIES_TITLE.fullmatch(key)])


def only_one(layout: Layout, name: str, found: Sequence[int]) -> int | None:
    if len(found) > 1:
        raise repeated(
            layout, name, found, f"choose with {column_flag(name, reference(found[0], layout.titles))}"
        )
    return found[0] if found else None


def repeated(layout: Layout, name: str, found: Sequence[int], remedy: str) -> InputError:
    places = " and ".join(place(index, layout.titles[index]) for index in found[:5])
    return InputError(f"{layout.sheet.name}, row {layout.row}: {name} is repeated, in {places}: {remedy}")


def describe(layout: Layout) -> str:
    """What was taken for the header, for a message about a column that is not in it."""
    titles = [f"{column_letter(i)} {quoted(title)}" for i, title in enumerate(layout.titles) if tidy(title)]
    text = f"Row {layout.row}, taken as the header, has {', '.join(titles[:30])}"
    if layout.sheet.dialect and len(titles) == 1:
        return f"{text}. Cells must be separated by commas, semicolons or tabs"
    return text + " and more" * (len(titles) > 30)
