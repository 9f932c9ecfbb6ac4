"""Rewrite the generated blocks of docs/problems.md and docs/equations.md from the code."""

import re
from pathlib import Path

from frpbond.equations import environment
from frpbond.equations.equation import (
    BASES,
    BOOK_TABLE,
    BOTH_TABLES,
    CONFIRMATIONS,
    MASONRY_PAPER,
    MASONRY_TABLE,
    SHEET_TABLE,
)
from frpbond.equations.scores import score
from frpbond.models.tracing.printing import printed, trace_terms
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.units import SPELLINGS, UNITS

DOCS = Path(__file__).parents[1] / "docs"
PAGES = [DOCS / "problems.md", DOCS / "equations.md"]
BLOCK = re.compile(r"(<!-- generated: (\w+) ?(\w*) -->\n).*?(<!-- end -->)", re.DOTALL)
SHORT_NAMES = {
    BOTH_TABLES: "both papers",
    SHEET_TABLE: "the sheet paper",
    MASONRY_TABLE: "the masonry paper",
    MASONRY_PAPER: "the masonry paper",
    BOOK_TABLE: "the chapter",
    ", via no printed source": ", from memory",
}
AS_PRINTED = {  # what the tracer has worked out or guarded, as a reader would write it
    r" ([*/]) ": r"\1",
    r"1\.570796": "π/2",
    r"3\.141593": "π",
    r"0\.6666667": "(2/3)",
    r"0\.3333333": "(1/3)",
    r"0\.01745329": "π/180",
    r"max\((\w+), 1e-09\)": r"\1",
    r"max(\([\w*]+), 1e-09\)": r"\1)",
    r"min\(Lf/Le, 1\)": "x",
}


def table(header, rows):
    return "".join(f"|{'|'.join(row)}|\n" for row in [header, ["---"] * len(header), *rows])


def problems():
    return [problem for problem in map(get_problem, PROBLEMS) if problem.inputs]


def inputs(name):
    """An input that an earlier problem has too is only named."""
    problem = get_problem(name)
    earlier = [q for other in problems()[: problems().index(problem)] for q in other.inputs]
    rows = [
        (f"`{q.name}`", q.meaning, q.expected, "target" if q is problem.target else _if_absent(q))
        for q in (*problem.inputs, problem.target)
        if q not in earlier
    ]
    shared = ", ".join(f"`{q.name}`" for q in problem.inputs if q in earlier)
    notes = " ".join(note for note in problem.remarks)
    sentences = [f"It also takes {shared}, as above."] * bool(shared) + [notes] * bool(notes)
    return f"{table(('Name', 'Meaning', 'Accepted', 'Default'), rows)}\n{' '.join(sentences)}\n"


def _if_absent(quantity):
    if quantity.required:
        return "required"
    return "optional" if quantity.default is None else quantity.show(quantity.default)


def derivations(_):
    rules = dict.fromkeys(
        (d.rule, d.recorded[-1].meaning, d.gives) for p in problems() for d in p.derivations
    )
    gives = {}
    for rule, meaning, name in rules:
        gives.setdefault((rule, meaning), []).append(f"`{name}`")
    return table(
        ("Input", "From", "With"),
        [(", ".join(names), f"`{rule}`", f"the {meaning}") for (rule, meaning), names in gives.items()],
    )


def aliases(_):
    """Each set of other titles once, with the inputs that have it."""
    names = {}
    for problem in problems():
        for q in (*problem.inputs, problem.target, *problem.recorded):
            for alias in q.aliases:
                names.setdefault(alias, {})[f"`{q.name}`"] = None
    groups = {}
    for alias, owners in names.items():
        groups.setdefault(", ".join(owners), []).append(alias)
    return table(("Input", "Also titled"), [(owners, ", ".join(titles)) for owners, titles in groups.items()])


def units(_):
    def spelt(unit):
        return f"{unit or 'none'} ({', '.join(SPELLINGS[unit])})" if unit in SPELLINGS else unit

    return table(("Kind", "Units"), [(kind, ", ".join(map(spelt, names))) for kind, names in UNITS.items()])


def bases(_):
    return table(("Basis", "Its equations"), BASES.items())


def grades(_):
    return table(("Grade", "The equation"), CONFIRMATIONS.items())


def _below(problem, equation):
    found = score(problem.name, equation)
    return f"{found.below:.0%} of {found.tests:,}" if found else ""


def _limits(problem, limits):
    if len(limits) > 1 and len({limit.why for limit in limits}) == 1:
        return limits[0].why
    worded = (
        limit.why if (q := problem.input_for(limit.symbol)) and q.choices else limit for limit in limits
    )
    return ", ".join(map(str, worded))


def summary(name):
    problem = get_problem(name)
    rows = [
        (
            f"`{e.name}`",
            e.basis,
            e.confirmation,
            _below(problem, e),
            f"never: {e.unavailable}" if e.unavailable else _limits(problem, e.limits),
        )
        for e in problem.equations
    ]
    return table(("Name", "Basis", "Grade", "Tests below", "Applies"), rows)


def rules(_):
    rows = [
        (
            f"{problem.name}: `{rule.name}`",
            _below(problem, rule),
            _limits(problem, rule.requirements),
            rule.unconfirmed,
        )
        for problem in problems()
        if problem.by_code
        for rule in problem.by_code.equations
        if not rule.unavailable
    ]
    return table(("Rule", "Tests below", "Requires", "Unconfirmed"), rows)


def environments(_):
    def row(label, factors):
        return (label, *(f"{factor:.2f}" for factor in factors), *[""] * (3 - len(factors)))

    rows = [
        row(f"Sheets and plates, {e}", f)
        for e, f in zip(environment.EXPOSURES, environment.BONDED, strict=True)
    ]
    rows += [
        row("ACI 440.1R bars, interior", environment.BARS[0]),
        row("The same, elsewhere", environment.BARS[1]),
    ]
    rows += [row("ACI 440.11 bars", [environment.ACI_440_11])]
    rows += [row(label, factors) for label, factors in environment.SERVICE.items()]
    return table(("Factor", *(fibre.capitalize() for fibre in environment.FIBRES[:3])), rows)


def formula(problem, equation):
    """Traced from the function, a term a line, with a category's word in place of its index."""
    traced = trace_terms(lambda columns: equation.function(**columns), equation.parameters)
    text = printed(*traced, 7, equation.solved)
    for pattern, replacement in AS_PRINTED.items():
        text = re.sub(pattern, replacement, text)

    def worded(match):
        quantity = problem.input_for(match[1])
        return f"{match[1]} is {quantity.show(int(match[2]))}" if quantity and quantity.choices else match[0]

    return re.sub(r"(\w+) == (\d+)", worded, text).splitlines()


def entries(name):
    """Each function under the first problem that has it, less the lines of an entry with the same title."""
    problem = get_problem(name)
    seen = {e.function for other in problems()[: problems().index(problem)] for e in other.equations}
    texts, first = [], {}
    for e in (*problem.equations, *problem.related):
        if e.function in seen:
            continue
        lines = formula(problem, e)
        like, known = first.setdefault(e.title, (e, lines))
        if e.passed_on:  # a section analysis, which the page describes once
            lines = [line for line in lines if line.split()[0] in ("kb", "Gc", "fdb", "eps_db", "eps_fu")]
        if differing := like is not e and set(known) & set(lines) and [x for x in lines if x not in known]:
            lines = [f"as {like.name}, but:", *differing]
        source = f"{e.source}, via {e.read_in}." * (like.read_in != e.read_in or like is e)
        facts = " ".join(filter(None, (source, e.evidence, e.caution, e.note)))
        for long, short in SHORT_NAMES.items():
            facts = facts.replace(long, short)
        texts.append(f"**`{e.name}`**: {facts}\n\n" + "".join(f"    {line}\n" for line in lines))
    return "\n".join(texts)


def regenerated(page):
    def fill(block):
        return f"{block[1]}\n{globals()[block[2]](block[3])}\n{block[4]}"

    return BLOCK.sub(fill, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(regenerated(page), encoding="utf-8")
