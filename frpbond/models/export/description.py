"""What an exported model says about itself, in the head of a source file or on a workbook's second sheet."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from frpbond import __version__
from frpbond.models.export.naming import one_line
from frpbond.models.export.program import Input, Program
from frpbond.models.model import Model
from frpbond.models.tracing.syntax import WIDTH

LONGEST_LABEL = 18  # a longer one has a line to itself


class Section(NamedTuple):
    heading: str
    entries: list[tuple[str, str]]  # a label, which may be empty, and its text


def describe(program: Program, usage: str, labels: dict[str, str] | None = None) -> list[Section]:
    """`labels` holds what the inputs are called, where that is not their identifier."""
    model, card = program.model, program.model.card
    about = {
        "Method": card.recipe,
        **_provenance(model),
        "Data": f"{card.data or 'your table'}, {card.rows:,} tests" if card.rows else "",
        "Credit": card.credit,
        "Accuracy": card.summary(),
        "Checksum": f"SHA-256 {model.checksum}",
        "Written by": f"frpbond {__version__}, by tracing the function that it predicts with",
    }
    label = {
        given: (labels or {}).get(given.quantity.name, program.names[given.node]) for given in program.inputs
    }
    printed = model.predictor.describe().splitlines() if model.predictor.form else []
    sections = [
        Section("Model", [entry for entry in about.items() if entry[1]]),
        Section("Use", [("", usage)]),
        Section("Inputs", [(label[given], _input(program, given, label[given])) for given in program.inputs]),
        Section("Taken as absent", [(q.name, q.meaning) for q in program.omitted]),
        Section("Results", list(_results(program))),
        Section("The median, with its constants rounded", [("", line) for line in printed]),
        Section("Check values", _check_values(program, label)),
        Section("Cautions", [("", note) for note in (*model.problem.notes, *card.notes)]),
    ]
    return [
        Section(heading, [(one_line(label), one_line(text)) for label, text in entries])
        for heading, entries in sections
        if entries
    ]


def text_lines(title: str, sections: list[Section]) -> Iterator[str]:
    yield from textwrap.wrap(title, WIDTH - 4)
    for heading, entries in sections:
        yield from ["", heading]
        widest = min(max(len(label) for label, _ in entries), LONGEST_LABEL)
        indent = " " * (widest + 4 if widest else 2)
        for label, text in entries:
            if len(label) > widest:
                yield f"  {label}"
            first = f"  {label}".ljust(len(indent)) if len(label) <= widest else indent
            yield from textwrap.wrap(
                text, WIDTH - 4, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
            )


def _provenance(model: Model) -> dict[str, str]:
    if not (equation := model.predictor.equation):
        return {}
    return {
        "Source": f"{equation.source}; read in {equation.read_in}",
        "Status": f"A {equation.basis} value, {equation.confirmation}. {equation.evidence} {equation.note}",
        "Caution": equation.caution,
    }


def _input(program: Program, given: Input, label: str) -> str:
    quantity = given.quantity
    facts = [quantity.meaning if label == quantity.name else f"{quantity.name}: {quantity.meaning}"]
    if quantity.choices:
        facts.append(
            ", ".join(f"{word} ({x:g})" for word, x in zip(quantity.choices, given.numbers, strict=True))
        )
    elif not program.model.problem.from_table:
        facts.append(f"accepted {quantity.expected}")
    if (tested := program.model.domain.ranges.get(quantity.name)) and not quantity.choices:
        facts.append(f"tested {tested[0]:.6g} to {quantity.show(tested[1], 6)}")
    if not quantity.required:
        facts.append(
            "optional" if quantity.default is None else f"{quantity.show(quantity.default)} if absent"
        )
    return f"[{quantity.unit}] " * bool(quantity.unit) + "; ".join(facts)


def _results(program: Program) -> Iterator[tuple[str, str]]:
    target = program.model.problem.target
    yield "predicted", f"[{target.unit}] " * bool(target.unit) + f"{target.name}: {target.meaning}"
    if "lower" in program.results:
        yield "lower, upper", "its 5% and 95% fractiles, with no partial factor; `predicted` is the median"
    else:
        yield "lower, upper", "none: no tests support fractiles for this model"
    yield "in_domain", "whether the model's tests include some like the specimen; if not, it extrapolates"


def _check_values(program: Program, label: dict[Input, str]) -> list[tuple[str, str]]:
    values = program.example_values
    if not all(values[condition] for condition, _ in program.requirements()):
        return []
    given = [
        f"{label[given]}={value}" for given in program.inputs if (value := given.typed_example) is not None
    ]
    results = [
        f"{name}={values[node]:.10g}" for name, node in program.results.items() if not node.is_condition
    ]
    return [("Inputs", ", ".join(given)), ("Results", ", ".join(results))]
