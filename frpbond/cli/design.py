"""`frpbond design`."""

import argparse

from frpbond.cli import options
from frpbond.cli.display import Display
from frpbond.cli.parser import Parser
from frpbond.cli.terminal import format_table, paragraph, print_json
from frpbond.workflows.design import Design, design, round_up

EXAMPLE = "frpbond design sheet --load 10 --gamma 1.25 --bc 200 --fc 40 --bf 100 --Ef 240 --tf 0.167"

GOVERNS = {
    "strength": "Strength governs.",
    "FRP stress": "The limit on the FRP's stress governs.",
    "domain": "The model's domain governs: less might do, but has no tests behind it.",
}


def configure(parser: Parser) -> None:
    parser.description = (
        f"{parser.description}\n\nGive every input but the one to solve for: Lf, bf or tf for a sheet, "
        "rho_v for a beam."
    )
    options.add_problem(parser)
    parser.add_argument("--load", required=True, metavar="kN", help="the design load to carry")
    parser.add_argument(
        "--gamma", required=True, type=float, help="your partial factor, which divides the 5%% fractile"
    )
    parser.add_argument(
        "--ffu", metavar="MPa", help="the stress allowed in the FRP; required when solving for tf"
    )
    parser.add_argument("--solve", metavar="INPUT", help="the input to solve for (default: the one left out)")
    options.add_model(parser)
    options.add_units(parser)
    options.add_json(parser)
    options.add_specimen(parser)


def run(args: argparse.Namespace) -> None:
    found = design(
        args.found_model,
        options.specimen(args),
        load=args.load,
        gamma=args.gamma,
        solve=args.solve,
        ffu=args.ffu,
    )
    if args.json:
        print_json(_document(found, Display(args.units)))
    else:
        print(_text(found, Display(args.units)))


def _figures(found: Design) -> dict[str, tuple[str, float | None, str]]:
    """By JSON key: a label, the value, and its unit."""
    prediction = found.prediction
    return {
        "load": ("Load", found.load, "kN"),
        "resistance": ("Design resistance", found.resistance, "kN"),
        "lower": (f"5% fractile, before gamma = {found.gamma:g}", prediction.lower, "kN"),
        "predicted": ("Median", prediction.predicted, "kN"),
        "stress": ("Stress in the FRP under the load", found.stress, "MPa"),
        "ffu": ("Stress allowed", found.ffu, "MPa"),
    }


def _document(found: Design, display: Display) -> dict[str, object]:
    unit = found.prediction.model.problem.quantity(found.solved).unit
    figures = {key: display.value(value, own) for key, (_, value, own) in _figures(found).items()}
    units = {"value": display.unit(unit), "force": display.unit("kN"), "stress": display.unit("MPa")}
    answer = {"solved": found.solved, "value": display.value(found.value, unit), "gamma": found.gamma}
    return answer | figures | {"governs": found.governs, "units": units}


def _text(found: Design, display: Display) -> str:
    model = found.prediction.model
    quantity = model.problem.quantity(found.solved)
    least = f"{round_up(display.value(found.value, quantity.unit)):g} {display.unit(quantity.unit)}".strip()
    rows = [
        (label, display.text(value, unit))
        for label, value, unit in _figures(found).values()
        if value is not None
    ]
    remarks = [GOVERNS[found.governs], f"Model: {model.name}. {model.card.summary()}"]
    if found.ffu is None:
        remarks.append("Rupture is not checked: give --ffu to cap the stress.")
    remarks.append(model.problem.caution)
    parts = (
        f"Least {found.solved} = {least}",
        format_table(rows[0], rows[1:]),
        "\n".join(map(paragraph, remarks)),
    )
    return "\n\n".join(parts)
