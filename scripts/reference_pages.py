"""Rewrite the reference tables of docs/problems.md and docs/equations.md from the code."""

import ast
import inspect
import re
from pathlib import Path

from frpbond.equations.equation import CONFIRMATIONS
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.units import SPELLINGS, UNITS

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"(<!-- generated: (\w+) ?(\w*) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def if_absent(quantity):
    if quantity.required:
        return "required"
    return "optional" if quantity.default is None else quantity.show(quantity.default)


def inputs(name):
    problem = get_problem(name)
    rows = [
        (f"`{q.name}`", q.meaning, q.expected, "target" if q is problem.target else if_absent(q))
        for q in (*problem.inputs, problem.target)
    ]
    notes = "".join(f"- {note}\n" for note in problem.notes)
    return f"{table(('Name', 'Meaning', 'Accepted', 'Default'), rows)}\n{notes}"


def aliases(name):
    problem = get_problem(name)
    rows = [(f"`{q.name}`", ", ".join(q.aliases)) for q in (*problem.inputs, problem.target) if q.aliases]
    return table((name, "Also headed"), rows)


def units(_):
    def spelt(unit):
        return f"{unit or 'none'} ({', '.join(SPELLINGS[unit])})" if unit in SPELLINGS else unit

    return table(("Kind", "Units"), [(kind, ", ".join(map(spelt, names))) for kind, names in UNITS.items()])


def grades(_):
    return table(("Grade", "The equation"), CONFIRMATIONS.items())


def limits(equation):
    def words(limit):
        low, high = (f"{end:g}" if isinstance(end, int | float) else end for end in (limit.low, limit.high))
        return (
            f"{limit.symbol} ≥ {low}"
            if high is None
            else f"{low} ≤ " * bool(low) + f"{limit.symbol} ≤ {high}"
        )

    if equation.unavailable:
        return f"never: {equation.unavailable}"
    return ", ".join(limit.why if limit.symbol == "fibre" else words(limit) for limit in equation.limits)


def anchor(equation):
    return f"{equation.name}-{equation.problems[0]}" if equation.name == "aci-440" else equation.name


def summary(name):
    rows = [
        (f"[`{e.name}`](#{anchor(e)})", e.basis, e.confirmation, limits(e))
        for e in get_problem(name).equations
    ]
    return table(("Name", "Value", "Grade", "Applies"), rows)


def formula(function):
    """The function's own statements, with each returned term on a line."""
    lines = []
    for statement in ast.parse(inspect.getsource(function)).body[0].body:
        if isinstance(statement, ast.Return):
            terms = next((n for n in ast.walk(statement) if isinstance(n, ast.Dict)), ast.Dict([], []))
            pairs = zip(terms.keys, terms.values, strict=True)
            lines += [f"{k.value} = {ast.unparse(v)}" for k, v in pairs if k and not isinstance(v, ast.Name)]
        elif isinstance(statement, ast.Assign) and not isinstance(statement.value, ast.Dict):
            lines.append(ast.unparse(statement))
    text = "\n".join(lines).replace("np.", "").replace(" ** ", "^").replace("imum(", "(")
    text = re.sub(r"[A-Z]+\.index\('(.*?)'\)", r"\1", text)
    return re.sub(r"(?<![.\w])[A-Z]+_[A-Z]+\b", lambda name: f"{function.__globals__[name[0]]:g}", text)


def entries(_):
    found = {}
    for name in (name for name in PROBLEMS if get_problem(name).inputs):
        for equation in get_problem(name).equations:
            found.setdefault(equation.function, equation)
    return "\n".join(
        f"### {e.name}{f' ({e.problems[0]})' * (anchor(e) != e.name)}\n\n```text\n{formula(e.function)}\n```\n\n"
        f"- Source: {e.source.rstrip('.')}. Read in: {e.read_in}.\n- {e.confirmation.capitalize()}. {e.evidence}\n"
        + f"- {e.note}\n"
        * bool(e.note)
        for e in found.values()
    )


def regenerated(page):
    def fill(block):
        return f"{block[1]}\n{globals()[block[2]](block[3])}\n{block[4]}"

    return BLOCK.sub(fill, page.read_text(encoding="utf-8"))


PAGES = [DOCS / "problems.md", DOCS / "equations.md"]


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(regenerated(page), encoding="utf-8")
