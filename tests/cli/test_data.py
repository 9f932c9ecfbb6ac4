import csv
import io
import shutil

import numpy as np
import pytest

from frpbond.cli.main import main
from frpbond.problems import get_problem
from frpbond.tables.databases import DATABASES, literature
from frpbond.tables.specimens import read_custom, read_specimens


def test_the_list_credits_each_database_and_says_what_is_here(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path))
    (tmp_path / "aged.xlsx").write_text("something else")
    assert main(["data", "list"]) == 0
    shown = capsys.readouterr().out
    assert all(d.origin in shown and d.credit in shown and d.licence in shown for d in DATABASES.values())
    assert "sheet.xlsx, not fetched" in shown
    assert "aged.xlsx, fails its checksum" in shown


@pytest.mark.parametrize(
    ("name", "suffix"), [("sheet", "csv"), ("shear", "csv"), ("bar", "csv"), ("bar", "xlsx")]
)
def test_an_export_reads_back_as_the_same_tests(databases, tmp_path, name, suffix):
    path, tests = tmp_path / f"tests.{suffix}", literature(name)
    assert main(["data", "export", name, "-o", str(path)]) == 0
    read = read_specimens(path, get_problem(name), with_target=True)
    for key, values in tests.columns.items():
        np.testing.assert_allclose(read.columns[key], values, rtol=1e-14, err_msg=key)
    assert (
        len(set(zip(read.series, tests.series, strict=True))) == len(set(read.series)) == tests.series.max()
    )


def test_the_aged_export_reads_as_a_custom_table(databases, tmp_path):
    assert main(["data", "export", "aged", "-o", str(tmp_path / "aged.csv")]) == 0
    problem, read = read_custom(tmp_path / "aged.csv", "Pu")
    assert (len(problem.inputs), len(set(read.series))) == (10, 11)


def test_an_export_has_words_flags_and_its_credit(databases, capsys):
    assert main(["data", "export", "bar-beam"]) == 0
    printed = capsys.readouterr()
    rows = list(csv.DictReader(io.StringIO(printed.out)))
    assert {row["test"] for row in rows} == {"beam"}
    assert {row["flags"] for row in rows} == {"Ef-assumed", "Ef-assumed conditioned"}
    assert "Ebrahimzadeh" in printed.err


def test_an_export_does_not_replace_its_database(databases, tmp_path, monkeypatch):
    shutil.copyfile(DATABASES["shear"].path, tmp_path / "shear.xlsx")
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path))
    assert main(["data", "export", "shear", "-o", str(tmp_path / "shear.xlsx")]) == 2
    assert DATABASES["shear"].intact
