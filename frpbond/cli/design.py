"""`frpbond design`."""

import argparse
from typing import Any

from frpbond.cli import calculation, options
from frpbond.cli.display import Display, paragraphs
from frpbond.cli.parser import Parser
from frpbond.cli.terminal import format_table, note, paragraph, print_json
from frpbond.errors import InputError
from frpbond.evaluate.reliability import BETA
from frpbond.files import refuse_overwrite
from frpbond.models.catalogue import find_model
from frpbond.problems import get_problem
from frpbond.problems.text import split_number
from frpbond.workflows.design import Design, default_model, design
from frpbond.workflows.design.by_code import codes, usable_codes
from frpbond.workflows.design.method import with_design_inputs

EXAMPLE = "frpbond design sheet --model cnr-dt200 --load 10 --bc 200 --fc 30 --bf 100 --Ef 240 --tf 0.167"
DEMANDS = ("load", "stress")


def configure(parser: Parser) -> None:
    options.add_problem(parser)
    add = parser.add_argument
    add(
        "--load", "--moment", metavar="kN", help="the factored load to carry; for flexure the moment, in kN·m"
    )
    add("--stress", metavar="MPa", help="for a bar, in place of a load: the stress to develop")
    add("--model", metavar="CODE_OR_MODEL", help="a design code, a shipped model or a model file")
    add("--gamma", type=float, help="your partial factor, which divides a model's 5%% fractile")
    add("--beta", type=float, help=f"the reliability index from which to find that factor (default: {BETA})")
    add("--scatter", action="append", type=options.pair, metavar="INPUT=COV", help="for --beta; repeatable")
    add("--solve", metavar="INPUT", help="the input to solve for (default: the one left out)")
    add("--no-minimum", action="store_true", help="waive the least length or ratio")
    options.add_units(parser)
    options.add_json(parser)
    calculation.add_flags(parser)
    problem, named = options.named_on_line(parser)
    if problem is None:
        return
    parser.description = (
        f"{parser.description}\n\nGive every input but one of: {', '.join(problem.solvable) or 'none'}.\n"
        f"Codes: {', '.join(code.name for code in usable_codes(problem)) or 'none'}.\n"
        "A code takes specified strengths, ffu among them. A fitted model takes mean ones."
    )
    from_tests = any(word.startswith(("--gamma", "--beta", "--scatter")) for word in parser.words)
    if problem.by_code and (named or default_model(problem, from_tests)) in codes(problem):
        inputs = with_design_inputs(problem.by_code)
    elif named:
        parser.set_defaults(found_model=(model := find_model(problem.name, named)))
        inputs = with_design_inputs(model.problem)
    else:
        inputs = with_design_inputs(problem)
    options.add_inputs(parser, inputs, skip=("load",))


def run(args: argparse.Namespace) -> None:
    refuse_overwrite([args.report], [args.model])
    if args.units == "us":
        _require_units(args)
    found = design(
        args.problem,
        options.specimen(args),
        model=getattr(args, "found_model", args.model),
        minimum=not args.no_minimum,
        scatter=dict(args.scatter or ()),
        **{name: getattr(args, name) for name in (*DEMANDS, "gamma", "beta", "solve")},
    )
    calculation.write(args, found)
    if args.json:
        print_json(_document(found, Display(args.units)))
    else:
        print(_text(found, Display(args.units)))


def _require_units(args: argparse.Namespace) -> None:
    """A bare number is read in SI, and a load in kips would then pass for a smaller one."""
    given, problem = options.specimen(args), with_design_inputs(get_problem(args.problem))
    demands = {name: getattr(args, name) for name in DEMANDS}
    if not any(demands.values()):
        demands["ffu"] = given.get("ffu")
    quantities = [q for q in (*problem.inputs, *problem.recorded) if q.name in given and q.unit]
    demands |= {q.name: given[q.name] for q in quantities if q.unit == problem.target.unit != "MPa"}
    for name, text in demands.items():
        if text and not split_number(text)[1]:
            units = (
                f"{text}ksi or {text}MPa"
                if name in ("stress", "ffu")
                else f"{text}kip, {text}kip-ft or {text}kN"
            )
            raise InputError(f"with --units us, --{name} needs its unit, as in {units}")
    if bare := [f"{q.name} in {q.unit}" for q in quantities if not split_number(given[q.name])[1]]:
        note(f"numbers without a unit are read in SI: {', '.join(bare)}")


def _figures(found: Design) -> dict[str, tuple[str, float | None, str]]:
    """By JSON key: a label, the value, and its unit."""
    unit = found.method.problem.quantity("load").unit
    lower, median = found.fractiles or (None, None)
    return {
        "load": (found.method.problem.quantity("load").meaning.capitalize(), found.load, unit),
        "resistance": ("Design resistance", found.resistance, unit),
        "utilisation": ("Utilisation", found.utilisation, ""),
        "lower": (f"5% fractile, before gamma = {found.gamma or 1:.3g}", lower, unit),
        "predicted": ("Median", median, unit),
        "stress": ("Stress in the FRP under the load", found.stress, "MPa"),
        "ffu": ("Stress allowed", found.ffu, "MPa"),
    }


def _document(found: Design, display: Display) -> dict[str, Any]:
    unit, load = found.search.unknown.quantity.unit, found.method.problem.quantity("load")
    checks = [
        {"name": c.name, "quantity": c.quantity.name, "relation": c.relation, "verdict": c.verdict}
        | {key: display.value(getattr(c, key), c.quantity.unit) for key in ("value", "bound")}
        | {"unit": display.unit(c.quantity.unit)}
        for c in found.checks
    ]
    return {
        "problem": found.method.subject.name,
        "model": found.method.name,
        "solved": found.solved,
        "value": display.value(found.value, unit),
        "gamma": found.gamma,
        "beta": found.beta,
        **{key: display.value(value, own) for key, (_, value, own) in _figures(found).items()},
        "governs": found.governs,
        "without_minimum": display.value(found.without_minimum, unit),
        "figures": display.records(found.figures),
        "checks": checks,
        "unused": found.unused,
        "assumptions": found.assumptions,
        "unconfirmed": found.unconfirmed,
        "notes": [found.basis(), *found.cautions()],
        "units": {
            "value": display.unit(unit),
            "force": display.unit(load.unit),
            "stress": display.unit("MPa"),
        },
    }


def _text(found: Design, display: Display) -> str:
    figures = {
        key: (label, display.text(value, unit))
        for key, (label, value, unit) in _figures(found).items()
        if value is not None and not (key == "stress" and found.code_checks_rupture)
    }
    rows = list((figures | {"utilisation": ("Utilisation", f"{found.utilisation:.2f}")}).values())
    rows += [(figure.label, display.figure(figure)) for figure in found.figures]
    checks = [
        (
            c.label,
            f"{c.quantity.name} = {display.text(c.value, c.quantity.unit)}",
            f"{'at least' if c.relation == '≥' else 'at most'} {display.text(c.bound, c.quantity.unit)}",
            c.verdict,
        )
        for c in found.checks
    ]
    remarks = [found.basis(), *(f"Assumed: {assumption}." for assumption in found.assumptions)]
    remarks += [f"Not used by {found.method.name}: {', '.join(found.unused)}."] * bool(found.unused)
    parts = (
        f"{found.headline()}\n{paragraph(found.what_governs())}",
        format_table(rows[0], rows[1:]),
        format_table(("Limit", "Value", "Bound", "Verdict"), checks, "<<<<"),
        paragraphs((*remarks, *found.cautions())),
    )
    return "\n\n".join(parts)
