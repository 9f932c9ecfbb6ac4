"""The same two specimens, as people and spreadsheets save them."""

import io
import sys

import pytest

from frpbond.problems import get_problem
from frpbond.tables.specimens import read_specimens

HEADER = "name,bc,fc,bf,Ef,tf,Lf\n"
ROWS = "A,200,40.1,100,240,0.1178,150\nB,150,30,50,165,1.2,1200\n"
CLEAN = HEADER + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
VALUES = {
    "bc": [200, 150],
    "fc": [40.1, 30],
    "bf": [100, 50],
    "Ef": [240, 165],
    "tf": [0.1178, 1.2],
    "Lf": [150, 1200],
}


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": each_line(lambda line: '"' + line.replace(";", '","') + '"', EUROPEAN),
    "byte-order mark": "\ufeff" + each_line(lambda line: line.partition(",")[2]),
    "mark before a quote": '\ufeff"name, full"' + CLEAN[4:],
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": HEADER + ROWS.replace("\n", "\r\n", 1),
    "no last line end": CLEAN.rstrip(),
    "sep line": "sep=;\n" + EUROPEAN,
    "sep line with a bar": "\ufeffsep=|\r\n" + CLEAN.replace(",", "|"),
    "title rows": 'Lap-shear tests; 12" blocks, 2024\n\nOperator,AB\nfc,measured\n' + CLEAN,
    "units row": HEADER + ",mm,MPa,mm,GPa,mm,mm\n" + ROWS,
    "bracketed units row": HEADER + "[-],[mm],(N/mm²),[mm],[GPa],[mm],[mm]\n" + ROWS,
    "dashes for units": HEADER + ",-,–,-,-,---,-\n" + ROWS,
    "group row": ",Concrete,,FRP,,,\n" + CLEAN,
    "header in two rows": "name,bc,fc,FRP,,,\n,,,bf,Ef,tf,Lf\n" + ROWS,
    "words, symbols, units": "name,Block width,Concrete strength,FRP width,Modulus,Thickness,Bond length\n"
    + HEADER
    + ",mm,MPa,mm,GPa,mm,mm\n"
    + ROWS,
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,,,,,\n \xa0\n\n"),
    "empty columns": each_line(lambda line: "," + line.replace(",", ",,", 2) + ",,"),
    "empty columns to the sheet's edge": each_line(lambda line: line + "," * 16377),
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": CLEAN.replace(",", ", ").replace("40.1", '"40.1" '),
    "non-breaking spaces": CLEAN.replace(",", "\xa0,\u202f"),
    "capitals": CLEAN.upper(),
    "column order": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "line break in a name": CLEAN.replace("A,", '"A,\r\nfirst ""try""",'),
    "line break in a title": CLEAN.replace("fc", '"fc\n(MPa)"'),
    "inch mark in a name": CLEAN.replace("A,", '4" strip,'),
    "notes left off": HEADER.replace("\n", ",ft,notes\n") + ROWS,
    "separator after the rows": HEADER + ROWS.replace("\n", ",\n"),
}


def values(specimens):
    return {name: specimens.columns[name].tolist() for name in VALUES}


@pytest.mark.parametrize("form", FORMS)
def test_form_reads_like_the_clean_file(read, form):
    assert values(read(FORMS[form])) == VALUES


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(EUROPEAN.encode())))
    assert values(read_specimens("-", get_problem("sheet"))) == VALUES


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    specimens = read("Title\n\n" + HEADER + ROWS.replace("A,", '"A\n1",').replace("B,", "\nB,"))
    assert specimens.rows.tolist() == [4, 6]
    assert specimens.reading.header_row == 3


@pytest.mark.parametrize(
    "header",
    [
        HEADER + ",in,psi,in,ksi,in,in\n",
        ",in,psi,in,ksi,in,in\n" + HEADER,
        ",Sizes (in),Strength (psi),Width (in),Modulus (ksi),Sizes (in),\n" + HEADER,
    ],
)
def test_units_above_or_below_the_header_convert(read, header):
    columns = read(header + "A,8,5800,4,34800,0.005,6\n").columns
    assert [columns[name][0] for name in VALUES] == pytest.approx(
        [203.2, 39.99, 101.6, 239.94, 0.127, 152.4], 1e-4
    )


def test_unknown_or_contradicting_unit_in_a_units_row(refusal):
    assert "'kgf/cm2' is not a unit of stress" in refusal("Units,mm,kgf/cm2,mm,GPa,mm,mm\n\n" + CLEAN)
    assert "'kgf/cm2' is not a unit of stress" in refusal(HEADER + ",mm,kgf/cm2,mm,GPa,mm,mm\n" + ROWS)
    assert "both mm and in" in refusal(HEADER.replace("bc", "bc (mm)") + ",in,MPa,mm,GPa,mm,mm\n" + ROWS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "gb18030"])
def test_other_encodings_are_read_only_when_named(read, refusal, encoding):
    content = CLEAN.replace("B,", "Müller,").encode(encoding)
    assert "--encoding" in refusal(content)
    assert values(read(content, encoding=encoding)) == VALUES


def test_undecodable_byte_is_placed(refusal):
    assert "line 20002" in refusal((HEADER + ROWS * 10_000).encode() + b"\xfc")


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("", {}, "is empty"),
        ("\n \n", {}, "is empty"),
        (HEADER, {}, "no rows below its header"),
        (ROWS, {}, "no column for bc"),
        (CLEAN.replace(",", " "), {}, "commas, semicolons or tabs"),
        (CLEAN.encode("utf-16-le"), {}, "--encoding"),
        (CLEAN, {"encoding": "klingon"}, "'klingon' is not known"),
        (CLEAN, {"encoding": "zip"}, "'zip' is not known"),
        (CLEAN, {"sheet": "Data"}, "leave out --sheet"),
        (CLEAN, {"decimal": ";"}, "--decimal"),
    ],
)
def test_file_without_a_table(refusal, content, options, words):
    assert words in refusal(content, **options)


def test_second_table_does_not_hide_the_first(refusal):
    assert "1 bad row:\n  row 5:" in refusal(CLEAN + "\n" + HEADER.replace("\n", ",ft\n") + ROWS)


def test_missing_file_and_folder(refusal, tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.csv")
    assert "cannot read" in refusal(tmp_path)


def test_columns_in_memory(read, refusal):
    assert values(read(VALUES | {"ft": [None, 3.0], "name": "A"})) == VALUES
    assert "row 3, column B 'fc': fc is empty" in refusal(VALUES | {"fc": [40, float("nan")]})


GROUPED = "Concrete,,,FRP,,,,Adhesive,\nbc,fc,E (GPa),bf,Lf,E (GPa),Thickness,E (GPa),Thickness\n"


def test_a_group_title_tells_whose_property_a_column_holds(read):
    grouped = read(GROUPED + "150,35,30,50,200,230,0.167,12,1\n")
    assert values(grouped) == values(read("bc,fc,bf,Ef,tf,Lf\n150,35,50,230,0.167,200\n"))


def test_the_adhesives_thickness_does_not_stand_in_for_the_frps(read, refusal):
    text = "Concrete,,FRP,,,Adhesive\nbc,fc,bf,Ef,Lf,Thickness\n150,35,50,230,200,1\n"
    assert "'Adhesive' stands above column F 'Thickness', so that is not tf" in refusal(text)
    assert read(text, given={"tf": 0.167}).columns["tf"] == [0.167]
    assert read(text, columns={"tf": "F"}).columns["tf"] == [1]


def test_a_title_over_the_whole_table_is_no_group(read):
    assert read("Concrete prisms\nbc,fc,bf,E,Thickness,Lf\n150,35,50,230,0.167,200\n").columns["tf"] == [
        0.167
    ]
