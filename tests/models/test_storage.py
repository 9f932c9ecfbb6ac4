import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import frpbond
from frpbond import InputError
from frpbond.cli.cards import card_text
from frpbond.models import storage
from frpbond.models.predictors import KINDS
from frpbond.problems import get_problem

SAVED = Path(__file__).parent.parent / "saved"
FILES = sorted(path for path in SAVED.glob("format*/*.json") if path.name != "expected.json")


def expected(path):
    return json.loads(path.with_name("expected.json").read_text())[path.name]


def test_every_format_version_and_kind_of_predictor_has_a_saved_file():
    documents = [json.loads(path.read_text()) for path in FILES]
    assert {document["version"] for document in documents} == set(range(1, storage.VERSION + 1))
    assert set(re.findall(r'"kind": "([\w-]+)", "state"', json.dumps(documents))) == set(KINDS)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_file_keeps_giving_its_predictions(path):
    model, case = frpbond.load(path), expected(path)
    prediction = model.predict(**case["inputs"])
    for key, values in case["results"].items():
        np.testing.assert_allclose(getattr(prediction, key), values, rtol=1e-9)
    assert model.checksum == json.loads(path.read_text())["checksum"]


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_file_can_be_saved_again_whole(path, tmp_path):
    frpbond.load(path).save(again := tmp_path / "again.json")
    migrated = {key: value for key, value in storage.read(path).items() if key not in ("version", "checksum")}
    assert holds(json.loads(again.read_text()), migrated)
    before, after = (frpbond.load(p).predict(**expected(path)["inputs"]).results for p in (path, again))
    np.testing.assert_equal(after, before)


def test_a_file_keeps_the_form_that_it_was_fitted_with(monkeypatch, tmp_path):
    problem, path = get_problem("sheet"), SAVED / "format1" / "sheet-recommended.json"
    frpbond.load(path).save(again := tmp_path / "again.json")
    changed = problem.form._replace(name="sheet-99", formula=lambda c, *, bf: {"Pu": c["new"] * bf})
    monkeypatch.setitem(vars(problem), "forms", (*problem.forms, changed))
    for saved in (path, again):
        predicted = frpbond.load(saved).predict(**expected(path)["inputs"]).predicted
        np.testing.assert_allclose(predicted, expected(path)["results"]["predicted"], rtol=1e-9)
    monkeypatch.setitem(vars(problem), "forms", (changed,))
    with pytest.raises(InputError, match="no form 'sheet-1'"):
        frpbond.load(again)


def test_a_file_may_be_reformatted(tmp_path):
    (copy := tmp_path / "m.json").write_text(
        json.dumps(json.loads(FILES[0].read_text())), encoding="utf-8-sig"
    )
    assert frpbond.load(copy).checksum == frpbond.load(FILES[0]).checksum


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"rows": ', '"rows": 1'), "checksum"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "upgrade"),
        (lambda text: "[1, 2]", "not a frpbond model"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: " " * (storage.MAX_BYTES + 1), "limit"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, damage, named):
    (copy := tmp_path / "m.json").write_text(damage(FILES[0].read_text()))
    with pytest.raises(InputError, match=named):
        frpbond.load(copy)


@given(st.data())
def test_a_changed_byte_gives_the_same_model_or_our_error(tmp_path_factory, data):
    path = data.draw(st.sampled_from(FILES))
    content = bytearray(path.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    (copy := tmp_path_factory.getbasetemp() / "byte.json").write_bytes(content)
    try:
        model = frpbond.load(copy)
    except InputError:
        return
    assert model.checksum == frpbond.load(path).checksum


NONSENSE = [None, True, -1, 0, 1e300, 10**400, "", "__import__('os')", [], [[1]], [1, 2, 3], {}, {"a": 1}]


@settings(max_examples=400)
@given(st.randoms(use_true_random=True))
def test_nonsense_under_a_true_checksum_gives_a_sound_model_or_our_error(tmp_path_factory, random):
    path = random.choice(FILES)
    document = node = json.loads(path.read_text())
    while True:
        key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and random.random() < 0.85):
            break
        node = node[key]
    node[key] = random.choice(NONSENSE)
    document["checksum"] = storage.checksum(document)
    (copy := tmp_path_factory.getbasetemp() / "nonsense.json").write_text(json.dumps(document))
    try:
        model = frpbond.load(copy)
        prediction = model.predict(**expected(path)["inputs"])
    except InputError:
        return
    assert np.isfinite(prediction.predicted).all()
    assert model.problem.name == "custom" or (prediction.predicted > 0).all()
    assert prediction.domain_remark()
    assert card_text(model)


@pytest.mark.parametrize("factor", [1e19, 12.0, 1e-9])
def test_no_model_gives_an_impossible_strength(factor):
    """A bond stress of 12 times this one would pass any that was ever measured."""
    model = frpbond.load("bar/aci-440")
    wild = replace(model, predictor=replace(model.predictor, scale=factor))
    specimen = {"db": 12, "fc": 40, "Ef": 50, "l_db": 5, "c_db": 3}
    assert 10 < model.predict(**specimen).predicted < 20
    with pytest.raises(InputError, match="physically impossible"):
        wild.predict(**specimen)


def test_a_file_older_than_its_problems_settings_knows_its_own_table(examples):
    model = frpbond.load(SAVED / "format1" / "masonry-equation.json")
    assert (
        frpbond.calibrate("masonry", examples / "masonry_tests.csv", model=model).predictor is model.predictor
    )
