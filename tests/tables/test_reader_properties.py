"""Any file gives the right result or an InputError."""

import csv
import io
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from frpbond.errors import InputError
from frpbond.problems import get_problem
from frpbond.tables.specimens import ReadOptions, read_custom
from frpbond.tables.writer import write_table

many = settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])

RANGES = {
    "bc": (150, 900),
    "fc": (10, 90),
    "bf": (10, 150),
    "Ef": (20, 400),
    "tf": (0.1, 4),
    "Lf": (20, 2000),
}
CLEAN = "name,bc,fc (MPa),bf,Ef,tf,Lf,Pu,series\nA,200,40.1,100,240,0.1178,150,21,a\nB,150,30,50,165,1.2,300,18,b\n"
PIECES = [
    *',;\t"\n\r.-%()[]\0 =e1\ufeff\xa0²',
    "sep=",
    "fc",
    "mm",
    "ft",
    "Total",
    "nan",
    "1,200",
    "1e308",
    "1e999",
]

specimen = st.fixed_dictionaries(
    {name: st.builds(round, st.floats(*ends), st.integers(1, 5)) for name, ends in RANGES.items()}
    | {
        "name": st.text(st.characters(codec="utf-8") | st.sampled_from(',;\t"\n\r'), max_size=8).map(
            "S{}".format
        )
    }
)


@many
@given(
    specimens=st.lists(specimen, min_size=1, max_size=4),
    order=st.permutations([*RANGES, "name"]),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    start=st.sampled_from(["", "\ufeff", "Tests\n\n"]),
)
def test_saved_table_reads_and_writes_back(
    read, tmp_path, specimens, order, separator, decimal, line_end, start
):
    rows = [order] + [
        [s[n] if n == "name" else str(s[n]).replace(".", decimal) for n in order] for s in specimens
    ]
    lines = []
    for row in rows:
        csv.writer(line := io.StringIO(), delimiter=separator).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n"))
    table = read(start + line_end.join(lines))
    assert {n: table.columns[n].tolist() for n in RANGES} == {n: [s[n] for s in specimens] for n in RANGES}
    write_table(tmp_path / "out.csv", {}, table)
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        assert list(csv.reader(file, delimiter=separator)) == rows


def read_any_way(read, path, skip):
    with suppress(InputError):
        tests = read(path, with_target=True, skip_bad_rows=skip)
        assert not get_problem("sheet").faulty_rows(tests.columns).any()
        write_table(path.with_name("out.csv"), {"row": tests.rows}, tests)
        again = read(path.with_name("out.csv"), with_target=True, columns={"series": "none"})
        assert all(np.allclose(again.columns[name], tests.columns[name], rtol=1e-14) for name in RANGES)
    with suppress(InputError):
        _, tests = read_custom(path, "Pu", ReadOptions(skip_bad_rows=skip))
        assert all(
            np.isfinite(values).all() and len(values) == len(tests.rows) for values in tests.columns.values()
        )


@many
@given(
    edits=st.lists(
        st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 4), st.sampled_from(PIECES)), max_size=5
    ),
    skip=st.booleans(),
)
def test_mistyped_file(read, saved, edits, skip):
    text = CLEAN
    for position, length, piece in edits:
        text = text[:position] + piece + text[position + length :]
    read_any_way(read, saved(text), skip)


@many
@given(content=st.binary(max_size=60) | st.lists(st.sampled_from(PIECES)).map("".join))
def test_file_that_is_no_table(read, content):
    with pytest.raises(InputError):
        read(content)


@settings(many, max_examples=60)
@given(data=st.data())
def test_damaged_workbook(read, tmp_path, data):
    if not (whole := tmp_path / "whole.xlsx").exists():
        write_table(whole, {}, read(CLEAN))
    spoilt = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]))
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(tmp_path / "spoilt.xlsx", "w") as archive:
        for name in source.namelist():
            content = bytearray(source.read(name))
            if name == spoilt:
                content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.sampled_from(b'09AZ"<- '))
            archive.writestr(name, bytes(content))
    read_any_way(read, tmp_path / "spoilt.xlsx", skip=False)
