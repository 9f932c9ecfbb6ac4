"""Model files: versioned JSON under a checksum. Reading one takes numbers and names, and never runs code."""

import hashlib
import json
from pathlib import Path
from typing import Any

from frpbond.errors import InputError

FORMAT = "frpbond-model"
VERSION = 2
MAX_BYTES = 32 * 2**20  # about a million weights

Document = dict[str, Any]


class Unreadable(InputError):
    """The file is not damaged, but no model that this frpbond can open."""


def checksum(document: Document) -> str:
    """SHA-256 of the content, whatever its layout in a file."""
    content = {key: value for key, value in document.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True, allow_nan=False).encode()).hexdigest()


def sealed(content: Document) -> Document:
    document = {"format": FORMAT, "version": VERSION, **content}
    return document | {"checksum": checksum(document)}


def write(document: Document, path: str | Path) -> None:
    from frpbond.files import replacing

    text = json.dumps(document, indent=1) + "\n"
    if len(text) > MAX_BYTES:
        raise InputError(
            f"the model would exceed the limit of {MAX_BYTES >> 20} MB for a file: fit a smaller one"
        )
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def read(path: str | Path) -> Document:
    """A file's document in the present format, still under the file's own checksum."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"cannot read the model file {path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise Unreadable(f"{path} exceeds the limit of {MAX_BYTES >> 20} MB for a model file")
    document = json.loads(content)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Unreadable(f"{path} is not a frpbond model file: train a model, and save it")
    if (version := document["version"]) > VERSION:
        raise Unreadable(
            f"{path} has format version {version}, and this frpbond reads up to {VERSION}: upgrade it"
        )
    if document["checksum"] != checksum(document):
        raise ValueError("its content does not match its checksum")
    return _from_version_1(document) if version == 1 else document


def _from_version_1(document: Document) -> Document:
    """Version 1 knew one version of each formula, and no inputs of a user's but a custom table's plain numbers."""
    saved = document["predictor"]
    if saved["kind"] == "calibrated":
        state = saved["state"]
        *state["root"], offsets = state.pop("doubt")
        state["mean"] = [weight - offset for weight, offset in zip(state["weights"], offsets, strict=True)]
        noise = document["interval"]["variance"] if document["interval"] else 0.0
        state |= {"noise": noise, "freedom": 12.0, "positive": False}
        del state["relative"]  # it is the base's
        saved = state["base"]
    if saved["kind"] == "mechanics":
        saved["state"]["form"] = f"{document['problem']}-1"
    if saved["kind"] == "equation":
        saved["state"]["version"] = 1
    calibrated = document["name"].endswith(", calibrated")
    document["transfer"] = {"earlier": None, "method": "", "settings": {}} if calibrated else None
    document["seen"] = None
    document["tested"] = bool(document["clusters"] or document["card"]["rows"])
    own = document["inputs"] if document["problem"] == "custom" else []
    return document | {"own_inputs": [{"name": e["name"], "meaning": "input from your table"} for e in own]}
