import datetime
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from frpbond.tables.workbook import read_sheet

HEADER = ["series", "bw", "d", "a/d", "fc", "rho_f (%)", "Ef", "V"]
BEAM = ["A", 200, 300, 3, 40.1, 1.2, 50, 90]


def workbook(path, change=None, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
        if change:
            change(book, sheet)
    return path


@pytest.fixture(scope="module")
def laboratory(tmp_path_factory):
    """A laboratory's workbook in each format: notes first, an offset table, merged cells and a percentage."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")

    def decorate(book, sheet):
        sheet.merge_range("B4:B5", "A")
        sheet.merge_range("F4:F5", "")
        sheet.write("F4", 40.1)
        sheet.write("G7", 0.015, book.add_format({"num_format": "0.0%"}))
        sheet.write("G5", 1.2, book.add_format({"num_format": '0.0"%"'}))
        old = book.add_worksheet("Old")
        for index, row in enumerate([HEADER, [], *[["A", 20, 30, *BEAM[3:]]] * 3]):
            old.write_row(index, 0, row)
        old.merge_range("B2:C2", "cm")
        old.set_row(3, options={"hidden": True})
        old.write_rich_string("C5", "30", book.add_format({"font_script": 1}), "1")
        old.hide()
        struck, plain = book.add_worksheet("Struck"), book.add_format({"bold": True})
        for index, row in enumerate([HEADER, BEAM, [*BEAM[:-1], 12], BEAM]):
            struck.write_row(
                index, 0, row, book.add_format({"font_strikeout": True}) if index == 2 else plain
            )
        struck.hide()

    folder = tmp_path_factory.mktemp("laboratory")
    rows = [
        ["Beams"],
        [],
        *([None, *row] for row in (HEADER, BEAM, BEAM, ["B", *BEAM[1:]], ["B", *BEAM[1:]])),
    ]
    rows[4][1] = rows[4][5] = None
    path = workbook(folder / "lab.xlsx", decorate, Notes=[["fc", "by cylinders"]], Data=rows)
    for suffix in ("ods", "xls"):
        command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        subprocess.run(
            [*command, "--convert-to", suffix, "--outdir", folder, path], check=True, capture_output=True
        )
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_laboratory_workbook(read, laboratory, suffix):
    tests = read(laboratory.with_suffix(suffix), "shear", with_target=True)
    assert tests.rows.tolist() == [4, 5, 6, 7]
    assert tests.series.tolist() == [0, 0, 1, 1]
    assert tests.columns["fc"].tolist() == [40.1] * 4
    assert tests.columns["rho_f"] == pytest.approx([0.012, 0.012, 0.012, 0.015])


def test_xls_hides_whether_a_cell_is_a_percentage(read, refusal, laboratory):
    path = laboratory.with_suffix(".xls")
    assert "row 7, column G 'rho_f (%)': rho_f is 0.015% or, if formatted" in refusal(path, "shear")
    tests = read(path, "shear", with_target=True, skip_bad_rows=True)
    assert tests.series.tolist() == [0, 0, 1]
    assert tests.columns["fc"].tolist() == [40.1] * 3


def test_several_sheets(read, refusal, tmp_path):
    path = workbook(
        tmp_path / "w.xlsx", Notes=[["x"]], May=[HEADER, BEAM], June=[HEADER, BEAM, BEAM], Empty=[]
    )
    message = refusal(path, "shear")
    assert all(word in message for word in ("--sheet", "'May'", "'June'"))
    assert [len(read(path, "shear", sheet=name).rows) for name in ("May", "june", "3")] == [1, 2, 2]
    assert "'Notes', 'May', 'June'" in refusal(path, "shear", sheet="July")
    assert "sheet 'Notes' has no column" in refusal(path, "shear", sheet="Notes")


def test_empty_template_is_passed_over(read, tmp_path):
    assert len(read(workbook(tmp_path / "w.xlsx", Form=[HEADER], May=[HEADER, BEAM]), "shear").rows) == 1


def test_hidden_sheet_is_read_only_by_name(read, tmp_path):
    path = workbook(
        tmp_path / "w.xlsx", lambda _, sheet: sheet.hide(), New=[HEADER, BEAM], Old=[HEADER, BEAM, BEAM]
    )
    assert len(read(path, "shear").rows) == 1
    assert len(read(path, "shear", sheet="Old").rows) == 2


def test_typed_cells_that_are_no_numbers(refusal, tmp_path):
    def spoil(_, sheet):
        sheet.write_formula("B2", "=1/0", None, "#DIV/0!")
        sheet.write("C2", True)
        sheet.write("D2", datetime.date(2024, 5, 2))

    message = refusal(workbook(tmp_path / "w.xlsx", spoil, Data=[HEADER, BEAM]), "shear")
    assert "column B 'bw': bw is '#DIV/0!': it is a spreadsheet's error" in message
    assert "column C 'd': d is 'true'" in message
    assert "column D 'a/d': a_d is '2024-05-02': it is a date" in message


def test_numbers_stored_as_text(read, tmp_path):
    path = workbook(tmp_path / "w.xlsx", Data=[HEADER, BEAM, [str(cell).replace(".", ",") for cell in BEAM]])
    assert read(path, "shear").columns["fc"].tolist() == [40.1, 40.1]


def test_workbook_under_another_name(read, saved, tmp_path):
    content = workbook(tmp_path / "w.xlsx", Data=[HEADER, BEAM]).read_bytes()
    assert read(saved(content, "w.csv"), "shear").columns["d"] == [300]


def test_read_sheet_starts_at_a1(tmp_path):
    assert read_sheet(workbook(tmp_path / "w.xlsx", Data=[[], [None, "a", 1]])) == [
        ["", "", ""],
        ["", "a", 1],
    ]


def test_damaged_workbooks(refusal, saved, tmp_path):
    content = workbook(tmp_path / "w.xlsx", Data=[HEADER, BEAM]).read_bytes()
    with zipfile.ZipFile(tmp_path / "other.xlsx", "w") as archive:
        archive.writestr("readme.txt", "hello")
    for path in (saved(content[:900], "cut.xlsx"), saved("a,b\n", "text.xls"), tmp_path / "other.xlsx"):
        assert "cannot be read as a workbook" in refusal(path)


def test_stray_cell_far_away(refusal, tmp_path):
    path = workbook(tmp_path / "w.xlsx", lambda _, sheet: sheet.write("XFD2000", 1), Data=[HEADER, BEAM])
    assert "2,000 rows by 16,384 columns" in refusal(path, "shear")


def test_missing_extra_is_named(refusal, saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert "frpbond[excel]" in refusal(saved(b"PK\x03\x04", "w.xlsx"))


def rewritten(path, change):
    """The workbook with its sheet's XML as another program might write it."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(path.with_name("other.xlsx"), "w") as archive:
        for name in source.namelist():
            text = source.read(name).decode()
            archive.writestr(name, change(text) if "worksheets/" in name else text)
    return path.with_name("other.xlsx")


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml,
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: re.sub(r'<(c|row) (r="\w+")([^>]*)>', r"<\1\3 \2>", xml),
        lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    ],
)
def test_markup_however_the_xml_is_written(read, refusal, tmp_path, change):
    def decorate(book, sheet):
        sheet.write("F2", 0.015, book.add_format({"num_format": "0.0%"}))
        sheet.write("C2", 30, book.add_format({"num_format": '0" cm"'}))
        sheet.write_formula("G3", "=25*2")
        sheet.write_formula("G2", "=25*2", None, 50)
        sheet.write_rich_string("B4", "200", book.add_format({"font_script": 1}), "2")
        sheet.set_row(4, options={"hidden": True})

    path = rewritten(workbook(tmp_path / "w.xlsx", decorate, Data=[HEADER, *[BEAM] * 4]), change)
    message = refusal(path, "shear")
    assert "row 3, column G 'Ef': Ef is '=25*2': it is a formula with no saved value" in message
    assert "row 4, column B 'bw': bw is '2002': part of it is a superscript" in message
    specimens = read(path, "shear", skip_bad_rows=True, hidden_rows="skip")
    assert [specimens.columns[name].tolist() for name in ("d", "rho_f", "Ef")] == [[300], [0.015], [50]]


def test_a_row_of_unsaved_formulas_below_the_last_value(refusal, tmp_path):
    path = workbook(tmp_path / "w.xlsx", Data=[HEADER, BEAM, ["=A2", *["=1+1"] * 7]])
    assert "row 3, column B 'bw': bw is '=1+1'" in refusal(
        rewritten(path, lambda xml: xml.replace("</f><v>0</v>", "</f>")), "shear"
    )


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_hidden_rows_footnotes_and_merged_units(read, refusal, laboratory, suffix):
    path, options = laboratory.with_suffix(suffix), {"sheet": "Old", "with_target": True}
    assert "row 4: hidden among the tests" in refusal(path, "shear", **options)
    assert "row 5, column C 'd (cm)': d is '301'" in refusal(path, "shear", hidden_rows="keep", **options)
    tests = read(path, "shear", hidden_rows="skip", skip_bad_rows=True, **options)
    assert (tests.columns["bw"].tolist(), tests.columns["d"].tolist()) == ([200], [300])


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_a_test_that_is_struck_through_does_not_count(read, refusal, laboratory, suffix):
    path, options = laboratory.with_suffix(suffix), {"sheet": "Struck", "with_target": True}
    assert "row 3, column H 'V': V is '12': it is struck through" in refusal(path, "shear", **options)
    assert read(path, "shear", skip_bad_rows=True, **options).rows.tolist() == [2, 4]
