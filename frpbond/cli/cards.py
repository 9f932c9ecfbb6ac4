"""A model's card as text."""

from dataclasses import asdict
from typing import Any

from frpbond.cli.terminal import format_table, number, paragraph
from frpbond.models.model import Model
from frpbond.tables.account import Reading


def fitted_text(model: Model, lead: str, path: str) -> str:
    """What `train` and `calibrate` say of the model that they wrote to `path`."""
    parts = [paragraph(f"{lead}: {model.card.recipe}."), accuracy_text(model), effects_text(model)]
    return "\n\n".join(filter(None, [*parts, f"Wrote {path}."]))


def effects_text(model: Model) -> str:
    lines = [f"  {effect}" for effect in model.predictor.effects]
    adjusted = model.predictor.estimator is not None or model.transfer is not None
    where = " in the base (a correction or a calibration may add to them)" * adjusted
    return "\n".join([f"Effects{where}, with their 90% intervals:", *lines]) if lines else ""


def fitted_document(model: Model, reading: Reading) -> dict[str, Any]:
    """The same as JSON values."""
    effects = [effect._asdict() for effect in model.predictor.effects]
    return asdict(model.card) | {"effects": effects, "reading": reading.to_dict()}


def accuracy_text(model: Model) -> str:
    """The measured errors, the interval, and the card's notes."""
    card, unit = model.card, model.problem.target.unit
    parts = []
    if card.accuracy:
        header = (
            f"Error on {card.protocol}",
            "tests",
            "MAPE %",
            f"RMSE {unit}".strip(),
            "R2",
            "test/predicted (geometric)",
        )
        rows = [
            (s.name, f"{s.tests:,}", number(s.mape, 3), number(s.rmse, 3), number(s.r2, 3), number(s.bias, 3))
            for s in card.accuracy
        ]
        parts.append(format_table(header, rows))
    if model.interval:
        parts.append(f"At their narrowest, the 5% and 95% fractiles are {model.interval.describe()}.")
    if card.notes:
        parts.append("\n".join(map(paragraph, card.notes)))
    return "\n\n".join(parts)


def card_text(model: Model) -> str:
    card, problem = model.card, model.problem
    facts = {
        "Model": f"{model.name}, for {problem.name}: {problem.title}",
        "Recipe": card.recipe,
        "Data": f"{card.data}: {card.rows:,} tests in {card.series} series" if card.rows else "",
        "Credit": card.credit,
        "Seed": str(card.seed) if card.rows else "",
        "Made by": f"frpbond {card.version}",
        "Data SHA-256": card.data_checksum,
        "Model SHA-256": model.checksum,
    }
    ranges = []
    for name, (low, high) in model.domain.ranges.items():
        quantity = problem.quantity(name)
        ends = [quantity.choices[int(end)] if quantity.choices else f"{end:.4g}" for end in (low, high)]
        ranges.append((name, *ends, quantity.unit, quantity.meaning))
    parts = [
        "\n".join(paragraph(f"{label:<15}{fact}", " " * 15) for label, fact in facts.items() if fact),
        format_table(("Tested range", "from", "to", "", ""), ranges, "<>><<"),
        accuracy_text(model),
        effects_text(model),
        model.predictor.describe(),
    ]
    return "\n\n".join(filter(None, parts))
