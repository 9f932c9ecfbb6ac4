"""The frame and style of a printable page, and HTML in which any plain string is only text."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from frpbond.models.export.naming import one_line

FONTS = ("Segoe UI", "Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans")
INK, FAINT, ACCENT, WARNING = "#1c2530", "#5b6775", "#0b5c8f", "#a84300"


class Html(str):
    """Markup that we wrote. Every other string is escaped."""


def joined(*children: str) -> Html:
    return Html("".join(child if isinstance(child, Html) else escape(one_line(child)) for child in children))


def tag(name: str, *children: str) -> Html:
    """`tag("p.note", text)` is a paragraph of the class `note`."""
    element, *classes = name.split(".")
    attribute = f' class="{" ".join(classes)}"' if classes else ""
    end = "" if element in ("b", "span", "code", "td", "th") else "\n"
    return Html(f"<{element}{attribute}>{joined(*children)}</{element}>{end}")


def prose(text: str) -> Html:
    """Text in which `backticks` mark a command."""
    return joined(*(tag("code", part) if place % 2 else part for place, part in enumerate(text.split("`"))))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> Html:
    """`align` holds "<" or ">" for each column."""

    def line(element: str, cells: Sequence[str]) -> Html:
        sides = zip(cells, align, strict=True)
        return tag("tr", *(tag(element + ".right" * (side == ">"), cell) for cell, side in sides))

    return tag(
        "table", tag("thead", line("th", header)), tag("tbody", *(line("td", cells) for cells in rows))
    )


def facts(entries: Iterable[tuple[str, str]]) -> Html:
    """Labelled lines, less the empty ones."""
    return tag("dl.facts", *(joined(tag("dt", label), tag("dd", text)) for label, text in entries if text))


def image(content: bytes, kind: str, description: str) -> Html:
    """A picture held in the page. `kind` is "png" or "svg+xml"."""
    data = base64.b64encode(content).decode()
    return Html(f'<img alt="{escape(one_line(description))}" src="data:image/{kind};base64,{data}">')


def document(title: str, footer: str, body: Html, style: str = "") -> str:
    """`footer` stands on every printed page. Like `style`, it goes into the style sheet, so it is no user's text."""
    variables = f"--ink: {INK}; --faint: {FAINT}; --accent: {ACCENT}; --warning: {WARNING};"
    font = f"{', '.join(map(repr, FONTS))}, sans-serif"
    margin = f"font: 7.5pt {font}; color: {FAINT};"
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
{tag("title", title)}<style>
:root {{ {variables} font-family: {font}; }}
@page {{
  margin: 15mm 15mm 17mm;
  @bottom-left {{ content: "{footer}"; {margin} }}
  @bottom-right {{ content: "Page " counter(page) " of " counter(pages); {margin} }}
}}
{STYLE}{style}</style>
</head>
<body>
{tag("main", body)}</body>
</html>
"""


STYLE = """\
* { box-sizing: border-box; }
html { font-size: 14px; line-height: 1.45; color: var(--ink); background: #e9edf1; print-color-adjust: exact; }
body { margin: 0; }
main { max-width: 68rem; margin: 2rem auto; padding: 3rem 3.5rem; background: #fff; overflow-wrap: anywhere;
  border-top: 0.4rem solid var(--accent); box-shadow: 0 1px 6px #0002; }
p { margin: 0.5rem 0; }
ul { margin: 0.4rem 0; padding-left: 1.2rem; }
code { font-size: 0.9em; }
math { font-family: "Latin Modern Math", "Cambria Math", "STIX Two Math", "DejaVu Math TeX Gyre", math; }
mi.word { padding: 0 0.12em; }
mi.function:not(:first-child) { padding-left: 0.15em; }
msqrt > *, mfrac > :last-child { padding-top: 0.12em; }
mfrac > :first-child { padding-bottom: 0.06em; }
mfrac mfrac > * { font-size: 0.88em; }
mtd { padding: 0.15em 0.3em; text-align: left; }

h1 { margin: 0 0 1.2rem; font-size: 1.9rem; line-height: 1.2; font-weight: 600; }
h2 { margin: 2.2rem 0 0.7rem; padding-bottom: 0.25rem; font-size: 1.2rem; border-bottom: 1.5px solid var(--ink); }
h2::before { counter-increment: section; content: counter(section); color: var(--accent); margin-right: 0.7em; }
h3 { margin: 1rem 0 0.3rem; font-size: 1.02rem; }
h2, h3, h2 + p, p:has(+ .working, + .facts) { break-after: avoid; }
.specimen { counter-reset: section; }
.specimen > .name { margin: 3rem 0 0; font-size: 1.5rem; font-weight: 600; color: var(--accent); }
.label, th, .signatures span { font-size: 0.78rem; font-weight: 600; color: var(--faint); }
.kicker { margin: 0 0 0.2rem; font-size: 0.8rem; font-weight: 700; letter-spacing: 0.12em;
  text-transform: uppercase; color: var(--accent); }
.small, figcaption { font-size: 0.87rem; color: var(--faint); }
.warning { color: var(--warning); font-weight: 600; }
.signatures { display: grid; grid-template-columns: 2fr 1fr 1fr 1fr; border: 1px solid #c6ced6; }
.signatures div { min-height: 2.9rem; padding: 0.15rem 0.5rem; }
.signatures span { display: block; font-weight: 400; }
.signatures div + div { border-left: 1px solid #c6ced6; }

.result { display: flex; flex-wrap: wrap; gap: 0.8rem 2.6rem; align-items: baseline; padding: 1rem 1.4rem;
  background: #edf5fa; border-radius: 4px; }
.result div { display: flex; flex-direction: column-reverse; }
.result div:last-child { margin-left: auto; }
.result b { font-size: 1.4rem; line-height: 1.25; font-weight: 600; }
.result div:first-child b { font-size: 2.3rem; color: var(--accent); }
.caution { margin: 0.8rem 0; padding: 0.3rem 1rem; border-left: 4px solid var(--warning); background: #fdf5ee; }
.caution p { margin: 0.25rem 0; }

table { width: 100%; margin: 0.5rem 0; border-collapse: collapse; font-size: 0.93rem; overflow-wrap: break-word;
  font-variant-numeric: tabular-nums; }
th, td { padding: 0.22rem 1rem 0.22rem 0; text-align: left; vertical-align: baseline; }
th { border-bottom: 1px solid #9aa5b1; }
td { border-bottom: 1px solid #e3e8ed; }
td:first-child .text { overflow-wrap: anywhere; }
.right { text-align: right; }
td.right { white-space: nowrap; }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: 0.1rem 1.2rem; margin: 0.5rem 0;
  font-size: 0.9rem; }
.facts dt { color: var(--faint); }
dd { margin: 0; min-width: 0; }
.charts { display: flex; gap: 1.5rem; align-items: flex-start; }
.beside { flex: 1; }
.equations table { font-size: 0.86rem; }
.equations :is(th, td) { padding-right: 0.6rem; }
.equations th, .equations code { white-space: nowrap; }
figure { flex: 1; max-width: 36rem; margin: 0; }
img { display: block; width: 100%; }

.equation { margin-top: 0.9rem; padding-top: 0.7rem; border-top: 1px solid #c6ced6; }
.equation header { display: flex; gap: 0.8rem; align-items: baseline; }
.equation h3 { margin: 0; }
.equation header b { margin-left: auto; font-size: 1.1rem; color: var(--accent); white-space: nowrap; }
.equation p { margin: 0.15rem 0; }
.badge { padding: 0 0.55em; border: 1px solid; border-radius: 1em; font-size: 0.76rem; font-weight: 600;
  color: #1b6e46; white-space: nowrap; }
.badge.warning { color: var(--warning); }
.symbols-given { display: flex; flex-wrap: wrap; gap: 0.2rem 1.8rem; }
.working { display: grid; grid-template-columns: minmax(2.6rem, max-content) 1fr; gap: 0.2rem 0;
  align-items: baseline; margin: 0.5rem 0; font-size: 0.93rem; }
.working dt { text-align: right; }
.working math { padding: 0.2rem 0; }
.symbols, .numbers { display: inline-block; max-width: 100%; baseline-source: first; }
.numbers { color: #3d4f63; }
.together { white-space: nowrap; }
.unit { margin-left: 0.35em; }
tr, figure, .result, .caution, .facts, .working dd { break-inside: avoid; }
.equation header, .equation p { break-after: avoid; }

@media screen { .working dd { overflow: auto hidden; } }
@media screen and (max-width: 760px) {
  main { margin: 0; padding: 1.2rem; }
  .charts { display: block; }
  .equation header { flex-wrap: wrap; gap: 0 0.8rem; }
  table { display: block; overflow-x: auto; }
}
@media print {
  html { font-size: 8.8pt; background: none; }
  main { max-width: none; margin: 0; padding: 0; border: 0; box-shadow: none; }
  h2 { margin-top: 1.5rem; }
  .specimen:has(> .name) { break-before: page; }
  .specimen > .name { margin: 0; }
}
"""
