import numpy as np
import pytest

import frpbond
from frpbond.cli.main import main
from frpbond.errors import InputError

HEADER = "name,bc,fc,bf,Ef,tf,Lf,Pu\n"
GOOD = "A,200,40.1,100,240,0.1178,150,21\n"
MIXED = (
    HEADER + GOOD + "B,200,,100,240,x,150,21\n" + "C,50,40,100,240,0.2,150,21\n" + GOOD.replace("150", "90")
)


def test_bad_cells_are_listed_together(refusal):
    first, *lines, last = refusal(MIXED).splitlines()
    assert first.endswith("has 2 bad rows:")
    assert [line.split(":")[0].strip() for line in lines] == [
        "row 3, column C 'fc'",
        "row 3, column F 'tf'",
        "row 4, column D 'bf' and column B 'bc'",
    ]
    assert "wider than its block" in lines[2]
    assert "--skip-bad-rows" in last


def test_rows_are_left_out_only_on_request_and_named(read):
    specimens = read(MIXED, skip_bad_rows=True)
    assert specimens.rows.tolist() == [2, 5]
    assert specimens.columns["Lf"].tolist() == [150, 90]
    assert "left out 2 bad rows (3-4)" in specimens.notes[0]


def test_skipping_every_row_is_refused(refusal):
    assert "No row is left" in refusal(HEADER + GOOD.replace("240", "x"), skip_bad_rows=True)


def test_a_spoilt_column_does_not_hide_another_fault(refusal):
    message = refusal(HEADER + GOOD.replace("240", "240000") * 9000 + GOOD.replace("40.1", "x"))
    assert "row 9002, column C" in message
    assert "8,992 more, mostly in column E 'Ef'" in message
    assert len(message) < 3000


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("B,200,40,1,100,240,0.2,150,21", "9 cells but the header has 8"),
        ("B,200,40,100,240,0.2,21", "7 cells but the header has 8"),
        ("Note: cured for 28 days", "delete it if it is a note"),
        (",* measured on cores,,,,,,", "'* measured on cores'"),
        ("Total,400,80,200,480,0.4,300,42", "sum up other rows"),
        (HEADER.strip(), "no values"),
    ],
)
def test_row_that_is_no_specimen(read, refusal, row, words):
    text = HEADER + GOOD + row + "\n"
    first, line, _ = refusal(text).splitlines()
    assert "1 bad row" in first
    assert line.startswith("  row 3")
    assert words in line
    assert read(text, skip_bad_rows=True).rows.tolist() == [2]


def test_a_mean_is_no_test_but_may_be_a_case_to_predict(read, refusal):
    text = HEADER + GOOD + GOOD.replace("A", "Mean")
    assert "sum up other rows" in refusal(text, with_target=True)
    assert len(read(text).rows) == 2


@pytest.mark.parametrize("notes", [('"open', "b", "c"), ('"open', "b", 'a "b" c'), ('"', '"', "c")])
def test_stray_quotation_mark_swallows_no_rows(refusal, notes):
    text = HEADER.replace("\n", ",note\n") + "".join(GOOD.replace("\n", f",{note}\n") for note in notes)
    assert "row 2: a cell opens with a quotation mark" in refusal(text)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (",100,", ",300,", "wider than its block"),
        (",150,", ",0,", "impossible"),
    ],
)
def test_command_and_python_refuse_alike(saved, capsys, old, new, words):
    path = saved((HEADER + GOOD).replace(old, new))
    with pytest.raises(InputError, match=words) as caught:
        frpbond.predict("sheet", path)
    assert main(["predict", "sheet", str(path)]) == 2
    assert capsys.readouterr() == ("", f"frpbond: {caught.value}\n")


def with_series(names, title="series"):
    return HEADER.replace("name", title) + "".join(name + GOOD[1:] for name in names)


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["Yao", "Chajes", "yao ", "Zhao"], [1, 0, 1, 2]),
        (["10", "9", "10"], [1, 0, 1]),
        (["B", "", "", "A", ""], [1, 1, 1, 0, 0]),
    ],
)
def test_series(read, names, labels):
    assert read(with_series(names), with_target=True).series.tolist() == labels


def test_series_under_other_titles(read):
    assert read(with_series("AB", "Test series"), with_target=True).series.tolist() == [0, 1]
    assert read(with_series("AB", "Ref"), with_target=True, columns={"series": "Ref"}).series.tolist() == [
        0,
        1,
    ]
    assert read(with_series("AB", "Ref"), with_target=True).series is None
    assert read(with_series(["", ""]), with_target=True).series is None


def test_gap_in_a_series_column_that_is_otherwise_full(read, refusal):
    text = with_series(["A", "A", "", "B"])
    assert "row 4, column A 'series': series is empty" in refusal(text, with_target=True)
    assert read(text, with_target=True, skip_bad_rows=True).series.tolist() == [0, 0, 1]
    assert len(read(text).rows) == 4


def test_many_blocks(read):
    lengths = np.random.default_rng(0).uniform(50, 400, 12_000)
    names = ['"two\r\nlines"' if 4000 < row < 8000 else "A" for row in range(len(lengths))]
    rows = [
        f"{name},200,40,100,240,0.2,{x!r},21\r\n" for name, x in zip(names, lengths.tolist(), strict=True)
    ]
    specimens = read(HEADER + "".join(rows))
    assert np.array_equal(specimens.columns["Lf"], lengths)
    assert np.array_equal(specimens.rows, np.arange(2, 12_002))
