import pytest


def table(length, fc="40", separator="\t"):
    return (
        "bc,fc,bf,Ef,tf,Lf\n200,@,100,240,1,#\n".replace(",", separator).replace("#", length).replace("@", fc)
    )


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1.5e2", 150),
        ("1,5E+02", 150),
        ("+150.", 150),
        ("１５０", 150),
        ("'150", 150),
        ("150 mm", 150),
        ("6in", 152.4),
        ("0,15 m", 150),
        ("1,200.5", 1200.5),
        ("1.200,5", 1200.5),
        ("1 200", 1200),
        ("1\u202f200,5", 1200.5),
        ("1'200.5", 1200.5),
    ],
)
def test_numbers_as_typed(read, cell, value):
    assert read(table(cell)).columns["Lf"] == pytest.approx([value])


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("", "Lf is empty"),
        ("n/a", "give the bonded length"),
        ("NaN", "give the bonded length"),
        ("inf", "not a number"),
        ("1e999", "too large"),
        ("1_50", "not a unit"),
        ("about 150", "not a number"),
        ("150-200", "not a unit"),
        ("15²", "not a unit"),
        ("150 kN", "not a unit of length"),
        ("1,2,3", "not a number"),
        ("#DIV/0!", "spreadsheet's error"),
        ("12-May", "date"),
        ("01. Mai", "date"),
        ("12.05.2024", "date"),
        ("−150", "-150 mm, which is impossible"),
        ("0", "impossible"),
        ("0.15", "If it is in m"),
    ],
)
def test_bad_cell_is_named_with_its_place(refusal, cell, words):
    message = refusal(table(cell))
    assert "row 2, column F 'Lf'" in message
    assert words in message


@pytest.mark.parametrize(
    ("cell", "fc", "separator"),
    [
        ('"12,500"', "40", ","),
        ('"12,500"', "40.1", ","),
        ("12,500", "40", ";"),
        ("12,500", "40.1", ";"),
        ("12.500", "40", ";"),
        ("12.500", "40,1", ";"),
        ("12,500 mm", "40", "\t"),
    ],
)
def test_number_that_reads_two_ways(refusal, cell, fc, separator):
    message = refusal(table(cell, fc, separator))
    assert "two ways" in message
    assert "--decimal" in message


@pytest.mark.parametrize(
    ("cell", "fc", "separator"), [("12,500", "40,1", ";"), ("12.500", "40.1", ";"), ("12.500", "40", ",")]
)
def test_the_file_shows_its_decimal_mark(read, cell, fc, separator):
    assert read(table(cell, fc, separator)).columns["Lf"] == [12.5]


def test_the_mark_may_show_only_far_down(read):
    text = table("12,500", separator=";") + "200;40;100;240;1;150\n" * 20_000 + "200;40,5;100;240;1;150\n"
    assert read(text).columns["Lf"][0] == 12.5


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [("12,500", ".", 12_500), ("12,500", ",", 12.5), ("12.500", ",", 12_500), ("12.500", ".", 12.5)],
)
def test_decimal_option(read, cell, decimal, value):
    assert read(table(cell), decimal=decimal).columns["Lf"] == [value]


def test_decimal_option_that_the_file_contradicts(refusal):
    assert "not that of --decimal ," in refusal(table("150.5"), decimal=",")


@pytest.mark.parametrize(
    ("title", "cell", "words"),
    [("Ef", "240000", "If it is in MPa"), ("Ef (MPa)", "240", "If it is in GPa, correct the header")],
)
def test_implausible_value_suggests_a_unit_and_is_not_converted(refusal, title, cell, words):
    assert words in refusal(table("150").replace("Ef", title).replace("240", cell))


def test_optional_cells_may_be_absent_but_not_wrong(read, refusal):
    text = "bw,d,a/d,fc,rho_f,Ef,rho_v,Ev,fv\n200,300,3,40,0.01,50,{}\n200,300,3,40,0.01,50,0.004,50,700\n"
    for cells in (",,", "–,-,n/a", "0,0,0"):
        assert read(text.format(cells), "shear").columns["rho_v"].tolist() == [0, 0.004]
    assert "column G" in refusal(text.format("#N/A,,"), "shear")
    assert "Ev is absent" in refusal(text.format("0.004,,700"), "shear")


def test_choices_are_words(read, refusal):
    text = "db,fc,Ef,l/d,test\n12,40,50,5,Pull-out\n12,40,50,5,BEAM\n12,40,50,5,\n"
    assert str(read(text, "bar").columns["test"].tolist()) == "[0.0, 1.0, nan]"
    assert "give pullout or beam" in refusal(text.replace("BEAM", "1"), "bar")
