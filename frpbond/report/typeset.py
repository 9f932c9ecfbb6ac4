"""Tables as LaTeX or Markdown. Every cell and note is text, and none is ever read as markup."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from frpbond.problems.text import printable


class Grid(NamedTuple):
    """The first column holds names, and the others numbers."""

    caption: str
    header: Sequence[str]
    sections: Mapping[str, Sequence[Sequence[str]]]  # rows, by their heading


MAX_ROWS_AT_FULL_SIZE = 25  # a longer table needs smaller type to fit on a page

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # at the start of a row, \\ would take these as its own
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "†": r"\textsuperscript{\dag}",
    "²": r"\textsuperscript{2}",
    "·": r"$\cdot$",
    "−": "$-$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
}
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>|&~$#!@^]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


def latex_text(text: str) -> str:
    r"""
    >>> print(latex_text(r"50% of \input{x_1}"))
    50\% of \textbackslash{}input\{x\_1\}
    """
    return re.sub("-(?=-)", "-{}", printable(text).translate(str.maketrans(_LATEX)))


def markdown_text(text: str) -> str:
    r"""
    >>> print(markdown_text("a|b <i>*c*"))
    a\|b \<i\>\*c\*
    """
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def latex(grids: Sequence[Grid], notes: Sequence[str]) -> str:
    """A floating table for each grid, with the notes under the first."""
    lines = [r"% Needs \usepackage{booktabs}"]
    for index, grid in enumerate(grids):
        columns, long = len(grid.header), sum(map(len, grid.sections.values())) > MAX_ROWS_AT_FULL_SIZE
        size = r"\scriptsize" if long else r"\footnotesize"
        lines += [r"\begin{table*}", rf"\centering{size}", rf"\caption{{{latex_text(grid.caption)}}}"]
        lines += [
            r"\setlength{\tabcolsep}{4pt}",
            rf"\begin{{tabular}}{{l{'r' * (columns - 1)}}}",
            r"\toprule",
        ]
        lines.append(_latex_row(grid.header))
        for heading, rows in grid.sections.items():
            lines += [r"\midrule", rf"\multicolumn{{{columns}}}{{l}}{{\emph{{{latex_text(heading)}}}}} \\"]
            lines += (
                _latex_row([name, *(re.sub("^-", "−", cell) for cell in cells)]) for name, *cells in rows
            )
        lines += [r"\bottomrule", r"\end{tabular}"]
        if index == 0:
            lines += [r"\par\smallskip\raggedright\scriptsize", *map(latex_text, notes)]
        lines.append(r"\end{table*}")
    return "\n".join(lines) + "\n"


def markdown(grids: Sequence[Grid], notes: Sequence[str]) -> str:
    """Tables as GitHub and Pandoc read them, and then the notes."""
    blocks = []
    for grid in grids:
        numbers = len(grid.header) - 1
        rows = [list(map(markdown_text, grid.header)), [":--", *["--:"] * numbers]]
        for heading, section in grid.sections.items():
            rows.append([f"**{markdown_text(heading)}**", *[""] * numbers])
            rows += [list(map(markdown_text, row)) for row in section]
        blocks += [markdown_text(grid.caption), "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join([*blocks, *map(markdown_text, notes)]) + "\n"


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(map(latex_text, cells)) + r" \\"
