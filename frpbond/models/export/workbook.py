"""A model as a workbook: one row of formulas per specimen, and a sheet that says what the model is.

A spreadsheet has no NaN, so an error value stands for it. It spreads through arithmetic in the same way, and each
comparison turns it into FALSE, as IEEE arithmetic does.
"""

import io
import math
import re
from itertools import accumulate
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from frpbond.errors import InputError
from frpbond.files import replacing
from frpbond.models.export.description import describe
from frpbond.models.export.program import RESULTS, Input, Program
from frpbond.models.tracing import Node
from frpbond.models.tracing.graph import COMPARISONS, FUNCTIONS
from frpbond.models.tracing.syntax import COMMON_FORMS, Binding, Form, Syntax, comparison
from frpbond.problems.units import heading
from frpbond.tables.cells import column_letter

# Excel's limits.
MAX_COLUMNS = 16_384
LONGEST_FORMULA = 8_192
MAX_NESTING = 64
LISTABLE = re.compile(r'[^,"]{1,255}')  # the words of a drop-down list

HEADER_ROW, FORMULA_ROW = 4, 5  # as the user counts them

USAGE = (
    f"Type a specimen's inputs into the yellow cells of row {FORMULA_ROW}. For more specimens, fill that whole row "
    "down. Leave an optional input empty if it is absent, and give a choice as its word. For an impossible specimen "
    "the results are #N/A, and `check` says why. In the working, #N/A stands for an absent input or a branch that "
    "is not taken. A switch at x <= t is written as x - a < b, where a + b is just above t, because a spreadsheet "
    "takes numbers that agree to 15 digits as equal."
)

_TRUE_OR_FALSE = '"TRUE";"TRUE";"FALSE"'  # or LibreOffice shows 1 and 0
STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14},
    "heading": {"bold": True, "font_color": "#0b4f7a"},
    "header": {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom", "align": "right"},
    "input": {"bg_color": "#fff6d5", "align": "right"},
    "result": {"bg_color": "#e3f0f9", "align": "right"},
    "verdict": {"bg_color": "#e3f0f9", "align": "right", "num_format": _TRUE_OR_FALSE},
    "condition": {"font_color": "#666666", "num_format": _TRUE_OR_FALSE},
    "working": {"font_color": "#666666"},
    "text": {"text_wrap": True, "valign": "top"},
}


class Column(NamedTuple):
    group: str
    header: str
    formula: str | None
    value: Any  # for the example specimen
    style: str


class CellSyntax(Syntax):
    FORMS: ClassVar = {
        **{name: Form(name.upper() + "({})") for name in FUNCTIONS},
        **{
            name: form._replace(template=form.template.replace(" ", ""))
            for name, form in COMMON_FORMS.items()
        },
        "equal": comparison("="),
        "not_equal": comparison("<>"),
        "power": Form("{}^{}", Binding.POWER, (Binding.ATOM, Binding.ATOM)),
        "square": Form("{}^2", Binding.POWER, (Binding.ATOM,)),
        "minimum": Form("MIN({},{})"),
        "maximum": Form("MAX({},{})"),
        "absolute": Form("ABS({})"),
        "arcsin": Form("ASIN({})"),
        "log": Form("LN({})"),
        # These two identities keep their accuracy near zero, as EXP(x)-1 and LN(1+x) do not.
        "expm1": Form("TANH({0}/2)*(EXP({0})+1)", Binding.PRODUCT, (Binding.ATOM,)),
        "log1p": Form("IF(ABS({0})<0.5,2*ATANH({0}/(2+{0})),LN(1+{0}))", needs=(Binding.ATOM,)),
        "logical_and": Form("AND({},{})"),
        "logical_or": Form("OR({},{})"),
        "logical_not": Form("NOT({})"),
        "isnan": Form("ISERROR({})"),
        "where": Form("IF({},{},{})"),
    }

    def __init__(self, cells: dict[Node, str], switches: set[Node]) -> None:
        super().__init__(cells)
        self.switches = switches

    def literal(self, value: float | bool) -> str:
        return repr(value).upper().removesuffix(".0") if math.isfinite(value) else _NOT_FINITE[repr(value)]

    def form(self, node: Node) -> Form:
        form = super().form(node)
        if node.operation not in COMPARISONS:
            return form
        template = self._exact_switch(node) or form.template
        return Form(f"IFERROR({template},{self.literal(node.operation == 'not_equal')})", needs=form.needs)

    def _exact_switch(self, node: Node) -> str | None:
        """x - a is exact near the threshold, and so small that a float's step in x shows in its 12th digit."""
        threshold = node.operands[1].value
        if node not in self.switches or node.operation in ("equal", "not_equal"):
            return None
        if not (node.operands[1].is_constant and 1e-100 < abs(threshold) < 1e100):
            return None
        near = float(f"{threshold - abs(threshold) * 1e-4:.6g}")
        beyond = math.nextafter(
            threshold, math.inf if node.operation in ("less_equal", "greater") else -math.inf
        )
        halfway = ((threshold - near) + (beyond - near)) / 2
        sign = "<" if node.operation.startswith("less") else ">"
        return "{}" + f"{-near:+}{sign}{halfway:.15g}".upper()


_NOT_FINITE = {"nan": "NA()", "inf": "9.9E+307", "-inf": "-9.9E+307"}


def write_workbook(program: Program, path: str | Path) -> None:
    try:
        import xlsxwriter
    except ImportError as error:
        raise InputError("writing a workbook needs XlsxWriter: run `pip install 'frpbond[excel]'`") from error
    columns = _columns(program)
    for column in columns:
        _refuse_beyond_limits(column.formula or "")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        styles = {name: book.add_format(style) for name, style in STYLES.items()}
        _write_model(book.add_worksheet("Model"), styles, program, columns)
        _write_about(book.add_worksheet("About"), styles, program)
    with replacing(path) as temporary:
        temporary.write_bytes(content.getvalue())


def _columns(program: Program) -> list[Column]:
    """The inputs, the results and the check, then the working, and last each requirement under its message."""
    values = program.example_values
    working = [("Inputs as numbers", given.node) for given in program.inputs]
    working += [(part.title, node) for part in program.parts for node in part.steps]
    check = len(program.inputs) + len(program.results)
    cells = {node: _cell(place) for place, (_, node) in enumerate(working, check + 1)}
    syntax = CellSyntax(cells, program.switches())

    typed = {given.node: (given, _cell(place)) for place, given in enumerate(program.inputs)}
    tests = [
        (f"{given.quantity.name} cannot be read", f'OR({cell}="",ISNUMBER({cells[given.node]}))', True)
        for given, cell in typed.values()
        if not given.quantity.required
    ]
    for condition, message in program.requirements():
        tests.append((message, syntax.reference(condition), values[condition]))
    first, last = check + len(working) + 1, check + len(working) + len(tests)
    if last >= MAX_COLUMNS:
        raise _too_large(f"{last + 1:,} columns, and a sheet has {MAX_COLUMNS:,}")
    messages = f"{_cell(first, f'${HEADER_ROW}')}:{_cell(last, f'${HEADER_ROW}')}"
    lookup = f'IFERROR(INDEX({messages},MATCH(FALSE,{_cell(first)}:{_cell(last)},0)),"ok")'
    verdict = next((message for message, _, passed in tests if not passed), "ok")

    columns = [Column("Inputs", given.label, None, given.typed_example, "input") for given in program.inputs]
    for result, node in program.results.items():
        formula = f'IF({_cell(check)}="ok",{syntax.reference(node)},NA())'
        unit = program.model.problem.target.unit if result != RESULTS[-1] else ""
        value = values[node] if verdict == "ok" else math.nan
        columns.append(
            Column(
                "Results",
                heading(result, unit),
                formula,
                value,
                "result" if result != RESULTS[-1] else "verdict",
            )
        )
    columns.append(Column("Results", "check", lookup, verdict, "result"))
    for group, node in working:
        formula = _reading(*typed[node]) if node in typed else syntax.expression(node)
        columns.append(
            Column(
                group,
                program.names[node],
                formula,
                values[node],
                "condition" if node.is_condition else "working",
            )
        )
    group = "Requirements: `check` shows the heading of the first that is FALSE"
    return columns + [
        Column(group, text, f"IFERROR({test},FALSE)", passed, "condition") for text, test, passed in tests
    ]


def _reading(given: Input, cell: str) -> str:
    """The number in an input's cell, or the code of the word in it. Anything else is #N/A."""
    formula = "NA()" if given.quantity.numbered else f"IF(ISNUMBER({cell}),{cell},NA())"
    for code, word in reversed(list(enumerate(given.quantity.choices))):
        quoted = word.replace('"', '""')
        formula = f'IF(TRIM({cell})="{quoted}",{code},{formula})'
    return formula


def _cell(column: int, row: int | str = FORMULA_ROW) -> str:
    return f"{column_letter(column)}{row}"


def _refuse_beyond_limits(formula: str) -> None:
    if len(formula) >= LONGEST_FORMULA:
        raise _too_large(f"a formula of {len(formula):,} characters, and a cell holds {LONGEST_FORMULA:,}")
    nesting = max(accumulate((c == "(") - (c == ")") for c in formula), default=0)
    if nesting > MAX_NESTING:
        raise _too_large(f"{nesting} nested brackets, and a formula may have {MAX_NESTING}")


def _too_large(need: str) -> InputError:
    return InputError(
        f"the model is too large for a spreadsheet: it needs {need}; export it to python or c, or fit a smaller one"
    )


def _write_model(sheet: Any, styles: dict[str, Any], program: Program, columns: list[Column]) -> None:
    sheet.write_string(0, 0, program.title, styles["title"])
    sheet.write_string(
        1, 0, f"Type into the yellow cells. Fill the whole of row {FORMULA_ROW} down for more. See About."
    )
    for place, (group, header, formula, value, style) in enumerate(columns):
        sheet.set_column(place, place, 44 if header == "check" or len(header) > 30 else 14)
        if place == 0 or group != columns[place - 1].group:
            sheet.write_string(HEADER_ROW - 2, place, group, styles["heading"])
        sheet.write_string(HEADER_ROW - 1, place, header, styles["header"])
        if formula:
            sheet.write_formula(FORMULA_ROW - 1, place, f"={formula}", styles[style], _cached(value))
        else:  # a user's word stays text, even if it begins with =
            write = sheet.write_string if isinstance(value, str) else sheet.write
            write(FORMULA_ROW - 1, place, value, styles[style])
    for place, given in enumerate(program.inputs):
        if LISTABLE.fullmatch("\n".join(given.quantity.choices)):
            words = {"validate": "list", "source": list(given.quantity.choices)}
            sheet.data_validation(FORMULA_ROW - 1, place, FORMULA_ROW - 1, place, words)
    sheet.freeze_panes(HEADER_ROW, 0)


def _cached(value: Any) -> Any:
    """What a formula shows until the workbook is calculated, which some viewers never do."""
    if isinstance(value, str | bool):
        return value
    return value if math.isfinite(value) else "#N/A"


def _write_about(sheet: Any, styles: dict[str, Any], program: Program) -> None:
    sheet.set_column(0, 0, 22)
    sheet.set_column(1, 1, 110)
    sheet.write_string(0, 0, program.title, styles["title"])
    row = 2
    names = {given.quantity.name: given.quantity.name for given in program.inputs}
    for title, entries in describe(program, USAGE, names):
        sheet.write_string(row, 0, title, styles["heading"])
        for line, entry in enumerate(entries, row + 1):
            for place, text in enumerate(entry):
                sheet.write_string(line, place, text, styles["text"])
        row += len(entries) + 2
