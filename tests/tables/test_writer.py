import csv
import datetime
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import xlsxwriter

from frpbond.errors import InputError
from frpbond.tables.workbook import read_sheet
from frpbond.tables.writer import write_table

HEADER = "name,bc,fc,bf,Ef,tf,Lf"
NUMBERS = "200,40.10,100,240,0.2,150"
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "-2+3", "{=1}", "<r><t>x</t></r>"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_kinds_of_value(out):
    columns = {
        "x": np.array([0.1 + 0.2, np.nan, -1e-300]),
        "ok": np.array([True, False, True]),
        "n": np.arange(3),
        "word": np.array(["a,b", 'say "x"', "two\nlines"]),
        "mixed": [None, np.float64(-1.5), np.True_],
        "lower": None,
    }
    write_table(out, columns)
    assert rows_of(out) == [
        list(columns),
        ["0.30000000000000004", "true", "0", "a,b", "", ""],
        ["", "false", "1", 'say "x"', "-1.5", ""],
        ["-1e-300", "true", "2", "two\nlines", "true", ""],
    ]


def test_text_is_never_a_formula_in_csv(out):
    plain = ["-5", "-1,5", "+2.5e-3", "-12%", "-", "a=b", "x;=1"]
    write_table(out, {"=title": FORMULAS[:7] + plain})
    assert [row[0] for row in rows_of(out)] == ["'=title", *("'" + text for text in FORMULAS[:7]), *plain]
    assert '"x;=1"' in out.read_text()


@pytest.mark.parametrize(
    ("start", "separator", "decimal", "line_end", "encoding"),
    [
        ("", ",", ".", "\n", "utf-8"),
        ("\ufeff", ";", ",", "\r\n", "utf-8"),
        ("sep=;\r\n", ";", ",", "\r\n", "cp1252"),
        ("", "\t", ",", "\r\n", "utf-16"),
        ("\ufeff", "\t", ".", "\n", "utf-16-be"),
    ],
)
def test_output_is_saved_like_the_input(read, out, start, separator, decimal, line_end, encoding):
    def as_saved(text):
        return (start + text.replace(",", separator).replace(".", decimal).replace("\n", line_end)).encode(
            encoding
        )

    specimens = read(as_saved(f"{HEADER},id\n Müller ,{NUMBERS},007\n"), encoding=encoding)
    write_table(out, {"predicted": np.array([1.5])}, specimens)
    assert out.read_bytes() == as_saved(f"{HEADER},id,predicted\n Müller ,{NUMBERS},007,1.5\n")


def test_decimal_commas_between_commas(read, out):
    specimens = read(f'{HEADER}\nA,200,"40,1",100,240,"0,2",150\n')
    write_table(out, {"predicted": np.array([1.5])}, specimens)
    assert rows_of(out)[1] == ["A", "200", "40,1", "100", "240", "0,2", "150", "1,5"]


def test_output_has_one_header_row_and_can_be_read_again(read, out):
    text = f"Title\n\n,{HEADER},\n,,cm,MPa,mm,GPa,mm,mm,\n,试件,{NUMBERS},aside\n"
    write_table(out, {"predicted": [1.5]}, read(text))
    header, row = rows_of(out)
    assert header[:3] + header[-2:] == ["name", "bc (cm)", "fc (MPa)", "", "predicted"]
    assert row == ["试件", *NUMBERS.split(","), "aside", "1.5"]
    assert read(out).columns["bc"] == [2000]


def test_results_of_earlier_runs_are_kept_under_other_names(read, out):
    out.write_text(f"{HEADER}\nA,{NUMBERS}\n")
    for run in (1, 2, 3):
        write_table(out, {"predicted": [run]}, read(out))
    header, row = rows_of(out)
    assert list(zip(header, row, strict=True))[7:] == [
        ("predicted (earlier)", "1"),
        ("predicted (earlier 2)", "2"),
        ("predicted", "3"),
    ]


def test_results_stay_beside_their_rows_when_some_are_skipped(read, out):
    rows = [
        f"S{n},200,40,100,240,0.2,{'x' if n % 7 == 0 or 4000 < n < 14_000 else n}" for n in range(5, 16_000)
    ]
    specimens = read("\n".join([HEADER, *rows]), skip_bad_rows=True)
    write_table(out, {"copy": specimens.columns["Lf"]}, specimens)
    assert out.read_text().splitlines()[1:] == [f"{r},{r.split(',')[-1]}.0" for r in rows if "x" not in r]


def test_workbook_stores_text_as_text_and_numbers_as_numbers(read, tmp_path):
    names = [*FORMULAS, "007", "1E5", "12345678901234567890", "http://example.org"]
    specimens = read("\n".join([HEADER, *(f"{name},{NUMBERS}" for name in names)]))
    count, path = len(names), tmp_path / "out.XLSX"
    write_table(
        path, {"p": np.full(count, 1 / 3), "gap": np.full(count, np.nan), "ok": [True] * count}, specimens
    )
    header, *rows = read_sheet(path)
    assert header == [*HEADER.split(","), "p", "gap", "ok"]
    assert [row[0] for row in rows] == names
    assert rows[0][1:] == [200, 40.1, 100, 240, 0.2, 150, 1 / 3, "", True]
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_cells_of_a_workbook_keep_their_kind(read, tmp_path, out):
    cells = ["Ж12", 200, 40.1, 100, 240, 0.2, 150, datetime.date(2024, 5, 2), "12", 0.25]
    with xlsxwriter.Workbook(tmp_path / "in.xlsx", {"default_date_format": "d-mmm"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*HEADER.split(","), "cast", "code", "share"])
        sheet.write_row(1, 0, cells)
        sheet.write(1, 9, 0.25, book.add_format({"num_format": 9}))
    specimens = read(tmp_path / "in.xlsx")
    write_table(tmp_path / "out.xlsx", {}, specimens)
    assert read_sheet(tmp_path / "out.xlsx")[1] == cells
    write_table(out, {}, specimens)
    assert out.read_text("utf-8").startswith("\ufeffname")
    assert ",".join(rows_of(out)[1]) == "Ж12,200,40.1,100,240,0.2,150,2024-05-02,12,25%"


def test_what_cannot_be_written(tmp_path, monkeypatch):
    for name, column, words in [
        ("out.ods", [1], r"\.xlsx or \.csv"),
        ("out.xlsx", np.zeros(1_048_576), "do not fit"),
        ("out.xlsx", ["x" * 40_000], "too long"),
    ]:
        with pytest.raises(InputError, match=words):
            write_table(tmp_path / name, {"x": column})
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    with pytest.raises(InputError, match="excel extra"):
        write_table(tmp_path / "out.xlsx", {"x": [1]})
    assert not list(tmp_path.iterdir())


def test_a_pipe_gets_plain_utf8(read, capsys):
    write_table("-", {"p": [1]}, read(f"{HEADER}\nMüller,{NUMBERS}\n".encode("utf-16"), encoding="utf-16"))
    assert capsys.readouterr().out == f"{HEADER},p\nMüller,{NUMBERS},1\n"


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_disk_that_fills_up(saved, name):
    source, path = saved(HEADER + f"\nA,{NUMBERS}" * 500), saved("earlier", name)
    code = (
        "import resource, sys; from frpbond.cli.main import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)); sys.exit(main())"
    )
    command = [sys.executable, "-B", "-c", code, "predict", "sheet", source, "-o", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, f"frpbond: {path}: File too large")
    assert path.read_text() == "earlier"
    assert len(list(path.parent.iterdir())) == 2


@pytest.mark.parametrize(
    ("name", "problem"), [("sheet", "sheet"), ("bar-pullout", "bar"), ("shear", "shear")]
)
def test_exported_database_reads_back_exactly(databases, read, out, name, problem):
    from frpbond.tables.databases import export_table, load_database

    write_table(out, export_table(name))
    tests, original = read(out, problem, with_target=True), load_database(name)
    for quantity, values in original.columns.items():
        assert np.array_equal(tests.columns[quantity], values, equal_nan=True)
    assert np.array_equal(tests.series, np.unique(original.series, return_inverse=True)[1])


def test_closed_pipe_prints_no_traceback(saved):
    command = [
        sys.executable,
        "-m",
        "frpbond",
        "predict",
        "sheet",
        saved(HEADER + f"\nA,{NUMBERS}" * 5000),
        "-o",
        "-",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"name,")
        process.stdout.close()
        assert (b"Traceback" in process.stderr.read(), process.wait()) == (False, 141)
