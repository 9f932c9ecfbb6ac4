import io
import sys
import tracemalloc
import zipfile

import pytest

from frpbond.errors import InputError
from frpbond.problems import get_problem
from frpbond.tables import cells, delimited, source, specimens, table, workbook
from frpbond.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_LINE_BYTES, MAX_ROWS
from frpbond.tables.writer import write_table

HEADER, ROW = "bc,fc,bf,Ef,tf,Lf\n", "200,40.1,100,240,0.1178,150\n"


def test_file_size(refusal, saved):
    path = saved(HEADER)
    with path.open("ab") as file:
        file.truncate(MAX_BYTES + 1)  # sparse
    assert "limit of 500 MB" in refusal(path)


def test_endless_standard_input(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size):
            return b"1" * size

    monkeypatch.setattr(source, "MAX_BYTES", 3_000_000)
    monkeypatch.setattr(sys, "stdin", type("Input", (), {"buffer": Endless()}))
    with pytest.raises(InputError, match="limit of 3 MB"):
        specimens.read_specimens("-", get_problem("sheet"))


def test_rows_columns_and_line_length(refusal):
    assert "5,000,000 lines" in refusal(HEADER + "\n" * MAX_ROWS)
    assert "1,000 columns" in refusal("x," * MAX_COLUMNS + HEADER + ROW)
    assert "row 202: more than the limit" in refusal(HEADER + ROW * 200 + "1," * MAX_COLUMNS + ROW)
    assert "1,000,000 characters" in refusal("x" * 2 * MAX_LINE_BYTES)
    assert "quotation mark" in refusal(HEADER + ROW + '"' + ROW * 50_000)
    assert "row 3" in refusal(HEADER + ROW + "x" * 200_000 + "\n" + ROW)


def test_cells(refusal, monkeypatch):
    monkeypatch.setattr(table, "MAX_CELLS", 50)  # short rows count in full
    assert "cells: split it" in refusal(HEADER + "1\n" * 9)
    monkeypatch.setattr(delimited, "MAX_CELLS", 50)
    assert "cells: split it" in refusal("," * 51)


def test_unpacked_size(refusal, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "w.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 1_000_001)
    assert "unpacks to more than" in refusal(tmp_path / "w.xlsx")


def test_cell_repeated_over_a_whole_ods_sheet(refusal, tmp_path):
    with zipfile.ZipFile(tmp_path / "w.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table table:name="S"><table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell office:value-type="float" table:number-columns-repeated="90"/>',
        )
    assert "1,000,000 rows by 90 columns" in refusal(tmp_path / "w.ods")


def test_memory_for_each_row_is_far_below_a_kilobyte(read, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "BLOCK_ROWS", 300)

    read(HEADER + ROW)  # imports

    def peak(rows):
        path = saved(HEADER + ROW * rows)
        tracemalloc.start()
        found = read(path)
        write_table(tmp_path / "out.csv", {"predicted": found.columns["fc"]}, found)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(8000) / 8000 < 300
