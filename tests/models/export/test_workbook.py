"""The workbooks, filled down and calculated by LibreOffice."""

import re
import shutil
import subprocess
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from frpbond.errors import InputError
from frpbond.models.export import export_model, workbook

SHEET = "xl/worksheets/sheet1.xml"


def fill_down(path, copy, rows):
    """Copy the row of formulas as a spreadsheet would, with no cached values, and type in each row's inputs."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        xml = source.read(SHEET).decode()
        template = re.search(r'<row r="5".*?</row>', xml)[0]
        formulas = "".join(
            f'<c r="{cell}">{f}</c>' for cell, f in re.findall(r'<c r="(\w+)"[^>]*>(<f>.*?</f>)', template)
        )
        filled = ""
        for number, row in enumerate(rows, 5):
            typed = "".join(typed_cell(f"{chr(65 + place)}{number}", x) for place, x in enumerate(row))
            moved = re.sub(r"\b([A-Z]{1,3})5\b", rf"\g<1>{number}", formulas)
            filled += f'<row r="{number}">{typed}{moved}</row>'
        for name in source.namelist():
            target.writestr(name, xml.replace(template, filled) if name == SHEET else source.read(name))


def typed_cell(cell, value):
    if isinstance(value, str):
        return f'<c r="{cell}" t="inlineStr"><is><t>{value}</t></is></c>'
    return "" if value is None else f'<c r="{cell}"><v>{value!r}</v></c>'


def table(path, sheet="Model"):
    return (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_name(sheet, load_merged_cells=False)
        .to_python(skip_empty_area=False)
    )


def results(header, row):
    """The four results, or the message. An error value is read as an empty cell."""
    cells = {
        name.partition(" (")[0]: value
        for name, value in zip(header[: header.index("check") + 1], row, strict=False)
    }
    if cells["check"] != "ok":
        assert cells["predicted"] in ("", "#N/A")
        return cells["check"]
    return cells["predicted"], cells.get("lower"), cells.get("upper"), bool(cells["in_domain"])


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_workbooks_predict_as_their_models_do(cases, tmp_path):
    """One test, because LibreOffice is slow to start."""
    bar = cases["ready/bar/csa-s806"]
    words = {"db": 16, "fc": 40, "Ef": 50, "l_db": 20, "c_db": 3}
    typos = [
        {"position": " Top"},
        {"position": "side"},
        {"rib_height": "four"},
        {"fc": "strong"},
        {"db": None},
    ]
    cases["words"] = bar._replace(specimens=[words | typo for typo in typos])
    for number, (model, specimens) in enumerate(cases.values()):
        export_model(model, "excel", tmp_path / f"exported{number}.xlsx")
        example = [
            x if x != "" else None for x in table(tmp_path / f"exported{number}.xlsx")[4][: len(model.inputs)]
        ]
        rows = [example, *([specimen.get(name) for name in model.inputs] for specimen in specimens)]
        fill_down(tmp_path / f"exported{number}.xlsx", tmp_path / f"filled{number}.xlsx", rows)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "calculated"]
    subprocess.run([*command, *tmp_path.glob("filled*")], cwd=tmp_path, check=True, capture_output=True)

    for number, case in enumerate(cases.values()):
        header, example, *rows = table(tmp_path / f"calculated/filled{number}.xlsx")[3:]
        case.check([results(header, row) for row in rows])
        cached = table(tmp_path / f"exported{number}.xlsx")[4]
        assert cached == [
            pytest.approx(x, rel=1e-9, abs=1e-9) if isinstance(x, float) else x for x in example
        ], case.model


def test_column_names_are_stored_as_text(named, tmp_path):
    model = named("fitted/custom/mars").model
    export_model(model, "excel", tmp_path / "model.xlsx")
    assert table(tmp_path / "model.xlsx")[3][: len(model.inputs)] == list(model.inputs)
    assert ["Checksum", f"SHA-256 {model.checksum}"] in table(tmp_path / "model.xlsx", "About")
    with zipfile.ZipFile(tmp_path / "model.xlsx") as book:
        assert not [
            f for f in re.findall("<f>(.*?)</f>", book.read(SHEET).decode()) if "1+1" in f or "class" in f
        ]


@pytest.mark.parametrize(
    ("limit", "reason"),
    [("MAX_COLUMNS", "columns"), ("LONGEST_FORMULA", "characters"), ("MAX_NESTING", "nested")],
)
def test_a_model_beyond_a_limit_is_refused_and_nothing_is_written(
    limit, reason, named, monkeypatch, tmp_path
):
    monkeypatch.setattr(workbook, limit, 2)
    with pytest.raises(InputError, match=f"too large for a spreadsheet.*{reason}"):
        export_model(named("fitted/sheet/elm").model, "excel", tmp_path / "model.xlsx")
    assert not list(tmp_path.iterdir())
