"""Model files: versioned JSON under a checksum. Loading reads numbers and names, and never runs code."""

import hashlib
import json
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.errors import InputError
from frpbond.models.card import Card
from frpbond.models.domain import Clusters, Domain
from frpbond.models.interval import Interval
from frpbond.models.model import Model
from frpbond.models.predictor import Predictor
from frpbond.problems import get_problem
from frpbond.problems.custom import custom_problem
from frpbond.problems.problem import Problem

FORMAT = "frpbond-model"
VERSION = 1
MOST_BYTES = 32 * 2**20  # about a million weights

# Each kind of predictor: its module in this package, imported only when a file needs it, and its class.
PREDICTORS = {
    "mechanics": ("mechanics", "MechanicsPredictor"),
    "learned": ("learned", "LearnedPredictor"),
    "equation": ("published", "EquationPredictor"),
    "calibrated": ("calibrated", "CalibratedPredictor"),
}

Document = dict[str, Any]


def predictor_to_state(predictor: Predictor) -> Document:
    return {"kind": predictor.kind, "state": predictor.to_state()}


def predictor_from_state(problem: Problem, saved: Document) -> Predictor:
    module, name = PREDICTORS[saved["kind"]]
    return getattr(import_module(f"frpbond.models.{module}"), name).from_state(problem, saved["state"])


def checksum(document: Document) -> str:
    """SHA-256 of the content, whatever its layout in a file."""
    content = {key: value for key, value in document.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True, allow_nan=False).encode()).hexdigest()


def to_document(model: Model) -> Document:
    problem, domain = model.problem, model.domain
    document = {
        "format": FORMAT,
        "version": VERSION,
        "problem": problem.name,
        "name": model.name,
        "target": {"name": problem.target.name, "unit": problem.target.unit},
        "inputs": [
            {"name": name, "unit": problem.quantity(name).unit, "range": domain.ranges.get(name)}
            for name in model.inputs
        ],
        "least_nonzero": domain.least_nonzero,
        "card": asdict(model.card),
        "predictor": predictor_to_state(model.predictor),
        "interval": asdict(model.interval) if model.interval else None,
        "clusters": domain.clusters.to_state() if domain.clusters else None,
    }
    return document | {"checksum": checksum(document)}


def from_document(document: Document) -> Model:
    inputs = document["inputs"]
    if document["problem"] == "custom":
        problem = custom_problem([entry["name"] for entry in inputs], document["target"]["name"])
    else:
        problem = get_problem(document["problem"])
    for entry in inputs:
        if entry["unit"] != problem.quantity(entry["name"]).unit:
            raise ValueError(f"{entry['name']} has the wrong unit")
    ranges = {e["name"]: (float(e["range"][0]), float(e["range"][1])) for e in inputs if e["range"]}
    least_nonzero = {name: float(value) for name, value in document["least_nonzero"].items()}
    clusters = Clusters.from_state(document["clusters"]) if document["clusters"] else None
    return Model(
        problem,
        str(document["name"]),
        predictor_from_state(problem, document["predictor"]),
        Interval(**document["interval"]) if document["interval"] else None,
        Domain(ranges, clusters, least_nonzero),
        Card.from_state(document["card"]),
    )


def save(model: Model, path: str | Path) -> None:
    from frpbond.files import replacing

    text = json.dumps(to_document(model), indent=1) + "\n"
    if len(text) > MOST_BYTES:
        raise InputError(
            f"the model would exceed the limit of {MOST_BYTES >> 20} MB for a file: fit a smaller one"
        )
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def load(path: str | Path) -> Model:
    """Read a model file, or say why it cannot be used."""
    content = _read(path)
    try:
        document = json.loads(content)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f"{path} is not a frpbond model file: make one with `frpbond train`")
        if document["version"] > VERSION:
            raise InputError(
                f"{path} has format version {document['version']}, and this frpbond reads up to {VERSION}: "
                "upgrade frpbond"
            )
        if document["checksum"] != checksum(document):
            raise ValueError("its content does not match its checksum")
        return _assemble(document)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"the model file {path} is damaged ({error}): restore it, or train again") from error


def _read(path: str | Path) -> bytes:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the model file {path}: {error.strerror}") from error
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} exceeds the limit of {MOST_BYTES >> 20} MB for a model file")
    return content


def _assemble(document: Document) -> Model:
    """Build the model and try it once: a checksum vouches for the bytes, not for whatever wrote them."""
    try:
        model = from_document(document)
        ranges = model.domain.ranges
        corners = {q.name: np.array(ranges.get(q.name, (np.nan, np.nan))) for q in model.problem.inputs}
        with np.errstate(all="ignore"):
            results = model.formula(corners)
        model.predictor.describe()
        to_document(model)  # raises ValueError if any number is not finite
    except (InputError, AttributeError, ArithmeticError) as error:
        raise ValueError(str(error)) from error
    if any(np.shape(values) != (2,) for values in results.values()):
        raise ValueError("its parts do not fit together")
    return model
