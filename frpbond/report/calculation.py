"""The calculation sheet: one self-contained page that a reviewer can follow from the inputs to the result."""

from collections.abc import Mapping
from pathlib import Path

from frpbond import __version__
from frpbond.errors import InputError
from frpbond.files import replacing
from frpbond.models.model import Prediction
from frpbond.problems.units import SYSTEM, display_unit
from frpbond.report.design_sheet import design_sheet
from frpbond.report.page import Html, document, joined, tag
from frpbond.report.prediction_sheet import prediction_sheet
from frpbond.report.shown import Shown
from frpbond.workflows.design import Design

MAX_SPECIMENS = 20


def write_calculation(
    path: str | Path,
    result: Prediction | Design,
    units: str = "si",
    *,
    working: bool = False,
    project: str = "",
    title: str = "",
    prepared_by: str = "",
    checked_by: str = "",
    date: str = "",
) -> None:
    """`units` is "si" or "us", `working` adds that of every equation, and the rest fill the title block."""
    if not isinstance(result, Prediction | Design):
        raise InputError(
            f"a calculation sheet is for a prediction or a design, not a {type(result).__name__}"
        )
    display_unit("", units)  # refuses an unknown system
    system = SYSTEM.set(units)
    try:
        heading, footer, body = _content(result, units, working)
    finally:
        SYSTEM.reset(system)
    block = {"Project": project, "Prepared by": prepared_by, "Checked by": checked_by, "Date": date}
    body = joined(_masthead(heading, title, block), body)
    page = document(f"Calculation sheet: {title or heading}", f"frpbond {__version__} · {footer}", body)
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _content(result: Prediction | Design, units: str, working: bool) -> tuple[str, str, Html]:
    """The heading, what the footer identifies the method by, and the body."""
    if isinstance(result, Design):
        method = result.method
        footer = method.code.title if method.code else f"model checksum {method.model.checksum[:16]}"
        return method.subject.title, footer, design_sheet(result, units, working)
    if len(result) > MAX_SPECIMENS:
        raise InputError(
            f"a calculation sheet holds at most {MAX_SPECIMENS} specimens, not {len(result):,}: "
            "give fewer, or write them all as a table"
        )
    model = result.model
    body = joined(*prediction_sheet(result, Shown(model.problem, units), working))
    return model.problem.title, f"model checksum {model.checksum[:16]}", body


def _masthead(heading: str, title: str, block: Mapping[str, str]) -> Html:
    boxes = (tag("div", tag("span", label), tag("b", str(text))) for label, text in block.items())
    return tag(
        "header",
        tag("p.kicker", "Calculation sheet", f" · {heading}" * bool(title)),
        tag("h1", title or heading),
        tag("div.signatures", *boxes),
    )
